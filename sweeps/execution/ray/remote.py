"""What runs on a Ray worker.

These functions travel by value and import nothing of Evenhand's until they have checked it, so a node that has other
code, or none, can still say so.
"""

import hashlib
import importlib
import importlib.metadata
import importlib.util
import platform
import socket
import sys
import time
from pathlib import Path
from typing import Any

_PACKAGES = ("commands", "reports", "sim", "strategies", "sweeps")
#: Set on a worker once its node has passed, so that it is checked once.
_passed: list[dict[str, str]] = []


def identity() -> dict[str, str]:
    """All that must be the same on every node. Programs are shipped as bitcode for one architecture and LLVM."""
    found = {"Evenhand code": _code_digest(), "processor": platform.machine(), "system": sys.platform}
    for library in ("numba", "llvmlite"):
        try:
            found[library] = importlib.metadata.version(library)
        except importlib.metadata.PackageNotFoundError:
            found[library] = "none"
    return found


def _code_digest() -> str:
    digest = hashlib.sha256()
    for package in ("evenhand", *(f"evenhand.{name}" for name in _PACKAGES)):
        if (spec := importlib.util.find_spec(package)) is None or not spec.submodule_search_locations:
            return "none"
        folder = Path(spec.submodule_search_locations[0])
        for path in sorted(folder.glob("*.py" if package == "evenhand" else "**/*.py")):
            digest.update(f"{package}/{path.relative_to(folder).as_posix()}".encode())
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:12]


def objection(expected: dict[str, str]) -> str | None:
    """Why this node may not play, if it may not."""
    if expected in _passed:
        return None
    own = identity()
    differences = [f"{what} {own[what]} there, {value} here" for what, value in expected.items() if own[what] != value]
    if not differences:
        _passed.append(expected)
        return None
    import ray

    node = (
        f"{socket.gethostname()} ({ray.util.get_node_ip_address()}, id {ray.get_runtime_context().get_node_id()[:8]})"
    )
    return f"The Ray node {node} differs from this machine: {'; '.join(differences)}."


def play_task(expected: dict[str, str], pieces: list[tuple[bytes, int, int]], keys: list[str], *programs: bytes) -> Any:
    """A tally for each piece, or the node's objection, or the error that a game ended in."""
    if (refusal := objection(expected)) is not None:
        return refusal
    parcels = importlib.import_module("evenhand.sweeps.execution.ray.parcels")
    try:
        return parcels.play_parcels(pieces, dict(zip(keys, programs, strict=True)))
    except importlib.import_module("evenhand.sim.core.errors").EvenhandError as error:
        return error


def rehearse(linger: float, *task: Any) -> Any:
    """A task of no deals. While it lingers its worker is busy, so that the next one goes to another."""
    time.sleep(linger)
    return play_task(*task)
