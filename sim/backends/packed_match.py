"""A match packed for a backend: plays any range of deals, or one game with Python standing in."""

import contextlib
import os
import threading
import time
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from evenhand.sim.authoring.layout import WORD, Struct
from evenhand.sim.authoring.plugin import Decision, Plugin
from evenhand.sim.core.batch import Run
from evenhand.sim.core.columns import Collector
from evenhand.sim.core.errors import PluginError
from evenhand.sim.core.tally import BLOCKS, Integers, Tally
from evenhand.sim.core.text import Text, joined
from evenhand.sim.core.values import about, read_number

from .annex import AnnexPlan
from .blame import Occupant, blame
from .kernel import Executable, Fault

#: Seconds that one decision of a user's code may take, unless EVENHAND_PATIENCE says otherwise.
PATIENCE = 20.0
_PAGE = 4096
_MOMENT, _TIMED_SECONDS = 0.1, 0.004
T = TypeVar("T")


@dataclass(frozen=True)
class TableImage:
    """The table under one seating, before the first deal."""

    compressed: bytes
    occupants: tuple[Occupant, ...]
    collector: Collector
    annex: AnnexPlan

    def is_laid_like(self, other: "TableImage") -> bool:
        return self.compressed == other.compressed and self.annex == other.annex


@dataclass(frozen=True)
class PackedMatch:
    program: Executable
    #: One for each of the match's seatings.
    images: tuple[TableImage, ...]
    run_at: int
    #: The command that replays a game of this match, up to its index.
    replay_command: str
    #: The file and line of the game's rules, if a user wrote them.
    rules_place: tuple[str, int] | None = None

    @property
    def is_interpreted(self) -> bool:
        return self.program.is_interpreted

    def play(self, first_deal: int, deals: int, *, blocks: int = BLOCKS) -> Tally:
        tallies = []
        for number, collectors in self._distinct().items():
            work = partial(TableInstance.play_for, collectors=collectors, first=first_deal, deals=deals, blocks=blocks)
            tallies += TableInstance(self, number).guarded(work)
        return sum(tallies[1:], tallies[0])

    def pace(self) -> float:
        """About how many seconds it takes for each of its games, from a few milliseconds of play."""
        seconds = [TableInstance(self, number).guarded(TableInstance.pace) for number in self._distinct()]
        return sum(seconds) / len(self.images)

    def _distinct(self) -> dict[int, list[Collector]]:
        """The seatings that have to be played, each with the collectors of all that lay the same table.

        When equal players change seats they play the very same game. A debugger is still shown each one.
        """
        groups: dict[int, list[Collector]] = {}
        for number, image in enumerate(self.images):
            twins = (first for first in groups if not self.is_interpreted and self.images[first].is_laid_like(image))
            groups.setdefault(next(twins, number), []).append(image.collector)
        return groups


