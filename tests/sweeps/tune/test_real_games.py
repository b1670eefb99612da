"""Most tuning tests use the toy game. These take the real ones down the same paths."""

import pytest

import evenhand
from evenhand.sweeps.config.study_file import load_study, shipped_studies
from evenhand.sweeps.tune.forecast import extremes, forecast

TABLES = {
    "duel": ({"game": "duel", "rules": {"rounds": 1}}, "threshold", "surrender_upto", {"chips": [4, 8]}),
    "board": (
        {"game": "duel", "extends": "sixteen_xiangqi", "rules": {"rounds": 1}},
        "threshold",
        "surrender_upto",
        {"hand_size": [2, 3]},
    ),
    "marshal": ({"game": "marshal", "extends": "as_written"}, "eager", "chow_gain", {"hand_size": [12, 13]}),
}


@pytest.mark.parametrize("name", shipped_studies())
def test_a_shipped_study_can_be_planned(name):
    study = load_study(name)
    assert forecast(study).games > 0 and extremes(study)


@pytest.mark.slow
@pytest.mark.parametrize("table", TABLES)
def test_players_adapt_and_an_exploit_is_a_target(table, tmp_path):
    keys, strategy, knob, tune = TABLES[table]
    effort = {"knobs": [knob], "trials": 2, "games": 100}
    wide = {"value": 0.5, "tolerance": 0.45}
    keys = keys | {"players": {"a": strategy, "b": strategy}, "tune": tune, "games": 100}
    keys["adapt"] = {"players": ["a"], **effort}
    keys["targets"] = [
        {"metric": "score", "players": ["a", "b"], **wide},
        {"metric": "exploit", "players": ["b"], "exploiters": ["b"], **wide, **effort},
    ]
    summary = evenhand.sweep(keys, out=tmp_path, workers=1).summary
    assert [target["verdict"] for target in summary["targets"]] == ["met", "met"]
    assert summary["targets"][1]["exploiter"].startswith(strategy)
    assert summary["adapted"][0]["spec"].startswith(strategy)
