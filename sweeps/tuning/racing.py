"""Which candidates deserve more games. Each step doubles them, so a hopeless candidate costs only its first few."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..study import Target
from .aims import Aims
from .candidates import Beliefs, Candidate
from .figures import MOST_DEALS
from .proposals import CHANGE_WEIGHT
from .space import Floats

#: The designer's own rules are kept if they are this far inside every band, which is as near as a confirmation passes.
_OWN_MARGIN = 0.25
#: A figure needs no smaller error than this part of its distance inside the aim, or outside it.
_OF_DEPTH, _OF_GAP = 1 / 3, 1 / 8
#: Misses closer than this count as level, and the smaller change is taken.
_LEVEL = 0.2
#: A figure that is still undefined after this many deals, such as a ratio to nothing, is given up.
MOST_DEALS_UNDEFINED = 1 << 13


@dataclass(frozen=True)
class Strictness:
    #: No error need be smaller than this, in tolerances.
    finest: float
    #: The chance of being inside every aim that makes a candidate good.
    sure: float
    #: A candidate stays in the race while it is within this many errors of being good.
    reach: float
    #: It must be a smaller change than the best by this much.
    gain: float


EXPLORING = Strictness(finest=0.6, sure=0.55, reach=1.0, gain=0.02)
CHOOSING = Strictness(finest=0.25, sure=0.8, reach=1.3, gain=0.02)
THOROUGH = Strictness(finest=0.18, sure=0.9, reach=2.5, gain=1e-9)


class Race:
    """One look at the field. `beliefs` may draw on the models; only a candidate's own games can make it good."""

    def __init__(
        self, candidates: Sequence[Candidate], targets: Sequence[Target], beliefs: Beliefs, strictness: Strictness
    ) -> None:
        self.candidates, self._beliefs, self._strictness = candidates, beliefs, strictness
        own = Beliefs.of([candidate.readings for candidate in candidates], targets)
        self._changes = np.array([candidate.change for candidate in candidates])
        safe, kept, is_own = Aims.safe(targets), Aims.bands(targets).narrowed(_OWN_MARGIN), self._changes[:, None] == 0
        self._aims = Aims(np.where(is_own, kept.low, safe.low), np.where(is_own, kept.high, safe.high))
        gaps = self._aims.gaps(own.values)
        deals = np.array([[reading.deals for reading in candidate.readings] for candidate in candidates])
        enough = np.maximum(strictness.finest, np.where(gaps < 0, -gaps * _OF_DEPTH, gaps * _OF_GAP))
        self._is_rough = np.where(
            np.isnan(own.values), deals < MOST_DEALS_UNDEFINED, (own.errors > enough) & (deals < MOST_DEALS)
        )
        self._deals = deals
        self.misses = self._aims.miss(beliefs.values)
        self._chances = self._aims.chance(beliefs.values, beliefs.errors)
        is_known = (own.errors <= 2 * enough).all(axis=1) & (gaps <= own.errors).all(axis=1)
        is_finished = ~self._is_rough.any(axis=1)
        self.is_good = is_known & ((self._chances >= strictness.sure) | (is_finished & (self.misses == 0)))

    @property
    def costs(self) -> Floats:
        costs: Floats = self.misses + CHANGE_WEIGHT * self._changes
        return costs

    @property
    def leader(self) -> int:
        """The smallest change among the good; with none, among those level with the closest."""
        if self.is_good.any():
            return _first(self.is_good, self._changes, -self._chances)
        likely = self._aims.miss(self._beliefs.values, -self._beliefs.errors / 2)
        level = min(_LEVEL, float(likely.min()) / 10)
        return _first(likely <= likely.min() + level, self._changes, likely)

    @property
    def safest(self) -> int:
        return _first(self.is_good, -self._chances, self._changes) if self.is_good.any() else self.leader

    def promotions(self, count: int) -> list[tuple[Candidate, list[float]]]:
        """Up to `count` candidates that could still take the lead, and the deals that each target should reach."""
        hopes = self._aims.miss(self._beliefs.values, self._strictness.reach * self._beliefs.errors)
        if self.is_good.any():
            gains = self._changes[self.leader] - self._changes
            is_open, order = (hopes == 0) & (gains >= self._strictness.gain), -self._chances * gains
        else:
            is_open, order = hopes <= self.misses[self.leader], self.costs - self._chances
        if self.is_good.any() or self._strictness is not THOROUGH:
            is_open &= self._stands_for_its_twins()
        rows = np.flatnonzero(is_open & self._is_rough.any(axis=1))
        chosen = rows[np.argsort(np.round(order[rows], 6), kind="stable")[:count]]
        return [(self.candidates[row], (2.0 * self._deals[row] * self._is_rough[row]).tolist()) for row in chosen]

    def _stands_for_its_twins(self) -> NDArray[np.bool_]:
        """Of candidates whose games were the same, only the smallest change races."""
        rows = {self.candidates[row].fingerprint: row for row in np.argsort(self._changes, kind="stable")[::-1]}
        return np.isin(np.arange(len(self.candidates)), list(rows.values()))


def _first(among: NDArray[np.bool_], key: Floats, tie_break: Floats) -> int:
    rows = np.flatnonzero(among)
    return int(rows[np.lexsort((np.round(tie_break[rows], 6), np.round(key[rows], 6)))[0]])
