"""What every kind of job gets from the one lifecycle."""

from pathlib import Path

import pytest
from toy_studies import study

import evenhand
from evenhand.sweeps.execution.runner import Runner

pytestmark = pytest.mark.usefixtures("toy", "no_report")
SMALL = study(tune={}, targets=[], games=200, variants={"long": {"turns": 2}}, exploit={"rounds": 1, "trials": 4})
COMMANDS = pytest.mark.parametrize("command", ["sweep", "exploit", "compare"])


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(command, keys=SMALL, **options):
    return getattr(evenhand, command)(keys, workers=1, **options)


def test_only_a_sweep_writes_without_being_asked():
    assert run("compare").folder is run("exploit").folder is None
    assert not Path("results").exists()
    assert run("sweep").folder == Path("results/study")
    assert run("compare", write=True).folder == Path("results/study-compare")


@pytest.mark.slow
@COMMANDS
def test_a_named_folder_of_other_results_is_refused_and_a_usual_one_is_passed_over(command, capsys):
    usual = {} if command == "sweep" else {"write": True}
    first = run(command, **usual).folder
    with pytest.raises(evenhand.InputError, match="the seed"):
        run(command, SMALL | {"seed": 2}, out=first)
    assert run(command, SMALL | {"seed": 2}, progress=True, **usual).folder == first.with_name(f"{first.name}-2")
    assert f"{first} holds other results" in capsys.readouterr().err


@COMMANDS
def test_an_interrupted_job_says_how_to_go_on_and_lets_go_of_its_folder(command, monkeypatch):
    def interrupt(runner, requests):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt, match="Run the same command again"):
        patch.setattr(Runner, "play", interrupt)
        run(command, out="out")
    assert run(command, out="out").summary["provisional"] is False
