"""Single games with people in them: scripts of deals and moves, and saved games."""
