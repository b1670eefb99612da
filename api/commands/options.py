"""Flags that several commands share, and the reading of the arguments that their functions share."""

import argparse
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

from evenhand.sim.authoring.strategy import Strategy
from evenhand.sim.core import values
from evenhand.sim.core.errors import InputError
from evenhand.sim.core.game import Game, Match
from evenhand.sim.core.text import LANGUAGES
from evenhand.sim.core.values import read_language as read_language
from evenhand.sweeps.config import match_config
from evenhand.sweeps.config.games import GAME_MODULES
from evenhand.sweeps.config.match_config import read_config
from evenhand.sweeps.config.players import read_player
from evenhand.sweeps.config.specs import read_pairs
from evenhand.sweeps.config.toml_file import TomlTable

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
    return read_pairs(pairs)


def read_game(name: str, house_rules: Sequence[File] = ()) -> Game:
    return match_config.read_game(TomlTable.of_arguments(game=name, house_rules=house_rules))


def base_rules(game: Game, source: str, folder: Path) -> dict[str, Any]:
    return read_config(TomlTable.of_arguments(extends=source), base=match_config.MatchConfig(game)).rules


def read_match(name: str, **keys: Any) -> Match:
    config = read_config(TomlTable.of_arguments(game=name, **keys), player_reader=read_player)
    if not config.players:
        game = config.game
        example = " ".join(f"--player {spec}" for spec in game.usual_players[:2])
        raise InputError(f"Name each player, as in `{example}`. `evenhand rules {game.name}` lists the strategies.")
    return config.match()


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
