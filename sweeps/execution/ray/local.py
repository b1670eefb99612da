"""A Ray of our own: on loopback, behind a token, contacting nothing, and gone when the run is."""

import contextlib
import os
import secrets
import shutil
import site
import tempfile
import time
from pathlib import Path

import psutil

#: Ray puts sockets some 70 characters deep, and a socket's path may have little over 100.
_LONGEST_TEMPORARY_PATH = 16
_DYING_TIME = 5.0
#: Keeps Ray's processes, on any cluster, from reporting usage or building a second environment.
QUIET = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0"}
_LEAN = {
    "RAY_enable_metrics_collection": "0",
    "RAY_task_events_report_interval_ms": "0",
    "RAY_memory_monitor_refresh_ms": "0",
    "OPENBLAS_NUM_THREADS": "1",
}


def private_folder() -> Path:
    is_too_deep = len(os.fsencode(tempfile.gettempdir())) > _LONGEST_TEMPORARY_PATH and os.access("/tmp", os.W_OK)
    return Path(tempfile.mkdtemp(prefix="evenhand-", dir="/tmp" if is_too_deep else None))


def private_environment(folder: Path) -> dict[str, str]:
    """The environment for Ray's processes. The user's own Ray settings are for their clusters, and stay out."""
    # Without this file in its home, Ray asks the cloud providers' metadata addresses where it is running.
    (folder / "ray_bootstrap_config.yaml").write_text("{}\n")
    return {
        **{name: value for name, value in os.environ.items() if not name.startswith(("RAY_", "OTEL_"))},
        **QUIET,
        **_LEAN,
        **dict.fromkeys(("HOME", "USERPROFILE", "RAY_TMPDIR"), str(folder)),
        # Packages installed under the real home must still be found.
        "PYTHONUSERBASE": site.getuserbase(),
        # Despite its name, this is what holds every system's Ray to loopback.
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": secrets.token_hex(32),
    }


def clear_up(leader: int, folder: str | Path) -> None:
    end_family(leader)
    shutil.rmtree(folder, ignore_errors=True)


def end_family(leader: int) -> None:
    """Kills what process `leader` started in its session, orphans included, and `leader` too unless it is us."""
    deadline = time.monotonic() + _DYING_TIME
    while (family := _family(leader)) and time.monotonic() < deadline:
        for process in family:
            with contextlib.suppress(psutil.Error):
                process.kill()
        time.sleep(0.02)


def _family(leader: int) -> set[psutil.Process]:
    members: set[psutil.Process] = set()
    with contextlib.suppress(psutil.Error):
        members |= {psutil.Process(leader), *psutil.Process(leader).children(recursive=True)}
    for pid in psutil.pids() if hasattr(os, "getsid") else ():
        with contextlib.suppress(OSError, psutil.Error):
            if os.getsid(pid) == leader:
                members.add(psutil.Process(pid))
    return {process for process in members if process.pid != os.getpid() and _is_alive(process)}


def _is_alive(process: psutil.Process) -> bool:
    try:
        return bool(process.status() != psutil.STATUS_ZOMBIE)
    except psutil.Error:
        return False
