"""Learners in the other commands: the challenge to a sweep, `exploit`, and the audit."""

import pytest
from learning import TINY

import evenhand
from evenhand import InputError
from evenhand.sweeps.compare.audit import RuleAudit
from evenhand.sweeps.compare.switches import switches
from evenhand.sweeps.compare.trying import with_learners
from evenhand.sweeps.config.study_file import load_study
from evenhand.sweeps.config.variants import baseline_of
from evenhand.sweeps.execution.plans import carry_out
from evenhand.sweeps.execution.runner import Runner
from evenhand.sweeps.stats.precision import Size

QUITTER = "threshold:surrender_upto=13"
pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("kept")]


def study(**more):
    target = {"metric": "length", "min": 1, "max": 2.5, "players": ["timid", "timid"]}
    players = {"timid": "threshold:surrender_upto=11", "quitter": QUITTER}
    return {"game": "duel", "rules": TINY, "players": players, "targets": [target], "games": 400} | more


def test_a_sweep_is_challenged_beside_its_verdict_and_keeps_its_status(tmp_path):
    result = evenhand.sweep(study(challenge=3000), out=tmp_path, workers=1)
    challenge, verdict = result.summary["challenge"], result.summary["verdict"]
    assert (result.status, verdict["level"], challenge["against"]) == ("met", "watch", "timid")
    sentence = f"Met between these players, but a learner beats the best of them {challenge['score']['value']:.0%}, so"
    assert sentence in verdict["detail"]["en"] and sentence in result.report.read_text("utf-8")
    assert "put <code>expert</code> in the targets" in result.report.read_text("utf-8")
    for spec in (challenge["spec"], str(tmp_path / challenge["play"]["file"])):
        again = evenhand.play("duel", rules=TINY, players=[spec, "threshold:surrender_upto=11"], games=600)
        assert again.to_dict()["metrics"]["score.0"] == challenge["score"]


def test_a_finished_challenge_is_not_trained_again(tmp_path, monkeypatch):
    first = evenhand.sweep(study(challenge=640), out=tmp_path, workers=1)
    monkeypatch.setattr("evenhand.sweeps.execution.runner.Runner.learn", None)
    assert (
        evenhand.sweep(study(challenge=640), out=tmp_path, workers=1).summary["challenge"] == first.summary["challenge"]
    )


def test_the_challenge_can_be_turned_off(tmp_path):
    result = evenhand.sweep(study(challenge=False), out=tmp_path, workers=1)
    assert result.summary["challenge"] is None and "learner" not in result.summary["verdict"]["detail"]["en"]
    with pytest.raises(InputError, match="challenge"):
        evenhand.sweep(study(challenge="maybe"), dry_run=True)


def test_the_challenges_budget_follows_the_studys():
    def budget(games):
        return evenhand.sweep(study(games=games), dry_run=True).summary["parts"]["challenge"]

    assert budget(400) < budget(400_000) == pytest.approx(budget(800_000) / 2, rel=0.1)


def test_exploit_learns_as_well_as_searching():
    search = {"rounds": 1, "trials": 1, "strategies": ["threshold"], "knobs": ["flip_percent"], "learning": 5000}
    keys = {"game": "duel", "rules": TINY, "players": ["aggressive"], "games": 4000, "exploit": search}
    result = evenhand.exploit(keys)
    searched, learned = result.summary["exploits"]
    assert searched["is_best_searched"] and not searched["is_strongest"] and learned["is_strongest"]
    assert learned["is_learned"] and learned["score"]["low"] > max(searched["score"]["high"], 0.5)
    assert "of its chances, and “aggressive” in" in learned["description"]["en"]
    assert [row["is_learned"] for row in evenhand.exploit(keys, learning=0).summary["exploits"]] == [False]


def audited(rule, rules, games=20_000):
    """The audit of one rule, for a player who never uses it."""
    study = load_study({"game": "duel", "rules": TINY | rules, "players": ["threshold"], "games": games})
    [switch] = [one for one in switches(baseline_of(study))[0] if one.rule.key == rule]
    audit = RuleAudit(switch, study.matchups, Size.of(study, 0))
    with Runner() as runner:
        [row] = with_learners(runner, [audit], [carry_out(runner, audit.run(()))])
    return row


def test_the_audit_tells_a_rule_that_the_players_missed():
    row = audited("see_through", {"mode": "ten_number", "top_rank": 3, "monster_rank": 2})
    assert (row.verdict, row.learner_verdict) == ("unused", "missed")
    assert row.learned_gain.low > 0.1 and row.learned_per_game > 0.1


def test_the_smallest_audit_gives_its_learner_time_to_drop_a_ruinous_choice():
    row = audited("see_through", {"mode": "ten_number", "top_rank": 10, "monster_rank": 7}, games=200)
    assert row.always_gain.high < -0.3 and row.learned_gain.high > 0


def test_the_audit_tells_a_worthless_rule_and_the_cost_of_using_it_anyway():
    row = audited("deck_peek", {"mode": "blind_ten_number", "hidden_surrender": True})
    assert (row.verdict, row.learner_verdict) == ("unused", "worthless")
    assert row.always_gain.high < -0.1 and row.learned_per_game < 0.05
