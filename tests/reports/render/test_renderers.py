"""Each renderer, on made-up documents."""

import csv
import io
import math
import os
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.reports.document import Claim, Code, DataTable, Document, Prose, Section, Terms, badge
from evenhand.reports.render.html import Scale, to_html
from evenhand.reports.render.markdown import to_markdown
from evenhand.reports.render.spreadsheet import to_csv
from evenhand.reports.render.terminal import to_text
from evenhand.sim.core.text import Text
from evenhand.sweeps.results.quantity import Quantity


def holding(*blocks):
    return Document("", sections=[Section("s", "", blocks)])


def everywhere(text):
    """A document with `text` in each place that a user's words can reach."""
    claim, own = Claim(badge("fine"), text, text), {"title": text, "is_key": True}
    blocks = [DataTable("t", [text], [[text]], [text], **own), Prose([text], **own), Terms([(text, text)], **own)]
    blocks.append(Code(text, is_folded=True, **own))
    sections = [Section("s", text, blocks, text)]
    return Document(text, [text], text, text, claim, text, [claim], sections=sections, footer=[text])


def test_a_table_keeps_text_as_text_and_aligns_chinese():
    table = DataTable("t", ["a", "b"], [["[red]:smile:", "1"], ["先手", "2"]], is_key=True)
    assert to_text(holding(table), "en").splitlines()[2:] == ["[red]:smile:  1", "先手          2"]


def test_figures_in_a_terminal_are_plain_and_aligned_right():
    table = DataTable(
        "t", ["a", "change"], [["x", Quantity(-0.042, -0.045, -0.039, "points")], ["y", None]], is_key=True
    )
    assert to_text(holding(table), "en").splitlines()[2:] == ["x  -4.2 ±0.3 points", "y                 -"]


def test_a_terminal_shows_only_key_blocks_in_the_language_asked():
    document = holding(Prose([Text("Seat {seat}", seat=1)], is_key=True), Prose(["aside"]))
    assert (to_text(document, "en"), to_text(document, "zh")) == ("Seat 1", "1号位")


def test_a_narrow_terminal_wraps_and_loses_nothing(monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setattr("shutil.get_terminal_size", lambda: os.terminal_size((40, 24)))
    table = DataTable("t", ["a", "b"], [["[red] " + "word " * 20, 1234]], is_key=True)
    text = to_text(holding(table, Prose(["先手" * 40], is_key=True)), "en")
    assert max(len(line.encode("gbk")) for line in text.splitlines()) <= 40
    assert (text.count("word"), text.count("先"), "[red]" in text, "1,234" in text) == (20, 40, True, True)


def test_a_users_text_is_never_a_control_sequence_or_markup():
    document = everywhere("\x1b[2J<img src=x> [a](b) {x} @c")
    text, page, markdown = (draw(document, "en") for draw in (to_text, to_html, to_markdown))
    assert "\x1b" not in text + page + markdown
    assert text.count("<img src=x> [a](b) {x} @c") > 10
    assert "<img" not in page and page.count("&lt;img src=x&gt; [a](b) {x} @c") > 10
    prose = [line for line in markdown.splitlines() if not line.startswith(("    ", "<details><summary>"))]
    assert not any(mark in line for line in prose for mark in ("J<img", "[a](b)", "@c"))
    assert "<summary>\ufffd[2J&lt;img" in markdown


@pytest.mark.parametrize(
    ("text", "written"),
    [("_a_ __b__", r"\_a\_ \_\_b\_\_"), ("*a* * b", r"\*a\* * b"), ("* a", r"\* a"), ("ten_number", "ten_number")],
)
def test_markdown_escapes_emphasis_and_leaves_plain_names_alone(text, written):
    assert to_markdown(Document(text), "en") == f"# {written}"


@given(st.lists(st.floats(-1e6, 1e6).map(lambda x: round(x, 6)), max_size=5), st.sampled_from(["number", "points"]))
def test_a_gauge_has_room_for_all_its_values(values, unit):
    scale = Scale.around([*values, math.inf], unit)
    assert all(scale.start - 1e-6 <= value <= scale.end + 1e-6 for value in values)
    assert 2 <= len(scale.ticks) <= 7


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+2", "@SUM(A1)", "\t=1", "  =1", "＝1+1", "\r=1"])
def test_text_in_a_download_is_never_a_formula(text):
    written = to_csv(DataTable("t", [text, "x"], [[text, Quantity(-0.25, -0.5, 0.125, "points")]]), "en")
    header, row = csv.reader(io.StringIO(written, newline=""))
    assert header == [f"'{text}", "x", "x (low)", "x (high)"]
    assert row == [f"'{text}", "-0.25", "-0.5", "0.125"]
