"""Marshal, the poker-mahjong hybrid."""
