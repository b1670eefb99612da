"""Findings about the study's own questions: its targets, its tuned rules, its variants and its audit."""

from collections.abc import Iterator

from ..sim.text import Text
from .blocks import Level
from .figures import Figure, bare, difference_unit, unit_of, with_unit
from .findings import ASKED_FOR, Finding, Judged
from .saved import Row, Saved, Target
from .voice import capital

#: A gain of this much is a score of 95% against the twin.
OVERWHELMING_GAIN = 0.45
#: Each audit verdict's level, word and meaning, in the order shown.
AUDIT_VERDICTS: dict[str, tuple[Level, Text, Text]] = {
    "trap": (
        "problem",
        Text("Trap", "陷阱"),
        Text("A player loses by using it, and none gains.", "有玩家因使用它而吃亏，且无人获益。"),
    ),
    "unused": (
        "watch",
        Text("Unused", "未被使用"),
        Text("With these players it hardly ever comes up.", "在这些玩家的对局中，它几乎从不出现。"),
    ),
    "decisive": (
        "fine",
        Text("Decisive", "关键"),
        Text("It clearly changes how games come out.", "它明显改变了对局的结果。"),
    ),
    "undecided": (
        "unclear",
        Text("Too close to call", "尚无定论"),
        Text("More games would tell.", "多打一些对局才能判断。"),
    ),
    "minor": ("note", Text("Minor", "次要"), Text("It comes up, and changes little.", "它会出现，但改变不大。")),
}


def rule_findings(saved: Saved) -> Iterator[Finding]:
    yield from (_target(saved, number, target) for number, target in enumerate(saved.targets))
    yield from _idle_parameters(saved)
    yield from _adapting(saved)
    yield from _audit(saved)
    yield from _overwhelming(saved)
    yield from _variants(saved)


def target_level(saved: Saved, target: Target) -> Level:
    """The saved verdict has the last word: it knows of interruptions and of repeated attempts."""
    if target.verdict == "met":
        was_missed = saved.changes and target.before and target.zone.judge(target.before) == "outside"
        return "fixed" if was_missed else "fine"
    return "problem" if target.verdict == "missed" else "unclear"


def _target(saved: Saved, number: int, target: Target) -> Finding:
    level = target_level(saved, target)
    before = target.before if saved.changes else None
    was = target.zone.judge(before) if before else None
    # What is wrong with the designer's own rules is news, even if the remedy is in doubt.
    telling = before if was == "outside" and level != "problem" else target.measured
    if level == "fine":
        state = saved.say("on target", "达标")
    elif not telling or (level == "unclear" and was != "outside"):
        state = saved.say("not settled", "尚未确定")
    else:
        state = saved.say("too high", "偏高") if telling.value > target.zone.high else saved.say("too low", "偏低")
        if saved.is_provisional:
            state += saved.say(" under your rules", "（现有规则）")
        elif level == "unclear":
            state += saved.say(", and the changes may not be enough", "，修改后是否达标尚未确定")
        elif was == "inside":
            state = saved.say("{a}, once the changes are made", "修改后{a}", a=state)
    if not target.measured:
        fact = saved.say("No game gave a figure to measure.", "没有对局可供测量。")
    elif before:
        fact = saved.say(
            "{a} under your rules, and {b} with the changes.",
            "现有规则下为 {a}，修改后为 {b}。",
            a=before,
            b=target.measured,
        )
    else:
        fact = saved.say("Measured: {x}.", "实测为 {x}。", x=target.measured)
    aim = saved.say("The target is {zone}.", "目标：{zone}。", zone=target.zone.text(target.unit, saved.lang))
    bound = saved.say("This is a lower bound: people may find better.", "这只是下限：真人可能找到更强的打法。")
    detail = saved.joined(
        fact, aim, reach(saved, target) if level == "problem" else "", bound if target.metric == "exploit" else ""
    )
    size = ASKED_FOR + (Judged(target.zone, telling).size if telling else 0)
    headline = f"{target.label} — {state}"
    return Finding(f"target {number}", level, headline, detail, "targets", size)


