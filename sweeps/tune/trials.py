"""The Optuna study that owns a search's trials.

A trial is one proposal of the sampler, and lasts for one batch. Its value is its candidate's cost, reported at each
count of games. A proposal that cannot be played, or that repeats an earlier one, is pruned at once with no games.
"""

import json
import math
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import optuna
from optuna.samplers import BaseSampler
from optuna.storages.journal import BaseJournalBackend, JournalStorage

from evenhand.sim.core.errors import EvenhandError, InputError
from evenhand.sim.core.parameters import Value
from evenhand.sim.core.text import Text
from evenhand.sweeps.execution.ask_tell import AskTell
from evenhand.sweeps.results.writing import write_whole

from .bands import TargetBands
from .candidates import CHANGE_WEIGHT, Candidate, CandidatePool, Posterior, is_dropped
from .space import Changes, Point

JOURNAL = "optuna.log"
#: A sampler is given up after this many repeats, or unplayable proposals, and some more for each candidate it found.
_MOST_REPEATS, _REPEATS_EACH = 100, 8
_MOST_UNPLAYABLE, _UNPLAYABLE_EACH = 5_000, 50


@dataclass(frozen=True)
class Proposal:
    """A trial whose rules are new and playable."""

    number: int
    point: Point
    changes: Changes


class Journal(BaseJournalBackend):
    """Serves one `JournalStorage` from memory, and writes the file that optuna-dashboard opens when told to.

    The file is never read back. A search resumes by running again over its stored games, which rebuilds the study, so
    neither a torn line nor a stale lock can stand in its way.
    """

    def __init__(self, folder: Path | None) -> None:
        self._path = folder / JOURNAL if folder else None
        #: The entries that the storage may still ask for, and the number of the first.
        self._entries: list[dict[str, Any]] = []
        self._first = 0
        self._unsaved: list[str] = []
        self._is_begun = False

    def read_logs(self, log_number_from: int) -> Iterable[dict[str, Any]]:
        del self._entries[: log_number_from - self._first]
        self._first = log_number_from
        return list(self._entries)

    def append_logs(self, logs: list[dict[str, Any]]) -> None:
        if self._path:
            self._unsaved += [json.dumps(entry) + "\n" for entry in logs]
        self._entries += logs

    def save(self) -> None:
        """The first call replaces any earlier run's file, and later ones add to it."""
        if not self._path or not self._unsaved:
            return
        content = "".join(self._unsaved).encode()
        try:
            if self._is_begun:
                with self._path.open("ab") as file:
                    file.write(content)
            else:
                write_whole(self._path, content)
        except OSError as error:
            raise EvenhandError(
                Text(
                    "{path}: cannot save the trials ({cause}). The games so far are safe: "
                    "free some space on the disk, then run the same command again.",
                    path=self._path,
                    cause=error.strerror,
                )
            ) from None
        self._unsaved, self._is_begun = [], True


class Trials:
    def __init__(self, pool: CandidatePool, sampler: BaseSampler, folder: Path | None) -> None:
        self._pool, self._study = pool, pool.space.study
        self._bands = TargetBands.safe(self._study.targets)
        self.journal = Journal(folder)
        storage = JournalStorage(self.journal)
        self._optuna = AskTell(
            sampler, pool.space.distributions, direction="minimize", name=self._study.name, storage=storage
        )
        self.note(title=self._study.title.en, sampler=self._study.sampler_name)
        self._running: dict[int, optuna.Trial] = {}
        self._repeats = 0

    @property
    def is_sampler_spent(self) -> bool:
        """Whether it has said that it is done, or has long proposed nothing of use."""
        found = len(self._pool.candidates) + len(self._running)
        return (
            self._optuna.is_exhausted
            or self._repeats >= _MOST_REPEATS + _REPEATS_EACH * found
            or self._pool.skipped.total() >= _MOST_UNPLAYABLE + _UNPLAYABLE_EACH * found
        )

    def ask(self, count: int) -> list[Proposal]:
        """The next batch. It is short only if the space or the sampler runs out."""
        batch: list[Proposal] = []
        while len(batch) < count and not self._pool.is_exhausted and not self.is_sampler_spent:
            trial = self._optuna.ask()
            point = self._point_of(trial)
            if not self._pool.is_new(point):
                self._repeats += 1
                self._prune(trial, "It makes the same games as an earlier trial, or is as unplayable.")
                continue
            try:
                changes = self._pool.admit(point)
            except InputError as error:
                self._prune(trial, str(error))
                continue
            trial.set_user_attr("rules", dict(changes))
            self._running[trial.number] = trial
            batch.append(Proposal(trial.number, point, changes))
        return batch

    def report(self, candidate: Candidate) -> None:
        """Records the candidate's cost after more games, if its trial is still running."""
        if trial := self._running.get(candidate.number):
            trial.report(self._cost(candidate), step=candidate.games)

    def tell(self, batch: Sequence[Candidate]) -> None:
        """Ends the batch's trials. Most samplers learn only from complete ones, so the better half is never pruned."""
        costs = list(map(self._cost, batch))
        median = statistics.median(costs)
        for candidate, cost in zip(batch, costs, strict=True):
            trial = self._running.pop(candidate.number)
            trial.set_user_attr("games", candidate.games)
            for target, evaluation in zip(self._study.targets, candidate.evaluations, strict=True):
                trial.set_user_attr(target.label.en, evaluation.estimate.to_dict()["value"])
            is_pruned = cost > median and is_dropped(candidate, self._study.targets)
            self._optuna.tell(trial, None if is_pruned else cost)

    def note(self, **attributes: object) -> None:
        """Sets attributes of the Optuna study."""
        for key, value in attributes.items():
            self._optuna.study.set_user_attr(key, value)

    def _cost(self, candidate: Candidate) -> float:
        values = Posterior.of([candidate.evaluations], self._study.targets).values
        return float(self._bands.miss(values)[0]) + CHANGE_WEIGHT * candidate.change

    def _prune(self, trial: optuna.Trial, reason: str) -> None:
        trial.set_user_attr("skipped", reason)
        self._optuna.tell(trial, None)

    def _point_of(self, trial: optuna.Trial) -> Point:
        space, proposed = self._pool.space, trial.params
        point = space.nearest(proposed)
        for key, value in space.values(point).items():
            if not _is_same(proposed[key], value):
                raise InputError(
                    Text(
                        "The sampler `{name}` proposed {key} = {value}, which [tune] does not allow. "
                        "Give both the same values.",
                        name=self._study.sampler_name,
                        key=key,
                        value=proposed[key],
                    )
                )
        return point


def _is_same(proposed: Value, allowed: Value) -> bool:
    """Optuna reaches a decimal by adding up steps, which leaves rounding errors."""
    if isinstance(allowed, float):
        return math.isclose(float(proposed), allowed, abs_tol=1e-12)
    return proposed == allowed
