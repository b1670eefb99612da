"""Playing one game with Python looking on, or standing in for the referee or a player."""

from typing import Any

from evenhand.sim.authoring.layout import Struct
from evenhand.sim.authoring.plugin import Decision, Plugin
from evenhand.sim.core.tally import Tally

from .launch import Launch, Sitting


class Watch:
    """Game `index` of a launch. `table` is the kernel's own memory, live while a stand-in is being asked."""

    def __init__(self, launch: Launch, table: type[Struct], index: int) -> None:
        self.deal, number = divmod(index, len(launch.images))
        self._sitting = Sitting(launch, number)
        self.table: Any = table(self._sitting.memory)

    def stand_in(self, slot: Plugin, stand_in: object) -> None:
        """Asks `stand_in` first. Where it has no method for a decision, or returns None, the slot's class decides."""

        def ask(choice: Decision, arguments: list[Any]) -> int | None:
            method = getattr(stand_in, choice.name, None)
            answer = method(*arguments) if method else None
            return None if answer is None else int(answer)

        self._sitting.kernel.stand_in(slot, ask)

    def play(self) -> Tally:
        """Plays the game. Whatever a stand-in raises ends it, and is raised again here."""
        return self._sitting.guarded(lambda sitting: sitting.play(self.deal, 1))
