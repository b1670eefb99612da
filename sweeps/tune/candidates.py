"""The candidates tried so far, and what is believed about each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evenhand.sweeps.config.study import Target

from .aims import UNMEASURED, Aims
from .figures import Fingerprint, Reading, Setup
from .model import Model, Observations
from .space import Changes, Floats, Point, Points, Space

#: The models see no more candidates than this: the first few, which cover the space, and the best of the rest.
_MODELLED, _FIRST_FEW = 96, 16
_LEAST_MODELLED = 4


@dataclass(eq=False)
class Candidate:
    number: int
    batch: int
    point: Point
    setup: Setup
    #: Its distance from the designer's rules.
    change: float
    readings: list[Reading]
    #: Of its first games. Twins, which share it, are one game to these players as far as anyone has seen.
    fingerprint: Fingerprint
    #: It, or a twin, has failed a confirmation.
    is_refuted: bool = False

    @property
    def changes(self) -> Changes:
        return self.setup.changes


@dataclass(frozen=True)
class Beliefs:
    """Figures and their errors in tolerances: a row for each candidate, and a column for each target."""

    values: Floats
    errors: Floats

    @staticmethod
    def of(readings: Sequence[Sequence[Reading]], targets: Sequence[Target]) -> "Beliefs":
        tolerances = np.array([target.tolerance for target in targets])
        values = np.array([[reading.measure.value for reading in row] for row in readings]) / tolerances
        errors = np.array([[reading.error for reading in row] for row in readings]) / tolerances
        return Beliefs(values, np.where(np.isfinite(errors), np.maximum(errors, 1e-6), 1.0))


class Landscape:
    """One model for each target."""

    def __init__(self, space: Space, targets: Sequence[Target]) -> None:
        self._space, self._targets, self._aims = space, targets, Aims.safe(targets)
        self._models = [Model(space.is_number) for _ in targets]
        self._is_fitted = [False] * len(targets)

    def fit(self, candidates: Sequence[Candidate], *, retune: bool) -> Beliefs:
        """Returns the candidates' own figures, sharpened by their neighbours'."""
        own = Beliefs.of([candidate.readings for candidate in candidates], self._targets)
        values, errors = own.values.copy(), own.errors.copy()
        rank = self._aims.miss(own.values) + own.errors.mean(axis=1)
        rank[:_FIRST_FEW] = -UNMEASURED
        chosen = np.sort(np.argsort(rank, kind="stable")[:_MODELLED])
        for at, (model, centre) in enumerate(zip(self._models, self._aims.centre, strict=True)):
            rows = chosen[np.isfinite(own.values[chosen, at])]
            self._is_fitted[at] = len(rows) >= _LEAST_MODELLED
            if self._is_fitted[at]:
                places = self._space.places(np.array([candidates[row].point for row in rows]))
                blocks = np.array([candidates[row].readings[at].measure.errors for row in rows])
                seen = Observations(places, own.values[rows, at] - centre, own.errors[rows, at], blocks)
                model.fit(seen, retune=retune)
                smooth, errors[rows, at] = model.smoothed()
                values[rows, at] = smooth + centre
        return Beliefs(values, errors)

    def predict(self, points: Points) -> Beliefs:
        """A target with no model yet is taken to be met everywhere, so that the others steer."""
        places = self._space.places(points)
        values = np.tile(self._aims.centre, (len(points), 1))
        errors = np.ones_like(values)
        for at, model in enumerate(self._models):
            if self._is_fitted[at]:
                offsets, errors[:, at] = model.predict(places)
                values[:, at] += offsets
        return Beliefs(values, errors)
