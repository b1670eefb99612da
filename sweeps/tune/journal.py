"""The file that holds a search's Optuna study, in the format that optuna-dashboard opens.

The file is never read back. A search resumes by running again over its stored games, which rebuilds the study, so
neither a torn line nor a stale lock can stand in its way.
"""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from optuna.storages.journal import BaseJournalBackend

from evenhand.sim.core.errors import EvenhandError
from evenhand.sim.core.text import Text
from evenhand.sweeps.results.writing import write_whole

JOURNAL = "optuna.log"


class Journal(BaseJournalBackend):
    """Serves one `JournalStorage` from memory, and writes to `folder` when told to."""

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
