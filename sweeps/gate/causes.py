"""Whose change made a scenario's games differ from its baseline's: the user's, or Evenhand's."""

import ast
import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from evenhand.sim.core.errors import InputError
from evenhand.sim.core.game import Match
from evenhand.sim.core.text import Text
from evenhand.sim.core.values import format_value
from evenhand.sweeps.execution.runner import Request, Runner

from .baseline import Record
from .scenarios import Inputs, Scenario
from .sizing import FIRST_DEALS

_IN_FILE = re.compile(r"(?P<path>.+\.py):\w+", re.IGNORECASE | re.DOTALL)
_NOUNS = {
    "game": Text("game"),
    "preset": Text("preset"),
    "house_rules": Text("house rules"),
    "players": Text("players"),
    "seed": Text("seed"),
}


@dataclass(frozen=True)
class Cause:
    is_users: bool
    what: Text


def file_digests(match: Match, folder: Path) -> dict[str, str]:
    """The user's strategies and house rules, and the neighbouring files that they import."""
    players = [*match.players, *(part for player in match.players for _, part in player.parts)]
    names = [*match.game.house_files, *(player.name for player in players)]
    waiting = [Path(found["path"]) for name in names if (found := _IN_FILE.fullmatch(name))]
    digests: dict[str, str] = {}
    while waiting:
        path = waiting.pop()
        if (name := Path(os.path.relpath(path, folder)).as_posix()) not in digests:
            # Git may check the same file out with either line end.
            source = path.read_bytes().replace(b"\r\n", b"\n")
            digests[name] = hashlib.sha256(source).hexdigest()[:12]
            waiting += _imported(source, path.parent)
    return dict(sorted(digests.items()))


def _imported(source: bytes, folder: Path) -> Iterator[Path]:
    with suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import | ast.ImportFrom):
                package = getattr(node, "module", None) or ""
                for module in filter(None, [package, *(f"{package}.{alias.name}" for alias in node.names)]):
                    stem = folder.joinpath(*module.split("."))
                    yield from filter(Path.is_file, (stem.with_name(f"{stem.name}.py"), stem / "__init__.py"))


def causes(scenario: Scenario, record: Record, folder: Path, runner: Runner) -> tuple[Cause, ...]:
    """For a scenario whose games are no longer the baseline's."""
    files = file_digests(scenario.match, folder)
    edited = [name for name in files if files[name] != record.files.get(name, files[name])]
    found = [Cause(True, what) for what in _changes(record.inputs, scenario.inputs)]
    found += [Cause(True, Text.verbatim(f"Your file {name} changed.", f"你的文件 {name} 变了。")) for name in edited]
    old, new = record.game_version, scenario.match.game.version
    if old != new and record.inputs.game == scenario.inputs.game:
        what = Text.verbatim(
            f"Evenhand's engine or built-in strategies changed: the game went from version {old} to {new}.",
            f"Evenhand 的引擎或内置策略变了：游戏版本由 {old} 变为 {new}。",
        )
        found.append(Cause(False, what))
    elif not found or _plays_differently(record, folder, runner):
        what = Text(
            "Evenhand's engine, presets or built-in strategies changed: the baseline's own rules now play differently."
        )
        found.append(Cause(False, what))
    return tuple(found)


def _changes(old: Inputs, new: Inputs) -> Iterator[Text]:
    for key in sorted({*old.rules, *new.rules}):
        if old.rules.get(key) != new.rules.get(key):
            yield _change(
                Text.verbatim(f"rule `{key}`", f"规则 `{key}` "), old.rules.get(key, ""), new.rules.get(key, "")
            )
    for name, noun in _NOUNS.items():
        if getattr(old, name) != getattr(new, name):
            yield _change(noun, getattr(old, name), getattr(new, name))


def _change(noun: Text, *values: object) -> Text:
    old, new = (" / ".join(value) if isinstance(value, tuple) else format_value(value) for value in values)
    return Text.verbatim(
        f"Your {noun.en} changed from {old or 'unset'} to {new or 'unset'}.",
        f"你的{noun.zh}由 {old or '未设置'} 改为 {new or '未设置'}。",
    )


def _plays_differently(record: Record, folder: Path, runner: Runner) -> bool:
    """Plays the baseline's own inputs again, if its files are still there, to see past the user's change."""
    with suppress(InputError):
        match = record.inputs.match(folder)
        if file_digests(match, folder) == record.files:
            return runner.play([Request(match, FIRST_DEALS)])[0].total("fingerprint") != record.first_fingerprint
    return False
