"""What a user is told of an exception, in place of its traceback."""

import os

from evenhand.sim.core.errors import EvenhandError
from evenhand.sim.core.text import Language, Text, as_text, sentences
from evenhand.sweeps.results.writing import how_to_mend, is_disk_full

_TRACEBACK_VARIABLE = "EVENHAND_TRACEBACK"


def wants_tracebacks() -> bool:
    """Whether the user has asked to see where each error happened."""
    return os.environ.get(_TRACEBACK_VARIABLE, "0") not in ("", "0")


def explained(error: BaseException, lang: Language) -> str:
    """The cause, and the fix where one is known."""
    if isinstance(error, KeyboardInterrupt):
        return (as_text(error.args[0]) if error.args else Text("interrupted.")).say(lang)
    if isinstance(error, EvenhandError):
        return error.say(lang)
    if isinstance(error, SystemExit):
        return Text("your code called `sys.exit()`, so the command did not finish. Take that call out.").say(lang)
    if isinstance(error, MemoryError):
        return Text("this machine ran out of memory.").say(lang)
    if isinstance(error, OSError) and error.strerror:
        problem = f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
        return (sentences(problem, how_to_mend(error)) if is_disk_full(error) else as_text(problem)).say(lang)
    unexpected = Text("unexpected {kind}: {error}\nSet {variable}=1 to see where it happened.")
    return unexpected.say(lang, kind=type(error).__name__, error=error, variable=_TRACEBACK_VARIABLE)
