"""What `exploit` and `compare` put in `summary.json`."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from evenhand.sim.core.text import Text, as_text
from evenhand.sweeps.config.study import Study
from evenhand.sweeps.config.variants import BASELINE, Variant

from .study_summary import summary_of


def summary_for(study: Study, kind: str, variants: Sequence[Variant]) -> dict[str, Any]:
    """Whoever owns the runner fills in `games`."""
    summary = summary_of(study, kind, 0)
    summary["notes"] += _notes(variants)
    summary["notes_zh"] += [note.zh for note in _notes(variants)]
    return summary | {"variants": [_described(variant, variants[0]) for variant in variants[1:]]}


def records(table: pl.DataFrame) -> list[dict[str, Any]]:
    """A table's rows for JSON, with each estimate as `{value, low, high}` and each text as `{en, zh}`."""
    rows = table.to_dicts()
    for row in rows:
        for name in [column.removesuffix("_low") for column in row if column.endswith("_low")]:
            row[name] = {"value": row[name], "low": row.pop(f"{name}_low"), "high": row.pop(f"{name}_high")}
        for name in [column.removesuffix("_en") for column in row if column.endswith("_en")]:
            row[name] = {"en": row.pop(f"{name}_en"), "zh": row.pop(f"{name}_zh")}
    return rows


def _described(variant: Variant, baseline: Variant) -> dict[str, object]:
    before = baseline.rules
    changes = {key: value for key, value in variant.rules.items() if value != before.get(key, value)}
    added = {key: value for key, value in variant.given.items() if key not in before}
    return {"name": variant.name, "changes": changes | added, "house_rules": list(variant.game.house_files)}


def _notes(variants: Sequence[Variant]) -> list[Text]:
    baseline, notes = variants[0], []
    for variant in variants[1:]:
        if (variant.game.house_files, variant.rules) == (baseline.game.house_files, baseline.rules):
            same = f"Variant `{variant.name}` has the same rules as `{BASELINE}`."
            notes.append(Text.verbatim(same, f"变体 `{variant.name}` 与现有规则相同。"))
        own = [note for note in variant.rules.notes if note not in baseline.rules.notes]
        notes += [
            Text.verbatim(f"Variant `{variant.name}`: {n}", f"变体 `{variant.name}`：{as_text(n).zh}") for n in own
        ]
    return notes
