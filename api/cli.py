"""The `evenhand` command. Each subcommand is a module in `commands` with `configure(parser)` and `run(args)`."""

import argparse
import contextlib
import importlib
import io
import os
import re
import signal
import sys
import threading
import traceback
from collections.abc import Iterator, Sequence
from typing import NoReturn

from .sim.core.errors import EvenhandError, InputError, did_you_mean

DONE, CHECK_FAILED, BAD_INPUT, OTHER_FAILURE = 0, 1, 2, 3
TRACEBACK_VARIABLE = "EVENHAND_TRACEBACK"
COMMANDS = {
    "rules": "list a game's parameters, strategies and metrics",
    "play": "play many games and print the metrics",
    "replay": "tell one game in plain words",
    "sweep": "tune a study's rules toward its targets, and write a report",
    "exploit": "search for the strongest way to play a study's rules",
    "compare": "play rule variants on the same deals, or audit every optional rule",
    "atlas": "audit every preset and search it for exploits, in one linked set of reports",
    "report": "draw a report again from saved results",
    "check": "compare balance metrics with a baseline, for CI",
    "init": "write a commented study, or a balance gate",
}
_BAD_CHOICE = re.compile(r"argument (?P<flag>\S+): invalid choice: '(?P<word>.*)' \(choose from (?P<known>.*)\)")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        if bad := _BAD_CHOICE.fullmatch(message):
            known = [choice.strip("'") for choice in bad["known"].split(", ")]
            message = f"`{bad['word']}` is not a value of {bad['flag']}. {did_you_mean(bad['word'], known)}"
        stop = "" if message.endswith((".", "?")) else "."
        raise InputError(f"{message}{stop} See `{self.prog} --help`.")


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs one command and returns its exit code. Whatever goes wrong is told in a message."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        with _termination_as_interrupt():
            code = _run(list(sys.argv[1:] if arguments is None else arguments))
            sys.stdout.flush()
        return code
    except BrokenPipeError:
        _abandon_output()
        return OTHER_FAILURE
    except (Exception, KeyboardInterrupt) as error:
        with contextlib.suppress(OSError):
            if os.environ.get(TRACEBACK_VARIABLE, "0") not in ("", "0"):
                traceback.print_exc()
            print(f"evenhand: {_explained(error)}", file=sys.stderr)
        try:
            sys.stdout.flush()
        except OSError:
            _abandon_output()
        return BAD_INPUT if isinstance(error, InputError) else OTHER_FAILURE


def _run(words: list[str]) -> int:
    if words[:1] == ["help"]:
        words = [*words[1:2], "--help"]
    if words[:1] == ["--version"]:
        from importlib.metadata import version

        print(f"evenhand {version('evenhand')}")
        return DONE
    if not words or words[0] in ("-h", "--help"):
        _overview().print_help(sys.stdout if words else sys.stderr)
        return DONE if words else BAD_INPUT
    name = words[0]
    if name not in COMMANDS:
        known = ["--version", "--help", *COMMANDS] if name.startswith("-") else COMMANDS
        raise InputError(f"`{name}` is not a command. {did_you_mean(name, known)} See `evenhand --help`.")
    # An abbreviation that works today would break with the next new flag.
    parser = _Parser(prog=f"evenhand {name}", description=f"{COMMANDS[name].capitalize()}.", allow_abbrev=False)
    command = importlib.import_module(f"evenhand.commands.{name}")
    command.configure(parser)
    try:
        args, strays = parser.parse_known_args(words[1:])
    except SystemExit:
        return DONE
    if strays:
        parser.error(_about_stray(parser, strays))
    return int(command.run(args))


def _overview() -> argparse.ArgumentParser:
    parser = _Parser(prog="evenhand", description="Measures and tunes the balance of card games.")
    parser.add_argument("--version", action="store_true", help="print the version and exit")
    subparsers = parser.add_subparsers(metavar="COMMAND")
    for name, purpose in COMMANDS.items():
        subparsers.add_parser(name, help=purpose)
    return parser


def _about_stray(parser: argparse.ArgumentParser, strays: list[str]) -> str:
    flags = dict.fromkeys(re.findall(r"--[\w-]+", parser.format_usage()))
    for word in strays:
        if word.startswith(("-", "—", "–")):
            flag = word.partition("=")[0]
            return f"`{flag}` is not one of its flags. {did_you_mean('--' + flag.lstrip('-—–'), flags)}"
    if "--set" in flags and "=" in strays[0] and ":" not in strays[0]:
        return f"`{strays[0]}` follows no flag. Did you mean `--set {strays[0]}`?"
    return f"`{strays[0]}` follows no flag. A flag takes one value: repeat it for more, and quote a value with spaces."


def _explained(error: BaseException) -> str:
    if isinstance(error, KeyboardInterrupt):
        return str(error) or "interrupted."
    if isinstance(error, EvenhandError):
        return str(error)
    if isinstance(error, MemoryError):
        return "this machine ran out of memory."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return f"unexpected {type(error).__name__}: {error}\nSet {TRACEBACK_VARIABLE}=1 to see where it happened."


def _abandon_output() -> None:
    """Python would otherwise try the unwritable stream again as it exits, and complain."""
    with contextlib.suppress(OSError, ValueError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextlib.contextmanager
def _termination_as_interrupt() -> Iterator[None]:
    """A cancelled CI job or a plain `kill` then saves and cleans up as Ctrl-C does."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before or signal.SIG_DFL)
