"""How much to play: a count of games, or a precision."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from evenhand.sim.core.game import Match
from evenhand.sweeps.config.study import Study
from evenhand.sweeps.execution.plans import Plan

from .intervals import CONFIDENCE, Measure
from .measures import Played, playing
from .precision import games_for, precise


@dataclass(frozen=True)
class Size:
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
        return games_for(self.precision, confidence) * (1 + is_difference) if self.precision else self.games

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
