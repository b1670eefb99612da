"""Card players for the duel."""
