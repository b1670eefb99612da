"""How many cores there are to work on."""

import contextlib
import math
import os
from pathlib import Path

_QUOTA_FILES = (("cpu.max",), ("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"))


def usable_cores() -> int:
    """The cores that this process may run on, or fewer if its container has a quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for names in _QUOTA_FILES:
        with contextlib.suppress(OSError, ValueError):
            quota, period = (int(word) for name in names for word in Path("/sys/fs/cgroup", name).read_text().split())
            if quota > 0:
                return min(cores, math.ceil(quota / period))
    return cores
