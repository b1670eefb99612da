"""How long small commands take, as a ratio to another install: `python benchmarks/startup.py OTHER/bin/evenhand`.

It counts processor time, which a busy machine disturbs less than the clock, and keeps the least of several runs.
"""

import os
import resource
import subprocess
import sys
from pathlib import Path

COMMANDS = [
    "--version",
    "--help",
    "rules duel",
    "play duel --player threshold --player random --games 100 --workers 1",
]
RUNS = 15


def processor_seconds(program: Path, command: str) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    subprocess.run([program, *command.split()], check=True, capture_output=True, env=environment)
    return used() - before


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    programs = Path(sys.executable).with_name("evenhand"), Path(sys.argv[1])
    print(f"{'this':>8}{'other':>9}{'ratio':>7}  command")
    for command in COMMANDS:
        # The two take turns, and the first run of each fills the caches.
        runs = [[processor_seconds(program, command) for program in programs] for _ in range(RUNS)]
        this, other = map(min, zip(*runs, strict=True))
        print(f"{this * 1000:5.0f} ms{other * 1000:6.0f} ms{this / other:7.2f}  {command}")


if __name__ == "__main__":
    main()
