"""What a sweep will play: the matches that one fast build must cover, and about how many games."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace

from evenhand.sim.core.errors import InputError
from evenhand.sim.core.game import Match
from evenhand.sim.core.parameters import Value
from evenhand.sweeps.config.study import Study, Target
from evenhand.sweeps.config.variants import BASELINE, TUNED, Variant
from evenhand.sweeps.execution.forecast import seconds_for
from evenhand.sweeps.execution.plans import carry_out
from evenhand.sweeps.execution.runner import GameSource
from evenhand.sweeps.results.evidence import games_needed
from evenhand.sweeps.results.study_summary import new_summary
from evenhand.sweeps.results.summary import Summary
from evenhand.sweeps.stats.deals import MOST_DEALS, TUNING_DEALS
from evenhand.sweeps.stats.precision import games_for
from evenhand.sweeps.train.expert import games_to_train
from evenhand.sweeps.train.training import SLOWER

from .challenge import challenge_games
from .confirmation import half_width
from .experts import for_searching, has_experts, retrained
from .objective import FEWEST_DEALS, Evaluation, Objective
from .search import usual_trials
from .space import Space

#: Games for each matchup of the report's tables: beside a search, and when measuring is the whole job.
TABLE_GAMES, MEASURING_GAMES = 20_000, 100_000
#: Typical costs, in confirmations: of a trial, of the last rungs, and of surveying one rule.
_PER_TRIAL, _CHOOSING, _PER_RULE = 0.02, 1.0, 1.8
#: Confirming the recommendation, with a second look now and then, and measuring the designer's rules.
_CONFIRMING = 1.5
#: Sets of rules that a survey visits for each tuned rule.
_SURVEYED = 8
#: The spread of a figure in one deal, before any is played: for a share, and as a part of any other figure.
_SHARE_SPREAD, _RELATIVE_SPREAD = 0.4, 0.4
_RARE = 4
#: A game of training takes about this many times a game between experts.
_TRAINING_BESIDE_EXPERTS = 2.5


@dataclass(frozen=True)
class Forecast:
    trials: int
    searching: int
    confirming: int
    surveying: int
    tables: int
    #: Games that learners train on: experts, and the challenger.
    experts: int = 0
    challenge: int = 0

    @property
    def games(self) -> int:
        return self.searching + self.confirming + self.surveying + self.tables + self.challenge


def table_games(study: Study) -> int:
    if study.precision:
        # Where a deal's games all end alike, as in a mirror match, a deal counts as only one.
        return games_for(study.precision) * max(map(len, study.matchups))
    return study.games or (TABLE_GAMES if study.targets else MEASURING_GAMES)


def forecast(study: Study, pilot: Sequence[Evaluation | None] | None = None) -> Forecast:
    """`pilot` has an evaluation for each target under the designer's rules, if any games have been played."""
    space, needs = Space(study), dict[object, float]()
    for target, evaluation in zip(study.targets, pilot or [None] * len(study.targets), strict=True):
        deals = _deals_to_confirm(study, target, evaluation)
        for term in target.terms:
            seats = 2 * len(term.players) if target.exploit else len(term.players)
            table = (term.players, term.rules, bool(target.exploit))
            needs[table] = max(needs.get(table, 0), deals * seats)
    confirmation, first_rung = sum(needs.values()), 2 * FEWEST_DEALS * len(needs)
    trials = min(study.budget.trials or usual_trials(space), space.size) if study.tune else 0
    fit = _fitting_games(study)
    searching = trials * (first_rung + _PER_TRIAL * confirmation + fit) + _CHOOSING * confirmation * bool(trials)
    twice = 2 if study.adapt and study.tune else 1
    variants = (BASELINE, TUNED) if study.tune else (BASELINE,)
    plan = Forecast(
        trials,
        searching=round(min(searching, study.budget.games or math.inf) * (1 if fit else twice)),
        confirming=round((_CONFIRMING * confirmation + fit) * twice),
        surveying=round(len(study.tune) * (_PER_RULE * confirmation + _SURVEYED * fit)),
        tables=games_needed(study.players, study.matchups, variants, table_games(study)),
    )
    return replace(plan, challenge=challenge_games(study, plan.games))


