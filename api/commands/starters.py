"""Filling in and writing the files that `evenhand init` starts a user off with."""

import json
import keyword
import os
import re
from pathlib import Path
from typing import Any

import evenhand
from evenhand.sim.core.errors import InputError
from evenhand.sim.core.game import Game
from evenhand.sim.core.parameters import Parameter, Rules
from evenhand.sim.core.shell import Shell, quote, relative_path
from evenhand.sim.core.text import Text
from evenhand.sim.core.values import normalise_key, read_texts
from evenhand.sweeps.config.games import starter_of
from evenhand.sweeps.config.match_config import MatchConfig, read_config
from evenhand.sweeps.config.specs import from_folder
from evenhand.sweeps.config.toml_file import TomlTable
from evenhand.sweeps.gate.scenarios import DEFAULT_FILE
from evenhand.sweeps.results.writing import cannot_write, is_disk_full, write_whole

from .arguments import Files

_RULES_SHOWN, _FEW_STEPS = 12, 8


def study_fields(game: Game, extends: Files | None, path: Path) -> dict[str, Any]:
    sources = read_texts(extends or next(iter(game.presets)))
    config = read_config(TomlTable.of_arguments(extends=sources), base=MatchConfig(game))
    game, rules = config.game, config.game.rules(config.rules)
    starter = starter_of(game)
    low, high = range_around(game.parameters[starter.parameter], rules, starter.span) if starter.parameter else (0, 0)
    in_force = [found for key, found in game.parameters.items() if key != "seats" and found.applies(rules)]
    # The preset's own rules first, then the plain ones, then optional rules.
    in_force.sort(key=lambda found: (found.key not in game.changed(rules), found.on is not None))
    named = [
        normalise_key(name) if normalise_key(name) in game.presets else relative_path(name, path.parent)
        for name in sources
    ]
    return {
        "game": from_folder(game.spec, path.parent),
        "game_word": quote(" ".join(game.spec.splitlines())),
        "extends": named[0] if len(named) == 1 else named,
        "unit": game.length_unit.en,
        "rules": [(found.key, rules[found.key], found.help.en) for found in in_force[:_RULES_SHOWN]],
        "skilled": game.skilled_player.name,
        "needs_expert": len(game.strategies) == 1,
        "starter": starter,
        "low": low,
        "high": high,
    }


def range_around(tuned: Parameter, rules: Rules, span: tuple[float, float]) -> tuple[int, int]:
    """A range to search, as parts of the value in force. From 0, no part would move, so it goes a few steps up."""
    value = rules.number(tuned.key)
    ends = sorted(value * part for part in span) if value else (0, _FEW_STEPS)
    low, high = (int(min(max(end, tuned.low), tuned.high)) for end in ends)
    return low, high


def game_fields(path: Path) -> dict[str, str]:
    """A new game's class is named after its file."""
    name = "".join(word[:1].upper() + word[1:] for word in re.split(r"[\W_]+", path.stem))
    is_usable = name.isidentifier() and not keyword.iskeyword(name) and not hasattr(evenhand, name)
    return {"name": name if is_usable else "MyGame", **commands_for(path)}


def commands_for(path: Path, shell: Shell | None = None) -> dict[str, str]:
    """How commands name the file, in `shell` or else in the user's own."""
    word = quote(" ".join(path.as_posix().splitlines()), shell)
    check = "evenhand check" if path == Path(DEFAULT_FILE) else f"evenhand check {word}"
    return {"file_word": word, "check": check, "update": f"{check} --update"}


def filled(template: str, fields: dict[str, Any]) -> str:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    loader = PackageLoader("evenhand")
    environment = Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    # JSON's strings, numbers and lists are also TOML's and YAML's.
    environment.filters["toml"] = lambda value: json.dumps(value, ensure_ascii=False)
    environment.filters["key"] = lambda name: name if name.isascii() else json.dumps(name, ensure_ascii=False)
    return environment.get_template(f"{template}.j2").render(fields)


def create(path: Path, text: str) -> bool:
    """Writes a new file whole or not at all. False if the name is taken."""
    if os.path.lexists(path):
        return False
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, text.encode(errors="backslashreplace"))
    except OSError as error:
        if is_disk_full(error):
            raise cannot_write(path, error) from None
        problem = Text(
            "{path}: cannot write this file ({reason}). Name another with `--out`.", path=path, reason=error.strerror
        )
        raise InputError(problem) from None
    return True
