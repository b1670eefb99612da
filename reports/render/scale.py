"""Laying gauges out. They are drawn in HTML, where a long label can wrap on a phone."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from evenhand.reports.document import Gauge
from evenhand.sweeps.results.quantity import Unit, numeral

_TICKS = 4


@dataclass(frozen=True)
class Scale:
    """Places values along a gauge, in percent of its width."""

    start: float
    end: float
    step: float
    unit: Unit

    @staticmethod
    def around(values: Iterable[float], unit: Unit) -> "Scale":
        finite = [value for value in values if math.isfinite(value)] or [0.0]
        low, high = min(finite), max(finite)
        margin = (high - low) * 0.04 or abs(high) * 0.1 or 0.01
        if low < 0 or unit in ("points", "change"):
            low -= margin
        else:
            low = max(low - margin, 0)
        high = min(high + margin, 1) if unit == "percent" and high <= 1 else high + margin
        power = 10 ** math.floor(math.log10((high - low) / _TICKS))
        step = next(power * size for size in (1, 2, 2.5, 5, 10) if power * size * _TICKS >= (high - low) * (1 - 1e-9))
        return Scale(math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step, step, unit)

    def at(self, value: float) -> float:
        return round(min(max((value - self.start) / (self.end - self.start), 0), 1) * 100, 2)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        values = (self.start + i * self.step for i in range(round((self.end - self.start) / self.step) + 1))
        return [(self.at(value), numeral(value, self.unit)) for value in values]


def scale_for(gauges: Sequence[Gauge]) -> Scale:
    """A scale with room for everything that the gauges show."""
    figures = [mark.figure for gauge in gauges for mark in gauge.marks]
    values = [end for figure in figures for end in (figure.low, figure.value, figure.high)]
    values += [end for gauge in gauges if gauge.band for end in (gauge.band.low, gauge.band.high)]
    values += [gauge.line for gauge in gauges if gauge.line is not None]
    return Scale.around(values, figures[0].unit if figures else "number")
