"""Playing in this process. A kernel releases the GIL, so threads use every core."""

import contextlib
import itertools
import operator
import threading
import time
from collections.abc import Sequence
from functools import reduce
from queue import Empty, SimpleQueue
from typing import NamedTuple

from evenhand.sim.core.game import Playable
from evenhand.sim.core.tally import BLOCKS, Tally

from .schedule import Chunk, Task

_WAIT, _WIND_DOWN = 0.2, 2.0
#: A smaller part of a chunk would be mostly the cost of laying its table.
_FEWEST_DEALS = 32


class CallingThread:
    """A pool with no thread of its own, so that a debugger and Ctrl-C reach the code that plays."""

    workers, width, room, overhead = 1, 1, 1, 1e-2

    def __init__(self, playables: Sequence[Playable]) -> None:
        self._playables = playables
        self._task: Task = ()

    def submit(self, task: Task) -> None:
        self._task = task

    def collect(self) -> list[tuple[Task, list[Tally]]]:
        return [(self._task, [self._playables[workload].play(first, deals) for workload, first, deals in self._task])]

    def close(self) -> None:
        """There is no thread to stop."""


class Threads:
    """A pool for one batch. Its threads are daemons, since a user's strategy may never let one go."""

    width, overhead = 1, 1e-4

    def __init__(self, workers: int, playables: Sequence["Playable | _Share"]) -> None:
        self.workers, self.room = workers, 2 * workers
        self._playables = playables
        self._tasks: SimpleQueue[Task | None] = SimpleQueue()
        self._answers: SimpleQueue[tuple[Task, list[Tally]] | BaseException] = SimpleQueue()
        self._threads: list[threading.Thread] = []
        self._is_closed = False

    def submit(self, task: Task) -> None:
        self._tasks.put(task)
        if len(self._threads) < self.workers:
            thread = threading.Thread(target=self._work, name="evenhand-player", daemon=True)
            thread.start()
            self._threads.append(thread)

    def collect(self) -> list[tuple[Task, list[Tally]]]:
        try:
            answer = self._answers.get(timeout=_WAIT)
        except Empty:
            return []
        if isinstance(answer, BaseException):
            raise answer
        return [answer]

    def close(self) -> None:
        self._is_closed = True
        for _ in self._threads:
            self._tasks.put(None)
        deadline = time.monotonic() + _WIND_DOWN
        for thread in self._threads:
            thread.join(max(deadline - time.monotonic(), 0))

    def _work(self) -> None:
        while (task := self._tasks.get()) is not None and not self._is_closed:
            try:
                self._answers.put(
                    (task, [self._playables[workload].play(first, deals) for workload, first, deals in task])
                )
            # Polars raises a KeyboardInterrupt in whichever thread is using it.
            except BaseException as error:
                self._answers.put(error)
                return


def play_shared(task: Task, playables: Sequence[Playable], threads: int) -> list[Tally]:
    """A tally for each of the task's chunks, with every chunk shared out among so many threads."""
    if threads == 1:
        return [playables[workload].play(first, deals) for workload, first, deals in task]
    shares = [[_Share(playables[chunk.workload], blocks) for blocks in _blocks(chunk, threads)] for chunk in task]
    parts = [(share, chunk) for chunk, own in zip(task, shares, strict=True) for share in own]
    tallies: dict[int, Tally] = {}
    with contextlib.closing(Threads(threads, [share for share, _ in parts])) as pool:
        for number, (_, chunk) in enumerate(parts):
            pool.submit((chunk._replace(workload=number),))
        while len(tallies) < len(parts):
            tallies |= {played.workload: tally for (played,), (tally,) in pool.collect()}
    in_order = map(tallies.pop, range(len(parts)))
    return [reduce(operator.add, itertools.islice(in_order, len(own))) for own in shares]


class _Share(NamedTuple):
    """Some blocks of whatever deals are played. Each block costs a call from Python, so threads take whole ones."""

    playable: Playable
    #: By their places among the first deals.
    blocks: range

    def play(self, first_deal: int, deals: int) -> Tally:
        return self.playable.play(first_deal + self.blocks.start, deals - self.blocks.start, blocks=len(self.blocks))


def _blocks(chunk: Chunk, threads: int) -> list[range]:
    blocks, count = min(chunk.deals, BLOCKS), min(max(chunk.deals // _FEWEST_DEALS, 1), threads)
    return [range(blocks * number // count, blocks * (number + 1) // count) for number in range(count)]
