"""Cutting requests into tasks of about the right duration, and adding their tallies up again.

Tallies are integers kept by block, so no choice made here can change a result.
"""

import math
from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from evenhand.sim.core.tally import Tally

#: The first chunk of a kind of match, played to learn how long its deals take.
_PROBE_DEALS = 32
#: A task's answer has a tally for each chunk, so this bounds its size.
_MOST_CHUNKS = 32
#: Each task takes this share of a worker's part of what is left, so that all workers finish together.
_SHARE = 1 / 3
#: Tasks stay between these numbers of seconds, unless there are too many workers to feed that often.
_SHORTEST, _LONGEST = 0.02, 0.5
#: A task also lasts at least this many times what it costs to hand out.
_LEAST_PAYLOAD = 20
#: Earlier timings count for this much beside each new one.
_MEMORY = 0.7
#: Wider tasks cost the driver less and a worker more. The two balance at about so many cores for each width squared.
_CORES_FOR_WIDTH = 12
#: Tasks of a width must be able to fill this share of the cores.
_LEAST_USED = 0.97
#: Each divides the blocks of a tally evenly.
_WIDTHS = (16, 8, 4, 2)


@dataclass(frozen=True)
class Workload:
    """A request, as much of it as scheduling needs."""

    first_deal: int
    deals: int
    #: With any replays.
    games_per_deal: int
    #: Workloads of one kind are expected to play at about the same pace.
    kind: str


class Chunk(NamedTuple):
    workload: int
    first_deal: int
    deals: int


Task = tuple[Chunk, ...]


class Pool(Protocol):
    """Somewhere to play tasks."""

    @property
    def workers(self) -> int:
        """How many tasks can be played at once."""

    @property
    def width(self) -> int:
        """How many cores share each task."""

    @property
    def room(self) -> int:
        """How many tasks may be out at once."""

    @property
    def overhead(self) -> float:
        """About how many seconds it takes to hand out a task and take in its answer."""

    def submit(self, task: Task) -> None: ...

    def collect(self) -> Iterable[tuple[Task, Sequence[Tally]]]:
        """The tasks that have finished, after waiting a moment if there are none."""


def task_width(nodes: Sequence[int], cores: int) -> int:
    """How many cores each task should have, when so many `cores` are to be used on nodes of these sizes.

    The driver's cost is by the task, so on a large cluster a task is shared among several cores of one node.
    """
    for width in _WIDTHS:
        usable = min(sum(node // width for node in nodes), cores // width) * width
        if cores >= _CORES_FOR_WIDTH * width**2 and usable >= _LEAST_USED * cores:
            return width
    return 1


@dataclass
class _Pace:
    seconds: float = 0.0
    deals: float = 0.0

    def add(self, seconds: float, deals: int) -> None:
        self.seconds, self.deals = self.seconds * _MEMORY + seconds, self.deals * _MEMORY + deals

    @property
    def per_deal(self) -> float:
        # Some clocks tick too slowly to time a short chunk.
        return max(self.seconds, 1e-3) / self.deals


class Scheduler:
    """Plays batch after batch, and remembers how fast each kind of match is.

    `task_seconds` fixes the duration that tasks aim for.
    """

    def __init__(self, task_seconds: float | None = None) -> None:
        self.tasks_run = 0
        self._task_seconds = task_seconds
        self._paces: dict[str, _Pace] = {}

    def run(
        self,
        workloads: Sequence[Workload],
        pool: Pool,
        on_games: Callable[[int], None],
        on_done: Callable[[int, Tally], None],
    ) -> None:
        backlog, out = _Backlog(workloads, self._paces), 0
        while backlog.waiting or out:
            while backlog.waiting and out < pool.room:
                pool.submit(backlog.cut(pool.width * (self._task_seconds or backlog.task_seconds(pool))))
                out += 1
            games = 0
            for task, tallies in pool.collect():
                out -= 1
                self.tasks_run += 1
                for chunk, tally in zip(task, tallies, strict=True):
                    games += chunk.deals * workloads[chunk.workload].games_per_deal
                    if (whole := backlog.add(chunk, tally)) is not None:
                        on_done(chunk.workload, whole)
            on_games(games)


class _Backlog:
    def __init__(self, workloads: Sequence[Workload], paces: dict[str, _Pace]) -> None:
        self.waiting = deque(range(len(workloads)))
        self._jobs, self._paces = workloads, paces
        self._uncut = [workload.deals for workload in workloads]
        self._unplayed = list(self._uncut)
        self._uncut_by_kind: Counter[str] = Counter()
        for workload in workloads:
            self._uncut_by_kind[workload.kind] += workload.deals
        self._own_paces: dict[int, _Pace] = {}
        self._sums: dict[int, Tally] = {}
        self._most_work = 0.0

    def task_seconds(self, pool: Pool) -> float:
        timed = [(deals, self._paces[kind]) for kind, deals in self._uncut_by_kind.items() if kind in self._paces]
        work = sum(deals * pace.per_deal for deals, pace in timed) / pool.width
        self._most_work = max(self._most_work, work)
        one_round = pool.workers * pool.overhead
        # With little work for many workers, handing out n tasks and playing the last is quickest at this length.
        quickest = min(one_round, math.sqrt(self._most_work * pool.overhead))
        # Each of a task's cores lays its own tables, one after another, so a wide task must last longer.
        shortest = max(_SHORTEST * pool.width, _LEAST_PAYLOAD * pool.overhead, quickest)
        return min(max(work / pool.workers * _SHARE, shortest), max(_LONGEST * pool.width, 4 * one_round))

    def cut(self, seconds: float) -> Task:
        """The next task, of so much processor time: several small workloads, or a part of a big one."""
        chunks: list[Chunk] = []
        while self.waiting and seconds > 0 and len(chunks) < _MOST_CHUNKS:
            number = self.waiting[0]
            pace = self._own_paces.get(number) or self._paces.get(self._jobs[number].kind)
            if pace is None:
                chunks.append(self._take(number, _PROBE_DEALS))
                # Other workloads go first while this one's pace is being timed.
                if self._uncut[number]:
                    self.waiting.rotate(-1)
                break
            chunks.append(self._take(number, math.ceil(seconds / pace.per_deal)))
            if self._uncut[number]:
                break
            seconds -= chunks[-1].deals * pace.per_deal
        return tuple(chunks)

    def add(self, chunk: Chunk, tally: Tally) -> Tally | None:
        """The workload's whole tally, if this was its last chunk."""
        number = chunk.workload
        if chunk.deals:
            self._paces.setdefault(self._jobs[number].kind, _Pace()).add(tally.seconds, chunk.deals)
        if chunk.deals > _PROBE_DEALS:
            self._own_paces.setdefault(number, _Pace()).add(tally.seconds, chunk.deals)
        self._sums[number] = self._sums[number] + tally if number in self._sums else tally
        self._unplayed[number] -= chunk.deals
        return None if self._unplayed[number] else self._sums.pop(number)

    def _take(self, number: int, deals: int) -> Chunk:
        workload, uncut = self._jobs[number], self._uncut[number]
        deals = min(deals, uncut)
        self._uncut[number] -= deals
        self._uncut_by_kind[workload.kind] -= deals
        if deals == uncut:
            self.waiting.popleft()
        return Chunk(number, workload.first_deal + workload.deals - uncut, deals)
