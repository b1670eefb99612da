"""A sweep's summary and its recommended rules, from as much of it as has run."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from evenhand.sim.core.parameters import Value
from evenhand.sim.core.text import Text
from evenhand.sweeps.config.rule_files import rules_file
from evenhand.sweeps.config.study import SAMPLERS, Dimension, Study, Term
from evenhand.sweeps.results.study_summary import new_summary
from evenhand.sweeps.results.summary import (
    AdaptedPlayer,
    FixedPlayersSummary,
    FixedTarget,
    SearchSummary,
    SkipReason,
    Summary,
    TargetSummary,
    TermSummary,
    TunedRule,
    ValueSpan,
)
from evenhand.sweeps.stats.intervals import UNMEASURED, Band
from evenhand.sweeps.train.expert import check_notes

from .confirmation import Confirmation
from .diagnosis import diagnosis, obstacle_to, reachable
from .experts import checks_of
from .search import RuleSearch
from .space import Changes
from .sweep import FixedPlayers, Sweep

_MOST_REASONS, _MOST_LISTED = 10, 8


def summary(sweep: Sweep, folder: Path | None) -> Summary:
    """Until the sweep has finished, it is provisional and gives no verdict. `folder` is where it will be saved."""
    study, best = sweep.study, _best_so_far(sweep)
    changes = best.setup.changes if best else sweep.space.before
    result = new_summary(study, "sweep", changes=changes)
    result.games, result.provisional, result.budget = (
        sweep.store.games_used,
        not sweep.is_finished,
        asdict(study.budget),
    )
    if study.targets:
        result.status = best.status if best and sweep.is_finished else "undecided"
    # A sampler that was given as an object has no flag, and only `search.sampler` names it.
    if isinstance(study.sampler, str) and (study.sampler != SAMPLERS[0] or "sampler" in study.file):
        result.commands[0] += f" --sampler {study.sampler}"
    result.targets = [_target(sweep, best, number) for number in range(len(study.targets))]
    result.tuned = [_tuned(sweep, dimension, changes) for dimension in study.tune]
    result.search = _search(sweep, sweep.search) if sweep.search else None
    if result.status == "missed" and len(study.targets) > 1 and sweep.survey:
        result.conflict = all(target.diagnosis.inside for target in result.targets if target.diagnosis)
    result.adapted = _adapted(study, best) if best else []
    result.fixed_players = _fixed_players(study, sweep.fixed) if sweep.fixed else None
    result.challenge, result.cards = sweep.challenge, sweep.cards
    result.examination, result.reflexes = sweep.examination, sweep.reflexes
    if sweep.best:
        matches = [match for number in range(len(study.targets)) for match in sweep.best.setup.matches(number)]
        result.experts = checks_of(matches, study.match(study.matchups[0], changes))
    elif sweep.is_finished:
        result.notes += check_notes(study.match(lineup) for lineup in study.matchups)
    is_doubted = result.status == "undecided" and any(target.reason for target in result.targets)
    standing = "provisional" if not sweep.is_finished else "doubted" if is_doubted else result.status
    result.rules_toml = _rules_toml(study, result.rules, standing, folder or Path())
    return result


def _best_so_far(sweep: Sweep) -> Confirmation | None:
    """The confirmed answer; before there is one, the search's leader."""
    if sweep.best or not (sweep.search and sweep.search.candidates):
        return sweep.best
    board = sweep.search.standings()
    leader = board.candidates[board.leader]
    return Confirmation(sweep.study.targets, leader.setup, leader.evaluations)


def _rules_toml(study: Study, rules: Mapping[str, Value], status: str, folder: Path) -> str:
    heading = {
        "met": Text("These rules met every target."),
        "missed": Text(
            "Not a recommendation: these rules miss a target. No others that were tried came clearly closer."
        ),
        "undecided": Text("These rules are too near the edge of a target to tell whether they meet it."),
        "doubted": Text("These rules are not confirmed, because an expert failed its check."),
        "measured": Text("These rules were measured as they are."),
        "provisional": Text("Provisional: the sweep was interrupted. Run it again to finish."),
    }[status]
    return rules_file(study.game, rules, heading, folder, study.lang)


