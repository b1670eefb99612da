"""What every game is made of: parameters, decisions, metrics, tallies, random streams and stories."""
