import pytest
from toy_game import exact_score

import evenhand
from evenhand.sweeps.compare import audit
from evenhand.sweeps.compare.audit import RuleAudit
from evenhand.sweeps.compare.switches import switches
from evenhand.sweeps.config.study_file import load_study
from evenhand.sweeps.config.variants import baseline_of
from evenhand.sweeps.execution.plans import carry_out
from evenhand.sweeps.execution.runner import Runner
from evenhand.sweeps.stats.precision import Size


def audited(players=("pusher", "pusher"), games=60_000, precision=None, **rules):
    options = {"games": games, "precision": precision, "workers": 1}
    [row] = evenhand.compare("toy", audit=True, rules=rules, players=players, **options).summary["audit"]
    return row


@pytest.mark.parametrize(
    ("gain", "cost", "verdict"), [(20, 0, "decisive"), (1, 0, "minor"), (5, 5, "minor"), (0, 20, "trap")]
)
def test_a_verdict_comes_with_the_true_gain(toy, gain, cost, verdict):
    row = audited(push_gain=gain, push_cost=cost)
    assert (row["verdict"], row["fired_per_game"]) == (verdict, 2)
    assert row["gain"]["low"] <= exact_score(gain - cost) - 0.5 <= row["gain"]["high"]


def test_a_rule_that_nobody_takes_up_is_unused(toy):
    row = audited(["random", "random"])
    assert (row["verdict"], row["fired_per_game"], row["gain"]["value"]) == ("unused", 0, None)


def test_a_rule_is_not_written_off_because_the_named_player_neglects_it(toy):
    row = audited(["steady", "steady"], push_gain=20)
    assert (row["verdict"], row["user"]) == ("decisive", "steady:push_percent=100")


@pytest.mark.parametrize("players", [("pusher", "pusher"), ("random", "random")])
def test_too_few_games_decide_nothing(toy, players):
    assert audited(players, games=20, push_gain=3)["verdict"] == "undecided"


def test_a_clear_verdict_stops_early_unless_a_precision_is_asked_for(toy):
    assert audited(push_gain=40)["games"] < 60_000
    gain = audited(push_gain=40, games=None, precision=0.003)["gain"]
    assert gain["high"] - gain["low"] <= 0.006


def switches_of(game, **rules):
    found, left_out = switches(baseline_of(load_study({"game": game, "rules": rules})))
    return {switch.rule.key: switch for switch in found}, left_out


def test_a_bar_takes_away_one_rule_even_where_rules_share_a_decision():
    found, _ = switches_of("marshal")
    alone = found["chow"].alone.rules
    assert (alone["chow"], alone["pung"], alone["kong"], alone["fire_attack"]) == (True, False, False, True)
    assert found["capture"].is_in_force and found["capture"].alone is None


def test_a_rule_brings_what_it_needs_and_takes_away_what_needs_it():
    found, left_out = switches_of("duel")
    assert found["see_through"].others == {"monster_rank": 7} and "self_destruct" in left_out
    found, _ = switches_of("duel", monster_rank=5, see_through=True)
    assert found["monster_rank"].on.rules["monster_rank"] == 5
    assert found["monster_rank"].others == {"see_through": False}


def test_a_forced_choice_is_no_trap_and_a_decision_of_the_basic_game_earns_a_rule_nothing():
    found, _ = switches_of("duel", mode="ten_number")
    keys = ("forced_light", "fortune_swap", "alternate_placing")
    audits = [RuleAudit(found[key], [("counter", "counter")], Size(64)) for key in keys]
    with Runner(workers=1) as runner:
        lighting, _, placing = carry_out(runner, audit.audited(audits))
    assert [one.can_be_declined for one in audits[:2]] == [False, True]
    assert lighting.user and not placing.user
