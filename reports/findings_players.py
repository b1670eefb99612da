"""Findings about ways of playing: luck against skill, a dominant style, and exploits."""

from collections.abc import Iterator

from evenhand.sim.core.text import Text

from .blocks import Level
from .figures import Figure, Zone
from .findings import ASKED_FOR, Finding, Judged
from .saved import Row, Saved

#: The best player's score against one who plays at random.
SKILL_COUNTS = Zone(low=0.55)
#: A style dominates when it scores more than this against every other.
CLEAR_WIN = 0.55
#: The score of the best reply found, against the toughest of the study's players.
NOT_EXPLOITED = Zone(high=0.60)
#: A reply that owes this much score to one rule is worth a look, even if some player holds it off.
HEAVY_LEAN = 0.10


def player_findings(saved: Saved) -> Iterator[Finding]:
    for find in (_luck, _dominance):
        if finding := find(saved):
            yield finding
    yield from _exploits(saved)


def scores(saved: Saved, variant: str) -> dict[tuple[str, str], Figure]:
    """Each player's score against each other."""
    pairs = {
        (r["row"], r["column"]): Figure.read(r, "percent", "score") for r in saved.rows("matchups", variant=variant)
    }
    return {(row, column): score for (row, column), score in pairs.items() if score and row != column}


def against_random(saved: Saved, variant: str) -> dict[str, Figure]:
    pairs = scores(saved, variant)
    for players in saved.distinct("metrics", "players", variant=variant):
        if len(players) == 2 and (score := saved.metric(variant, players, "score.0")):
            pairs.setdefault(players, score)
    return {a: score for (a, b), score in pairs.items() if saved.is_random(b) and not saved.is_random(a)}


def _best_against_random(saved: Saved, variant: str) -> tuple[str, Figure] | None:
    found = list(against_random(saved, variant).items())
    if not found:
        return None
    name, best = max(found, key=lambda one: one[1].value)
    # "Mostly luck" speaks of every player, so it must allow for the highest bound among them.
    return name, Figure(best.value, best.low, max(score.high for _, score in found))


def _luck(saved: Saved) -> Finding | None:
    bests = [_best_against_random(saved, variant) for variant in saved.variants("metrics")]
    if not bests or not bests[0]:
        return None
    judged = Judged(SKILL_COUNTS, bests[0][1], bests[-1][1] if len(bests) > 1 and bests[-1] else None)
    headline = judged.headline(
        saved,
        saved.say("Luck decides, for the players tried"),
        saved.say("Skill may count for little"),
        saved.say("Skill beats luck"),
    )
    fact = saved.say(
        "Against random play the best player, “{name}”, scores {x}, where a coin toss scores 50%.",
        name=bests[0][0],
        x=judged.before,
    )
    # Weak players look the same as a game of luck, so this alone never condemns the rules.
    level: Level = "watch" if judged.level == "problem" else judged.level
    return Finding("luck", level, headline, saved.joined(fact, judged.sequel(saved)), "fairness", judged.size)


def _dominance(saved: Saved) -> Finding | None:
    variants = saved.variants("matchups")
    pairs = scores(saved, variants[-1]) if variants else {}
    pairs = {pair: score for pair, score in pairs.items() if not any(map(saved.is_random, pair))}
    names = list(dict.fromkeys(name for name, _ in pairs))
    # After an exploit search, its own finding says who comes out on top.
    if len(names) < 2 or saved.rows("exploits"):
        return None
    hardest = {
        a: min(((b, x) for (row, b), x in pairs.items() if row == a), key=lambda one: one[1].value) for a in names
    }
    name = max(names, key=lambda one: hardest[one][1].value)
    rival, score = hardest[name]
    fact = saved.say("“{a}” scores {x} against “{b}”", a=name, b=rival, x=score)
    if len(variants) > 1:
        fact = saved.say("With the changes, {fact}", fact=fact)
    if len(names) == 2:
        return _head_to_head(saved, name, rival, score, fact)
    fact = saved.say("{fact}, its hardest opponent.", fact=fact)
    if all(x.low > CLEAR_WIN for (row, _), x in pairs.items() if row == name):
        advice = saved.say("That is healthy if it is the most skilful style, and a flaw if it is a simple recipe.")
        headline = saved.say("“{a}” beats every other style", a=name)
        return Finding("dominance", "watch", headline, saved.joined(fact, advice), "matchups", score.value - 0.5)
    if all(any(x.high < CLEAR_WIN for (row, _), x in pairs.items() if row == one) for one in names):
        headline = saved.say("No style dominates")
        return Finding("dominance", "fine", headline, saved.joined(fact, _cycle(saved, variants[-1])), "matchups")
    return Finding("dominance", "unclear", saved.say("“{a}” may dominate", a=name), fact, "matchups")


