"""The legal answers to a board player's decisions. There may be hundreds, so they are worked out only on demand."""

from typing import NamedTuple

from evenhand.sim.core.decisions import PASS

from .codes import KINDS, PRISONER, WAITING, Kind, Status, make_move, source_of, status_of, value_of
from .position import Side
from .view import BoardView

#: One past the last answer that names a piece off the board.
_PAST_WAITING = WAITING + KINDS


class OpenPoints(NamedTuple):
    """The points of `board.choices`."""

    #: Numba keeps the attribute name `view` for arrays.
    board: BoardView
    takes_any: bool

    @property
    def size(self) -> int:
        return self.board.choices.size

    def nth(self, number: int) -> int:
        return self.board.choices.nth(number)

    def has(self, answer: int) -> bool:
        return self.board.choices.has(answer)


class Stakes(NamedTuple):
    """The pieces that a side may pay with: those on the points of `board.choices`, then those off the board."""

    board: BoardView
    takes_any: bool

    @property
    def size(self) -> int:
        count = self.board.choices.size
        for answer in range(PRISONER, _PAST_WAITING):
            count += self.has(answer)
        return count

    def nth(self, number: int) -> int:
        left = number - self.board.choices.size
        for answer in range(PRISONER, _PAST_WAITING):
            if left == 0 and self.has(answer):
                return answer
            left -= self.has(answer)
        return self.board.choices.nth(number)

    def has(self, answer: int) -> bool:
        return self.board.choices.has(answer) or can_stake(self.board.position.sides[self.board.seat], answer)


class LegalMoves(NamedTuple):
    """Each whole move, followed by the shots along it; and last of all PASS."""

    board: BoardView
    takes_any: bool

    @property
    def size(self) -> int:
        count, move = 1, self.board.move_after(PASS)
        while move != PASS:
            count += self.ways_to_make(move)
            move = self.board.move_after(move)
        return count

    def nth(self, number: int) -> int:
        move = self.board.move_after(PASS)
        while move != PASS and number >= self.ways_to_make(move):
            number -= self.ways_to_make(move)
            move = self.board.move_after(move)
        return move + make_move(0, 0, number)

    def has(self, answer: int) -> bool:
        return answer == PASS or self.board.is_legal(answer)

    def ways_to_make(self, move: int) -> int:
        """An active stack moves whole, or fires any smaller number of its chips."""
        piece = self.board.position.pieces[source_of(move)]
        return value_of(piece) if status_of(piece) == Status.ACTIVE else 1


def open_points(view: BoardView) -> OpenPoints:
    return OpenPoints(view, True)


def stakes(view: BoardView) -> Stakes:
    return Stakes(view, True)


def legal_moves(view: BoardView) -> LegalMoves:
    return LegalMoves(view, True)


def chips_of(side: Side) -> int:
    chips = side.value
    for kind in range(KINDS):
        chips += side.prisoners[kind] + side.waiting[kind]
    return chips


def can_stake(side: Side, answer: int) -> bool:
    """Whether a side may pay with this piece from off the board."""
    if PRISONER <= answer < PRISONER + KINDS:
        return side.prisoners[answer - PRISONER] > 0
    is_kept = answer == WAITING + Kind.GENERAL and chips_of(side) > 1
    return WAITING <= answer < _PAST_WAITING and side.waiting[answer - WAITING] > 0 and not is_kept
