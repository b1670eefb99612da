"""`evenhand rules`: a game's parameters, presets, strategies and metrics."""

import argparse
from collections.abc import Sequence

from evenhand.reports.reference import Reference
from evenhand.reports.terminal.tables import print_json
from evenhand.sim.core.errors import InputError
from evenhand.sweeps.config.games import GAME_MODULES

from . import options
from .options import File


def rules(game: str, *, house_rules: Sequence[File] = (), lang: str = "en") -> Reference:
    """Everything that can be set or measured in `game`, with what any house rules add."""
    return Reference(options.read_game(game, house_rules), options.read_language(lang))


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", nargs="?", metavar="GAME", help=f"{' or '.join(GAME_MODULES)} (default: every game)")
    options.add_house_rules(parser)
    forms = parser.add_mutually_exclusive_group()
    forms.add_argument("--markdown", action="store_true", help="print the reference page of the docs")
    forms.add_argument("--json", action="store_true", help="print JSON instead of text")
    options.add_language(parser)


def run(args: argparse.Namespace) -> int:
    if args.house_rule and args.game is None:
        raise InputError(f"Name the game that the house rule is for: {' or '.join(GAME_MODULES)}.")
    names = list(GAME_MODULES) if args.game is None else [args.game]
    references = [rules(name, house_rules=args.house_rule, lang=args.lang) for name in names]
    if args.json:
        print_json(references[0].to_dict() if args.game else [reference.to_dict() for reference in references])
    else:
        print("\n\n".join(reference.to_markdown() if args.markdown else str(reference) for reference in references))
    return 0
