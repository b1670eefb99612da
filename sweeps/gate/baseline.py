"""The baseline beside a gate file: what each scenario was, and what it measured. One figure a line, for diffs."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import tomli_w

from evenhand.sim.core.errors import InputError
from evenhand.sim.core.text import Text
from evenhand.sim.core.values import read_amount, read_count, read_text, read_texts
from evenhand.sweeps.config.toml_file import TomlTable, open_toml

from .scenarios import Inputs

FORMAT_VERSION = 1
DECIMALS = 6
_HEADER = "# Written by `evenhand check --update`. Commit it, and do not edit it by hand.\n"


@dataclass(frozen=True)
class Record:
    """One scenario as it stood when it was last accepted."""

    inputs: Inputs
    game_version: int
    #: A digest of each Python file of the user's that the games depend on.
    files: Mapping[str, str]
    deals: int
    #: Of all the games, and of the first few alone, which are quick to play again.
    fingerprint: int
    first_fingerprint: int
    values: Mapping[str, float]
    #: How far chance alone could move each value.
    noise: Mapping[str, float]


def read_baseline(path: Path) -> dict[str, Record]:
    try:
        top = open_toml(path)
        if top.need("format_version", read_count) <= FORMAT_VERSION:
            scenarios = top.section("scenarios")
            return {name: _record(scenarios, name) for name in scenarios.entries}
    except InputError as error:
        message = Text(
            "{error}\nThe baseline is damaged, perhaps by a merge. Restore it from version control, "
            "or delete it and run `evenhand check --update`.",
            error=error,
        )
        raise InputError(message) from None
    raise InputError(Text("{folder} was written by a newer Evenhand. Upgrade Evenhand to read it.", folder=path))


def _record(scenarios: TomlTable, name: str) -> Record:
    # Names are matched exactly here: "Basic" and "basic" are two scenarios.
    if not isinstance(entries := scenarios.entries[name], Mapping):
        raise scenarios.error(Text("this should be a table."))
    one = TomlTable(entries, scenarios.file, (*scenarios.place, name), scenarios.lines)

    def whole(key: str, low: int = 0, high: int = 2**63) -> int:
        return one.need(key, lambda typed: read_count(typed, low, high))

    def figures(key: str) -> dict[str, float]:
        table = one.section(key)
        return {metric: table.need(metric, read_amount) for metric in table.entries}

    inputs = Inputs(
        game=one.need("game", read_text),
        preset=one.get("preset", read_text, ""),
        rules=dict(one.section("rules").entries),
        house_rules=tuple(one.get("house_rules", read_texts, ())),
        players=tuple(one.need("players", read_texts)),
        seed=whole("seed"),
    )
    return Record(
        inputs=inputs,
        game_version=whole("game_version"),
        files=dict(one.section("files").entries),
        deals=whole("deals", 1, 10**10),
        fingerprint=whole("fingerprint"),
        first_fingerprint=whole("first_fingerprint"),
        values=figures("values"),
        noise=figures("noise"),
    )


def baseline_text(records: Mapping[str, Record]) -> str:
    scenarios = {name: _as_table(records[name]) for name in sorted(records)}
    return _HEADER + tomli_w.dumps({"format_version": FORMAT_VERSION, "scenarios": scenarios})


def _as_table(record: Record) -> dict[str, Any]:
    fields = asdict(record)
    return {key: value for key, value in (fields.pop("inputs") | fields).items() if value not in ("", (), {})}
