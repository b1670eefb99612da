"""A match packed for a compiled program: plays any range of deals, in any process."""

import ctypes
import os
import threading
import time
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from evenhand.sim.authoring.plugin import Plugin
from evenhand.sim.authoring.primitives import IllegalAnswer
from evenhand.sim.core.batch import Run
from evenhand.sim.core.columns import Collector
from evenhand.sim.core.errors import EvenhandError, PluginError
from evenhand.sim.core.tally import BLOCKS, Tally

from .llvm.program import NativeError, Program

#: Seconds that one decision of a user's code may take, unless EVENHAND_PATIENCE says otherwise.
PATIENCE = 20.0
_CACHE_LINE = 64


@dataclass(frozen=True)
class Slot:
    """Where a plug-in sits, and what to call it when it is at fault."""

    at: int
    label: str
    is_users: bool
    #: For a user's class, the file and line of each decision that it makes itself, by the decision's number.
    places: tuple[tuple[int, str], ...] = ()

    def named(self, plugin: Plugin) -> str:
        place = dict(self.places).get(plugin._asked)
        return f"{self.label} ({place})" if place else self.label


@dataclass(frozen=True)
class Seating:
    #: The table before the first deal, compressed.
    image: bytes
    slots: tuple[Slot, ...]
    collector: Collector


@dataclass(frozen=True)
class Launch:
    program: Program
    seatings: tuple[Seating, ...]
    run_at: int
    #: The command that replays a game of this match, up to its index.
    replay_command: str

    def play(self, first_deal: int, deals: int) -> Tally:
        sittings = [Sitting(self, number) for number in range(len(self.seatings))]
        tallies = [sitting.guarded(lambda s: s.play(first_deal, deals)) for sitting in sittings]
        return sum(tallies[1:], tallies[0])


class Sitting:
    """One seating of a launch, laid out in memory."""

    def __init__(self, launch: Launch, number: int) -> None:
        self.launch, self.number, self.seating = launch, number, launch.seatings[number]
        image = np.frombuffer(zlib.decompress(self.seating.image), np.uint8)
        block = np.empty(len(image) + _CACHE_LINE, np.uint8)
        aligned = block[-block.ctypes.data % _CACHE_LINE :][: len(image)]
        aligned[:] = image
        self.memory, self.address, self.words = aligned.data, aligned.ctypes.data, aligned.view(np.int64)
        self.run = Run(self.memory, launch.run_at)
        self._set_up, self._play_deals = launch.program.entry("set_up"), launch.program.entry("play_deals")

    def play(self, first_deal: int, deals: int) -> Tally:
        started, collector = time.thread_time(), self.seating.collector
        firsts = range(first_deal, first_deal + min(deals, BLOCKS))
        # The kernel never resets its counters, so each block's share is the difference of two snapshots.
        snapshots = np.zeros((len(firsts) + 1, len(collector.words)), np.int64)
        self.run.stride, self.run.stop = BLOCKS, first_deal + deals
        deal = ctypes.c_int64.from_address(self.address + self.launch.run_at + Run.FIELDS["deal"].offset)
        try:
            deal.value = first_deal
            self._set_up(self.address)
            for number, first in enumerate(firsts, start=1):
                deal.value = first
                self._play_deals(self.address)
                self.words.take(collector.words, out=snapshots[number])
        except NativeError as error:
            raise self._blame(error) from None
        blocks = np.zeros((BLOCKS, len(collector.columns)), np.int64)
        blocks[np.array(firsts, np.int64) % BLOCKS] = collector.collect(np.diff(snapshots, axis=0))
        spreads: dict[str, np.ndarray] = {}
        for name, word, bins in collector.spreads:
            spreads[name] = spreads.get(name, 0) + self.words[word : word + bins]
        spreads = {name: np.trim_zeros(bins, "b").copy() for name, bins in spreads.items()}
        return Tally(collector.columns, blocks, spreads, time.thread_time() - started)

    def guarded(self, work: Callable[["Sitting"], Tally]) -> Tally:
        """Does `work`, and gives up on a user's decision that never returns. Its thread then spins until exit."""
        watched = {slot: Plugin(self.memory, slot.at) for slot in self.seating.slots if slot.is_users}
        if not watched:
            return work(self)
        outcome: list[Tally | BaseException] = []

        def attempt() -> None:
            try:
                outcome.append(work(self))
            except BaseException as error:
                outcome.append(error)

        thread = threading.Thread(target=attempt, daemon=True)
        thread.start()
        patience = float(os.environ.get("EVENHAND_PATIENCE") or PATIENCE)
        while thread.is_alive():
            before = {slot: plugin._heartbeat for slot, plugin in watched.items()}
            thread.join(patience)
            for slot, plugin in watched.items():
                if thread.is_alive() and plugin._heartbeat == before[slot] and plugin._heartbeat % 2:
                    raise PluginError(
                        f"{slot.named(plugin)} did not return from a decision in {patience:g} seconds. "
                        f"Look for a loop that never ends.\n{self._how_to_replay()}"
                    )
        if isinstance(outcome[0], BaseException):
            raise outcome[0]
        return outcome[0]

    def _blame(self, error: NativeError) -> EvenhandError:
        culprit = next((slot for slot in self.seating.slots if Plugin(self.memory, slot.at)._failed), None)
        if error.kind is IllegalAnswer and culprit:
            plugin = Plugin(self.memory, culprit.at)
            fault = error.message if "{answer" in error.message else f"answered {{answer}}, but {error.message}"
            fault = fault.replace("{answer}", str(plugin._answer))
            return PluginError(f"{culprit.named(plugin)} {fault}.\n{self._how_to_replay()}")
        what = f"{error.kind.__name__ if error.kind else 'an error'}{error.message and f' ({error.message})'}"
        where = f" at {error.place[0]}, line {error.place[1]}" if error.place else ""
        if culprit and culprit.is_users:
            # A place inside Evenhand would only mislead.
            where = "" if error.place and _is_our_file(error.place[0]) else where
            who = culprit.label if where else culprit.named(Plugin(self.memory, culprit.at))
            return PluginError(f"{who} raised {what}{where}.\n{self._how_to_replay()}")
        who = culprit.label if culprit else "The engine"
        return EvenhandError(f"{who} raised {what}{where}. This is a fault in Evenhand.\n{self._how_to_replay()}")

    def _how_to_replay(self) -> str:
        index = self.run.deal * len(self.launch.seatings) + self.number
        return f"To see the game: {self.launch.replay_command} --index {index}"


def _is_our_file(path: str) -> bool:
    return Path(path).resolve().is_relative_to(Path(__file__).resolve().parents[1])
