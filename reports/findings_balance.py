"""Findings about the game between equal players: seats, draws, runaway leaders, length, and what never happens.

The limits are rules of thumb. A study's own target for the same metric takes their place.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from .figures import Figure, Zone
from .findings import Finding, Judged, urgency
from .saved import Lineup, Saved, capital

FAIR_SEAT = Zone(-0.02, 0.02)
FEW_DRAWS = Zone(high=0.10)
#: Were every trick a coin toss, the halfway trailer would win about a quarter of the games.
ENOUGH_COMEBACKS = Zone(low=0.10)
USUAL_LENGTH = Zone(5, 150)
USUAL_MINUTES = Zone(3, 90)
COMEBACKS = "comeback_rate"

Reader = Callable[[str, Lineup], Figure | None]


@dataclass(frozen=True)
class _Case:
    judged: Judged
    players: Lineup


def balance_findings(saved: Saved) -> Iterator[Finding]:
    for find in (_seats, _draws, _comebacks, _length):
        if finding := find(saved):
            yield finding
    yield from _never_seen(saved)


def zone_for(saved: Saved, metric: str, usual: Zone) -> Zone:
    own = (target for target in saved.targets if target.metric == metric and target.players)
    return next((target.zone for target in own), usual)


def _cases(saved: Saved, metric: str, usual: Zone, read: Reader | None = None) -> Iterator[_Case]:
    """The line-ups that have a target for the metric are left to that target's finding."""
    variants = saved.variants("metrics")
    covered = {target.players for target in saved.targets if target.metric == metric}
    for players in saved.fair_lineups("metrics", variants[0]) if variants else ():
        figures = [read(one, players) if read else saved.metric(one, players, metric) for one in variants]
        if figures[0] and players not in covered:
            yield _Case(Judged(zone_for(saved, metric, usual), figures[0], *figures[1:]), players)


def _concern(case: _Case) -> tuple[int, float]:
    return urgency(case.judged.level), -case.judged.size


def _finding(saved: Saved, topic: str, case: _Case, headlines: tuple[str, str, str], fact: str, anchor: str) -> Finding:
    judged = case.judged
    detail = saved.joined(
        saved.say("{fact} ({who}).", "{fact}（{who}）。", fact=fact, who=saved.lineup(case.players)),
        judged.sequel(saved),
    )
    if judged.level != "fine":
        zone = judged.zone.text(judged.before.unit, saved.lang)
        detail = saved.joined(detail, saved.say("Good is {zone}.", "合理范围：{zone}。", zone=zone))
    return Finding(topic, judged.level, judged.headline(saved, *headlines), detail, anchor, judged.size)


def seat_edge(saved: Saved, variant: str, players: Lineup, seat: int) -> Figure | None:
    """A seat's score above its fair share."""
    first = saved.metric(variant, players, "seat_advantage")
    if seat == 0 or not first:
        return first
    score, first_score = (saved.metric(variant, players, f"seat_score.{one}") for one in (seat, 0))
    return score.above(first_score.value - first.value) if score and first_score else None


def seat_count(saved: Saved) -> int:
    return sum(name.startswith("seat_score.") for name in saved.distinct("metrics", "metric"))


def _seats(saved: Saved) -> Finding | None:
    def cases(seat: int) -> Iterator[_Case]:
        return _cases(saved, "seat_advantage", FAIR_SEAT, lambda one, players: seat_edge(saved, one, players, seat))

    # With two seats, the second mirrors the first.
    seats = range(seat_count(saved)) if seat_count(saved) > 2 else [0]
    found = [(seat, case) for seat in seats for case in cases(seat)]
    if not found:
        return None
    seat, case = min(found, key=lambda one: (_concern(one[1])[0], round(_concern(one[1])[1], 9), one[0]))
    name = saved.say("The first seat", "先手") if seat == 0 else saved.say("Seat {n}", "{n}号位", n=seat)
    edge = case.judged.telling
    if edge.low > 0:
        outside = saved.say("{seat} has an edge", "{seat}占优", seat=name)
    elif edge.high < 0:
        outside = saved.say("{seat} is at a disadvantage", "{seat}吃亏", seat=name)
    else:
        outside = saved.say("The seats are not weighted as you asked", "座位优势不在目标范围内")
    is_even = FAIR_SEAT.judge(edge) == "inside"
    headlines = (
        outside,
        saved.say("The seats may not be fair", "座位是否公平还看不准"),
        saved.say("The seats are fair", "座位公平") if is_even else saved.say("Seats are on target", "座位优势达标"),
    )
    fact = saved.say(
        "{seat} scores {x} against a fair share", "{seat}的得分率与公平值相差 {x}", seat=name, x=case.judged.before
    )
    return _finding(saved, "seats", case, headlines, fact, "fairness")


