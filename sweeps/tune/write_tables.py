"""A sweep's own tables: its trials, their trade-offs, and each rule's effect."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import polars as pl

from evenhand.sim.core.values import format_value
from evenhand.sweeps.results.tables import frame
from evenhand.sweeps.stats.measures import estimate_cells

from .aims import Aims
from .candidates import Beliefs, Candidate
from .survey import Findings
from .sweep import Sweep

_TYPES = {bool: pl.Boolean(), int: pl.Int64(), float: pl.Float64(), str: pl.String()}
#: A candidate whose own interval puts it this many errors outside a band is marked as dropped.
_CLEARLY = 2.0
Row = dict[str, Any]


def tables(sweep: Sweep) -> dict[str, pl.DataFrame]:
    found = {**sweep.tables, "trials": _trials(sweep)}
    candidates = sweep.search.candidates if sweep.search else []
    if candidates and len(sweep.study.targets) > 1:
        found["tradeoffs"] = frame("tradeoffs", _tradeoffs(sweep, candidates))
    if findings := sweep.findings:
        found |= {"effects": frame("effects", _effects(findings)), "maps": frame("maps", _maps(findings))}
        if "parameters" in found:
            is_idle = pl.col("key").is_in(sorted(findings.idle))
            found["parameters"] = found["parameters"].with_columns(changed_no_game=is_idle)
    return found


def _trials(sweep: Sweep) -> pl.DataFrame:
    study, candidates = sweep.study, sweep.search.candidates if sweep.search else []
    own = {"trial": int, "batch": int, "state": str, "games": int, "miss": float, "change": float, "recommended": bool}
    # A house rule may have a parameter named like one of our columns.
    columns = {key: f"rule_{key}" if key in own else key for key in sweep.space.before}
    figures = [f"target_{at}{end}" for at in range(len(study.targets)) for end in ("", "_low", "_high")]
    kinds: dict[str, type] = {"trial": int, **{columns[key]: type(value) for key, value in sweep.space.before.items()}}
    kinds |= own | dict.fromkeys(figures, float)
    bands, rows = Aims.bands(study.targets), []
    for candidate in candidates:
        beliefs = Beliefs.of([candidate.readings], study.targets)
        row: Row = {columns[key]: value for key, value in candidate.changes.items()}
        row |= {"trial": candidate.number, "batch": candidate.batch, "change": round(candidate.change, 6)}
        row |= {"games": candidate.setup.games(candidate.readings), "recommended": candidate is sweep.chosen}
        row["miss"] = None if np.isnan(beliefs.values).any() else float(bands.miss(beliefs.values)[0])
        row["state"] = "dropped" if bands.miss(beliefs.values, _CLEARLY * beliefs.errors)[0] else "scored"
        for at, reading in enumerate(candidate.readings):
            row |= zip(figures[3 * at :], reading.estimate.to_dict().values(), strict=False)
        rows.append(row)
    return pl.DataFrame(rows, schema={name: _TYPES[kind] for name, kind in kinds.items()})


def _tradeoffs(sweep: Sweep, candidates: Sequence[Candidate]) -> Iterator[Row]:
    """The recommendation has its confirmed figures. A rough figure is counted as an error worse than it looks."""
    targets = sweep.study.targets
    readings = [sweep.best.readings if sweep.best and one is sweep.chosen else one.readings for one in candidates]
    beliefs = Beliefs.of(readings, targets)
    misses = np.maximum(Aims.bands(targets).gaps(beliefs.values) + beliefs.errors, 0)
    for candidate, own, row in zip(candidates, readings, misses, strict=True):
        is_beaten = ((misses <= row).all(axis=1) & (misses < row).any(axis=1)).any()
        rules = ", ".join(f"{key}={format_value(value)}" for key, value in candidate.changes.items())
        for at, reading in enumerate(own):
            cells = {"trial": candidate.number, "rules": rules, "target": at, "on_front": not is_beaten}
            yield cells | estimate_cells(reading.estimate)


def _effects(findings: Findings) -> Iterator[Row]:
    for key, line in findings.lines.items():
        for value, estimates in line.items():
            x = None if isinstance(value, str | bool) else value
            for at, estimate in enumerate(estimates):
                yield {
                    "parameter": key,
                    "setting": format_value(value),
                    "x": x,
                    "target": at,
                    **estimate_cells(estimate),
                }


def _maps(findings: Findings) -> Iterator[Row]:
    for (x, y), estimates in findings.map.items():
        cell = {
            "x_parameter": findings.map_keys[0],
            "y_parameter": findings.map_keys[1],
            "x": format_value(x),
            "y": format_value(y),
        }
        yield from ({**cell, "target": at, **estimate_cells(estimate)} for at, estimate in enumerate(estimates))
