import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from toy_studies import study, target, written

from evenhand import InputError
from evenhand.sweeps.config.study import Term
from evenhand.sweeps.config.study_file import load_study, shipped_studies
from evenhand.sweeps.stats.intervals import Estimate

pytestmark = pytest.mark.usefixtures("toy")


def limit(**keys):
    return {"metric": "score", "players": ["strong", "plain"], **keys}


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"titel": "x"}, ["titel", "Did you mean `title`?"]),
        ({"game": "tay"}, ["`game`", "Did you mean `toy`?"]),
        ({"seed": -1}, ["`seed`", "out of range"]),
        ({"lang": "fr"}, ["`lang`", "en, zh"]),
        ({"rules": {"side": 6}}, ["rules.side", "Did you mean `sides`?"]),
        ({"players": {"strong": "stedy"}}, ["players.strong", "Did you mean `steady`?"]),
        ({"tune": {"sides": 6}}, ["tune.sides", "move a fixed value to [rules]"]),
        ({"tune": {"sides": []}}, ["tune.sides", "list from 1"]),
        ({"tune": {"sides": {"min": 9, "max": 3}}}, ["tune.sides", "Swap them"]),
        ({"tune": {"sides": {"min": 1, "max": 9}}}, ["tune.sides.min", "2 to 1,000"]),
        ({"tune": {"sides": {"min": 2}}}, ["tune.sides", "`max` is missing"]),
        ({"tune": {"sides": {"min": 2, "max": 9, "step": 0}}}, ["tune.sides.step", "above 0"]),
        ({"tune": {"pushing": {"min": 0, "max": 1}}}, ["tune.pushing", "true, false"]),
        ({"tune": {"sides": [4], "骰面": [6]}}, ["tuned twice"]),
        ({"targets": []}, ["`tune`", "nothing to tune toward"]),
        ({"targets": [target(55)]}, ["targets[1].value", '"55%" or 0.55']),
        ({"targets": [target(tolerance=1)]}, ["targets[1].tolerance", '"1%"']),
        ({"targets": [target(tolerance=0)]}, ["targets[1].tolerance", "out of range"]),
        ({"targets": [target(), target(metric="scor")]}, ["targets[2].metric", "Did you mean `score`?"]),
        ({"targets": [target("5%", 1, metric="length")]}, ["targets[1].value", "not a rate"]),
        ({"targets": [target(3, metric="minutes")]}, ["minutes_each"]),
        ({"targets": [target(players=["strnog", "plain"])]}, ["targets[1].players", "Did you mean `strong`?"]),
        ({"targets": [target(players=["strong"])]}, ["targets[1].players", "not 1"]),
        ({"targets": [target(min=0.5)]}, ["both `value` and a limit"]),
        ({"targets": [limit()]}, ["asks for nothing"]),
        ({"targets": [limit(min=0.6, max=0.4)]}, ["Swap them"]),
        ({"targets": [target(minus=["strong", "plain"])]}, ["targets[1].minus", "own figure"]),
        ({"targets": [target(trials=5)]}, ["targets[1].trials", "exploit"]),
        ({"budget": {"trails": 5}}, ["budget.trails", "Did you mean `trials`?"]),
        ({"budget": {"trials": 10**9}}, ["budget.trials", "100,000"]),
        ({"budget": {"minutes": 0}}, ["budget.minutes", "above 0"]),
        ({"precision": 0.01}, ["both `games` and `precision`"]),
        ({"adapt": ["pusher"]}, ["adapt.players", "plays in no target"]),
        ({"adapt": {"knobs": ["egde"]}}, ["adapt.knobs", "Did you mean `edge`?"]),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_fix(tmp_path, keys, said):
    with pytest.raises(InputError) as error:
        load_study(written(tmp_path / "mine.toml", study(**keys)))
    assert [part for part in ["mine.toml, line", *said] if part not in str(error.value)] == [], error.value


def test_a_rule_that_can_never_change_is_refused():
    keys = {"game": "duel", "tune": {"chips": [8, 16], "alarm_threshold": [10, 20]}}
    with pytest.raises(InputError, match=r"tune\.alarm_threshold.*economy=smuggling"):
        load_study(keys | {"targets": [{"metric": "draw_rate", "max": 0.1}]})
    keys["tune"]["economy"] = ["sixteen", "smuggling"]
    assert len(load_study(keys | {"targets": [{"metric": "draw_rate", "max": 0.1}]}).tune) == 3


