"""The part of `summary.json` that every kind of result shares."""

import shlex
from collections.abc import Mapping
from importlib import metadata
from typing import Any

from evenhand.sim.core.parameters import Value
from evenhand.sim.core.text import as_text
from evenhand.sweeps.config.study import Study
from evenhand.sweeps.config.study_file import extra_studies, shipped_studies


def summary_of(study: Study, kind: str, games: int, changes: Mapping[str, Value] | None = None) -> dict[str, Any]:
    """For results that only measure; a command with more to say adds its keys. `kind` is the command's name."""
    before, changes = study.rules(), changes or {}
    return {
        "kind": kind,
        "title": study.title.en,
        "title_zh": study.title.zh,
        "question": study.question and study.question.en,
        "question_zh": study.question and study.question.zh,
        "lang": study.lang,
        "status": "measured",
        "provisional": False,
        "games": games,
        "seed": study.seed,
        "game": study.game.name,
        "game_version": study.game.version,
        "game_title": study.game.title.to_dict(),
        "length_unit": study.game.length_unit.to_dict(),
        "seats": before.seats,
        "minutes_each": study.minutes_each,
        "evenhand_version": _version(),
        "house_rules": list(study.game.house_files),
        "rules": {**study.given, **changes},
        "rules_before": {**study.given, **{key: before[key] for key in changes}},
        "targets": [],
        "notes": list(study.rules(changes).notes),
        "notes_zh": [as_text(note).zh for note in study.rules(changes).notes],
        "commands": [shlex.join(["evenhand", kind, _name_to_run(study)])],
        "study": {"name": study.name, "file": study.path and study.path.name, "text": study.text},
    }


def _name_to_run(study: Study) -> str:
    if study.path is None:
        return "study.toml"
    shipped = (shipped_studies() | extra_studies()).get(study.name)
    return study.name if shipped and shipped.resolve() == study.path.resolve() else str(study.path)


def _version() -> str:
    try:
        return metadata.version("evenhand")
    except metadata.PackageNotFoundError:
        return "unknown"
