"""Players that name no game."""
