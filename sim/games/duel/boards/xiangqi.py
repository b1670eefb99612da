"""Xiangqi's pieces and their moves. There is no check: a general is captured like any other piece."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.authoring.layout import Row, Struct, row
from evenhand.sim.authoring.primitives import highest_bit, lowest_bit, scratch
from evenhand.sim.games.duel.codes import NOWHERE
from evenhand.sim.games.duel.state import other

from .codes import (
    EMPTY,
    KINDS,
    WIDTH,
    Kind,
    column_of,
    kind_of,
    make_move,
    make_piece,
    point_at,
    row_of,
    seat_of,
    source_of,
    target_of,
)
from .position import Points, Position

ROWS, COLUMNS, SET_SIZE = 10, 9, 16
#: Two chariots and two cannons have at most 17 moves each, and the other twelve pieces at most 52. The rest is
#: room for moves that are written and then not kept.
MAX_MOVES = 132
_RIVER, _MOST_LEAPS = 5, 8
#: A point beside the board, which is always empty.
_NEVER_BLOCKED = WIDTH - 1

_POINT_OF_BIT = np.array([point_at(line, column) for line in range(_RIVER) for column in range(COLUMNS)])

_BACK_ROW = (Kind.CHARIOT, Kind.HORSE, Kind.ELEPHANT, Kind.ADVISOR, Kind.GENERAL)
#: Seat 0's pieces, as kind, rank and column. Seat 1's face them.
_OPENING = np.array(
    [(_BACK_ROW[min(column, COLUMNS - 1 - column)], 0, column) for column in range(COLUMNS)]
    + [(Kind.CANNON, 2, column) for column in (1, 7)]
    + [(Kind.SOLDIER, 3, column) for column in range(0, COLUMNS, 2)]
)
_STRAIGHT = ((1, 0), (0, 1), (0, -1), (-1, 0))
_DIAGONAL = ((1, 1), (1, -1), (-1, 1), (-1, -1))
_USUAL_POINTS = {
    Kind.GENERAL: {(rank, column) for rank in range(3) for column in (3, 4, 5)},
    Kind.ADVISOR: {(0, 3), (0, 5), (1, 4), (2, 3), (2, 5)},
    Kind.ELEPHANT: {(0, 2), (0, 6), (2, 0), (2, 4), (2, 8), (4, 2), (4, 6)},
}
_EVERYWHERE = {(rank, column) for rank in range(ROWS) for column in range(COLUMNS)}


def _leaps(kind: Kind, rank: int) -> Iterator[tuple[int, int]]:
    """How far a piece that does not slide goes, forwards and sideways."""
    if kind == Kind.HORSE:
        yield from ((up * far, side * (3 - far)) for up, side in _DIAGONAL for far in (1, 2))
    elif kind == Kind.ELEPHANT:
        yield from ((2 * up, 2 * side) for up, side in _DIAGONAL)
    elif kind == Kind.SOLDIER:
        yield from _STRAIGHT[: 3 if rank >= _RIVER else 1]
    else:
        yield from {Kind.GENERAL: _STRAIGHT, Kind.ADVISOR: _DIAGONAL}.get(kind, ())


def _tables() -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    leaps = np.full((2, KINDS, ROWS, COLUMNS, _MOST_LEAPS + 1), NOWHERE, np.int32)
    homes = np.zeros((2, KINDS, ROWS), np.int64)
    for seat, kind in ((seat, kind) for seat in range(2) for kind in Kind):
        points, forwards = _USUAL_POINTS.get(kind, _EVERYWHERE), -1 if seat else 1
        for rank, column in points:
            line = ROWS - 1 - rank if seat else rank
            homes[seat, kind, line] |= (rank < _RIVER) << column
            steps = [(up, side) for up, side in _leaps(kind, rank) if (rank + up, column + side) in points]
            for number, (up, side) in enumerate(steps):
                # The point halfway, rounded towards the piece, is the horse's leg and the elephant's eye.
                halfway = point_at(line + forwards * int(up / 2), column + int(side / 2))
                block = halfway if kind in (Kind.HORSE, Kind.ELEPHANT) else _NEVER_BLOCKED
                leaps[seat, kind, line, column, number] = make_move(
                    block, point_at(line + forwards * up, column + side)
                )
    return leaps, homes


#: By seat, kind, row and column: each leap as a move from the point that would block it, and then NOWHERE.
#: By seat, kind and row: the columns where the piece may be dropped.
_LEAPS, DROP_POINTS = _tables()


class Moves(Struct):
    count: int
    moves: Row[int] = row(MAX_MOVES)

    def add_if(self, move: int, is_legal: bool) -> None:
        """Writes the move either way, since a branch here could not be predicted."""
        self.moves[self.count] = move
        self.count += is_legal

    def add_slide(self, source: int, step: int, room: int) -> None:
        """The moves to the next `room` points. Like `add_if`, it writes all that there could be."""
        for far in range(ROWS - 1):
            self.moves[self.count + far] = make_move(source, source + step * (far + 1))
        self.count += room


def lay_out(position: Position, status: int) -> None:
    """The opening position."""
    position.empty(ROWS, COLUMNS)
    for number in range(SET_SIZE):
        kind, rank, column = _OPENING[number, 0], _OPENING[number, 1], _OPENING[number, 2]
        position.put(point_at(rank, column), make_piece(0, status, 1, kind))
        position.put(point_at(ROWS - 1 - rank, column), make_piece(1, status, 1, kind))


def list_moves(position: Position, seat: int, found: Moves, only_captures: bool) -> None:
    """Fills `found` with the moves of the seat's pieces that are ready."""
    found.count = 0
    # Half a board fits one word, and one long loop is easier on the processor than five short ones.
    for first in (0, _RIVER):
        ready = 0
        for line in range(_RIVER):
            ready |= position.ready(seat, first + line) << line * COLUMNS
        while ready:
            add_moves(position, point_at(first, 0) + _POINT_OF_BIT[lowest_bit(ready)], found, only_captures)
            ready &= ready - 1


