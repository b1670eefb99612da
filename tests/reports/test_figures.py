import csv
import io
import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.reports.blocks import Scale, Table
from evenhand.reports.figures import Figure, Zone


@pytest.mark.parametrize(
    ("figure", "text"),
    [
        (Figure(0.643, 0.640, 0.646), "64.3% ±0.3"),
        (Figure(0.643, 0.6399, 0.6461), "64.3% ±0.4"),
        (Figure(0.5, 0.38, 0.62), "50% ±12"),
        (Figure(-0.0644, -0.1286, -0.0002, "points"), "−6.44 ±6.42 points"),
        (Figure(0.51, 0.0, 1.0), "51% (0% to 100%)"),
        (Figure(0.018, 0.0112, 0.0288), "1.8% (1.1% to 2.9%)"),
        (Figure(0.0, 0.0, 0.00038), "0% (at most 0.04%)"),
        (Figure(1.0, 0.9984, 1.0), "100% (at least 99.8%)"),
        (Figure(0.99999, 0.9997, 1.0), "nearly 100% (at least 99.97%)"),
        (Figure(0.00002, 0.000018, 0.000022), "0.0020% ±0.0002"),
        (Figure(-0.042, -0.045, -0.039, "points"), "−4.2 ±0.3 points"),
        (Figure(-0.00001, -0.01, 0.01, "points"), "0.0 ±1.1 points"),
        (Figure(1234.5, 1230.5, 1238.5, "number"), "1,234.5 ±4.0"),
        (Figure(3.0, -math.inf, math.inf, "number"), "3.0 (uncertainty unknown)"),
    ],
)
def test_a_figure_is_written_with_its_uncertainty(figure, text):
    assert figure.text("en").replace("\u00a0", " ") == text


@given(st.floats(0, 1), st.floats(1e-7, 0.5), st.floats(1e-7, 0.5))
def test_the_written_uncertainty_is_never_narrower_than_the_measured(value, down, up):
    figure = Figure(value, max(value - down, 0), min(value + up, 1))
    text = figure.text("en")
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
    assert Zone(0.4, 0.6).judge(Figure((low + high) / 2, low, high)) == standing


@given(st.lists(st.floats(-1e6, 1e6).map(lambda x: round(x, 6)), max_size=5), st.sampled_from(["number", "points"]))
def test_a_gauge_has_room_for_all_its_values(values, unit):
    scale = Scale.around([*values, math.inf], unit)
    assert all(scale.start - 1e-6 <= value <= scale.end + 1e-6 for value in values)
    assert 2 <= len(scale.ticks) <= 7


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+2", "@SUM(A1)", "\t=1", "  =1", "＝1+1", "\r=1"])
def test_text_in_a_download_is_never_a_formula(text):
    written = Table("t", [text, "x"], [[text, Figure(-0.25, -0.5, 0.125, "points")]]).csv("low", "high")
    header, row = csv.reader(io.StringIO(written, newline=""))
    assert header == [f"'{text}", "x", "x (low)", "x (high)"]
    assert row == [f"'{text}", "-0.25", "-0.5", "0.125"]
