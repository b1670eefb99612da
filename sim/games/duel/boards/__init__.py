"""The duel's second battlefield."""
