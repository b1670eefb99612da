"""The candidates tried so far, and what is known about each."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from evenhand.sim.core.errors import InputError
from evenhand.sim.core.parameters import Value
from evenhand.sim.core.text import Text, as_text
from evenhand.sweeps.config.study import Target

from .bands import TargetBands
from .objective import Evaluation, Fingerprint, Setup
from .space import Changes, Floats, Point, Space

#: A candidate's cost is its miss plus this many tolerances for each whole range of change: enough to choose among
#: the good.
CHANGE_WEIGHT = 0.3
#: A candidate this many errors outside a band counts as dropped.
_CLEARLY = 2.0


@dataclass(eq=False)
class Candidate:
    #: That of its Optuna trial.
    number: int
    batch: int
    point: Point
    setup: Setup
    #: Its distance from the designer's rules.
    change: float
    evaluations: list[Evaluation]
    #: Of its first games. Twins, which share it, are one game to these players as far as anyone has seen.
    fingerprint: Fingerprint
    #: It, or a twin, has failed a confirmation.
    is_refuted: bool = False

    @property
    def changes(self) -> Changes:
        return self.setup.changes

    @property
    def games(self) -> int:
        return self.setup.games(self.evaluations)


@dataclass(frozen=True)
class Posterior:
    """Figures and their errors in tolerances: a row for each candidate, and a column for each target."""

    values: Floats
    errors: Floats

    @staticmethod
    def of(evaluations: Sequence[Sequence[Evaluation]], targets: Sequence[Target]) -> "Posterior":
        """From each candidate's own games alone."""
        tolerances = np.array([target.tolerance for target in targets])
        values = np.array([[one.measure.value for one in row] for row in evaluations]) / tolerances
        errors = np.array([[one.error for one in row] for row in evaluations]) / tolerances
        return Posterior(values, np.where(np.isfinite(errors), np.maximum(errors, 1e-6), 1.0))


def is_dropped(candidate: Candidate, targets: Sequence[Target]) -> bool:
    """Whether its own games put it clearly outside some target's band."""
    own = Posterior.of([candidate.evaluations], targets)
    return bool(TargetBands.of(targets).miss(own.values, _CLEARLY * own.errors)[0])


class CandidatePool:
    """Which points of a space have been proposed. Points whose rules make the same games count as one."""

    def __init__(self, space: Space, *, is_listed: bool) -> None:
        """Only a space that `is_listed`, point by point, can be found to be exhausted."""
        self.space = space
        self.candidates: list[Candidate] = []
        #: How many points could not be played, by reason.
        self.skipped: Counter[Text] = Counter()
        self._points: set[Point] = set()
        self._rules: set[tuple[Value, ...]] = set()
        self._folded = cache(lambda point: space.folded(space.values(point)))
        self._untried = list(space.every_point()) if is_listed else None

    def is_new(self, point: Point) -> bool:
        """An unplayable point is new until it has been proposed."""
        try:
            return point not in self._points and tuple(self._folded(point).values()) not in self._rules
        except InputError:
            return True

    def admit(self, point: Point) -> Changes:
        """The rules of a new point, which is then no longer new. Raises InputError if they cannot be played."""
        self._points.add(point)
        try:
            changes = self._folded(point)
        except InputError as error:
            self.skipped[as_text(error.args[0])] += 1
            raise
        self._rules.add(tuple(changes.values()))
        return changes

    def leftover(self) -> Point | None:
        """Some new point of a listed space."""
        while self._untried and not self.is_new(self._untried[-1]):
            self._untried.pop()
        return self._untried[-1] if self._untried else None

    @property
    def is_exhausted(self) -> bool:
        return self._untried is not None and self.leftover() is None
