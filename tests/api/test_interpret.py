"""`--interpret` reaches the games of every command that plays any."""

import pytest
import toy_game

from evenhand import cli

TALKER = """
from toy_game import ToyStrategy

class talker(ToyStrategy):
    def skill(self, view):
        raise KeyError(f"only Python gets this far: {sorted({1: 2})}")
"""
PLAYERS = "--player talker.py:talker --player random"
FILES = {
    "talker.py": TALKER,
    "study.toml": 'game = "toy"\ngames = 10\nplayers = ["talker.py:talker", "random"]',
    "balance.toml": 'game = "toy"\n[[scenarios]]\nplayers = ["talker.py:talker", "random"]',
}


@pytest.fixture(autouse=True)
def scratch(toy, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)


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
