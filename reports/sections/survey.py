"""The rules around a sweep's answer: each rule alone, and two together. A value is judged here once, for all."""

import itertools
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

from evenhand.reports import charts
from evenhand.reports.document import Block, Cell, Chart, DataTable, Prose, Section
from evenhand.sim.core.text import Text, joined, sentences
from evenhand.sim.core.values import format_value
from evenhand.sweeps.config.variants import BASELINE, TUNED
from evenhand.sweeps.results.quantity import Quantity
from evenhand.sweeps.results.reader import MeasuredTarget, ResultReader
from evenhand.sweeps.results.summary import TunedRule
from evenhand.sweeps.results.tables import Row
from evenhand.sweeps.results.wording import listed, quoted
from evenhand.sweeps.stats.intervals import Standing

from .tuning import UNIT_TITLES, unmet_first

STANDING_WORDS: dict[Standing, Text] = {
    "inside": Text("Meets every target"),
    "unclear": Text("Too close to call"),
    "outside": Text("Misses a target"),
}
_SIGNS: dict[Standing, str] = {"inside": "✓", "unclear": "?", "outside": ""}
#: On a phone, more cells than this in a row have no room for a percent sign.
_MOST_WIDE_CELLS = 6
#: A map's rows by cell.
Cells = Mapping[tuple[str, str], Sequence[Row]]


def standings(run: ResultReader, rule: TunedRule) -> dict[str, Standing]:
    """How each played value of a rule stands with all the targets, when the other rules are as recommended."""
    by_setting: dict[str, list[Row]] = defaultdict(list)
    for row in sorted(run.rows("effects", parameter=rule.key), key=lambda row: row["x"] or 0):
        by_setting[row["setting"]].append(row)
    return {setting: _standing(run, rows) for setting, rows in by_setting.items()}


def _standing(run: ResultReader, rows: Sequence[Row]) -> Standing:
    """Of one set of rules, given its row for each target that has a figure."""
    if _missed(run, rows):
        return "outside"
    inside = [row for row in rows if run.targets[row["target"]].band.judge(row["estimate"]) == "inside"]
    is_trusted = not any(target.stored.reason for target in run.targets)
    return "inside" if is_trusted and len(inside) == len(run.targets) else "unclear"


def _missed(run: ResultReader, rows: Sequence[Row]) -> list[MeasuredTarget]:
    targets = [run.targets[row["target"]] for row in rows]
    return [one for one, row in zip(targets, rows, strict=True) if one.band.judge(row["estimate"]) == "outside"]


def effects_section(run: ResultReader) -> Section:
    blocks: list[Block] = []
    for rule, number in itertools.product(run.summary.tuned, unmet_first(run)):
        rows = sorted(run.rows("effects", parameter=rule.key, target=number), key=lambda row: row["x"] or 0)
        if len(rows) > 1 and not rule.changed_no_game:
            blocks.append(_effect(run, rule, number, rows))
    if idle := [rule.key for rule in run.summary.tuned if rule.changed_no_game]:
        line = Text(
            "No chart for {rules}: every value tried gave exactly the same games in the targets' matchups.",
            rules=listed(quoted(run.rule_name(key)) for key in idle),
        )
        blocks.append(Prose([line]))
    lead = Text(
        "Each chart moves one rule, while the others stay as the search left them. "
        "It has a mark for each value that was played, and says nothing of those between."
    )
    if run.summary.experts:
        guide = Text("Away from the recommendation and your own rules, the one expert that guided the search played.")
        lead = sentences(lead, guide)
    return Section("effects", Text("What each number does"), blocks, lead)


def _marked(run: ResultReader, is_changed: bool) -> list[str]:
    """The variants to point out in a chart: the recommendation, and the designer's rules where they differ."""
    return [TUNED, BASELINE] if is_changed else [TUNED]


def _value(rule: TunedRule, variant: str) -> str:
    return format_value(rule.before if variant == BASELINE else rule.after)


def _effect(run: ResultReader, rule: TunedRule, number: int, rows: Sequence[Row]) -> Chart:
    target, key, name, judged = run.targets[number], rule.key, run.rule_name(rule.key), standings(run, rule)
    is_number = all(row["x"] is not None for row in rows)
    places = {row["setting"]: row["x"] if is_number else place for place, row in enumerate(rows)}
    dots = [
        charts.Dot(places[row["setting"]], run.rule_value(key, row["setting"]), figure, judged[row["setting"]])
        for row in rows
        if (figure := Quantity.of(row["estimate"], target.unit))
    ]
    uprights = []
    for variant in _marked(run, rule in run.changes):
        if (value := _value(rule, variant)) in places:
            words = [
                Text("Your value") if variant == BASELINE else run.variant_name(variant),
                run.rule_value(key, value) if is_number else "",
            ]
            uprights.append(charts.Upright(places[value], joined(" ", filter(None, words)), variant == BASELINE))
    plot = charts.DotChart(
        dots,
        name,
        UNIT_TITLES.get(target.unit, ""),
        target.band,
        target.asked,
        uprights,
        legend=list(STANDING_WORDS.items()),
        is_x_percent=is_number and run.rule_value(key, 0).endswith("%"),
    )
    reading = Text("The green zone is this target. A mark's shape tells how its value stands with all the targets.")
    if (span := rule.still_meets) and span.min is not None and span.max is not None:
        plot.acceptable = float(span.min), float(span.max)
        reading = sentences(reading, Text("The blue strip is the acceptable range."))
    cells: list[list[Cell]] = [[dot.name, dot.y, STANDING_WORDS[dot.standing]] for dot in dots]
    table = DataTable(f"effect-{key}-{number + 1}", [name, target.label, Text("All targets")], cells)
    return Chart(reading, plot, table, caption=target.label, group=target.label, title=name)


