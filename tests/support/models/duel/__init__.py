"""The model of the duel."""