def _target(sweep: Sweep, best: Confirmation | None, number: int) -> TargetSummary:
    target, study = sweep.study.targets[number], sweep.study
    asked = dict(target.asked)
    match = best.setup.matches(number)[0] if best else study.match_for(target.term)
    result = TargetSummary(
        label=target.label,
        metric=target.term.metric,
        players=target.term.players,
        rules=dict(target.term.rules),
        minus=_term(target.minus),
        over=_term(target.over),
        kind=target.kind,
        value=asked.get("value"),
        min=asked.get("min"),
        max=asked.get("max"),
        tolerance=target.tolerance,
        band=Band(target.low, target.high),
        before=sweep.pilot[number].estimate if sweep.pilot else UNMEASURED,
        measured=UNMEASURED,
        verdict="undecided",
        reachable=reachable(study, sweep.survey, number) if sweep.survey else None,
        command=match.command("examine" if match.probe else "play"),
    )
    if any(term.metric == "minutes" for term in target.terms) and not match.probe:
        result.command += f" --minutes-each {study.minutes_each:g}"
    if sweep.before:
        result.before = sweep.before.reported(number)
    if best:
        result.measured, result.confidence = best.reported(number), best.confidence
        result.games = best.evaluations[number].games
        result.exploiter = match.players[0].spec if target.exploit else None
    if sweep.is_finished and best and sweep.before:
        result.before_verdict, result.verdict = sweep.before.verdicts[number], best.verdicts[number]
        result.by_seat = sweep.by_seat[number]
        result.trainings, result.reason = len(best.evaluations[number].measure.trainings), best.doubts[number]
    if best and result.verdict == "missed":
        result.obstacle = obstacle.why if (obstacle := obstacle_to(study, number, best.setup.changes)) else None
        result.diagnosis = diagnosis(study, sweep.survey, best, number) if sweep.survey else None
    return result


def _term(term: Term | None) -> TermSummary | None:
    return TermSummary(metric=term.metric, players=term.players, rules=dict(term.rules)) if term else None


def _tuned(sweep: Sweep, dimension: Dimension, changes: Changes) -> TunedRule:
    key, game, survey = dimension.key, sweep.study.game, sweep.survey
    still_meets = survey.still_meets.get(key) if survey else None
    return TunedRule(
        key=key,
        chinese=game.parameters[key].chinese,
        unit=game.parameters[key].unit,
        before=sweep.space.before[key],
        after=changes[key],
        at_the_table=game.at_the_table(sweep.study.rules(changes), key),
        searched=_span(dimension, dimension.values),
        searched_values=list(dimension.values) if _has_gaps(dimension) else [],
        still_meets=_span(dimension, still_meets) if still_meets else None,
        changed_no_game=survey is not None and key in survey.idle,
    )


def _has_gaps(dimension: Dimension) -> bool:
    """Whether it is a few numbers, whose range would suggest others between them."""
    values = dimension.values
    return (
        dimension.is_number and len(values) <= _MOST_LISTED and float(values[-1]) - float(values[0]) != len(values) - 1
    )


def _span(dimension: Dimension, values: Sequence[Value]) -> ValueSpan:
    return ValueSpan(min=values[0], max=values[-1]) if dimension.is_number else ValueSpan(values=list(values))


def _search(sweep: Sweep, search: RuleSearch) -> SearchSummary:
    reasons = search.pool.skipped.most_common(_MOST_REASONS)
    return SearchSummary(
        sampler=sweep.study.sampler_name,
        trials=len(search.candidates),
        skipped=search.pool.skipped.total(),
        skip_reasons=[SkipReason(reason=reason, count=count) for reason, count in reasons],
        space=search.space.size,
        exhaustive=search.stopped_by == "space",
        stopped_by=search.stopped_by,
        games=search.games,
        confirmations=sweep.confirmations,
    )


def _adapted(study: Study, best: Confirmation) -> list[AdaptedPlayer]:
    players = []
    for (lineup, own), fitted in best.setup.adapted.items():
        for name, player in fitted.items():
            at, before = lineup.index(name), study.players[name].spec
            against = lineup[:at] + lineup[at + 1 :]
            players.append(
                AdaptedPlayer(name=name, against=against, rules=dict(own), spec_before=before, spec=player.spec)
            )
    return players


def _fixed_players(study: Study, fixed: FixedPlayers) -> FixedPlayersSummary:
    kept, adapting = fixed.confirmed, fixed.adapting
    targets = [
        FixedTarget(
            measured=kept.estimates[number],
            verdict=kept.verdicts[number],
            adapting=adapting.estimates[number],
            adapting_verdict=adapting.verdicts[number],
        )
        for number in range(len(study.targets))
    ]
    rules = {**study.given, **kept.setup.changes}
    return FixedPlayersSummary(rules=rules, targets=targets, adapted=_adapted(study, adapting))
