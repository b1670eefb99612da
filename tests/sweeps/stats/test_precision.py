import pytest
from toy_game import exact_score

from evenhand import InputError
from evenhand.sweeps.config.players import read_player
from evenhand.sweeps.execution.plans import carry_out, together
from evenhand.sweeps.execution.runner import Request, Runner
from evenhand.sweeps.stats.intervals import estimate
from evenhand.sweeps.stats.precision import games_for, play_to_precision, precise, read_precision


def match_of(toy, edge, seed=1, **rules):
    return toy.match(rules, [read_player(toy, f"steady:edge={edge}"), read_player(toy, "random")], seed)


def test_every_share_reaches_the_precision_without_much_waste(toy):
    match = match_of(toy, 5)
    with Runner(workers=1) as runner:
        [tally] = play_to_precision(runner, [match], 0.004)
        assert [tally] == runner.play([Request(match, tally.deals)])
    widths = [estimate(m, tally).half_width for m in match.metrics.values() if m.kind == "share"]
    assert 0.0028 < max(widths) <= 0.004
    assert 1 < tally.games / games_for(0.004) < 3


@pytest.mark.slow
@pytest.mark.parametrize(
    ("edge", "metric", "truth"), [(10, "score.0", exact_score(10)), (97, "score.1", 1 - exact_score(97))]
)
def test_intervals_keep_their_coverage_under_the_stopping_rule(toy, edge, metric, truth):
    matches = [match_of(toy, edge, seed) for seed in range(400)]
    half_width = 0.015 if edge == 10 else 0.0004
    with Runner(workers=1) as runner:
        runs = carry_out(runner, together([precise([match], half_width) for match in matches]))
    intervals = [estimate(matches[0].metrics[metric], tally) for [tally] in runs]
    assert len({tally.deals for [tally] in runs}) > 3
    assert all(interval.half_width <= half_width for interval in intervals)
    # 95% of 400, less two and a half standard errors.
    assert sum(interval.low <= truth <= interval.high for interval in intervals) >= 369


def test_a_precision_may_be_a_percentage():
    assert read_precision("0.2%") == read_precision(0.002) == 0.002


@pytest.mark.parametrize("value", [0, -0.01, 2, "tight", True, float("nan")])
def test_a_bad_precision_is_refused(value):
    with pytest.raises(InputError, match="`precision`"):
        read_precision(value)
