"""A run's side of its Ray driver: starting it, handing it batches, and making sure that it ends."""

import contextlib
import math
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Sequence
from queue import Empty, SimpleQueue
from typing import Any

from evenhand.sim.backends.llvm import cache
from evenhand.sim.core.errors import EvenhandError
from evenhand.sim.core.game import Playable
from evenhand.sim.core.tally import Tally
from evenhand.sim.core.text import Text, joined, sentences
from evenhand.sweeps.execution.packing import unpack_tally
from evenhand.sweeps.execution.progress import Progress
from evenhand.sweeps.execution.schedule import Workload
from evenhand.sweeps.execution.squeezed import for_batch

from . import local
from .addresses import JOINING
from .installed import NotStarted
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
from .parcels import Parcel, pack, pack_lesson, pack_program

#: Seconds allowed for joining a cluster whose port answers, for starting our own, and for leaving a cluster.
_JOINING_TIME, _STARTING_TIME, _LEAVING_TIME = 60.0, 120.0, 5.0
_PATH_VARIABLES = ("PYTHONPATH", "RAY_AUTH_TOKEN_PATH", "RAY_TLS_SERVER_CERT", "RAY_TLS_SERVER_KEY", "RAY_TLS_CA_CERT")
_LOG, _LOG_LINES = "driver.log", 3
_WAIT = 0.2
_ENDED = object()


