"""Player specs: `name`, `name:knob=value,knob=value`, and `path/to/file.py:name:knob=value`."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from evenhand.sim.authoring.strategy import Strategy
from evenhand.sim.core.errors import InputError, did_you_mean
from evenhand.sim.core.game import Game, Player
from evenhand.sim.core.values import normalise, normalise_key

from .user_files import check_methods, load_class, user_path

#: The player who is asked at the terminal.
HUMAN = "human"
# After `name:`, an `=` before the path makes it a teammate's file.
_FILE = re.compile(r"(?!\w+\s*[:：][^/\\]*[=＝])(?P<path>.+?\.py)\s*(?:[:：](?P<rest>.*))?", re.DOTALL | re.IGNORECASE)
# A comma starts the next knob unless it groups the digits of a number.
_NEXT_KNOB = re.compile(r"[,;、](?!\d{3}(?:\D|$))")


def read_player(game: Game, spec: str | type[Strategy] | Player, folder: Path | None = None) -> Player:
    """A relative path in the spec starts from `folder`, or from the working directory."""
    if isinstance(spec, Player):
        return spec
    if isinstance(spec, type) and issubclass(spec, game.interface):
        check_methods(spec, game.interface)
        return Player(spec.__name__, spec)
    if not isinstance(spec, str):
        raise InputError(f'`{spec}` is not a player of `{game.name}`. Write one as text, such as "random".')
    try:
        return _read(game, spec.strip(), folder or Path())
    except InputError as error:
        raise type(error)(f"player `{spec}`: {error}") from None


def _read(game: Game, spec: str, folder: Path) -> Player:
    path, rest = _split_path(spec)
    name, _, settings = normalise(rest).partition(":")
    player = _named(path, name, game.strategies, game.interface, folder)
    knobs = _pairs(settings)
    parts = []
    for key, role in game.roles.items():
        if key in knobs or any(knob.startswith(f"{key}.") for knob in knobs):
            part_path, part_name = _split_path(knobs.pop(key, role.default_for(player)))
            parts.append((key, _named(part_path, part_name, role.strategies, role.interface, folder)))
    barred = [normalise_key(word) for word in knobs.pop("without").split("+")] if "without" in knobs else []
    for word in barred:
        if word not in player.decisions:
            raise InputError(f"`without`: `{word}` is not a decision. {did_you_mean(word, player.decisions)}")
    return replace(player, parts=tuple(parts)).with_knobs(knobs).barred_from(*barred)


def _split_path(spec: str) -> tuple[str | None, str]:
    in_file = _FILE.fullmatch(spec)
    return (in_file["path"], in_file["rest"] or "") if in_file else (None, spec)


def _named(
    path: str | None, name: str, built_in: Mapping[str, type[Strategy]], interface: type[Strategy], folder: Path
) -> Player:
    if path is None:
        if normalise_key(name) == HUMAN:
            raise InputError("a human plays one game at a time, and has no knobs: `evenhand play GAME --player human`.")
        if (key := normalise_key(name)) not in built_in:
            raise InputError(f"there is no strategy called `{name}`. {did_you_mean(key, built_in)}")
        return Player(key, built_in[key])
    if not name.strip():
        raise InputError(f"name the strategy after the file, as in `{path}:careful`.")
    file = user_path(path, folder)
    return Player(f"{file}:{name.strip()}", load_class(file, name.strip(), interface))


def _pairs(settings: str) -> dict[str, str]:
    knobs: dict[str, str] = {}
    for setting in filter(str.strip, _NEXT_KNOB.split(settings)):
        key, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"`{setting.strip()}` has no value. Write knobs as `knob=value,knob=value`.")
        if normalise_key(key) in knobs:
            raise InputError(f"`{normalise_key(key)}` is set twice. Keep one.")
        knobs[normalise_key(key)] = value.strip()
    return knobs
