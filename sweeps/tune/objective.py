"""The objective of a sweep: its targets measured under any rules, with players re-fitted where the study says."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from evenhand.sim.core.columns import is_outcome
from evenhand.sim.core.game import Match, Player
from evenhand.sim.core.parameters import Value
from evenhand.sim.core.tally import Metric, Tally
from evenhand.sweeps.config.study import Lineup, Refit, Study, Target, Term
from evenhand.sweeps.examine.probe import examined_for
from evenhand.sweeps.execution.plans import Plan, together
from evenhand.sweeps.execution.runner import Request
from evenhand.sweeps.exploit.best_response import BestResponseSearch, best_response, contenders
from evenhand.sweeps.stats.deals import MOST_DEALS, TUNING_DEALS
from evenhand.sweeps.stats.intervals import CONFIDENCE, Estimate, Measure, measure
from evenhand.sweeps.stats.measures import Played, mean_of, over_trainings

from .experts import is_expert, retrained
from .space import Changes

FEWEST_DEALS = 256
#: Counts of deals double up to here, and then go up by eighths.
_FINE_FROM = 1 << 14
#: A little over the estimated need, so that top-ups are few.
_SPARE = 1.03
_ERRORS_PER_HALF_WIDTH = 2.0

Overlay = tuple[tuple[str, Value], ...]
#: Equal for two setups whose games were the same, over the same deals.
Fingerprint = tuple[tuple[int, ...], ...]


def rungs(deals: float) -> list[int]:
    """Deals are always played between the same counts, so that any later need, or study, can reuse them."""
    counts = [FEWEST_DEALS]
    while counts[-1] < min(deals, MOST_DEALS):
        octave = 1 << counts[-1].bit_length() - 1
        counts.append(counts[-1] + (octave if octave < _FINE_FROM else octave // 8))
    return counts


@dataclass(frozen=True)
class TermMatches:
    """A term, ready to play. An exploit has a match for each player of its population, and takes their mean."""

    matches: tuple[Match, ...]
    metric: Metric
    #: Where experts play, the matches are repeated for each of so many trainings.
    trainings: int = 1

    def of_training(self, number: int) -> tuple[Match, ...]:
        size = len(self.matches) // self.trainings
        return self.matches[number % self.trainings * size :][:size]


@dataclass(frozen=True, eq=False)
class Setup:
    """One set of rules, with a figure for each term of each target."""

    changes: Changes
    figures: tuple[tuple[TermMatches, ...], ...]
    #: The players who adapted to it, by line-up.
    adapted: Mapping[tuple[Lineup, Overlay], Mapping[str, Player]] = field(default_factory=dict)

    def matches(self, target: int) -> list[Match]:
        return [match for figure in self.figures[target] for match in figure.matches]

    def games(self, evaluations: Sequence["Evaluation"]) -> int:
        deals: dict[Match, int] = {}
        for target, evaluation in enumerate(evaluations):
            deals |= {match: max(evaluation.deals, deals.get(match, 0)) for match in self.matches(target)}
        return sum(count * match.games_per_deal for match, count in deals.items())


@dataclass(frozen=True, eq=False)
class Evaluation:
    """What is known of one target under one setup."""

    measure: Measure
    deals: int
    games: int
    #: Equal for two evaluations of the same deals when the games were the same.
    fingerprint: tuple[int, ...]

    @cached_property
    def estimate(self) -> Estimate:
        return self.measure.interval()

    @property
    def error(self) -> float:
        """About a standard error, read off the interval so that a rate never seen has one too."""
        width = self.estimate.half_width
        return width / _ERRORS_PER_HALF_WIDTH if math.isfinite(width) else math.inf

    def deals_for(self, half_width: float, confidence: float = CONFIDENCE) -> float:
        """How many deals would give that half-width; no more than now if it already has it."""
        ratio = self.measure.interval_of_deals(confidence).half_width / half_width
        if not math.isfinite(ratio):
            return math.inf
        return self.deals * ratio**2 * (_SPARE if ratio > 1 else 1)


def longer(first: Iterable[Evaluation], second: Iterable[Evaluation]) -> list[Evaluation]:
    """For each target, whichever evaluation rests on more deals; the first, if they are level."""
    return [max(pair, key=lambda one: one.deals) for pair in zip(first, second, strict=True)]


def fingerprint_of(evaluations: Iterable[Evaluation]) -> Fingerprint:
    return tuple((evaluation.deals, *evaluation.fingerprint) for evaluation in evaluations)


class Objective:
    """With `adapting` off, the players keep their knobs whatever the study says.

    Each figure in which an expert plays is the mean over so many `trainings` of it.
    """

    def __init__(self, study: Study, *, adapting: bool = True, trainings: int = 1) -> None:
        self.study, self.targets, self.trainings = study, study.targets, trainings
        self.adapt = study.adapt if adapting else None
        self._setups: dict[Overlay, Setup] = {}
        self._metrics: dict[tuple[str, int], Metric] = {}

    @property
    def fits_players(self) -> bool:
        """Whether each new set of rules costs a search of its own."""
        return bool(self.adapt) or any(target.exploit for target in self.targets)

    def setup(self, changes: Changes) -> Plan[Setup]:
        """Fits whoever adapts to these rules or exploits them, once."""
        if (key := tuple(changes.items())) not in self._setups:
            terms = [term for target in self.targets if not target.exploit for term in target.terms]
            tables = list(dict.fromkeys((term.players, term.rules) for term in terms))
            fits = yield from together([self._adapted(lineup, {**changes, **dict(own)}) for lineup, own in tables])
            adapted = dict(zip(tables, fits, strict=True))
            figures = yield from together([self._terms(target, changes, adapted) for target in self.targets])
            self._setups[key] = Setup(changes, tuple(figures), {table: fit for table, fit in adapted.items() if fit})
        return self._setups[key]

    def read(self, setup: Setup, deals: Sequence[float], first_deal: int) -> Plan[dict[int, Evaluation]]:
        """Each target on at least its count of `deals`, and on more where another target plays its matches anyway."""
        wanted: dict[Match, float] = {}
        for number, count in enumerate(deals):
            wanted |= {match: max(count, wanted.get(match, 0)) for match in setup.matches(number) if count}
        ends = {match: rungs(count) for match, count in wanted.items()}
        asked = {
            match: list(_between(self._as_needed(match, setup, first_deal), counts, first_deal))
            for match, counts in ends.items()
        }
        played = iter((yield [request for requests in asked.values() for request in requests]))
        pieces = {match: [next(played) for _ in requests] for match, requests in asked.items()}
        evaluations = {}
        for number, target in enumerate(self.targets):
            if all(match in pieces for match in setup.matches(number)):
                shared = min(len(pieces[match]) for match in setup.matches(number))
                tallies = {match: sum(pieces[match][1:shared], pieces[match][0]) for match in setup.matches(number)}
                evaluations[number] = _evaluation(target, setup.figures[number], tallies)
        return evaluations

    @staticmethod
    def _as_needed(match: Match, setup: Setup, first_deal: int) -> Match:
        """Nothing but the targets is ever read from a search's own deals, and they may need only the outcomes."""
        metrics = [figure.metric for figures in setup.figures for figure in figures if match in figure.matches]
        columns = [column for metric in metrics for column in (metric.numerator, metric.denominator)]
        is_enough = first_deal == TUNING_DEALS and not match.probe and all(map(is_outcome, columns))
        return replace(match, has_details=False) if is_enough else match

    def first_rung(self, changes: Changes, first_deal: int) -> Plan[tuple[Setup, list[Evaluation]]]:
        """Every target on the fewest deals."""
        setup = yield from self.setup(changes)
        evaluations = yield from self.read(setup, [FEWEST_DEALS] * len(self.targets), first_deal)
        return setup, list(evaluations.values())

    def evaluate_until(
        self, changes: Changes, first_deal: int, wanted: Callable[[Setup, list[Evaluation]], Sequence[float]]
    ) -> Plan[tuple[Setup, list[Evaluation]]]:
        """From the first rung, adds deals until each target has as many as the stopping rule `wanted` gives."""
        setup, evaluations = yield from self.first_rung(changes, first_deal)
        while True:
            deals = wanted(setup, evaluations)
            if all(count <= one.deals for count, one in zip(deals, evaluations, strict=True)):
                return setup, evaluations
            evaluations = yield from self.improved(setup, evaluations, deals, first_deal)

    def improved(
        self, setup: Setup, evaluations: Sequence[Evaluation], deals: Sequence[float], first_deal: int
    ) -> Plan[list[Evaluation]]:
        """`evaluations`, each on at least its count of `deals`."""
        more = [count if count > one.deals else 0 for count, one in zip(deals, evaluations, strict=True)]
        new = yield from self.read(setup, more, first_deal)
        return longer(evaluations, (new.get(at, old) for at, old in enumerate(evaluations)))

    def played(
        self, setup: Setup, evaluations: Sequence[Evaluation], first_deal: int, confidence: float
    ) -> Plan[dict[Match, Played]]:
        """The games behind `evaluations`, for any other figure that is to be read from them."""
        deals: dict[tuple[Match, ...], int] = {}
        for target, figures, evaluation in zip(self.targets, setup.figures, evaluations, strict=True):
            for figure in () if target.exploit else figures:
                deals[figure.matches] = max(evaluation.deals, deals.get(figure.matches, 0))
        found = {}
        for trainings, count in deals.items():
            tallies = []
            for match in trainings:
                first, *rest = yield list(_between(match, rungs(count), first_deal))
                tallies.append(sum(rest, first))
            found[trainings[0]] = Played(trainings[0], tallies[0], tuple(tallies[1:]), confidence)
        return found

    def moved(self, setup: Setup, changes: Changes) -> Setup:
        """The same players, fitted as they are, under other rules. Raises InputError if those cannot be played."""

        def figure(term: Term, old: TermMatches) -> TermMatches:
            rules = {**changes, **dict(term.rules)}
            matches = (replace(one, rules=self.study.match(one.players, rules).rules) for one in old.matches)
            return TermMatches(tuple(matches), old.metric)

        pairs = zip(self.targets, setup.figures, strict=True)
        return Setup(changes, tuple(tuple(map(figure, target.terms, own)) for target, own in pairs), setup.adapted)

    def fingerprint(self, setup: Setup, deals: int, first_deal: int) -> Plan[Fingerprint]:
        evaluations = yield from self.read(setup, [deals] * len(self.targets), first_deal)
        return fingerprint_of(evaluations.values())

    def exploiters(self, target: Target) -> tuple[Player, ...]:
        assert target.exploit
        players = self.study.players
        named = tuple(players[name] for name in target.exploit.players)
        return named or contenders(self.study.game, (players[name] for name in target.term.players), self.study.rules())

    def exploit_search(self, target: Target, changes: Changes) -> BestResponseSearch:
        assert target.exploit
        lineups = [(None, self.study.players[name]) for name in target.term.players]
        return self._search(target.exploit, {**changes, **dict(target.term.rules)}, self.exploiters(target), lineups)

    def adapters(self, lineup: Lineup) -> list[str]:
        names = self.adapt.players if self.adapt else ()
        return [name for name in dict.fromkeys(lineup) if name in names and self.study.players[name].parameters]

    def adapting_search(
        self, name: str, lineup: Lineup, changes: Changes, fitted: Mapping[str, Player]
    ) -> BestResponseSearch:
        assert self.adapt
        row: list[Player | None] = [fitted.get(other, self.study.players[other]) for other in lineup]
        row[lineup.index(name)] = None
        search = self._search(self.adapt, changes, [self.study.players[name]], [row])
        return replace(search, is_fixed=self.study.is_fixed)

    def _search(
        self, refit: Refit, changes: Changes, starts: Sequence[Player], lineups: Sequence[Sequence[Player | None]]
    ) -> BestResponseSearch:
        study = self.study
        rules = {**study.given, **changes}
        return BestResponseSearch(
            study.game, rules, starts, lineups, study.seed, refit.trials, refit.games, knobs=refit.knobs
        )

    def _adapted(self, lineup: Lineup, changes: Changes) -> Plan[dict[str, Player]]:
        """Each adapting player in turn finds its best response to the others as they then are."""
        fitted: dict[str, Player] = {}
        for name in self.adapters(lineup):
            fitted[name] = (yield from best_response(self.adapting_search(name, lineup, changes, fitted))).player
        return fitted

    def _terms(
        self, target: Target, changes: Changes, adapted: Mapping[tuple[Lineup, Overlay], Mapping[str, Player]]
    ) -> Plan[tuple[TermMatches, ...]]:
        if not target.exploit:
            return tuple(self._figure(term, changes, adapted[term.players, term.rules]) for term in target.terms)
        search = self.exploit_search(target, changes)
        matches = search.matches((yield from best_response(search)).player)
        return (self._for_each_training(matches, matches[0].metrics["score.0"]),)

    def _figure(self, term: Term, changes: Changes, fitted: Mapping[str, Player]) -> TermMatches:
        match = self.study.match([fitted.get(name, name) for name in term.players], {**changes, **dict(term.rules)})
        if (key := (term.metric, match.rules.seats)) not in self._metrics:
            self._metrics[key] = self.study.metric_of(match, term.metric)
        return self._for_each_training([examined_for(match, [self._metrics[key]])], self._metrics[key])

    def _for_each_training(self, matches: Sequence[Match], metric: Metric) -> TermMatches:
        count = self.trainings if any(is_expert(player) for match in matches for player in match.players) else 1
        return TermMatches(
            tuple(retrained(match, number) for number in range(count) for match in matches), metric, count
        )


def _between(match: Match, counts: Sequence[int], first_deal: int) -> Iterator[Request]:
    for start, end in zip([0, *counts], counts, strict=False):
        yield Request(match, end - start, first_deal + start)


def _evaluation(target: Target, figures: Sequence[TermMatches], tallies: Mapping[Match, Tally]) -> Evaluation:
    def under(training: int) -> Measure:
        terms = ([measure(one.metric, tallies[match]) for match in one.of_training(training)] for one in figures)
        first, *rest = map(mean_of, terms)
        return first - rest[0] if target.minus else first / rest[0] if target.over else first

    each = [under(training) for training in range(max(figure.trainings for figure in figures))]
    played = list(tallies.values())
    fingerprint = tuple(tallies[match].total("fingerprint") for figure in figures for match in figure.matches)
    # An examination also plays the answers that nobody gave, so the same games may give it other figures.
    examined = [(match, one.metric) for one in figures for match in one.matches if match.probe]
    fingerprint += tuple(tallies[match].total(metric.numerator) for match, metric in examined)
    return Evaluation(over_trainings(each), played[0].deals, sum(tally.games for tally in played), fingerprint)
