"""A sweep's summary and its recommended rules, from as much of it as has run."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import tomli_w

from evenhand.sim.core.parameters import Value
from evenhand.sweeps.config.study import Dimension, Study, Target, Term
from evenhand.sweeps.results.study_summary import summary_of
from evenhand.sweeps.stats.intervals import CONFIDENCE, Estimate

from .confirming import Confirmation
from .search import Search
from .space import Changes
from .sweep import FixedPlayers, Sweep

_NOTHING = Estimate(math.nan, math.nan, math.nan)
_MOST_REASONS = 10
Entry = dict[str, Any]


def standing(sweep: Sweep) -> Confirmation | None:
    """The confirmed answer; before there is one, the search's leader so far."""
    if sweep.best or not (sweep.search and sweep.search.candidates):
        return sweep.best
    race = sweep.search.standings()
    leader = race.candidates[race.leader]
    return Confirmation(sweep.study.targets, leader.setup, leader.readings)


def summary(sweep: Sweep) -> Entry:
    study, best = sweep.study, standing(sweep)
    changes = best.setup.changes if best else sweep.space.before
    entry = summary_of(study, "sweep", sweep.store.games_used, changes)
    if study.targets:
        entry["status"] = best.status if best and sweep.is_finished else "undecided"
    is_conflict = entry["status"] == "missed" and len(study.targets) > 1
    return entry | {
        "provisional": not sweep.is_finished,
        "targets": [_target(sweep, best, number) for number in range(len(study.targets))],
        "tuned": [_tuned(sweep, dimension, changes) for dimension in study.tune],
        "search": sweep.search and _search(sweep, sweep.search),
        "budget": asdict(study.budget),
        "conflict": bool(is_conflict and sweep.findings and all(sweep.findings.reached)),
        "adapted": _adapted(study, best) if best else [],
        "fixed_players": sweep.fixed and _fixed_players(study, sweep.fixed),
        "rules_toml": rules_toml(study, entry["rules"], "provisional" if not sweep.is_finished else entry["status"]),
    }


def rules_toml(study: Study, rules: Mapping[str, Value], status: str) -> str:
    heading = {
        "met": "These rules met every target.",
        "missed": "These rules came closest, and miss a target.",
        "undecided": "These rules are too near the edge of a target to tell whether they meet it.",
        "measured": "These rules were measured as they are.",
        "provisional": "Provisional: the sweep was interrupted. Run it again to finish.",
    }[status]
    lines = [heading, "Use them with `--rules FILE`, or with `extends` in a study or a gate."]
    lines += ["They need the study's house rules too."] if study.game.house_files else []
    return "".join(f"# {line}\n" for line in lines) + tomli_w.dumps({"game": study.game.name, "rules": dict(rules)})


def _target(sweep: Sweep, best: Confirmation | None, number: int) -> Entry:
    target, study = sweep.study.targets[number], sweep.study
    before = sweep.pilot[number].estimate if sweep.pilot else _NOTHING
    before = sweep.before.estimates[number] if sweep.before else before
    match = best.setup.matches(number)[0] if best else study.match(target.term.lineup, dict(target.term.rules))
    reach = sweep.findings and sweep.findings.reachable[number]
    return {
        "label": target.label.to_dict(),
        **_term(target.term),
        "minus": target.minus and _term(target.minus),
        "over": target.over and _term(target.over),
        "kind": target.kind,
        **(dict.fromkeys(("value", "min", "max")) | dict(target.asked)),
        "tolerance": target.tolerance,
        "band": _ends(target.low, target.high),
        "before": before.to_dict(),
        "before_verdict": target.verdict(before) if sweep.is_finished else "undecided",
        "measured": (best.estimates[number] if best else _NOTHING).to_dict(),
        "verdict": best.verdicts[number] if best and sweep.is_finished else "undecided",
        "confidence": best.confidence if best else CONFIDENCE,
        "games": best.readings[number].games if best else 0,
        "reachable": _ends(*reach) if reach else None,
        "exploiter": match.players[0].spec if best and target.exploit else None,
        "command": match.command("play") + _pace(study, target),
    }


def _pace(study: Study, target: Target) -> str:
    is_needed = any(term.metric == "minutes" for term in target.terms)
    return f" --minutes-each {study.minutes_each:g}" if is_needed else ""


def _term(term: Term) -> Entry:
    return {"metric": term.metric, "players": list(term.players), "rules": dict(term.rules)}


def _ends(low: float, high: float) -> Entry:
    return {name: end if math.isfinite(end) else None for name, end in (("low", low), ("high", high))}


def _tuned(sweep: Sweep, dimension: Dimension, changes: Changes) -> Entry:
    key, game, findings = dimension.key, sweep.study.game, sweep.findings
    at_the_table = game.at_the_table(sweep.study.rules(changes), key)
    run = findings.still_meets.get(key) if findings else None
    return {
        "key": key,
        "chinese": game.parameters[key].chinese,
        "unit": game.parameters[key].unit,
        "before": sweep.space.before[key],
        "after": changes[key],
        "at_the_table": at_the_table and at_the_table.to_dict(),
        "searched": _span(dimension, dimension.values),
        "still_meets": _span(dimension, run) if run else None,
        "changed_no_game": bool(findings and key in findings.idle),
    }


def _span(dimension: Dimension, values: Sequence[Value]) -> Entry:
    return {"min": values[0], "max": values[-1]} if dimension.is_number else {"values": list(values)}


def _search(sweep: Sweep, search: Search) -> Entry:
    reasons = search.skipped.most_common(_MOST_REASONS)
    return {
        "trials": len(search.candidates),
        "skipped": search.skipped.total(),
        "skip_reasons": [{"reason": reason, "count": count} for reason, count in reasons],
        "space": search.space.size,
        "exhaustive": search.is_exhaustive and search.stopped_by != "interrupt",
        "stopped_by": search.stopped_by,
        "games": search.games,
        "confirmations": sweep.confirmations,
    }


def _adapted(study: Study, best: Confirmation) -> list[Entry]:
    entries = []
    for (lineup, own), fitted in best.setup.adapted.items():
        for name, player in fitted.items():
            against = [other for at, other in enumerate(lineup) if at != lineup.index(name)]
            specs = {"spec_before": study.players[name].spec, "spec": player.spec}
            entries.append({"name": name, "against": against, "rules": dict(own), **specs})
    return entries


def _fixed_players(study: Study, fixed: FixedPlayers) -> Entry:
    kept, adapting = fixed.confirmed, fixed.adapting
    return {
        "rules": {**study.given, **kept.setup.changes},
        "targets": [
            {
                "measured": kept.estimates[number].to_dict(),
                "verdict": kept.verdicts[number],
                "adapting": adapting.estimates[number].to_dict(),
                "adapting_verdict": adapting.verdicts[number],
            }
            for number in range(len(study.targets))
        ],
        "adapted": _adapted(study, adapting),
    }
