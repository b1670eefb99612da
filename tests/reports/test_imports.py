import subprocess
import sys

import pytest
from places import ROOT

HEAVY = ("polars", "plotly", "jinja2", "msgspec", "rich", "babel")
PROGRAM = """
import sys
import evenhand
from evenhand.sweeps.config import games

games.GAME_MODULES["toy"] = "toy_game"
assert "win_rate" in str({call})
print(*sys.modules)
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    "call", ['evenhand.rules("toy")', 'evenhand.play("toy", players=["random", "steady"], games=10, workers=1)']
)
def test_play_and_rules_load_nothing_that_only_a_report_needs(call):
    command = [sys.executable, "-c", PROGRAM.format(call=call)]
    done = subprocess.run(command, cwd=ROOT / "tests/support", capture_output=True, text=True, check=True)
    assert set(HEAVY) & set(done.stdout.split()) == set()
