"""The evidence on how games go: fairness, length and endings, the game's own charts, and how often rules fire."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from . import charts
from .blocks import Block, Cell, Chart, Gauge, Gauges, Mark, Section, Table
from .figures import Figure, Zone, bare, unit_of
from .findings_balance import (
    COMEBACKS,
    ENOUGH_COMEBACKS,
    FEW_DRAWS,
    fair_score,
    seat_name,
    seat_zone,
    seats_of,
    zone_for,
)
from .findings_players import SKILL_COUNTS, against_random
from .findings_unseen import endings_of, totals_of
from .saved import BEFORE, Lineup, Row, Saved, metric_figure
from .voice import capital

#: A histogram has about this many bars at most, and leaves off a tail that holds less than `_THIN_TAIL` of games.
_MOST_BARS = 80
_THIN_TAIL = 0.0005
_ROOM = 2
_MOST_LINEUPS = 4


def _marks(saved: Saved, read: Callable[[str], Figure | None]) -> list[Mark]:
    """The designer's rules, beside the recommendation or the compared variants."""
    variants = saved.variants("metrics") if saved.kind == "sweep" else saved.distinct("metrics", "variant")
    if len(variants) == 1:
        return [Mark(figure)] if (figure := read(variants[0])) else []
    return [Mark(x, saved.variant_name(one), one == variants[0]) for one in variants if (x := read(one))]


def _metric_marks(saved: Saved, players: Lineup, metric: str) -> list[Mark]:
    return _marks(saved, lambda variant: saved.metric(variant, players, metric))


def _metric_gauge(saved: Saved, players: Lineup, metric: str, note: str = "", zone: Zone | None = None) -> Gauge:
    return Gauge(capital(saved.label(metric)), _metric_marks(saved, players, metric), note, zone=zone)


def gauge_table(saved: Saved, name: str, gauges: Sequence[Gauge]) -> Table:
    series = list(dict.fromkeys(mark.name for gauge in gauges for mark in gauge.marks))
    columns = [
        saved.say("Figure"),
        saved.say("About"),
        *(one or saved.say("Value") for one in series),
    ]
    figures = [{mark.name: mark.figure for mark in gauge.marks} for gauge in gauges]
    return Table(
        name, columns, [[g.label, g.note, *map(own.get, series)] for g, own in zip(gauges, figures, strict=True)]
    )


def fairness_section(saved: Saved) -> Section:
    gauges = [gauge for players in saved.fair_lineups("metrics") for gauge in _fairness(saved, players)]
    names = dict.fromkeys(name for variant in saved.variants("metrics") for name in against_random(saved, variant))
    best = sorted(names, key=lambda name: -_random_marks(saved, name)[0].figure.value)
    for name in best[:1]:
        label = saved.say("Skill: the score against random play")
        gauges.append(Gauge(label, _random_marks(saved, name), name, zone=SKILL_COUNTS, line=0.5))
    gauges = [gauge for gauge in gauges if gauge.marks]
    reading = saved.say(
        "A dot is the measurement and its bar the uncertainty. The green zone is what counts as healthy."
    )
    table = gauge_table(saved, "fairness", gauges)
    blocks = [Gauges("", reading, gauges, table, shares_scale=False)] if gauges else []
    return Section("fairness", saved.say("Fairness"), blocks)


def _random_marks(saved: Saved, name: str) -> list[Mark]:
    return _marks(saved, lambda variant: against_random(saved, variant).get(name))


def _fairness(saved: Saved, players: Lineup) -> Iterator[Gauge]:
    who = saved.lineup(players)

    for seat in seats_of(saved, players):
        label = saved.say("{seat}'s score", seat=seat_name(saved, seat))
        marks = _metric_marks(saved, players, f"seat_score.{seat}")
        yield Gauge(
            capital(label.removeprefix("The ")),
            marks,
            who,
            None,
            seat_zone(saved, players, seat),
            fair_score(saved, players),
        )
    yield _metric_gauge(saved, players, "draw_rate", who, zone_for(saved, "draw_rate", FEW_DRAWS))
    yield _metric_gauge(saved, players, COMEBACKS, who, zone_for(saved, COMEBACKS, ENOUGH_COMEBACKS))


def length_section(saved: Saved) -> Section:
    variants = saved.variants("lengths")
    everyone = saved.distinct("lengths", "players", variant=variants[0]) if variants else []
    lineups = list(dict.fromkeys([*saved.fair_lineups("lengths"), *everyone]))
    blocks: list[Block] = [_lengths(saved, players, variants) for players in lineups[:2]]
    for players in saved.fair_lineups("metrics")[:_MOST_LINEUPS]:
        if gauges := [_metric_gauge(saved, players, name) for name in endings_of(saved)]:
            title = saved.say("How games end: {who}", who=saved.lineup(players))
            reading = saved.say("The further right, the more games end that way.")
            blocks.append(Gauges(title, reading, gauges, gauge_table(saved, "endings", gauges)))
    return Section("length", saved.say("Length and endings"), blocks)


