"""The keys `rules` and `extends`, and the files of rules that `extends` may name."""

import os
import re
import warnings
from collections.abc import Mapping
from dataclasses import replace
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple

import tomli_w

from evenhand.sim.core.errors import InputError, did_you_mean
from evenhand.sim.core.game import Game
from evenhand.sim.core.parameters import Value, split_seat, spread_seats
from evenhand.sim.core.text import Language, Text, joined
from evenhand.sim.core.values import normalise, normalise_key, read_text, read_texts

from .games import with_only
from .specs import from_folder, read_house_specs, read_pairs, split_file
from .toml_file import TomlTable, open_toml
from .user_files import user_path

MAX_EXTENDS = 16
_ABOUT_RULES = ("format_version", "title", "game", "extends", "house_rules", "rules")
_PROSE = ("title_zh", "question", "question_zh", "lang")
#: What studies, gates and scripts have beside their rules.
OTHER_FILES_KEYS = (
    *("players", "seed", "seating", "matchups", "tune", "targets", "budget", "adapt", "games", "precision"),
    *("minutes_each", "sampler", "challenge", "examine", "trainings", "exploit", "variants", "audit", "players_zh"),
    *("scenarios", "tolerance", "metrics", "game_version", "unfinished", "steps", "expect"),
)


class Layers(NamedTuple):
    """What `extends` comes down to."""

    #: With any house rules that the files name.
    game: Game
    #: A preset's name, which may be empty, and the rules that the user lays over it.
    preset: str
    rules: dict[str, Value]


def rules_file(game: Game, rules: Mapping[str, Value], heading: Text, folder: Path, lang: Language) -> str:
    """The text of a file of these rules, to be kept in `folder`. `heading` is its first comment."""
    lines = [heading, Text("Use them with `--rules FILE`, or with `extends` in a study or a gate.")]
    keys: dict[str, object] = {"game": from_folder(game.spec, folder)}
    if game.house_files:
        keys["house_rules"] = [from_folder(spec, folder) for spec in game.house_files]
    comments = "".join(f"# {line.say(lang)}\n" for line in lines)
    return comments + tomli_w.dumps(keys | {"rules": dict(rules)})


def read_rules(table: TomlTable, game: Game) -> dict[str, Value]:
    """The key `rules` of `table`, with each rule under its proper key."""
    return table.below("rules", table.get("rules", read_settings, {})).as_rules(game)


def read_settings(given: object) -> dict[str, object]:
    """Rules as typed: a table, `key=value,key=value`, or a list of such texts."""
    if isinstance(given, Mapping):
        return {str(key): value for key, value in given.items()}
    if isinstance(given, list | tuple) or "=" in normalise(read_text(given)):
        return dict(read_pairs(read_texts(given)))
    problem = Text("`rules` is a table or a dictionary of keys and values. Name a file or a preset with `extends`.")
    raise InputError(problem)


def read_extends(table: TomlTable, game: Game, chain: tuple[Path, ...] = ()) -> Layers:
    """The key `extends` of `table`: a preset, a file, or a list in which each lies over those before it."""
    preset, rules = "", dict[str, Value]()
    for source in filter(None, table.get("extends", read_texts, ())):
        with table.at("extends"):
            game, next_preset, own = _read_source(game, source, table.folder, chain)
        if next_preset and (preset or rules):
            rules |= game.presets[next_preset].rules
        else:
            preset = preset or next_preset
        rules |= own
    return Layers(game, preset, rules)


def _read_source(game: Game, source: str, folder: Path, chain: tuple[Path, ...]) -> Layers:
    """`chain` holds the files that led here."""
    if normalise_key(source) in game.presets:
        return Layers(game, normalise_key(source), {})
    if not os.path.isfile(path := user_path(source, folder)):
        is_path = re.search(r"[./\\]", source)
        hint = Text("There is no file {path}.", path=folder / source) if is_path else did_you_mean(source, game.presets)
        raise InputError(Text("`{source}` is neither a file nor a preset. {hint}", source=source, hint=hint))
    if path.resolve() in chain:
        raise InputError(Text("{path} extends itself, by way of this file. Remove one `extends`.", path=path))
    if len(chain) == MAX_EXTENDS:
        raise InputError(Text("more than {most} files extend one another. Merge some.", most=MAX_EXTENDS))
    top = open_toml(path)
    if (name := top.get("game", read_text, game.name)) and not names_game(name, game):
        problem = Text("these are rules for `{name}`, not for `{game}`. Name another file.", name=name, game=game.name)
        raise top.error(problem, "game")
    if not top.entries:
        raise top.error(Text("this file is empty. Write the rules under a `[rules]` heading."))
    game, preset, rules = read_extends(top, _with_house_rules(top, game), (*chain, path.resolve()))
    return Layers(game, preset, rules | _own_rules(top, game))


