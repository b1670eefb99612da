"""What runs on a Ray worker.

These functions travel by value and rely on nothing of Evenhand's until they have checked it, so a node that has other
code, or none, can still say so.
"""

import importlib
import importlib.metadata
import platform
import socket
import time
from collections.abc import Callable
from typing import Any

_PACKAGES = ("commands", "reports", "sim", "strategies", "sweeps")
#: These lay out memory in the same way, so bitcode for one can be linked for another, on any system.
_ALIKE, _ALIKE_PROCESSORS = "x86-64/ARM64", ("x86_64", "amd64", "aarch64", "arm64")
#: Set on a worker once its node has passed, so that it is checked once.
_passed: list[dict[str, str]] = []


def identity() -> dict[str, str]:
    """All that must be the same on every node. Programs are shipped as bitcode for one version of LLVM."""
    machine = platform.machine()
    found = {"code": _code_digest(), "processor": _ALIKE if machine.lower() in _ALIKE_PROCESSORS else machine}
    for library in ("numba", "llvmlite"):
        try:
            found[library] = importlib.metadata.version(library)
        except importlib.metadata.PackageNotFoundError:
            found[library] = "none"
    return found


def _code_digest() -> str:
    try:
        return str(importlib.import_module("evenhand.sim.backends.digest").source_digest(*_PACKAGES)[:12])
    except Exception:
        return "none"


def objection(expected: dict[str, str]) -> dict[str, Any] | None:
    """The node's name and how it differs, if it may not play."""
    if expected in _passed:
        return None
    own = identity()
    differences = [(what, own[what], value) for what, value in expected.items() if own[what] != value]
    if not differences:
        _passed.append(expected)
        return None
    import ray

    address, node_id = ray.util.get_node_ip_address(), ray.get_runtime_context().get_node_id()
    return {"node": f"{socket.gethostname()} ({address}, id {node_id[:8]})", "differences": differences}


def play_task(
    expected: dict[str, str], chunks: list[tuple[bytes, int, int]], threads: int, keys: list[str], *programs: bytes
) -> Any:
    """A tally for each chunk, or the node's objection, or the error that a game ended in."""
    by_key = dict(zip(keys, programs, strict=True))
    return _checked(expected, lambda parcels: parcels.play_parcels(chunks, by_key, threads))


def teach_task(expected: dict[str, str], lesson: bytes, threads: int, key: str, program: bytes) -> Any:
    """A lesson's outcome, or what `play_task` gives in place of tallies."""
    return _checked(expected, lambda parcels: parcels.teach_parcel(lesson, threads, {key: program}))


def _checked(expected: dict[str, str], work: Callable[[Any], Any]) -> Any:
    if (refusal := objection(expected)) is not None:
        return refusal
    try:
        return work(importlib.import_module("evenhand.sweeps.execution.ray.parcels"))
    except importlib.import_module("evenhand.sim.core.errors").EvenhandError as error:
        return error


def rehearse(linger: float, *task: Any) -> Any:
    """A task of no deals. While it lingers its worker is busy, so that the next one goes to another."""
    time.sleep(linger)
    return play_task(*task)
