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
    columns = [saved.say("Rule", "规则"), saved.say("Verdict", "结论"), saved.say("Moves most", "影响最大的指标")]
    columns += [
        saved.say("By", "变动"),
        saved.say("Gain from using it", "使用的收益"),
        saved.say("Times a game", "每局次数"),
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
        "The further from the upright line, the more a rule matters. A gain left of the line is a loss.",
        "离竖线越远，这条规则的影响越大。「使用的收益」在竖线左边就是吃亏。",
    )
    present = [
        (word.say(saved.lang), meaning.say(saved.lang))
        for verdict, (_, word, meaning) in AUDIT_VERDICTS.items()
        if saved.rows("audit", verdict=verdict)
    ]
    if left_out := saved.summary.get("not_audited"):
        present.append((saved.say("No meaning here", "在此没有意义"), saved.listed(map(saved.rule_name, left_out), 60)))
    blocks: list[Block] = (
        [Gauges("", reading, gauges, Table("audit", columns, cells)), Terms("", present)] if rows else []
    )
    lead = saved.say(
        "Each optional rule was switched on and off on the same deals. Where it offers a choice, a player free to use "
        "it also met a twin who may not.",
        "每条附加规则都在同样的牌局上开、关各打一遍。如果它给玩家提供了选择，再让能用它的玩家与不能用它的自己对打。",
    )
    return Section("audit", saved.say("Is each rule worth having?", "每条规则值得保留吗？"), blocks, lead)


def _audited(saved: Saved, row: Row) -> Gauge:
    level, word, _ = AUDIT_VERDICTS[row["verdict"]]
    effect, gain, what = audit_effect(row), Figure.read(row, "points", "gain"), saved.cell(row, "label")
    marks, notes = [], []
    if effect and effect.unit == "points":
        marks.append(Mark(effect, saved.say("Switching it on", "启用的影响")))
        notes += [saved.say("Measured on {what}.", "衡量的是{what}。", what=what)] if effect.value else []
    elif effect:
        notes.append(saved.say("Switching it on moves {what} by {x}.", "启用后{what}变动 {x}。", what=what, x=effect))
    if gain:
        marks.append(Mark(gain, saved.say("Gain from using it", "使用的收益")))
    if row["fired_per_game"] is not None:
        notes.append(saved.say("Times a game: {n}.", "每局出现 {n} 次。", n=_rate(row["fired_per_game"])))
    if row["needs"]:
        notes.append(saved.say("Tried with `{a}`.", "试验时同时设置了 `{a}`。", a=row["needs"]))
    badge = Badge(level, word.say(saved.lang))
    return Gauge(audit_name(saved, row), marks, saved.joined(*notes), badge, line=0, about=saved.cell(row, "help"))


def _rate(times: float) -> str:
    return bare(float(f"{times:.2g}"), "number") if times >= 1e-4 or not times else "<0.0001"


def variants_section(saved: Saved) -> Section:
    blocks: list[Block] = [block for name in compared_variants(saved) for block in _variant(saved, name)]
    if rows := saved.rows("comparisons"):
        columns = [saved.say("Variant", "变体"), saved.say("Players", "玩家"), saved.say("Figure", "指标")]
        columns += [
            saved.variant_name("before"),
            saved.say("With the variant", "变体下"),
            saved.say("Difference", "差异"),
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
        blocks.append(
            Table("comparisons", columns, cells, saved.say("Every difference measured", "全部实测差异"), True)
        )
    lead = saved.say(
        "The intervals are widened for the number of comparisons, "
        "so a difference marked as real is unlikely to be chance.",
        "误差范围已按比较的项数放宽，所以标为「确有差异」的不太可能是偶然。",
    )
    return Section("variants", saved.say("What each variant changes", "各变体改变了什么"), blocks, lead)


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
    columns = [saved.say("Figure", "指标"), saved.say("Players", "玩家"), saved.variant_name("before"), name]
    reading = saved.say(
        "The variant minus your rules. A bar that crosses the upright line may be no difference at all.",
        "变体减去现有规则。误差线如果跨过竖线，就可能根本没有差别。",
    )
    if gauges:
        table = Table("variant", [*columns, saved.say("Difference", "差异")], cells)
        yield Gauges(saved.variant_title(name), reading, gauges, table, shares_scale=False)


def difference_badge(saved: Saved, is_real: bool) -> Badge:
    if is_real:
        return Badge("note", saved.say("Real difference", "确有差异"))
    return Badge("unclear", saved.say("Too close to call", "尚难判断"))


def is_repeat(row: Row) -> bool:
    """Whether other figures of the same line-up already say it."""
    metric, players = row["metric"], row["players"]
    if metric.startswith(("win_rate.", "seat_win_rate.", "seat_score.")):
        return True
    if metric.startswith("score."):
        return len(set(players)) == 1 or (len(players) == 2 and metric != "score.0")
    return metric.startswith("per_") and (not metric.startswith("per_game.") or metric.rpartition(".")[2].isdigit())
