"""A compiled program at work on one table, and its calls back to Python."""

import ctypes
from collections.abc import Callable
from functools import cache
from typing import Any

from evenhand.sim.authoring.layout import Observation, Struct
from evenhand.sim.authoring.plugin import Decision, Plugin, decisions_of, interface_of
from evenhand.sim.backends.kernel import Fault, StandIn

from .dispatch import ANSWERED, DECLINED, RAISED

_WORDS = ctypes.POINTER(ctypes.c_int64)
_CALLBACK = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_int64, _WORDS, _WORDS)


class NativeKernel:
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
    position = 0
    values: list[Any] = []
    kind: Any
    for kind in choice.arguments:
        word = words[position]
        position += 1
        if issubclass(kind, Observation):
            values.append(kind(_struct_at(kind._state_class(), word), words[position]))
            position += 1
        else:
            values.append(_struct_at(kind, word) if issubclass(kind, Struct) else kind(word))
    return values


def _struct_at(kind: type[Struct], address: int) -> Any:
    return kind(memoryview((ctypes.c_char * kind.SIZE).from_address(address)).cast("B"))
