"""Slow, plain models of the games, written from the rules alone. docs/testing.md describes the method."""