def reach(saved: Saved, target: Target) -> str:
    ends = target.entry.get("reachable") or {}
    if ends.get("low") is None or ends.get("high") is None:
        return ""
    decimals = 2 if target.unit == "number" else 3
    low, high = (bare(round(ends[end], decimals), target.unit) for end in ("low", "high"))
    span = with_unit(saved.say("{a} to {b}", "{a} 至 {b}", a=low, b=high), target.unit, saved.lang)
    return saved.say("The rules tried gave about {span}.", "试过的规则大约能做到 {span}。", span=span)


def _idle_parameters(saved: Saved) -> Iterator[Finding]:
    if idle := [saved.rule_name(one["key"]) for one in saved.tuned if one.get("changed_no_game")]:
        headline = saved.say(
            "Tuning {rules} changed no game",
            "调整「{rules}」没有改变任何一局",
            rules=saved.listed(map(saved.quoted, idle)),
        )
        detail = saved.say(
            "Every value tried gave exactly the same games in the targets' matchups. Either it never comes into play, "
            "or these players ignore it.",
            "试过的每个取值都得到完全相同的对局：要么它从不生效，要么这些玩家不理会它。",
        )
        yield Finding("idle", "watch", headline, detail, "effects")


def _adapting(saved: Saved) -> Iterator[Finding]:
    if not (fixed := saved.summary.get("fixed_players")):
        return
    pairs = [(t, e) for t, e in zip(saved.targets, fixed["targets"], strict=True) if e.get("verdict") == "met"]
    broken = [(target, entry) for target, entry in pairs if entry.get("adapting_verdict") == "missed"]
    for target, entry in broken[:1]:
        detail = saved.say(
            "Rules tuned against fixed players ({rules}) give {a} with those players, but {b} once they adapt. "
            "The changes here were tuned against players who adapt.",
            "针对固定打法调出的规则（{rules}）本来得到 {a}，玩家适应之后却变成 {b}。"
            "本报告的修改是针对会适应的玩家调出的。",
            rules=saved.rules_text(tuned_part(saved, fixed["rules"])),
            a=Figure.read(entry["measured"], target.unit),
            b=Figure.read(entry["adapting"], target.unit),
        )
        headline = saved.say("Tuning against fixed players would mislead", "只针对固定打法调参会被误导")
        yield Finding("adapting", "note", headline, detail, "adapting")


def tuned_part(saved: Saved, rules: Row) -> Row:
    return {one["key"]: rules[one["key"]] for one in saved.tuned if one["key"] in rules}


def audit_name(saved: Saved, row: Row) -> str:
    return saved.rule_name(row["rule"], row.get("chinese"))


def audit_effect(row: Row) -> Figure | None:
    return Figure.read(row, difference_unit(unit_of(row["kind"])), "effect")


def _audit(saved: Saved) -> Iterator[Finding]:
    for row in saved.rows("audit", verdict="trap"):
        gain = Figure.read(row, "points", "gain")
        headline = saved.say("“{rule}” is a trap", "「{rule}」是陷阱", rule=audit_name(saved, row))
        detail = saved.say(
            "Using it changes the score of “{user}” by {x}, against a twin who never does. "
            "No player tried gains by it.",
            "{user} 使用它之后，对从不使用它的自己得分率变动 {x}。试过的玩家没有谁从中获益。",
            user=row["user"],
            x=gain or "?",
        )
        size = ASKED_FOR + (abs(gain.value) if gain else 0)
        yield Finding(f"trap {row['rule']}", "problem", headline, detail, "audit", size)
    groups: tuple[tuple[str, Level, str, str], ...] = (
        ("unused", "watch", "Hardly ever used: {rules}", "几乎用不上的规则：{rules}"),
        ("undecided", "unclear", "Not settled: {rules}", "尚无定论的规则：{rules}"),
        ("decisive", "note", "Rules that change the game: {rules}", "改变对局的关键规则：{rules}"),
        ("minor", "note", "Rules that change little: {rules}", "影响不大的规则：{rules}"),
    )
    for verdict, level, en, zh in groups:
        if rows := saved.rows("audit", verdict=verdict):
            headline = saved.say(en, zh, rules=saved.listed((audit_name(saved, row) for row in rows), 4))
            size = ASKED_FOR + (verdict == "decisive")
            yield Finding(f"audit {verdict}", level, headline, _largest_effect(saved, rows), "audit", size)


