"""Where games are played: in this process, or on Ray."""
