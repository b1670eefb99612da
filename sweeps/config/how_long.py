"""The arguments `games` and `precision`, either of which says how long to play."""

from evenhand.sim.core.errors import InputError
from evenhand.sim.core.text import Text
from evenhand.sim.core.values import read_argument
from evenhand.sweeps.execution.runner import MAX_GAMES
from evenhand.sweeps.stats.precision import read_precision


def read_how_long(games: object, precision: object, *, fewest: int) -> tuple[int | None, float | None]:
    """The number of games and the half-width, of which at most one is set."""
    count = read_argument("games", games, fewest, MAX_GAMES)
    if games is not None and precision is not None:
        raise InputError(Text("`games` and `precision` both say how long to play. Keep one."))
    return count, None if precision is None else read_precision(precision)
