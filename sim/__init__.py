"""The games: rules, state, what each seat sees, batch kernels and random streams."""