def _draws(saved: Saved) -> Finding | None:
    if not (case := min(_cases(saved, "draw_rate", FEW_DRAWS), key=_concern, default=None)):
        return None
    too_many = case.judged.telling.value > case.judged.zone.high
    headlines = (
        saved.say("Too many draws", "平局太多") if too_many else saved.say("Fewer draws than asked", "平局少于目标"),
        saved.say("Draws are near the limit", "平局率接近界限"),
        saved.say("Draws are not a problem", "平局不成问题"),
    )
    fact = saved.say("{x} of games are drawn", "{x} 的对局是平局", x=case.judged.before)
    return _finding(saved, "draws", case, headlines, fact, "fairness")


def _comebacks(saved: Saved) -> Finding | None:
    if not (case := min(_cases(saved, COMEBACKS, ENOUGH_COMEBACKS), key=_concern, default=None)):
        return None
    too_few = case.judged.telling.value < case.judged.zone.low
    headlines = (
        saved.say("The leader runs away with it", "领先者一路滚雪球")
        if too_few
        else saved.say("A lead counts for too little", "领先的意义太小"),
        saved.say("Comebacks are near the limit", "翻盘率接近界限"),
        saved.say("Comebacks happen", "落后仍能翻盘"),
    )
    fact = saved.say(
        "Whoever trails at halfway wins {x} of games", "半程落后的一方最终获胜的比例为 {x}", x=case.judged.before
    )
    return _finding(saved, "comebacks", case, headlines, fact, "fairness")


def _length(saved: Saved) -> Finding | None:
    minutes = saved.summary.get("minutes_each") or 0
    targeted = {target.metric for target in saved.targets}

    def in_minutes(variant: str, players: Lineup) -> Figure | None:
        length = saved.metric(variant, players, "length")
        return length.times(minutes) if length else None

    by_the_clock = minutes and ("minutes" in targeted or "length" not in targeted)
    cases = (
        _cases(saved, "minutes", USUAL_MINUTES, in_minutes) if by_the_clock else _cases(saved, "length", USUAL_LENGTH)
    )
    if not (case := min(cases, key=_concern, default=None)):
        return None
    too_long = case.judged.telling.value > case.judged.zone.high
    headlines = (
        saved.say("Games run too long", "对局太长") if too_long else saved.say("Games end too soon", "对局太短"),
        saved.say("Game length is near the limit", "对局长度接近界限"),
        saved.say("Games are a workable length", "对局长度合适"),
    )
    unit = saved.say("minutes at the table", "分钟") if by_the_clock else saved.length_unit
    fact = saved.say("An average game takes {x} {unit}", "平均每局 {x} {unit}", x=case.judged.before, unit=unit)
    return _finding(saved, "length", case, headlines, fact, "length")


def _never_seen(saved: Saved) -> Iterator[Finding]:
    """Endings and actions that the rules in force provide for, and that no line-up ever produced."""
    variants = saved.variants("metrics")
    kinds = (
        ("ending.", "length", saved.say("Some endings never happened", "有的结局从未出现")),
        ("per_game.", "actions", saved.say("Some rules never came into play", "有的规则从未生效")),
    )
    for prefix, anchor, headline in kinds if variants else ():
        names = [name for name in saved.distinct("metrics", "metric", variant=variants[0]) if is_total(name, prefix)]
        last = [name for name in names if _is_unseen(saved, variants[-1], name)]
        if not (unseen := last or [name for name in names if _is_unseen(saved, variants[0], name)]):
            continue
        variant = variants[-1] if last else variants[0]
        games = sum(row["games"] or 0 for row in saved.rows("metrics", variant=variant, metric=unseen[0]))
        labels = [saved.cell(saved.rows("metrics", metric=name)[0], "label") for name in unseen]
        detail = saved.joined(
            capital(
                saved.say(
                    "{what} stayed at zero in all {games} games.",
                    "在全部 {games} 局中，{what}始终为零。",
                    what=saved.listed(labels, 4),
                    games=f"{games:,}",
                )
            ),
            saved.say(
                "Either the rules rule it out, or these players never try.",
                "可能是规则不允许，也可能是这些玩家从不尝试。",
            )
            if last
            else saved.say("With the changes it does happen.", "修改后就会出现。"),
        )
        yield Finding(f"never {prefix}", "watch" if last else "fixed", headline, detail, anchor)


def is_total(metric: str, prefix: str) -> bool:
    """Whether it is one of the `prefix` metrics for the whole table, and not for one player."""
    return metric.startswith(prefix) and not metric.rpartition(".")[2].isdigit()


def _is_unseen(saved: Saved, variant: str, metric: str) -> bool:
    values = [row["value"] for row in saved.rows("metrics", variant=variant, metric=metric)]
    return bool(values) and all(value == 0 for value in values)
