"""The `recruit` board: every chip is a piece."""

from evenhand.sim.authoring.layout import Row, Struct, row
from evenhand.sim.authoring.primitives import clear, scratch
from evenhand.sim.games.duel.codes import NOWHERE

from . import stacks
from .codes import (
    EMPTY,
    BoardEvent,
    Change,
    Status,
    make_move,
    make_piece,
    part_of,
    point_at,
    seat_of,
    source_of,
    target_of,
    value_of,
)
from .interfaces import Front
from .turns import TurnBoard, ask_point, mark_followed, note, set_chips

VAULT, SAFE = 0, 1
#: The order in which a pile's loss is paired with the piles that gained: the pile, and what its pieces become.
_FLOWS = (
    (VAULT, int(Change.ACTIVATED)),
    (SAFE, int(Change.BUBBLED)),
    *((pile, int(change)) for change in (Change.ENEMY_ACTIVE, Change.ENEMY_BUBBLE) for pile in (VAULT, SAFE)),
    (VAULT, int(Change.REMOVED)),
    (SAFE, int(Change.REMOVED)),
)


class _Piles(Struct):
    """Chips by seat and pile."""

    chips: Row[Row[int]] = row(2, 2)


class Recruit(TurnBoard):
    def set_up(self, front: Front) -> None:
        size, unplaced = front.rules.board_size, scratch(_Piles)
        front.position.empty(size, size)
        note(front, BoardEvent.CLEARED)
        for seat in range(2):
            unplaced.chips[seat][VAULT], unplaced.chips[seat][SAFE] = front.seats[seat].vault, front.seats[seat].safe
        for _ in range(size // 2 * size):
            for turn in range(2):
                seat = front.first_mover ^ turn
                set_out(front, seat, unplaced.chips[seat])
        mark_followed(front)
        note(front, BoardEvent.MATCHED)

    def follow_chips(self, front: Front) -> None:
        gains = scratch(_Piles)
        for seat in range(2):
            gains.chips[seat][VAULT] = front.seats[seat].vault - front.followed[seat].vault
            gains.chips[seat][SAFE] = front.seats[seat].safe - front.followed[seat].safe
        for pile, change in _FLOWS:
            for turn in range(2):
                seat = front.first_mover ^ turn
                convert(front, seat, pile, change, settle(gains, seat, pile, change))
        for turn in range(2):
            seat = front.first_mover ^ turn
            if gains.chips[seat][SAFE] > 0:
                arrive(front, seat, Status.ACTIVE, gains.chips[seat][SAFE])
            if gains.chips[seat][VAULT] > 0:
                arrive(front, seat, Status.BUBBLE, gains.chips[seat][VAULT])
        mark_followed(front)
        note(front, BoardEvent.MATCHED)

    def is_defeated(self, front: Front, seat: int) -> bool:
        return front.position.sides[seat].value == 0

    def any_move(self, front: Front, seat: int) -> int:
        return stacks.any_move(front.position, seat, front.board_players[seat])

    def carry_out(self, front: Front, seat: int, move: int) -> None:
        position = front.position
        attacker, defender = position.pieces[source_of(move)], position.pieces[target_of(move)]
        stop = stacks.make(position, move)
        if front.rules.rapid_siege:
            position.moved.add(stop)
            position.moved.add(source_of(move))
        front.board_counts.capture[seat] += defender != EMPTY
        front.board_counts.shot[seat] += part_of(move) > 0
        note(front, BoardEvent.MOVED, seat, move, attacker, defender)

    def recount(self, front: Front, seat: int) -> None:
        side = front.position.sides[seat]
        set_chips(front, seat, side.value - side.active_value, side.active_value)


def set_out(front: Front, seat: int, unplaced: Row[int]) -> None:
    """Places the seat's next piece, if it has one left."""
    position, pile = front.position, VAULT if unplaced[VAULT] else SAFE
    if unplaced[pile] == 0:
        return
    half, chips = position.rows // 2, front.seats[seat].chips
    points = half * position.columns
    value = min(1 if chips <= points else -(-chips // (points - 1)), unplaced[pile])
    status = Status.ACTIVE if pile == SAFE else Status.DORMANT
    clear(front.choices)
    for rank in range(half):
        line = position.rows - 1 - rank if seat else rank
        front.choices.rows[line] = (1 << position.columns) - 1 & ~position.occupied(line)
    point = ask_point(front, front.board_players[seat].set_out, seat, status)
    position.put(point, make_piece(seat, status, value))
    unplaced[pile] -= value
    note(front, BoardEvent.SET_OUT, seat, point, position.pieces[point])


def converted(piece: int, change: int, value: int) -> int:
    """What `value` chips of a stack become."""
    if change == Change.REMOVED:
        return EMPTY
    return make_piece(seat_of(piece) ^ is_lost(change), Status.ACTIVE if is_to_safe(change) else Status.BUBBLE, value)


def is_lost(change: int) -> bool:
    return change >= Change.ENEMY_ACTIVE


def is_to_safe(change: int) -> bool:
    return change in (Change.ACTIVATED, Change.ENEMY_ACTIVE)


def settle(gains: _Piles, seat: int, pile: int, change: int) -> int:
    """The chips that undergo this change. They are struck from `gains`."""
    chips = max(-gains.chips[seat][pile], 0)
    if change != Change.REMOVED:
        receiver, into = gains.chips[seat ^ is_lost(change)], SAFE if is_to_safe(change) else VAULT
        chips = min(chips, max(receiver[into], 0))
        receiver[into] -= chips
    gains.chips[seat][pile] += chips
    return chips


def convert(front: Front, seat: int, pile: int, change: int, chips: int) -> None:
    position, side = front.position, front.position.sides[seat]
    # Under `comeback` the board may hold less than the chips do.
    chips = min(chips, side.active_value if pile == SAFE else side.value - side.active_value)
    while chips > 0:
        for line in range(position.rows):
            front.choices.rows[line] = side.active[line] if pile == SAFE else side.held[line] & ~side.active[line]
        point = ask_point(front, front.board_players[seat].convert, seat, change, chips)
        chips -= convert_stack(front, point, change, chips)


def convert_stack(front: Front, point: int, change: int, chips: int) -> int:
    """Returns how many of the stack's chips changed."""
    position = front.position
    piece, landing = position.lift(point), point
    chips = min(chips, value_of(piece))
    position.put(point, stacks.with_value(piece, value_of(piece) - chips))
    if chips < value_of(piece) and change != Change.REMOVED:
        landing = free_point(front, point)
    position.put(landing, converted(piece, change, chips))
    front.board_counts.conversion[seat_of(piece)] += chips
    note(front, BoardEvent.CONVERTED, seat_of(piece), make_move(point, landing, chips), change, piece)
    return chips


def arrive(front: Front, seat: int, status: int, chips: int) -> None:
    position = front.position
    point = free_point(front, point_at((position.rows - 1) * seat, position.columns // 2))
    position.put(point, make_piece(seat, status, chips))
    note(front, BoardEvent.ARRIVED, seat, point, chips)


def free_point(front: Front, near: int) -> int:
    point = stacks.nearest_empty(front.position, near)
    return merge_two(front) if point == NOWHERE else point


def merge_two(front: Front) -> int:
    """Frees a point of a full board. There are six sorts of stack and at least nine points, so two are alike."""
    position = front.position
    for later in range(point_at(position.rows, 0)):
        piece = position.pieces[later]
        for earlier in range(later if piece != EMPTY else 0):
            if stacks.with_value(position.pieces[earlier], value_of(piece)) == piece and position.pieces[earlier]:
                position.lift(later)
                position.put(earlier, stacks.with_value(piece, value_of(piece) + value_of(position.lift(earlier))))
                note(front, BoardEvent.MERGED, seat_of(piece), make_move(later, earlier))
                return later
    return NOWHERE
