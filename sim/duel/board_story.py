"""The second battlefield in a replay."""

from ..story import Board
from .onlooker import Onlooker


class BoardStory:
    def __init__(self, onlooker: Onlooker) -> None:
        self.onlooker = onlooker

    def lines(self, event: int, seat: int, first: int, second: int, third: int) -> list[str]:
        """The words for an event from `Event.BOARD` up."""
        return []

    def board(self) -> Board | None:
        """The position now, if there is a board."""
        return None
