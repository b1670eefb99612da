"""Findings about the game between equal players: seats, draws, runaway leaders and length.

The limits are rules of thumb. A study's own target for the same metric takes their place.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from .figures import Figure, Zone, bare
from .findings import Finding, Judged
from .findings_rules import target_level
from .saved import Lineup, Saved

FAIR_SEAT = Zone(-0.02, 0.02)
FEW_DRAWS = Zone(high=0.10)
#: Were every trick a coin toss, the halfway trailer would win about a quarter of the games.
ENOUGH_COMEBACKS = Zone(low=0.10)
USUAL_LENGTH = Zone(5, 150)
USUAL_MINUTES = Zone(3, 90)
COMEBACKS = "comeback_rate"


@dataclass(frozen=True)
class _Case:
    judged: Judged
    players: Lineup
    #: The same figure under each compared variant.
    variants: dict[str, Figure]
    seat: int = 0


def balance_findings(saved: Saved) -> Iterator[Finding]:
    if not saved.rows("metrics"):
        return
    topics = (
        (["seat_advantage"], _seat_cases(saved), _seats),
        (["draw_rate"], _cases(saved, "draw_rate", FEW_DRAWS), _draws),
        ([COMEBACKS], _cases(saved, COMEBACKS, ENOUGH_COMEBACKS), _comebacks),
        (["length", "minutes"], _length_cases(saved), _length),
    )
    for metrics, cases, word in topics:
        if not cases:
            continue
        case = min(cases, key=_concern)
        finding = word(saved, case)
        # A target's own finding is enough, unless another line-up tells a worse story.
        told = {target_level(saved, target) for target in saved.targets if target.metric in metrics}
        if not (told and finding.level in {*told, "fine"}):
            yield finding
        for name, figure in case.variants.items():
            if case.judged.standing != "outside" == case.judged.zone.judge(figure):
                harm = word(saved, _Case(Judged(case.judged.zone, figure), case.players, {}, case.seat))
                headline = saved.say("{what}, under “{name}”", name=name, what=harm.headline)
                yield replace(harm, topic=f"variant {harm.topic} {name}", level="watch", headline=headline)


def _concern(case: _Case) -> tuple[int, float]:
    return ("problem", "unclear", "fixed", "fine").index(case.judged.level), -round(case.judged.size, 9)


def zone_for(saved: Saved, metric: str, usual: Zone) -> Zone:
    own = (target for target in saved.targets if target.metric == metric and target.players)
    return next((target.zone for target in own), usual)


def _lineups(saved: Saved, metric: str) -> list[Lineup]:
    """The line-ups that have a target for the metric are left to that target's finding."""
    covered = {target.players for target in saved.targets if target.metric == metric}
    return [players for players in saved.fair_lineups("metrics") if players not in covered]


def _case(saved: Saved, players: Lineup, metric: str, zone: Zone, scale: float = 1) -> _Case | None:
    found = {variant: saved.metric(variant, players, metric) for variant in saved.distinct("metrics", "variant")}
    figures = {variant: figure.times(scale) for variant, figure in found.items() if figure}
    first, *later = (figures.pop(variant, None) for variant in saved.variants("metrics"))
    return _Case(Judged(zone, first, *later), players, figures if saved.kind != "sweep" else {}) if first else None


def _cases(saved: Saved, metric: str, usual: Zone) -> list[_Case]:
    zone = zone_for(saved, metric, usual)
    return [case for players in _lineups(saved, metric) if (case := _case(saved, players, metric, zone))]


def _finding(saved: Saved, topic: str, case: _Case, headlines: tuple[str, str, str], fact: str) -> Finding:
    judged = case.judged
    sentences = [saved.say("{a} ({b}).", a=fact, b=saved.lineup(case.players)), judged.sequel(saved)]
    if judged.level != "fine":
        zone = judged.zone.text(judged.before.unit, saved.lang)
        sentences.append(saved.say("Healthy is {zone}.", zone=zone))
    sentences += [
        saved.say("Under “{name}”: {x}.", name=name, x=figure)
        for name, figure in case.variants.items()
        if (judged.standing, judged.zone.judge(figure)) == ("outside", "inside")
    ]
    headline = judged.headline(saved, *headlines)
    return Finding(topic, judged.level, headline, saved.joined(*sentences), "fairness", judged.size)


def seats_of(saved: Saved, players: Lineup) -> list[int]:
    """The seats worth a figure. Partners share theirs, and of two sides the second mirrors the first."""
    names = [name for name in saved.distinct("metrics", "metric", players=players) if name.startswith("seat_score.")]
    sides: dict[tuple[float, ...], int] = {}
    for seat, name in enumerate(names):
        sides.setdefault(tuple(row["value"] for row in saved.rows("metrics", players=players, metric=name)), seat)
    is_two_sided = len(sides) == 2 and all(abs(a + b - 1) < 1e-9 for a, b in zip(*sides, strict=True))
    return [0] if is_two_sided else [*sides.values()]


