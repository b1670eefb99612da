"""Findings about the study's own questions: its targets, its tuned rules, its variants and its audit."""

from collections.abc import Iterator

from evenhand.sim.core.text import Text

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
        Text("Trap"),
        Text("A player loses by using it, and none gains."),
    ),
    "unused": (
        "watch",
        Text("Unused"),
        Text("With these players it hardly ever comes up."),
    ),
    "decisive": (
        "fine",
        Text("Decisive"),
        Text("It clearly changes how games come out."),
    ),
    "undecided": (
        "unclear",
        Text("Too close to call"),
        Text("More games would tell."),
    ),
    "minor": ("note", Text("Minor"), Text("It comes up, and changes little.")),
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
        state = saved.say("on target")
    elif not telling or (level == "unclear" and was != "outside"):
        state = saved.say("not settled")
    else:
        state = saved.say("too high") if telling.value > target.zone.high else saved.say("too low")
        if saved.is_provisional:
            state += saved.say(" under your rules")
        elif level == "unclear":
            state += saved.say(", and the changes may not be enough")
        elif was == "inside":
            state = saved.say("{a}, once the changes are made", a=state)
    if not target.measured:
        fact = saved.say("No game gave a figure to measure.")
    elif before:
        fact = saved.say("{a} under your rules, and {b} with the changes.", a=before, b=target.measured)
    else:
        fact = saved.say("Measured: {x}.", x=target.measured)
    aim = saved.say("The target is {zone}.", zone=target.zone.text(target.unit, saved.lang))
    bound = saved.say("This is a lower bound: people may find better.")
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
    span = with_unit(saved.say("{a} to {b}", a=low, b=high), target.unit, saved.lang)
    return saved.say("The rules tried gave about {span}.", span=span)


def _idle_parameters(saved: Saved) -> Iterator[Finding]:
    if idle := [saved.rule_name(one["key"]) for one in saved.tuned if one.get("changed_no_game")]:
        headline = saved.say("Tuning {rules} changed no game", rules=saved.listed(map(saved.quoted, idle)))
        detail = saved.say(
            "Every value tried gave exactly the same games in the targets' matchups. Either it never comes into play, "
            "or these players ignore it."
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
            rules=saved.rules_text(tuned_part(saved, fixed["rules"])),
            a=Figure.read(entry["measured"], target.unit),
            b=Figure.read(entry["adapting"], target.unit),
        )
        headline = saved.say("Tuning against fixed players would mislead")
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
        headline = saved.say("“{rule}” is a trap", rule=audit_name(saved, row))
        detail = saved.say(
            "Using it changes the score of “{user}” by {x}, against a twin who never does. "
            "No player tried gains by it.",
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
            headline = saved.say(Text.verbatim(en, zh), rules=saved.listed((audit_name(saved, row) for row in rows), 4))
            size = ASKED_FOR + (verdict == "decisive")
            yield Finding(f"audit {verdict}", level, headline, _largest_effect(saved, rows), "audit", size)


def _overwhelming(saved: Saved) -> Iterator[Finding]:
    """To call such a rule decisive and no more would read as praise."""
    for row in saved.rows("audit", verdict="decisive"):
        if (gain := Figure.read(row, "points", "gain")) and gain.low >= OVERWHELMING_GAIN:
            headline = saved.say("“{rule}” may break the game", rule=audit_name(saved, row))
            detail = saved.say(
                "With it “{user}” beats a twin who goes without in nearly every game, a gain of {x}. "
                "Search for exploits with the rule on.",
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
        fact = saved.say("using “{rule}” is worth {x} to “{user}”", rule=rule, x=gain, user=row["user"])
    else:
        what = saved.cell(row, "label")
        fact = saved.say("switching “{rule}” on moves {what} by {x}", rule=rule, what=what, x=effect or "?")
    return saved.say("Largest effect: {fact}.", fact=fact)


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
            what=capital(saved.cell(row, "label"), row["players"]),
            x=difference(row),
            who=saved.lineup(row["players"]),
        )
        tally = saved.say("Figures that differ beyond chance: {n} of {all}.", n=len(real), all=len(rows))
        if real:
            headline = saved.say("“{name}” plays differently", name=name)
        else:
            headline = saved.say("“{name}” shows no clear difference", name=name)
        level: Level = "note" if real else "unclear"
        yield Finding(f"variant {name}", level, headline, saved.joined(fact, tally), "variants", ASKED_FOR + shift(row))