def test_a_file_from_a_windows_editor_reads_like_the_clean_one(tmp_path):
    clean = load_study(study(title="骰子", budget={"trials": 1000}))
    text = (
        "Title＝“骰子”\r\nGAME = 'toy'\r\n[Players]\r\nstrong = 'steady:edge=10'\r\nplain = 'steady'\r\n"
        "[tune]\r\n'骰面' = { MIN = 20, max = '4e2' }\r\n[budget]\r\ntrials = '1,000'\r\n"
        "[[targets]]\r\nmetric = 'Score'\r\nvalue = '55%'\r\ntolerance = '2%'\r\n"
    )
    for encoding in ("gbk", "utf-16", "utf-8-sig"):
        (path := tmp_path / "my study.toml").write_bytes(text.encode(encoding))
        read = load_study(path)
        assert (read.title, read.tune, read.targets, read.budget) == (
            clean.title,
            clean.tune,
            clean.targets,
            clean.budget,
        )
        assert "骰子" in read.text


@pytest.mark.parametrize(
    ("keys", "band"),
    [
        ({"value": "55%"}, (0.54, 0.56)),
        ({"min": 0.6}, (0.6, math.inf)),
        ({"max": 0.6, "tolerance": 0.02}, (-math.inf, 0.62)),
        ({"min": 0.4, "max": 0.6}, (0.4, 0.6)),
        ({"metric": "length", "value": 50}, (49, 51)),
    ],
)
def test_bands(keys, band):
    [read] = load_study(study(targets=[limit(**keys)])).targets
    assert (read.low, read.high) == band


def test_a_verdict_needs_the_whole_interval():
    [read] = load_study(study()).targets
    intervals = [(0.54, 0.56), (0.52, 0.56), (0.50, 0.60), (0.571, 0.6), (math.nan, math.nan)]
    verdicts = [read.verdict(Estimate((low + high) / 2, low, high)) for low, high in intervals]
    assert verdicts == ["met", "undecided", "undecided", "missed", "undecided"]


def test_a_second_figure_inherits_what_it_leaves_out():
    targets = [
        target(0.1, rules={"turns": 2}, minus=["plain", "plain"]),
        target(2, metric="score.plain", over="draw_rate"),
        target(0.1, rules={"turns": 2}, minus={"rules": {"sides": 6}}),
    ]
    first, second, third = load_study(study(targets=targets)).targets
    assert (first.kind, first.minus) == ("difference", Term("score.0", ("plain", "plain"), (("turns", 2),)))
    assert (second.kind, second.term.metric, second.over.metric) == ("ratio", "score.1", "draw_rate")
    assert third.minus.rules == (("sides", 6), ("turns", 2))


def test_rules_lie_over_what_the_study_extends(tmp_path):
    (tmp_path / "base.toml").write_text('extends = "pushy"\n[rules]\nturns = 3\nsides = 8\n')
    read = load_study(written(tmp_path / "s.toml", study(extends="base.toml", rules={"sides": 30})))
    assert read.given == {"pushing": True, "turns": 3, "sides": 30}


@pytest.mark.parametrize("name", shipped_studies())
def test_a_shipped_study_loads_by_name_in_both_languages(name):
    read = load_study(name)
    assert read.title.en != read.title.zh and read.question


scalars = st.one_of(
    st.booleans(),
    st.integers(),
    st.floats(),
    st.text(max_size=6),
    st.sampled_from(["score", "exploit", "length", "strong", "steady", "55%", "toy", 0.5, 3]),
)
inner_keys = st.sampled_from(["min", "max", "step", "players", "rules", "metric", "trials", "sides", "seats", "knobs"])
anything = st.recursive(scalars, lambda v: st.lists(v, max_size=3) | st.dictionaries(inner_keys, v, max_size=3))
top_keys = ["title", "seed", "extends", "rules", "players", "matchups", "tune", "targets", "budget", "adapt", "games"]
target_keys = ["metric", "players", "rules", "value", "min", "tolerance", "minus", "over", "label", "exploiters"]


@pytest.mark.slow
@settings(max_examples=30)
@given(st.data())
def test_any_value_anywhere_is_read_or_refused_by_name(data):
    changed = [study(**{key: data.draw(anything)}) for key in (*top_keys, "minutes_each", "house_rules")]
    changed += [study(targets=[target(**{key: data.draw(anything)})]) for key in target_keys]
    for keys in changed:
        try:
            assert load_study(keys).matchups
        except InputError as error:
            assert str(error).startswith("study: ")