def add_moves(position: Position, source: int, found: Moves, only_captures: bool) -> None:
    seat, kind = seat_of(position.pieces[source]), kind_of(position.pieces[source])
    if kind in (Kind.CHARIOT, Kind.CANNON):
        _add_slides(position, source, 1, found, only_captures)
        _add_slides(position, source, WIDTH, found, only_captures)
        return
    for number in range(_MOST_LEAPS):
        leap = _LEAPS[seat, kind, row_of(source), column_of(source), number]
        if leap == NOWHERE:
            break
        held = position.pieces[target_of(leap)]
        is_open = ((held == EMPTY) & (not only_captures)) | ((held != EMPTY) & (seat_of(held) != seat))
        found.add_if(make_move(source, target_of(leap)), is_open & (position.pieces[source_of(leap)] == EMPTY))
    if kind == Kind.GENERAL:
        facing = position.next_piece(source, -WIDTH if seat else WIDTH)
        found.add_if(make_move(source, facing), (facing != NOWHERE) & (facing == position.sides[other(seat)].general))


def _add_slides(position: Position, source: int, step: int, found: Moves, only_captures: bool) -> None:
    """`step` is 1 for the piece's row, or WIDTH for its column."""
    piece, line, column = position.pieces[source], row_of(source), column_of(source)
    theirs = position.sides[other(seat_of(piece))]
    if step == 1:
        place, length, occupied, prey = column, COLUMNS, position.occupied(line), theirs.held[line]
    else:
        place, length, occupied, prey = line, ROWS, position.occupied_across(column), theirs.held_across[column]
    after, before = occupied & -2 << place, occupied & (1 << place) - 1
    if not only_captures:
        found.add_slide(source, step, lowest_bit(after | 1 << length) - place - 1)
        found.add_slide(source, -step, place - highest_bit(before) - 1)
    if kind_of(piece) == Kind.CANNON:
        after, before = after & after - 1, before ^ _top(before)
    found.add_if(make_move(source, source + step * (lowest_bit(after) - place)), after & -after & prey != 0)
    found.add_if(make_move(source, source + step * (highest_bit(before) - place)), _top(before) & prey != 0)


def _top(bits: int) -> int:
    """The highest bit alone, or 0."""
    return 1 << highest_bit(bits) + 1 >> 1


def find_targets(position: Position, source: int, targets: Points) -> None:
    found = scratch(Moves)
    add_moves(position, source, found, False)
    for move in found.moves.first(found.count):
        targets.add(target_of(move))


def is_legal(position: Position, seat: int, move: int) -> bool:
    if not position.is_ready(seat, source_of(move)):
        return False
    found = scratch(Moves)
    add_moves(position, source_of(move), found, False)
    is_found = False
    for number in range(found.count):
        is_found |= found.moves[number] == move
    return is_found


def make(position: Position, move: int) -> int:
    """Makes a legal move. Returns the piece captured, or EMPTY."""
    captured = position.lift(target_of(move))
    position.put(target_of(move), position.lift(source_of(move)))
    return captured


def unmake(position: Position, move: int, captured: int) -> None:
    position.put(source_of(move), position.lift(target_of(move)))
    position.put(target_of(move), captured)
