"""One Optuna study owns the trials, and any sampler may propose them."""

import json
from dataclasses import replace

import optuna
import pytest
from optuna.storages.journal import JournalFileBackend, JournalStorage
from optuna.trial import TrialState
from toy_game import Toy, exact_score
from toy_studies import outcome, study, swept, target

from evenhand import InputError
from evenhand.sweeps.config.study import SAMPLERS, Dimension
from evenhand.sweeps.config.study_file import load_study
from evenhand.sweeps.config.study_space import read_sampler
from evenhand.sweeps.execution.runner import Runner
from evenhand.sweeps.tune.space import Space

pytestmark = pytest.mark.usefixtures("toy", "no_report")
TWO_RULES = {"sides": {"min": 20, "max": 400}, "head_start": {"min": 0, "max": 30}}


class Scripted(optuna.samplers.RandomSampler):
    """Proposes `values` for `sides`, and then the last for ever. It raises any that is an error."""

    def __init__(self, *values):
        super().__init__()
        self.values, self.told = values, []

    def sample_independent(self, study, trial, param_name, param_distribution):
        value = self.values[min(trial.number, len(self.values) - 1)]
        if isinstance(value, Exception):
            raise value
        return value

    def after_trial(self, study, trial, state, values):
        self.told.append((trial.params["sides"], state))


def journal(folder):
    storage = JournalStorage(JournalFileBackend(str(folder / "optuna.log")))
    return optuna.load_study(study_name="study", storage=storage)


def course(folder):
    return [(one.params, one.state, one.value, one.intermediate_values) for one in journal(folder).trials]


def sampled(sampler, out, **keys):
    return swept(study(**keys), out, sampler=sampler)


def test_the_journal_holds_the_trials_of_the_table(tmp_path):
    result = swept(study(tune=TWO_RULES, targets=[target(tolerance=0.01)], budget={"trials": 20}), tmp_path)
    search, rows = journal(tmp_path), result.tables["trials"].to_dicts()
    assert [(t.number, t.params) for t in search.trials] == [(r["trial"], {k: r[k] for k in TWO_RULES}) for r in rows]
    assert {trial.state for trial in search.trials} == {TrialState.COMPLETE, TrialState.PRUNED}
    for trial, row in zip(search.trials, rows, strict=True):
        assert max(trial.intermediate_values) == trial.user_attrs["games"] <= row["games"]
        assert trial.value == trial.intermediate_values[trial.last_step]
    assert max(len(trial.intermediate_values) for trial in search.trials) > 1
    [chosen] = result.tables["trials"].filter("recommended")["trial"]
    assert search.user_attrs["recommended"] == {"trial": chosen, "rules": result.rules, "status": "met"}
    assert result.summary["search"]["sampler"] == "surrogate" and "--sampler" not in result.summary["commands"][0]


def test_the_journal_can_be_read_while_games_are_played(tmp_path, monkeypatch):
    seen, play = [], Runner.play

    def watched(self, requests):
        if (tmp_path / "optuna.log").exists():
            seen.append([trial.state for trial in journal(tmp_path).trials])
        return play(self, requests)

    monkeypatch.setattr(Runner, "play", watched)
    swept(study(budget={"trials": 12}), tmp_path)
    assert seen[0] == [TrialState.RUNNING] * 6
    assert any(states.count(TrialState.RUNNING) == 6 and len(states) == 12 for states in seen)
    assert len(seen[-1]) == 12 and TrialState.RUNNING not in seen[-1]


@pytest.mark.slow
@pytest.mark.parametrize("damage", [lambda text: text[:-40], lambda text: "{\n" + text, lambda text: ""])
def test_a_damaged_journal_is_rebuilt_from_the_stored_games(tmp_path, damage):
    sampled("tpe", tmp_path, budget={"trials": 14})
    before, path = course(tmp_path), tmp_path / "optuna.log"
    path.write_text(damage(path.read_text()))
    (tmp_path / "optuna.log.lock").touch()
    assert sampled("tpe", tmp_path, budget={"trials": 14}).summary["timing"]["games_played"] == 0
    assert course(tmp_path) == before


@pytest.mark.slow
@pytest.mark.parametrize("name", SAMPLERS[1:])
def test_a_built_in_sampler_meets_the_target_the_same_way_each_time(tmp_path, name):
    result = sampled(name, tmp_path / "one", budget={"trials": 30})
    assert result.status == "met" and exact_score(10, result.rules["sides"]) == pytest.approx(0.55, abs=0.02)
    assert result.summary["search"]["sampler"] == name and result.summary["commands"][0].endswith(f"--sampler {name}")
    swept(study(sampler=name, budget={"trials": 30}), tmp_path / "two", workers=2 if name == "tpe" else 1)
    assert course(tmp_path / "one") == course(tmp_path / "two")


