"""Carrying out courses: cutting each into lessons, racing its starts, and keeping an expert's league."""

import io
import time
import zipfile
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from evenhand.sim.core.game import Player
from evenhand.strategies.generic.network import FEATURE_ROWS
from evenhand.strategies.generic.policy import Policy, Weights
from evenhand.strategies.generic.vocabulary import DECISION
from evenhand.sweeps.execution.runner import GameSource
from evenhand.sweeps.results.writing import write_whole
from evenhand.sweeps.stats.deals import TRAINING_DEALS

from .course import Course, Start
from .lesson import Lesson, Outcome, Pupil, Shard, Update
from .shampoo import Shampoo

#: An update has this many shards, and so keeps at most so many threads busy.
SHARDS = 8
#: A training aims at this many updates, with a number of games in each shard that stays within bounds.
_UPDATES, _SMALLEST_SHARD, _LARGEST_SHARD = 500, 4, 48
_LESSONS, _LONGEST_LESSON = 20, 200
#: Each start of a race has this part of the games.
_HEAT = 0.15
_WARM_UP_UPDATES = 10
#: Of an expert's shards, so many are against built-in players and so many against its past selves.
_AGAINST_RIVALS, _AGAINST_PAST = 1, 1
_PAST_AT_ONCE, _PAST_KEPT = 2, 20
#: An expert spends little on a built-in player once it scores this much against it.
_MASTERED, _LEAST_SHORTFALL = 0.7, 0.03
_RULE_SETS_AT_ONCE = 12
#: A learner's game takes about this many times a built-in player's, which decides whether a fast build repays.
SLOWER = 12
_SAVE_SECONDS = 5.0


@dataclass
class _Entrant:
    start: int
    weights: Weights
    optimiser: Shampoo = field(default_factory=Shampoo)
    #: Its mean payoff in its last lesson.
    payoff: float = 0.0


@dataclass
class _State:
    """All that a training carries from one lesson to the next."""

    entrants: list[_Entrant]
    #: The latest score against each rival.
    scores: list[float]
    past: list[Weights] = field(default_factory=list)
    updates: int = 0


def train(source: GameSource, courses: Sequence[Course], folder: Path | None = None) -> list[Policy]:
    """Each course's policy. Progress is kept in `folder`, where the same course later finds it and goes on."""
    trainings = [_Training(course, folder) for course in courses]
    try:
        while underway := [training for training in trainings if not training.is_finished]:
            lessons = [training.lessons() for training in underway]
            outcomes = iter(source.learn([lesson for own in lessons for lesson in own]))
            for training, own in zip(underway, lessons, strict=True):
                training.take([next(outcomes) for _ in own])
    finally:
        for training in trainings:
            training.save()
    return [training.policy() for training in trainings]


def progress_file(course: Course, folder: Path) -> Path:
    return folder / f"{course.key}.npz"


