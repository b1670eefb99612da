"""Where to look next: an even spread at first, then what the models and Optuna's TPE suggest."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import optuna

from .aims import Aims
from .candidates import Landscape
from .space import Floats, Point, Points, Space

#: A whole range of change weighs as much as missing by this many tolerances: enough to choose among the good.
CHANGE_WEIGHT = 0.3
#: A space no larger than this is searched in full, and a larger one by refining a sample.
_WHOLE_SPACE, _SAMPLE = 1500, 400
_REFINEMENTS: tuple[float, ...] = (0.15, 0.06, 0.02)
_MUTANTS = 40
#: The models aim this much further inside than the search demands, since their own errors push figures out.
_EXTRA_MARGIN = 0.5
_MOST_GUESSES = 12
_GUESS_SPREAD = 0.8
#: The chance that a sampled rule keeps the designer's value.
_STAY_HOME = 0.25


class Proposer:
    def __init__(self, space: Space, landscape: Landscape, aims: Aims, seed: int) -> None:
        self._space, self._landscape, self._aims = space, landscape, aims.narrowed(_EXTRA_MARGIN)
        self._draws = np.random.default_rng(seed)
        self._distributions: dict[str, optuna.distributions.BaseDistribution] = {
            dimension.key: optuna.distributions.IntDistribution(0, int(size) - 1)
            if dimension.is_number
            else optuna.distributions.CategoricalDistribution(range(size))
            for dimension, size in zip(space.dimensions, space.sizes, strict=True)
        }
        sampler = optuna.samplers.TPESampler(seed=seed % 2**32, n_startup_trials=0, multivariate=True)
        with quiet_optuna():
            self._study = optuna.create_study(sampler=sampler)
        self._asked: list[tuple[optuna.Trial, Point]] = []

    def opening(self, count: int) -> Iterator[Point]:
        """The designer's rules, two opposite corners, and then a Latin hypercube."""
        space = self._space
        yield from (space.home, (0,) * len(space.sizes), tuple((space.sizes - 1).tolist()))
        strata = max(count - 3, 1)
        order = np.column_stack([self._draws.permutation(strata) for _ in space.sizes])
        yield from _listed(space.at_places((order + self._draws.random(order.shape)) / strata))

    def anywhere(self) -> Iterator[Point]:
        """Every point of a small space in a random order, or points of a large one for ever."""
        if self._space.size <= _WHOLE_SPACE:
            yield from _listed(self._draws.permutation(np.array(list(self._space.every_point()))))
        else:
            while True:
                yield from _listed(self._draws.integers(self._space.sizes, size=(64, len(self._space.sizes))))

    def from_tpe(self, count: int) -> Iterator[Point]:
        """TPE assumes no smoothness, so it finds what the models smooth over."""
        for _ in range(count):
            with quiet_optuna():
                trial = self._study.ask(self._distributions)
            self._asked.append((trial, tuple(int(trial.params[key]) for key in self._distributions)))
            yield self._asked[-1][1]

    def tell(self, costs: Mapping[Point, float], new: Sequence[Point]) -> None:
        """A point without a cost could not be played, and counts as the worst so far."""
        worst, asked = max(costs.values(), default=0.0), {point for _, point in self._asked}
        with quiet_optuna():
            for trial, point in self._asked:
                self._study.tell(trial, costs.get(point, worst))
            for point in (point for point in new if point not in asked):
                params = dict(zip(self._distributions, point, strict=True))
                done = optuna.trial.create_trial(params=params, distributions=self._distributions, value=costs[point])
                self._study.add_trial(done)
        self._asked.clear()

    def from_models(
        self, count: int, leaders: Sequence[Point], weights: Floats | float, *, is_stuck: bool
    ) -> list[Iterator[Point]]:
        """For each of several guesses at the truth, the points that would then be best, in order.

        Many points may seem to meet the targets. The smallest change is preferred; but a stuck search has tried
        those, so each of its guesses leans a random way instead.
        """
        space, aims, count = self._space, replace(self._aims, weights=weights), min(count, _MOST_GUESSES)
        guesses = _GUESS_SPREAD * self._draws.standard_normal((count, 1, len(aims.low)))
        guesses[0] = 0
        leanings = self._draws.standard_normal((count, len(space.sizes))) * space.is_number

        def costs_of(points: Points) -> Floats:
            beliefs = self._landscape.predict(points)
            misses = aims.miss(beliefs.values + guesses * beliefs.errors)
            taste = np.einsum("gd,pd->gp", leanings, space.places(points)) if is_stuck else space.changes_of(points)
            return np.round(misses + CHANGE_WEIGHT * taste, 5).astype(float)

        if space.size <= _WHOLE_SPACE:
            pool, refinements = np.array(list(space.every_point())), _REFINEMENTS[:0]
        else:
            sample = space.at_places(self._draws.random((_SAMPLE, len(space.sizes))))
            pool, refinements = np.concatenate([self._some_home(sample, _STAY_HOME), np.array(leaders)]), _REFINEMENTS
        costs = costs_of(pool)
        for reach in refinements:
            mutants = self._mutants(pool[costs.argmin(axis=1)], reach)
            pool, costs = np.concatenate([pool, mutants]), np.hstack([costs, costs_of(mutants)])
        return [_listed(pool[np.argsort(row, kind="stable")]) for row in costs]

    def _mutants(self, parents: Points, reach: float) -> Points:
        space, draws = self._space, self._draws
        points = np.repeat(parents, _MUTANTS, axis=0)
        moved = space.at_places(space.places(points) + reach * draws.standard_normal(points.shape))
        stepped = np.clip(points + draws.integers(-1, 2, points.shape), 0, space.sizes - 1)
        switched = np.where(draws.random(points.shape) < reach, draws.integers(space.sizes, size=points.shape), points)
        mutants = np.where(space.is_number, np.where(moved == points, stepped, moved), switched)
        return self._some_home(np.where(draws.random(points.shape) < _STAY_HOME, points, mutants), reach)

    def _some_home(self, points: Points, chance: float) -> Points:
        return np.where(self._draws.random(points.shape) < chance, np.array(self._space.home), points)


def _listed(points: Points) -> Iterator[Point]:
    return (tuple(point.tolist()) for point in points)


@contextmanager
def quiet_optuna() -> Iterator[None]:
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        yield
    finally:
        optuna.logging.set_verbosity(verbosity)