def map_section(run: ResultReader) -> Section:
    cells: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for row in run.rows("maps"):
        cells[row["x"], row["y"]].append(row)
    rules = {rule.key: rule for rule in run.summary.tuned}
    blocks = []
    for first in run.rows("maps")[:1]:
        grid = _Grid(run, (rules[first["x_parameter"]], rules[first["y_parameter"]]), cells)
        blocks += [grid.of_all_targets()] if run.targets[1:] else []
        blocks += [grid.of_target(number) for number in unmet_first(run) if run.rows("maps", target=number)]
    lead = Text("The other rules stay as the search left them. Most cells are measured more roughly than its answer.")
    return Section("map", Text("Two numbers together"), blocks, lead)


class _Grid:
    """Two rules' values, and what was measured under each pair."""

    def __init__(self, run: ResultReader, rules: tuple[TunedRule, TunedRule], cells: Cells) -> None:
        self._run, self._rules, self._cells = run, rules, cells
        self._xs, self._ys = (in_order([cell[axis] for cell in cells]) for axis in range(2))
        self._names = run.rule_name(rules[0].key), run.rule_name(rules[1].key)

    def of_all_targets(self) -> Chart:
        run, looks = self._run, {}
        for cell, rows in self._cells.items():
            standing, missed = _standing(run, rows), _missed(run, rows)
            if missed:
                about = Text("Misses {targets}", targets=listed((quoted(one.label) for one in missed), 3))
                looks[cell] = (about, -_off_target(len(missed) / len(run.targets)), f"✗{len(missed)}", "")
            else:
                shade = charts.ON_TARGET if standing == "inside" else charts.NEAR_TARGET
                looks[cell] = (STANDING_WORDS[standing], shade, _SIGNS[standing], _SIGNS[standing])
        reading = Text("Green with ✓ meets every target, and ? is too close to call. ✗ counts the targets missed.")
        if run.summary.status == "missed":
            reading = sentences(
                reading, Text("The closest rules have the smallest misses in all, not always the fewest.")
            )
        return self._chart("map-all", looks, reading, Text("All targets"), Text("All targets"))

    def of_target(self, number: int) -> Chart:
        target, band = self._run.targets[number], self._run.targets[number].band
        rows = self._run.rows("maps", target=number)
        figures = {
            (row["x"], row["y"]): figure for row in rows if (figure := Quantity.of(row["estimate"], target.unit))
        }
        widest, looks = max(band.miss(figure.value) for figure in figures.values()) or 1, {}
        for cell, figure in figures.items():
            standing = band.judge(figure)
            shade = charts.ON_TARGET if standing == "inside" else charts.NEAR_TARGET
            if standing == "outside":
                shade = math.copysign(_off_target(band.miss(figure.value) / widest), figure.value - band.low)
            looks[cell] = (figure, shade, f"{self._short(figure)}{_SIGNS[standing]}", _SIGNS[standing])
        reading = Text("Green with ✓ is on this target, and ? is too close to call. Orange is too low, blue too high.")
        caption = joined(" · ", [target.label, target.statement])
        return self._chart(f"map-{number + 1}", looks, reading, target.label, caption)

    def _short(self, figure: Quantity) -> str:
        return figure.rough.removesuffix("%") if len(self._xs) > _MOST_WIDE_CELLS else figure.rough

    def _chart(
        self,
        name: str,
        looks: Mapping[tuple[str, str], tuple[Quantity | str, float, str, str]],
        reading: Text,
        group: Text,
        caption: Text,
    ) -> Chart:
        """`looks` has each cell's content, its shade, its text, and the sign that stands for that text."""
        run, (across, up) = self._run, self._rules
        grid = [[looks.get((x, y), (None, None, "", "")) for x in self._xs] for y in self._ys]
        outlines = []
        for variant in _marked(run, across in run.changes or up in run.changes):
            x, y = _value(across, variant), _value(up, variant)
            if x in self._xs and y in self._ys:
                title = Text("Your values of these two") if variant == BASELINE else run.variant_name(variant)
                outlines.append(charts.Outline(self._xs.index(x), self._ys.index(y), title, variant == BASELINE))
        plot = charts.Heatmap(
            [run.rule_value(across.key, x) for x in self._xs],
            [run.rule_value(up.key, y) for y in self._ys],
            cells=[[content for content, _, _, _ in line] for line in grid],
            shades=[[shade for _, shade, _, _ in line] for line in grid],
            texts=[[text for _, _, text, _ in line] for line in grid],
            signs=[[sign for _, _, _, sign in line] for line in grid],
            titles=self._names,
            outlines=outlines,
        )
        rows: list[list[Cell]] = [
            [run.rule_value(across.key, x), run.rule_value(up.key, y), content]
            for (x, y), (content, *_) in looks.items()
        ]
        table = DataTable(name, [*self._names, group], rows)
        return Chart(reading, plot, table, caption, group=group, title=joined(" × ", self._names))


def _off_target(part: float) -> float:
    """The depth of shade for a miss of this part of the worst."""
    return round(charts.OFF_TARGET + (1 - charts.OFF_TARGET) * part, 3)


def in_order(settings: list[str]) -> list[str]:
    """Each setting once. Numbers rise, and anything else keeps its order."""
    distinct = list(dict.fromkeys(settings))
    try:
        return sorted(distinct, key=float)
    except ValueError:
        return distinct
