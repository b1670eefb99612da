"""What-if with no server: sliders over the sets of rules that a sweep played."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from evenhand.reports.document import Badge, Gauge, Mark, Section, Sliders, SliderStop, badge
from evenhand.sim.core.text import Text, sentences
from evenhand.sim.core.values import format_value
from evenhand.sweeps.results.quantity import Quantity
from evenhand.sweeps.results.reader import MeasuredTarget, ResultReader
from evenhand.sweeps.stats.intervals import UNMEASURED, Estimate, Standing

from .advice import caution_for
from .survey import in_order

#: Each takes about 100 bytes of the page for every target.
MOST_FIGURES = 6000
#: The tuned rules' values, as they are typed.
Settings = tuple[str, ...]
_STANDINGS: dict[Standing, Badge] = {
    "inside": Badge("fine", Text("On target")),
    "unclear": badge("unclear"),
    "outside": Badge("problem", Text("Off target")),
}
_ROUGH = Text("Rough figures, from fewer games than the confirmed ones. Confirm these rules before you rely on them.")


@dataclass(frozen=True)
class _Candidate:
    note: Text
    #: For each target.
    figures: Sequence[Estimate]


def sliders_section(run: ResultReader) -> Section:
    tuned, title = run.summary.tuned, Text("What if?")
    played: dict[Settings, _Candidate] = {}
    for settings, candidate in _candidates(run) if tuned and run.targets else ():
        if len(played) * len(run.targets) < MOST_FIGURES:
            played.setdefault(settings, candidate)
    if len(played) < 2:
        return Section("what-if", title)
    values = [in_order([settings[at] for settings in played]) for at in range(len(tuned))]
    moving = [at for at, own in enumerate(values) if len(own) > 1]
    rules = [
        (run.rule_name(tuned[at].key), [run.rule_value(tuned[at].key, one) for one in values[at]]) for at in moving
    ]
    stops = [
        _stop(run, [values[at].index(settings[at]) for at in moving], candidate)
        for settings, candidate in played.items()
    ]
    gauges = [_gauge(*shown) for shown in zip(run.targets, stops[0].figures, stops[0].badges, strict=True)]
    reading = Text("Each slider stops only at values that were played. The green zone is the target.")
    lead = Text(
        "Move a slider to see the figures of other rules that the sweep played, {count:,} sets in all. "
        "They are rougher than the confirmed figures.",
        count=len(played),
    )
    return Section("what-if", title, [Sliders(reading, rules, stops, gauges)], lead)


def _candidates(run: ResultReader) -> Iterator[tuple[Settings, _Candidate]]:
    """From the best measured down, so that a set of rules has the figures that it has in the rest of the report."""
    tuned = run.summary.tuned
    chosen = {rule.key: format_value(rule.after) for rule in tuned}
    confirmed = Text("The sweep's answer, with its confirmed figures.")
    own = Text("Your own rules, with their confirmed figures.")
    if run.summary.provisional:
        confirmed = own = _ROUGH
    measured = [target.stored.measured for target in run.targets]
    yield tuple(chosen.values()), _Candidate(sentences(confirmed if run.changes else own, caution_for(run)), measured)
    before = [target.stored.before for target in run.targets]
    yield tuple(format_value(rule.before) for rule in tuned), _Candidate(own, before)

    surveyed: dict[Settings, dict[int, Estimate]] = {}
    moves = [({row["parameter"]: row["setting"]}, row) for row in run.rows("effects")]
    moves += [({row["x_parameter"]: row["x"], row["y_parameter"]: row["y"]}, row) for row in run.rows("maps")]
    for moved, row in moves:
        surveyed.setdefault(tuple((chosen | moved).values()), {}).setdefault(row["target"], row["estimate"])
    for settings, figures in surveyed.items():
        yield settings, _Candidate(_ROUGH, [figures.get(number, UNMEASURED) for number in range(len(run.targets))])

    for row in sorted(run.rows("trials"), key=lambda row: math.inf if row["miss"] is None else row["miss"]):
        yield _settings_of(row, chosen), _Candidate(_ROUGH, [row[f"target_{at}"] for at in range(len(run.targets))])


def _settings_of(trial: Mapping[str, object], keys: Mapping[str, str]) -> Settings:
    """A rule that is named like one of the table's own columns has a prefix there."""
    return tuple(format_value(trial.get(f"rule_{key}", trial.get(key))) for key in keys)


def _stop(run: ResultReader, places: Sequence[int], candidate: _Candidate) -> SliderStop:
    figures, badges = [], []
    for target, estimate in zip(run.targets, candidate.figures, strict=True):
        figures.append(figure := Quantity.of(estimate, target.unit))
        standing = target.band.judge(figure) if figure else "unclear"
        is_doubted = standing == "inside" and (run.summary.provisional or bool(target.stored.reason))
        badges.append(badge("unclear", is_unconfirmed=True) if is_doubted else _STANDINGS[standing])
    return SliderStop(places, candidate.note, figures, badges)


def _gauge(target: MeasuredTarget, figure: Quantity | None, standing: Badge) -> Gauge:
    marks = [Mark(target.before, Text("Your rules"), is_former=True)] if target.before else []
    # With no figure to start from, it still needs a mark for the other stops to move.
    place = target.asked[0] if target.asked else 0
    blank = Mark(Quantity(place, place, place, target.unit), Text("These rules"), text="–")
    marks.append(Mark(figure, Text("These rules")) if figure else blank)
    return Gauge(target.label, marks, target.statement, standing, target.band)
