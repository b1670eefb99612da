"""The dictionaries that `exploit` still builds its summary from."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from evenhand.sweeps.config.study import Study
from evenhand.sweeps.config.variants import Variant

from .study_summary import new_summary


def summary_for(study: Study, kind: str, variants: Sequence[Variant]) -> dict[str, Any]:
    return new_summary(study, kind, variants=variants).to_dict()


def records(table: pl.DataFrame) -> list[dict[str, Any]]:
    rows = table.to_dicts()
    for row in rows:
        for name in [column.removesuffix("_low") for column in row if column.endswith("_low")]:
            row[name] = {"value": row[name], "low": row.pop(f"{name}_low"), "high": row.pop(f"{name}_high")}
        for name in [column.removesuffix("_en") for column in row if column.endswith("_en")]:
            row[name] = {"en": row.pop(f"{name}_en"), "zh": row.pop(f"{name}_zh")}
    return rows
