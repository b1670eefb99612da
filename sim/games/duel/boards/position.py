"""The pieces on a board. Each line is also kept as a set of bits, which is what makes finding moves quick."""

from evenhand.sim.authoring.layout import Row, Struct, row
from evenhand.sim.authoring.primitives import clear, count_bits, highest_bit, lowest_bit, nth_bit
from evenhand.sim.games.duel.codes import NOWHERE

from .codes import (
    EMPTY,
    KINDS,
    MAX_SIZE,
    POINTS,
    WIDTH,
    Kind,
    Status,
    column_of,
    kind_of,
    point_at,
    row_of,
    seat_of,
    status_of,
    value_of,
)

#: Right, up, left and down, as differences between points.
DIRECTIONS = (1, WIDTH, -1, -WIDTH)


class Points(Struct):
    """A set of points: for each row, a bit for each column."""

    rows: Row[int] = row(MAX_SIZE)

    def has(self, point: int) -> bool:
        return 0 <= point < POINTS and self.rows[row_of(point)] >> column_of(point) & 1 != 0

    def add(self, point: int) -> None:
        self.rows[row_of(point)] |= 1 << column_of(point)

    def remove(self, point: int) -> None:
        self.rows[row_of(point)] &= ~(1 << column_of(point))

    def after(self, point: int) -> int:
        """The next member, or NOWHERE. Start from NOWHERE."""
        first = row_of(point + 1)
        for line in range(first, MAX_SIZE):
            members = self.rows[line] & -1 << (column_of(point + 1) if line == first else 0)
            if members:
                return point_at(line, lowest_bit(members))
        return NOWHERE

    @property
    def size(self) -> int:
        members = 0
        for line in self.rows:
            members += count_bits(line)
        return members

    def nth(self, number: int) -> int:
        """Counting from 0; NOWHERE if there are too few."""
        for line in range(MAX_SIZE):
            members = self.rows[line]
            if number < count_bits(members):
                return point_at(line, nth_bit(members, number))
            number -= count_bits(members)
        return NOWHERE


class Side(Struct):
    """One seat's pieces. Its sets are by row, but `held_across` is by column, with a bit for each row."""

    #: The value of all its pieces on the board, and of the active ones.
    value: int
    active_value: int
    held: Row[int] = row(MAX_SIZE)
    mobile: Row[int] = row(MAX_SIZE)
    active: Row[int] = row(MAX_SIZE)
    held_across: Row[int] = row(MAX_SIZE)
    #: Xiangqi: where its general stands, or NOWHERE.
    general: int
    #: Xiangqi, by `Kind`: enemy pieces that it holds, and its own that it has won back but not yet dropped.
    prisoners: Row[int] = row(KINDS)
    waiting: Row[int] = row(KINDS)


class Position(Struct):
    rows: int
    columns: int
    sides: Row[Side] = row(2)
    #: The pieces that have had their move in this siege.
    moved: Points
    pieces: Row[int] = row(POINTS)

    def empty(self, rows: int, columns: int) -> None:
        clear(self)
        self.rows, self.columns = rows, columns
        self.sides[0].general = self.sides[1].general = NOWHERE

    def contains(self, point: int) -> bool:
        return 0 <= row_of(point) < self.rows and column_of(point) < self.columns

    def is_home(self, seat: int, point: int) -> bool:
        """Whether the point is in the seat's half. An odd board's middle row is in neither."""
        return self.contains(point) and self.rank_of(seat, point) < self.rows // 2

    def rank_of(self, seat: int, point: int) -> int:
        """Rows from the seat's back row."""
        return self.rows - 1 - row_of(point) if seat else row_of(point)

    def occupied(self, line: int) -> int:
        return self.sides[0].held[line] | self.sides[1].held[line]

    def occupied_across(self, column: int) -> int:
        return self.sides[0].held_across[column] | self.sides[1].held_across[column]

    def ready(self, seat: int, line: int) -> int:
        """The seat's pieces in this row that may move now."""
        return self.sides[seat].mobile[line] & ~self.moved.rows[line]

    def is_ready(self, seat: int, point: int) -> bool:
        return self.contains(point) and self.ready(seat, row_of(point)) >> column_of(point) & 1 != 0

    def has_ready(self, seat: int) -> bool:
        found = 0
        for line in range(self.rows):
            found |= self.ready(seat, line)
        return found != 0

    def room(self, point: int, step: int) -> int:
        """The empty points in one of the `DIRECTIONS`, up to the next piece or the edge."""
        if abs(step) == 1:
            place, blocked = column_of(point), self.occupied(row_of(point)) | 1 << self.columns
        else:
            place, blocked = row_of(point), self.occupied_across(column_of(point)) | 1 << self.rows
        if step > 0:
            return lowest_bit(blocked >> place + 1)
        return place - 1 - highest_bit(blocked & (1 << place) - 1)

    def next_piece(self, point: int, step: int) -> int:
        """The point of the next piece in one of the `DIRECTIONS`, or NOWHERE."""
        beyond = point + step * (self.room(point, step) + 1)
        return beyond if self.contains(beyond) else NOWHERE

    def put(self, point: int, piece: int) -> None:
        """Puts a piece, or nothing, on an empty point."""
        if piece != EMPTY:
            self.pieces[point] = piece
            self.toggle(point, piece, value_of(piece))

    def lift(self, point: int) -> int:
        """Empties a point, and returns what it held."""
        piece = self.pieces[point]
        if piece != EMPTY:
            self.pieces[point] = EMPTY
            self.toggle(point, piece, -value_of(piece))
        return piece

    def toggle(self, point: int, piece: int, value: int) -> None:
        side, line, column = self.sides[seat_of(piece)], row_of(point), column_of(point)
        is_active = int(status_of(piece) == Status.ACTIVE)
        side.value += value
        side.active_value += value * is_active
        side.held[line] ^= 1 << column
        side.mobile[line] ^= int(status_of(piece) != Status.DORMANT) << column
        side.active[line] ^= is_active << column
        side.held_across[column] ^= 1 << line
        if kind_of(piece) == Kind.GENERAL:
            side.general = point if value > 0 else NOWHERE
