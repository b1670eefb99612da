"""A program: an engine and its plug-ins, linked for this processor and callable from Python.

The same units link in two ways, with the same results. The *general* build assembles each unit apart, once, with
bounds checks and every switch open. A *specialised* build fixes the switches and optimises the whole together.
"""

import ctypes
import itertools
import pickle
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import Any, ClassVar

import llvmlite.binding as llvm

from evenhand.sim.authoring.layout import BrokenRule, Observation, Struct
from evenhand.sim.authoring.plugin import Decision, Plugin, decisions_of, interface_of
from evenhand.sim.backends.blame import is_our_file
from evenhand.sim.backends.kernel import Fault, Kernel, StandIn
from evenhand.sim.backends.reach import is_library_file

from . import assembler, dispatch
from .cache import cached, entry_key, holds
from .dispatch import ANSWERED, DECLINED, RAISED, Dispatch
from .lines import place_of
from .messages import message_of, plainer
from .units import Unit

_ENTRY = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p)
_WORDS = ctypes.POINTER(ctypes.c_int64)
_CALLBACK = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_int64, _WORDS, _WORDS)
_WITH_NUMBA, _ALONE = b"N", b"-"
_BYTES_LINKED_IN_A_SECOND = 200_000


class _RaisedException(ctypes.Structure):
    """The start of the record that Numba leaves behind a raise."""

    _fields_ = (("pickle", ctypes.c_void_p), ("size", ctypes.c_int32))


@dataclass(frozen=True)
class Program:
    """Holds bitcode and no Python code, so a worker needs none of the user's files."""

    engine: Unit
    dispatches: tuple[Dispatch, ...]
    #: The switches fixed in a specialised build; None for the general one.
    fixed: tuple[tuple[str, int], ...] | None = None

    is_interpreted: ClassVar[bool] = False

    def __hash__(self) -> int:
        # It is looked up for every table, and its decisions' signatures are slow to hash.
        return hash((self.engine.key, *(unit.key for unit in self._plugins()), len(self.fixed or ())))

    def load(self, memory: memoryview) -> Kernel:
        return _NativeKernel(self.entry, memory)

    def entry(self, name: str) -> Callable[[int], None]:
        """One of the engine's functions, to call with the table's address. It releases the GIL."""
        engine, functions = _loaded(self)
        function = functions[name]
        answer, raised = ctypes.c_int64(), ctypes.POINTER(_RaisedException)()
        answer_at, raised_at = ctypes.addressof(answer), ctypes.addressof(raised)

        def call(table: int, keep_alive: Any = (engine, answer)) -> None:
            if status := function(answer_at, raised_at, table):
                files = [path for unit in (self.engine, *self._plugins()) for path in unit.files]
                raise _unpacked(raised, place_of(status, files))

        return call

    @property
    def is_linked(self) -> bool:
        """Whether this specialised build is in the cache."""
        return holds(_object_name(entry_key(self)))

    @property
    def seconds_to_link(self) -> float:
        """Roughly, for a specialised build."""
        return sum(len(unit.bitcode) for unit in (self.engine, *self._plugins())) / _BYTES_LINKED_IN_A_SECOND

    def _plugins(self) -> list[Unit]:
        return [unit for one in self.dispatches for unit in one.units]

    def _objects(self) -> list[bytes]:
        if self.fixed is not None:
            return [_object(entry_key(self), self._whole, eager=True)]
        apart = [object_of(unit) for unit in (self.engine, *self._plugins())]
        return [*apart, _object(entry_key(self.dispatches), self._joints, eager=False)]

    def _joints(self) -> Any:
        module = assembler.parse(dispatch.source(self.dispatches))
        assembler.complete(module, {})
        assembler.hide_all_but(module, {symbol for one in self.dispatches for symbol in one.symbols()})
        return module

    def _whole(self) -> Any:
        module = llvm.parse_bitcode(self.engine.bitcode)
        module.link_in(assembler.parse(dispatch.source(self.dispatches)))
        for unit in self._plugins():
            module.link_in(llvm.parse_bitcode(unit.bitcode))
        assembler.complete(module, dict(self.fixed or ()))
        assembler.hide_all_but(module, set(map(self.engine.symbol, self.engine.exports)))
        return module


