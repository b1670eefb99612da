import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.sweeps.results.quantity import Quantity, significant
from evenhand.sweeps.stats.intervals import Band


@pytest.mark.parametrize(
    ("figure", "text"),
    [
        (Quantity(0.643, 0.640, 0.646), "64.3% ±0.3"),
        (Quantity(0.643, 0.6399, 0.6461), "64.3% ±0.4"),
        (Quantity(0.5, 0.38, 0.62), "50% ±12"),
        (Quantity(-0.0644, -0.1286, -0.0002, "points"), "−6.44 ±6.42 points"),
        (Quantity(0.51, 0.0, 1.0), "51% (0% to 100%)"),
        (Quantity(0.018, 0.0112, 0.0288), "1.8% (1.1% to 2.9%)"),
        (Quantity(0.0, 0.0, 0.00038), "0% (at most 0.04%)"),
        (Quantity(1.0, 0.9984, 1.0), "100% (at least 99.8%)"),
        (Quantity(0.99999, 0.9997, 1.0), "nearly 100% (at least 99.97%)"),
        (Quantity(0.00002, 0.000018, 0.000022), "0.0020% ±0.0002"),
        (Quantity(-0.042, -0.045, -0.039, "points"), "−4.2 ±0.3 points"),
        (Quantity(-0.00001, -0.01, 0.01, "points"), "0.0 ±1.1 points"),
        (Quantity(1234.5, 1230.5, 1238.5, "number"), "1,234.5 ±4.0"),
        (Quantity(3.0, -math.inf, math.inf, "number"), "3.0 (uncertainty unknown)"),
    ],
)
def test_a_figure_is_written_with_its_uncertainty(figure, text):
    assert figure.say("en").replace("\u00a0", " ") == text


@given(st.floats(0, 1), st.floats(1e-7, 0.5), st.floats(1e-7, 0.5))
def test_the_written_uncertainty_is_never_narrower_than_the_measured(value, down, up):
    figure = Quantity(value, max(value - down, 0), min(value + up, 1))
    text = figure.say("en")
    numbers = [float(number) / 100 for number in re.findall(r"[\d.]+", text)]
    if "±" in text:
        assert numbers[1] >= max(figure.high - value, value - figure.low) - 1e-9
    else:
        assert (0 if "at most" in text else numbers[1]) <= figure.low + 1e-9
        assert (1 if "at least" in text else numbers[-1]) >= figure.high - 1e-9


@pytest.mark.parametrize(
    ("low", "high", "standing"),
    [(0.41, 0.59, "inside"), (0.39, 0.5, "unclear"), (0.59, 0.7, "unclear"), (0.61, 0.7, "outside"), (0, 1, "unclear")],
)
def test_only_a_whole_interval_is_inside_or_outside(low, high, standing):
    assert Band(0.4, 0.6).judge(Quantity((low + high) / 2, low, high)) == standing


@pytest.mark.parametrize(
    ("figure", "shown"),
    [
        (Quantity(0.64321, 0.64019, 0.64621), ("64.3%", "64.0% to 64.7%")),
        (Quantity(-0.00001, -0.004, 0.004), ("0.0%", "−0.4% to 0.4%")),
        (Quantity(1234.567, 1234.52, 1234.61, "number"), ("1,234.57", "1,234.52 to 1,234.61")),
        (Quantity(0.500012, 0.500002, 0.500022), ("50.001%", "50.000% to 50.003%")),
    ],
)
def test_columns_round_their_bounds_outward(figure, shown):
    assert figure.columns() == shown


@pytest.mark.parametrize(
    ("value", "text"), [(0, "0"), (0.012345, "0.0123"), (2.5, "2.5"), (12345.6, "12,346"), (1e-6, "<0.0001")]
)
def test_a_number_without_an_interval_keeps_its_significant_digits(value, text):
    assert significant(value, 3) == text
