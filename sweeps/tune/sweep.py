"""One study from start to finish: search, confirm, survey, and gather the report's tables."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from evenhand.sim.core.game import Player
from evenhand.sweeps.config.study import Study, Target
from evenhand.sweeps.config.variants import BASELINE, TUNED
from evenhand.sweeps.execution.plans import carry_out
from evenhand.sweeps.execution.store import Store
from evenhand.sweeps.results.evidence import gather
from evenhand.sweeps.stats.intervals import Estimate

from .candidates import Candidate
from .confirming import Confirmation, confirm, half_width, measured
from .figures import SEARCH_DEALS, SURVEY_DEALS, Figures, Reading, Setup
from .forecast import extremes, forecast, table_games
from .search import Search
from .space import Changes, Space
from .survey import Findings, Survey


@dataclass(frozen=True)
class FixedPlayers:
    """The answer when nobody adapts, and what becomes of it once they do."""

    confirmed: Confirmation
    adapting: Confirmation


class Sweep:
    """Its attributes fill in as it runs, so whatever an interruption leaves can still be written up."""

    def __init__(self, study: Study, store: Store, games_after: int = 0) -> None:
        """`games_after` is how many games other studies will play next, for the time left."""
        self.study, self.store, self._games_after = study, store, games_after
        self.space, self._figures = Space(study), Figures(study)
        self.search = Search(self.space, self._figures, store, self._show_trial) if study.tune else None
        self.pilot: Sequence[Reading] = ()
        self.best: Confirmation | None = None
        self.confirmations = 0
        self.before: Confirmation | None = None
        self.findings: Findings | None = None
        self.fixed: FixedPlayers | None = None
        self.tables: dict[str, pl.DataFrame] = {}
        self.is_finished = False
        self._forecast = forecast(study)

    def run(self) -> None:
        self.tune()
        if self.best and self.search:
            self._stage("measuring the rules as they were", self._forecast.surveying + self._forecast.tables)
            is_unchanged = self.best.setup.changes == self._own_rules
            self.before = self.best if is_unchanged else self._roughly(self._figures, self._own_rules)
            self._stage("surveying", self._forecast.surveying + self._forecast.tables)
            survey = Survey(self.space, self._figures, self.best, self.search.candidates)
            self.findings = carry_out(self.store, survey.findings())
            self.fixed = self._with_fixed_players() if self.study.adapt else None
        else:
            self.before = self.best
        self._stage("playing the matchups", self._forecast.tables)
        self.tables = self._evidence()
        self.is_finished = True

    def tune(self) -> None:
        """As far as the verdict."""
        self._stage("starting", self._forecast.games)
        self.store.expect(extremes(self.study), self._forecast.games)
        if not self.study.targets:
            return
        _, self.pilot = carry_out(self.store, self._figures.first_look(self._own_rules, SEARCH_DEALS))
        self._forecast = forecast(self.study, self.pilot)
        if self.search:
            self.search.explore()
        self._stage("confirming", self._forecast.games - self._forecast.searching)
        self.best, self.confirmations = confirm(self.store, self._figures, self.search)

    @property
    def chosen(self) -> Candidate | None:
        """The trial behind the recommendation."""
        return self.search.trial_of(self.best.setup.changes) if self.search and self.best else None

    @property
    def _own_rules(self) -> Changes:
        return self.space.folded(self.space.before)

    def _stage(self, what: str, games_left: int) -> None:
        self.store.stage(f"{self.study.name}: {what}", games_left + self._games_after)

    def _show_trial(self, done: int) -> None:
        plan, most = self._forecast, "" if self.study.budget.trials else "at most "
        self._stage(f"trial {done + 1} of {most}{plan.trials}", plan.games - plan.searching * done // (plan.trials + 1))

    def _roughly(self, figures: Figures, changes: Changes) -> Confirmation:
        """To twice a confirmation's half-width, and as closely as one where the verdict hangs on it."""

        def wanted(target: Target, estimate: Estimate) -> float:
            is_open = target.verdict(estimate) == "undecided" and not math.isnan(estimate.value)
            return half_width(self.study, target) * (1 if is_open else 2)

        assert self.best
        plan = measured(figures, changes, SURVEY_DEALS, wanted, growth=8, most_deals=self.best.deals)
        return carry_out(self.store, plan)

    def _with_fixed_players(self) -> FixedPlayers:
        figures = Figures(self.study, adapting=False)
        self._stage("tuning against fixed players", self._forecast.confirming + self._forecast.tables)
        search = Search(self.space, figures, self.store, lambda _: None)
        search.explore()
        confirmed, _ = confirm(self.store, figures, search)
        assert self.best
        is_same = confirmed.setup.changes == self.best.setup.changes
        return FixedPlayers(confirmed, self.best if is_same else self._roughly(self._figures, confirmed.setup.changes))

    def _evidence(self) -> dict[str, pl.DataFrame]:
        study = self.study
        variants, outcomes = {BASELINE: study.given}, {BASELINE: self.before}
        if self.search and self.best:
            variants[TUNED], outcomes[TUNED] = {**study.given, **self.best.setup.changes}, self.best
        return gather(
            self.store,
            study.game,
            study.players,
            study.matchups,
            variants,
            seed=study.seed,
            games=table_games(study),
            tuned=[dimension.key for dimension in study.tune],
            refitted={name: _refitted(outcome.setup) for name, outcome in outcomes.items() if outcome},
            minutes_each=study.minutes_each,
        )


def _refitted(setup: Setup) -> dict[str, Player]:
    """A player who adapts in several matchups appears in the tables as fitted to the first."""
    return {name: player for fitted in reversed(list(setup.adapted.values())) for name, player in fitted.items()}
