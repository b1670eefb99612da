"""Successive halving: which candidates go up a rung, to twice their games. A hopeless one costs only its first few.

Jamieson and Talwalkar (2016), "Non-stochastic best arm identification and hyperparameter optimization", keep a fixed
share at each rung. Here the errors are known, so a candidate goes up only while it could still take the lead.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evenhand.sweeps.config.study import Target
from evenhand.sweeps.stats.deals import MOST_DEALS

from .bands import TargetBands
from .candidates import CHANGE_WEIGHT, Candidate, Posterior
from .space import Floats

#: The designer's own rules are kept if they are this far inside every band, which is as near as a confirmation passes.
_OWN_MARGIN = 0.25
#: A figure needs no smaller error than this part of its distance inside the band, or outside it.
_OF_DEPTH, _OF_GAP = 1 / 3, 1 / 8
#: Nor does one need more games once it has this chance of being inside.
_SETTLED = 0.97
#: Misses closer than this count as level, and the smaller change is taken.
_LEVEL = 0.2
#: A figure that is still undefined after this many deals, such as a ratio to nothing, is given up.
MOST_DEALS_UNDEFINED = 1 << 13


@dataclass(frozen=True)
class Strictness:
    #: No error need be smaller than this, in tolerances.
    finest: float
    #: The chance of being inside every band that makes a candidate good, and the most error that its own games leave.
    sure: float
    known: float
    #: A candidate stays in the running while it is within this many errors of being good.
    reach: float
    #: Against a good one, it must also be expected to save this much change.
    gain: float
    #: The most rounds of promotion, and the fewest candidates that a round may promote.
    rounds: int
    at_once: int = 2


#: After each batch; at the end of a search; and at the end of one that tried every candidate.
EXPLORING = Strictness(finest=0.6, sure=0.5, known=1.2, reach=1.0, gain=0.01, rounds=3)
CHOOSING = Strictness(finest=0.3, sure=0.8, known=0.8, reach=1.0, gain=0.04, rounds=12, at_once=1)
THOROUGH = Strictness(finest=0.18, sure=0.9, known=0.5, reach=2.5, gain=1e-9, rounds=60)


class Leaderboard:
    """The candidates at one moment. `posterior` may be the surrogate's, but only its own games make one good."""

    def __init__(
        self, candidates: Sequence[Candidate], targets: Sequence[Target], posterior: Posterior, strictness: Strictness
    ) -> None:
        self.candidates, self._posterior, self._strictness = candidates, posterior, strictness
        own = Posterior.of([candidate.evaluations for candidate in candidates], targets)
        self._changes = np.array([candidate.change for candidate in candidates])
        self._bands = _bands_for(targets, own, is_unchanged=self._changes == 0)
        self._deals = np.array([[one.deals for one in candidate.evaluations] for candidate in candidates])
        self._is_running = np.array([not candidate.is_refuted for candidate in candidates])
        self.misses = self._bands.miss(posterior.values)
        gaps, chances = self._bands.gaps(own.values), self._bands.chances(posterior.values, posterior.errors)
        self._chances = chances.prod(axis=1)

        # For each figure: the error that is small enough, whether it is known to be inside, and whether it needs games.
        enough = np.maximum(strictness.finest, np.where(gaps < 0, -gaps * _OF_DEPTH, gaps * _OF_GAP))
        is_known = (own.errors <= np.maximum(strictness.known, 2 * enough - strictness.finest)) & (gaps <= own.errors)
        is_rough = (own.errors > enough) & (self._deals < MOST_DEALS) & ~(is_known & (chances >= _SETTLED))
        self._is_rough = np.where(np.isnan(own.values), self._deals < MOST_DEALS_UNDEFINED, is_rough)

        is_likely = np.where(self._is_rough.any(axis=1), self._chances >= strictness.sure, self.misses == 0)
        self.is_good = is_known.all(axis=1) & is_likely & self._is_running

    @property
    def costs(self) -> Floats:
        costs: Floats = self.misses + CHANGE_WEIGHT * self._changes
        return costs

    @property
    def leader(self) -> int:
        """The smallest change among the good; with none, among those level with the closest."""
        if self.is_good.any():
            return _first(self.is_good, self._changes, -self._chances)
        likely = self._bands.miss(self._posterior.values, -self._posterior.errors / 2)
        if self._is_running.any():
            likely[~self._is_running] = np.inf
        level = min(_LEVEL, float(likely.min()) / 10)
        return _first(likely <= likely.min() + level, self._changes, likely)

    @property
    def safest(self) -> int:
        """The good candidate that is likeliest to pass a confirmation; with none, the leader."""
        return _first(self.is_good, -self._chances, self._changes) if self.is_good.any() else self.leader

    def promotions(self, count: int) -> list[tuple[Candidate, list[float]]]:
        """Up to `count` candidates that could still take the lead, and the deals that each target should reach."""
        hopes = self._bands.miss(self._posterior.values, self._strictness.reach * self._posterior.errors)
        if self.is_good.any():
            gains = (self._changes[self.leader] - self._changes) * self._chances
            is_open, order = (hopes == 0) & (gains >= self._strictness.gain), -gains
        else:
            is_open, order = hopes <= max(self.misses[self.leader] - _LEVEL, 0), self.costs - self._chances
            is_open[self.leader] = True
        rows = np.flatnonzero(is_open & self._is_running & self._is_rough.any(axis=1))
        chosen = rows[np.argsort(np.round(order[rows], 6), kind="stable")[:count]]
        return [(self.candidates[row], (2.0 * self._deals[row] * self._is_rough[row]).tolist()) for row in chosen]


def _bands_for(targets: Sequence[Target], own: Posterior, is_unchanged: NDArray[np.bool_]) -> TargetBands:
    """A row for each candidate: the designer's own rules need less room than a change does."""
    safe, kept = TargetBands.safe(targets).in_view_of(own.values), TargetBands.of(targets).narrowed(_OWN_MARGIN)
    rows = is_unchanged[:, None]
    return TargetBands(np.where(rows, kept.low, safe.low), np.where(rows, kept.high, safe.high), safe.weights)


def _first(among: NDArray[np.bool_], key: Floats, tie_break: Floats) -> int:
    rows = np.flatnonzero(among)
    return int(rows[np.lexsort((np.round(tie_break[rows], 6), np.round(key[rows], 6)))[0]])
