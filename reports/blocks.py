"""The pieces that a page is made of. They hold plain text; the templates escape it."""

import base64
import csv
import io
import math
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

from .figures import Figure, Unit, Zone, bare

#: From the most urgent to the least. Each has its own sign and word as well as a colour.
Level = Literal["problem", "fixed", "watch", "unclear", "note", "fine"]
Cell = str | int | float | Figure | None

_FORMULA_STARTS = ("=", "+", "-", "@")
_TICKS = 4
_MOST_AT_ONCE = 6


@dataclass(frozen=True)
class Badge:
    level: Level
    word: str


@dataclass(frozen=True)
class Table:
    """Shown on the page, and downloaded as CSV, where a figure becomes three columns."""

    macro: ClassVar[str] = "table"
    name: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    title: str = ""
    is_folded: bool = False

    def csv(self, low: str, high: str) -> str:
        """`low` and `high` name the columns of an interval's ends."""
        is_measured = [any(isinstance(row[i], Figure) for row in self.rows) for i in range(len(self.columns))]
        header = [
            [name, f"{name} ({low})", f"{name} ({high})"] if measured else [name]
            for name, measured in zip(self.columns, is_measured, strict=True)
        ]
        lines = [header, *([_spread(*pair) for pair in zip(row, is_measured, strict=True)] for row in self.rows)]
        writer = csv.writer(out := io.StringIO())
        writer.writerows([_csv_cell(cell) for group in line for cell in group] for line in lines)
        return out.getvalue()

    def address(self, low: str, high: str) -> str:
        """The CSV as a link's target. Without the byte-order mark, Excel garbles Chinese."""
        return (
            "data:text/csv;charset=utf-8;base64," + base64.b64encode(self.csv(low, high).encode("utf-8-sig")).decode()
        )


def _spread(cell: Cell, is_measured: bool) -> list[Any]:
    if isinstance(cell, Figure):
        return [cell.value, cell.low, cell.high]
    return [cell, None, None] if is_measured else [cell]


def _csv_cell(cell: str | float | None) -> str:
    if isinstance(cell, str):
        return defused(cell)
    if cell is None or not math.isfinite(cell):
        return ""
    return str(cell) if isinstance(cell, int) else f"{cell:.6g}"


def defused(text: str) -> str:
    """Text that a spreadsheet will not take for a formula."""
    start = unicodedata.normalize("NFKC", text).lstrip()
    return f"'{text}" if start.startswith(_FORMULA_STARTS) or text.startswith(("\t", "\r", "\n")) else text


@dataclass(frozen=True)
class Chart:
    macro: ClassVar[str] = "chart"
    title: str
    #: How to read it, in a line.
    reading: str
    #: Plotly's `data` and `layout`.
    figure: dict[str, Any]
    table: Table
    is_wide: bool = False
    caption: str = ""
    #: Where a section has many charts, the reader picks one group at a time.
    group: str = ""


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
        return [(self.at(value), bare(value, self.unit)) for value in values]


@dataclass(frozen=True)
class Mark:
    figure: Figure
    name: str = ""
    #: Drawn hollow and grey: the state of things before a change.
    is_former: bool = False


@dataclass(frozen=True)
class Gauge:
    label: str
    marks: Sequence[Mark]
    note: str = ""
    badge: Badge | None = None
    zone: Zone | None = None
    #: A value to draw a line at, such as "no difference".
    line: float | None = None
    about: str = ""

    @property
    def extent(self) -> list[float]:
        ends = [end for mark in self.marks for end in (mark.figure.low, mark.figure.value, mark.figure.high)]
        ends += [self.zone.low, self.zone.high] if self.zone else []
        return ends if self.line is None else [*ends, self.line]


@dataclass(frozen=True)
class Gauges:
    """Dots with their intervals, one row each. Drawn in HTML, where a long label can wrap on a phone."""

    macro: ClassVar[str] = "gauges"
    title: str
    reading: str
    rows: Sequence[Gauge]
    table: Table
    shares_scale: bool = True

    def scale(self, row: Gauge) -> Scale:
        rows = self.rows if self.shares_scale else [row]
        units = [mark.figure.unit for one in rows for mark in one.marks]
        return Scale.around((end for one in rows for end in one.extent), units[0] if units else "number")


@dataclass(frozen=True)
class Prose:
    macro: ClassVar[str] = "prose"
    lines: Sequence[str]
    title: str = ""


@dataclass(frozen=True)
class Terms:
    """Names, each with its explanation."""

    macro: ClassVar[str] = "terms"
    title: str
    entries: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Code:
    """Text with a button that copies it."""

    macro: ClassVar[str] = "code"
    title: str
    text: str
    is_folded: bool = False


@dataclass(frozen=True)
class Replay:
    why: str
    players: str
    command: str
    story: dict[str, Any]


@dataclass(frozen=True)
class Replays:
    macro: ClassVar[str] = "replays"
    games: Sequence[Replay]


@dataclass(frozen=True)
class Sheet:
    """The rules on one printed page, for the table."""

    macro: ClassVar[str] = "sheet"
    title: str
    subtitle: str
    #: Name, value, former value if it changed, and meaning.
    rules: Sequence[tuple[str, str, str, str]]
    footer: str


Block = Table | Chart | Gauges | Prose | Terms | Code | Replays | Sheet


@dataclass(frozen=True)
class Section:
    anchor: str
    title: str
    blocks: Sequence[Block] = field(default_factory=list)
    lead: str = ""

    @property
    def groups(self) -> list[str]:
        """The groups of charts to pick from; none if all are shown at once."""
        names = [block.group for block in self.blocks if isinstance(block, Chart) and block.group]
        return list(dict.fromkeys(names)) if len(names) > _MOST_AT_ONCE and len(set(names)) > 1 else []
