"""Flags that several commands share, and the reading of the arguments that their functions share."""

import argparse
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from evenhand.sim.authoring.strategy import Strategy
from evenhand.sim.core import values
from evenhand.sim.core.errors import InputError
from evenhand.sim.core.game import MAX_SEED, Game, Match
from evenhand.sim.core.text import LANGUAGES
from evenhand.sim.core.values import normalise
from evenhand.sim.core.values import read_language as read_language
from evenhand.sweeps.config.games import GAME_MODULES, load_game
from evenhand.sweeps.config.players import read_player

DEFAULT_SEED = 1
PlayerSpec = str | type[Strategy]
File = str | PathLike[str]


def whole(text: str) -> int:
    """An argparse type for whole numbers as people type them: 1e6, 1,000,000."""
    if values.is_percentage(text):
        raise argparse.ArgumentTypeError(f"`{text}` is a percentage. Write a whole number.")
    try:
        return values.read_whole(text)
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def add_running(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--workers", type=whole, metavar="N", help="how many cores to play on (default: all)")
    parser.add_argument("--ray", metavar="ADDRESS", help="play on an existing Ray cluster (default: $RAY_ADDRESS)")


def add_language(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lang", choices=LANGUAGES, help="en (the default) or zh")


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON instead of text")


def add_house_rules(parser: argparse.ArgumentParser) -> None:
    help = "a Python file of house rules, or FILE:NAME for one of them; may be repeated"
    parser.add_argument("--house-rule", action="append", default=[], metavar="FILE", help=help)


def add_rules(parser: argparse.ArgumentParser) -> None:
    """`--set`, `--rules` and `--house-rule`. Read `args.set` with `settings`."""
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="one rule; may be repeated")
    parser.add_argument("--rules", metavar="FILE|PRESET", help="the rules to start from; --set overrides them")
    add_house_rules(parser)


def add_match(parser: argparse.ArgumentParser, *, needs_game: bool = True) -> None:
    """The game, its rules, the players and the seed. `match_arguments` reads them back."""
    parser.add_argument("game", nargs=None if needs_game else "?", metavar="GAME", help=" or ".join(GAME_MODULES))
    add_rules(parser)
    help = "NAME, NAME:KNOB=VALUE,... or FILE.py:NAME; give it once per player"
    parser.add_argument("--player", action="append", default=[], metavar="SPEC", help=help)
    help = f"the same seed deals the same cards (default: {DEFAULT_SEED})"
    parser.add_argument("--seed", type=whole, default=DEFAULT_SEED, metavar="S", help=help)


def match_arguments(args: argparse.Namespace) -> dict[str, Any]:
    """The keyword arguments of `read_match`, and of the public functions that pass them on."""
    return {
        "rules": settings(args.set),
        "extends": args.rules,
        "house_rules": args.house_rule,
        "players": args.player,
        "seed": args.seed,
    }


def settings(pairs: Sequence[str]) -> dict[str, str]:
    """What repeated `--set KEY=VALUE` flags say."""
    given: dict[str, str] = {}
    for pair in pairs:
        key, equals, value = (part.strip() for part in normalise(pair).partition("="))
        if not (key and equals and value):
            raise InputError(f"`--set {pair}`: write a rule as KEY=VALUE, with no spaces around the `=`.")
        if "=" in value:
            raise InputError(f"`--set {pair}` holds several rules. Give each a `--set` of its own.")
        if key in given:
            raise InputError(f"`{key}` is set twice. Keep one.")
        given[key] = value
    return given


def read_game(name: str, house_rules: Sequence[File] = ()) -> Game:
    files = [house_rules] if isinstance(house_rules, str | PathLike) else house_rules
    return load_game(str(name), [fspath(file) for file in files])


def read_match(
    name: str,
    *,
    rules: Mapping[str, object] | None,
    extends: File | None,
    house_rules: Sequence[File],
    players: Sequence[PlayerSpec],
    seed: int,
) -> Match:
    game = read_game(name, house_rules)
    if not isinstance(rules, Mapping | None):
        raise InputError("`rules` is a dictionary of keys and values. Name a file or a preset with `extends`.")
    given = game.read_rules(rules or {})
    if extends is not None:
        from evenhand.sweeps.config.toml_file import base_rules

        given = base_rules(game, fspath(extends), Path()) | given
    if isinstance(players, str) or not players:
        example = " ".join(f"--player {spec}" for spec in game.usual_players[:2])
        raise InputError(f"Name each player, as in `{example}`. `evenhand rules {game.name}` lists the strategies.")
    return game.match(given, [read_player(game, spec) for spec in players], read_count("seed", seed, 0, MAX_SEED))


def read_count(name: str, value: object, low: int, high: int) -> int:
    with _about(name):
        return values.read_count(value, low, high)


def read_amount(name: str, value: object) -> float:
    with _about(name):
        return values.read_amount(value)


@contextmanager
def _about(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"`{name}`: {error}") from None
