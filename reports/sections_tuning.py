"""The evidence from tuning: targets, each rule's effect, two rules together, trade-offs, and adapting players."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator

from evenhand.sim.core.values import format_value

from . import charts
from .blocks import Badge, Block, Cell, Chart, Gauge, Gauges, Mark, Prose, Section, Table, Terms
from .figures import Figure
from .findings import badge
from .findings_rules import reach, tuned_part
from .saved import AFTER, BEFORE, Row, Saved, Target

#: Pairs of targets and candidates, beyond which a trade-off chart says no more.
MOST_PAIRS = 4
MOST_CANDIDATES = 600


def verdict_badge(saved: Saved, verdict: str | None) -> Badge:
    if verdict == "met":
        return Badge("fine", saved.say("Met"))
    if verdict == "missed":
        return Badge("problem", saved.say("Missed"))
    return badge(saved, "unclear")


def _aim(saved: Saved, target: Target) -> str:
    return saved.say("Target: {zone}.", zone=target.zone.text(target.unit, saved.lang))


def _unmet_first(saved: Saved) -> list[int]:
    """The targets' numbers. Those that were not met are the ones that a designer wants to look into."""
    return sorted(range(len(saved.targets)), key=lambda number: saved.targets[number].verdict == "met")


def targets_section(saved: Saved) -> Section:
    gauges, rows = [], []
    for target in saved.targets:
        marks = [Mark(target.before, saved.variant_name(BEFORE), True)] if target.before and saved.changes else []
        marks += [Mark(target.measured, saved.variant_name(AFTER))] if target.measured else []
        exploiter = target.entry.get("exploiter")
        note = saved.joined(
            _aim(saved, target),
            reach(saved, target),
            saved.say("A lower bound, from {spec}.", spec=exploiter) if exploiter else "",
        )
        verdict = verdict_badge(saved, target.verdict)
        gauges.append(Gauge(target.label, marks, note, verdict, target.zone))
        figures = [target.before, target.measured] if saved.changes else [target.measured]
        rows.append(
            [target.label, target.zone.text(target.unit, saved.lang), *figures, verdict.word, target.entry.get("games")]
        )
    variants = map(saved.variant_name, (BEFORE, AFTER) if saved.changes else (AFTER,))
    columns = [saved.say("Target"), saved.say("Zone"), *variants]
    table = Table("targets", [*columns, saved.say("Verdict"), saved.say("Games")], rows)
    reading = saved.say(
        "The green zone is the target. It is met only when the whole bar through the solid dot lies inside."
    )
    blocks = [Gauges("", reading, gauges, table, shares_scale=False)] if gauges else []
    return Section("targets", saved.say("Targets"), blocks)


def effects_section(saved: Saved) -> Section:
    blocks: list[Block] = []
    idle = [one["key"] for one in saved.tuned if one.get("changed_no_game")]
    for key, number in itertools.product(saved.distinct("effects", "parameter"), _unmet_first(saved)):
        target = saved.targets[number]
        rows = sorted(saved.rows("effects", parameter=key, target=number), key=lambda row: row["x"] or 0)
        points = [(row, figure) for row in rows if (figure := Figure.read(row, target.unit))]
        if len(points) > 1 and key not in idle:
            blocks.append(_effect(saved, key, number, points))
    if idle:
        line = saved.say(
            "No chart for {rules}: every value tried gave exactly the same games in the targets' matchups.",
            rules=saved.listed(saved.quoted(saved.rule_name(key)) for key in idle),
        )
        blocks.append(Prose([line]))
    lead = saved.say("Each chart moves one rule, while the others stay as the search left them.")
    return Section("effects", saved.say("What each number does"), blocks, lead)


