"""Measuring a recommendation on deals that the search never saw. Only these figures get a verdict.

Trying again after a failure would let luck pass a bad candidate. So the first look has a 95% interval and each of at
most four more a 99% one: a target that is truly outside its band is called met less than 2.5% + 4 x 0.5% of the time.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from ..analysis.plans import Plan, carry_out
from ..running.runner import Runner
from ..stats import CONFIDENCE, Estimate
from ..study import Study, Target, Verdict
from .aims import Aims
from .candidates import Beliefs, Candidate
from .figures import MOST_DEALS, Figures, Reading, Setup, confirming_deals
from .racing import MOST_DEALS_UNDEFINED
from .search import Search
from .space import Changes

LOOKS = 5
LATER_CONFIDENCE = 0.99
#: The half-width of a confirmation, in tolerances.
QUARTER = 0.25
#: A figure this many half-widths from the band's edges, after this many deals, gets no more: its verdict is plain.
_PLAIN_DISTANCE, _PLAIN_DEALS = 10, 1 << 20
#: Another candidate is tried only if the search puts it within this many tolerances of its aims.
_WORTH_TRYING = 0.4
#: An undecided figure gets a closer look if it is this many tolerances from the edge.
_WORTH_A_CLOSER_LOOK = 0.1

#: Given a target and what is known of it, the half-width still wanted; infinite for no more.
Wanted = Callable[[Target, Estimate], float]


@dataclass(frozen=True, eq=False)
class Confirmation:
    targets: Sequence[Target]
    setup: Setup
    readings: Sequence[Reading]
    confidence: float = CONFIDENCE

    @property
    def estimates(self) -> list[Estimate]:
        return [reading.measure.interval(self.confidence) for reading in self.readings]

    @property
    def verdicts(self) -> list[Verdict]:
        return [target.verdict(estimate) for target, estimate in zip(self.targets, self.estimates, strict=True)]

    @property
    def status(self) -> Verdict:
        return "missed" if "missed" in self.verdicts else "undecided" if "undecided" in self.verdicts else "met"

    @property
    def gaps(self) -> list[float]:
        """How many tolerances each figure is outside its band; negative inside."""
        return list(Aims.bands(self.targets).gaps(Beliefs.of([self.readings], self.targets).values)[0])


def measured(
    figures: Figures,
    changes: Changes,
    first_deal: int,
    wanted: Wanted,
    confidence: float = CONFIDENCE,
    growth: float = 32,
    is_enough: Callable[[Confirmation], bool] | None = None,
) -> Plan[Confirmation]:
    """Plays until each interval is as narrow as wanted, multiplying the deals by at most `growth` at a time."""
    setup, readings = yield from figures.first_look(changes, first_deal)

    def deals(target: Target, reading: Reading) -> float:
        estimate = reading.measure.interval(confidence)
        if not math.isfinite(estimate.half_width):
            return min(4 * reading.deals, MOST_DEALS_UNDEFINED)
        is_plain = target.distance_to_edge(estimate.value) > _PLAIN_DISTANCE * estimate.half_width
        need = reading.deals_for(wanted(target, estimate), confidence)
        return min(need, growth * reading.deals, _PLAIN_DEALS if is_plain else MOST_DEALS)

    while True:
        counts = list(map(deals, figures.targets, readings))
        result = Confirmation(figures.targets, setup, readings, confidence)
        is_precise = all(count <= reading.deals for count, reading in zip(counts, readings, strict=True))
        if is_precise or (is_enough and is_enough(result)):
            return result
        readings = yield from figures.improved(setup, readings, counts, first_deal)


def half_width(study: Study, target: Target) -> float:
    """What a confirmation must reach."""
    is_share = target.kind in ("share", "difference")
    return min(QUARTER * target.tolerance, study.precision if study.precision and is_share else math.inf)


def confirm(runner: Runner, figures: Figures, search: Search | None) -> list[Confirmation]:
    """The last look at each set of rules that was tried, the best first. With no search, the study's own rules."""
    outcomes: list[Confirmation] = []
    looks = iter(range(LOOKS))
    for attempt, (look, changes) in enumerate(zip(looks, _finalists(runner, search), strict=False)):
        result = carry_out(runner, _look(figures, changes, attempt, look, None))
        if _deserves_a_closer_look(result) and (look := next(looks, 0)):
            result = carry_out(runner, _look(figures, changes, attempt, look, result))
        outcomes.append(result)
        if result.status == "met":
            break
    return sorted(outcomes, key=lambda one: (one.status != "met", sum(max(gap, -QUARTER) for gap in one.gaps)))


def _finalists(runner: Runner, search: Search | None) -> Iterator[Changes]:
    """The smallest good change; if that fails, whichever other is likeliest to pass."""
    if search is None:
        yield {}
        return
    race = search.choose()
    row, failed = race.leader, list[Candidate]()
    while True:
        candidate = race.candidates[row]
        yield carry_out(runner, search.simplified(candidate))
        failed += [other for other in race.candidates if other.fingerprint == candidate.fingerprint]
        if len(failed) == len(search.candidates):
            return
        race = search.choose(failed)
        if race.misses[row := race.safest] > _WORTH_TRYING:
            return


def _look(
    figures: Figures, changes: Changes, attempt: int, look: int, earlier: Confirmation | None
) -> Plan[Confirmation]:
    widths = {id(target): half_width(figures.study, target) for target in figures.targets}
    for target, verdict in zip(figures.targets, earlier.verdicts if earlier else (), strict=False):
        widths[id(target)] /= 2 if verdict == "undecided" else 1
    confidence = LATER_CONFIDENCE if look else CONFIDENCE
    return measured(figures, changes, confirming_deals(attempt), lambda target, _: widths[id(target)], confidence)


def _deserves_a_closer_look(result: Confirmation) -> bool:
    gaps = [gap for gap, verdict in zip(result.gaps, result.verdicts, strict=True) if verdict == "undecided"]
    return result.status == "undecided" and all(gap < -_WORTH_A_CLOSER_LOOK for gap in gaps)
