"""What a run's figures say about the rules. Every report, the terminal and `--json` tell these same findings."""
