import json
import shlex

import polars as pl
import pytest
from toy_game import exact_score

from evenhand.sweeps.config.players import read_player
from evenhand.sweeps.config.variants import Variant
from evenhand.sweeps.execution.plans import carry_out
from evenhand.sweeps.execution.runner import Runner
from evenhand.sweeps.results.evidence import TABLES, evidence

VARIANTS = {"before": {"head_start": 10}, "after": {"pushing": True}}


def gathered(toy, specs, matchups=(), variants=VARIANTS, **options):
    players = {name: read_player(toy, spec) for name, spec in specs.items()}
    each = [Variant(name, toy, rules, players, seed=1) for name, rules in variants.items()]
    with Runner(workers=1) as runner:
        return carry_out(runner, evidence(each, matchups, 20_000, **options))


def row(table, **wanted):
    [found] = [one for one in table.to_dicts() if all(one[key] == value for key, value in wanted.items())]
    return found


@pytest.fixture
def tables(toy):
    specs = {"weak": "steady:edge=2", "{strong}": "steady:edge=30", "twin": "steady:edge=30"}
    return gathered(toy, specs, [["weak", "{strong}"]], tuned=["pushing"])


def test_the_mirror_match_gives_the_seat_advantage(tables):
    assert tuple(tables) == TABLES
    assert row(tables["players"], role="strongest")["name"] == "{strong}"
    found = row(tables["metrics"], variant="before", players=["{strong}"] * 2, metric="seat_advantage")
    assert found["low"] < exact_score(10) - 0.5 < found["high"]


def test_the_strongest_player_meets_random(tables):
    found = row(tables["metrics"], variant="after", players=["{strong}", "random"], metric="score.0")
    assert found["low"] < exact_score(30) < found["high"] and found["label_en"] == "{strong}'s score"


def test_copies_share_their_weight_and_dominate_the_weak(tables):
    nash = tables["nash"].filter(pl.col("variant") == "after")
    assert nash["weight"].to_list() == nash["weight_low"].to_list() == [0, 0.5, 0.5]
    assert row(nash, player="weak")["dominated_by"] == ["{strong}", "twin"]
    against = row(tables["matchups"], variant="after", row="twin", column="weak")
    assert against["edge"] == pytest.approx(2 * against["score"] - 1) == -row(nash, player="weak")["rating"]


def test_parameters_show_before_and_after(tables):
    pushing = row(tables["parameters"], key="pushing")
    assert [pushing[key] for key in ("before", "after", "tuned", "in_force")] == ["false", "true", True, True]


def test_stories_are_the_games_that_they_claim_to_be(toy):
    stories = gathered(toy, {"a": "steady"}, variants={"before": {"sides": 4}})["stories"]
    for why, is_level in (("A typical game", False), ("A drawn game", True)):
        story = row(stories, why_en=why)
        points = [step["zones"][0]["chips"][0][1] for step in json.loads(story["story_zh"])["steps"]]
        assert (points[0] == points[1]) == is_level
        assert shlex.split(story["replay"])[-2:] == ["--index", str(story["index"])]


def test_a_player_who_is_only_called_random_is_not_the_yardstick(toy):
    players = gathered(toy, {"random": "steady:edge=5", "other": "steady:edge=9"})["players"]
    assert row(players, role="random")["spec"] == "random"


def test_refitted_players_play_under_their_variant(toy):
    steady, refitted = read_player(toy, "steady"), read_player(toy, "steady:edge=40")
    casts = {"before": {"a": steady, "b": steady}, "after": {"a": refitted, "b": steady}}
    each = [Variant(name, toy, VARIANTS[name], players, seed=1) for name, players in casts.items()]
    with Runner(workers=1) as runner:
        matchups = carry_out(runner, evidence(each, (), 20_000))["matchups"]
    assert row(matchups, variant="before", row="a")["score"] == 0.5
    assert row(matchups, variant="after", row="a")["score"] == pytest.approx(exact_score(40), abs=0.01)
