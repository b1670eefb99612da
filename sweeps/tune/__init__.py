"""Searching rule parameters toward targets."""