def _lengths(saved: Saved, players: Lineup, variants: Sequence[str]) -> Chart:
    found = {v: sorted(saved.rows("lengths", variant=v, players=players), key=lambda r: r["length"]) for v in variants}
    found = {variant: rows for variant, rows in found.items() if rows}
    first = min(rows[0]["length"] for rows in found.values())
    last = max(quantile(rows, 1 - _THIN_TAIL) for rows in found.values())
    # A little room on each side, or a game of fixed length would be one bar as wide as the chart.
    first, last = max(first - _ROOM, 0), last + _ROOM
    width = math.ceil((last - first + 1) / _MOST_BARS)
    lines = []
    for variant, rows in reversed(found.items()):
        starts = range(first, last + 1, width)
        shares = [_pooled([row for row in rows if start <= row["length"] < start + width]) for start in starts]
        middles = [start + (width - 1) / 2 for start in starts]
        lines.append(charts.Line(saved.variant_name(variant), middles, shares, variant != [*found][-1]))
    x_title = saved.say("length, in {unit}", unit=saved.length_unit)
    per_bar = saved.say(", {n} to a bar", n=width) if width > 1 else ""
    plot = charts.histogram(lines, x_title + per_bar, saved.say("share of games"), saved.lang)
    reading = saved.joined(
        saved.say("The taller the bar, the more games have that length."),
        _usual_length(saved, [*found][-1], [*found.values()][-1]),
    )
    columns = [saved.say("Rules"), x_title, saved.say("Share of games")]
    cells = [[saved.variant_name(v), r["length"], Figure.read(r, "percent")] for v, rows in found.items() for r in rows]
    title = saved.say("How long games last")
    return Chart(title, reading, plot, Table("lengths", columns, cells), caption=saved.lineup(players))


def _pooled(rows: Sequence[Row]) -> Figure:
    """Adding the bounds errs on the wide side."""
    value, low, high = (sum(row[end] or 0 for row in rows) for end in ("value", "low", "high"))
    return Figure(value, low, min(high, 1))


def quantile(rows: Sequence[Row], share: float) -> int:
    """The length that `share` of the games do not exceed. `rows` are in order of length."""
    total = 0.0
    for row in rows:
        total += row["value"]
        if total >= share - 1e-9:
            break
    return int(row["length"])


def _usual_length(saved: Saved, variant: str, rows: Sequence[Row]) -> str:
    def span(low: float, high: float) -> str:
        ends = [bare(end, "number", 0 if end >= 10 or end == int(end) else 1) for end in (low, high)]
        return ends[0] if ends[0] == ends[1] else saved.say("{a} to {b}", a=ends[0], b=ends[1])

    low, high = quantile(rows, 0.1), quantile(rows, 0.9)
    text = saved.say("eight in ten or more take {a} {unit}", a=span(low, high), unit=saved.length_unit)
    if each := saved.summary.get("minutes_each"):
        text += saved.say(", about {a} minutes at the table", a=span(low * each, high * each))
    if variant != BEFORE and saved.changes:
        return saved.say("With the changes, {text}.", text=text)
    return capital(text) + saved.say(".")


def course_section(saved: Saved) -> Section:
    blocks = [chart for name in saved.distinct("curves", "chart") for chart in _curve(saved, name)]
    return Section("course", saved.say("How a game unfolds"), blocks)


def _curve(saved: Saved, name: str) -> Iterator[Chart]:
    variants = saved.variants("curves")
    rows = [row for row in saved.rows("curves", chart=name) if row["variant"] in variants]
    if not rows:
        return
    # A line for each player says nothing when the players are the same.
    lineups = list(dict.fromkeys(row["players"] for row in rows))
    wants_rivals = any(row["line"] for row in rows)
    players = next((one for one in lineups if (len(set(one)) > 1) == wants_rivals), lineups[0])
    groups: dict[tuple[str, str | None], list[tuple[float, Figure]]] = defaultdict(list)
    for row in rows:
        if row["players"] == players and (figure := Figure.read(row, unit_of(row["kind"]))):
            groups[row["variant"], row["line"]].append((row["x"], figure))
    styles = list(dict.fromkeys(line for _, line in groups))
    lines = [
        charts.Line(
            " · ".join(filter(None, (line, saved.variant_name(variant) if len(variants) > 1 else ""))),
            [x for x, _ in points],
            [y for _, y in points],
            variant != variants[-1],
            styles.index(line),
        )
        for (variant, line), points in groups.items()
    ]
    title, x_title, y_title, reading = (saved.cell(rows[0], part) for part in ("title", "x", "y", "reading"))
    cells: list[list[Cell]] = [[line.name, x, y] for line in lines for x, y in zip(line.x, line.y, strict=True)]
    table = Table(name, [saved.say("Line"), x_title, y_title], cells)
    plot = charts.lines(lines, x_title, y_title, saved.lang)
    yield Chart(capital(title), reading, plot, table, caption=saved.lineup(players))


def actions_section(saved: Saved) -> Section:
    """Each line-up's counts beside the others', since how often a rule fires depends on who plays."""
    variants = saved.variants("metrics")
    blocks: list[Block] = []
    lineups = list(dict.fromkeys([*saved.fair_lineups("metrics"), *saved.distinct("metrics", "players")]))[
        :_MOST_LINEUPS
    ]
    names = totals_of(saved, "per_game.")
    for variant in variants:
        found = [(name, [saved.metric(variant, players, name) for players in lineups]) for name in names]
        rows = [[capital(saved.label(name)), *figures] for name, figures in found if any(figures)]
        columns = [saved.say("What happens"), *map(saved.lineup, lineups)]
        title = saved.variant_name(variant) if len(variants) > 1 else ""
        blocks += [Table(f"actions-{variant}", columns, rows, title)] if rows else []
    if everything := saved.rows("metrics"):
        columns = [saved.say("Rules"), saved.say("Players"), saved.say("Figure")]
        columns += [saved.say("Key"), saved.say("Value"), saved.say("Games")]
        cells = [
            [
                saved.variant_name(row["variant"]),
                saved.lineup(row["players"]),
                saved.cell(row, "label"),
                row["metric"],
                metric_figure(row),
                row["games"],
            ]
            for row in everything
        ]
        blocks.append(Table("metrics", columns, cells, saved.say("Every figure measured"), is_folded=True))
    return Section("actions", saved.say("How often things happen"), blocks)