def dry_run(study: Study, runner: GameSource, cores: int) -> Summary:
    """Plays a few games on `runner`, for the figures' spread and the game's pace, and estimates the rest."""
    # An exploit is a share, whose spread is known well enough without searching for one.
    plain = Objective(replace(study, targets=tuple(t for t in study.targets if not t.exploit)), adapting=False)
    runner.expect(extremes(study), forecast(study).games)
    evaluations = iter(carry_out(runner, plain.first_rung({}, TUNING_DEALS))[1])
    plan = forecast(study, [None if target.exploit else next(evaluations) for target in study.targets])
    lineups = [study.match(lineup) for lineup in study.matchups]
    pace = seconds_for(runner, lineups, plan.games) / max(plan.games, 1) / cores
    if study.budget.minutes:
        plan = replace(plan, searching=min(plan.searching, round(study.budget.minutes * 60 / pace)))
    plan = replace(plan, experts=_expert_games(study))
    summary = new_summary(study, "sweep")
    summary.dry_run, summary.status, summary.workers = True, "undecided", cores
    # The pace was that of the study's own players, who are quicker than a learner unless they are experts.
    training = (plan.experts + plan.challenge) * (_TRAINING_BESIDE_EXPERTS if plan.experts else SLOWER)
    summary.games, summary.parts = plan.games + plan.experts, asdict(plan)
    summary.seconds = (plan.games - plan.challenge + training) * pace
    return summary


def _expert_games(study: Study) -> int:
    """For the search's experts, and for one confirmation's."""
    searching, count = for_searching(study), study.trainings if has_experts(study) else 1
    terms = [term for target in study.targets for term in target.terms]
    tables = [*((lineup, {}) for lineup in study.matchups), *((term.lineup, dict(term.rules)) for term in terms)]
    fresh = [retrained(study.match(*table), number) for table in tables for number in range(count)]
    return games_to_train([*fresh, *(searching.match(*table) for table in tables)])


def _deals_to_confirm(study: Study, target: Target, evaluation: Evaluation | None) -> float:
    width, is_share = half_width(study, target), target.kind in ("share", "difference")
    spread = _SHARE_SPREAD if is_share else _RELATIVE_SPREAD * max(abs(number) for _, number in target.asked)
    deals = (2 * spread / width) ** 2
    if evaluation and math.isfinite(need := evaluation.deals_for(width)):
        # A share of few games says little: the recommended rules will hardly make them so few.
        deals = min(need, _RARE * deals) if is_share else need
    return min(max(deals, FEWEST_DEALS), MOST_DEALS)


def _fitting_games(study: Study) -> int:
    """For one set of rules."""
    objective = Objective(study)
    searches = [objective.exploit_search(target, {}) for target in study.targets if target.exploit]
    for lineup, own in {(term.players, term.rules) for t in study.targets if not t.exploit for term in t.terms}:
        searches += [objective.adapting_search(name, lineup, dict(own), {}) for name in objective.adapters(lineup)]
    return sum(search.most_games for search in searches)


def extremes(study: Study) -> list[Match]:
    """Matches that between them have every strategy and every setting of a switch that the sweep will meet."""
    objective = Objective(study)
    everyone = dict(study.players)
    for target in study.targets:
        if target.exploit:
            everyone |= {player.spec: player for player in objective.exploiters(target)}
    size = len(study.matchups[0])
    matches = Variant(BASELINE, study.game, study.given, everyone, study.seed, size).background()
    terms = [term for target in study.targets for term in target.terms]
    tables = dict.fromkeys([*((lineup, ()) for lineup in study.matchups), *((t.lineup, t.rules) for t in terms)])
    for changes in _corners(study):
        for lineup, own in tables:
            with suppress(InputError):
                matches.append(study.match(lineup, {**changes, **dict(own)}))
    return list(dict.fromkeys(matches))


def _corners(study: Study) -> Iterator[dict[str, Value]]:
    """Each rule at its ends: alone, and with the others at theirs, since one rule may need another."""
    lowest, highest = ({dimension.key: dimension.values[end] for dimension in study.tune} for end in (0, -1))
    yield {}
    for dimension in study.tune:
        for value in (dimension.values[0], dimension.values[-1]) if dimension.is_number else dimension.values:
            yield from ({**base, dimension.key: value} for base in ({}, lowest, highest))
