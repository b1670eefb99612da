"""How play scales: two Ray workers against one, what a driver can feed, and a billion games against a tenth.

python benchmarks/scaling.py [--games 1e9] [--only workers|driver|long]
"""

import argparse
import contextlib
import heapq
import json
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import psutil
from cases import FIRST, SECOND, YARDSTICK

from evenhand.sim.core.game import Match
from evenhand.sim.core.tally import BLOCKS, Tally
from evenhand.sweeps.config.games import load_game
from evenhand.sweeps.config.players import read_player
from evenhand.sweeps.execution.ray.pool import RayPool
from evenhand.sweeps.execution.runner import MAX_WORKERS, Request, Runner
from evenhand.sweeps.execution.schedule import Chunk, Scheduler, Task, Workload, task_width
from evenhand.sweeps.execution.threads import play_shared

PLAYERS = FIRST, SECOND
BUSY, NODE_CORES, LARGE = 0.9, 32, 1024
#: The batches for which `cores_fed` is asked: seconds of play for each core, and the number of requests.
BATCHES = ((60.0, 1), (60.0, 1000), (8.0, 64), (2.0, 16))


def yardstick(**changes: int) -> Match:
    game = load_game("duel")
    return game.match(YARDSTICK | changes, [read_player(game, spec) for spec in PLAYERS])


@dataclass(frozen=True)
class Speedup:
    #: Games per second.
    one_worker: float
    two_workers: float

    @property
    def ratio(self) -> float:
        return self.two_workers / self.one_worker


def two_workers_against_one(games: int = 20_000_000) -> Speedup:
    """The same games on an embedded Ray of one worker, then of two. The tallies must be equal."""
    match, speeds, tallies = yardstick(), [], []
    for workers in (1, 2):
        with Runner(workers=workers, address="local") as runner:
            tallies += runner.play([Request(match, match.deals_for(games))])
        speeds.append(runner.games_played / runner.seconds_playing)
    if tallies[0] != tallies[1]:
        raise AssertionError("one worker and two played different games")
    return Speedup(*speeds)


@dataclass(frozen=True)
class DriverCost:
    """Processor seconds. Ray's own scheduler and control store are other processes, and are not counted."""

    #: To hand out one task and add up its answer.
    per_task: float
    #: To pack one request and take back its tally, beyond its tasks. No game is played meanwhile.
    per_request: float
    #: On a worker, and by the clock: for each core's part of a chunk. The model has all the task's cores wait for it.
    per_part: float


def driver_cost(tasks: int = 2000, requests: int = 1000) -> DriverCost:
    """Tasks so short, and requests so small, that little but their overhead is left."""
    match = yardstick()
    candidates = [yardstick(chips=4 + number) for number in range(requests)]
    with Runner(workers=2, address="local", task_seconds=1e-9) as runner:
        runner.expect([match, *candidates], 10**9)
        runner.play([Request(match, 200)])

        def cost(batch: Sequence[Request]) -> tuple[float, int]:
            spent, ran = time.process_time() + runner.driver_seconds, runner.tasks_run
            runner.play(batch)
            return time.process_time() + runner.driver_seconds - spent, runner.tasks_run - ran

        seconds, ran = cost([Request(match, tasks)])
        per_task = seconds / ran
        seconds, ran = cost([Request(candidate, 1) for candidate in candidates])
    return DriverCost(per_task, (seconds - ran * per_task) / requests, part_cost())


def part_cost(threads: int = 8, rounds: int = 20) -> float:
    """The games are so few that little else is left."""
    match = yardstick()
    playables = match.game.prepare([match], 10**9)
    playables[0].play(0, 0)
    started = time.perf_counter()
    for _ in range(rounds):
        play_shared((Chunk(0, 0, 2 * BLOCKS),), playables, threads)
    return (time.perf_counter() - started) / (rounds * threads)


