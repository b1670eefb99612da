import json
import re
import shlex
from dataclasses import replace

import pytest
from toy_game import exact_score

import evenhand
from evenhand.cli import main
from evenhand.sweeps.compare.differences import compared, differences, measured
from evenhand.sweeps.config.study_file import load_study
from evenhand.sweeps.config.variants import read_variants
from evenhand.sweeps.execution.plans import carry_out
from evenhand.sweeps.execution.runner import Runner
from evenhand.sweeps.stats.precision import Size

HOUSE = """
from evenhand import Row, counter, parameter
import toy_game

class toll(toy_game.ToyRule):
    toll_fee: int = parameter(1, high=9)
    tolls: Row[int] = counter("tolls")
"""
STUDY = """
game = "toy"
games = 4000
[rules]
pushing = true
[players]
a = "steady"
b = "pusher"
[variants.costly]
push_cost = 10
[variants.bare]
extends = "pushy"
rules = { turns = 2 }
"""


@pytest.fixture(autouse=True)
def scratch(toy, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def compare(study="toy", **options):
    return evenhand.compare(study, **{"games": 20_000, "workers": 1} | options)


def found(analysis, metric):
    return next(row for row in analysis.summary["comparisons"] if row["metric"] == metric)


def test_a_real_change_is_found_with_a_paired_interval():
    analysis = compare(variants={"edge": {"head_start": 1}}, players=["steady", "steady"])
    row = found(analysis, "seat_advantage")
    assert row["is_finding"] and row["difference"]["low"] < exact_score(1) - 0.5 < row["difference"]["high"]
    # Two unpaired runs of this size would be about seven times as wide.
    assert row["difference"]["high"] - row["difference"]["low"] < 0.006
    assert not found(analysis, "length")["is_finding"]
    assert analysis.folder is None


@pytest.mark.slow
def test_equivalent_variants_raise_false_findings_no_more_often_than_stated():
    # Swapping cards that are dealt and played at random changes who wins each deal, and no game's odds.
    players = {"a": "threshold:surrender_upto=4", "b": "threshold:double_from=9"}
    study = load_study(
        {"game": "duel", "rules": {"lit_cards": 0, "fixed_order": True, "rounds": 2}, "players": players}
    )
    variants = read_variants(study, ["bright_flip=true", "fate_swap=true"])
    alarms = naive_alarms = 0
    with Runner(workers=1) as runner:
        for seed in range(120):
            wanted = differences([replace(variant, seed=seed) for variant in variants], study.matchups)
            # The counters of the swaps themselves really differ.
            wanted = [one for one in wanted if one.matches[0].metrics[one.metric.name].is_shown]
            played = carry_out(runner, compared(wanted, Size(1000)))
            assert len({one.fingerprint for one in played.values()}) == 3
            alarms += any(row.is_finding for row in measured(wanted, played))
            naive_alarms += any(not (i := one.change(played).interval()).low <= 0 <= i.high for one in wanted)
    assert alarms <= 6 < 30 < naive_alarms


def test_a_precision_holds_for_every_share():
    analysis = compare(variants=["turns=2"], games=None, precision=0.01)
    shares = [row["difference"] for row in analysis.summary["comparisons"] if row["kind"] == "share"]
    assert 0.014 < max(one["high"] - one["low"] for one in shares) <= 0.02


def test_a_study_writes_a_folder_that_its_own_command_reproduces(tmp_path, capsys):
    (tmp_path / "s.toml").write_text(STUDY)
    assert main(["compare", "s.toml", "--set", "push_gain=20", "--json", "--workers", "1"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed["variants"] == [
        {"name": "costly", "changes": {"push_cost": 10}, "house_rules": []},
        {"name": "bare", "changes": {"turns": 2, "push_gain": 10}, "house_rules": []},
    ]
    folder = tmp_path / printed["folder"]
    assert {"summary.json", "comparisons.parquet", "report.html"} <= {path.name for path in folder.iterdir()}
    assert main([*shlex.split(printed["commands"][0])[1:], "--json", "--workers", "2", "--out", "again"]) == 0
    assert json.loads(capsys.readouterr().out) == printed | {"folder": "again"}
    assert evenhand.compare("s.toml", rules={"push_gain": 20}, workers=1).to_dict() == printed | {"folder": None}


def test_house_rules_are_compared_on_against_off(tmp_path):
    (tmp_path / "house.py").write_text(HOUSE)
    analysis = compare(house_rules=["house.py"], rules={"toll_fee": 3})
    assert analysis.summary["house_rules"] == []
    assert analysis.summary["variants"] == [
        {"name": "with toll", "changes": {"toll_fee": 3}, "house_rules": ["house.py:toll"]}
    ]
    assert found(analysis, "per_game.tolls")["baseline"] == 0
    [off] = compare(house_rules=["house.py"], rules={"toll_fee": 3}, variants=["house_rule=off"]).summary["variants"]
    assert off["house_rules"] == []


def test_the_text_says_what_changed_in_both_languages():
    analysis = compare(variants=["fair: head_start=10,turns=1", "turns=1"])
    assert "fair (head_start = 10)" in analysis.to_text()
    assert re.search(r"First seat's advantage .* \+[\d.]+ ±[\d.]+ points +Real difference", analysis.to_text())
    assert "shows no clear difference" in analysis.to_text() and "先手优势" in analysis.to_text("zh")
    assert analysis.summary["notes"] == ["Variant `turns=1` has the same rules as `before`."]


def test_a_dry_run_estimates_and_writes_nothing(tmp_path):
    forecast = compare(variants=["turns=2"], dry_run=True, out="o").summary
    assert 0.6 < compare(variants=["turns=2"]).summary["games"] / forecast["games"] <= 1
    assert forecast["seconds"] > 0 and not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "nothing to compare"),
        (["--variant", "turn=2"], "Did you mean `turns`?"),
        (["--variant", "turns=0"], "out of range"),
        (["--variant", "turns=2,sides"], "`sides` is not one rule"),
        (["--variant", "turns=2 sides=3"], "is not one rule"),
        (["--variant", "turns=2", "--variant", "turns=2"], "given twice"),
        (["--variant", "before: turns=2"], "needs a name other than"),
        (["--variant", "pushi"], "Did you mean `pushy`?"),
        (["--variant", "house_rule=gone.py"], "gone.py"),
        (["--audit", "--games", "9", "--precision", "0.1"], "Keep one"),
        (["--audit", "--precision", "5"], "half-width"),
        (["--audit", *["--player", "random"] * 3], "not 3"),
    ],
)
def test_bad_flags_are_refused_before_anything_is_written(flags, message, tmp_path, capsys):
    assert main(["compare", "toy", *flags]) == 2
    assert message in capsys.readouterr().err and not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[variants.x]\nturn = 2", "s.toml, line 3: `variants.x.turn`"),
        ("[variants]\nturns = 2", "line 3: `variants.turns`: a variant is a table"),
        ("audit = 'maybe'", "line 2: `audit`"),
    ],
)
def test_a_slip_in_a_study_names_its_line(text, message, tmp_path, capsys):
    (tmp_path / "s.toml").write_text(f'game = "toy"\n{text}\n')
    assert main(["compare", "s.toml"]) == 2
    assert message in capsys.readouterr().err
