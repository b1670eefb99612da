"""The baseline beside a gate file: what each scenario was, and what it measured. One figure a line, for diffs."""

import sys
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

import msgspec
import tomli_w

from evenhand.sim.core.errors import InputError
from evenhand.sim.core.text import Text
from evenhand.sim.core.values import read_count
from evenhand.sweeps.config.toml_file import open_toml

from .scenarios import Inputs

FORMAT_VERSION = 1
DECIMALS = 6
_HEADER = "# Written by `evenhand check --update`. Commit it, and do not edit it by hand.\n"
_EMPTY = {"preset": "", "rules": {}, "house_rules": (), "files": {}, "values": {}, "noise": {}}
_Whole = Annotated[int, msgspec.Meta(ge=0)]
_Finite = Annotated[float, msgspec.Meta(ge=-sys.float_info.max, le=sys.float_info.max)]


@dataclass(frozen=True)
class Record:
    """One scenario as it stood when it was last accepted."""

    inputs: Inputs
    game_version: _Whole
    #: A digest of each Python file of the user's that the games depend on.
    files: Mapping[str, str]
    deals: Annotated[int, msgspec.Meta(ge=1, le=10**10)]
    #: Of all the games, and of the first few alone, which are quick to play again.
    fingerprint: _Whole
    first_fingerprint: _Whole
    values: Mapping[str, _Finite]
    #: How far chance alone could move each value.
    noise: Mapping[str, _Finite]


def read_baseline(path: Path) -> dict[str, Record]:
    try:
        top = open_toml(path)
        if top.need("format_version", read_count) <= FORMAT_VERSION:
            return {name: _record(path, name, stored) for name, stored in top.section("scenarios").entries.items()}
    except InputError as error:
        message = Text(
            "{error}\nThe baseline is damaged, perhaps by a merge. Restore it from version control, "
            "or delete it and run `evenhand check --update`.",
            error=error,
        )
        raise InputError(message) from None
    raise InputError(Text("{folder} was written by a newer Evenhand. Upgrade Evenhand to read it.", folder=path))


def _record(path: Path, name: str, stored: object) -> Record:
    """A scenario's table holds its inputs beside its figures, and leaves out whatever is empty."""
    try:
        entries = _EMPTY | msgspec.convert(stored, dict)
        return msgspec.convert(entries | {"inputs": entries}, Record)
    except msgspec.ValidationError as error:
        raise InputError(Text("{path}: scenario `{name}`: {error}.", path=path, name=name, error=error)) from None


def baseline_text(records: Mapping[str, Record]) -> str:
    scenarios = {name: _as_table(records[name]) for name in sorted(records)}
    return _HEADER + tomli_w.dumps({"format_version": FORMAT_VERSION, "scenarios": scenarios})


def _as_table(record: Record) -> dict[str, Any]:
    fields = asdict(record)
    return {key: value for key, value in (fields.pop("inputs") | fields).items() if value not in ("", (), {})}
