import json
import math
import re

import pytest
from toy_game import Pusher, exact_score

import evenhand
from evenhand import cli
from evenhand.sweeps.stats.intervals import Estimate

PLAYERS = ["steady:edge=10", "random"]
WORDS = ["play", "toy", "--player", PLAYERS[0], "--player", PLAYERS[1]]
pytestmark = pytest.mark.usefixtures("toy")


def printed(capsys, *words):
    assert cli.main([*WORDS, *words]) == 0
    return capsys.readouterr()


def test_the_json_equals_the_function_and_knows_the_true_score(capsys):
    out, err = printed(capsys, "--set", "push-gain＝5", "--games", "20,001", "--seed", "4", "--json")
    data = json.loads(out)
    played = evenhand.play("toy", rules={"push_gain": 5}, players=PLAYERS, games=20_001, seed=4, workers=1)
    assert data | {"seconds": 0} == played.to_dict() | {"seconds": 0}
    assert (data["games"], data["seed"], data["players"], data["game_version"]) == (20_002, 4, PLAYERS, 1)
    assert data["metrics"]["score.0"]["low"] < exact_score(10) < data["metrics"]["score.0"]["high"]
    assert data["rules"]["push_gain"] == 5 and data["seconds"] > 0
    assert [(row["length"], row["games"], row["value"]) for row in data["lengths"]] == [(1, 20_002, 1)]
    assert "changes nothing" in data["notes"][0] and data["notes"][0] in err
    assert "per_game.push" not in data["metrics"]


def test_set_overrides_a_file_which_extends_a_preset(capsys, tmp_path):
    (tmp_path / "mine.toml").write_text('extends = "pushy"\n[rules]\nsides = 6\nturns = 2\n')
    out, _ = printed(capsys, "--rules", str(tmp_path / "mine.toml"), "--set", "turns=3", "--games", "10", "--json")
    rules = json.loads(out)["rules"]
    assert (rules["pushing"], rules["sides"], rules["turns"]) == (True, 6, 3)


def test_a_house_rules_parameter_can_be_set(capsys, tmp_path):
    path = tmp_path / "my rule.py"
    path.write_text("import toy_game\n\nclass tip(toy_game.ToyRule):\n    tip_size = 3\n")
    data = json.loads(printed(capsys, "--house-rule", str(path), "--set", "tip_size=4", "--games", "2", "--json").out)
    assert data["rules"]["tip_size"] == 4 and data["house_rules"] == [f"{path}:tip"]


def test_one_deal_gives_valid_json(capsys):
    data = json.loads(printed(capsys, "--games", "1", "--json").out, parse_constant=pytest.fail)
    assert data["games"] == 2 and data["metrics"]["length"] == {"value": 1, "low": 0, "high": None}
    assert "0.0 to ?" in printed(capsys, "--games", "1").out


def test_precision_is_reached_and_equals_asking_for_that_many_games():
    precise = evenhand.play("toy", players=PLAYERS, precision="0.5%")
    # The length and the payoffs are means, which a precision does not bound.
    shares = precise.metrics.filter(~precise.metrics["metric"].str.contains(r"^(length$|(seat_)?payoff\.)"))
    assert 0.003 < ((shares["high"] - shares["low"]) / 2).max() <= 0.005
    assert precise.metrics.equals(evenhand.play("toy", players=PLAYERS, games=precise.games).metrics)


def test_minutes_are_length_at_the_table():
    played = evenhand.play("toy", rules={"turns": 8}, players=[Pusher, "random"], games=1000, minutes_each=0.75)
    assert played.to_dict()["metrics"]["minutes"]["value"] == pytest.approx(6)
    assert played.lengths["length"].to_list() == [8]


def test_the_text_has_every_metric_in_either_language(capsys):
    names = json.loads(printed(capsys, "--games", "1000", "--json").out)["metrics"]
    for lang, label in (("en", "player 0's win rate"), ("zh", "玩家0的胜率")):
        out = printed(capsys, "--games", "1000", "--lang", lang).out
        assert label in out and all(f"\n{name} " in out for name in names)


def test_a_metric_that_no_game_gave_is_a_dash():
    played = evenhand.play("toy", players=PLAYERS, games=2)
    played._estimates["length"] = Estimate(math.nan, math.nan, math.nan)
    assert re.search(r"\nlength +- +the length", str(played))
