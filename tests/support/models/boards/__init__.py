"""The model of the duel's second battlefield."""
