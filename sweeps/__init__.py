"""Studies: playing at scale, statistics, tuning and the balance check."""
