"""The ways to run a game's source."""