class _Training:
    def __init__(self, course: Course, folder: Path | None) -> None:
        self._course, self._path = course, folder and progress_file(course, folder)
        self._shard = min(max(course.games // (_UPDATES * SHARDS), _SMALLEST_SHARD), _LARGEST_SHARD)
        updates = max(course.games // (self._shard * SHARDS), 2)
        self._heat = round(updates * _HEAT) if len(course.starts) > 1 else 0
        self._updates = updates - self._heat * (len(course.starts) - 1)
        entrants = [_Entrant(number, start.policy.weights) for number, start in enumerate(course.starts)]
        self._state = self._saved() or _State(entrants, [0.0] * len(course.rivals))
        self._saved_at, self._saved_updates = time.monotonic(), self._state.updates
        #: Whom the present lesson may meet, and which of them sits in each of its bouts.
        self._opponents: list[Player | None] = []
        self._met: list[int] = []

    @property
    def is_finished(self) -> bool:
        return self._state.updates >= self._updates

    def lessons(self) -> list[Lesson]:
        """The next lesson of each start that is still in the race."""
        course, state = self._course, self._state
        span = range(state.updates, self._next_stop())
        every = course.rule_sets
        rule_sets = [every[course.below(len(every), span.start << 8 | n)] for n in range(_RULE_SETS_AT_ONCE)]
        lessons = []
        for entrant in state.entrants:
            start = course.starts[entrant.start]
            pupil = course.player(replace(start.policy, is_coached=True))
            if not self._opponents:
                everyone = [course.match(rules, pupil, rival) for rules in every for rival in course.rivals[:1]]
                everyone += [course.match(every[0], pupil, rival) for rival in course.rivals]
                course.game.prepare(everyone, course.games * SLOWER)
            # None stands for the pupil itself.
            self._opponents = [*course.rivals, *([None, *self._past_selves(span)] if course.is_league else [])]
            bouts: dict[tuple[int, int], int] = {}
            updates = []
            for number in span:
                seats = [
                    (self._opponent(number, at), (number + at) % len(rule_sets[: len(every)])) for at in range(SHARDS)
                ]
                places = [bouts.setdefault(seat, len(bouts)) for seat in seats]
                updates.append(self._update(start, number, places))
            matches = [course.match(rule_sets[rules], pupil, self._opponents[who] or pupil) for who, rules in bouts]
            self._met = [who for who, _ in bouts]
            packed: Any = course.game.prepare(matches, 0)
            lessons.append(Lesson(tuple(packed), Pupil(entrant.weights, entrant.optimiser), tuple(updates)))
        return lessons

    def take(self, outcomes: Sequence[Outcome]) -> None:
        state, stop = self._state, self._next_stop()
        entrants = [
            _Entrant(entrant.start, *outcome.pupil, payoff=sum(outcome.payoffs) / sum(outcome.games))
            for entrant, outcome in zip(state.entrants, outcomes, strict=True)
        ]
        payoffs, games = (np.bincount(self._met, sums, len(self._opponents)) for sums in outcomes[0][1:])
        scores = [float(1 + payoffs[n] / games[n]) / 2 if games[n] else old for n, old in enumerate(state.scores)]
        if stop == self._heat:
            entrants = [max(entrants, key=lambda entrant: entrant.payoff)]
        past = [*state.past, entrants[0].weights][-_PAST_KEPT:] if self._course.is_league else []
        self._state = _State(entrants, scores, past, stop)
        if time.monotonic() - self._saved_at > _SAVE_SECONDS:
            self.save()

    def policy(self) -> Policy:
        """At the precision of its file, and without the features and decisions that never came up."""
        [entrant] = self._state.entrants
        start = self._course.starts[entrant.start].policy
        weights = entrant.weights.astype(np.float16).astype(np.float32)
        is_unmet = (entrant.weights == self._course.first_weights).all(axis=1)
        weights[FEATURE_ROWS:][is_unmet[FEATURE_ROWS:]] = 0
        met = [name for number, name in enumerate(start.tutor.decisions) if weights[DECISION + number].any()]
        return replace(start, weights=weights, decisions=tuple(name for name in met if name in start.decisions))

    def _next_stop(self) -> int:
        done = self._state.updates
        stop = done + min(max(self._updates // _LESSONS, _WARM_UP_UPDATES), _LONGEST_LESSON)
        # A heat is judged on its last lesson, which must not be a short one.
        if done < self._heat and self._heat - stop < stop - done:
            return self._heat
        return min(stop, self._updates)

    def _past_selves(self, span: range) -> list[Player | None]:
        course, past = self._course, self._state.past
        if not past:
            return [None] * _PAST_AT_ONCE
        chosen = [past[course.below(len(past), -(span.start << 8 | n))] for n in range(_PAST_AT_ONCE)]
        return [course.player(replace(course.starts[0].policy, weights=weights)) for weights in chosen]

    def _opponent(self, update: int, shard: int) -> int:
        """A place among `_opponents`. An expert meets most the built-in players that it does worst against."""
        rivals = len(self._course.rivals)
        if not self._course.is_league:
            return (update * SHARDS + shard) // 2 % rivals
        if shard < _AGAINST_RIVALS:
            shortfalls = np.maximum(_MASTERED - np.array(self._state.scores), _LEAST_SHORTFALL)
            tickets = np.cumsum(np.rint(1000 * shortfalls).astype(int) ** 2)
            return int(np.searchsorted(tickets, self._course.below(int(tickets[-1]), update << 32), side="right"))
        if shard < _AGAINST_RIVALS + _AGAINST_PAST:
            return rivals + 1 + (update // 2 + shard) % _PAST_AT_ONCE
        return rivals

    def _update(self, start: Start, number: int, bouts: Sequence[int]) -> Update:
        method, done = start.method, number / self._updates
        first_deal = TRAINING_DEALS + number * SHARDS * self._shard
        shards = [
            Shard(bout, (number + at) % 2, first_deal + at * self._shard, self._shard) for at, bout in enumerate(bouts)
        ]
        first, last = method.entropy
        return Update(
            tuple(shards),
            rate=method.rate * min(1, (number + 1) / _WARM_UP_UPDATES, 1.3 * (1 - done)),
            entropy=last + (first - last) * (1 - done) * (1 - done),
            shaping=method.shaping[0] * max(0, 1 - done / method.shaping[1]),
            carry=method.carry,
        )

    def save(self) -> None:
        state = self._state
        if self._path is None or state.updates == self._saved_updates:
            return
        if self.is_finished:
            state = replace(state, entrants=[replace(state.entrants[0], optimiser=Shampoo())], past=[])
        arrays: dict[str, Any] = {}

        def set_aside(array: Any) -> str:
            arrays[name := f"array{len(arrays)}"] = array
            return name

        outline = np.frombuffer(msgspec.json.encode(state, enc_hook=set_aside), np.uint8)
        (np.savez_compressed if self.is_finished else np.savez)(content := io.BytesIO(), outline=outline, **arrays)
        # Without room on the disk, only the chance to resume is lost.
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(self._path, content.getvalue())
        self._saved_at, self._saved_updates = time.monotonic(), state.updates

    def _saved(self) -> _State | None:
        """None also for a damaged file, whose training is then done again."""
        if self._path is None:
            return None
        try:
            with self._path.open("rb") as file, np.load(file) as arrays:
                outline = arrays["outline"].tobytes()
                return msgspec.json.decode(outline, type=_State, dec_hook=lambda _, name: arrays[name])
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error):
            return None
