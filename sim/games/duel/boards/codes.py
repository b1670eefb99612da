"""How points, pieces and moves are numbered, on every board."""

from evenhand.sim.authoring.layout import Codes
from evenhand.sim.games.duel.codes import Event

#: A point is `row * WIDTH + column`, both from 0. Row 0 is seat 0's back row.
WIDTH = 32
MAX_SIZE = 25
POINTS = MAX_SIZE * WIDTH
#: What a point with no piece holds.
EMPTY = 0
#: Added to a `Kind`, these name a piece off the board: an enemy one that is held, or an own one not yet dropped.
PRISONER, WAITING = 1024, 1040

_POINT_BITS = 10
_POINT_MASK = (1 << _POINT_BITS) - 1


class Kind(Codes):
    """`recruit` has only chips. The others are xiangqi's pieces."""

    CHIP = 0
    GENERAL = 1
    ADVISOR = 2
    ELEPHANT = 3
    HORSE = 4
    CHARIOT = 5
    CANNON = 6
    SOLDIER = 7


KINDS = len(Kind)


class Status(Codes):
    """A sleeping xiangqi piece is dormant, and one that is awake is active."""

    DORMANT = 0
    BUBBLE = 1
    ACTIVE = 2


class Change(Codes):
    """What `recruit` pieces become when chips move."""

    ACTIVATED = 0
    BUBBLED = 1
    ENEMY_ACTIVE = 2
    ENEMY_BUBBLE = 3
    #: A house rule took the chips out of play.
    REMOVED = 4


class BoardEvent(Codes):
    """What `Referee.note(event, seat, first, second, third)` hears, each just after it has happened."""

    CLEARED = Event.BOARD  # the board is empty, or holds xiangqi's opening position
    SET_OUT = 101  # point, piece
    CONVERTED = 102  # the old owner; a move from the stack to where the chips now stand, the Change, the old stack
    ARRIVED = 103  # point (NOWHERE in xiangqi), chips: a house rule's
    MERGED = 104  # a move, of one stack onto another, to free a point of a full board
    WOKE = 105  # point, Kind
    SLEPT = 106  # point, Kind
    PAID = 107  # the answer to `stake`, Kind, whether it went to the opponent and not out of play
    DROPPED = 108  # point, Kind
    MATCHED = 109  # the pieces have followed the chips
    MOVED = 110  # move, the piece that stood on its source, the piece that stood on its target
    PASSED = 111
    RECOUNTED = 112  # the moves are over, and the chips have followed the pieces where they do


def point_at(row: int, column: int) -> int:
    return row * WIDTH + column


def row_of(point: int) -> int:
    return point >> 5


def column_of(point: int) -> int:
    return point & WIDTH - 1


def make_move(source: int, target: int, part: int = 0) -> int:
    """`part` is the number of chips fired from a stack; 0 moves all of it."""
    return source | target << _POINT_BITS | part << 2 * _POINT_BITS


def source_of(move: int) -> int:
    return move & _POINT_MASK


def target_of(move: int) -> int:
    return move >> _POINT_BITS & _POINT_MASK


def part_of(move: int) -> int:
    return move >> 2 * _POINT_BITS


def make_piece(seat: int, status: int, value: int, kind: int = Kind.CHIP) -> int:
    """`value` is the chips in a stack; a xiangqi piece has 1."""
    return seat | status << 1 | kind << 3 | value << 6


def seat_of(piece: int) -> int:
    return piece & 1


def status_of(piece: int) -> int:
    return piece >> 1 & 3


def kind_of(piece: int) -> int:
    return piece >> 3 & 7


def value_of(piece: int) -> int:
    return piece >> 6


def point_name(point: int) -> str:
    """As a replay writes it: `a1` is seat 0's left corner."""
    return f"{chr(ord('a') + column_of(point))}{row_of(point) + 1}"


def point_named(name: str) -> int:
    return point_at(int(name[1:]) - 1, ord(name[0].lower()) - ord("a"))
