import os
import subprocess
import sys

import pytest
import toy_cli

from evenhand import cli
from evenhand.commands import play

PLAY = ["play", "toy", "--player", "steady", "--player", "random", "--games", "100"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["pley"], "Did you mean `play`?"),
        (["--verison"], "Did you mean `--version`?"),
        ([], "COMMAND"),
        (["play"], "required: GAME"),
        (["play", "dual"], "Did you mean `duel`?"),
        (["play", "toy"], "--player steady --player pusher"),
        ([*PLAY, "--gmes", "5"], "Did you mean `--games`?"),
        ([*PLAY, "--game", "5"], "Did you mean `--games`?"),
        ([*PLAY, "-json"], "Did you mean `--json`?"),
        ([*PLAY, "--lang", "zhh"], "Did you mean `zh`?"),
        ([*PLAY, "sides=6"], "Did you mean `--set sides=6`?"),
        ([*PLAY, "--player", "steady", "random"], "repeat it"),
        ([*PLAY, "--player", "steady"], "not 3"),
        ([*PLAY, "--set", "sides"], "KEY=VALUE"),
        ([*PLAY, "--set", "sides=6 turns=2"], "is not one rule"),
        ([*PLAY, "--set", "sides=6", "--set", "sides=8"], "set twice"),
        ([*PLAY, "--set", "sides=6", "--set", "骰面=8"], "set twice"),
        ([*PLAY, "--set", "side=6"], "Did you mean `sides`?"),
        ([*PLAY, "--rules", "pushi"], "Did you mean `pushy`?"),
        ([*PLAY, "--house-rule", "absent.py"], "absent.py"),
        ([*PLAY, "--games", "0"], "from 1 to 1,000,000,000,000"),
        ([*PLAY, "--games", "2e12"], "from 1 to 1,000,000,000,000"),
        ([*PLAY, "--games", "lots"], "--games: `lots` is not a number"),
        ([*PLAY, "--games", "50%"], "is a percentage"),
        ([*PLAY, "--seed", "-1"], "`seed`"),
        ([*PLAY, "--workers", "0"], "`workers`"),
        ([*PLAY, "--precision", "0.01"], "Keep one"),
        ([*PLAY[:-2], "--precision", "2"], "`precision`"),
        ([*PLAY, "--minutes-each", "0"], "one turn takes"),
        (["replay", *PLAY[1:-2], "--seat", "2"], "from 0 to 1"),
        (["replay", *PLAY[1:]], "Add a condition"),
        (["rules", "--house-rule", "any.py"], "Name the game"),
    ],
)
def test_bad_input_exits_2_with_the_fix(toy, capsys, words, message):
    assert cli.main(words) == 2
    out, err = capsys.readouterr()
    assert message in err and not out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--version"], "evenhand 0."),
        (["-h"], "replay"),
        (["play", "-h"], "--precision"),
        (["help", "replay"], "--where"),
    ],
)
def test_help_and_version(capsys, words, message):
    assert cli.main(words) == 0
    assert message in capsys.readouterr().out


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (KeyboardInterrupt(), "interrupted"),
        (OSError(28, "No space left on device", "out.json"), "out.json: No space left on device."),
        (MemoryError(), "out of memory"),
        (ZeroDivisionError("oops"), "unexpected ZeroDivisionError: oops"),
    ],
)
def test_anything_else_exits_3_with_a_traceback_only_on_request(monkeypatch, capsys, error, message):
    def fail(args):
        raise error

    monkeypatch.setattr(play, "run", fail)
    monkeypatch.delenv("EVENHAND_TRACEBACK", raising=False)
    assert cli.main(PLAY) == 3
    err = capsys.readouterr().err
    assert message in err and "Traceback" not in err
    monkeypatch.setenv("EVENHAND_TRACEBACK", "1")
    assert cli.main(PLAY) == 3
    assert "Traceback" in capsys.readouterr().err


def test_a_closed_pipe_is_silent():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*toy_cli.COMMAND, "rules", "toy"], stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert (done.returncode, done.stderr) == (3, "")


def test_chinese_survives_a_terminal_that_has_none():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run([*toy_cli.COMMAND, "rules", "toy"], capture_output=True, env=environment)
    assert done.returncode == 0 and rb"\u9ab0" in done.stdout


def test_a_warm_small_job_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", toy_cli.__file__, *PLAY, "--workers", "2"]
    environment = os.environ | {"RAY_ADDRESS": ""}
    _, warm = (subprocess.run(command, capture_output=True, text=True, check=True, env=environment) for _ in range(2))
    imported = {line.split("|")[-1].strip() for line in warm.stderr.splitlines()}
    assert "numpy" in imported and not imported & {"ray", "polars", "optuna", "numba", "plotly"}
