"""What rows cost: each run's processor time and peak memory, beside those of the same games played without rows.

Run it with `python benchmarks/rows.py`, on Linux or macOS. Each run is a process of its own, on one core.
"""

import os
import subprocess
import sys
import tempfile

PLAY = ("play", "duel", "--player", "counter", "--player", "counter", "--seating", "fixed", "--workers", "1")
#: The flags of each kind of run, and its two sizes.
RUNS = (
    ((), (200_000, 800_000)),
    (("--rows", "games.parquet"), (200_000, 800_000)),
    (("--decisions", "decisions.parquet"), (10_000, 50_000)),
)
_MEGABYTE = 1e6 if sys.platform == "darwin" else 1e3


def measure(flags: tuple[str, ...], games: int) -> tuple[float, float]:
    """Seconds of processor time, and megabytes."""
    command = [sys.executable, "-m", "evenhand", *PLAY, "--games", str(games), *flags]
    with tempfile.TemporaryDirectory() as folder:
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"This failed: {' '.join(command)}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / _MEGABYTE


def main() -> None:
    plain = 0.0
    for flags, (few, many) in RUNS:
        # The first run compiles.
        measure(flags, few)
        (short, small), (long, large) = measure(flags, few), measure(flags, many)
        speed = (many - few) / (long - short)
        plain = plain or speed
        print(
            f"{' '.join(flags) or 'no rows':<30} {speed:>9,.0f} games/s, {plain / speed:4.1f} times as long; "
            f"{small:.0f} MB for {few:,} games and {large:.0f} MB for {many:,}",
            flush=True,
        )


if __name__ == "__main__":
    main()