def _effect(saved: Saved, key: str, number: int, points: list[tuple[Row, Figure]]) -> Chart:
    target, name = saved.targets[number], saved.rule_name(key)
    is_number = all(row["x"] is not None for row, _ in points)
    places = {row["setting"]: row["x"] if is_number else place for place, (row, _) in enumerate(points)}
    line = charts.Line("", [*places.values()], [figure for _, figure in points])
    plot = charts.lines([line], name, _unit_title(saved, target), saved.lang, zone=target.zone)
    if not is_number:
        charts.as_choices(plot, [saved.rule_value(key, setting) for setting in places], line)
    elif saved.rule_value(key, 0).endswith("%"):
        plot["layout"]["xaxis"]["ticksuffix"] = "%"
    tuned = next((one for one in saved.tuned if one["key"] == key), {})
    for variant in (AFTER,) if tuned.get(BEFORE) == tuned.get(AFTER) else (AFTER, BEFORE):
        value = tuned.get(variant)
        if (x := value if is_number else places.get(format_value(value))) is not None:
            text = f"{saved.variant_name(variant)} {saved.rule_value(key, value) if is_number else ''}"
            charts.point_out(plot, x, text.strip(), is_former=variant == BEFORE)
    reading = saved.say("Good values are those whose dot and uncertainty lie in the green zone.")
    rows: list[list[Cell]] = [[saved.rule_value(key, row["setting"]), figure] for row, figure in points]
    table = Table(f"effect-{key}-{number + 1}", [name, target.label], rows)
    return Chart(name, reading, plot, table, caption=target.label, group=target.label)


def _unit_title(saved: Saved, target: Target) -> str:
    return saved.say("points") if target.unit == "points" else ""


def map_section(saved: Saved) -> Section:
    groups: dict[tuple[str, str, int], list[Row]] = defaultdict(list)
    for row in saved.rows("maps"):
        groups[row["x_parameter"], row["y_parameter"], row["target"]].append(row)
    blocks = [
        _map(saved, *key, groups[key]) for key in sorted(groups, key=lambda key: _unmet_first(saved).index(key[2]))
    ]
    return Section("map", saved.say("Two numbers together"), blocks)


def _map(saved: Saved, x_key: str, y_key: str, number: int, rows: list[Row]) -> Chart:
    target = saved.targets[number]
    xs, ys = (_in_order([row[axis] for row in rows]) for axis in ("x", "y"))
    found = {(row["x"], row["y"]): Figure.read(row, target.unit) for row in rows}
    cells = [[found.get((x, y)) for x in xs] for y in ys]
    widest = max((target.zone.miss(cell.value) for cell in found.values() if cell), default=0) or 1

    def shade(cell: Figure) -> float:
        if (standing := target.zone.judge(cell)) != "outside":
            return charts.ON_TARGET if standing == "inside" else charts.NEAR_TARGET
        strength = charts.OFF_TARGET + (1 - charts.OFF_TARGET) * target.zone.miss(cell.value) / widest
        return round(math.copysign(strength, cell.value - target.zone.low), 3)

    def sign(cell: Figure | None) -> str:
        return {"inside": "✓", "unclear": "?", "outside": ""}[target.zone.judge(cell)] if cell else ""

    def text(cell: Figure | None) -> str:
        return f"{cell.rough}{sign(cell)}" if cell else ""

    grid = charts.Grid(
        [saved.rule_value(x_key, x) for x in xs],
        [saved.rule_value(y_key, y) for y in ys],
        cells,
        [[shade(cell) if cell else None for cell in line] for line in cells],
        [[text(cell) for cell in line] for line in cells],
        [[sign(cell) for cell in line] for line in cells],
    )
    names = saved.rule_name(x_key), saved.rule_name(y_key)
    reading = saved.say("Green with ✓ is on target, and ? is too close to call. Orange is too low, blue too high.")
    table = Table(f"map-{number + 1}", [*names, target.label], [[x, y, cell] for (x, y), cell in found.items()])
    plot = charts.heatmap(grid, *names, saved.lang)
    return Chart(
        " × ".join(names), reading, plot, table, caption=f"{target.label} · {_aim(saved, target)}", group=target.label
    )


def _in_order(settings: list[str]) -> list[str]:
    distinct = list(dict.fromkeys(settings))
    try:
        return sorted(distinct, key=float)
    except ValueError:
        return distinct


