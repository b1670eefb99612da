import json

import pytest
from places import ROOT

import evenhand
from evenhand import cli
from evenhand.sweeps.config.games import GAME_MODULES, load_game

DOCS = ROOT / "docs"
GAMES = list(GAME_MODULES)


@pytest.mark.parametrize("name", GAMES)
def test_the_reference_page_is_current(name, capsys):
    assert cli.main(["rules", name, "--markdown"]) == 0
    assert capsys.readouterr().out == (DOCS / f"{name}-reference.md").read_text("utf-8"), "run `make docs`"


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("name", GAMES)
def test_everything_declared_is_listed(name, lang):
    game, text = load_game(name), str(evenhand.rules(name, lang=lang))
    for key, declared in game.parameters.items():
        assert f"\n{key}{' †' if declared.ruling else ''}   {declared.chinese}" in text
        assert not declared.ruling or declared.ruling.say(lang) in text
    assert all(f"\n{word} " in text for word in (*game.presets, *game.strategies, "win_rate.I", "length"))
    assert "{" not in text


def test_with_no_game_it_lists_them_all(capsys):
    assert cli.main(["rules", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == [evenhand.rules(name).to_dict() for name in GAMES]


def test_its_tables(toy, tmp_path):
    (path := tmp_path / "tip.py").write_text("import toy_game\n\nclass tip(toy_game.ToyRule):\n    tip_size = 3\n")
    reference = evenhand.rules("toy", house_rules=[path])
    parameters = {row["key"]: row for row in reference.parameters.to_dicts()}
    assert parameters["tip_size"]["default"] == "3" and parameters["sides"]["range"] == "2 to 1,000"
    assert "Matters only with `pushing=true`" in parameters["push_gain"]["help"]
    assert reference.presets.row(0) == ("pushy", "With pushing", "pushing=true")
    assert reference.strategies.row(2) == ("pusher", "Always pushes.", "edge=0, push_percent=100")
    assert ("seat_score.I", "share", "seat I's score") in reference.metrics.rows()
