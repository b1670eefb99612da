"""A run's results, and the folder that holds them: `summary.json` and Parquet tables."""

import json
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path

import polars as pl

from evenhand.sim.core.errors import InputError
from evenhand.sim.core.text import Text

from .findings.verdict import findings_of, verdict_of
from .migration import migrate
from .reader import ResultReader
from .summary import FORMAT_VERSION as FORMAT_VERSION
from .summary import Summary
from .writing import write_whole

SUMMARY = "summary.json"


@dataclass
class Results:
    summary: Summary
    #: By name. `tables.SCHEMAS` lists them.
    tables: dict[str, pl.DataFrame] = field(default_factory=dict)
    folder: Path | None = None

    def conclude(self) -> None:
        """Completes the summary, once every table is there. Findings that it already has are kept."""
        self.summary.tables = sorted(self.tables)
        if self.summary.verdict is None and not self.summary.dry_run:
            run = ResultReader(self.summary, self.tables)
            self.summary.findings = findings_of(run)
            self.summary.verdict = verdict_of(run, self.summary.findings)

    def reader(self) -> ResultReader:
        self.conclude()
        return ResultReader(self.summary, self.tables)

    def save(self, folder: Path) -> None:
        """The summary goes last and lists the tables, so a reader never takes up a stale or half-written one."""
        self.conclude()
        folder.mkdir(parents=True, exist_ok=True)
        for name, table in self.tables.items():
            table.write_parquet(content := BytesIO())
            write_whole(folder / f"{name}.parquet", content.getvalue())
        self.save_summary(folder)
        self.folder = folder

    def save_summary(self, folder: Path) -> None:
        text = json.dumps(self.summary.to_dict(), indent=2, ensure_ascii=False)
        write_whole(folder / SUMMARY, f"{text}\n".encode())

    @staticmethod
    def load(folder: Path) -> "Results":
        """Opens a folder of this format or an older one."""
        try:
            stored = json.loads((folder / SUMMARY).read_bytes())
            if stored["format_version"] > FORMAT_VERSION:
                raise InputError(
                    Text("{folder} was written by a newer Evenhand. Upgrade Evenhand to read it.", folder=folder)
                )
            tables = {name: pl.read_parquet((folder / f"{name}.parquet").read_bytes()) for name in stored["tables"]}
            migrate(stored, tables)
            results = Results(Summary.from_dict(stored), tables, folder)
        except InputError:
            raise
        except (OSError, ValueError, KeyError, TypeError, pl.exceptions.PolarsError) as error:
            message = Text(
                "{folder} holds no readable results ({error}). Name the folder that `evenhand sweep` wrote, "
                "or run the sweep again.",
                folder=folder,
                error=error,
            )
            raise InputError(message) from None
        results.conclude()
        return results
