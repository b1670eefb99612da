"""Sensitivity analysis: how the figures change around a recommendation, one rule at a time, on deals of its own."""

import itertools
import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np

from evenhand.sim.core.errors import InputError
from evenhand.sim.core.parameters import Value
from evenhand.sweeps.config.study import Target
from evenhand.sweeps.execution.plans import Plan, together
from evenhand.sweeps.stats.deals import SURVEY_DEALS
from evenhand.sweeps.stats.intervals import Band, Estimate

from .bands import TargetBands
from .candidates import Candidate, Posterior
from .confirmation import Confirmation, Wanted, measured
from .objective import FEWEST_DEALS, Objective
from .space import Changes, Space

#: Points along a rule's line: usually, and where each costs a search for players.
_LINE, _COSTLY_LINE, _MAP_SIDE = 9, 5, 6
#: Half-widths in tolerances: for a point of a line, of a map, and for judging a point near a band's edge.
_LINE_WIDTH, _MAP_WIDTH, _JUDGING_WIDTH = 1.0, 2.0, 0.35
#: Far from the band, a half-width of this part of the distance will do.
_OF_DISTANCE = 1 / 10
#: A run of values is measured to within this part of its length.
_RUN_PRECISION = 1 / 4
#: A rule is said to change no game only after this many deals at each setting, around this many other candidates too.
_IDLE_DEALS, _IDLE_BASES = 2048, 3

EffectLine = Mapping[Value, Sequence[Estimate]]


@dataclass(frozen=True)
class SurveyResult:
    #: By rule: each target's figure at several values, with the other rules as recommended.
    lines: Mapping[str, EffectLine]
    #: The two rules that matter most, and the figures over a grid of their values.
    map_keys: tuple[str, ...]
    map: Mapping[tuple[Value, ...], Sequence[Estimate]]
    #: By rule: the values known to meet every target too, in order.
    still_meets: Mapping[str, Sequence[Value]]
    idle: frozenset[str]
    #: For each target: the lowest and highest figure, and whether any candidate was inside its band.
    reachable: Sequence[Band]
    reached: Sequence[bool]


