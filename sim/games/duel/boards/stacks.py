"""How `recruit`'s stacks move and capture."""

from evenhand.sim.authoring.layout import Row
from evenhand.sim.authoring.primitives import scratch
from evenhand.sim.authoring.strategy import Strategy
from evenhand.sim.core.decisions import PASS
from evenhand.sim.games.duel.codes import NOWHERE
from evenhand.sim.games.duel.state import other

from .codes import (
    EMPTY,
    WIDTH,
    Status,
    column_of,
    make_move,
    make_piece,
    part_of,
    point_at,
    row_of,
    seat_of,
    source_of,
    status_of,
    target_of,
    value_of,
)
from .position import DIRECTIONS, Points, Position


def with_value(piece: int, value: int) -> int:
    """The same sort of stack with another value, or EMPTY."""
    return make_piece(seat_of(piece), status_of(piece), value) if value > 0 else EMPTY


def step_of(move: int) -> int:
    """The direction of a move along a row or a column."""
    step = 1 if row_of(source_of(move)) == row_of(target_of(move)) else WIDTH
    return step if target_of(move) > source_of(move) else -step


def reach(position: Position, source: int, step: int) -> int:
    """How many points a stack may aim at in this direction: the empty ones, and an enemy that it can capture."""
    piece, room = position.pieces[source], position.room(source, step)
    beyond = source + step * (room + 1)
    is_prey = position.contains(beyond) and seat_of(position.pieces[beyond]) != seat_of(piece)
    return room + (is_prey and status_of(piece) == Status.ACTIVE)


def find_targets(position: Position, source: int, targets: Points) -> None:
    for step in DIRECTIONS:
        for far in range(1, reach(position, source, step) + 1):
            targets.add(source + step * far)


def is_legal(position: Position, seat: int, move: int) -> bool:
    source, target, part = source_of(move), target_of(move), part_of(move)
    if move < 0 or source == target or not (position.is_ready(seat, source) and position.contains(target)):
        return False
    if row_of(source) != row_of(target) and column_of(source) != column_of(target):
        return False
    piece = position.pieces[source]
    if part and (status_of(piece) != Status.ACTIVE or part >= value_of(piece)):
        return False
    return distance(source, target) <= reach(position, source, step_of(move))


def find_movers(position: Position, seat: int, movers: Points) -> None:
    """The stacks that may move and have a move: an empty neighbour, or an enemy one to capture."""
    last, enemy = position.rows - 1, position.sides[other(seat)].held
    whole_row = (1 << position.columns) - 1
    for line in range(position.rows):
        gaps = whole_row & ~position.occupied(line)
        gaps, prey = gaps << 1 | gaps >> 1, enemy[line] << 1 | enemy[line] >> 1
        for neighbour in (line - 1, line + 1):
            if 0 <= neighbour <= last:
                gaps |= ~position.occupied(neighbour)
                prey |= enemy[neighbour]
        movers.rows[line] = position.ready(seat, line) & (gaps | prey & position.sides[seat].active[line])


def any_move(position: Position, seat: int, player: Strategy) -> int:
    """A stack at random, then one of its targets, then how much of it goes."""
    movers = scratch(Points)
    find_movers(position, seat, movers)
    if movers.size == 0:
        return PASS
    source = movers.nth(player.random(movers.size))
    piece, targets = position.pieces[source], 0
    for step in DIRECTIONS:
        targets += reach(position, source, step)
    number = player.random(targets)
    part = player.random(value_of(piece)) if status_of(piece) == Status.ACTIVE else 0
    for step in DIRECTIONS:
        if number < reach(position, source, step):
            return make_move(source, source + step * (number + 1), part)
        number -= reach(position, source, step)
    return PASS


def make(position: Position, move: int) -> int:
    """Makes a legal move. Returns the point where the moving chips stop."""
    source, target = source_of(move), target_of(move)
    attacker, defender = position.lift(source), position.lift(target)
    moving = part_of(move) or value_of(attacker)
    taken = min(moving, value_of(defender))
    stop = target if taken == value_of(defender) else target - step_of(move)
    left_behind = value_of(attacker) - moving
    position.put(target, with_value(defender, value_of(defender) - taken))
    if stop == source:
        position.put(source, with_value(attacker, value_of(attacker) + taken))
    else:
        position.put(source, with_value(attacker, left_behind))
        position.put(stop, with_value(attacker, moving + taken))
    return stop


def unmake(position: Position, move: int, stop: int, attacker: int, defender: int) -> None:
    position.lift(stop)
    position.lift(source_of(move))
    position.lift(target_of(move))
    position.put(source_of(move), attacker)
    position.put(target_of(move), defender)


def distance(one: int, another: int) -> int:
    return abs(row_of(one) - row_of(another)) + abs(column_of(one) - column_of(another))


def nearest_empty(position: Position, centre: int) -> int:
    """The lowest numbered of the empty points nearest to `centre`, which may be one; NOWHERE on a full board."""
    for radius in range(position.rows + position.columns):
        for line in range(max(row_of(centre) - radius, 0), min(row_of(centre) + radius + 1, position.rows)):
            aside = radius - abs(line - row_of(centre))
            for column in (column_of(centre) - aside, column_of(centre) + aside):
                if 0 <= column < position.columns and position.pieces[point_at(line, column)] == EMPTY:
                    return point_at(line, column)
    return NOWHERE


def find_in_sight(position: Position, watchers: Row[int], seen: Points) -> None:
    """Fills `seen` with the points that a rook on any of `watchers` could move to or hit. All lines go at once."""
    from_below = from_above = 0
    for line in range(position.rows):
        empty = ~position.occupied(line)
        seen.rows[line] = from_below | _along_row(watchers[line], empty)
        from_below = from_below & empty | watchers[line]
    for line in range(position.rows - 1, -1, -1):
        seen.rows[line] |= from_above
        from_above = from_above & ~position.occupied(line) | watchers[line]


def _along_row(watchers: int, empty: int) -> int:
    # A carry runs up through the empty points; downwards, each pass doubles the distance covered.
    upwards = ((watchers << 1) + (empty & (1 << WIDTH) - 1)) ^ empty
    for gap in (1, 2, 4, 8, 16):
        watchers |= empty & watchers >> gap
        empty &= empty >> gap
    return (upwards | watchers >> 1) & (1 << WIDTH) - 1
