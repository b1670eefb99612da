"""Putting a sweep's results in its folder, without ever replacing better ones."""

import json
import math
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from evenhand.sweeps.config.study import Study
from evenhand.sweeps.execution.store import Store
from evenhand.sweeps.results.folder import SUMMARY, Results
from evenhand.sweeps.results.summary import Summary, Timing
from evenhand.sweeps.results.writing import write_whole

from . import write_tables, write_up
from .dashboard import JOURNAL, journal
from .sweep import Sweep

RULES = "rules.toml"


def save(sweep: Sweep, folder: Path, flags: str, seconds: float) -> Results:
    """`flags` complete the command that reproduces it, and `seconds` is how long this run took."""
    summary = Summary.from_dict(write_up.summary(sweep))
    summary.commands, summary.timing = [summary.commands[0] + flags], timing(sweep.store, seconds)
    results = Results(summary, write_tables.tables(sweep))
    if sweep.search and sweep.search.candidates:
        write_whole(folder / JOURNAL, journal(sweep.search))
    write_whole(folder / RULES, summary.rules_toml.encode())
    results.save(folder)
    return results


def timing(store: Store, seconds: float) -> Timing:
    return Timing(
        seconds=round(seconds, 3),
        seconds_starting=round(store.seconds_starting, 3),
        seconds_playing=round(store.seconds_playing, 3),
        playing_share=round(store.seconds_playing / max(seconds - store.seconds_starting, 1e-6), 3),
        games_played=store.games_played,
    )


def finished_summary(folder: Path) -> dict[str, Any]:
    """Empty unless the folder holds the results of a sweep that ran to its end."""
    with suppress(OSError, ValueError, AttributeError):
        summary: dict[str, Any] = json.loads((folder / SUMMARY).read_bytes())
        if summary.get("provisional") is False:
            return summary
    return {}


def smaller_budget(study: Study, folder: Path) -> str | None:
    """Why `study` may not replace the finished results in `folder`, if it would search less than they did."""
    held = finished_summary(folder)
    search, budget = held.get("search") or {}, held.get("budget") or {}
    for key, limit in asdict(study.budget).items():
        spent = search.get(key, budget.get(key) or math.inf) if search else 0
        if limit is None and key == "trials" and budget.get(key) and search.get("stopped_by") == key:
            return f"holds the results of `trials = {budget[key]}`, and this study gives no count"
        if limit is not None and limit < min(spent, budget.get(key) or math.inf):
            return f"holds the results of a larger budget than `{key} = {limit}`"
    return None
