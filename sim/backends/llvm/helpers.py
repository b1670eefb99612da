"""Compiling on every core. Numba holds the GIL, so each helper is a process, which leaves its unit in the cache.

Nothing depends on a helper. The run goes through every unit itself, and only waits where one holds an entry's lock.
"""

import atexit
import contextlib
import os
import pickle
import subprocess
import sys
from collections.abc import Sequence

from evenhand.sim.authoring.plugin import is_interface
from evenhand.sim.core.cores import usable_cores

from . import cache
from .program import object_of
from .units import Order

_started: list["subprocess.Popen[bytes]"] = []


def hand_out(own: Sequence[Order], others: Sequence[Order]) -> None:
    """Has helpers make the `others` while the caller makes its `own`, if it has any to make."""
    _started[:] = [helper for helper in _started if helper.poll() is None]
    missing = [order for order in others if order.can_travel and not order.is_made]
    if missing and all(order.is_made for order in own):
        missing = missing[1:]
    # An interface's defaults are too small to be worth a process of their own.
    count = min(usable_cores() - 1 - len(_started), sum(not is_interface(order.receiver) for order in missing))
    for number in range(count):
        with contextlib.suppress(OSError):
            _start(missing[number::count])


def _start(orders: Sequence[Order]) -> None:
    helper = subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import main; main()", pickle.dumps(orders).hex()],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"EVENHAND_CACHE": str(cache.folder())},
    )
    _started.append(helper)
    # A temporary cache is removed at exit too, and this is run before that.
    atexit.register(_stop, helper)


def _stop(helper: "subprocess.Popen[bytes]") -> None:
    helper.kill()
    helper.wait()


def main() -> None:
    """A helper's whole work."""
    units = [order.unit() for order in pickle.loads(bytes.fromhex(sys.argv[1]))]
    for unit in units:
        object_of(unit)
    # Taking Numba's objects apart would keep the core for another second.
    os._exit(0)
