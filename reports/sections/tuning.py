"""The evidence from tuning: targets, each rule's effect, two rules together, trade-offs, and adapting players."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator

from evenhand.reports import charts
from evenhand.sim.core.text import Text, joined, sentences
from evenhand.sim.core.values import format_value
from evenhand.sweeps.config.variants import BASELINE, TUNED
from evenhand.sweeps.results.findings.rules import reach, target_topic, tuned_part
from evenhand.sweeps.results.quantity import Quantity
from evenhand.sweeps.results.reader import MeasuredTarget, ResultReader
from evenhand.sweeps.results.summary import Finding, FixedPlayersSummary
from evenhand.sweeps.results.tables import Row
from evenhand.sweeps.results.wording import listed, quoted

from ..document import Badge, Block, Cell, Chart, DataTable, Gauge, Gauges, Mark, Prose, Section, Terms, badge, table_of

#: Pairs of targets and candidates, beyond which a trade-off chart says no more.
MOST_PAIRS = 4
MOST_CANDIDATES = 600
_UNIT_TITLES = {"points": Text("points")}


def verdict_badge(run: ResultReader, target: MeasuredTarget) -> Badge:
    if target.verdict == "undecided":
        return badge("unclear", is_unconfirmed=run.summary.provisional or bool(target.stored.reason))
    return Badge("fine", Text("Met")) if target.verdict == "met" else Badge("problem", Text("Missed"))


def finding_badge(run: ResultReader, finding: Finding) -> Badge:
    """A target whose expert failed its check is not "too close to call": its figure may be far from any edge."""
    doubted = [target_topic(number) for number, target in enumerate(run.targets) if target.stored.reason]
    return badge(finding.level, is_unconfirmed=run.summary.provisional or finding.topic in doubted)


def aim(target: MeasuredTarget) -> Text:
    return Text("Target: {zone}.", zone=target.aim)


def _unmet_first(run: ResultReader) -> list[int]:
    """The targets' numbers. Those that were not met are the ones that a designer wants to look into."""
    return sorted(range(len(run.targets)), key=lambda number: run.targets[number].verdict == "met")


def targets_section(run: ResultReader) -> Section:
    gauges, rows, notes = [], [], []
    for target in run.targets:
        marks = [Mark(target.before, Text("Your rules"), is_former=True)] if target.before and run.changes else []
        marks += [Mark(target.measured, run.variant_name(TUNED))] if target.measured else []
        bound, verdict = "", verdict_badge(run, target)
        if spec := target.stored.exploiter:
            bound = Text("A lower bound, from {spec}.", spec=spec)
            notes.append(Text("The best exploit found: {spec}. A stronger may exist.", spec=spec))
        note = sentences(aim(target), reach(target), bound, target.stored.reason or "")
        gauges.append(Gauge(target.label, marks, note, verdict, target.band))
        figures = [target.before, target.measured] if run.changes else [target.measured]
        rows.append([target.label, target.aim, *figures, verdict.word, target.stored.games])
    variants = map(run.variant_name, (BASELINE, TUNED) if run.changes else (TUNED,))
    table = DataTable("targets", [Text("Target"), Text("Zone"), *variants, Text("Verdict"), Text("Games")], rows, notes)
    reading = Text("The green zone is the target. It is met only when the whole bar through the solid dot lies inside.")
    blocks = [Gauges(reading, gauges, table, shares_scale=False, is_key=True)] if gauges else []
    return Section("targets", Text("Targets"), blocks)


def effects_section(run: ResultReader) -> Section:
    blocks: list[Block] = []
    idle = [rule.key for rule in run.summary.tuned if rule.changed_no_game]
    for key, number in itertools.product(run.distinct("effects", "parameter"), _unmet_first(run)):
        target = run.targets[number]
        rows = sorted(run.rows("effects", parameter=key, target=number), key=lambda row: row["x"] or 0)
        points = [(row, figure) for row in rows if (figure := Quantity.of(row["estimate"], target.unit))]
        if len(points) > 1 and key not in idle:
            blocks.append(_effect(run, key, number, points))
    if idle:
        line = Text(
            "No chart for {rules}: every value tried gave exactly the same games in the targets' matchups.",
            rules=listed(quoted(run.rule_name(key)) for key in idle),
        )
        blocks.append(Prose([line]))
    lead = Text("Each chart moves one rule, while the others stay as the search left them.")
    return Section("effects", Text("What each number does"), blocks, lead)


