"""Playing on Ray: a private one, or a user's cluster."""
