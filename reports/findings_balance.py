"""Findings about the game between equal players: seats, draws, runaway leaders, length, and what never happens.

The limits are rules of thumb. A study's own target for the same metric takes their place.
"""

from collections.abc import Iterable, Iterator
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
    finders = {
        _seats: ["seat_advantage"],
        _draws: ["draw_rate"],
        _comebacks: [COMEBACKS],
        _length: ["length", "minutes"],
    }
    for find, metrics in finders.items():
        # A target's own finding is enough, unless another line-up tells a worse story.
        told = {target_level(saved, target) for target in saved.targets if target.metric in metrics}
        if (finding := find(saved)) and not (told and finding.level in {*told, "fine"}):
            yield finding
    yield from _never_seen(saved)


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


def _worst(cases: Iterable[_Case | None]) -> _Case | None:
    def concern(case: _Case) -> tuple[int, float]:
        return ("problem", "unclear", "fixed", "fine").index(case.judged.level), -round(case.judged.size, 9)

    return min(filter(None, cases), key=concern, default=None)


def _worst_of(saved: Saved, metric: str, usual: Zone) -> _Case | None:
    return _worst(_case(saved, players, metric, zone_for(saved, metric, usual)) for players in _lineups(saved, metric))


def _finding(saved: Saved, topic: str, case: _Case, headlines: tuple[str, str, str], fact: str) -> Finding:
    judged = case.judged
    sentences = [saved.say("{a} ({b}).", "{a}（{b}）。", a=fact, b=saved.lineup(case.players)), judged.sequel(saved)]
    if judged.level != "fine":
        zone = judged.zone.text(judged.before.unit, saved.lang)
        sentences.append(saved.say("Healthy is {zone}.", "合理范围：{zone}。", zone=zone))
    sentences += [
        saved.say("Under “{name}”: {x}.", "在「{name}」下为 {x}。", name=name, x=figure)
        for name, figure in case.variants.items()
        if {judged.standing, judged.zone.judge(figure)} == {"inside", "outside"}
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
    return saved.say("Seat {n}", "{n}号位", n=seat) if seat else saved.say("The first seat", "先手")


def _seats(saved: Saved) -> Finding | None:
    open_lineups = _lineups(saved, "seat_advantage")
    cases = [
        replace(case, seat=seat)
        for players in saved.fair_lineups("metrics")
        for seat in seats_of(saved, players)
        if (seat or players in open_lineups)
        and (case := _case(saved, players, f"seat_score.{seat}", seat_zone(saved, players, seat)))
    ]
    if not (case := _worst(cases)):
        return None
    name, fair = seat_name(saved, case.seat), fair_score(saved, case.players)
    edge = case.judged.telling.above(fair)
    if edge.low > 0 and case.judged.telling.value > case.judged.zone.high:
        outside = saved.say("{seat} has an edge", "{seat}占优", seat=name)
    elif edge.high < 0:
        outside = saved.say("{seat} is at a disadvantage", "{seat}吃亏", seat=name)
    else:
        outside = saved.say("The seats are not weighted as you asked", "座位优势不在目标范围内")
    is_even = FAIR_SEAT.judge(edge) == "inside"
    headlines = (
        outside,
        saved.say("The seats may or may not be fair", "座位是否公平还看不准"),
        saved.say("The seats are fair", "座位公平") if is_even else saved.say("Seats are on target", "座位优势达标"),
    )
    fact = saved.say(
        "{seat} scores {x}, where {fair} is even",
        "{seat}的得分率为 {x}，均势是 {fair}",
        seat=name,
        x=case.judged.before,
        fair=bare(round(fair, 3), "percent"),
    )
    return _finding(saved, "seats", case, headlines, fact)


def _draws(saved: Saved) -> Finding | None:
    if not (case := _worst_of(saved, "draw_rate", FEW_DRAWS)):
        return None
    too_many = case.judged.telling.value > case.judged.zone.high
    headlines = (
        saved.say("Too many draws", "平局太多") if too_many else saved.say("Fewer draws than asked", "平局少于目标"),
        saved.say("Draws are near the limit", "平局率接近界限"),
        saved.say("Draws are not a problem", "平局不成问题"),
    )
    fact = saved.say("{x} of games are drawn", "平局占 {x}", x=case.judged.before)
    return _finding(saved, "draws", case, headlines, fact)


def _comebacks(saved: Saved) -> Finding | None:
    if not (case := _worst_of(saved, COMEBACKS, ENOUGH_COMEBACKS)):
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
        "Whoever trails at halfway wins {x} of the time", "半程落后的一方有 {x} 最终获胜", x=case.judged.before
    )
    return _finding(saved, "comebacks", case, headlines, fact)


