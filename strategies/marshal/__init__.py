"""Players for marshal."""
