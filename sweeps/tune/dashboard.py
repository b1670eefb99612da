"""The search as an Optuna journal, which optuna-dashboard opens. It is written whole, so it is never torn."""

import json
from collections.abc import Iterable
from typing import Any

import optuna
from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution, IntDistribution
from optuna.storages.journal import BaseJournalBackend, JournalStorage

from evenhand.sim.core.parameters import Value
from evenhand.sweeps.config.study import Dimension

from .proposals import quiet_optuna
from .search import Search

JOURNAL = "optuna.log"


class _InMemory(BaseJournalBackend):
    def __init__(self) -> None:
        self.logs: list[dict[str, Any]] = []

    def read_logs(self, log_number_from: int) -> Iterable[dict[str, Any]]:
        return self.logs[log_number_from:]

    def append_logs(self, logs: list[dict[str, Any]]) -> None:
        self.logs += logs


def journal(search: Search) -> bytes:
    """Each trial's value is its cost: the tolerances by which it misses, plus a little for the size of the change."""
    study, candidates, backend = search.space.study, search.candidates, _InMemory()
    space = {d.key: _distribution(d, [candidate.changes[d.key] for candidate in candidates]) for d in study.tune}
    with quiet_optuna():
        record = optuna.create_study(storage=JournalStorage(backend), study_name=study.name, direction="minimize")
        record.set_user_attr("title", study.title.en)
        for candidate, cost in zip(candidates, search.standings().costs, strict=True):
            figures = zip(study.targets, candidate.readings, strict=True)
            notes = {target.label.en: reading.estimate.to_dict()["value"] for target, reading in figures}
            notes["games"] = candidate.setup.games(candidate.readings)
            params = dict(candidate.changes)
            trial = optuna.trial.create_trial(params=params, distributions=space, value=float(cost), user_attrs=notes)
            record.add_trial(trial)
    return "".join(f"{json.dumps(entry)}\n" for entry in backend.logs).encode()


def _distribution(dimension: Dimension, tried: list[Value]) -> BaseDistribution:
    """Wide enough for the simplest values, which may lie outside those searched."""
    if not dimension.is_number:
        return CategoricalDistribution(list(dict.fromkeys([*dimension.values, *tried])))
    numbers = [float(value) for value in (dimension.values[0], dimension.values[-1], *tried)]
    if isinstance(dimension.values[0], int):
        return IntDistribution(int(min(numbers)), int(max(numbers)))
    return FloatDistribution(min(numbers), max(numbers))
