"""Calls that are out on Ray's workers, and making them again when they are lost. Only the driver imports this.

Ray's own retries are off. It would repeat a task that is killed for memory for ever, and the setting that limits this
is out of a `ray://` client's reach.
"""

import time
from collections.abc import Callable
from typing import Any, Generic, NamedTuple, TypeVar

import ray
from ray import exceptions

from evenhand.sim.core.errors import EvenhandError
from evenhand.sim.core.text import Text

#: How often a call is made again, whatever it was lost to.
RETRIES = 5
#: Seconds for a node to recover, after each time that a call has been killed for memory or lost with its node.
_PAUSE = 1.0
_LOSSES = (
    exceptions.WorkerCrashedError,
    exceptions.OutOfMemoryError,
    exceptions.NodeDiedError,
    exceptions.LocalRayletDiedError,
    exceptions.ObjectLostError,
)
Label = TypeVar("Label")


def retried_by_us(function: Callable[..., Any], cores: int = 1) -> Any:
    """The function as a Ray task of so many cores, for `Calls`."""
    return ray.remote(num_cpus=cores, max_retries=0)(function)


class _Call(NamedTuple):
    label: Any
    function: Any
    arguments: tuple[Any, ...]
    losses: int = 0


class Calls(Generic[Label]):
    """The calls that await an answer, each under a label of the caller's."""

    def __init__(self) -> None:
        self._out: dict[Any, _Call] = {}

    def __len__(self) -> int:
        return len(self._out)

    def make(self, label: Label, function: Any, *arguments: Any) -> None:
        """Starts a call."""
        self._send(_Call(label, function, arguments))

    def answers(self, timeout: float) -> list[tuple[Label, Any]]:
        """Those that have come, after waiting up to `timeout` seconds if none has."""
        out = list(self._out)
        # A wait costs time for every task that is out, so take all that are ready in one. So does each `get`.
        ready = ray.wait(out, num_returns=len(out), timeout=0)[0] or ray.wait(out, timeout=timeout)[0]
        try:
            answers = _got(ready)
        except _LOSSES:
            return self._sorted_out(ready)
        return [(self._out.pop(reference).label, answer) for reference, answer in zip(ready, answers, strict=True)]

    def _sorted_out(self, ready: list[Any]) -> list[tuple[Label, Any]]:
        answers, lost, pause = [], [], 0.0
        for reference in ready:
            call = self._out.pop(reference)
            try:
                answers.append((call.label, _got([reference])[0]))
            except _LOSSES as loss:
                if call.losses == RETRIES:
                    raise EvenhandError(_given_up(loss)) from None
                lost.append(call._replace(losses=call.losses + 1))
                if not isinstance(loss, exceptions.WorkerCrashedError):
                    pause = max(pause, _PAUSE * lost[-1].losses)
        time.sleep(pause)
        for call in lost:
            self._send(call)
        return answers

    def _send(self, call: _Call) -> None:
        self._out[call.function.remote(*call.arguments)] = call


def _got(references: list[Any]) -> list[Any]:
    try:
        return list(ray.get(references)) if references else []
    except exceptions.RayTaskError as error:
        raise EvenhandError(
            Text("A Ray worker failed with {kind}: {error}", kind=type(error.cause).__name__, error=str(error.cause))
        ) from None


def _given_up(loss: Exception) -> Text:
    if isinstance(loss, exceptions.WorkerCrashedError | exceptions.OutOfMemoryError):
        return Text(
            "Ray's workers died {times} times over the same games. Check that the nodes have memory to spare.",
            times=RETRIES + 1,
        )
    return Text(
        "Ray's nodes were lost {times} times over the same games. Check that they stay up, and run the command again.",
        times=RETRIES + 1,
    )
