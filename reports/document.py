"""What a report says, apart from how it is drawn. The renderers in `render/` draw this and nothing else.

Every string is plain text, in which only `backticks` mean anything. One that is a `Text` is translated.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import TYPE_CHECKING, Any, TypeVar, cast

from evenhand.sim.core.text import Language, Text
from evenhand.sweeps.results.quantity import Quantity, significant
from evenhand.sweeps.stats.intervals import Band

if TYPE_CHECKING:
    from evenhand.sweeps.results.summary import Level

    from .charts import Plot

Part = TypeVar("Part")
_HALF_A_LINE = 40
_LEVEL_WORDS: dict[Level, Text] = {
    "problem": Text("Problem"),
    "watch": Text("Worth a look"),
    "fixed": Text("Fixed by the changes"),
    "unclear": Text("Too close to call"),
    "note": Text("Good to know"),
    "fine": Text("Fine"),
}


@dataclass
class Badge:
    """Each level has its own sign and word as well as a colour."""

    level: Level
    word: str
    #: The same for a program to read.
    code: str = ""


def badge(level: Level, *, is_unconfirmed: bool = False) -> Badge:
    return Badge(level, Text("Not confirmed") if is_unconfirmed and level == "unclear" else _LEVEL_WORDS[level])


@dataclass
class Claim:
    """A verdict or a finding."""

    badge: Badge
    headline: str
    detail: str
    #: The section that holds its evidence.
    anchor: str = ""


@dataclass
class Number:
    """A cell that is already written out. A download has its value."""

    value: float | None
    text: str


Cell = str | int | float | Quantity | Number | None


def cell_text(cell: Cell, lang: Language) -> str:
    if isinstance(cell, Quantity):
        return cell.say(lang)
    if isinstance(cell, int | float):
        return significant(cell, 4)
    return "–" if cell is None else cell.text if isinstance(cell, Number) else cell


@dataclass(kw_only=True)
class Block:
    title: str = ""
    #: Part of the short form, which is all that a terminal shows below the findings.
    is_key: bool = False
    #: Hidden until the reader opens it, where the medium can do that.
    is_folded: bool = False


@dataclass
class DataTable(Block):
    #: Names its download.
    name: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    notes: Sequence[str] = ()
    #: In a glossary, a row opens with so many names that users can type, and ends with their meaning.
    name_columns: int = 0
    #: The columns that hold what users type, such as keys and specs.
    code_columns: Sequence[int] = ()

    @property
    def number_columns(self) -> set[int]:
        return {at for row in self.rows for at, cell in enumerate(row) if not isinstance(cell, str | None)}


@dataclass
class Chart(Block):
    #: How to read it, in a line.
    reading: str
    plot: Plot
    table: DataTable
    caption: str = ""
    is_wide: bool = False
    #: Where a section has many charts, the reader picks one group at a time.
    group: str = ""


@dataclass
class Mark:
    figure: Quantity
    name: str = ""
    #: Drawn hollow and grey: the state of things before a change.
    is_former: bool = False
    #: Written in place of the figure and its interval.
    text: str = ""


@dataclass
class Gauge:
    label: str
    marks: Sequence[Mark]
    note: str = ""
    badge: Badge | None = None
    #: The values that count as good.
    band: Band | None = None
    #: A value to draw a line at, such as "no difference".
    line: float | None = None
    about: str = ""


@dataclass
class Gauges(Block):
    """Dots with their intervals, one row each. A medium without pictures shows the table."""

    reading: str
    rows: Sequence[Gauge]
    table: DataTable
    shares_scale: bool = True


def table_of(name: str, gauges: Sequence[Gauge]) -> DataTable:
    """The figures that gauges show: a row for each gauge, and a column for each name among their marks."""
    series = list(dict.fromkeys(mark.name for gauge in gauges for mark in gauge.marks))
    rows: list[list[Cell]] = []
    for gauge in gauges:
        figures = {mark.name: mark.figure for mark in gauge.marks}
        rows.append([gauge.label, gauge.note, *map(figures.get, series)])
    return DataTable(name, [Text("Figure"), Text("About"), *(one or Text("Value") for one in series)], rows)


@dataclass
class SliderStop:
    """One set of rules that was played."""

    #: For each slider, the place of this one's value among the slider's values.
    places: Sequence[int]
    #: How far its figures can be trusted.
    note: str
    #: For each gauge. A figure that no game gave is None.
    figures: Sequence[Quantity | None]
    badges: Sequence[Badge]


@dataclass
class Sliders(Block):
    """Gauges whose last marks follow the set of rules that the reader picks, with a slider for each rule."""

    reading: str
    #: Each rule's name, with its values in order.
    rules: Sequence[tuple[str, Sequence[str]]]
    #: The gauges show the first.
    stops: Sequence[SliderStop]
    rows: Sequence[Gauge]


@dataclass
class Claims(Block):
    """A list of findings, which stands beside another."""

    claims: Sequence[Claim]


@dataclass
class Suite(Block):
    """Checks that each pass or fail: a gauge by each one's name, whose badge is a `problem` if it failed."""

    checks: Sequence[tuple[str, Gauge]]
    badge: Badge
    caption: str
    #: What may explain a failure.
    why: str
    command: str
    seconds: float