class Session:
    """Starts at once and in the background. `address` is None for a Ray of our own."""

    def __init__(
        self, address: str | None, workers: int | None, task_seconds: float | None, task_width: int | None = None
    ) -> None:
        self._address = address
        self._folder = local.private_folder()
        self._program_keys: dict[Any, str] = {}
        self._inbox: SimpleQueue[object] = SimpleQueue()
        self._is_connected = False
        try:
            self._process = self._start_driver()
        except OSError:
            local.remove(self._folder)
            raise
        assert self._process.stdout
        listen(self._process.stdout, self._inbox.put, lambda: self._inbox.put(_ENDED))
        self._send(Start(address, workers, str(self._folder), task_seconds, os.getpid(), task_width))

    def _start_driver(self) -> "subprocess.Popen[bytes]":
        with (self._folder / _LOG).open("wb") as log:
            return subprocess.Popen(
                [sys.executable, "-P", "-c", f"from {__package__}.driver import main; main()"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env=self._environment(),
                **local.set_apart(),
            )

    def connect(self, progress: Progress) -> None:
        """Waits until Ray is ready. Raises `NotStarted` if a Ray of our own never is."""
        if self._is_connected:
            return
        progress.wait_for(
            Text("joining Ray at {address}", address=self._address) if self._address else Text("starting Ray")
        )
        try:
            self._await_connection()
        except EvenhandError as error:
            if self._address is None:
                raise NotStarted(error.args[0]) from None
            raise

    def play(
        self, workloads: list[Workload], playables: Sequence[Playable], progress: Progress
    ) -> tuple[list[Tally], Finished]:
        keys, programs = self._keys_of([playable.program for playable in playables])
        parcels = [pack(playable, key) for playable, key in zip(playables, keys, strict=True)]
        return self._hand_over(Batch(workloads, parcels, programs), progress)

    def learn(self, lessons: Sequence[Any], progress: Progress) -> tuple[list[Any], Finished]:
        keys, programs = self._keys_of([lesson.bouts[0].program for lesson in lessons])
        parcels = [pack_lesson(lesson, key) for lesson, key in zip(lessons, keys, strict=True)]
        return self._hand_over(Lessons(parcels, [lesson.games for lesson in lessons], programs), progress)

    def _keys_of(self, programs: Sequence[Any]) -> tuple[list[str], list[Parcel]]:
        """Each program's key, and the parcels of those that the driver does not have yet."""
        new = {
            program: pack_program(program) for program in dict.fromkeys(programs) if program not in self._program_keys
        }
        self._program_keys |= {program: parcel.program_key for program, parcel in new.items()}
        return [self._program_keys[program] for program in programs], list(new.values())

    def _hand_over(self, work: Batch | Lessons, progress: Progress) -> tuple[list[Any], Finished]:
        self.connect(progress)
        progress.wait_for(Text("loading the game on Ray's workers") if work.programs else "")
        self._send(work)
        answers: dict[int, Any] = {}
        while True:
            match self._receive():
                case Waiting(reason):
                    progress.wait_for(reason)
                case Advanced(games):
                    progress.advance(games)
                case Tallied(workload, tally):
                    answers[workload] = for_batch(unpack_tally(tally), len(work.parcels))
                case Taught(lesson, outcome):
                    answers[lesson] = pickle.loads(outcome)
                case Finished() as finished:
                    return [answers[number] for number in range(len(work.parcels))], finished

    def close(self) -> None:
        assert self._process.stdin
        try:
            with contextlib.suppress(OSError):
                self._process.stdin.close()
            deadline = time.monotonic() + (_LEAVING_TIME if self._address and self._is_connected else 0)
            with contextlib.suppress(Empty):
                while self._inbox.get(timeout=max(deadline - time.monotonic(), 0)) is not _ENDED:
                    pass
        finally:
            # The driver is waited for last: until then, its id cannot pass to another process.
            local.clear_up(self._process.pid, self._folder)
            self._process.wait()

    def _environment(self) -> dict[str, str]:
        if self._address is None:
            environment = local.private_environment(self._folder) | {"EVENHAND_CACHE": str(cache.folder().resolve())}
        else:
            environment = {**os.environ, **local.QUIET, "RAY_ADDRESS": self._address}
        # The driver works in another folder.
        for name in _PATH_VARIABLES:
            if environment.get(name):
                environment[name] = os.pathsep.join(map(os.path.abspath, environment[name].split(os.pathsep)))
        return environment

    def _await_connection(self) -> None:
        allowed = _STARTING_TIME
        try:
            while not isinstance(message := self._receive(allowed), Connected):
                if isinstance(message, Connecting) and self._address:
                    allowed = _JOINING_TIME
        except Empty:
            if self._address is None:
                raise self._failure(Text("no answer in {seconds:g} seconds", seconds=allowed)) from None
            problem = Text(
                "The Ray cluster at {address} did not take this run in {seconds:g} seconds.",
                address=self._address,
                seconds=allowed,
            )
            raise self._failure(sentences(problem, JOINING)) from None
        self._is_connected = True

    def _send(self, message: object) -> None:
        assert self._process.stdin
        # If the driver has gone, the next message received says why.
        with contextlib.suppress(OSError):
            send(self._process.stdin, message)

    def _receive(self, timeout: float = math.inf) -> object:
        deadline, message = time.monotonic() + timeout, None
        # In short waits, since a library's signal handler (Polars has one) can keep Ctrl-C from ending a long one.
        while message is None:
            if time.monotonic() > deadline:
                raise Empty
            with contextlib.suppress(Empty):
                message = self._inbox.get(timeout=_WAIT)
        if isinstance(message, EvenhandError):
            raise message
        if message is _ENDED:
            self._inbox.put(_ENDED)
            if self._address is None and not self._is_connected:
                raise self._failure(Text("its process ended"))
            if self._address is None:
                raise self._failure(Text("Lost the connection to Ray on this machine. Run the command again."))
            raise self._failure(
                Text("Lost the connection to Ray at {address}. Run the command again.", address=self._address)
            )
        return message

    def _failure(self, problem: Text) -> EvenhandError:
        """The problem, with the end of Ray's own log."""
        lines = []
        with contextlib.suppress(OSError):
            lines = (self._folder / _LOG).read_text("utf-8", "replace").strip().splitlines()
        quoted = [f"  Ray: {line[:300]}" for line in lines[-_LOG_LINES:]]
        return EvenhandError(joined("\n", [problem, *quoted]))