def names_game(spec: str, game: Game) -> bool:
    """A user's game goes by its name, so that a file of rules still fits when either is moved."""
    file, name = split_file(spec)
    return game.name in (normalise_key(name), normalise_key(_file_name(spec)[: -len(".py")]) if file else None)


def _with_house_rules(top: TomlTable, game: Game) -> Game:
    """Rules that were written for a house rule would mean something else without it, so the file brings it along."""
    missing = [spec for spec in top.get("house_rules", read_house_specs, ()) if not _is_in_force(spec, game)]
    if not missing:
        return game
    with top.at("house_rules"):
        extended = with_only(game, [*game.house_files, *(_located(spec, top.folder) for spec in missing)])
    return extended.interpreted() if game.is_interpreted else extended


def _is_in_force(spec: str, game: Game) -> bool:
    """It goes by name, so that a house rule which the user names stands in for the file's own, wherever it is kept."""
    file, name = split_file(spec)
    if file and name:
        return name in (split_file(known)[1] for known in game.house_files)
    return _file_name(spec) in map(_file_name, game.house_files)


def _file_name(spec: str) -> str:
    return re.split(r"[/\\]", split_file(spec)[0] or spec)[-1]


def _located(spec: str, folder: Path) -> str:
    """The house rule that a file in `folder` names, as a spec from the working directory."""
    file, name = split_file(spec)
    typed, name = (file, name) if file else (name, "")
    # A sweep's file still works once it is copied out of its results, up to the folder that its path climbs to.
    from_the_top = "/".join(dropwhile(os.pardir.__eq__, typed.split("/")))
    for path in (user_path(typed, folder), user_path(from_the_top, folder)):
        if os.path.isfile(path):
            found = f"{path.parent.resolve() / path.name}:{name}"
            return found if path.is_absolute() else from_folder(found, Path())
    problem = Text(
        "these rules go with the house rule `{spec}`, and there is no file {path}. "
        "Mend the path, or name the house rule yourself, with `--house-rule` or `house_rules`.",
        spec=spec,
        path=folder / typed,
    )
    raise InputError(problem)


def _own_rules(top: TomlTable, game: Game) -> dict[str, Value]:
    """A file of rules has them under `[rules]` or at its top. A study, a gate or a script may serve as one."""
    typed = {key: value for key, value in top.entries.items() if normalise_key(key) not in _ABOUT_RULES}
    names = {normalise_key(name) for found in game.parameters.values() for name in (found.key, found.chinese) if name}
    own = {key: value for key, value in typed.items() if normalise_key(key) in names}
    others = spread_seats(own) | {key: value for key, value in typed.items() if key not in own}
    if "rules" not in top and not any(isinstance(value, Mapping | list) for value in others.values()):
        return replace(top, entries=typed).as_rules(game)
    for key, value in others.items():
        if split_seat(normalise_key(key))[0] in names and not isinstance(value, Mapping | list):
            raise top.error(Text("this rule stands outside `[rules]`. Move it under that heading."), key)
        if normalise_key(key) in names:
            replace(top, entries={key: value}).as_rules(game)
        if normalise_key(key) not in (*OTHER_FILES_KEYS, *_PROSE):
            if isinstance(value, Mapping):
                raise top.error(Text("this heading is not known. Did you mean `[rules]`?"), key)
            replace(top, entries={key: value}).allow(*_ABOUT_RULES, *names)
    if unused := [f"`{key}`" for key in others if normalise_key(key) not in _PROSE]:
        note = Text("{path} gives only its rules here, and not {keys}.", path=top.file, keys=joined(Text(", "), unused))
        warnings.warn(note, UserWarning, stacklevel=1)
    return read_rules(top, game)
