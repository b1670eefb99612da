"""The `evenhand` command: which subcommand was asked for, and what becomes of an error.

`signature` makes a subcommand's flags from its function, `parsing` reads them with Cyclopts, and `output` calls the
function and prints its result. All three are imported only once a subcommand needs them.
"""

import atexit
import contextlib
import gc
import itertools
import signal
import sys
import threading
import warnings
from collections.abc import Iterator, Sequence

from evenhand.sim.core.errors import InputError, did_you_mean
from evenhand.sim.core.text import Language, Text, as_text
from evenhand.sweeps.execution.failures import explained, wants_tracebacks
from evenhand.sweeps.execution.notes import print_notes, remark

from . import streams
from .help import COMMANDS, command_help, overview

DONE, BAD_INPUT, OTHER_FAILURE = 0, 2, 3
_HELP = ("-h", "--help")


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs one command and returns its exit code. Whatever goes wrong is told in a message."""
    if arguments is None:
        arguments = sys.argv[1:]
        _collect_less_garbage()
    streams.prepare()
    invocation = _Invocation(list(arguments))
    try:
        with _termination_as_interrupt(), warnings.catch_warnings():
            warnings.showwarning = invocation.warn
            code = invocation.run()
            streams.flush()
        return code
    except BrokenPipeError:
        return OTHER_FAILURE
    # SystemExit too: a user's `sys.exit()` must not pass a gate whose games were never played.
    except BaseException as error:
        invocation.tell(error)
        return BAD_INPUT if isinstance(error, InputError | SystemExit) or _is_users(error) else OTHER_FAILURE
    finally:
        streams.finish()


class _Invocation:
    def __init__(self, words: list[str]) -> None:
        self._words = words
        #: Known before the flags are read, so that a mistake among them is told in it.
        self.lang: Language = "zh" if "--lang=zh" in words or ("--lang", "zh") in itertools.pairwise(words) else "en"

    def run(self) -> int:
        words = self._words
        if words and words[0].partition("=")[0] == "--lang":
            # People put it before the command, too.
            length = 1 if "=" in words[0] else 2
            words = [*words[length:], *words[:length]] if words[length:] else []
        name, *rest = words or [""]
        if name == "help" and rest and not rest[0].startswith("-"):
            name, rest = rest[0], ["--help"]
        if name in COMMANDS:
            return self._run_command(name, rest)
        if name == "--version":
            from importlib.metadata import version

            streams.show(f"evenhand {version('evenhand')}")
        elif name.partition("=")[0] == "--completion":
            from .parsing import completion_script

            streams.show(completion_script(name.partition("=")[2] or "".join(rest[:1])))
        elif name in ("help", *_HELP):
            streams.show(overview(self.lang))
        elif not words:
            remark(overview(self.lang), self.lang)
            return BAD_INPUT
        else:
            known = ["--version", "--help", "--completion", *COMMANDS] if name.startswith("-") else COMMANDS
            hint = did_you_mean(name, known)
            raise InputError(Text("`{name}` is not a command. {hint} See `evenhand --help`.", name=name, hint=hint))
        return DONE

    def _run_command(self, name: str, words: list[str]) -> int:
        from .signature import Command

        command = Command.named(name)
        if any(word in _HELP for word in itertools.takewhile(lambda word: word != "--", words)):
            streams.show(command_help(command, self.lang))
            return DONE
        from .parsing import parse

        given = parse(command, words)
        self.lang = command.language(given)
        return command.run(given, self.lang)

    def warn(self, message: Warning | str, *details: object, **more: object) -> None:
        """A warning is a note, without the line of source that Python would show."""
        print_notes([message.args[0] if isinstance(message, Warning) and message.args else str(message)], self.lang)

    def tell(self, error: BaseException) -> None:
        import bdb

        if isinstance(error, bdb.BdbQuit):
            return
        if _is_users(error):
            error.__notes__ = [as_text(note).say(self.lang) for note in error.__notes__]
            self._trace(error)
            return
        # Where Ctrl-C struck interpreted code shows an endless loop.
        is_wanted = isinstance(error, KeyboardInterrupt) and "--interpret" in self._words
        if is_wanted or wants_tracebacks():
            self._trace(error)
        remark(f"evenhand: {explained(error, self.lang)}", self.lang)

    def _trace(self, error: BaseException) -> None:
        import traceback

        remark("".join(traceback.format_exception(error)).rstrip("\n"), self.lang)


def _is_users(error: BaseException) -> bool:
    """Whether a user's interpreted code raised it, so that its own traceback says it best."""
    if not hasattr(error, "__notes__"):
        return False
    from evenhand.sim.backends.blame import is_from_users_code

    return is_from_users_code(error)


def _collect_less_garbage() -> None:
    """Imports make many objects and little garbage. Looking through them, at exit too, is much of a short command."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


@contextlib.contextmanager
def _termination_as_interrupt() -> Iterator[None]:
    """A cancelled CI job, a plain `kill` or Windows' Ctrl-Break then saves and cleans up as Ctrl-C does."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGBREAK") if hasattr(signal, name)]
    before = {number: signal.signal(number, signal.default_int_handler) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler or signal.SIG_DFL)
