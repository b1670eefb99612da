"""What a board player sees. The whole board is public."""

from ..duel.codes import UNSEEN
from ..duel.rules import DuelRules
from ..duel.state import State, has, other
from ..native.layout import Row, Window, row
from .position import Points, Position


class Battlefield(State):
    """The duel's state, with the board beside it."""

    position: Position
    #: The legal points, while a board player is being asked for one.
    choices: Points
    #: By seat: the moves that it may still make before the next trick.
    moves_left: Row[int] = row(2)


class BoardView(Window):
    _state: Battlefield

    @property
    def rules(self) -> DuelRules:
        return self._state.rules

    @property
    def seat(self) -> int:
        return self._seat

    @property
    def opponent(self) -> int:
        return other(self._seat)

    @property
    def position(self) -> Position:
        return self._state.position

    @property
    def choices(self) -> Points:
        """The legal points, in every decision but `move`."""
        return self._state.choices

    def moves_left(self, seat: int) -> int:
        """In `move`: the most moves that the seat has before the next trick, this one included."""
        return self._state.moves_left[seat]

    @property
    def vault(self) -> int:
        return self._state.seats[self._seat].vault

    @property
    def safe(self) -> int:
        return self._state.seats[self._seat].safe

    def card_in(self, slot: int) -> int:
        """What my side's card player has seen of its own hand. Under `teams` that is someone else, so UNSEEN."""
        card = self._state.seats[self._seat].hand.first(self.rules.hand_size)[slot]
        return card.rank if has(card.seen_by, self._seat) and not self.rules.teams else UNSEEN
