"""The memory past a table's end, which holds what is too large for a slot, such as a learned player's network."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from evenhand.sim.authoring.layout import Struct
from evenhand.sim.authoring.plugin import Plugin
from evenhand.sim.core.batch import MAX_SEATS

CACHE_LINE = 64


@dataclass(frozen=True)
class AnnexPlan:
    """How to lay an annex out again in another process. It is zero wherever it has no filling."""

    end: int
    fillings: tuple[tuple[int, bytes], ...]
    #: Where each named part starts.
    places: Mapping[str, int]


class Annex:
    """A new table, and the room that has been taken past its end. With `has_slots`, it has a spare slot a seat."""

    def __init__(self, table: type[Struct], interface: type[Plugin], *, has_slots: bool) -> None:
        self._interface, self._next_slot = interface, table.SIZE
        self._end = table.SIZE + has_slots * MAX_SEATS * interface.SIZE
        self.table: Any = table(memoryview(bytearray(self._end)))
        self._fillings: list[tuple[int, bytes]] = []
        self._places: dict[str, int] = {}

    @property
    def plan(self) -> AnnexPlan:
        return AnnexPlan(self._end, tuple(self._fillings), dict(self._places))

    def slot(self) -> Plugin:
        """A spare slot of the interface."""
        at, self._next_slot = self._next_slot, self._next_slot + self._interface.SIZE
        return self._interface(self.table._memory, at)

    def part(self, name: str, kind: type[Struct], filling: bytes = b"") -> int:
        """Where the struct of this name starts. The first to ask for a name says what it is filled with."""
        if name not in self._places:
            at = self._places[name] = self._end + -self._end % CACHE_LINE
            self._end = at + kind.SIZE
            self._fillings.append((at, filling))
        return self._places[name]
