"""What a user waits for, beside the first release in the same run: a first answer, a mid-sized job and long runs.

Run it with `python benchmarks/waiting.py`, in a clone with its history. Every figure is from `evenhand play` as a user
would run it, and each version has an empty cache of its own. The two take turns, and the best round is kept.
"""

import argparse
import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
RELEASE = "f645792"
#: The tutorial's first command as the release had it, and as it is now. The release has no `veteran`.
FIRST_THEN = "duel --rules monsters --player counter --player cautious --games 10000"
FIRST_NOW = "duel --rules monsters --player veteran --player veteran --games 10000"
COUNTERS = "duel --set mode=ten_number --set monster_rank=7 --player counter --player counter"
LONG_RUNS = {
    "smuggling, counter and bluffer": "duel --rules basic_smuggling --player counter --player bluffer",
    "marshal, four builders": "marshal" + " --player builder" * 4,
    "counter in both seats": COUNTERS,
}
#: The release links its fast build from this many games.
LONG = 500_000
MID_SIZED, FIVE_TIMES = 400_000, 2_000_000


class Version(NamedTuple):
    #: Where its package is, or nothing for the one that is installed.
    path: str
    cache: Path

    def play(self, words: str) -> dict[str, float]:
        command = [sys.executable, "-P", "-m", "evenhand", "play", *words.split(), "--json"]
        settings = {"EVENHAND_CACHE": str(self.cache), **({"PYTHONPATH": self.path} if self.path else {})}
        return dict(
            json.loads(subprocess.run(command, env=os.environ | settings, check=True, capture_output=True).stdout)
        )

    def speed(self, words: str, games: int) -> float:
        """Games a second on one core, without start-up."""
        played = self.play(f"{words} --games {games} --workers 1")
        return played["games"] / played["seconds"]

    def first_answer(self, words: str) -> float:
        """Seconds by the clock, with nothing compiled."""
        with tempfile.TemporaryDirectory() as empty:
            started = time.perf_counter()
            self._replace(cache=Path(empty)).play(words)
            return time.perf_counter() - started


def unpack_release(folder: Path) -> str:
    """Lays the release's source out as a package, and returns the folder to import it from."""
    for part in ("api", "sim", "strategies", "sweeps", "reports"):
        prefix = "evenhand/" if part == "api" else f"evenhand/{part}/"
        command = ["git", "-C", str(ROOT), "archive", f"--prefix={prefix}", f"{RELEASE}:{part}"]
        with tarfile.open(fileobj=io.BytesIO(subprocess.run(command, check=True, capture_output=True).stdout)) as tar:
            tar.extractall(folder, filter="data")
    return str(folder)


def first_answers(now: Version, release: Version, rounds: int) -> None:
    runs = ((release, FIRST_THEN), (now, FIRST_THEN), (now, FIRST_NOW))
    then, same, own = map(min, _columns([[one.first_answer(words) for one, words in runs] for _ in range(rounds)]))
    print(f"with nothing compiled, the release's first command takes {then:.1f} s")
    print(f"  the same command now: {same:.1f} s, {same / then:.2f} of that")
    print(f"  the tutorial's now, between veterans: {own:.1f} s, {own / then:.2f} of that", flush=True)


def long_runs(now: Version, release: Version, rounds: int) -> None:
    print(f"{'games a second':<32}{'release':>9}{'now':>9}{'ratio':>7}{'in fixed seats':>16}{'ratio':>7}")
    for name, words in LONG_RUNS.items():
        # In fixed seats no game is played once for two seatings.
        runs = ((release, words), (now, words), (now, f"{words} --seating fixed"))
        then, usual, fixed = map(max, _columns([[one.speed(it, LONG) for one, it in runs] for _ in range(rounds)]))
        print(
            f"{name:<32}{then:>9,.0f}{usual:>9,.0f}{usual / then:>7.2f}{fixed:>16,.0f}{fixed / then:>7.2f}", flush=True
        )


def mid_sized(now: Version, release: Version, rounds: int) -> None:
    """It comes first to the fast build, so that it has to earn that for itself."""
    middling = max(now.speed(COUNTERS, MID_SIZED) for _ in range(rounds + 1))
    long, then = now.speed(COUNTERS, FIVE_TIMES), release.speed(COUNTERS, MID_SIZED)
    print(f"counter in both seats, {MID_SIZED:,} games: {middling:,.0f} games/s")
    print(
        f"  {middling / long:.2f} of a run of {FIVE_TIMES:,}, and {middling / then:.1f} times the release's", flush=True
    )


def _columns(rows: Sequence[Sequence[float]]) -> list[tuple[float, ...]]:
    return list(zip(*rows, strict=True))


PARTS = {"first": first_answers, "mid": mid_sized, "long": long_runs}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS)
    parser.add_argument("--rounds", type=int, default=2)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        now, release = Version("", folder / "now"), Version(unpack_release(folder / "source"), folder / "release")
        for part in [given.only] if given.only else PARTS:
            PARTS[part](now, release, given.rounds)


if __name__ == "__main__":
    main()
