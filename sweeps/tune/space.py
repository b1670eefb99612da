"""The candidates of a study. A point holds, for each tuned rule, the position of its value."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution, IntDistribution

from evenhand.sim.core.errors import InputError
from evenhand.sim.core.parameters import Rules, Value
from evenhand.sweeps.config.study import Dimension, Study

Point = tuple[int, ...]
PointArray = NDArray[np.int64]
Floats = NDArray[np.float64]
Changes = Mapping[str, Value]

#: Changing a rule at all counts as this much of its range, so that changing fewer rules is preferred.
_PER_RULE = 0.05
#: Switching a choice counts as this much of a range.
_PER_SWITCH = 0.5
#: From this ratio of its ends, a range is seen by its proportions: 4 to 8 is as far as 20 to 40.
_WIDE_RATIO = 5


class Space:
    def __init__(self, study: Study) -> None:
        self.study, self.dimensions = study, study.tune
        self.sizes = np.array([len(dimension.values) for dimension in study.tune], np.int64)
        self.size = math.prod(map(int, self.sizes))
        self.is_number = np.array([dimension.is_number for dimension in study.tune], bool)
        rules = study.rules()
        self.before = {dimension.key: rules[dimension.key] for dimension in study.tune}
        terms = [term for target in study.targets for term in target.terms]
        overlays = [*((len(lineup), ()) for lineup in study.matchups), *((len(t.lineup), t.rules) for t in terms)]
        self._overlays = list(dict.fromkeys(overlays))
        self._folded_before = self.folded(self.before)
        self._numbers = [np.asarray(d.values if d.is_number else range(len(d.values)), float) for d in study.tune]
        self._places = [_places(n, d) for n, d in zip(self._numbers, study.tune, strict=True)]
        #: The point nearest the designer's own rules.
        self.home = self.nearest(self.before)

    @cached_property
    def distributions(self) -> dict[str, BaseDistribution]:
        """The space as Optuna sees it: each rule under its own name, with its real values."""
        return {dimension.key: _distribution(dimension) for dimension in self.dimensions}

    def values(self, point: Sequence[int]) -> dict[str, Value]:
        return {dimension.key: dimension.values[at] for dimension, at in zip(self.dimensions, point, strict=True)}

    def nearest(self, changes: Changes) -> Point:
        def position(dimension: Dimension, numbers: Floats) -> int:
            value = changes[dimension.key]
            if dimension.is_number:
                return int(np.argmin(np.abs(numbers - float(value))))
            return dimension.values.index(value) if value in dimension.values else 0

        return tuple(map(position, self.dimensions, self._numbers))

    def every_point(self) -> Iterator[Point]:
        return itertools.product(*map(range, self.sizes))

    def folded(self, changes: Changes) -> dict[str, Value]:
        """The simplest rules that make the same games in every matchup. Raises InputError if any cannot be played."""
        game, simple = self.study.game, dict(changes)
        variants = self._variants(simple)
        for key in changes:
            open_to_it = [rules for rules, fixed in variants if key not in fixed]
            live = [rules for rules in open_to_it if game.parameters[key].applies(rules)]
            simplest = {game.simplest(rules, key) for rules in live} or {self._idle_value(key, simple[key])}
            if len(simplest) == 1 and simplest != {simple[key]}:
                attempt = {**simple, key: simplest.pop()}
                try:
                    variants, simple = self._variants(attempt), attempt
                except InputError:
                    continue
        return simple

    def _idle_value(self, key: str, value: Value) -> Value:
        """A rule that is not in force stays as the designer had it."""
        return self.before.get(key, value)

    def _variants(self, changes: Changes) -> list[tuple[Rules, Changes]]:
        game, given = self.study.game, {**self.study.given, **changes}
        return [(game.rules(given | dict(fixed), count), dict(fixed)) for count, fixed in self._overlays]

    def change(self, folded: Changes) -> float:
        """How far rules are from the designer's: each rule's move as a share of its range, summed."""
        moved = [(at, d) for at, d in enumerate(self.dimensions) if folded[d.key] != self._folded_before[d.key]]
        return sum(float(self._move(at, np.array(folded[d.key] if d.is_number else 0, float))) for at, d in moved)

    def changes_of(self, points: PointArray) -> Floats:
        """`change` for many points at once, without folding them."""
        total = np.zeros(len(points))
        for at, dimension in enumerate(self.dimensions):
            is_home = (points[:, at] == self.home[at]) & (dimension.values[self.home[at]] == self.before[dimension.key])
            total += np.where(is_home, 0.0, self._move(at, self._numbers[at][points[:, at]]))
        return total

    def _move(self, at: int, numbers: Floats) -> Floats:
        if not self.is_number[at]:
            return np.full(numbers.shape, _PER_SWITCH)
        span = (self._numbers[at][-1] - self._numbers[at][0]) or 1.0
        moves: Floats = _PER_RULE + np.abs(numbers - float(self.before[self.dimensions[at].key])) / span
        return moves

    def places(self, points: PointArray) -> Floats:
        """Coordinates from 0 to 1 for numbers, and the position itself for choices."""
        return np.column_stack([places[points[:, at]] for at, places in enumerate(self._places)])

    def at_places(self, shares: Floats) -> PointArray:
        """The points nearest to coordinates that all run from 0 to 1."""
        columns = []
        for at, places in enumerate(self._places):
            share = np.clip(shares[:, at], 0, 1)
            if self.is_number[at]:
                columns.append(np.searchsorted((places[1:] + places[:-1]) / 2, share))
            else:
                columns.append(np.minimum(share * len(places), len(places) - 1))
        return np.column_stack(columns).astype(np.int64)

    def spread(self, at: int, count: int) -> list[int]:
        """Up to `count` positions along one rule, evenly from end to end."""
        if self.sizes[at] <= count or not self.is_number[at]:
            return list(range(min(self.sizes[at], 2 * count)))
        return sorted(set(self.at_places(np.tile(np.linspace(0, 1, count)[:, None], len(self.sizes)))[:, at].tolist()))


def _distribution(dimension: Dimension) -> BaseDistribution:
    """Numbers at uneven steps can only be choices."""
    values = dimension.values
    if isinstance(values, range):
        return IntDistribution(values[0], values[-1], step=values.step)
    if dimension.is_number:
        steps = {Decimal(str(high)) - Decimal(str(low)) for low, high in itertools.pairwise(values)}
        if len(steps) == 1 and isinstance(values[0], int):
            return IntDistribution(values[0], int(values[-1]), step=int(steps.pop()))
        if len(steps) == 1:
            return FloatDistribution(float(values[0]), float(values[-1]), step=float(steps.pop()))
    return CategoricalDistribution(values)


def _places(numbers: Floats, dimension: Dimension) -> Floats:
    if not dimension.is_number or len(numbers) == 1:
        return np.arange(len(numbers), dtype=float)
    is_wide = numbers[0] > 0 and numbers[-1] / numbers[0] >= _WIDE_RATIO
    scaled = np.log(numbers) if is_wide else numbers
    places: Floats = (scaled - scaled[0]) / (scaled[-1] - scaled[0])
    return places