def fair_score(saved: Saved, players: Lineup) -> float:
    variant = saved.variants("metrics")[0]
    score, edge = (saved.metric(variant, players, name) for name in ("seat_score.0", "seat_advantage"))
    return round(score.value - edge.value, 9) if score and edge else 0.5


def seat_zone(saved: Saved, players: Lineup, seat: int) -> Zone:
    zone, fair = FAIR_SEAT if seat else zone_for(saved, "seat_advantage", FAIR_SEAT), fair_score(saved, players)
    return Zone(zone.low + fair, zone.high + fair)


def seat_name(saved: Saved, seat: int) -> str:
    return saved.say("Seat {n}", n=seat) if seat else saved.say("The first seat")


def _seat_cases(saved: Saved) -> list[_Case]:
    return [
        replace(case, seat=seat)
        for players in saved.fair_lineups("metrics")
        for seat in seats_of(saved, players)
        if (seat or players in _lineups(saved, "seat_advantage"))
        and (case := _case(saved, players, f"seat_score.{seat}", seat_zone(saved, players, seat)))
    ]


def _seats(saved: Saved, case: _Case) -> Finding:
    name, fair = seat_name(saved, case.seat), fair_score(saved, case.players)
    edge = case.judged.telling.above(fair)
    if edge.low > 0 and case.judged.telling.value > case.judged.zone.high:
        outside = saved.say("{seat} has an edge", seat=name)
    elif edge.high < 0:
        outside = saved.say("{seat} is at a disadvantage", seat=name)
    else:
        outside = saved.say("The seats are not weighted as you asked")
    is_even = FAIR_SEAT.judge(edge) == "inside"
    headlines = (
        outside,
        saved.say("The seats may or may not be fair"),
        saved.say("The seats are fair") if is_even else saved.say("Seats are on target"),
    )
    fact = saved.say(
        "{seat} scores {x}, where {fair} is even", seat=name, x=case.judged.before, fair=bare(round(fair, 3), "percent")
    )
    return _finding(saved, "seats", case, headlines, fact)


def _draws(saved: Saved, case: _Case) -> Finding:
    too_many = case.judged.telling.value > case.judged.zone.high
    headlines = (
        saved.say("Too many draws") if too_many else saved.say("Fewer draws than asked"),
        saved.say("Draws are near the limit"),
        saved.say("Draws are not a problem"),
    )
    fact = saved.say("Draws make up {x} of games", x=case.judged.before)
    return _finding(saved, "draws", case, headlines, fact)


def _comebacks(saved: Saved, case: _Case) -> Finding:
    too_few = case.judged.telling.value < case.judged.zone.low
    headlines = (
        saved.say("The leader runs away with it") if too_few else saved.say("A lead counts for too little"),
        saved.say("Comebacks are near the limit"),
        saved.say("Comebacks happen"),
    )
    fact = saved.say("Whoever trails at halfway wins {x} of the time", x=case.judged.before)
    return _finding(saved, "comebacks", case, headlines, fact)


def _targeted(saved: Saved) -> set[str]:
    return {target.metric for target in saved.targets if target.players} & {"length", "minutes"}


def _is_by_the_clock(saved: Saved) -> bool:
    return bool(saved.summary.get("minutes_each")) and _targeted(saved) != {"length"}


def _length_cases(saved: Saved) -> list[_Case]:
    if not _is_by_the_clock(saved):
        return _cases(saved, "length", USUAL_LENGTH)
    zone, each = zone_for(saved, "minutes", USUAL_MINUTES), saved.summary["minutes_each"]
    return [case for players in _lineups(saved, "minutes") if (case := _case(saved, players, "length", zone, each))]


def _length(saved: Saved, case: _Case) -> Finding:
    unit = saved.say("minutes at the table") if _is_by_the_clock(saved) else saved.length_unit
    too_long = case.judged.telling.value > case.judged.zone.high
    headlines = (
        saved.say("Games run long") if too_long else saved.say("Games end early"),
        saved.say("Game length is near the limit"),
        saved.say("Games are a workable length"),
    )
    fact = saved.say("An average game takes {x} {unit}", x=case.judged.before, unit=unit)
    finding = replace(_finding(saved, "length", case, headlines, fact), anchor="length")
    # The right length is a matter of taste, until a target states it.
    is_taste = finding.level == "problem" and not _targeted(saved)
    return replace(finding, level="watch") if is_taste else finding
