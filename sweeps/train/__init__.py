"""Training learned players: best responses, experts, and their checks."""
