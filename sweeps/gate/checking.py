"""Holding each scenario to its baseline and its bands, and accepting a new baseline."""

import math
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from evenhand.sim.core.errors import InputError
from evenhand.sim.core.tally import Tally
from evenhand.sweeps.execution.runner import Request, Runner
from evenhand.sweeps.results.writing import write_whole
from evenhand.sweeps.stats.intervals import Estimate, measure

from .baseline import DECIMALS, Record, baseline_text, read_baseline
from .causes import Cause, causes, file_digests
from .scenarios import DEFAULT_FILE, Gate, Limit, Scenario
from .sizing import Sample, is_near_edge, noise, sample

#: `accepted` is a move that --update took into the baseline; `near_edge` is a band that it could not call.
Verdict = Literal["ok", "accepted", "moved", "outside", "near_edge", "unmeasured"]
_ROUNDING = 10.0**-DECIMALS


@dataclass(frozen=True)
class Reading:
    limit: Limit
    #: None for a metric that is new to the baseline.
    baseline: float | None
    measured: Estimate
    verdict: Verdict

    @property
    def change(self) -> float | None:
        if self.baseline is None or math.isnan(self.measured.value):
            return None
        return round(round(self.measured.value, DECIMALS) - self.baseline, DECIMALS)

    @property
    def allowed(self) -> float | None:
        """How far it may move from the baseline."""
        anchor = self.measured.value if self.baseline is None else self.baseline
        return self.limit.tolerance.around(anchor) if self.limit.follows_baseline else None

    @property
    def passed(self) -> bool:
        return self.verdict in ("ok", "accepted")


@dataclass(frozen=True)
class Outcome:
    scenario: Scenario
    readings: tuple[Reading, ...]
    #: Empty when the games are the baseline's own.
    causes: tuple[Cause, ...]
    games: int
    seconds: float

    @property
    def passed(self) -> bool:
        return all(reading.passed for reading in self.readings)


@dataclass(frozen=True)
class Verdicts:
    gate: Gate
    outcomes: tuple[Outcome, ...]
    is_update: bool
    notes: tuple[str, ...]

    @property
    def passed(self) -> bool:
        return all(outcome.passed for outcome in self.outcomes)


def update_command(gate: Gate) -> str:
    return shlex.join(["evenhand", "check", *([] if gate.path == Path(DEFAULT_FILE) else [str(gate.path)]), "--update"])


def baseline_for(gate: Gate) -> dict[str, Record]:
    """The gate's baseline, which must cover every metric, and finely enough."""
    path, fix = gate.baseline_path, f"Run `{update_command(gate)}` and commit the baseline."
    if not path.exists():
        raise InputError(f"{path}: there is no baseline to check against. {fix}")
    records = read_baseline(path)
    for scenario in gate.scenarios:
        if (record := records.get(scenario.name)) is None:
            raise InputError(f"{path}: it has no scenario `{scenario.name}`. {fix}")
        for limit in scenario.limits:
            if (name := limit.metric.name) not in record.values.keys() & record.noise.keys():
                raise InputError(f"{path}: scenario `{scenario.name}` has no `{name}`. {fix}")
            if record.noise[name] > limit.tolerance.around(record.values[name]) + _ROUNDING:
                raise InputError(
                    f"{path}: scenario `{scenario.name}` has too few games for the tolerance of `{name}`. {fix}"
                )
    return records


def games_in(gate: Gate, records: Mapping[str, Record]) -> int:
    return sum(records[one.name].deals * len(one.match.players) for one in gate.scenarios if one.name in records)


def compare(gate: Gate, records: Mapping[str, Record], runner: Runner) -> Verdicts:
    """Plays the baseline's own deals, so that unchanged code gives exactly the baseline."""
    runner.stage("Checking the balance", games_in(gate, records))
    tallies = runner.play([Request(one.match, records[one.name].deals) for one in gate.scenarios])
    outcomes = []
    for scenario, tally in zip(gate.scenarios, tallies, strict=True):
        record = records[scenario.name]
        readings = tuple(_reading(limit, tally, record, is_update=False) for limit in scenario.limits)
        is_same = tally.total("fingerprint") == record.fingerprint and all(one.change == 0 for one in readings)
        why = () if is_same else causes(scenario, record, gate.path.parent, runner)
        outcomes.append(Outcome(scenario, readings, why, tally.games, tally.seconds))
    gone = sorted(records.keys() - {scenario.name for scenario in gate.scenarios})
    notes = [f"the baseline's scenario `{name}` is no longer in the gate, and was not checked." for name in gone]
    return Verdicts(gate, tuple(outcomes), False, (*_rule_notes(gate), *notes))


def update(gate: Gate, old: Mapping[str, Record], runner: Runner) -> Verdicts:
    """Writes a new baseline, unless any band is broken. What it writes never depends on the old one."""
    outcomes, records = [], {}
    for scenario, played in zip(gate.scenarios, sample(gate.scenarios, runner), strict=True):
        before, tally = old.get(scenario.name), played.tally
        readings = tuple(_reading(limit, tally, before, is_update=True) for limit in scenario.limits)
        why: tuple[Cause, ...] = ()
        if before and (
            played.first_fingerprint != before.first_fingerprint
            or (tally.deals == before.deals and tally.total("fingerprint") != before.fingerprint)
        ):
            why = causes(scenario, before, gate.path.parent, runner)
        outcomes.append(Outcome(scenario, readings, why, tally.games, tally.seconds))
        records[scenario.name] = _record(scenario, played, gate.path.parent)
    verdicts = Verdicts(gate, tuple(outcomes), True, _rule_notes(gate))
    if verdicts.passed:
        write_whole(gate.baseline_path, baseline_text(records).encode())
    return verdicts


def _reading(limit: Limit, tally: Tally, record: Record | None, *, is_update: bool) -> Reading:
    measured = measure(limit.metric, tally)
    value, baseline = round(measured.value, DECIMALS), record.values.get(limit.metric.name) if record else None
    verdict: Verdict = "ok"
    if not math.isfinite(value):
        verdict = "unmeasured"
    elif not limit.low <= value <= limit.high:
        verdict = "outside"
    elif is_update and is_near_edge(limit, measured):
        verdict = "near_edge"
    elif limit.follows_baseline and baseline is not None and abs(value - baseline) > limit.tolerance.around(baseline):
        verdict = "accepted" if is_update else "moved"
    return Reading(limit, baseline, measured.interval(), verdict)


def _record(scenario: Scenario, played: Sample, folder: Path) -> Record:
    measures = {limit.metric.name: measure(limit.metric, played.tally) for limit in scenario.limits}
    return Record(
        inputs=scenario.inputs,
        game_version=scenario.match.game.version,
        files=file_digests(scenario.match, folder),
        deals=played.tally.deals,
        fingerprint=played.tally.total("fingerprint"),
        first_fingerprint=played.first_fingerprint,
        values={name: round(one.value, DECIMALS) + 0.0 for name, one in measures.items()},
        noise={name: round(noise(one), DECIMALS) for name, one in measures.items()},
    )


def _rule_notes(gate: Gate) -> tuple[str, ...]:
    return tuple(f"scenario `{one.name}`: {note}" for one in gate.scenarios for note in one.match.rules.notes)
