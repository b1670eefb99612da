"""Measured numbers as a designer reads them: never more exact than their intervals allow."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from evenhand.sim.core.text import Language, Text

#: `points` is a difference of two shares, and `change` a difference of two plain numbers.
Unit = Literal["percent", "points", "number", "change"]
Standing = Literal["inside", "outside", "unclear"]

_POINTS = Text("{number} points")
_RANGE = Text("{value} ({low} to {high})")
_NONE_SEEN = Text("{value} (at most {high})")
_NEARLY_ALL = Text("{value} (at least {low})")
_NEARLY = Text("nearly 100%")
_MOST_DECIMALS = 6
#: An interval is written with ± when its longer side is at most this many times its shorter one.
_EVEN_ENOUGH = 1.5


def unit_of(kind: str | None, metric: str | None = None) -> Unit:
    if kind == "signed" or metric == "seat_advantage":
        return "points"
    return "percent" if kind == "share" else "number"


def difference_unit(unit: Unit) -> Unit:
    return "points" if unit in ("percent", "points") else "change"


def factor(unit: Unit) -> int:
    return 100 if unit in ("percent", "points") else 1


def bare(value: float, unit: Unit, decimals: int | None = None) -> str:
    """A number with its sign or percent mark, and no word. Without `decimals`, trailing zeros are dropped."""
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    digits = f"{abs(value) * factor(unit):,.{4 if decimals is None else decimals}f}"
    if decimals is None:
        digits = digits.rstrip("0").rstrip(".")
    sign = "" if not digits.strip("0.,") else "−" if value < 0 else "+" if unit in ("points", "change") else ""
    return f"{sign}{digits}{'%' if unit == 'percent' else ''}"


def with_unit(number: str, unit: Unit, lang: Language) -> str:
    return _POINTS.say(lang, number=number) if unit == "points" else number


@dataclass(frozen=True)
class Figure:
    """A value and its 95% interval. A bound that could not be measured is infinite."""

    value: float
    low: float
    high: float
    unit: Unit = "percent"

    @staticmethod
    def read(row: Mapping[str, Any] | None, unit: Unit, prefix: str = "") -> "Figure | None":
        """From the columns `value`, `low` and `high`, or `prefix`, `prefix_low` and `prefix_high`."""
        if not row or row.get(prefix or "value") is None:
            return None
        low, high = (row.get(f"{prefix}_{end}".lstrip("_")) for end in ("low", "high"))
        value = row[prefix or "value"]
        return Figure(value, -math.inf if low is None else low, math.inf if high is None else high, unit)

    @property
    def decimals(self) -> int:
        reach = max(self.high - self.value, self.value - self.low) * factor(self.unit)
        if math.isinf(reach) or reach <= 0:
            return 1
        needed = -math.floor(math.log10(reach * 2))
        size = abs(self.value) * factor(self.unit)
        # A figure near zero, or near 100%, needs its small digits to be told from "never" or "always".
        is_extreme = size < 0.1 or (self.unit == "percent" and 99.9 < size < 100)
        most = _MOST_DECIMALS if is_extreme else 3 if self.unit in ("number", "change") and size < 1 else 2
        decimals = min(max(needed, 0 if reach >= 10 else 1), most)
        # A difference that is clear of zero must still look it, once its uncertainty is rounded outward.
        clearance = size - reach if self.unit in ("points", "change") else 0
        return decimals + (0 < clearance < 1.5 * 10.0**-decimals)

    @property
    def short(self) -> str:
        """The value alone."""
        return bare(self.value, self.unit, self.decimals)

    @property
    def rough(self) -> str:
        """The value in about two digits, for a crowded chart."""
        size = abs(self.value) * factor(self.unit)
        return bare(self.value, self.unit, 0 if size >= 9.95 else 2 if size < 1 and factor(self.unit) == 1 else 1)

    def text(self, lang: Language) -> str:
        """The value and its uncertainty, which is rounded outward."""
        decimals = self.decimals
        step = 10.0**-decimals / factor(self.unit)
        shorter, longer = sorted((self.value - self.low, self.high - self.value))
        if math.isinf(longer):
            unsure = Text("{value} (uncertainty unknown)")
            return unsure.say(lang, value=with_unit(self.short, self.unit, lang))
        if longer == 0:
            return with_unit(bare(self.value, self.unit), self.unit, lang)
        is_even = longer <= shorter * _EVEN_ENOUGH or (longer - shorter < step / 2 < shorter)
        if is_even and (self.unit != "percent" or longer <= min(self.value, 1 - self.value) + step):
            reach = math.ceil(longer / step - 1e-9) * step * factor(self.unit)
            return with_unit(f"{self.short}\u00a0±{reach:,.{decimals}f}", self.unit, lang)
        low = bare(math.floor(self.low / step + 1e-9) * step, self.unit, decimals)
        high = bare(math.ceil(self.high / step - 1e-9) * step, self.unit, decimals)
        if self.value == self.low == 0:
            return _NONE_SEEN.say(lang, value=with_unit(bare(0, self.unit), self.unit, lang), high=high)
        if self.unit == "percent" and high == self.short == bare(1, "percent", decimals):
            return _NEARLY_ALL.say(lang, value=_NEARLY.say(lang) if self.value < 1 else "100%", low=low)
        return _RANGE.say(lang, value=with_unit(self.short, self.unit, lang), low=low, high=high)

    def times(self, amount: float) -> "Figure":
        return Figure(self.value * amount, self.low * amount, self.high * amount, self.unit)

    def above(self, level: float) -> "Figure":
        """How far it lies above `level`."""
        return Figure(self.value - level, self.low - level, self.high - level, difference_unit(self.unit))

    def minus(self, other: "Figure", widening: float = 1) -> "Figure":
        """The difference from an independent figure. Games shared between the two only make this cautious."""
        gap = self.value - other.value
        down = math.hypot(self.value - self.low, other.high - other.value) * widening
        up = math.hypot(self.high - self.value, other.value - other.low) * widening
        return Figure(gap, gap - down, gap + up, difference_unit(self.unit))


@dataclass(frozen=True)
class Zone:
    """The values that count as good."""

    low: float = -math.inf
    high: float = math.inf

    @staticmethod
    def between(low: float | None, high: float | None) -> "Zone":
        return Zone(-math.inf if low is None else low, math.inf if high is None else high)

    def judge(self, figure: Figure) -> Standing:
        """Only the whole interval decides."""
        if self.low <= figure.low and figure.high <= self.high:
            return "inside"
        return "outside" if figure.high < self.low or figure.low > self.high else "unclear"

    def miss(self, value: float) -> float:
        return max(self.low - value, value - self.high, 0.0)

    def text(self, unit: Unit, lang: Language) -> str:
        if math.isinf(self.low):
            wording = Text("at most {high}")
        elif math.isinf(self.high):
            wording = Text("at least {low}")
        else:
            wording = Text("{low} to {high}")
        return with_unit(wording.say(lang, low=bare(self.low, unit), high=bare(self.high, unit)), unit, lang)
