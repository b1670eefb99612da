import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

from evenhand.sim.core.tally import BLOCKS
from evenhand.sweeps.stats.intervals import Measure
from evenhand.sweeps.stats.nash import nash_mix
from evenhand.sweeps.stats.standings import Standings

CYCLE = np.array([[0, 1, -1], [-1, 0, 1], [1, -1, 0]])
LADDER = np.array([[0, 1, 2], [-1, 0, 1], [-2, -1, 0]])


def with_copy(table, player):
    order = [*range(len(table)), player]
    return np.asarray(table)[np.ix_(order, order)]


@st.composite
def tables(draw):
    """Small whole numbers, so that ties and many equilibria are common."""
    size = draw(st.integers(1, 7))
    cells = draw(st.lists(st.integers(-2, 2), min_size=size * size, max_size=size * size))
    upper = np.triu(np.reshape(cells, (size, size)), 1)
    return upper - upper.T


def test_balduzzi_cycle_with_one_player_duplicated():
    assert nash_mix(with_copy(4.6 * CYCLE, 2)) == pytest.approx([1 / 3, 1 / 3, 1 / 6, 1 / 6], abs=1e-9)


@pytest.mark.parametrize("e", [0, 0.01, 0.1, 0.25, 0.4, 0.499, 0.5])
def test_balduzzi_cycle_tilted_toward_a_ladder(e):
    assert nash_mix(CYCLE + e * LADDER) == pytest.approx([(1 + e) / 3, (1 - 2 * e) / 3, (1 + e) / 3], abs=1e-7)


def test_past_one_half_the_first_player_stands_alone():
    assert nash_mix(CYCLE + 0.51 * LADDER) == pytest.approx([1, 0, 0])


def test_the_most_even_mix_may_lie_on_a_boundary():
    # The first two tie, and the third is held off only while the first has three quarters of the weight.
    assert nash_mix([[0, 0, 1], [0, 0, -3], [-1, 3, 0]]) == pytest.approx([0.75, 0.25, 0], abs=1e-7)


@given(tables())
def test_nobody_beats_the_mix_and_no_unbeaten_mix_is_more_even(table):
    mix = nash_mix(table)
    assert mix.sum() == pytest.approx(1) and mix.min() >= 0 and (table @ mix).max() < 1e-7
    if len(np.unique(table, axis=0)) == len(table):
        slope = np.log(np.maximum(mix, 1e-30))
        best = linprog(slope, A_ub=table, b_ub=np.zeros(len(table)), A_eq=[np.ones(len(table))], b_eq=[1])
        assert best.fun >= slope @ mix - 1e-5


@given(tables(), st.integers(0, 6))
def test_a_copy_changes_no_rating(table, player):
    larger = with_copy(table, player % len(table))
    assert (larger @ nash_mix(larger))[:-1] == pytest.approx(table @ nash_mix(table), abs=1e-6)


def test_a_table_that_is_not_zero_sum_is_refused():
    with pytest.raises(ValueError, match="square"):
        nash_mix([[0, 1], [1, 0]])


def measured(table, error, rng=None):
    """Standings whose edges have this standard error, and with `rng` are off by about as much."""
    names, edges, shapes = "abcdefg"[: len(table)], {}, rng or np.random.default_rng(1)
    for i, j in zip(*np.triu_indices(len(table), 1), strict=True):
        noise = shapes.standard_normal(BLOCKS) * error / BLOCKS**0.5
        value = table[i][j] + (noise.sum() if rng else 0)
        edges[names[i], names[j]] = Measure(value, noise - noise.mean(), 10**6)
        edges[names[j], names[i]] = Measure(-value, noise.mean() - noise, 10**6)
    return Standings(list(names), edges)


def test_a_cycle_is_reported_only_when_every_link_is_clear():
    [(cycle, weakest)] = measured(0.2 * (CYCLE + 0.25 * LADDER), 0.01).cycles()
    assert cycle == ("a", "b", "c") and weakest.low < weakest.value == pytest.approx(0.1)
    assert measured(0.2 * (CYCLE + 0.45 * LADDER), 0.01).cycles() == []


def test_a_cycle_of_four_is_found():
    ring = np.roll(np.eye(4), 1, axis=1)
    assert [cycle for cycle, _ in measured(0.2 * (ring - ring.T), 0.01).cycles()] == [("a", "b", "c", "d")]


def test_dominance_needs_a_clear_win_and_no_worse_showing_elsewhere():
    assert [measured(0.2 * LADDER, 0.01).dominators_of(name) for name in "abc"] == [[], ["a"], ["a", "b"]]
    assert not any(measured(0.2 * CYCLE, 0.01).dominators_of(name) for name in "abc")
    assert not any(measured(0.002 * LADDER, 0.01).dominators_of(name) for name in "abc")


def test_a_lead_too_close_to_call_leaves_the_weights_open():
    weight, _ = measured([[0, 0.005], [-0.005, 0]], 0.01).uncertain_mix()["a"]
    assert (weight.low, weight.value) == (0, 1)


def test_one_lucky_deal_settles_no_weight():
    edges = {("a", "b"): Measure(1, np.zeros(BLOCKS), 1), ("b", "a"): Measure(-1, np.zeros(BLOCKS), 1)}
    assert Standings(["a", "b"], edges).uncertain_mix()["a"][0].low == 0


@pytest.mark.slow
def test_the_ranges_of_weights_and_ratings_cover_the_truth():
    table = np.array([[0, 0.2, -0.1, 0.3], [-0.2, 0, 0.3, 0.1], [0.1, -0.3, 0, 0.2], [-0.3, -0.1, -0.2, 0]])
    mix, rng, hits = nash_mix(table), np.random.default_rng(5), []
    for _ in range(6):
        found = measured(table, 0.01, rng).uncertain_mix()
        hits += [found[name][0].low <= mix[i] <= found[name][0].high for i, name in enumerate("abc")]
        hits += [found["d"][1].low <= (table @ mix)[3] <= found["d"][1].high]
        assert found["a"][0].half_width < 0.05
    assert np.mean(hits) >= 0.85
