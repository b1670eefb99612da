"""A result folder on disk: `summary.json` and Parquet tables."""

import json
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import Any

import polars as pl

from evenhand.sim.core.errors import InputError

from .writing import write_whole

FORMAT_VERSION = 1
SUMMARY = "summary.json"


@dataclass
class Results:
    """`summary` always has `format_version`, `kind`, `title`, `game`, `status`, `games`, `rules` and `targets`."""

    summary: dict[str, Any]
    tables: dict[str, pl.DataFrame] = field(default_factory=dict)
    folder: Path | None = None

    def save(self, folder: Path) -> None:
        """The summary goes last and lists the tables, so a reader never takes up a stale or half-written one."""
        folder.mkdir(parents=True, exist_ok=True)
        for name, table in self.tables.items():
            table.write_parquet(content := BytesIO())
            write_whole(folder / f"{name}.parquet", content.getvalue())
        self.summary = {"format_version": FORMAT_VERSION, **self.summary, "tables": sorted(self.tables)}
        self.save_summary(folder)
        self.folder = folder

    def save_summary(self, folder: Path) -> None:
        text = json.dumps(self.summary, indent=2, ensure_ascii=False, allow_nan=False)
        write_whole(folder / SUMMARY, f"{text}\n".encode())

    @staticmethod
    def load(folder: Path) -> "Results":
        try:
            summary = json.loads((folder / SUMMARY).read_bytes())
            if summary["format_version"] > FORMAT_VERSION:
                raise InputError(f"{folder} was written by a newer Evenhand. Upgrade Evenhand to read it.")
            tables = {name: pl.read_parquet((folder / f"{name}.parquet").read_bytes()) for name in summary["tables"]}
        except InputError:
            raise
        except (OSError, ValueError, KeyError, TypeError, pl.exceptions.PolarsError) as error:
            raise InputError(
                f"{folder} holds no readable results ({error}). Name the folder that `evenhand sweep` wrote, "
                "or run the sweep again."
            ) from None
        return Results(summary, tables, folder)