def _head_to_head(saved: Saved, name: str, rival: str, score: Figure, fact: str) -> Finding | None:
    """Two styles are too few to speak of dominance."""
    if any(target.metric.startswith("score") and set(target.players) == {name, rival} for target in saved.targets):
        return None
    if score.low > 0.5:
        headline = saved.say("“{a}” beats “{b}”", a=name, b=rival)
    else:
        headline = saved.say("“{a}” and “{b}” are too close to call", a=name, b=rival)
    return Finding("dominance", "note", headline, fact + saved.say("."), "matchups")


def _cycle(saved: Saved, variant: str) -> str:
    proven = [row["players"] for row in saved.rows("cycles", variant=variant) if (row["low"] or 0) > 0]
    return saved.say("They form a circle: {a}.", a=circle(saved, proven[0])) if proven else ""


def circle(saved: Saved, players: tuple[str, ...]) -> str:
    pairs = zip(players, (*players[1:], players[0]), strict=True)
    return saved.listed(saved.say("“{a}” beats “{b}”", a=a, b=b) for a, b in pairs)


def strongest_exploits(saved: Saved) -> list[Row]:
    return [row for row in saved.rows("exploits", is_strongest=True) if row["score"] is not None]


def exploit_level(row: Row) -> Level:
    """Beating weak players is no fault of the rules, so it is a problem only when it rests on one rule."""
    worst, lean = Figure.read(row, "percent", "worst"), Figure.read(row, "points", "lean")
    level = Judged(NOT_EXPLOITED, worst).level if worst else "unclear"
    if level == "problem":
        return "problem" if lean else "watch"
    return "watch" if lean and lean.low > HEAVY_LEAN else level


def exploit_headline(saved: Saved, row: Row) -> str:
    level, rule = exploit_level(row), saved.rule_name(row["leans_on"] or "")
    if level == "problem":
        return saved.say("A player can exploit “{rule}”", rule=rule)
    if level == "watch" and rule:
        return saved.say("The best play leans hard on “{rule}”", rule=rule)
    if level == "watch":
        return saved.say("One way of playing beats all your players")
    if level == "unclear":
        return saved.say("One way of playing may be too strong")
    return saved.say("The search found no exploit")


def exploit_facts(saved: Saved, row: Row) -> str:
    fact = saved.say(
        "The strongest player found scores {x} against your players, and {y} against the toughest, “{name}”.",
        x=Figure.read(row, "percent", "score"),
        y=Figure.read(row, "percent", "worst") or "?",
        name=row["toughest"],
    )
    if not (lean := Figure.read(row, "points", "lean")):
        return fact
    rule = saved.rule_name(row["leans_on"])
    return saved.joined(fact, saved.say("Using “{rule}” is worth {x} to it.", rule=rule, x=lean))


def _exploits(saved: Saved) -> Iterator[Finding]:
    for row in (rows := strongest_exploits(saved))[:1]:
        bound = saved.say("This is a lower bound: people may find better.")
        detail = saved.joined(exploit_facts(saved, row), bound)
        yield Finding("exploit", exploit_level(row), exploit_headline(saved, row), detail, "exploits", ASKED_FOR)
    repairs = {repair["variant"]: repair for repair in saved.summary.get("repairs") or ()}
    for row in rows[1:]:
        if repair := repairs.get(row["variant"]):
            yield _repair(saved, rows[0], row, repair)


def _repair(saved: Saved, old: Row, new: Row, repair: Row) -> Finding:
    level: Level
    if repair["verdict"] == "undecided":
        level, wording = (
            "unclear",
            ("“{name}” makes no clear difference to the best play", "「{name}」对最强打法没有明显影响"),
        )
    elif repair["verdict"] == "stronger":
        level, wording = "note", ("“{name}” makes the best play stronger", "「{name}」让最强打法更强")
    elif exploit_level(old) in ("problem", "watch") and exploit_level(new) == "fine":
        level, wording = "fixed", ("“{name}” repairs the exploit", "「{name}」堵住了漏洞")
    elif exploit_level(new) == "problem":
        level, wording = (
            "watch",
            ("“{name}” weakens the exploit without repairing it", "「{name}」削弱了漏洞，但没有堵住"),
        )
    else:
        level, wording = "note", ("“{name}” weakens the best play", "「{name}」削弱了最强打法")
    change = Figure.read(repair["best_exploit_change"], "points")
    detail = saved.joined(
        saved.say("A new search under it changes the best score by {x}.", x=change or "?"),
        exploit_facts(saved, new),
    )
    return Finding(
        f"exploit {new['variant']}",
        level,
        saved.say(Text.verbatim(*wording), name=new["variant"]),
        detail,
        "exploits",
        ASKED_FOR,
    )