def _overwhelming(saved: Saved) -> Iterator[Finding]:
    """To call such a rule decisive and no more would read as praise."""
    for row in saved.rows("audit", verdict="decisive"):
        if (gain := Figure.read(row, "points", "gain")) and gain.low >= OVERWHELMING_GAIN:
            headline = saved.say("“{rule}” may break the game", "「{rule}」可能破坏对局", rule=audit_name(saved, row))
            detail = saved.say(
                "With it “{user}” beats a twin who goes without in nearly every game, a gain of {x}. "
                "Search for exploits with the rule on.",
                "{user} 靠它几乎每局都能赢过不使用它的自己，得分率变动 {x}。请启用这条规则再搜索漏洞。",
                user=row["user"],
                x=gain,
            )
            yield Finding(f"overwhelming {row['rule']}", "watch", headline, detail, "audit", ASKED_FOR + gain.value)


def audit_size(row: Row) -> float:
    """In shares of games. A change in length has no such measure, and counts for nothing here."""
    return float(max(abs(row["effect"] or 0) * (row["kind"] != "mean"), abs(row["gain"] or 0)))


def _largest_effect(saved: Saved, rows: list[Row]) -> str:
    row = max(rows, key=audit_size)
    rule, effect, gain = audit_name(saved, row), audit_effect(row), Figure.read(row, "points", "gain")
    if gain and abs(gain.value) == audit_size(row):
        fact = saved.say(
            "using “{rule}” is worth {x} to “{user}”",
            "使用「{rule}」为 {user} 带来 {x}",
            rule=rule,
            x=gain,
            user=row["user"],
        )
    else:
        what = saved.cell(row, "label")
        fact = saved.say(
            "switching “{rule}” on moves {what} by {x}",
            "启用「{rule}」后，{what}变动 {x}",
            rule=rule,
            what=what,
            x=effect or "?",
        )
    return saved.say("Largest effect: {fact}.", "最大的影响：{fact}。", fact=fact)


def difference(row: Row) -> Figure | None:
    return Figure.read(row, difference_unit(unit_of(row["kind"])), "difference")


def shift(row: Row) -> float:
    """How much a compared metric moved: in shares of games, or for a mean in proportion to its size."""
    size = max(abs(row["baseline"] or 0), abs(row["measured"] or 0)) if row["kind"] == "mean" else 1
    return float(abs(row["difference"] or 0) / (size or 1))


def is_outcome(metric: str) -> bool:
    """Whether it says how games come out, as against what happens along the way."""
    return metric.startswith("score.") or metric in ("seat_advantage", "draw_rate", "length", "comeback_rate")


def compared_variants(saved: Saved) -> list[str]:
    return saved.distinct("comparisons", "variant")


def _variants(saved: Saved) -> Iterator[Finding]:
    for name in compared_variants(saved):
        rows = [row for row in saved.rows("comparisons", variant=name) if difference(row)]
        if not rows:
            continue
        real = [row for row in rows if row["is_finding"]]
        row = max(real or rows, key=lambda one: (is_outcome(one["metric"]), shift(one)))
        fact = saved.say(
            "{what} moves by {x} ({who}).",
            "{what}变动 {x}（{who}）。",
            what=capital(saved.cell(row, "label"), row["players"]),
            x=difference(row),
            who=saved.lineup(row["players"]),
        )
        tally = saved.say(
            "Figures that differ beyond chance: {n} of {all}.",
            "{all} 项指标中有 {n} 项的差异超出偶然。",
            n=len(real),
            all=len(rows),
        )
        if real:
            headline = saved.say("“{name}” plays differently", "「{name}」确实改变了对局", name=name)
        else:
            headline = saved.say("“{name}” shows no clear difference", "「{name}」看不出明显差别", name=name)
        level: Level = "note" if real else "unclear"
        yield Finding(f"variant {name}", level, headline, saved.joined(fact, tally), "variants", ASKED_FOR + shift(row))
