"""Machine instructions a game, which other work on the machine does not move. It needs Valgrind, and so Linux.

Run it with `python benchmarks/instructions.py [CASE ...]`. Only what runs inside the compiled engine is counted. The
count depends on the processor's features, so compare figures from one machine, before a change and after it.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from cases import FIRST, SECOND, YARDSTICK, prepared

from evenhand.sim.backends.llvm import assembler
from evenhand.sim.backends.packed_match import PackedMatch, TableInstance
from evenhand.sweeps.config.games import load_game

#: The game, its rules, the players, whether details are tallied, and the games to play.
CASES = {
    "yardstick": ("duel", YARDSTICK, (FIRST, SECOND), True, 20_000),
    "outcomes": ("duel", YARDSTICK, (FIRST, SECOND), False, 20_000),
    "counter": ("duel", YARDSTICK, ("counter",) * 2, True, 4_000),
    "veteran": ("duel", YARDSTICK, ("veteran",) * 2, True, 400),
    "smuggling": ("duel", {"economy": "smuggling"}, ("counter", "bluffer"), True, 2_000),
    "builder": ("marshal", {}, ("builder",) * 4, True, 2_000),
}
#: Callgrind writes out its count each time that this function of the C library is called. It serves as a mark.
_MARK = "getppid"


def play(names: list[str]) -> None:
    """Plays each case between two marks."""
    for name in names:
        game, rules, players, has_details, games = CASES[name]
        _, packed = prepared(load_game(game), rules, players, has_details=has_details)
        assert isinstance(packed, PackedMatch)
        table = TableInstance(packed, 0)
        table.run(0, 1)
        os.getppid()
        table.run(0, games)
        os.getppid()


def count(names: list[str]) -> list[int]:
    """The instructions between each pair of marks."""
    # Valgrind knows no AVX-512, and would report another processor than the one that the code was linked for.
    _, processor, features = assembler.processor()
    environment = os.environ | {"NUMBA_CPU_NAME": processor, "NUMBA_CPU_FEATURES": f"{features},-avx512f"}
    command = [sys.executable, __file__, "--play", *names]
    subprocess.run(command, env=environment, check=True)
    with tempfile.TemporaryDirectory() as folder:
        tool = ["valgrind", "-q", "--tool=callgrind", f"--dump-before={_MARK}", f"--callgrind-out-file={folder}/count"]
        subprocess.run([*tool, *command], env=environment, check=True)
        dumps = sorted(Path(folder).glob("count.*"), key=lambda path: int(path.suffix[1:]))[-2 * len(names) :]
        return [int(re.findall(r"^summary: (\d+)", path.read_text(), re.MULTILINE)[0]) for path in dumps[1::2]]


def main() -> None:
    if sys.argv[1:2] == ["--play"]:
        return play(sys.argv[2:])
    names = sys.argv[1:] or list(CASES)
    if unknown := set(names) - set(CASES):
        sys.exit(f"There is no case {unknown.pop()}. Choose among: {', '.join(CASES)}.")
    if not shutil.which("valgrind"):
        print("Instructions are not counted, since Valgrind is not installed.")
        return None
    for name, instructions in zip(names, count(names), strict=True):
        print(f"{name:<12}{instructions / CASES[name][-1]:>12,.0f} instructions a game")
    return None


if __name__ == "__main__":
    main()