def tradeoff_section(saved: Saved) -> Section:
    trials: dict[int, dict[int, Row]] = defaultdict(dict)
    for row in saved.rows("tradeoffs"):
        trials[row["trial"]][row["target"]] = row
    candidates = sorted(trials.values(), key=lambda rows: not any(row["on_front"] for row in rows.values()))
    hits = [
        {trial for trial, rows in trials.items() if number in rows and not target.zone.miss(rows[number]["value"])}
        for number, target in enumerate(saved.targets)
    ]
    # First come the pairs that truly conflict: each was reached, and never both at once.
    pairs = sorted(
        itertools.combinations(_unmet_first(saved), 2),
        key=lambda pair: not (hits[pair[0]] and hits[pair[1]] and hits[pair[0]].isdisjoint(hits[pair[1]])),
    )[:MOST_PAIRS]
    blocks = [chart for pair in pairs for chart in _tradeoff(saved, pair, candidates[:MOST_CANDIDATES])]
    lead = saved.say("Each mark is one set of rules that the search tried, measured only roughly.")
    return Section("tradeoffs", saved.say("Trade-offs"), blocks, lead)


def _tradeoff(saved: Saved, pair: tuple[int, int], candidates: list[dict[int, Row]]) -> Iterator[Chart]:
    first, second = (saved.targets[number] for number in pair)
    points: dict[bool, list[tuple[Figure, Figure, str]]] = {False: [], True: []}
    for rows in candidates:
        x, y = Figure.read(rows.get(pair[0]), first.unit), Figure.read(rows.get(pair[1]), second.unit)
        if x and y:
            points[bool(rows[pair[0]]["on_front"])].append((x, y, rows[pair[0]]["rules"] or ""))
    if len(points[False]) + len(points[True]) < 2:
        return
    chosen = (
        [(first.measured, second.measured, saved.variant_name(AFTER))] if first.measured and second.measured else []
    )
    groups = [
        charts.Dots(saved.say("Tried"), points[False], 0),
        charts.Dots(saved.say("Best compromises"), points[True], 1),
        charts.Dots(saved.variant_name(AFTER), chosen, 2),
    ]
    across, up = (" · ".join(filter(None, (one.label, _unit_title(saved, one)))) for one in (first, second))
    plot = charts.scatter(groups, (across, up), (first.zone, second.zone))
    reading = saved.say("Each green strip is one target. Rules that meet both lie where the strips cross.")
    columns = [saved.say("Rules"), first.label, second.label]
    table = Table(
        f"tradeoff-{pair[0] + 1}-{pair[1] + 1}", columns, [[r, x, y] for x, y, r in points[True] + points[False]]
    )
    yield Chart(f"{first.label} × {second.label}", reading, plot, table)


def adapting_section(saved: Saved) -> Section:
    blocks: list[Block] = []
    if fixed := saved.summary.get("fixed_players"):
        blocks += _fixed_beside_adapting(saved, fixed)
    if adapted := saved.summary.get("adapted"):
        entries = [
            (
                saved.say("{a}, facing {b}", a=one["name"], b=saved.listed(one["against"])),
                f"`{one['spec_before']}` → `{one['spec']}`",
            )
            for one in adapted
        ]
        blocks.append(Terms(saved.say("How the players adapted"), entries))
    lead = saved.say(
        "People change their play when the rules change. Here the players were refitted to every set of rules."
    )
    return Section("adapting", saved.say("When players adapt"), blocks, lead)


def _fixed_beside_adapting(saved: Saved, fixed: Row) -> list[Block]:
    names = [
        saved.say("A, fixed players"),
        saved.say("A, players adapt"),
        saved.say("B, players adapt"),
    ]
    gauges, rows = [], []
    for target, entry in zip(saved.targets, fixed["targets"], strict=True):
        figures = [*(Figure.read(entry.get(key), target.unit) for key in ("measured", "adapting")), target.measured]
        marks = [Mark(figure, name, name != names[-1]) for figure, name in zip(figures, names, strict=True) if figure]
        gauges.append(Gauge(target.label, marks, _aim(saved, target), zone=target.zone))
        rows.append([target.label, *figures])
    rule_sets = [
        (saved.say("A: tuned against fixed players"), fixed["rules"]),
        (saved.say("B: tuned against adapting players"), saved.summary["rules"]),
    ]
    reading = saved.say("If the second dot leaves the green zone, rules A hold only until people learn them.")
    table = Table("adapting", [saved.say("Target"), *names], rows)
    return [
        Terms("", [(name, saved.rules_text(tuned_part(saved, rules))) for name, rules in rule_sets]),
        Gauges("", reading, gauges, table, shares_scale=False),
    ]
