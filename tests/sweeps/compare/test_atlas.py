import json
import shlex

import pytest

import evenhand
from evenhand.cli import main
from evenhand.sweeps.compare.atlas import chosen, contents
from evenhand.sweeps.config import games
from evenhand.sweeps.config.study_file import load_study
from evenhand.sweeps.execution.runner import Runner


def test_every_preset_has_a_page_and_the_list_names_only_what_exists():
    pages, studies = chosen([])
    assert {page.name for page in pages} == {
        f"{name}-{preset}" for name in ("duel", "marshal") for preset in games.load_game(name).presets
    }
    for name, costs in contents()["costs"].items():
        assert set(costs) <= {"usual", *games.load_game(name).presets}
    assert all(load_study(name).name == name for name in studies)


@pytest.mark.slow
def test_a_page_holds_what_its_commands_give_and_a_second_run_plays_nothing(toy, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    index = evenhand.atlas(["toy"], out="maps", workers=1)
    assert "toy-pushy/report.html" in index.read_text("utf-8")
    summary = json.loads((saved := tmp_path / "maps/toy-pushy/summary.json").read_bytes())
    for command, key in zip(summary["commands"], ("exploits", "audit"), strict=True):
        assert main([*shlex.split(command)[1:], "--json", "--workers", "1"]) == 0
        assert json.loads(capsys.readouterr().out)[key] == summary[key] != []

    written = saved.stat().st_mtime_ns
    monkeypatch.setattr(Runner, "play", lambda *_: pytest.fail("a finished page was played again"))
    assert main(["atlas", "toy-pushy", "--out", "maps", "--workers", "1"]) == 0
    assert saved.stat().st_mtime_ns == written
    # A run that was stopped before its report resumes from the saved games.
    (report := saved.with_name("report.html")).unlink()
    assert main(["atlas", "toy", "--out", "maps", "--workers", "1"]) == 0
    assert report.exists() and json.loads(saved.read_bytes()) == summary


@pytest.mark.parametrize(
    ("words", "message"), [(["duel-basik"], "Did you mean `duel-basic`?"), (["--effort", "0"], "out of range")]
)
def test_bad_input_is_refused(words, message, capsys):
    assert main(["atlas", *words]) == 2
    assert message in capsys.readouterr().err
