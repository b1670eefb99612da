"""Carrying out courses side by side, and keeping their progress on disk."""

import io
import time
import zipfile
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from evenhand.strategies.generic.network import FEATURE_ROWS
from evenhand.strategies.generic.policy import Policy
from evenhand.strategies.generic.vocabulary import asked_row
from evenhand.sweeps.execution.runner import GameSource
from evenhand.sweeps.results.writing import write_whole

from .course import Course
from .curricula import Entrant, State, curriculum_of
from .lesson import Lesson, Outcome

_SAVE_SECONDS = 10.0


def train(source: GameSource, courses: Sequence[Course], folder: Path | None = None) -> list[Policy]:
    """Each course's policy. Progress is kept in `folder`, where the same course later finds it and goes on."""
    trainings = [_Training(course, folder) for course in courses]
    try:
        while underway := [training for training in trainings if not training.is_finished]:
            lessons = [training.next_lessons() for training in underway]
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
        self._curriculum = curriculum_of(course)
        self._state = self._saved() or self._curriculum.first_state()
        self._saved_at, self._saved_updates = time.monotonic(), self._state.updates
        self._is_linked = False

    @property
    def is_finished(self) -> bool:
        return self._state.updates >= self._curriculum.updates

    def next_lessons(self) -> list[Lesson]:
        if not self._is_linked:
            self._link()
        return self._curriculum.next_lessons(self._state)

    def take(self, outcomes: Sequence[Outcome]) -> None:
        self._state = self._curriculum.after(self._state, outcomes)
        if time.monotonic() - self._saved_at > _SAVE_SECONDS:
            self.save()

    def policy(self) -> Policy:
        """At the precision of its file, and without the features and decisions that never came up."""
        start, result = self._course.starts[self._state.entrants[0].start].policy, self._state.result
        weights = result.astype(np.float16).astype(np.float32)
        is_unmet = (result == self._course.first_weights).all(axis=1)
        weights[FEATURE_ROWS:][is_unmet[FEATURE_ROWS:]] = 0
        met = [name for number, name in enumerate(start.decision_names) if weights[asked_row(number)].any()]
        return replace(start, weights=weights, decisions=tuple(name for name in met if name in start.decisions))

    def _link(self) -> None:
        """Makes one build for all that the lessons will seat."""
        course, (usual, *others) = self._course, self._course.rule_sets
        pupils = [course.player(replace(start.policy, is_coached=True)) for start in course.starts]
        matches = [course.match(usual, pupil, rival) for pupil in pupils for rival in course.rivals]
        matches += [course.match(rules, pupils[0], pupils[0]) for rules in others]
        course.game.prepare(matches, course.games)
        self._is_linked = True

    def save(self) -> None:
        state = self._state
        if self._path is None or state.updates == self._saved_updates:
            return
        if self.is_finished:
            state = replace(state, entrants=[Entrant(state.entrants[0].start, state.result[:0])], past=[])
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

    def _saved(self) -> State | None:
        """None also for a damaged file, whose training is then done again."""
        if self._path is None:
            return None
        try:
            with self._path.open("rb") as file, np.load(file) as arrays:
                outline = arrays["outline"].tobytes()
                return msgspec.json.decode(outline, type=State, dec_hook=lambda _, name: arrays[name])
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error):
            return None
