"""`--interpret` reaches the games of every command that plays any."""

import io
import os
import subprocess
import sys
from pathlib import Path

import pytest
import toy_game

from evenhand import cli

TALKER = """
from toy_game import ToyStrategy

class talker(ToyStrategy):
    def skill(self, view):
        raise KeyError(f"only Python gets this far: {sorted({1: 2})}")
"""
DUELLISTS = """
import evenhand

class fails(evenhand.DuelStrategy):
    def surrender(self, view):
        raise KeyError(f"only Python gets this far: {sorted({1: 2})}")

class thinks(evenhand.DuelStrategy):
    def surrender(self, view):
        print("thinking", sorted({1: 2}), flush=True)
        return False
"""
SCRIPT = """
game = "duel"
players = ["human", "duellists.py:fails"]
[[steps]]
moves = ["0 deal 7 K 2 3 4", "0 play 7"]
"""
ANSWERS = "#1\nn\nn\n"
BY_HAND = "play duel --seed 7 --player human --player"
PLAYERS = "--player talker.py:talker --player random"
FILES = {
    "talker.py": TALKER,
    "duellists.py": DUELLISTS,
    "script.toml": SCRIPT,
    "study.toml": 'game = "toy"\ngames = 10\nplayers = ["talker.py:talker", "random"]',
    "balance.toml": 'game = "toy"\n[[scenarios]]\nplayers = ["talker.py:talker", "random"]',
}


@pytest.fixture(autouse=True)
def scratch(toy, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    # One trick: the first card, no to any question, and then the input ends.
    monkeypatch.setattr(sys, "stdin", io.StringIO(ANSWERS))


@pytest.mark.parametrize(
    "line",
    [
        f"play toy {PLAYERS}",
        f"replay toy {PLAYERS}",
        "sweep study.toml",
        "compare study.toml --variant turns=2,house_rules=off",
        "exploit study.toml",
        "check --update",
    ],
)
def test_a_users_exception_shows_its_own_traceback(line, capsys):
    assert cli.main([*line.split(), "--interpret"]) == 2
    err = capsys.readouterr().err
    assert 'talker.py", line 6, in skill' in err and "KeyError: 'only Python gets this far: [1]'" in err


def test_the_atlas_is_interpreted_too(monkeypatch, capsys):
    def refuse(game, matches, games):
        raise RuntimeError(f"interpreted: {game.is_interpreted}")

    monkeypatch.setattr(toy_game.Toy, "prepare", refuse)
    assert cli.main(["atlas", "toy", "--interpret", "--workers", "1"]) == 3
    assert "interpreted: True" in capsys.readouterr().err


@pytest.mark.parametrize("line", [f"{BY_HAND} duellists.py:fails", "replay --script script.toml"])
def test_a_bots_exception_shows_its_traceback_in_a_game_by_hand_or_from_a_script(line, capsys):
    assert cli.main([*line.split(), "--interpret"]) == 2
    err = capsys.readouterr().err
    assert 'duellists.py", line 6, in surrender' in err and "KeyError: 'only Python gets this far: [1]'" in err


def test_a_bot_may_print_in_a_game_by_hand_and_in_its_replay(capsys):
    for line in (f"{BY_HAND} duellists.py:thinks --save saved.toml", "replay --script saved.toml"):
        assert cli.main([*line.split(), "--interpret"]) == 0
        assert "thinking [1]" in capsys.readouterr().out


def test_a_game_by_hand_and_its_replay_are_the_same_as_when_compiled(capsys, monkeypatch):
    screens = []
    for flags in ([], ["--interpret"]):
        monkeypatch.setattr(sys, "stdin", io.StringIO(ANSWERS))
        for line in (f"{BY_HAND} counter --save saved.toml", "replay --script saved.toml"):
            assert cli.main([*line.split(), *flags]) == 0
        screens.append((capsys.readouterr().out, Path("saved.toml").read_text("utf-8")))
        Path("saved.toml").unlink()
    assert screens[0] == screens[1] and "0 play" in screens[0][1]


@pytest.mark.slow
@pytest.mark.parametrize("line", [f"{BY_HAND} random", "replay duel --player random --player random"])
def test_the_note_that_nothing_can_be_compiled_is_in_the_language_asked_for(line):
    command = [sys.executable, "-m", "evenhand", *line.split(), "--lang", "zh"]
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1", "PYTHONIOENCODING": "utf-8"}
    done = subprocess.run(command, input="", capture_output=True, encoding="utf-8", env=environment, check=True)
    assert "无法编译（NUMBA_DISABLE_JIT=1）" in done.stderr
