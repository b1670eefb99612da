"""The hidden-card betting duel."""
