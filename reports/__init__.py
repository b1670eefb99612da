"""Saved results in, HTML out."""
