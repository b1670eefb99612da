"""The evidence on rules themselves: the audit of optional rules, and compared variants."""

from collections.abc import Iterator

from .blocks import Badge, Block, Gauge, Gauges, Level, Mark, Section, Table, Terms
from .figures import Figure, bare, unit_of
from .findings_rules import audit_effect, audit_name, compared_variants, difference, is_outcome, shift
from .saved import Row, Saved, capital

_MOST_DIFFERENCES = 8


def _verdicts(saved: Saved) -> dict[str, tuple[Level, str, str]]:
    """Each audit verdict's level, word and meaning, in the order shown."""
    return {
        "trap": (
            "problem",
            saved.say("Trap", "陷阱"),
            saved.say("A player who uses it does worse than one who never does.", "用它的玩家反而不如从来不用的。"),
        ),
        "unused": (
            "watch",
            saved.say("Unused", "形同虚设"),
            saved.say("It hardly ever comes into play, with these players.", "在这些玩家手里，它几乎从不生效。"),
        ),
        "decisive": (
            "fine",
            saved.say("Decisive", "举足轻重"),
            saved.say("It clearly changes the game.", "它明显改变了对局。"),
        ),
        "undecided": (
            "unclear",
            saved.say("Too close to call", "尚难判断"),
            saved.say("More games would tell.", "多打一些对局才能判断。"),
        ),
        "minor": (
            "note",
            saved.say("Minor", "影响不大"),
            saved.say("It comes into play, and changes little.", "它会生效，但改变不大。"),
        ),
    }


def audit_section(saved: Saved) -> Section:
    verdicts = _verdicts(saved)
    rows = sorted(saved.rows("audit"), key=lambda row: (list(verdicts).index(row["verdict"]), -abs(row["effect"] or 0)))
    gauges, cells = [], []
    for row in rows:
        level, word, _ = verdicts[row["verdict"]]
        effect, gain = audit_effect(saved, row), Figure.read(row, "points", "gain")
        what, fired = saved.cell(row, "label") or row["metric"] or "", row["fired_per_game"]
        is_drawn = effect is not None and effect.unit == "points"
        marks = [Mark(effect, saved.say("Switched on", "启用后"))] if effect and is_drawn else []
        marks += [Mark(gain, saved.say("Gain from using it", "使用的收益"))] if gain else []
        note = saved.joined(
            saved.say("Moves {what} most.", "影响最大的是{what}。", what=what)
            if is_drawn and effect and effect.value
            else "",
            saved.say("Moves {what} by {x}.", "{what}变动 {x}。", what=what, x=effect)
            if effect and not is_drawn
            else "",
            saved.say("Times a game: {n}.", "每局生效 {n} 次。", n=_rate(fired)) if fired is not None else "",
        )
        gauges.append(Gauge(audit_name(saved, row), marks, note, Badge(level, word), line=0))
        cells.append([audit_name(saved, row), word, what, effect, gain, fired])
    columns = [saved.say("Rule", "规则"), saved.say("Verdict", "结论"), saved.say("Moves most", "影响最大的指标")]
    columns += [
        saved.say("By", "变动"),
        saved.say("Gain from using it", "使用的收益"),
        saved.say("Times a game", "每局生效次数"),
    ]
    reading = saved.say(
        "The further from the line, in points, the more a rule matters. A gain left of the line is a loss.",
        "离竖线越远（单位：百分点），这条规则影响越大。「使用的收益」在竖线左边就是亏。",
    )
    present = [(word, meaning) for key, (_, word, meaning) in verdicts.items() if saved.rows("audit", verdict=key)]
    blocks: list[Block] = (
        [Gauges("", reading, gauges, Table("audit", columns, cells)), Terms("", present)] if rows else []
    )
    lead = saved.say(
        "Each optional rule was switched on and off on the same deals. Where it offers a choice, a player free to use "
        "it also met a twin who may not.",
        "每条附加规则都在同样的牌局上分别开、关各打一遍。如果它给玩家提供了选择，"
        "再让能用它的玩家与不能用的同款玩家对打。",
    )
    return Section("audit", saved.say("Is each rule worth having?", "每条规则值得保留吗？"), blocks, lead)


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
    rows.sort(key=lambda row: (not row["is_finding"], not is_outcome(row["metric"]), -shift(row)))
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
        "变体减去现行规则。误差线如果跨过竖线，就可能根本没有差别。",
    )
    if gauges:
        table = Table("variant", [*columns, saved.say("Difference", "差异")], cells)
        yield Gauges(name, reading, gauges, table, shares_scale=False)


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
