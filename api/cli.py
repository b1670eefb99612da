"""The `evenhand` command. Each subcommand is a module in `commands` with `configure(parser)` and `run(args)`."""

import argparse
import importlib
import sys
from collections.abc import Sequence

from .sim.errors import EvenhandError, InputError

DONE, CHECK_FAILED, BAD_INPUT, OTHER_FAILURE = 0, 1, 2, 3
COMMANDS = {
    "rules": "list a game's parameters, strategies and metrics",
    "play": "play many games and print the metrics",
    "replay": "tell one game in plain words",
    "sweep": "tune a study's rules toward its targets, and write a report",
    "exploit": "search for the strongest way to play a study's rules",
    "compare": "play rule variants on the same deals, or audit every optional rule",
    "report": "draw a report again from saved results",
    "check": "compare balance metrics with a baseline, for CI",
    "init": "write a commented study, or a balance gate",
}


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    parser = argparse.ArgumentParser(prog="evenhand", description="Measures and tunes the balance of card games.")
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, purpose in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=purpose, description=purpose)
        if words[:1] == [name]:
            command = importlib.import_module(f"evenhand.commands.{name}")
            command.configure(subparser)
    args = parser.parse_args(words)
    try:
        return int(command.run(args))
    except EvenhandError as error:
        print(f"evenhand: {error}", file=sys.stderr)
        return BAD_INPUT if isinstance(error, InputError) else OTHER_FAILURE
