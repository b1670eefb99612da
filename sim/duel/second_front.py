"""Where the card game meets the board game."""

from .table import Table


def set_up_board(table: Table) -> None:
    """Before the first round."""


def play_board(table: Table) -> int:
    """After each trick. Returns the seats that have lost the whole game on the board, as bits."""
    return 0
