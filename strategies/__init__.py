"""Players: parameterised heuristics for each game."""
