"""What a game, a house rule or a strategy is written in. All of it is plain Python."""
