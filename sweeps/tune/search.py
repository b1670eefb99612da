"""The search: propose a batch, glance at it, race the hopefuls, and repeat.

It is a function of the study alone. Batches never depend on the workers, nor on the budget, so a run with more of
either plays the same games first.
"""

import hashlib
import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, TypeVar

import numpy as np

from evenhand.sim.core.errors import InputError
from evenhand.sweeps.execution.plans import Plan, carry_out, together
from evenhand.sweeps.execution.store import Store

from .aims import Aims
from .candidates import Beliefs, Candidate, Landscape
from .figures import SEARCH_DEALS, Figures, Reading, Setup, fingerprint_of
from .proposals import Proposer
from .racing import CHOOSING, EXPLORING, SECOND_OPINION, THOROUGH, Race, Strictness
from .simplest import simplest_twin
from .space import Changes, Point, Space

T = TypeVar("T")
Stop = Literal["space", "settled", "trials", "games", "minutes", "interrupt"]
#: With no count of trials in the budget, a space of up to this many candidates is covered in full.
SMALL_SPACE = 128
#: A batch is a sixth of the trials so far, within these bounds.
_NARROWEST, _WIDEST = 6, 256
#: A space to be covered in full is taken in the widest batches after this many trials.
_STEERED_TRIALS = 32
#: One proposal in this many is TPE's.
_TPE_EVERY = 4
#: With no good candidate and no progress, the models may be wrong and TPE gets more say.
_TPE_EVERY_WHEN_STUCK = 3
#: A glance plays until the error is this many tolerances, or this part of the distance from the aim.
_GLANCE, _GLANCE_OF_GAP = 2.5, 1 / 6
_EXPLORING_ROUNDS, _CHOOSING_ROUNDS, _THOROUGH_ROUNDS = 3, 12, 60
#: Batches without progress before a search with no count of trials stops: with a good candidate, and with none.
_PATIENCE_WHEN_MET, _PATIENCE = 2, 5
#: Progress is a change smaller by this much, or a miss smaller by this part.
_SMALLER_CHANGE, _SMALLER_MISS = 0.05, 0.1
_NO_PROGRESS = (True, math.inf)
#: Proposals to draw from one source, and from anywhere, before concluding that it has nothing new and playable.
_TRIES, _TRIES_ANYWHERE = 50, 5_000


def usual_trials(space: Space) -> int:
    """The most trials of a study that names no count."""
    rules = len(space.dimensions)
    if Figures(space.study).fits_players:
        return min(space.size, 12 + 12 * rules)
    return space.size if space.size <= SMALL_SPACE else 60 + 50 * rules


