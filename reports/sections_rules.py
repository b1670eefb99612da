"""The evidence on rules themselves: the audit of optional rules, and compared variants."""

from collections.abc import Iterator

from .blocks import Badge, Block, Gauge, Gauges, Mark, Section, Table, Terms
from .figures import Figure, bare, unit_of
from .findings_rules import (
    AUDIT_VERDICTS,
    audit_effect,
    audit_name,
    audit_size,
    compared_variants,
    difference,
    is_outcome,
    shift,
)
from .saved import Row, Saved
from .voice import capital

_MOST_DIFFERENCES = 8


def audit_section(saved: Saved) -> Section:
    rows = sorted(saved.rows("audit"), key=lambda row: (list(AUDIT_VERDICTS).index(row["verdict"]), -audit_size(row)))
    gauges = [_audited(saved, row) for row in rows]
    columns = [saved.say("Rule"), saved.say("Verdict"), saved.say("Moves most")]
    columns += [
        saved.say("By"),
        saved.say("Gain from using it"),
        saved.say("Times a game"),
    ]
    cells = [
        [
            audit_name(saved, row),
            AUDIT_VERDICTS[row["verdict"]][1].say(saved.lang),
            saved.cell(row, "label"),
            audit_effect(row),
            Figure.read(row, "points", "gain"),
            row["fired_per_game"],
        ]
        for row in rows
    ]
    reading = saved.say(
        "The further from the upright line, the more a rule matters. A gain left of the line is a loss."
    )
    present = [
        (word.say(saved.lang), meaning.say(saved.lang))
        for verdict, (_, word, meaning) in AUDIT_VERDICTS.items()
        if saved.rows("audit", verdict=verdict)
    ]
    if left_out := saved.summary.get("not_audited"):
        present.append((saved.say("No meaning here"), saved.listed(map(saved.rule_name, left_out), 60)))
    blocks: list[Block] = (
        [Gauges("", reading, gauges, Table("audit", columns, cells)), Terms("", present)] if rows else []
    )
    lead = saved.say(
        "Each optional rule was switched on and off on the same deals. Where it offers a choice, a player free to use "
        "it also met a twin who may not."
    )
    return Section("audit", saved.say("Is each rule worth having?"), blocks, lead)


def _audited(saved: Saved, row: Row) -> Gauge:
    level, word, _ = AUDIT_VERDICTS[row["verdict"]]
    effect, gain, what = audit_effect(row), Figure.read(row, "points", "gain"), saved.cell(row, "label")
    marks, notes = [], []
    if effect and effect.unit == "points":
        marks.append(Mark(effect, saved.say("Switching it on")))
        notes += [saved.say("Measured on {what}.", what=what)] if effect.value else []
    elif effect:
        notes.append(saved.say("Switching it on moves {what} by {x}.", what=what, x=effect))
    if gain:
        marks.append(Mark(gain, saved.say("Gain from using it")))
    if row["fired_per_game"] is not None:
        notes.append(saved.say("Times a game: {n}.", n=_rate(row["fired_per_game"])))
    if row["needs"]:
        notes.append(saved.say("Tried with `{a}`.", a=row["needs"]))
    badge = Badge(level, word.say(saved.lang))
    return Gauge(audit_name(saved, row), marks, saved.joined(*notes), badge, line=0, about=saved.cell(row, "help"))


def _rate(times: float) -> str:
    return bare(float(f"{times:.2g}"), "number") if times >= 1e-4 or not times else "<0.0001"


def variants_section(saved: Saved) -> Section:
    blocks: list[Block] = [block for name in compared_variants(saved) for block in _variant(saved, name)]
    if rows := saved.rows("comparisons"):
        columns = [saved.say("Variant"), saved.say("Players"), saved.say("Figure")]
        columns += [
            saved.variant_name("before"),
            saved.say("With the variant"),
            saved.say("Difference"),
        ]
        cells = [
            [
                r["variant"],
                saved.lineup(r["players"]),
                saved.cell(r, "label"),
                r["baseline"],
                r["measured"],
                difference(r),
            ]
            for r in rows
        ]
        blocks.append(Table("comparisons", columns, cells, saved.say("Every difference measured"), True))
    lead = saved.say(
        "The intervals are widened for the number of comparisons, "
        "so a difference marked as real is unlikely to be chance."
    )
    return Section("variants", saved.say("What each variant changes"), blocks, lead)


def _variant(saved: Saved, name: str) -> Iterator[Gauges]:
    rows = [row for row in saved.rows("comparisons", variant=name) if difference(row) and not is_repeat(row)]
    rows = [row for row in rows if row["is_finding"] or is_outcome(row["metric"])]
    rows.sort(
        key=lambda row: (not row["is_finding"], not is_outcome(row["metric"]), row["kind"] == "mean", -shift(row))
    )
    gauges, cells = [], []
    for row in rows[:_MOST_DIFFERENCES]:
        gap, label = difference(row), capital(saved.cell(row, "label"), row["players"])
        unit = unit_of(row["kind"], row["metric"])
        ends = [bare(row[end], unit, 2 if unit == "number" else 1) for end in ("baseline", "measured")]
        note = f"{ends[0]} → {ends[1]} · {saved.lineup(row['players'])}"
        gauges.append(
            Gauge(label, [Mark(gap)] if gap else [], note, difference_badge(saved, row["is_finding"]), line=0)
        )
        cells.append([label, saved.lineup(row["players"]), row["baseline"], row["measured"], gap])
    columns = [saved.say("Figure"), saved.say("Players"), saved.variant_name("before"), name]
    reading = saved.say(
        "The variant minus your rules. A bar that crosses the upright line may be no difference at all."
    )
    if gauges:
        table = Table("variant", [*columns, saved.say("Difference")], cells)
        yield Gauges(saved.variant_title(name), reading, gauges, table, shares_scale=False)


def difference_badge(saved: Saved, is_real: bool) -> Badge:
    if is_real:
        return Badge("note", saved.say("Real difference"))
    return Badge("unclear", saved.say("Too close to call"))


def is_repeat(row: Row) -> bool:
    """Whether other figures of the same line-up already say it."""
    metric, players = row["metric"], row["players"]
    if metric.startswith(("win_rate.", "seat_win_rate.", "seat_score.")):
        return True
    if metric.startswith("score."):
        return len(set(players)) == 1 or (len(players) == 2 and metric != "score.0")
    return metric.startswith("per_") and (not metric.startswith("per_game.") or metric.rpartition(".")[2].isdigit())
