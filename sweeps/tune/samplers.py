"""What proposes a search's candidates: Evenhand's own Optuna sampler, or any other."""

import copy
import itertools
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
import optuna
from optuna.distributions import BaseDistribution
from optuna.samplers import BaseSampler
from optuna.trial import FrozenTrial

from .bands import TargetBands
from .candidates import CHANGE_WEIGHT, CandidatePool, Posterior
from .space import Floats, Point, PointArray
from .surrogate import Surrogate

#: A space no larger than this is ranked in full, and a larger one by refining a sample.
WHOLE_SPACE = 1500
_SAMPLE = 400
#: Each refinement moves the best points by about this part of every range, in this many ways.
_REFINEMENTS, _NEIGHBOURS = (0.15, 0.06, 0.02), 40
#: The chance that a sampled rule keeps the designer's value, which makes for smaller changes.
_STAY_HOME = 0.25
#: Draws from the posterior for each batch, and their spread in errors.
_DRAWS, _DRAW_SPREAD = 6, 0.8
#: How far to read down a ranking, past the points already tried; and then how many random points to look at.
_DEPTH, _RANDOM_POINTS = 50, 5_000
#: NSGA-II's usual 50 would leave a search time for only a generation or two.
_GENERATION = 12


def sampler_for(pool: CandidatePool, surrogate: Surrogate) -> BaseSampler:
    """The study's sampler, ready for one search. A built-in one takes the study's seed."""
    study = pool.space.study
    seed = study.seed % 2**32
    match study.sampler:
        case "surrogate":
            return SurrogateSampler(pool, surrogate)
        case "tpe":
            return optuna.samplers.TPESampler(seed=seed)
        case "random":
            return optuna.samplers.RandomSampler(seed=seed)
        case "qmc":
            with warnings.catch_warnings(action="ignore", category=optuna.exceptions.ExperimentalWarning):
                return optuna.samplers.QMCSampler(seed=seed, scramble=True)
        case "nsga2":
            return optuna.samplers.NSGAIISampler(seed=seed, population_size=_GENERATION)
    assert isinstance(study.sampler, BaseSampler)
    # Optuna's own remember the last study that they served. A user's class may not bear copying.
    is_optunas = type(study.sampler).__module__.startswith("optuna.")
    return copy.deepcopy(study.sampler) if is_optunas else study.sampler


def opening_size(pool: CandidatePool) -> int:
    """The number of candidates in a search's first batch."""
    return 2 * len(pool.space.dimensions) + 4


class SurrogateSampler(BaseSampler):
    """A Latin hypercube, and then a form of Thompson sampling from a Gaussian process for each target.

    A trial's one value says too little to model, so it reads each target's figure and error from the pool. It never
    proposes rules that the pool already has, while it can find others.

    Thompson (1933), "On the likelihood that one unknown probability exceeds another in view of the evidence of two
    samples".
    """

    def __init__(self, pool: CandidatePool, surrogate: Surrogate) -> None:
        self._pool, self._space, self._surrogate = pool, pool.space, surrogate
        self._random = np.random.default_rng(pool.space.study.seed)
        #: The points to propose, and how many candidates had been played when they were chosen.
        self._points, self._played = self._new(self._opening()), 0

    def infer_relative_search_space(self, study: optuna.Study, trial: FrozenTrial) -> dict[str, BaseDistribution]:
        return self._space.distributions

    def sample_relative(
        self, study: optuna.Study, trial: FrozenTrial, search_space: dict[str, BaseDistribution]
    ) -> dict[str, Any]:
        if self._played != len(self._pool.candidates):
            self._points, self._played = self._new(self._promising()), len(self._pool.candidates)
        if (point := next(self._points, None)) is None:
            study.stop()
        return self._space.values(point or self._space.home)

    def sample_independent(
        self, study: optuna.Study, trial: FrozenTrial, param_name: str, param_distribution: BaseDistribution
    ) -> Any:
        raise ValueError(f"{param_name} is not one of the rules that the study tunes")

    def _new(self, points: Iterator[Point]) -> Iterator[Point]:
        """Those of `points` that are new when their turn comes, and then any that are."""
        yield from filter(self._pool.is_new, points)
        anywhere = self._random.integers(self._space.sizes, size=(_RANDOM_POINTS, len(self._space.sizes)))
        yield from filter(self._pool.is_new, _listed(anywhere))
        while leftover := self._pool.leftover():
            yield leftover

    def _opening(self) -> Iterator[Point]:
        """The designer's rules, and then a Latin hypercube."""
        space, strata = self._space, opening_size(self._pool) - 1
        yield space.home
        order = np.column_stack([self._random.permutation(strata) for _ in space.sizes])
        yield from _listed(space.at_places((order + self._random.random(order.shape)) / strata))

    def _promising(self) -> Iterator[Point]:
        """The points that would be best under each of several draws from the posterior, the draws taking turns."""
        space, candidates, targets = self._space, self._pool.candidates, self._space.study.targets
        own = Posterior.of([candidate.evaluations for candidate in candidates], targets)
        bands = TargetBands.safe(targets).in_view_of(own.values)
        draws = _DRAW_SPREAD * self._random.standard_normal((_DRAWS, 1, len(targets)))
        draws[0] = 0

        def costs_of(points: PointArray) -> Floats:
            """A row for each draw. Rounded, so that the last digits of a processor's arithmetic break no tie."""
            posterior = self._surrogate.predict(points)
            misses = bands.miss(posterior.values + draws * posterior.errors)
            return np.round(misses + CHANGE_WEIGHT * space.changes_of(points), 5).astype(float)

        if space.size <= WHOLE_SPACE:
            points = np.array(list(space.every_point()))
            costs = costs_of(points)
        else:
            own_costs = bands.miss(own.values) + CHANGE_WEIGHT * np.array([one.change for one in candidates])
            leaders = [candidates[row].point for row in np.argsort(own_costs, kind="stable")[:_DRAWS]]
            sample = space.at_places(self._random.random((_SAMPLE, len(space.sizes))))
            points = np.concatenate([self._some_home(sample, _STAY_HOME), leaders])
            costs = costs_of(points)
            for reach in _REFINEMENTS:
                nearby = self._neighbours(points[costs.argmin(axis=1)], reach)
                points, costs = np.concatenate([points, nearby]), np.hstack([costs, costs_of(nearby)])
        depth = _DEPTH + len(candidates)
        rankings = [filter(self._pool.is_new, _listed(points[np.argsort(row, kind="stable")[:depth]])) for row in costs]
        for ranking in itertools.islice(itertools.cycle(rankings), _DRAWS * depth):
            yield from itertools.islice(ranking, 1)

    def _neighbours(self, centres: PointArray, reach: float) -> PointArray:
        """Numbers move by about `reach` of their range, and choices switch with that chance."""
        space, random = self._space, self._random
        points = np.repeat(centres, _NEIGHBOURS, axis=0)
        moved = space.at_places(space.places(points) + reach * random.standard_normal(points.shape))
        switched = np.where(
            random.random(points.shape) < reach, random.integers(space.sizes, size=points.shape), points
        )
        return self._some_home(np.where(space.is_number, moved, switched), reach)

    def _some_home(self, points: PointArray, chance: float) -> PointArray:
        return np.where(self._random.random(points.shape) < chance, self._space.home, points)


def _listed(points: PointArray) -> Iterator[Point]:
    return (tuple(point.tolist()) for point in points)
