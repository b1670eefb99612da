"""Units: the pieces that are compiled apart. One is a game's engine; each plug-in class is another."""

import importlib
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from evenhand.sim.authoring.layout import Struct, in_ascii
from evenhand.sim.authoring.plugin import Decision, Plugin, is_ours, overridden
from evenhand.sim.backends.digest import code_digest
from evenhand.sim.backends.fallback import compiler_needed
from evenhand.sim.backends.reach import users_files
from evenhand.sim.backends.roles import check_privileges
from evenhand.sim.backends.slips import refuse_slips
from evenhand.sim.core.memo import memoized

from .cache import cached, entry_key, holds


@dataclass(frozen=True)
class Unit:
    key: str
    #: The names of the functions that it exports.
    exports: tuple[str, ...]
    is_users: bool
    bitcode: bytes = field(compare=False, repr=False)
    #: The users' files whose code it holds.
    files: tuple[str, ...] = ()

    def symbol(self, name: str) -> str:
        return _symbol(self.key, name)


_units: dict[tuple[type[Struct], str], Unit] = {}


class Order(NamedTuple):
    """What a unit is made from: a plug-in class, or a table and the functions that Python will call with it."""

    receiver: type[Struct]
    entries: tuple[Callable[[Any], None], ...] = ()

    @property
    def functions(self) -> list[tuple[Callable[..., Any], Decision]]:
        if issubclass(self.receiver, Plugin):
            return [(getattr(self.receiver, choice.name), choice) for choice in overridden(self.receiver)]
        return [(entry, Decision(entry.__name__, 0, (), None)) for entry in self.entries]

    @property
    def key(self) -> str:
        """A user's code is looked over each time, since a notebook may have changed a constant that it reads."""
        return _key(self) if self._holds_users_code else _first_key(self)

    @property
    def is_made(self) -> bool:
        return (self.receiver, key := self.key) in _units or holds(f"{key}.bitcode")

    @property
    def can_travel(self) -> bool:
        """Whether another process can import all that it needs."""
        module = sys.modules.get(self.receiver.__module__)
        return not self._holds_users_code and getattr(module, self.receiver.__qualname__, None) is self.receiver

    @property
    def _holds_users_code(self) -> bool:
        return not is_ours(self.receiver) or bool(self.entries and _first_files(self.receiver))

    def unit(self) -> Unit:
        """From memory, from the cache, or compiled now."""
        if (self.receiver, key := self.key) not in _units:
            _units[self.receiver, key] = _made(self.receiver, self.functions, key)
        return _units[self.receiver, key]


def _key(order: Order) -> str:
    roots = [(function, choice.arguments) for function, choice in order.functions]
    return entry_key(code_digest(order.receiver, *roots))


_first_key, _first_files = memoized(_key), memoized(users_files)


def _symbol(key: str, name: str) -> str:
    return f"unit.{key}.{in_ascii(name)}"


def _made(receiver: type[Struct], functions: list[tuple[Callable[..., Any], Decision]], key: str) -> Unit:
    is_users = not is_ours(receiver)

    def build() -> bytes:
        check_privileges(receiver)
        refuse_slips(receiver, is_interpreted=False)
        with compiler_needed():
            # Numba takes its settings from a file and from the running program too.
            if importlib.import_module("numba").config.DISABLE_JIT:
                raise RuntimeError("NUMBA_DISABLE_JIT is set")
        from . import builder

        return builder.build(receiver, {_symbol(key, c.name): (function, c) for function, c in functions}, is_users)

    exports = tuple(choice.name for _, choice in functions)
    return Unit(key, exports, is_users, cached(f"{key}.bitcode", build), users_files(receiver))
