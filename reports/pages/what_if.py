"""Changed rules beside the unchanged ones, from the games that have been played so far."""

from collections.abc import Sequence

from evenhand.reports.document import (
    Block,
    Cell,
    Claim,
    Claims,
    DataTable,
    Document,
    Gauge,
    Gauges,
    Mark,
    Prose,
    Section,
    badge,
)
from evenhand.reports.sections.rules import TIERS, difference_badge, is_featured
from evenhand.sim.core.text import Text
from evenhand.sweeps.compare.interim import InterimAnalysis
from evenhand.sweeps.config.variants import BASELINE
from evenhand.sweeps.results.findings.rules import gap_of, shift
from evenhand.sweeps.results.quantity import Quantity, unit_of
from evenhand.sweeps.results.reader import ResultReader, quantity_of
from evenhand.sweeps.results.summary import Difference
from evenhand.sweeps.results.wording import capital

UNCHANGED, CHANGED = Text("Unchanged"), Text("With your changes")
#: Beside the main figures, so many others that moved get a gauge.
_MOST_OTHERS = 4


def what_if_document(analysis: InterimAnalysis, notes: Sequence[str] = ()) -> Document:
    """With one set of rules, it shows that alone."""
    before, *others = analysis.each
    if not others:
        verdict = Claim(badge("note"), Text("The rules as they are"), Text("Change a rule to see what it does."))
        blocks: list[Block] = [_alone(before), _findings(Text("Findings"), before, analysis)]
    else:
        finding = analysis.comparison.summary.findings[0]
        verdict = Claim(badge(finding.level), finding.headline, finding.detail)
        rows, runs = analysis.comparison.summary.comparisons, (before, others[0])
        main, moved = _featured(rows)
        reading = Text("Both sets of rules play the same deals. A bar shows how far chance could have moved its dot.")
        blocks = [Gauges(reading, [_gauge(row, runs) for row in main], _table(rows, runs), shares_scale=False)]
        blocks += [_findings(UNCHANGED, before, analysis), _findings(CHANGED, others[0], analysis)]
        if moved:
            gauges, title = [_gauge(row, runs) for row in moved], Text("What else moved most")
            blocks.append(Gauges("", gauges, _table(moved, runs), shares_scale=False, title=title))
    if notes:
        blocks.append(Prose(notes))
    return Document("", verdict=verdict, sections=[Section("what-if-figures", "", blocks)])


def _findings(title: Text, run: ResultReader, analysis: InterimAnalysis) -> Claims:
    """They keep one order, so that the two lists can be read across. What never happened waits for the last game."""
    findings = [one for one in run.summary.findings if analysis.is_final or not one.topic.startswith("never")]
    findings.sort(key=lambda one: (one.topic.startswith("never"), one.topic))
    return Claims([Claim(badge(one.level), one.headline, one.detail) for one in findings], title=title)


def _alone(run: ResultReader) -> Gauges:
    rows = [row for row in run.rows("metrics") if row["tier"] != "redundant"]
    labelled = [(capital(row["label"], row["players"]), row) for row in rows]
    featured = [(label, row) for label, row in labelled if is_featured(row["tier"], row["topic"], is_real=False)]
    gauges = [Gauge(label, [Mark(quantity_of(row))]) for label, row in featured]
    table = DataTable("what-if", [Text("Figure"), UNCHANGED], [[label, quantity_of(row)] for label, row in labelled])
    reading = Text("The bar through a dot shows how far chance could have moved it.")
    return Gauges(reading, gauges, table, shares_scale=False)


def _ends(row: Difference, runs: Sequence[ResultReader]) -> list[Quantity | None]:
    """A rule that is off has no metrics of its own, and the comparison counts it as never used."""
    ends = []
    for run, value in zip(runs, (row.baseline, row.measured), strict=True):
        unused = None if value is None else Quantity(value, value, value, unit_of(row.kind))
        ends.append(run.metric(BASELINE, row.players, row.metric) or unused)
    return ends


def _gauge(row: Difference, runs: Sequence[ResultReader]) -> Gauge:
    old, new = _ends(row, runs)
    marks = [*([Mark(old, UNCHANGED, is_former=True)] if old else []), *([Mark(new, CHANGED)] if new else [])]
    note = Text("Difference: {gap}.", gap=gap_of(row))
    return Gauge(capital(row.label, row.players), marks, note, difference_badge(row.is_finding))


def _table(rows: Sequence[Difference], runs: Sequence[ResultReader]) -> DataTable:
    cells: list[list[Cell]] = [
        [capital(row.label, row.players), *_ends(row, runs), gap_of(row), difference_badge(row.is_finding).word]
        for row in rows
    ]
    return DataTable("what-if", [Text("Figure"), UNCHANGED, CHANGED, Text("Difference"), Text("Verdict")], cells)


def _featured(rows: Sequence[Difference]) -> tuple[list[Difference], list[Difference]]:
    """The main figures, which keep their places as games come in; and the others that moved most."""
    measured = list(filter(gap_of, rows))
    main = [row for row in measured if is_featured(row.tier, row.topic, is_real=False)]
    moved = [row for row in measured if row not in main and is_featured(row.tier, row.topic, is_real=row.is_finding)]
    return main, sorted(moved, key=lambda row: (TIERS.index(row.tier), -shift(row)))[:_MOST_OTHERS]