@dataclass
class Prose(Block):
    lines: Sequence[str]


@dataclass
class Terms(Block):
    """Names, each with its explanation."""

    entries: Sequence[tuple[str, str]]


@dataclass
class Code(Block):
    """Text to copy."""

    text: str


@dataclass
class Opinion:
    """What an expert makes of the question that ends a step of a game."""

    step: int
    remark: str
    #: Each answer, with how often the expert gives it, the same in words, and whether it was the one given.
    answers: Sequence[tuple[str, float, str, bool]]


@dataclass
class ToldGame:
    title: str
    command: str
    #: A `Story` as JSON.
    story: str
    #: The specs that the story calls players by, each with the name to show instead.
    names: Sequence[tuple[str, str]]
    opinions: Sequence[Opinion] = ()


@dataclass
class Replays(Block):
    games: Sequence[ToldGame]


@dataclass
class Setting:
    name: str
    value: str
    #: Its value before a change.
    former: str = ""
    meaning: str = ""


@dataclass
class Clause:
    """One rule, as a playtester reads it."""

    text: str
    #: The rule's name, where the text does not give it.
    name: str = ""
    #: What it was before a change.
    change: str = ""


@dataclass
class Sheet(Block):
    """The rules on one printed page, for the table."""

    subtitle: str
    #: Why the rules are not to be relied on; empty if they are.
    warning: str
    lead: str
    #: Headings, each with its rules in the order of play.
    groups: Sequence[tuple[str, Sequence[Clause]]]
    footer: str

    @property
    def bulk(self) -> int:
        """Roughly how much room its rules take, in Latin letters. A Chinese character takes two."""
        clauses = [clause for _, group in self.groups for clause in group]
        texts = [self.warning, *(clause.name + clause.text + clause.change for clause in clauses)]
        return sum((len(text) + len(text.encode())) // 2 + _HALF_A_LINE for text in texts)


@dataclass
class Section:
    anchor: str
    title: str
    blocks: Sequence[Block] = ()
    lead: str = ""


@dataclass
class Panel:
    """A box beside the findings, of rules or of remarks. A remark may open with a name."""

    title: str
    settings: Sequence[Setting] = ()
    remarks: Sequence[tuple[str, str]] = ()
    #: A section's anchor, and the words that lead to it.
    link: tuple[str, str] | None = None


@dataclass
class Home:
    """The index that lists a page."""

    #: Its address from the page.
    index: str
    #: The page's own address from the index. A page that is no longer there has been taken from its index.
    page: str


@dataclass
class Document:
    """A first screen, and then the sections that back it."""

    title: str
    subtitles: Sequence[str] = ()
    #: A line above the title, on a page.
    eyebrow: str = ""
    warning: str = ""
    verdict: Claim | None = None
    findings_title: str = ""
    findings: Sequence[Claim] = ()
    panels: Sequence[Panel] = ()
    #: Other documents in brief, by the address of the whole.
    previews: Sequence[tuple[str, Document]] = ()
    sections: Sequence[Section] = ()
    footer: Sequence[str] = ()
    home: Home | None = None


def in_language(part: Part, lang: Language) -> Part:
    """A document, or any part of one, with each `Text` in it said in `lang`."""
    said: Any = part
    if isinstance(part, Text):
        said = part.say(lang)
    elif isinstance(part, list | tuple):
        said = [in_language(item, lang) for item in part]
    elif is_dataclass(part) and not isinstance(part, type | Quantity):
        said = replace(part, **{field.name: in_language(getattr(part, field.name), lang) for field in fields(part)})
    return cast(Part, said)
