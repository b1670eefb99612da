"""A comparison that can be read while it is being played. It ends on the very figures that `compare` gives."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from evenhand.sim.core.game import Match
from evenhand.sweeps.config.study import Study
from evenhand.sweeps.config.variants import BASELINE, Variant
from evenhand.sweeps.execution.runner import GameSource, Request
from evenhand.sweeps.results.evidence import metric_rows
from evenhand.sweeps.results.folder import Results
from evenhand.sweeps.results.parameter_rows import parameter_rows
from evenhand.sweeps.results.reader import ResultReader
from evenhand.sweeps.results.study_summary import new_summary
from evenhand.sweeps.results.tables import frame
from evenhand.sweeps.stats.deals import MEASURING_DEALS
from evenhand.sweeps.stats.measures import Played

from .comparing import USUAL_GAMES
from .differences import differences, measured

_FIRST_DEALS = 32
#: A batch lasts about this long, which is how soon the caller can give up. It grows at most so many times at once.
_BATCH_SECONDS, _MOST_GROWTH = 0.12, 8


@dataclass(frozen=True)
class InterimAnalysis:
    """The figures from the games so far."""

    #: For each variant, its own figures and findings, as if it were the designer's rules.
    each: Sequence[ResultReader]
    #: How the later variants differ from the first.
    comparison: ResultReader
    is_final: bool


class RunningComparison:
    """The study's first matchup under each of the `variants`, on the same deals."""

    def __init__(self, study: Study, variants: Sequence[Variant]) -> None:
        self._study, self._variants, self._lineup = study, variants, study.matchups[0]
        self._differences = differences(variants, [self._lineup])
        self.matches = [variant.match(self._lineup) for variant in variants]
        self._wanted = self.matches[0].deals_for(study.games or USUAL_GAMES)
        self._deals, self._batch = 0, _FIRST_DEALS
        self._played: dict[Match, Played] = {}

    @property
    def games(self) -> int:
        """So far, under each set of rules."""
        return self._deals * self.matches[0].games_per_deal

    @property
    def goal(self) -> int:
        return self._wanted * self.matches[0].games_per_deal

    def play_more(self, source: GameSource) -> None:
        """Plays for a moment."""
        deals, started = min(self._batch, self._wanted - self._deals), time.perf_counter()
        matches = list(dict.fromkeys(self.matches))
        tallies = source.play([Request(match, deals, MEASURING_DEALS + self._deals) for match in matches])
        for match, tally in zip(matches, tallies, strict=True):
            self._played[match] = Played(match, self._played[match].tally + tally if self._deals else tally)
        self._deals += deals
        growth = min(_BATCH_SECONDS / (time.perf_counter() - started), _MOST_GROWTH)
        # A batch that is mostly overhead, as on a cluster, would only get slower by shrinking.
        self._batch = max(round(deals * growth), self._batch + self._deals // _MOST_GROWTH**2)

    def analysis(self) -> InterimAnalysis:
        is_final = self.games == self.goal
        summary = new_summary(self._study, "compare", variants=self._variants)
        summary.comparisons = list(measured(self._differences, self._played))
        each = [self._alone(*pair, is_final=is_final) for pair in zip(self._variants, self.matches, strict=True)]
        return InterimAnalysis(each, Results(summary).reader(), is_final)

    def _alone(self, variant: Variant, match: Match, *, is_final: bool) -> ResultReader:
        who = {"variant": BASELINE, "players": self._lineup}
        rows = [who | row for row in metric_rows(self._played[match], self._lineup, variant.minutes_each)]
        tables = {"metrics": frame("metrics", rows)}
        if is_final:
            tables["parameters"] = frame("parameters", parameter_rows([variant], ()))
        summary = new_summary(replace(self._study, given=variant.given), "compare")
        return Results(summary, tables).reader()
