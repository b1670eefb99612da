"""The scheduler, against pools that only pretend to play."""

import heapq
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.sim.core.tally import Tally
from evenhand.sweeps.execution.schedule import Scheduler, Workload, task_width


def pretend(piece, seconds):
    """A tally that counts the deals and sums their numbers."""
    numbers = piece.deals * (2 * piece.first_deal + piece.deals - 1) // 2
    return Tally(("deals", "numbers"), np.array([[piece.deals, numbers]], object), {}, seconds)


class Simulated:
    """Workers on a clock of their own. The driver spends `overhead` on each task, one task at a time."""

    overhead = 1e-3

    def __init__(self, workers, paces):
        self.workers, self.width, self.room, self.paces = workers, 1, 2 * workers, paces
        self.now = self.busy = 0.0
        self.free_at, self.out, self.tasks, self.most_out = [0.0] * workers, [], [], 0

    def submit(self, task):
        self.now += self.overhead
        seconds = [piece.deals * self.paces[piece.workload] for piece in task]
        ends = max(heapq.heappop(self.free_at), self.now) + sum(seconds)
        heapq.heappush(self.free_at, ends)
        heapq.heappush(self.out, (ends, len(self.tasks), task, list(map(pretend, task, seconds))))
        self.busy += sum(seconds)
        self.tasks.append(task)
        self.most_out = max(self.most_out, len(self.out))

    def collect(self):
        ends, _, task, tallies = heapq.heappop(self.out)
        self.now = max(self.now, ends)
        return [(task, tallies)]


class Shuffled(Simulated):
    def collect(self):
        _, _, task, tallies = self.out.pop(random.Random(len(self.tasks)).randrange(len(self.out)))
        return [(task, tallies)]


def run(jobs, pool, scheduler=None):
    games, done = [], []
    (scheduler or Scheduler()).run(jobs, pool, games.append, lambda *whole: done.append(whole))
    assert sorted(number for number, _ in done) == list(range(len(jobs)))
    assert sum(games) == sum(job.deals * job.games_per_deal for job in jobs)
    return dict(done)


JOBS = st.builds(Workload, st.integers(0, 10**12), st.integers(0, 2000), st.integers(2, 6), st.sampled_from("abc"))


@given(st.lists(st.tuples(JOBS, st.sampled_from([0, 1e-7, 1e-5, 1e-3])), max_size=12), st.integers(1, 9))
def test_every_deal_is_played_once_in_whatever_order_tasks_end(paced, workers):
    jobs = [job for job, _ in paced]
    pool = Shuffled(workers, [pace for _, pace in paced])
    for number, whole in run(jobs, pool).items():
        assert whole == pretend(jobs[number], 0)
    assert pool.most_out <= pool.room


def test_small_requests_share_tasks():
    pool = Simulated(2, [1e-6] * 1000)
    run([Workload(0, 1000, 2, "a")] * 1000, pool)
    assert len(pool.tasks) < 60


def test_slow_games_come_in_tasks_short_enough_to_interrupt():
    pool = Simulated(2, [0.01])
    run([Workload(0, 10_000, 2, "a")], pool)
    assert max(piece.deals for task in pool.tasks for piece in task) <= 51


def test_a_later_batch_needs_no_probes():
    scheduler, jobs = Scheduler(), [Workload(0, 10**6, 2, "a")]
    run(jobs, Simulated(2, [1e-6]), scheduler)
    run(jobs, pool := Simulated(2, [1e-6]), scheduler)
    assert pool.tasks[0][0].deals > 10_000


@pytest.mark.parametrize(("workers", "seconds", "requests"), [(2, 2, 1), (2, 1, 16), (64, 5, 40), (1000, 60, 200)])
def test_workers_are_kept_busy(workers, seconds, requests):
    paces = [1e-6 * (1 + number % 5) for number in range(requests)]
    deals = round(workers * seconds / sum(paces))
    pool = Simulated(workers, paces)
    run([Workload(0, deals, 2, "a")] * requests, pool)
    assert pool.busy / (pool.now * workers) > 0.9


@pytest.mark.parametrize(
    ("nodes", "cores", "width"),
    [
        ([], 1, 1),
        ([32], 32, 1),
        ([32] * 2, 64, 2),
        ([32] * 32, 1024, 8),
        ([32] * 32, 40, 1),
        ([4] * 256, 1024, 4),
        ([3] * 300, 900, 1),
        ([1, *[64] * 64], 4097, 16),
    ],
)
def test_tasks_are_wide_only_on_a_large_cluster_whose_nodes_they_fit(nodes, cores, width):
    assert task_width(nodes, cores) == width
