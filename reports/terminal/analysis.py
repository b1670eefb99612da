"""What `exploit` and `compare` return."""

import copy
from pathlib import Path
from typing import Any

from evenhand.reports import write_report
from evenhand.sim.core.values import read_language
from evenhand.sweeps.results.folder import Results

from .analysis_text import told


class Analysis(Results):
    """`summary` is `summary.json`, `tables` holds Polars frames by name, and `folder` is where they were saved."""

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return copy.deepcopy(self.summary) | {"folder": self.folder and str(self.folder)}

    def to_text(self, lang: str | None = None) -> str:
        return told(self, read_language(lang or self.summary["lang"]))

    def __str__(self) -> str:
        return self.to_text()

    def publish(self, folder: Path) -> None:
        self.save(folder)
        write_report(self, self.summary["lang"])
