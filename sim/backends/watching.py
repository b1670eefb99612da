"""Playing one game with Python looking on, or standing in for the referee or a player."""

import ctypes
from typing import Any

from evenhand.sim.authoring.layout import Observation, Struct
from evenhand.sim.authoring.plugin import Decision, Plugin, decisions_of, interface_of
from evenhand.sim.core.errors import EvenhandError
from evenhand.sim.core.tally import Tally

from .launch import Launch, Sitting
from .llvm.dispatch import ANSWERED, DECLINED, RAISED

_WORDS = ctypes.POINTER(ctypes.c_int64)
_CALLBACK = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_int64, _WORDS, _WORDS)


class Watch:
    """Game `index` of a launch in the general build. `table` is the kernel's own memory, live during callbacks."""

    def __init__(self, launch: Launch, table: type[Struct], index: int) -> None:
        self.deal, number = divmod(index, len(launch.seatings))
        self._sitting = Sitting(launch, number)
        self.table: Any = table(self._sitting.memory)
        self._callbacks: list[Any] = []
        self._raised: list[BaseException] = []

    def stand_in(self, slot: Plugin, deputy: object) -> None:
        """Asks `deputy` first. Where it has no method for a decision, or returns None, the compiled class decides."""
        choices = list(decisions_of(interface_of(type(slot))).values())

        def callback(number: int, words: Any, answer: Any) -> int:
            try:
                method = getattr(deputy, choices[number].name, None)
                said = method and method(*self._arguments(choices[number], words))
                if said is None:
                    return DECLINED
                answer[0] = int(said)
            except BaseException as error:
                self._raised.append(error)
                return RAISED
            return ANSWERED

        self._callbacks.append(_CALLBACK(callback))
        slot._stand_in = ctypes.cast(self._callbacks[-1], ctypes.c_void_p).value or 0

    def play(self) -> Tally:
        try:
            return self._sitting.guarded(lambda sitting: sitting.play(self.deal, 1))
        except EvenhandError:
            if self._raised:
                raise self._raised[0] from None
            raise

    def _arguments(self, choice: Decision, words: Any) -> list[Any]:
        position = 0
        values: list[Any] = []
        kind: Any
        for kind in choice.arguments:
            word = words[position]
            position += 1
            if issubclass(kind, Observation):
                values.append(kind(self._struct_at(kind._state_class(), word), words[position]))
                position += 1
            else:
                values.append(self._struct_at(kind, word) if issubclass(kind, Struct) else kind(word))
        return values

    @staticmethod
    def _struct_at(kind: type[Struct], address: int) -> Any:
        return kind(memoryview((ctypes.c_char * kind.SIZE).from_address(address)).cast("B"))
