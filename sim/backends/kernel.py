"""What a backend provides. There are two, with the same results: `llvm` and `interpreter`."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Protocol

from evenhand.sim.authoring.plugin import Decision, Plugin

#: How deep a user's function may call itself.
MAX_DEPTH = 1000
#: Hears a decision and its arguments. It answers, or leaves that to the class in the slot by returning None.
StandIn = Callable[[Decision, list[Any]], int | None]


class Fault(Exception):
    """A game was stopped by an exception of this `kind`, raised at `place`: a file and a line."""

    def __init__(self, kind: type[BaseException] | None, message: str, place: tuple[str, int] | None) -> None:
        super().__init__(message)
        self.kind, self.message, self.place = kind, message, place


class Kernel(Protocol):
    """An engine and its plug-ins, at work on one table."""

    def call(self, entry: str) -> None:
        """Runs one of the engine's entry points. What a stand-in raises is raised again, and all else as a Fault."""

    def stand_in(self, slot: Plugin, stand_in: StandIn) -> None:
        """Has Python asked first, whenever the slot is asked."""


class Executable(Protocol):
    """An engine and its plug-ins, ready to run on any table."""

    @property
    def is_interpreted(self) -> bool: ...

    def load(self, memory: memoryview) -> Kernel: ...


class Build(NamedTuple):
    program: Executable
    #: What a slot's `_kind` holds for each class whose code is in the program.
    kinds: Mapping[type[Plugin], int]


class Job(NamedTuple):
    """The games that a build is wanted for."""

    games: int
    #: The seconds that one of them takes in a build.
    pace: Callable[[Build], float]
    has_bars: bool
    has_details: bool