def _length(saved: Saved) -> Finding | None:
    each = saved.summary.get("minutes_each")
    targeted = {target.metric for target in saved.targets if target.players}
    if each and ("minutes" in targeted or "length" not in targeted):
        zone, unit = zone_for(saved, "minutes", USUAL_MINUTES), saved.say("minutes at the table", "分钟")
        case = _worst(_case(saved, players, "length", zone, each) for players in _lineups(saved, "minutes"))
    else:
        case, unit = _worst_of(saved, "length", USUAL_LENGTH), saved.length_unit
    if not case:
        return None
    too_long = case.judged.telling.value > case.judged.zone.high
    headlines = (
        saved.say("Games run long", "对局偏长") if too_long else saved.say("Games end early", "对局偏短"),
        saved.say("Game length is near the limit", "对局长度接近界限"),
        saved.say("Games are a workable length", "对局长度合适"),
    )
    fact = saved.say("An average game takes {x} {unit}", "平均每局 {x} {unit}", x=case.judged.before, unit=unit)
    finding = replace(_finding(saved, "length", case, headlines, fact), anchor="length")
    # The right length is a matter of taste, until a target states it.
    is_taste = finding.level == "problem" and not targeted & {"length", "minutes"}
    return replace(finding, level="watch") if is_taste else finding


def endings_of(saved: Saved) -> list[str]:
    """A game lists every ending that it has. These happened, are aimed at, or have a rule of their own that is on."""
    wanted = {f"ending.{row['key']}" for row in saved.rows("parameters", after="true", in_force=True)}
    wanted |= {target.entry.get("metric", "") for target in saved.targets}
    wanted |= {row["metric"] for row in saved.rows("metrics") if row["value"]}
    return [name for name in totals_of(saved, "ending.") if name in wanted]


def totals_of(saved: Saved, prefix: str) -> list[str]:
    """The metrics of one family that are about the whole table, and not one player."""
    names = saved.distinct("metrics", "metric")
    return [name for name in names if name.startswith(prefix) and not name.rpartition(".")[2].isdigit()]


def _never_seen(saved: Saved) -> Iterator[Finding]:
    """Endings and actions that the rules in force provide for, and that no line-up ever produced."""
    first, last = saved.variants("metrics")[0], saved.variants("metrics")[-1]
    kinds = (
        (endings_of(saved), "length", saved.say("An ending never happened", "有的结局从未出现")),
        (totals_of(saved, "per_game."), "actions", saved.say("A rule never came into play", "有的规则从未生效")),
    )
    for names, anchor, headline in kinds:
        still = [name for name in names if _is_unseen(saved, last, name)]
        cured = [
            name
            for name in names
            if _is_unseen(saved, first, name) and saved.rows("metrics", variant=last, metric=name)
        ]
        if not (unseen := still or cured):
            continue
        rows = saved.rows("metrics", variant=last if still else first, metric=unseen[0])
        fact = saved.say(
            "Zero in all {games} games measured: {what}.",
            "实测的 {games} 局中始终为零：{what}。",
            what=saved.listed(map(saved.label, unseen), 4),
            games=f"{sum(row['games'] or 0 for row in rows):,}",
        )
        if still:
            why = saved.say(
                "It may be impossible, very rare, or something these players never try.",
                "可能是规则不允许、极为罕见，或者这些玩家从不尝试。",
            )
        else:
            why = saved.say("With the changes it does happen.", "修改后就会出现。")
        yield Finding(f"never {anchor}", "watch" if still else "fixed", headline, saved.joined(fact, why), anchor)


def _is_unseen(saved: Saved, variant: str, metric: str) -> bool:
    values = [row["value"] for row in saved.rows("metrics", variant=variant, metric=metric)]
    return bool(values) and all(value == 0 for value in values)