def test_a_users_sampler_proposes_every_candidate_and_hears_how_each_did(tmp_path):
    values = [21, 25, 30, 190, 40, 35, 300]
    result = sampled(sampler := Scripted(*values), tmp_path, budget={"trials": 7})
    assert result.tables["trials"]["sides"].to_list() == [sides for sides, _ in sampler.told] == values
    assert [sides for sides, state in sampler.told if state == TrialState.PRUNED] == [21, 25, 30]
    assert (result.status, result.rules, result.summary["search"]["sampler"]) == ("met", {"sides": 190}, "Scripted")


@pytest.mark.slow
def test_one_of_optunas_samplers_can_be_used_twice(tmp_path):
    sampler = optuna.samplers.TPESampler(seed=4)
    for name in ("one", "two"):
        sampled(sampler, tmp_path / name, budget={"trials": 14})
    assert outcome(tmp_path / "one") == outcome(tmp_path / "two")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sampler", "tried"),
    [(Scripted(50, 190), [50, 190]), (optuna.samplers.GridSampler({"sides": [30, 190]}), [30, 190])],
)
def test_a_sampler_that_runs_out_ends_the_search(tmp_path, sampler, tried):
    result = sampled(sampler, tmp_path, budget={"trials": 50})
    search = result.summary["search"]
    assert (result.status, search["stopped_by"], search["exhaustive"]) == ("met", "sampler", False)
    assert sorted(result.tables["trials"]["sides"]) == tried
    assert all(trial.state == TrialState.PRUNED and not trial.last_step for trial in journal(tmp_path).trials[2:])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("value", "message"),
    [
        (ZeroDivisionError("oops"), r"`Scripted` failed \(ZeroDivisionError: oops\)"),
        (ModuleNotFoundError("No module named 'torch'"), "needs a missing package .*torch"),
        (7, "proposed sides = 7, which"),
        ("many", "`Scripted` failed"),
    ],
)
def test_a_sampler_that_fails_is_named_and_its_games_are_kept(tmp_path, value, message):
    with pytest.raises(InputError, match=message):
        sampled(Scripted(*range(100, 106), value), tmp_path)
    summary = sampled(Scripted(*range(100, 106), 190), tmp_path).summary
    assert summary["games"] - summary["timing"]["games_played"] >= 6 * 512


def test_an_unplayable_proposal_is_pruned_with_its_reason(tmp_path, monkeypatch):
    def check(self, rules):
        if rules["sides"] == 66:
            raise InputError("No such die.")
        return ()

    monkeypatch.setattr(Toy, "check", check)
    result = sampled(Scripted(66, 190), tmp_path / "some", budget={"trials": 1})
    first = journal(tmp_path / "some").trials[0]
    assert (first.state, first.user_attrs) == (TrialState.PRUNED, {"skipped": "No such die."})
    assert result.tables["trials"]["trial"].to_list() == [1] and result.summary["search"]["skipped"] == 1
    with pytest.raises(InputError, match=r"no candidate that was tried can be played\. No such die"):
        sampled(Scripted(66), tmp_path / "none")


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        (range(20, 400, 7), "IntDistribution"),
        ((10, 20, 30), "IntDistribution"),
        ((0.1, 0.2, 0.3), "FloatDistribution"),
        ((20, 100, 190), "CategoricalDistribution"),
        ((5,), "CategoricalDistribution"),
    ],
)
def test_optuna_sees_a_rules_real_values(values, kind):
    space = Space(replace(load_study(study()), tune=(Dimension("sides", values, is_number=True),)))
    distribution = space.distributions["sides"]
    assert json.loads(optuna.distributions.distribution_to_json(distribution))["name"] == kind
    search = optuna.create_study(sampler=optuna.samplers.RandomSampler(seed=1))
    assert {round(search.ask({"x": distribution}).params["x"], 9) for _ in range(400)} == set(values)


@pytest.mark.parametrize(
    ("given", "message"), [("tpee", "Did you mean `tpe`"), (optuna.samplers.TPESampler, "instance")]
)
def test_what_is_no_sampler_is_refused(given, message):
    with pytest.raises(InputError, match=message):
        read_sampler(given)
