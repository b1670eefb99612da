"""Players: parameterised heuristics, and loading a user's own."""
