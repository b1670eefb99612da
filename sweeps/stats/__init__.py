"""Intervals, stopping rules and Nash mixes."""
