"""The roundest rules that give the study's players the very same games.

A game folds the values that are the same for any player. More are the same for these players: to two who never
double, penalties of 51% and 100% are both the whole of a 2-chip stake. Only playing shows that.
"""

from collections.abc import Iterator

from evenhand.sim.core.errors import InputError
from evenhand.sim.core.parameters import Value
from evenhand.sweeps.config.study import Dimension
from evenhand.sweeps.execution.plans import Plan
from evenhand.sweeps.stats.deals import TUNING_DEALS

from .objective import FEWEST_DEALS, Objective, Setup
from .space import Changes, Space

_ROUND_STEPS = (100, 50, 25, 10, 5)
#: Two values are twins if no game of this many deals differs. The confirmation plays the rounder one in any case.
_TWIN_DEALS = 4096


def simplest_twin(space: Space, objective: Objective, setup: Setup) -> Plan[Changes]:
    for dimension in space.dimensions:
        for value in _simpler(dimension, setup.changes[dimension.key], space.before[dimension.key]):
            try:
                changes = space.folded({**setup.changes, dimension.key: value})
            except InputError:
                continue
            if (yield from _are_twins(objective, setup, objective.moved(setup, changes))):
                # Players who adapt may still find a difference.
                other = yield from objective.setup(changes)
                if (yield from _are_twins(objective, setup, other)):
                    setup = other
                    break
    return setup.changes


def _simpler(dimension: Dimension, value: Value, own: Value) -> Iterator[Value]:
    """Allowed values that would be easier to live with, the best first: the designer's own, then round ones nearby."""
    if value == own:
        return
    options: list[Value] = [own]
    for step in _ROUND_STEPS if dimension.is_number and isinstance(value, int) else ():
        below = int(value) // step * step
        if below == value:
            break
        options += [below, below + step]
    yield from (option for option in dict.fromkeys(options) if option in dimension.values)


def _are_twins(objective: Objective, first: Setup, second: Setup) -> Plan[bool]:
    for deals in (FEWEST_DEALS, _TWIN_DEALS):
        own = yield from objective.fingerprint(first, deals, TUNING_DEALS)
        if own != (yield from objective.fingerprint(second, deals, TUNING_DEALS)):
            return False
    return True
