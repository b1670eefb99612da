"""Remarks for the user. They go to stderr, so that stdout holds only the result."""

import sys
from collections.abc import Iterable

from evenhand.sim.core.text import Language, Text


def print_notes(notes: Iterable[str], lang: Language) -> None:
    for note in notes:
        print(Text("Note: {note}", note=note).say(lang), file=sys.stderr)
