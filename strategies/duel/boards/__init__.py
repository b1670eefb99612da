"""Board players for the duel's second battlefield."""
