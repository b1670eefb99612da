"""A report agrees with itself: one figure for each thing measured, and one judgement of it."""

import re
from dataclasses import replace

import pytest
from report_samples import estimate, game, matchups, metric, read, results, target, tuned

import evenhand
from evenhand.reports import charts
from evenhand.reports.document import Code, DataTable
from evenhand.reports.pages.study import study_document
from evenhand.reports.render.plots import plotly_figure
from evenhand.sweeps.results.folder import Results
from evenhand.sweeps.results.quantity import Quantity

WIDE = {
    "rules": {"head_start": 0, "pushing": True, "push_gain": 47},
    "tune": {"push_gain": {"min": 0, "max": 60}, "push_cost": [0, 1, 2, 3, 4, 5, 6]},
    "targets": [
        {"metric": "score", "players": ["bob", "ann"], "value": 0.38, "tolerance": 0.04},
        {"metric": "draw_rate", "players": ["ann", "ann"], "max": 0.02},
    ],
    "minutes_each": None,
}


@pytest.fixture(scope="module")
def run(play_toy):
    return Results.load(play_toy("sweep", WIDE)).reader()


def blocks(run, anchor):
    return next(section.blocks for section in study_document(run).sections if section.anchor == anchor)


def test_a_matchup_has_one_figure_in_the_targets_the_metrics_and_the_matrix(run):
    score, draws = run.targets
    for variant, figure, drawn in (("before", score.before, draws.before), ("after", score.measured, draws.measured)):
        assert run.metric(variant, ("bob", "ann"), "score.0") == figure
        assert run.metric(variant, ("ann", "ann"), "draw_rate") == drawn
        [row] = run.rows("matchups", variant=variant, row="bob", column="ann")
        [mirrored] = run.rows("matchups", variant=variant, row="ann", column="bob")
        assert Quantity.of(row["score"]) == figure
        assert mirrored["score"].value == pytest.approx(1 - figure.value)


def test_the_table_the_charts_and_the_map_accept_the_same_values(run):
    across, up = run.summary.tuned
    assert run.summary.status == "met" and across.still_meets.min < across.still_meets.max
    [table] = [block for block in blocks(run, "rules") if isinstance(block, DataTable)]
    assert table.rows[0][3].startswith(f"{across.still_meets.min} to {across.still_meets.max}")
    lines = [chart.plot for chart in blocks(run, "effects") if chart.title == across.key]
    assert len(lines) == 2
    for line in lines:
        accepted = [dot.x for dot in line.dots if dot.standing == "inside"]
        assert line.acceptable == (across.still_meets.min, across.still_meets.max) == (accepted[0], accepted[-1])
    together, first, _ = (chart.plot for chart in blocks(run, "map"))
    row, dots = together.rows.index(str(up.after)), {dot.name: dot for dot in lines[0].dots}
    assert [sign == "✓" for sign in together.signs[row]] == [dots[x].standing == "inside" for x in together.columns]
    assert list(first.cells[row]) == [dots[x].y for x in first.columns]


def test_charts_and_maps_mark_the_current_and_the_recommended_values(run):
    across, up = run.summary.tuned
    line = blocks(run, "effects")[0].plot
    assert [upright.x for upright in line.uprights] == [across.after, 47] and {across.after, 47} <= {
        d.x for d in line.dots
    }
    assert line.asked == [0.38]
    grid = blocks(run, "map")[0].plot
    marked = [(grid.columns[one.column], grid.rows[one.row]) for one in grid.outlines]
    assert marked == [(str(across.after), str(up.after)), ("47", "0")]
    assert {str(across.still_meets.min), str(across.still_meets.max)} <= set(grid.columns)
    assert list(grid.rows) == list("0123456")


def test_a_few_values_with_gaps_are_not_written_as_a_range(toy_folders):
    [table] = [
        one for one in blocks(Results.load(toy_folders["sweep"]).reader(), "rules") if isinstance(one, DataTable)
    ]
    assert [row[-1] for row in table.rows] == ["0, 10 and 20", "0, 5, 10 and 20", "0 to 1"]


def test_nothing_is_drawn_between_the_values_played(run):
    for chart in blocks(run, "effects"):
        assert {trace["mode"] for trace in plotly_figure(chart.plot, "en")["data"]} == {"markers"}
    line = charts.Line("", [1, 2, 3, 6, 7], [Quantity(0.5, 0.4, 0.6)] * 5)
    traces = plotly_figure(charts.LineChart([line], "", ""), "en")["data"]
    assert [sorted(set(trace["x"])) for trace in traces] == [[1, 2, 3]] * 2 + [[6, 7]] * 2


@pytest.mark.parametrize(
    ("asked", "band", "statement"),
    [
        ({"value": 0.6}, (0.58, 0.62), "The target is 60%, with a tolerance of 2 points (58% to 62%)."),
        ({"min": 0.6}, (0.58, None), "The target is at least 60%, with a tolerance of 2 points (at least 58%)."),
        ({"min": 0.58, "max": 0.62}, (0.58, 0.62), "The target is 58% to 62%."),
    ],
)
def test_the_users_own_target_stands_beside_its_tolerance(asked, band, statement):
    wanted = target("met", 0.6, band=band, tolerance=0.02, **asked)
    assert statement in read({"status": "met", "targets": [wanted]})[1]["target 0"].detail