class Search:
    def __init__(self, space: Space, figures: Figures, store: Store, on_batch: Callable[[int], None]) -> None:
        """`on_batch` hears the number of trials so far, before each batch."""
        self.space, self.figures, self._store, self._on_batch = space, figures, store, on_batch
        self._targets, self._budget = figures.targets, space.study.budget
        self._aims = Aims.safe(self._targets)
        self._landscape = Landscape(space, self._targets)
        self._proposer = Proposer(space, self._landscape, self._aims, space.study.seed)
        self.most_trials = self._budget.trials or usual_trials(space)
        self.candidates: list[Candidate] = []
        self.skipped: Counter[str] = Counter()
        self.stopped_by: Stop = "interrupt"
        self.games = 0
        #: Each point proposed, and the number of the candidate that it folds into; None if it cannot be played.
        self._seen: dict[Point, int | None] = {}
        self._numbers: dict[tuple[object, ...], int] = {}
        self._leftovers = space.every_point() if space.size <= self.most_trials else self._proposer.anywhere()
        self._clock = _Clock(store, repr((self._targets, self._budget.trials, self._budget.games, figures.adapt)))

    @property
    def is_exhaustive(self) -> bool:
        return len(self._seen) == self.space.size

    def explore(self) -> None:
        """Runs batches until the search settles or its budget is spent. After it has settled, it can be run again."""
        idle, mark = 0, _NO_PROGRESS
        self.stopped_by = "interrupt"
        while True:
            self._on_batch(len(self.candidates))
            if not (new := self._propose(is_stuck=mark[0] and idle > 0)):
                self.stopped_by = "space"
                break
            self._glance(new)
            race = self._race(EXPLORING, _EXPLORING_ROUNDS, retune=True)
            costs = race.costs.tolist()
            self._proposer.tell({point: costs[at] for point, at in self._seen.items() if at is not None}, list(new))
            idle, mark = _progress(race, idle, mark)
            stop = self._reason_to_stop(race, idle)
            if stop == "settled" and race.is_good.any() and not self._race(CHOOSING, _CHOOSING_ROUNDS).is_good.any():
                # What looked good did not hold up, and the models now know better.
                idle, mark = 0, _NO_PROGRESS
            elif stop:
                self.stopped_by = stop
                break
        if not self.candidates:
            reason = next(iter(self.skipped), "")
            raise self.space.study.file.error(f"no candidate that was tried can be played. {reason}", "tune")

    def choose(self) -> Race:
        """The last race. Unless the models have found a good candidate, everyone gets a fair hearing on their own."""
        if self.is_exhaustive:
            return self._race(THOROUGH, _THOROUGH_ROUNDS)
        race = self._race(CHOOSING, _CHOOSING_ROUNDS)
        return race if race.is_good.any() else self._race(SECOND_OPINION, _CHOOSING_ROUNDS)

    def refute(self, candidate: Candidate, readings: Sequence[Reading]) -> None:
        """A failed confirmation is the best evidence on that candidate, and the models learn from it."""
        candidate.readings = [
            max(pair, key=lambda one: one.deals) for pair in zip(candidate.readings, readings, strict=True)
        ]
        for other in self.candidates:
            other.is_refuted |= other.fingerprint == candidate.fingerprint

    def simplified(self, candidate: Candidate) -> Plan[Changes]:
        """The rules to recommend for a candidate."""
        changes = yield from simplest_twin(self.space, self.figures, candidate.setup)
        self._numbers.setdefault(tuple(changes.values()), candidate.number)
        return changes

    def trial_of(self, changes: Changes) -> Candidate:
        return self.candidates[self._numbers[tuple(changes.values())]]

    def standings(self, strictness: Strictness = THOROUGH) -> Race:
        """The field as it stands, each candidate on its own games."""
        beliefs = Beliefs.of([candidate.readings for candidate in self.candidates], self._targets)
        return Race(self.candidates, self._targets, beliefs, strictness)

    def _propose(self, *, is_stuck: bool) -> dict[Point, Changes]:
        done, new = len(self.candidates), dict[Point, Changes]()
        room = self.most_trials - done

        def take(source: Iterator[Point], tries: int) -> bool:
            for point in itertools.islice(source, tries if len(new) < room else 0):
                if (changes := self._admit(point, done + len(new))) is not None:
                    new[point] = changes
                    return True
            return False

        width = min(max(done // 6, _NARROWEST), _WIDEST) if done else 2 * len(self.space.dimensions) + 4
        if not done:
            opening = self._proposer.opening(width)
            for _ in range(width):
                take(opening, 1)
        elif self.space.size <= self.most_trials and done >= _STEERED_TRIALS:
            width = _WIDEST
        else:
            every = _TPE_EVERY_WHEN_STUCK if is_stuck else _TPE_EVERY
            asked = self._proposer.from_tpe(width // every)
            race = self.standings()
            leaders = [self.candidates[row].point for row in np.argsort(race.costs, kind="stable")[:_NARROWEST]]
            guesses = self._proposer.from_models(width, leaders, race.weights, is_stuck=is_stuck)
            for slot in range(width):
                if (slot + 1) % every or not take(asked, 1):
                    take(guesses[slot % len(guesses)], _TRIES)
        while len(new) < width and take(self._leftovers, max(_TRIES_ANYWHERE, self.most_trials)):
            pass
        return new

    def _admit(self, point: Point, number: int) -> Changes | None:
        """The point's rules, unless they cannot be played or make the same games as an earlier candidate's."""
        if point in self._seen:
            return None
        try:
            changes = self.space.folded(self.space.values(point))
        except InputError as error:
            self._seen[point] = None
            self.skipped[str(error)] += 1
            return None
        self._seen[point] = self._numbers.setdefault(tuple(changes.values()), number)
        return changes if self._seen[point] == number else None

    def _glance(self, new: dict[Point, Changes]) -> None:
        def glance(changes: Changes) -> Plan[tuple[Setup, list[Reading]]]:
            setup, readings = yield from self.figures.first_look(changes, SEARCH_DEALS)
            while True:
                own = Beliefs.of([readings], self._targets)
                enough = np.maximum(_GLANCE, np.abs(self._aims.gaps(own.values)) * _GLANCE_OF_GAP)
                growth = np.where(own.errors > enough, np.clip((own.errors / enough) ** 2, 2, 8), 0)[0]
                if not growth.any():
                    return setup, readings
                deals = [reading.deals * factor for reading, factor in zip(readings, growth, strict=True)]
                readings = yield from self.figures.improved(setup, readings, deals, SEARCH_DEALS)

        looks = self._play([glance(changes) for changes in new.values()])
        batch = self.candidates[-1].batch + 1 if self.candidates else 0
        for point, (setup, readings) in zip(new, looks, strict=True):
            change = self.space.change(setup.changes)
            number, fingerprint = len(self.candidates), fingerprint_of(readings)
            self.candidates.append(Candidate(number, batch, point, setup, change, readings, fingerprint))

    def _race(self, strictness: Strictness, rounds: int, *, retune: bool = False) -> Race:
        for played in itertools.count():
            if not strictness.is_modelled:
                race = self.standings(strictness)
            else:
                beliefs = self._landscape.fit(self.candidates, retune=retune and not played)
                race = Race(self.candidates, self._targets, beliefs, strictness)
            count = max(len(self.candidates) // (8 if self.is_exhaustive else 64), 1 + (strictness is not CHOOSING))
            promoted = (
                race.promotions(count, twins_too=self.is_exhaustive) if played < rounds and not self._spent() else []
            )
            if not promoted:
                break
            plans = [self.figures.improved(one.setup, one.readings, deals, SEARCH_DEALS) for one, deals in promoted]
            for (candidate, _), readings in zip(promoted, self._play(plans), strict=True):
                candidate.readings = readings
        return race

    def _play(self, plans: list[Plan[T]]) -> list[T]:
        before = self._store.games_used
        answers = carry_out(self._store, together(plans))
        self.games += self._store.games_used - before
        return answers

    def _spent(self) -> Stop | None:
        if self._budget.games and self.games >= self._budget.games:
            return "games"
        return "minutes" if self._budget.minutes and self._clock.has_passed(self._budget.minutes * 60) else None

    def _reason_to_stop(self, race: Race, idle: int) -> Stop | None:
        if self.is_exhaustive:
            return "space"
        if len(self.candidates) >= self.most_trials:
            return "trials"
        if self._budget.trials is None and self.space.size > min(self.most_trials, SMALL_SPACE):
            is_met = race.is_good.any()
            if idle >= (_PATIENCE_WHEN_MET if is_met else _PATIENCE) or (is_met and not race.costs[race.leader]):
                return "settled"
        return self._spent()


def _progress(race: Race, idle: int, mark: tuple[bool, float]) -> tuple[int, tuple[bool, float]]:
    """The number of batches in a row without progress, and the last standing that counted as progress."""
    if race.is_good.any():
        standing = (False, race.candidates[race.leader].change)
        bar = (mark[0], mark[1] - _SMALLER_CHANGE)
    else:
        standing = (True, float(race.misses[race.leader]))
        bar = (mark[0], mark[1] * (1 - _SMALLER_MISS))
    return (0, standing) if standing < bar else (idle + 1, mark)


class _Clock:
    """Time spent searching, over all runs. Each reading is stored, so a resumed search stops where this one would."""

    def __init__(self, store: Store, name: str) -> None:
        self._store, self._name = store, hashlib.sha256(name.encode()).hexdigest()[:16]
        self._readings, self._seconds, self._last = 0, 0.0, store.seconds_working

    def has_passed(self, seconds: float) -> bool:
        if self._seconds < seconds:
            now = self._store.seconds_working
            self._readings += 1
            self._seconds = self._store.first_reading(
                f"{self._name} {self._readings}", self._seconds + now - self._last
            )
            self._last = now
        return self._seconds >= seconds