class TableInstance:
    """One seating of a match, laid out in memory."""

    def __init__(self, packed: PackedMatch, number: int) -> None:
        self._packed, self._number, self._image = packed, number, packed.images[number]
        content = np.frombuffer(zlib.decompress(self._image.compressed), np.uint8)
        annex = self._image.annex
        # A store that straddles two pages is slow, so where the pages begin is not left to chance.
        block = np.zeros(annex.end + _PAGE, np.uint8)
        aligned = block[-block.ctypes.data % _PAGE :][: annex.end]
        aligned[: len(content)] = content
        for at, filling in annex.fillings:
            aligned[at : at + len(filling)] = np.frombuffer(filling, np.uint8)
        self.places = annex.places
        self.memory, self._words = aligned.data, aligned.view(np.int64)
        self.kernel = packed.program.load(self.memory)
        self._run = Run(self.memory, packed.run_at)
        #: Goes up as Python begins and ends a question, so it is odd while a person may be thinking.
        self.questions = 0
        #: Said after an error, in place of the command that replays the game.
        self.whereabouts: Callable[[], Text] | None = None
        #: What last stopped a game.
        self.fault: Fault | None = None

    def play(self, first_deal: int, deals: int, blocks: int = BLOCKS) -> Tally:
        """Plays the deals, or only those that fall in the same blocks as the first `blocks` of them."""
        return self.play_for([self._image.collector], first_deal, deals, blocks)[0]

    def play_for(self, collectors: Sequence[Collector], first: int, deals: int, blocks: int) -> list[Tally]:
        """The same, as each of the collectors tallies it."""
        started, words = time.thread_time(), self._words
        firsts, watched = range(first, first + min(deals, blocks)), np.concatenate([one.words for one in collectors])
        # The kernel never resets its counters, so each block's share is the difference of two snapshots.
        snapshots = np.zeros((len(firsts) + 1, len(watched)), np.int64)
        self._run.deal, self._run.stride, self._run.stop = first, BLOCKS, first + deals
        deal_at = (self._packed.run_at + Run.FIELDS["deal"].offset) // WORD
        self._call("set_up")
        for number, deal in enumerate(firsts, start=1):
            words[deal_at] = deal
            self._call("play_deals")
            words.take(watched, out=snapshots[number])
        shares = np.hsplit(
            np.diff(snapshots, axis=0), np.cumsum([len(one.words) for one in collectors[:-1]], dtype=int)
        )
        tallies = [self._tally(one, firsts, share) for one, share in zip(collectors, shares, strict=True)]
        return [replace(tallies[0], seconds=time.thread_time() - started), *tallies[1:]]

    def _tally(self, collector: Collector, firsts: range, shares: Integers) -> Tally:
        by_block = np.zeros((BLOCKS, len(collector.columns)), np.int64)
        by_block[np.array(firsts, np.int64) % BLOCKS] = collector.collect(shares)
        histograms: dict[str, np.ndarray] = {}
        for name, word, bins in collector.histograms:
            histograms[name] = histograms.get(name, 0) + self._words[word : word + bins]
        histograms = {name: _trimmed(bins) for name, bins in histograms.items()}
        return Tally(collector.columns, by_block, histograms)

    def pace(self) -> float:
        """About how many seconds a game takes."""
        played, seconds = 0, 0.0
        # The job may never come to a game that fails. If it does, it says what is wrong.
        with contextlib.suppress(PluginError):
            # The first game is left out, since it also brings the code and the table into memory.
            self.run(0, 1)
            started = time.thread_time()
            while seconds < _TIMED_SECONDS:
                self.run(1 + played, 1 + played)
                played, seconds = 1 + 2 * played, time.thread_time() - started
        return seconds / max(played, 1)

    def run(self, first_deal: int, deals: int) -> None:
        """Plays the deals in order and in one call, for the sake of what they leave in the annex."""
        self._run.deal, self._run.stride, self._run.stop = first_deal, 1, first_deal + deals
        self._call("set_up")
        self._call("play_deals")

    def _call(self, entry: str) -> None:
        try:
            return self.kernel.call(entry)
        except Fault as fault:
            self.fault = fault
            failure = blame(fault, self._image.occupants, self.memory, self._how_to_replay(), self._packed.rules_place)
        # Out here, so that the fault does not show in a user's traceback.
        raise failure

    def guarded(self, work: Callable[["TableInstance"], T]) -> T:
        """Does `work`, and gives up on a user's decision that never returns. Its thread then spins until exit.

        Interpreted code is not watched: it may be waiting in a debugger, and Ctrl-C shows where it is stuck.
        """
        watched = {one: Plugin(self.memory, one.at) for one in self._image.occupants if one.is_users}
        if not (watched or self._packed.rules_place) or self._packed.is_interpreted:
            return work(self)
        patience = _patience()
        outcome: list[T | BaseException] = []

        def attempt() -> None:
            try:
                outcome.append(work(self))
            except BaseException as error:
                outcome.append(error)

        thread = threading.Thread(target=attempt, daemon=True)
        thread.start()
        while thread.is_alive():
            before = {one: plugin._heartbeat for one, plugin in watched.items()}
            pulse = self._pulse(watched.values())
            questions = self.questions
            _wait(thread, patience)
            # A house rule that is waiting for a person's answer is not stuck.
            if self.questions != questions or questions % 2:
                continue
            for one, plugin in watched.items():
                if thread.is_alive() and plugin._heartbeat == before[one] and plugin._heartbeat % 2:
                    stuck = Text(
                        "{who} did not return from a decision in {seconds:g} seconds. Look for a loop that never ends.",
                        who=one.named(plugin),
                        seconds=patience,
                    )
                    raise PluginError(joined("\n", [stuck, self._how_to_replay()]))
            is_still = pulse == self._pulse(watched.values()) and self.questions % 2 == 0
            if thread.is_alive() and self._packed.rules_place and is_still:
                stuck = Text(
                    "One game did not end in {seconds:g} seconds. Look for a loop that never ends: "
                    "`evenhand check {path}` finds its line.",
                    seconds=patience,
                    path=self._packed.rules_place[0],
                )
                raise PluginError(stuck)
        if isinstance(outcome[0], BaseException):
            raise outcome[0]
        return outcome[0]

    def _pulse(self, plugins: Iterable[Plugin]) -> tuple[int, ...]:
        """Stays the same only while one game's rules are running."""
        return self._run.deal, self.questions, *(plugin._heartbeat for plugin in plugins)

    def _how_to_replay(self) -> Text:
        if self.whereabouts:
            return self.whereabouts()
        index = self._run.deal * len(self._packed.images) + self._number
        return Text("To see the game: {command} --index {index}", command=self._packed.replay_command, index=index)