@pytest.mark.parametrize(
    ("edge", "headline"),
    [(0.5, "No style dominates"), (0.52, "“a” is best, by a small margin"), (0.7, "“a” beats every other style")],
)
def test_dominance_is_judged_once(edge, headline):
    made = results(matchups=matchups({("a", "b"): 0.7, ("a", "c"): edge, ("b", "c"): 0.5})).reader()
    [section] = [section for section in study_document(made).sections if section.anchor == "matchups"]
    assert made.summary.findings[0].headline == headline and section.lead.startswith(headline)


def test_another_lineup_adds_no_milder_judgement_of_a_missed_target():
    missed = target("missed", 0.3, name="draw_rate", band=(0, 0.1))
    assert "draws" not in read({"status": "missed", "targets": [missed]}, metrics=game(draws=0.1))[1]


def test_rules_that_miss_are_labelled_wherever_they_are_given():
    summary = {"status": "missed", "tuned": [tuned()], "targets": [target("missed", 0.7, before=0.9)]}
    made = results(summary | {"rules": {"chips": 20}, "rules_toml": "[rules]\nchips = 20"}).reader()
    [code] = [block for block in blocks(made, "rules") if isinstance(block, Code)]
    assert code.text.startswith("# These rules are no recommendation: they miss “Aim”.\n[rules]")
    assert code.text.zh.startswith("# 这些规则并非推荐") and code.title.startswith("For trying out only")
    assert "miss your targets" in study_document(made).panels[0].title
    [sliders] = blocks(made, "what-if")
    assert ["no recommendation" in stop.note for stop in sliders.stops] == [True, False]


def test_the_closest_rules_come_with_what_they_break_and_what_else_they_do():
    broken = target("missed", 0.7, before=0.6, before_verdict="met")
    summary = {"status": "missed", "tuned": [tuned()], "targets": [broken]}
    _, found = read(summary, metrics=game(length=30) + game("after", length=9, draws=0.02))
    assert (
        found["side effects"].detail == "They break what your rules met: “Aim”. They also move length from 30 to 9.0."
    )


def test_what_happens_only_under_the_designers_rules_is_not_called_unseen_in_all():
    counts = [metric("per_game.link", 0.01), metric("per_game.link", 0, variant="after")]
    _, found = read({"status": "met", "tuned": [tuned()]}, metrics=game() + game("after") + counts)
    assert found["never actions"].detail.startswith("With the changes, zero in all 10,000 games")


def test_a_player_with_other_knobs_does_not_inherit_its_strategys_line(run):
    about = {row["name"]: row["about"] for row in run.rows("players")}
    assert about["bob"] == "Adds `edge` to each roll, and pushes now and then."
    assert about["cy"] == "It is “steady” with `edge=4` (added to each roll; usually 0)."


@pytest.mark.parametrize("strategies", [["pusher"], ["steady"]])
@pytest.mark.usefixtures("toy")
def test_an_exploits_worst_case_is_never_above_its_average(tmp_path, strategies):
    keys = {"game": "toy", "games": 1000, "rules": {"pushing": True, "push_gain": 30}, "players": ["pusher", "steady"]}
    keys["exploit"] = {"strategies": strategies, "knobs": ["push_percent"], "rounds": 2, "trials": 4}
    found = evenhand.exploit(keys, out=tmp_path, workers=1).summary["exploits"]
    assert found and all(one["worst"]["value"] <= one["score"]["value"] for one in found)
    assert found[0]["worst"]["value"] == 0.5


def test_a_rule_that_only_a_learner_gains_by_is_shown_with_the_learners_gain():
    row = {"rule": "swap", "verdict": "decisive", "kind": "share", "label": "draws", "learner_verdict": "missed"}
    row |= {"fired_per_game": 0.0} | estimate(0.0, prefix="effect") | estimate(0.2, prefix="learned_gain")
    idle = (
        row
        | {"rule": "peek", "verdict": "minor", "learner_verdict": "worthless"}
        | estimate(0.0, prefix="learned_gain")
    )
    made = results({"kind": "compare"}, audit=[row, idle]).reader()
    name, word, _, effect, gain, _ = blocks(made, "audit")[0].table.rows[0]
    assert (name, word, effect, gain.value) == ("swap", "Decisive, for a learner", None, 0.2)
    assert made.summary.verdict.headline == "1 of 2 optional rules needs a second look"
    verdict, _ = read({"kind": "compare"}, audit=[row, idle, idle | {"rule": "look", "verdict": "unused"}])
    assert verdict.headline.startswith("2 of 3") and "gains nothing by: 2." in verdict.detail


def test_a_paid_games_score_is_not_explained_by_draws():
    made = results(metrics=game())
    paid = replace(made, summary=type(made.summary).from_dict(made.summary.to_dict() | {"is_paid": True}))
    for one, word in ((made, "draw"), (paid, "winnings")):
        assert re.findall("draw|winnings", str(study_document(one.reader()).panels[-1].remarks)) == [word]
