"""The errors that reach users as a message, with no traceback."""

import difflib
from collections.abc import Iterable


class EvenhandError(Exception):
    """Something went wrong that is not the input's fault. The command line exits 3."""


class InputError(EvenhandError, ValueError):
    """Bad input. The message names the cause and the fix; the command line exits 2."""


class PluginError(InputError):
    """A user's strategy or house rule does not compile, raises, answers illegally or never returns."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest of `known`, or lists them."""
    names = list(known)
    if close := difflib.get_close_matches(word.lower(), names, n=1):
        return f"Did you mean `{close[0]}`?"
    if not names:
        return "There are none to choose from."
    return f"Choose from: {', '.join(names[:20])}{', ...' if len(names) > 20 else '.'}"
