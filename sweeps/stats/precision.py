"""Playing until intervals are narrow enough.

Stopping at the first look that happens to be narrow favours runs that understate their variance. So a pilot fixes
the count in advance, with a margin, and later interim analyses can only add games. None reads where an estimate lies
against a target, and none depends on the workers.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from evenhand.sim.core.errors import InputError
from evenhand.sim.core.game import Match
from evenhand.sim.core.tally import BLOCKS, Tally
from evenhand.sim.core.text import Text
from evenhand.sim.core.values import format_value, is_percentage, read_number
from evenhand.sweeps.config.study import Study
from evenhand.sweeps.execution.plans import Plan, carry_out
from evenhand.sweeps.execution.runner import GameSource, Request

from .intervals import CONFIDENCE, Measure, measure, t_quantile
from .measures import Played, playing

FINEST, COARSEST = 0.00001, 0.25
#: A variance from 128 blocks is off by about an eighth, so this many times the need makes a top-up rare.
_MARGIN = 1.3
_LEAST_PILOT = 4 * BLOCKS
#: Given a tally for each match, the measures that must be precise.
Watch = Callable[[Sequence[Tally]], Iterable[Measure]]


def read_precision(value: object) -> float:
    """A half-width as a user typed it: 0.002 or "0.2%"."""
    try:
        half_width = float(read_number(value)) / (100 if is_percentage(value) else 1)
    except InputError as error:
        raise InputError(Text("`{key}`: {error}", key="precision", error=error)) from None
    if not FINEST <= half_width <= COARSEST:
        raise InputError(
            Text(
                "`precision`: {value} is out of range. It is the half-width of an interval, "
                "from {finest:.5f} to {coarsest}: for a win rate to within one point, write 0.01.",
                value=format_value(value),
                finest=FINEST,
                coarsest=COARSEST,
            )
        )
    return half_width


def games_for(half_width: float, confidence: float = CONFIDENCE) -> int:
    """About how many games a share near one half needs, for estimates made before any is played."""
    return math.ceil(_MARGIN * (t_quantile(confidence, BLOCKS - 1) / 2 / half_width) ** 2)


def play_to_precision(runner: GameSource, matches: Sequence[Match], half_width: float) -> list[Tally]:
    """Carries out `precise` for every listed share of games."""
    return carry_out(runner, precise(matches, half_width))


def precise(
    matches: Sequence[Match], half_width: float, *, watch: Watch | None = None, confidence: float = CONFIDENCE
) -> Plan[list[Tally]]:
    """Plays the same deals of all the matches until each watched interval is within `half_width`.

    By default every listed share of games is watched. The tallies equal those of asking for that many games outright.
    """
    # The pilot is long enough for a rate that it never sees to be within the half-width of zero.
    pilot = _whole_blocks(max(_LEAST_PILOT, 2 / half_width))

    def wanted(tallies: Sequence[Tally]) -> list[int]:
        watched = watch(tallies) if watch else _shares(matches, tallies)
        widths = [one.interval(confidence).half_width for one in watched]
        excess = (max(filter(math.isfinite, widths), default=0.0) / half_width) ** 2
        is_pilot = all(tally.deals == pilot for tally in tallies)
        is_precise = excess * (_MARGIN if is_pilot else 1) <= 1
        return [0 if is_precise else _whole_blocks(tally.deals * excess * _MARGIN) for tally in tallies]

    tallies = yield [Request(match, pilot) for match in matches]
    return (yield from play_until(matches, tallies, wanted))


def play_until(
    matches: Sequence[Match], tallies: Sequence[Tally], wanted: Callable[[Sequence[Tally]], Sequence[int]]
) -> Plan[list[Tally]]:
    """Adds deals to each match's tally until the stopping rule `wanted` is content.

    At each interim analysis, `wanted` gives the deals that each match should have in all. One that has as many rests.
    """
    tallies = list(tallies)
    while True:
        requests = {
            at: Request(matches[at], deals - tally.deals, tally.deals)
            for at, (tally, deals) in enumerate(zip(tallies, wanted(tallies), strict=True))
            if deals > tally.deals
        }
        if not requests:
            return tallies
        for at, more in zip(requests, (yield list(requests.values())), strict=True):
            tallies[at] += more


@dataclass(frozen=True)
class Size:
    """How much to play: a count of games, or a precision."""

    #: Games for each match. With a precision, only for the figures that it does not cover.
    games: int
    precision: float | None = None

    @staticmethod
    def of(study: Study, usual_games: int) -> "Size":
        if study.precision:
            return Size(min(usual_games, games_for(study.precision)), study.precision)
        return Size(study.games or usual_games)

    def expected_games(self, confidence: float = CONFIDENCE, *, is_difference: bool = False) -> int:
        """For each match. A difference between runs that share no luck needs twice the games."""
        return games_for(self.precision, confidence) * (2 if is_difference else 1) if self.precision else self.games

    def play(
        self,
        matches: Iterable[Match],
        watch: Callable[[Mapping[Match, Played]], Iterable[Measure]],
        confidence: float = CONFIDENCE,
    ) -> Plan[dict[Match, Played]]:
        """`watch` gives the measures that a precision applies to."""
        distinct = list(dict.fromkeys(matches))
        if not self.precision:
            return (yield from playing(distinct, self.games))
        tallies = yield from precise(
            distinct,
            self.precision,
            watch=lambda tallies: watch(dict(zip(distinct, map(Played, distinct, tallies), strict=True))),
            confidence=confidence,
        )
        return dict(zip(distinct, map(Played, distinct, tallies), strict=True))


def _shares(matches: Sequence[Match], tallies: Sequence[Tally]) -> Iterable[Measure]:
    for match, tally in zip(matches, tallies, strict=True):
        for metric in match.metrics.values():
            if metric.is_shown and metric.kind == "share" and metric.denominator == "games":
                yield measure(metric, tally)


def _whole_blocks(deals: float) -> int:
    return math.ceil(deals / BLOCKS) * BLOCKS
