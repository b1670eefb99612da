"""The model of marshal."""