def _effect(run: ResultReader, key: str, number: int, points: list[tuple[Row, Quantity]]) -> Chart:
    target, name = run.targets[number], run.rule_name(key)
    is_number = all(row["x"] is not None for row, _ in points)
    places = {row["setting"]: row["x"] if is_number else place for place, (row, _) in enumerate(points)}
    line = charts.Line("", [*places.values()], [figure for _, figure in points])
    uprights = []
    for rule in [rule for rule in run.summary.tuned if rule.key == key]:
        for variant, value in ((TUNED, rule.after), (BASELINE, rule.before))[: 2 if rule in run.changes else 1]:
            if (x := value if is_number else places.get(format_value(value))) is not None:
                words = [run.variant_name(variant), run.rule_value(key, value) if is_number else ""]
                uprights.append(charts.Upright(float(x), joined(" ", filter(None, words)), variant == BASELINE))
    choices = [] if is_number else [run.rule_value(key, setting) for setting in places]
    is_percent = is_number and run.rule_value(key, 0).endswith("%")
    plot = charts.LineChart([line], name, _UNIT_TITLES.get(target.unit, ""), target.band, choices, is_percent, uprights)
    reading = Text("Good values are those whose dot and uncertainty lie in the green zone.")
    rows: list[list[Cell]] = [[run.rule_value(key, row["setting"]), figure] for row, figure in points]
    table = DataTable(f"effect-{key}-{number + 1}", [name, target.label], rows)
    return Chart(reading, plot, table, caption=target.label, group=target.label, title=name)


def map_section(run: ResultReader) -> Section:
    groups: dict[tuple[str, str, int], list[Row]] = defaultdict(list)
    for row in run.rows("maps"):
        groups[row["x_parameter"], row["y_parameter"], row["target"]].append(row)
    blocks = [_map(run, *key, groups[key]) for key in sorted(groups, key=lambda key: _unmet_first(run).index(key[2]))]
    return Section("map", Text("Two numbers together"), blocks)


def _map(run: ResultReader, x_key: str, y_key: str, number: int, rows: list[Row]) -> Chart:
    target = run.targets[number]
    xs, ys = (_in_order([row[axis] for row in rows]) for axis in ("x", "y"))
    found = {(row["x"], row["y"]): Quantity.of(row["estimate"], target.unit) for row in rows}
    cells = [[found.get((x, y)) for x in xs] for y in ys]
    widest = max((target.band.miss(cell.value) for cell in found.values() if cell), default=0) or 1

    def shade(cell: Quantity) -> float:
        if (standing := target.band.judge(cell)) != "outside":
            return charts.ON_TARGET if standing == "inside" else charts.NEAR_TARGET
        strength = charts.OFF_TARGET + (1 - charts.OFF_TARGET) * target.band.miss(cell.value) / widest
        return round(math.copysign(strength, cell.value - target.band.low), 3)

    def sign(cell: Quantity | None) -> str:
        return {"inside": "✓", "unclear": "?", "outside": ""}[target.band.judge(cell)] if cell else ""

    def text(cell: Quantity | None) -> str:
        return f"{cell.rough}{sign(cell)}" if cell else ""

    names = run.rule_name(x_key), run.rule_name(y_key)
    plot = charts.Heatmap(
        [run.rule_value(x_key, x) for x in xs],
        [run.rule_value(y_key, y) for y in ys],
        cells,
        shades=[[shade(cell) if cell else None for cell in line] for line in cells],
        texts=[[text(cell) for cell in line] for line in cells],
        signs=[[sign(cell) for cell in line] for line in cells],
        titles=names,
    )
    reading = Text("Green with ✓ is on target, and ? is too close to call. Orange is too low, blue too high.")
    table = DataTable(f"map-{number + 1}", [*names, target.label], [[x, y, cell] for (x, y), cell in found.items()])
    caption = joined(" · ", [target.label, aim(target)])
    return Chart(reading, plot, table, caption, group=target.label, title=joined(" × ", names))


def _in_order(settings: list[str]) -> list[str]:
    distinct = list(dict.fromkeys(settings))
    try:
        return sorted(distinct, key=float)
    except ValueError:
        return distinct


