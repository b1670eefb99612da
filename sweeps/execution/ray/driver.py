"""The Ray driver, in a process of its own.

Ray reads its settings from the environment at import, takes over signals, and ends the process when it loses its
cluster. Kept apart, it can do none of that to the user's program. This process also outlives a run that is killed
outright, for just long enough to clear up.
"""

import contextlib
import logging
import os
import pickle
import sys
import threading
import time
import traceback
from functools import partial
from queue import SimpleQueue
from typing import IO, Any, NoReturn

import psutil

from evenhand.sim.core.errors import EvenhandError
from evenhand.sim.core.tally import Tally
from evenhand.sim.core.text import Text
from evenhand.sweeps.execution.packing import pack_tally
from evenhand.sweeps.execution.schedule import Scheduler

from . import local
from .addresses import JOINING
from .messages import (
    Advanced,
    Batch,
    Connected,
    Connecting,
    Finished,
    Lessons,
    Start,
    Tallied,
    Taught,
    Waiting,
    listen,
    send,
)

_OBJECT_STORE, _OBJECT_STORE_PER_WORKER = 200 << 20, 16 << 20
_TELL_EVERY, _GOODBYE_TIME = 0.1, 3.0


class _Driver:
    def __init__(self, start: Start, to_run: IO[bytes]) -> None:
        self._start, self._tell = start, partial(send, to_run)
        self._scheduler = Scheduler(start.task_seconds)
        self._reason = ""
        self._untold, self._told_at = 0, 0.0

    def serve(self, batches: "SimpleQueue[Any]") -> None:
        try:
            self._connect()
            while True:
                batch = batches.get()
                if isinstance(batch, Lessons):
                    self._teach(batch)
                else:
                    self._play(batch)
        except EvenhandError as error:
            self._tell(error)
        except Exception as error:
            traceback.print_exc()
            self._tell(
                EvenhandError(Text("Ray failed with {kind}: {error}", kind=type(error).__name__, error=str(error)))
            )

    def _connect(self) -> None:
        import ray

        from .pool import RayPool

        start = self._start
        self._tell(Connecting())
        own = {
            "num_cpus": start.workers,
            "num_gpus": 0,
            "include_dashboard": False,
            "object_store_memory": _OBJECT_STORE + _OBJECT_STORE_PER_WORKER * (start.workers or 0),
            # Ray opens its folder to every user, so it gets one inside ours.
            "_temp_dir": os.path.join(start.folder, "ray"),
        }
        try:
            ray.init(
                start.address or "local",
                logging_level=logging.ERROR,
                log_to_driver=False,
                **({} if start.address else own),
            )
        except Exception as error:
            traceback.print_exc()
            raise EvenhandError(_why_not(start.address, error)) from None
        if start.address:
            self._tell(Connected())
        self._pool = RayPool(start.workers, self._wait_for, start.task_width)
        self._pool.check_nodes()
        # Our own Ray has started only once a worker has answered. A busy cluster may take any time over that.
        if not start.address:
            self._tell(Connected())

    def _play(self, batch: Batch) -> None:
        self._pool.load(batch.parcels, batch.programs)
        self._reason = ""
        self._tell(Waiting(""))
        started, spent, tasks = time.perf_counter(), time.process_time(), self._scheduler.tasks_run
        self._scheduler.run(batch.workloads, self._pool, self._advance, self._hand_over)
        self._advance(0, is_last=True)
        seconds, spent = time.perf_counter() - started, time.process_time() - spent
        self._tell(Finished(seconds, self._scheduler.tasks_run - tasks, spent))

    def _teach(self, lessons: Lessons) -> None:
        self._reason = ""
        self._tell(Waiting(""))
        started, spent = time.perf_counter(), time.process_time()
        for number, outcome in self._pool.teach(lessons.parcels, lessons.programs):
            self._tell(Taught(number, outcome))
            self._advance(lessons.games[number], is_last=True)
        self._tell(Finished(time.perf_counter() - started, len(lessons.parcels), time.process_time() - spent))

    def _hand_over(self, workload: int, tally: Tally) -> None:
        self._tell(Tallied(workload, pack_tally(tally, compress=False)))

    def _advance(self, games: int, *, is_last: bool = False) -> None:
        self._untold += games
        if is_last or time.monotonic() - self._told_at > _TELL_EVERY:
            self._tell(Advanced(self._untold))
            self._untold, self._told_at = 0, time.monotonic()

    def _wait_for(self, reason: str) -> None:
        if reason != self._reason:
            self._reason = reason
            self._tell(Waiting(reason))


def _why_not(address: str | None, error: Exception) -> Text:
    reason = " ".join(str(error).split()) or type(error).__name__
    if address is None:
        return Text.verbatim(reason)
    if "Version mismatch" in reason:
        return Text(
            "Cannot join the Ray cluster at {address}: {reason}\nInstall the cluster's versions of Ray and Python "
            "here. With ray://, Python may differ in its last number.",
            address=address,
            reason=reason,
        )
    if "Authentication" in type(error).__name__ or "UNAUTHENTICATED" in reason:
        return Text(
            "The Ray cluster at {address} and this machine do not share a token. Put the cluster's token in "
            "RAY_AUTH_TOKEN, or its file in RAY_AUTH_TOKEN_PATH. If it has none, set RAY_AUTH_MODE=disabled.",
            address=address,
        )
    return Text(
        "Cannot join the Ray cluster at {address}: {reason}\n{how}", address=address, reason=reason, how=JOINING
    )


def main() -> None:
    """Hears the run on standard input and answers on standard output, until the run closes them or dies."""
    from_run, to_run = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Ray's processes inherit the standard streams, and must neither write to the run nor keep its pipes open.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    start: Start = pickle.load(from_run)
    # Ray puts the working folder on its workers' import path, where a user's files could shadow any module.
    os.chdir(start.folder)
    batches: SimpleQueue[Any] = SimpleQueue()
    ended = threading.Event()
    listen(from_run, batches.put, ended.set)
    clearing = threading.Thread(target=_clear_up, args=(start, ended))
    clearing.start()
    with contextlib.suppress(OSError):
        _Driver(start, to_run).serve(batches)
    clearing.join()


def _clear_up(start: Start, ended: threading.Event) -> NoReturn:
    # A child that the run forked may hold the pipe open, so the run itself is watched too.
    while not ended.wait(1) and psutil.pid_exists(start.run):
        pass
    try:
        if start.address is None:
            local.clear_up_from_within(start.folder)
        else:
            if shutdown := getattr(sys.modules.get("ray"), "shutdown", None):
                goodbye = threading.Thread(target=shutdown, daemon=True)
                goodbye.start()
                goodbye.join(_GOODBYE_TIME)
            local.remove_from_within(start.folder, start.run)
    finally:
        os._exit(0)
