"""Whether this machine can compile at all. Where it cannot, games are interpreted, after a note."""

import contextlib
import importlib
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec

from evenhand.sim.core.text import Language, Text


class CannotCompile(Exception):
    """The machine is at fault, and not the code to be compiled."""


@dataclass
class _Machine:
    obstacle: str | None = None
    is_announced: bool = False
    lang: Language = "en"


_machine = _Machine()


@contextlib.contextmanager
def compiler_needed() -> Iterator[None]:
    """Whatever fails inside shows that nothing can be compiled here."""
    try:
        yield
    except Exception as error:
        _machine.obstacle = f"{type(error).__name__}: {error}".splitlines()[0]
        raise CannotCompile from error


def obstacle() -> str | None:
    """What is known to prevent compiling. Numba is slow to import, so it is only looked for."""
    _look_for_compiler()
    return _machine.obstacle


@cache
def _look_for_compiler() -> None:
    from importlib.metadata import version

    if (setting := os.environ.get("NUMBA_DISABLE_JIT", "")) not in ("", "0"):
        _machine.obstacle = f"NUMBA_DISABLE_JIT={setting}"
        return
    with contextlib.suppress(CannotCompile), compiler_needed():
        if not (find_spec("numba") and version("numba")):
            raise ModuleNotFoundError("No module named 'numba'")
        importlib.import_module("llvmlite.binding").check_jit_execution()


def speak(lang: Language) -> None:
    """Sets the language of the note, which comes by itself when it is needed."""
    _machine.lang = lang


def announce() -> None:
    """Says on stderr, once, why games will be slow. It says nothing unless an obstacle has been found."""
    if _machine.obstacle and not _machine.is_announced:
        _machine.is_announced = True
        note = Text(
            "Note: this machine cannot compile ({obstacle}), so games are played in plain Python. "
            "The results are the same, but come thousands of times more slowly.",
            obstacle=_machine.obstacle,
        )
        with contextlib.suppress(OSError):
            print(note.say(_machine.lang), file=sys.stderr, flush=True)