class _ModelCluster:
    """Cores on a clock of their own, fed by a driver that does one thing at a time. A deal takes a microsecond."""

    overhead, pace = RayPool.overhead, 1e-6

    def __init__(self, cores: int, cost: DriverCost, width: int | None = None) -> None:
        self.width = width or task_width([NODE_CORES] * -(-cores // NODE_CORES), cores)
        self.workers, self.room, self.now = cores // self.width, 2 * (cores // self.width), 0.0
        self._half, self._per_chunk = cost.per_task / 2, self.width * cost.per_part
        self._free_at = [0.0] * self.workers
        self._out: list[tuple[float, Task]] = []

    def submit(self, task: Task) -> None:
        self.now += self._half
        seconds = sum(self.pace * piece.deals / self.width + self._per_chunk for piece in task)
        ends = max(heapq.heappop(self._free_at), self.now) + seconds
        heapq.heappush(self._free_at, ends)
        heapq.heappush(self._out, (ends, task))

    def collect(self) -> list[tuple[Task, list[Tally]]]:
        ends, task = heapq.heappop(self._out)
        self.now = max(self.now, ends) + self._half
        return [(task, [Tally((), np.zeros(0, np.int64), {}, self.pace * piece.deals) for piece in task])]


def busy_share(cost: DriverCost, cores: int, seconds: float, requests: int, width: int | None = None) -> float:
    """A model: the real scheduler, paying the measured costs, on a batch that is `seconds` of play for each core."""
    scheduler, cluster = Scheduler(), _ModelCluster(cores, cost, width)
    # An earlier batch has shown the scheduler the pace, as all but the first of a sweep find it.
    scheduler.run([Workload(0, 10_000, 2, "")], _ModelCluster(1, DriverCost(0, 0, 0)), lambda _: None, lambda *_: None)
    jobs = [Workload(0, round(cores * seconds / requests / cluster.pace), 2, "")] * requests
    scheduler.run(jobs, cluster, lambda _: None, lambda *_: None)
    return seconds / (cluster.now + requests * cost.per_request)


def cores_fed(cost: DriverCost, seconds: float = 60.0, requests: int = 1) -> int:
    """The most cores, in whole nodes, up to which the model stays 90% busy. It stops at the limit on workers."""
    fed, cores = 0, NODE_CORES
    while cores <= MAX_WORKERS and busy_share(cost, cores, seconds, requests) >= BUSY:
        fed, cores = cores, cores + NODE_CORES * max(cores // NODE_CORES // 20, 1)
    return fed


@dataclass(frozen=True)
class LongRun:
    games: int
    seconds: float
    #: The peak, over the run, of the memory of all its processes together, each shared page counted once.
    peak_megabytes: float


def long_run(games: int, workers: int | None = None) -> LongRun:
    """`evenhand play` of the yardstick on an embedded Ray, as a user would run it."""
    words = ["play", "duel", "--games", str(games), "--ray", "local", "--json"]
    words += [f"--set={key}={value}" for key, value in YARDSTICK.items()] + [f"--player={spec}" for spec in PLAYERS]
    words += [f"--workers={workers}"] if workers else []
    peak, out = 0, None
    with psutil.Popen([sys.executable, "-m", "evenhand", *words], stdout=subprocess.PIPE) as run:
        while out is None:
            peak = max(peak, _memory(run))
            with contextlib.suppress(subprocess.TimeoutExpired):
                out, _ = run.communicate(timeout=1)
    played = json.loads(out)
    return LongRun(played["games"], played["seconds"], peak / 1e6)


def long_against_tenth(games: int = 10**9) -> tuple[LongRun, LongRun]:
    """The tenth, then the whole. The program is linked first, so that neither peak is the linker's."""
    match = yardstick()
    with Runner(workers=1) as runner:
        runner.expect([match], games)
    return long_run(games // 10), long_run(games)


def _memory(run: psutil.Process) -> int:
    total = 0
    with contextlib.suppress(psutil.Error):
        for process in [run, *run.children(recursive=True)]:
            with contextlib.suppress(psutil.Error):
                memory = process.memory_full_info()
                total += getattr(memory, "pss", memory.uss)
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=float, default=1e9, help="the long run; the two workers play a fiftieth of it")
    parser.add_argument("--only", choices=("workers", "driver", "long"))
    args = parser.parse_args()
    if args.only in (None, "workers"):
        speed = two_workers_against_one(int(args.games) // 50)
        print(
            f"Ray workers: one {speed.one_worker:,.0f} games/s, two {speed.two_workers:,.0f}: {speed.ratio:.2f} times"
        )
    if args.only in (None, "driver"):
        cost = driver_cost()
        print(f"Driver: {cost.per_task * 1e3:.2f} ms a task, {cost.per_request * 1e3:.2f} ms a request")
        print(f"Worker: {cost.per_part * 1e3:.2f} ms for each core's part of a task")
        for seconds, requests in BATCHES:
            cores = cores_fed(cost, seconds, requests)
            wide, narrow = (busy_share(cost, LARGE, seconds, requests, width) for width in (None, 1))
            print(f"  modelled, {seconds:g} s a core in {requests:,} requests: {cores:,} cores {BUSY:.0%} busy")
            print(f"    {LARGE:,} cores are {wide:.0%} busy, and would be {narrow:.0%} with tasks of one core")
    if args.only in (None, "long"):
        tenth, whole = long_against_tenth(int(args.games))
        for run in (tenth, whole):
            print(f"{run.games:,} games: {run.seconds:,.1f} s, peak memory {run.peak_megabytes:,.0f} MB")
        longer, larger = whole.seconds / tenth.seconds, whole.peak_megabytes / tenth.peak_megabytes
        print(f"  time {longer:.2f} times, memory {larger:.2f} times")


if __name__ == "__main__":
    main()
