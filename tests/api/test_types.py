"""A type checker sees each public name's own type."""

import re
import shutil
import subprocess
import sys

import pytest
from places import ROOT

import evenhand

PROGRAM = """\
import evenhand
from evenhand import PlayResult, SweepResult

played: PlayResult = evenhand.play("duel", players=["counter", "random"], extends=["basic"], precision="1%")
one: SweepResult = evenhand.sweep("study.toml", sampler="tpe")
several: list[SweepResult] = evenhand.sweep(["a.toml", "b.toml"], workers=2)
passed: bool = evenhand.check().passed
evenhand.play("duel", games="many")  # wrong
evenhand.sweep("study.toml", worker=2)  # wrong
evenhand.compare("duel").tabels  # wrong
text: str = played.games  # wrong
evenhand.plya  # wrong
"""


@pytest.mark.slow
def test_mypy_catches_a_users_mistakes_and_nothing_else(tmp_path):
    # Laid out as a wheel installs it.
    package = shutil.copytree(ROOT / "api", tmp_path / "evenhand")
    for name in ("sim", "strategies", "sweeps", "reports"):
        shutil.copytree(ROOT / name, package / name)
    names = "".join(f"reveal_type(evenhand.{name})\n" for name in evenhand.__all__)
    (tmp_path / "program.py").write_text(PROGRAM + names)
    # Without the libraries' own types it takes a tenth of the time.
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", "--no-site-packages", "program.py"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    wrong = {number for number, line in enumerate(PROGRAM.splitlines(), start=1) if line.endswith("# wrong")}
    assert set(map(int, re.findall(r"program.py:(\d+): error", said))) == wrong, said
    revealed = re.findall(r'Revealed type is "(.*)"', said)
    assert len(revealed) == len(evenhand.__all__) and "Any" not in revealed