def _trimmed(bins: Integers) -> Integers:
    """Without its trailing zeros. NumPy's own `trim_zeros` is much slower."""
    [filled] = (bins != 0).nonzero()
    return bins[: filled[-1] + 1 if len(filled) else 0].copy()


def _patience() -> float:
    with about("EVENHAND_PATIENCE"):
        return max(float(read_number(os.environ.get("EVENHAND_PATIENCE") or PATIENCE)), _MOMENT)


def _wait(thread: threading.Thread, seconds: float) -> None:
    """In short spells, since on Windows Ctrl-C is heard only between them."""
    deadline = time.monotonic() + seconds
    while thread.is_alive() and time.monotonic() < deadline:
        thread.join(_MOMENT)


class WatchedGame:
    """Game `index` of a match. `table` is the kernel's own memory, live while a stand-in is being asked."""

    def __init__(self, packed: PackedMatch, table: type[Struct], index: int) -> None:
        self.deal, number = divmod(index, len(packed.images))
        self._instance = TableInstance(packed, number)
        self.table: Any = table(self._instance.memory)

    @property
    def fault(self) -> Fault | None:
        """What lies behind the error that `play` raised, unless a stand-in raised it."""
        return self._instance.fault

    def stand_in(self, slot: Plugin, stand_in: object) -> None:
        """Asks `stand_in` first. Where it has no method for a decision, or returns None, the slot's class decides."""

        def ask(choice: Decision, arguments: list[Any]) -> int | None:
            method = getattr(stand_in, choice.name, None)
            self._instance.questions += 1
            answer = method(*arguments) if method else None
            self._instance.questions += 1
            return None if answer is None else int(answer)

        self._instance.kernel.stand_in(slot, ask)

    def play(self) -> Tally:
        """Plays the game. Whatever a stand-in raises ends it, and is raised again here."""
        return self._instance.guarded(lambda instance: instance.play(self.deal, 1))

    def run(self, deals: int, whereabouts: Callable[[], Text]) -> None:
        """Plays so many deals for the sake of its referee. They cannot be replayed, so an error gives `whereabouts`."""
        self._instance.whereabouts = whereabouts
        self._instance.guarded(lambda instance: instance.run(self.deal, deals))
