"""Target bands as arrays, in units of their tolerances. The last axis of every argument runs over the targets."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from evenhand.sweeps.config.study import Target

from .space import Floats

#: A confirmation's half-width is a quarter of a tolerance, so a figure nearer the edge than this would rarely pass.
MARGIN = 0.3
#: However narrow the band, a narrowed one keeps this far on each side of its middle.
_LEAST_REACH = 0.15
#: Stands for the miss of a figure that could not be measured.
UNMEASURED = 1e6


@dataclass(frozen=True)
class TargetBands:
    low: Floats
    high: Floats
    weights: Floats | float = 1.0

    @staticmethod
    def of(targets: Sequence[Target]) -> "TargetBands":
        """The bands that a verdict is judged by."""
        low = np.array([target.low / target.tolerance for target in targets])
        return TargetBands(low, np.array([target.high / target.tolerance for target in targets]))

    @staticmethod
    def safe(targets: Sequence[Target]) -> "TargetBands":
        """Where a confirmation is likely to pass. A `min` or `max` is aimed at as written, without its tolerance."""
        inner = TargetBands.of(targets).narrowed(MARGIN)
        written = [dict(target.asked) for target in targets]
        low = [asked.get("min", -np.inf) / target.tolerance for asked, target in zip(written, targets, strict=True)]
        high = [asked.get("max", np.inf) / target.tolerance for asked, target in zip(written, targets, strict=True)]
        is_roomy = np.subtract(high, low) > 2 * (1 - MARGIN)
        return TargetBands(
            np.where(is_roomy, np.maximum(inner.low, low), inner.low),
            np.where(is_roomy, np.minimum(inner.high, high), inner.high),
        )

    def narrowed(self, margin: float) -> "TargetBands":
        step = np.clip((self.high - self.low) / 2 - _LEAST_REACH, 0, margin)
        return TargetBands(self.low + step, self.high - step, self.weights)

    def in_view_of(self, values: Floats) -> "TargetBands":
        """A target that none of these candidates comes near counts for less, or it would drag the others out too."""
        weights = 1 / (1 + 2 * np.maximum(self.gaps(values).min(axis=0), 0))
        return TargetBands(self.low, self.high, weights / weights.max())

    @property
    def centre(self) -> Floats:
        """The middle of each band, or its only end."""
        low = np.where(np.isfinite(self.low), self.low, self.high)
        centre: Floats = (low + np.where(np.isfinite(self.high), self.high, low)) / 2
        return centre

    def gaps(self, values: Floats) -> Floats:
        """How far outside each figure is; negative inside."""
        return np.nan_to_num(np.maximum(self.low - values, values - self.high), nan=UNMEASURED)

    def miss(self, values: Floats, allowance: Floats | float = 0.0) -> Floats:
        """The total distance outside. A plain sum, unlike a sum of squares, does not give up one target for another."""
        total: Floats = (self.weights * np.maximum(self.gaps(values) - allowance, 0)).sum(axis=-1)
        return total

    def chances(self, values: Floats, errors: Floats) -> Floats:
        """That each true figure is inside."""
        each: Floats = np.nan_to_num(ndtr((self.high - values) / errors) - ndtr((self.low - values) / errors))
        return each
