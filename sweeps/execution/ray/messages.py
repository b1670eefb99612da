"""What a run and its Ray driver, a process of its own, say to each other."""

import contextlib
import pickle
import threading
from collections.abc import Callable
from typing import IO, NamedTuple

from evenhand.sweeps.execution.schedule import Workload

from .parcels import Parcel


class Start(NamedTuple):
    #: None for a Ray of our own.
    address: str | None
    workers: int | None
    folder: str
    task_seconds: float | None
    #: The id of the process that the driver works for.
    run: int
    task_width: int | None = None


class Batch(NamedTuple):
    workloads: list[Workload]
    parcels: list[Parcel]
    #: Those that no earlier batch brought.
    programs: list[Parcel]


class Lessons(NamedTuple):
    parcels: list[Parcel]
    #: How many games each plays.
    games: list[int]
    programs: list[Parcel]


class Taught(NamedTuple):
    lesson: int
    pickled_outcome: bytes


class Connecting(NamedTuple):
    """Ray is imported, so the wait for the cluster starts now."""


class Connected(NamedTuple):
    """The cluster has taken the run."""


class Waiting(NamedTuple):
    """What holds up play; empty when nothing does."""

    reason: str


class Advanced(NamedTuple):
    games: int


class Tallied(NamedTuple):
    workload: int
    packed_tally: bytes


class Finished(NamedTuple):
    #: Wall-clock time spent playing.
    seconds: float
    tasks: int
    #: The driver's processor time over the same stretch.
    driver_seconds: float


def send(stream: IO[bytes], message: object) -> None:
    pickle.dump(message, stream, pickle.HIGHEST_PROTOCOL)
    stream.flush()


def listen(stream: IO[bytes], on_message: Callable[[object], None], on_end: Callable[[], None]) -> None:
    """Reads on a thread until the other side has gone."""

    def read() -> None:
        try:
            with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError), stream:
                while True:
                    on_message(pickle.load(stream))
        finally:
            on_end()

    threading.Thread(target=read, name="evenhand-listener", daemon=True).start()