class RuleSurvey:
    def __init__(self, space: Space, objective: Objective, best: Confirmation, candidates: Sequence[Candidate]) -> None:
        self._space, self._objective, self._best, self._candidates = space, objective, best, candidates
        self._changes = best.setup.changes
        self._centre = space.nearest(self._changes)

    def run(self) -> Plan[SurveyResult]:
        rules = range(len(self._space.dimensions))
        keys = [dimension.key for dimension in self._space.dimensions]
        lines = dict(zip(keys, (yield from together([self._line(at) for at in rules])), strict=True))
        runs = yield from together([self._range_that_meets(at) for at in rules if self._best.status == "met"])
        is_idle = yield from together([self._is_idle(at) for at in rules])
        map_keys, grid = yield from self._map(lines)
        # A line also shows the designer's own value, which the study may not allow.
        allowed = [point for d in self._space.dimensions for value, point in lines[d.key].items() if value in d.values]
        reachable, reached = yield from self._reach([*grid.values(), *allowed])
        idle = frozenset(itertools.compress(keys, is_idle))
        return SurveyResult(lines, map_keys, grid, dict(zip(keys, runs, strict=False)), idle, reachable, reached)

    def _at(self, changes: Changes, wanted: Wanted, *, is_judged: bool = False) -> Plan[Confirmation | None]:
        """None for rules that cannot be played."""
        try:
            folded = self._space.folded({**self._changes, **changes})
        except InputError:
            return None
        if folded == self._changes:
            return self._best
        plan = partial(measured, self._objective, folded, SURVEY_DEALS, wanted, most_deals=self._best.deals)
        if is_judged:
            plan = partial(plan, growth=4, give_up_within=_JUDGING_WIDTH)
        return (yield from plan())

    def _line(self, at: int) -> Plan[EffectLine]:
        dimension = self._space.dimensions[at]
        spread = self._space.spread(at, _COSTLY_LINE if self._objective.fits_players else _LINE)
        marked = (self._changes[dimension.key], self._space.before[dimension.key])
        values = list(dict.fromkeys([*(dimension.values[position] for position in spread), *marked]))
        values = sorted(values) if dimension.is_number else values
        found = yield from together([self._at({dimension.key: value}, _within(_LINE_WIDTH)) for value in values])
        return {value: one.estimates for value, one in zip(values, found, strict=True) if one}

    def _map(
        self, lines: Mapping[str, EffectLine]
    ) -> Plan[tuple[tuple[str, ...], dict[tuple[Value, ...], list[Estimate]]]]:
        def sway(at: int) -> float:
            line = lines[self._space.dimensions[at].key].values()
            figures = np.nan_to_num([[estimate.value for estimate in point] for point in line])
            return float((np.ptp(figures, axis=0) / [target.tolerance for target in self._objective.targets]).sum())

        movable = [at for at, size in enumerate(self._space.sizes) if size > 1]
        if len(movable) < 2 or self._objective.fits_players:
            return (), {}
        pair = sorted(sorted(movable, key=sway, reverse=True)[:2])
        keys = tuple(self._space.dimensions[at].key for at in pair)
        sides = [[self._space.dimensions[at].values[p] for p in self._space.spread(at, _MAP_SIDE)] for at in pair]
        cells = list(itertools.product(*sides))
        found = yield from together([self._at(dict(zip(keys, c, strict=True)), _within(_MAP_WIDTH)) for c in cells])
        return keys, {cell: one.estimates for cell, one in zip(cells, found, strict=True) if one}

    def _meets(self, at: int, position: int) -> Plan[bool]:
        dimension = self._space.dimensions[at]
        found = yield from self._at({dimension.key: dimension.values[position]}, _until_plain, is_judged=True)
        return found is not None and found.status == "met"

    def _range_that_meets(self, at: int) -> Plan[list[Value]]:
        dimension, own = self._space.dimensions[at], self._changes[self._space.dimensions[at].key]
        if not dimension.is_number:
            verdicts = yield from together([self._meets(at, position) for position in range(len(dimension.values))])
            return list(dict.fromkeys([*itertools.compress(dimension.values, verdicts), own]))
        # The simplest value may lie between two of those searched.
        centre, nearest = self._centre[at], float(dimension.values[self._centre[at]])
        below = range(centre - (nearest >= float(own)), -1, -1)
        above = range(centre + (nearest <= float(own)), len(dimension.values))
        down, up = yield from together([self._stretch(at, below), self._stretch(at, above)])
        return [*(dimension.values[p] for p in below[:down][-1:]), own, *(dimension.values[p] for p in above[:up][-1:])]

    def _stretch(self, at: int, positions: range) -> Plan[int]:
        """How many of `positions` meet the targets: single steps first, then strides, then halving."""
        good, bad = 0, len(positions) + 1
        while bad - good > 1:
            if bad > len(positions):
                stride = good if self._objective.fits_players else good // 2
                probe = min(good + max(stride, 1), len(positions))
            elif bad - good > good * _RUN_PRECISION:
                probe = (good + bad) // 2
            else:
                break
            if (yield from self._meets(at, positions[probe - 1])):
                good = probe
            else:
                bad = probe
        return good

    def _is_idle(self, at: int) -> Plan[bool]:
        """Whether the rule changes no game: not here, nor under the designer's rules, nor under other candidates."""
        dimension = self._space.dimensions[at]
        values = [dimension.values[position] for position in self._space.spread(at, _COSTLY_LINE)]
        if len(values) < 2:
            return False
        own = yield from self._objective.setup(self._changes)
        others = [candidate.changes for candidate in self._candidates[:_IDLE_BASES]]
        for deals, base in [(FEWEST_DEALS, self._changes), *((_IDLE_DEALS, b) for b in (self._changes, *others))]:
            setups = []
            for value in values:
                with suppress(InputError):
                    setups.append(self._objective.moved(own, {**base, dimension.key: value}))
            prints = yield from together([self._objective.fingerprint(one, deals, SURVEY_DEALS) for one in setups])
            if len(set(prints)) > 1:
                return False
        return True

    def _reach(self, known: Sequence[Sequence[Estimate]]) -> Plan[tuple[list[Band], list[bool]]]:
        """The search's extremes are lucky ones, so they are measured again, with the closest to each band."""
        targets = self._objective.targets
        own = Posterior.of([candidate.evaluations for candidate in self._candidates], targets)
        values, errors = own.values, own.errors
        keys = (values + errors, errors - values, TargetBands.of(targets).gaps(values) + errors)
        rows = sorted({int(row) for key in keys for row in np.argsort(key, axis=0, kind="stable")[0]})
        found = yield from together([self._at(self._candidates[row].changes, _within(_LINE_WIDTH)) for row in rows])
        points = [*known, self._best.estimates, *(one.estimates for one in found if one)]
        reachable, reached = [], []
        for at, target in enumerate(targets):
            figures = [point[at] for point in points if math.isfinite(point[at].value)]
            sharp = [one.value for one in figures if one.half_width <= _within(_LINE_WIDTH)(target, one)]
            reachable.append(Band(min(sharp), max(sharp)) if sharp else Band())
            reached.append(any(target.low <= value <= target.high for value in sharp))
        return reachable, reached


def _within(tolerances: float) -> Wanted:
    def wanted(target: Target, estimate: Estimate) -> float:
        distance = target.distance_to_edge(estimate.value)
        return max(tolerances * target.tolerance, distance * _OF_DISTANCE)

    return wanted


def _until_plain(target: Target, estimate: Estimate) -> float:
    """Stops early only when an interval half as wide again is still clear of the edges, since it looks many times."""
    distance = target.distance_to_edge(estimate.value)
    return max(_JUDGING_WIDTH * target.tolerance, distance / 1.5)
