import re
import shlex
from pathlib import Path

import pytest
import yaml

import evenhand
from evenhand import InputError
from evenhand.cli import main
from evenhand.sweeps.config.games import GAME_MODULES, load_game
from evenhand.sweeps.config.study_file import load_study
from evenhand.sweeps.gate.scenarios import load_gate

PRESETS = [(name, preset) for name in GAME_MODULES for preset in load_game(name).presets]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".git").mkdir()


def steps(workflow):
    return yaml.safe_load(Path(workflow).read_text("utf-8"))["jobs"]["balance"]["steps"]


@pytest.mark.slow
@pytest.mark.parametrize(("game", "preset"), PRESETS)
def test_every_preset_gives_a_sound_study_and_gate(game, preset):
    assert evenhand.init(game, extends=preset) == [Path("study.toml")]
    study = load_study("study.toml")
    assert study.given == load_game(game).presets[preset].rules
    assert study.tune and study.targets
    # The examples in the comments work too, and the rules that they show are those in force.
    text = Path("study.toml").read_text("utf-8")
    Path("study.toml").write_text(re.sub(r"(?m)^# (\w+ = |\[\[)", r"\1", text), "utf-8")
    uncommented = load_study("study.toml")
    assert (uncommented.rules(), len(uncommented.targets)) == (study.rules(), 2)
    evenhand.init(game, extends=preset, ci=True)
    assert [one.inputs.preset for one in load_gate(Path("balance.toml")).scenarios] == [preset] * 2


def test_nothing_is_ever_replaced(capsys):
    for name in ("study.toml", "balance.toml"):
        Path(name).write_text("mine")
    assert (main(["init"]), main(["init", "--ci"]), main(["init", "--ci"])) == (2, 0, 2)
    assert capsys.readouterr().out == f"{Path('.github/workflows/balance.yml')}\n"
    assert Path("study.toml").read_text() == Path("balance.toml").read_text() == "mine"


def test_the_workflows_command_checks_the_gate():
    Path("rules.toml").write_text('[rules]\nmode = "ten_number"\nrounds = 1\n')
    gate, workflow = evenhand.init(extends="rules.toml", out="我的 game/gate.toml", ci=True)
    gate.write_text(re.sub(r'"[12]%"', '"10%"', gate.read_text("utf-8")), "utf-8")
    [command] = [step["run"] for step in steps(workflow) if "evenhand check" in step.get("run", "")]
    words = shlex.split(command.replace("$GITHUB_STEP_SUMMARY", "summary"))[1:]
    assert (main(words), main(["check", str(gate), "--update"]), main(words)) == (2, 0, 0)
    assert "passed" in Path("summary").read_text("utf-8")
    assert {path.name for path in Path(steps(workflow)[-1]["with"]["path"]).iterdir()} == {"junit.xml", "diff.html"}


@pytest.mark.parametrize(
    ("given", "source"),
    [
        ("https://example.org/evenhand.git@v1", "git+https://example.org/evenhand.git@v1"),
        ("git@example.org:team/evenhand.git", "git+ssh://git@example.org/team/evenhand.git"),
        ("evenhand", "./evenhand"),
    ],
)
def test_the_workflow_installs_from_git_or_a_path(given, source):
    _, workflow = evenhand.init(ci=True, source=given)
    assert yaml.safe_load(workflow.read_text())["jobs"]["balance"]["env"] == {"EVENHAND_SOURCE": source}


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"extends": "monster"}, "Did you mean `monsters`"),
        ({"source": "here"}, "--ci"),
        ({"ci": True, "source": "https://me:word@example.org/evenhand.git"}, "login"),
    ],
)
def test_bad_requests_write_nothing(options, complaint):
    with pytest.raises(InputError, match=complaint):
        evenhand.init(**options)
    assert [path.name for path in Path().iterdir()] == [".git"]