def tradeoff_section(run: ResultReader) -> Section:
    trials: dict[int, dict[int, Row]] = defaultdict(dict)
    for row in run.rows("tradeoffs"):
        trials[row["trial"]][row["target"]] = row
    candidates = sorted(trials.values(), key=lambda rows: not any(row["on_front"] for row in rows.values()))
    hits = [
        {row["trial"] for row in run.rows("tradeoffs", target=number) if not target.band.miss(row["estimate"].value)}
        for number, target in enumerate(run.targets)
    ]
    # First come the pairs that truly conflict: each was reached, and never both at once.
    pairs = sorted(
        itertools.combinations(_unmet_first(run), 2),
        key=lambda pair: not (hits[pair[0]] and hits[pair[1]] and hits[pair[0]].isdisjoint(hits[pair[1]])),
    )[:MOST_PAIRS]
    blocks = [chart for pair in pairs for chart in _tradeoff(run, pair, candidates[:MOST_CANDIDATES])]
    lead = Text("Each mark is one set of rules that the search tried, measured only roughly.")
    return Section("tradeoffs", Text("Trade-offs"), blocks, lead)


def _tradeoff(run: ResultReader, pair: tuple[int, int], candidates: list[dict[int, Row]]) -> Iterator[Chart]:
    first, second = (run.targets[number] for number in pair)
    points: dict[bool, list[tuple[Quantity, Quantity, str]]] = {False: [], True: []}
    for rows in candidates:
        if all(number in rows for number in pair):
            across, up = rows[pair[0]], rows[pair[1]]
            x, y = Quantity.of(across["estimate"], first.unit), Quantity.of(up["estimate"], second.unit)
            points[bool(across["on_front"])] += [(x, y, across["rules"] or "")] if x and y else []
    if len(points[False]) + len(points[True]) < 2:
        return
    name = run.variant_name(TUNED)
    chosen = [(first.measured, second.measured, name)] if first.measured and second.measured else []
    groups = [(Text("Tried"), points[False]), (Text("Best compromises"), points[True]), (name, chosen)]
    titles = [joined(" · ", filter(None, [one.label, _UNIT_TITLES.get(one.unit)])) for one in (first, second)]
    plot = charts.Scatter(groups, titles, [first.band, second.band])
    reading = Text("Each green strip is one target. Rules that meet both lie where the strips cross.")
    cells: list[list[Cell]] = [[rules, x, y] for x, y, rules in points[True] + points[False]]
    table = DataTable(f"tradeoff-{pair[0] + 1}-{pair[1] + 1}", [Text("Rules"), first.label, second.label], cells)
    yield Chart(reading, plot, table, title=joined(" × ", [first.label, second.label]))


def adapting_section(run: ResultReader) -> Section:
    blocks = _fixed_beside_adapting(run, run.summary.fixed_players) if run.summary.fixed_players else []
    entries = [
        (Text("{a}, facing {b}", a=one.name, b=listed(one.against)), f"`{one.spec_before}` → `{one.spec}`")
        for one in run.summary.adapted
    ]
    if entries:
        blocks.append(Terms(entries, title=Text("How the players adapted"), is_key=True))
    lead = Text("People change their play when the rules change. Here the players were refitted to every set of rules.")
    return Section("adapting", Text("When players adapt"), blocks, lead)


def _fixed_beside_adapting(run: ResultReader, fixed: FixedPlayersSummary) -> list[Block]:
    names = [Text("A, fixed players"), Text("A, players adapt"), Text("B, players adapt")]
    gauges = []
    for target, entry in zip(run.targets, fixed.targets, strict=True):
        figures = [Quantity.of(entry.measured, target.unit), Quantity.of(entry.adapting, target.unit), target.measured]
        marks = [Mark(figure, name, name != names[-1]) for figure, name in zip(figures, names, strict=True) if figure]
        gauges.append(Gauge(target.label, marks, aim(target), band=target.band))
    rule_sets = [
        (Text("A: tuned against fixed players"), tuned_part(run, fixed.rules)),
        (Text("B: tuned against adapting players"), tuned_part(run, run.summary.rules)),
    ]
    reading = Text("If the second dot leaves the green zone, rules A hold only until people learn them.")
    table = table_of("adapting", gauges)
    return [Terms(rule_sets, is_key=True), Gauges(reading, gauges, table, shares_scale=False, is_key=True)]