def object_of(unit: Unit) -> bytes:
    """The unit's part of the general build."""
    return _object(unit.key, partial(_alone, unit), eager=False)


def _alone(unit: Unit) -> Any:
    module = llvm.parse_bitcode(unit.bitcode)
    assembler.complete(module, {})
    assembler.hide_all_but(module, set(map(unit.symbol, unit.exports)))
    return module


def _object(key: str, link: Callable[[], Any], *, eager: bool) -> bytes:
    def make() -> bytes:
        module = link()
        code = assembler.assemble(module, eager=eager)
        return (_WITH_NUMBA if assembler.needs_numba(module) else _ALONE) + code

    return cached(_object_name(key), make)


def _object_name(key: str) -> str:
    return f"{entry_key(key, assembler.processor())}.object"


@lru_cache(maxsize=64)
def _loaded(program: Program) -> tuple[Any, dict[str, Any]]:
    """What holds the program's code, and its entry points by name."""
    objects = program._objects()
    with_numba = any(code.startswith(_WITH_NUMBA) for code in objects)
    engine, unit = assembler.load((code[1:] for code in objects), with_numba=with_numba), program.engine
    return engine, {name: _ENTRY(engine.get_function_address(unit.symbol(name))) for name in unit.exports}


def _unpacked(raised: Any, passed: tuple[str, int] | None) -> Fault:
    """`passed` is the first line of a user's that the exception came through, after it was raised."""
    if not raised:
        return Fault(None, "", None)
    kind, arguments, place = pickle.loads(ctypes.string_at(raised.contents.pickle, raised.contents.size))
    message = message_of(arguments or (), ctypes.addressof(raised.contents))
    is_users_own = place and not (is_our_file(place[1]) or is_library_file(place[1]))
    where = (place[1], place[2]) if is_users_own or (place and not passed) else passed
    if mistake := plainer(message):
        return Fault(BrokenRule, mistake, where)
    if kind is StopIteration and not message:
        # It comes from inside Numba's `min` and `max`.
        kind, message = ValueError, "there is nothing to choose from"
    return Fault(kind or RuntimeError, message, where)


class _NativeKernel:
    """A program at work on one table, and its calls back to Python."""

    def __init__(self, entry: Callable[[str], Callable[[int], None]], memory: memoryview) -> None:
        self._entry, self._memory = cache(entry), memory
        self._address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
        self._callbacks: list[Any] = []
        self._raised: list[BaseException] = []

    def call(self, entry: str) -> None:
        try:
            self._entry(entry)(self._address)
        except Fault:
            if self._raised:
                raise self._raised[0] from None
            raise

    def stand_in(self, slot: Plugin, stand_in: StandIn) -> None:
        choices = list(decisions_of(interface_of(type(slot))).values())

        def callback(number: int, words: Any, answer: Any) -> int:
            try:
                said = stand_in(choices[number], _arguments(choices[number], words))
                if said is None:
                    return DECLINED
                answer[0] = said
            except BaseException as error:
                self._raised.append(error)
                return RAISED
            return ANSWERED

        self._callbacks.append(_CALLBACK(callback))
        slot._stand_in = ctypes.cast(self._callbacks[-1], ctypes.c_void_p).value or 0


def _arguments(choice: Decision, words: Any) -> list[Any]:
    rest = (words[position] for position in itertools.count())
    values: list[Any] = []
    kind: Any
    for kind in choice.arguments:
        if issubclass(kind, Observation):
            values.append(kind(_struct_at(kind._state_class(), next(rest)), next(rest)))
        else:
            values.append(_struct_at(kind, next(rest)) if issubclass(kind, Struct) else kind(next(rest)))
    return values


def _struct_at(kind: type[Struct], address: int) -> Any:
    return kind(memoryview((ctypes.c_char * kind.SIZE).from_address(address)).cast("B"))
