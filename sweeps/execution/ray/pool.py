"""Playing tasks on Ray. Only the driver process imports this."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Any

import ray
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from evenhand.sim.core.errors import EvenhandError
from evenhand.sim.core.tally import Tally
from evenhand.sim.core.text import Text, joined
from evenhand.sweeps.execution.packing import unpack_tally
from evenhand.sweeps.execution.schedule import Task, task_width

from . import remote
from .calls import Calls, retried_by_us
from .parcels import Parcel

_WAIT, _RECOUNT_EVERY, _STALLED_AFTER = 0.2, 2.0, 30.0
_NAMED_NODES = 5
#: More threads than this would find no work in one lesson.
_MOST_THREADS = 8
_NODE_FACTS = {"code": Text("Evenhand code"), "processor": Text("processor")}
_NO_CORES = Text("waiting for a Ray node with a core")


class RayPool:
    """`most_workers` is None for the whole cluster, however it grows and shrinks. `width` is None to suit its size."""

    overhead = 2e-3

    def __init__(self, most_workers: int | None, on_waiting: Callable[[str], None], width: int | None = None) -> None:
        ray.cloudpickle.register_pickle_by_value(remote)
        self._players = cache(partial(retried_by_us, remote.play_task))
        self._rehearse = retried_by_us(remote.rehearse)
        self._teach = retried_by_us(remote.teach_task)
        self._identity = remote.identity()
        self._most_workers, self._on_waiting, self._fixed_width = most_workers, on_waiting, width
        self._programs: dict[str, Any] = {}
        self._parcels: Sequence[Parcel] = ()
        self._out: Calls[Task] = Calls()
        self._are_workers_started = False
        self._heard_at = time.monotonic()
        self._count_cores()

    @property
    def workers(self) -> int:
        return max(min(sum(node // self.width for node in self._nodes), self._allowed // self.width), 1)

    @property
    def _cores(self) -> int:
        return sum(self._nodes)

    @property
    def _allowed(self) -> int:
        """The cores that may be used."""
        return max(min(self._cores, self._most_workers or self._cores), 1)

    @property
    def room(self) -> int:
        # A task queued behind each running one hides the round trip, and shows an autoscaler that there is more to do.
        if self._most_workers and self._most_workers < self._cores:
            return self.workers
        return 2 * self.workers

    def check_nodes(self) -> None:
        """Refuses the cluster if any node that could play differs from this machine."""
        ask = retried_by_us(remote.objection)
        objections = [found for found in self._on_each_node(ask, self._identity) if found]
        if objections:
            raise _refusal(objections)

    def load(self, parcels: Sequence[Parcel], programs: Sequence[Parcel]) -> None:
        """Takes a batch's parcels. Each node links the new programs now, so that none of it counts as playing."""
        self._parcels = parcels
        if programs:
            self._programs |= {key: ray.put(content) for key, content in programs}
            samples = {parcel.program_key: number for number, parcel in enumerate(parcels)}
            rehearsal = self._arguments([(samples[key], 0, 0) for key, _ in programs])
            self._await_cores(rehearsal)
            for answer in self._on_each_node(self._rehearse, 0, *rehearsal):
                _checked(answer)
            if not self._are_workers_started:
                self._start_workers(rehearsal)
        self._heard_at = time.monotonic()

    def teach(self, lessons: Sequence[Parcel], programs: Sequence[Parcel]) -> Iterator[tuple[int, bytes]]:
        """Each lesson's number and outcome, as it ends. A lesson stays on one node, and takes its share of cores."""
        self._programs |= {key: ray.put(content) for key, content in programs}
        threads = max(min(self._allowed // len(lessons), max(_cores_by_node(), default=1), _MOST_THREADS), 1)
        waiting = list(enumerate(lessons))[::-1]
        out: Calls[int] = Calls()
        while waiting or out:
            while waiting and len(out) * threads < self._allowed:
                number, (key, content) = waiting.pop()
                task = self._teach.options(num_cpus=threads)
                out.make(number, task, self._identity, content, threads, key, self._programs[key])
            answers = out.answers(_WAIT)
            self._keep_watch(has_heard=bool(answers))
            for number, answer in answers:
                yield number, _unless_failed(answer)

    def submit(self, task: Task) -> None:
        self._out.make(task, self._players(self.width), *self._arguments(task))

    def collect(self) -> list[tuple[Task, list[Tally]]]:
        answers = self._out.answers(_WAIT)
        self._keep_watch(has_heard=bool(answers))
        return [(task, _checked(answer)) for task, answer in answers]

    def _arguments(self, chunks: Sequence[tuple[int, int, int]]) -> tuple[Any, ...]:
        keys = list({self._parcels[workload].program_key for workload, _, _ in chunks})
        contents = [(self._parcels[workload].content, first, deals) for workload, first, deals in chunks]
        return self._identity, contents, self.width, keys, *(self._programs[key] for key in keys)

    def _on_each_node(self, function: Any, *arguments: Any) -> list[Any]:
        """Needs no free core, so a busy node does not hold it up. A node that dies meanwhile is passed over."""
        nodes = [node["NodeID"] for node in ray.nodes() if node["Alive"] and node["Resources"].get("CPU", 0) >= 1]
        out: Calls[str] = Calls()
        for node in nodes:
            place = NodeAffinitySchedulingStrategy(node, soft=True)
            out.make(node, function.options(num_cpus=0, scheduling_strategy=place), *arguments)
        answers: dict[str, Any] = {}
        while out:
            answers.update(out.answers(_WAIT))
        return [answers[node] for node in nodes]

    def _await_cores(self, rehearsal: tuple[Any, ...]) -> None:
        """A task that has nowhere to run is what makes an autoscaler add the first node."""
        demand = [] if self._cores else [self._rehearse.remote(0, *rehearsal)]
        while demand and not ray.wait(demand, timeout=_RECOUNT_EVERY, fetch_local=False)[0]:
            self._on_waiting(_NO_CORES)
        if demand:
            self._count_cores()

    def _start_workers(self, rehearsal: tuple[Any, ...]) -> None:
        """Tasks that find no worker make Ray start one. Other jobs may hold the cores, so the wait is limited."""
        self._are_workers_started = True
        greetings = [self._rehearse.remote(_WAIT, *rehearsal) for _ in range(self.workers)]
        ray.wait(greetings, num_returns=len(greetings), timeout=_STALLED_AFTER / 3, fetch_local=False)

    def _count_cores(self) -> None:
        self._nodes, self._counted_at = _cores_by_node(), time.monotonic()
        self.width = self._fixed_width or task_width(self._nodes, self._allowed)

    def _keep_watch(self, *, has_heard: bool) -> None:
        now = time.monotonic()
        is_stalled = now - self._heard_at > _STALLED_AFTER
        if has_heard:
            self._heard_at = now
            self._on_waiting("")
        if now - self._counted_at > _RECOUNT_EVERY:
            self._count_cores()
            if not has_heard and not self._cores:
                self._on_waiting(_NO_CORES)
            elif not has_heard and is_stalled:
                self._on_waiting(Text("waiting for Ray's workers"))


def _cores_by_node() -> list[int]:
    return [int(node["Resources"].get("CPU", 0)) for node in ray.nodes() if node["Alive"]]


def _checked(answer: Any) -> list[Tally]:
    return [unpack_tally(content) for content in _unless_failed(answer)]


def _unless_failed(answer: Any) -> Any:
    if isinstance(answer, dict):
        raise _refusal([answer])
    if isinstance(answer, EvenhandError):
        raise answer
    return answer


def _refusal(objections: list[dict[str, Any]]) -> EvenhandError:
    lines = [_objection(**objection) for objection in objections[:_NAMED_NODES]]
    if len(objections) > _NAMED_NODES:
        lines.append(Text("So do {count} more.", count=len(objections) - _NAMED_NODES))
    lines.append(Text("Install the same Evenhand on every node, and use x86-64 or ARM64 processors."))
    return EvenhandError(joined("\n", lines))


def _objection(node: str, differences: list[tuple[str, str, str]]) -> Text:
    parts = [
        Text("{what} {there} there, {here} here", what=_NODE_FACTS.get(what, what), there=there, here=here)
        for what, there, here in differences
    ]
    listed = joined(Text.verbatim("; ", "；"), parts)
    return Text("The Ray node {node} differs from this machine: {differences}.", node=node, differences=listed)
