"""Finding the best captures, on either kind of board."""

from evenhand.sim.authoring.layout import Row, Struct, row
from evenhand.sim.authoring.primitives import lowest_bit, scratch
from evenhand.sim.games.duel.boards import stacks, xiangqi
from evenhand.sim.games.duel.boards.codes import (
    Kind,
    Status,
    kind_of,
    make_move,
    point_at,
    seat_of,
    status_of,
    target_of,
    value_of,
)
from evenhand.sim.games.duel.boards.position import DIRECTIONS, Points, Position
from evenhand.sim.games.duel.codes import NOWHERE
from evenhand.sim.games.duel.state import other

#: What a chip, or any piece in so far as it is a chip, is worth.
CHIP = 100
#: What taking the general is worth: more than everything else together.
VICTORY = 100_000
#: By `Kind`: xiangqi's customary values, with a soldier as 100.
STRENGTH = (0, VICTORY, 200, 200, 400, 900, 450, 100)
MOST_KEPT = 16


class Shortlist(Struct):
    """The best few moves offered, best first. Of equals, the earliest."""

    room: int
    count: int
    moves: Row[int] = row(MOST_KEPT + 1)
    gains: Row[int] = row(MOST_KEPT + 1)

    def offer(self, move: int, gain: int) -> None:
        if gain <= 0:
            return
        place = self.count
        while place > 0 and self.gains[place - 1] < gain:
            self.moves[place], self.gains[place] = self.moves[place - 1], self.gains[place - 1]
            place -= 1
        self.moves[place], self.gains[place] = move, gain
        self.count = min(self.count + 1, self.room)


def stack_gain(attacking: int, defender: int, dormant_worth: int) -> int:
    """`attacking` chips hit a stack. `dormant_worth` is in percent, and counts for bubbles too."""
    return min(attacking, value_of(defender)) * (CHIP if status_of(defender) == Status.ACTIVE else dormant_worth)


def piece_gain(captured: int, dormant_worth: int) -> int:
    """Of a xiangqi piece, or of EMPTY."""
    worth = STRENGTH[kind_of(captured)] + CHIP * value_of(captured)
    is_whole = status_of(captured) == Status.ACTIVE or kind_of(captured) == Kind.GENERAL
    return worth if is_whole else worth * dormant_worth // 100


def list_stack_captures(position: Position, seat: int, dormant_worth: int, best: Shortlist) -> None:
    seen = scratch(Points)
    stacks.find_in_sight(position, position.sides[other(seat)].held, seen)
    for line in range(position.rows):
        attackers = seen.rows[line] & position.ready(seat, line) & position.sides[seat].active[line]
        while attackers:
            source = point_at(line, lowest_bit(attackers))
            attackers &= attackers - 1
            for step in DIRECTIONS:
                target = position.next_piece(source, step)
                if target != NOWHERE and seat_of(position.pieces[target]) != seat:
                    gain = stack_gain(value_of(position.pieces[source]), position.pieces[target], dormant_worth)
                    best.offer(make_move(source, target), gain)


def list_piece_captures(position: Position, seat: int, dormant_worth: int, best: Shortlist) -> None:
    found = scratch(xiangqi.Moves)
    xiangqi.list_moves(position, seat, found, True)
    for move in found.moves.first(found.count):
        best.offer(move, piece_gain(position.pieces[target_of(move)], dormant_worth))
