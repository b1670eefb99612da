"""A document as one HTML file that needs nothing else."""

import base64
import hashlib
import importlib.util
import json
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup, escape

from evenhand.reports.document import (
    Chart,
    DataTable,
    Document,
    Gauge,
    Mark,
    Replays,
    Section,
    Sliders,
    cell_text,
    in_language,
)
from evenhand.sim.core.errors import EvenhandError
from evenhand.sim.core.text import Language, Text
from evenhand.sweeps.results.quantity import Unit, numeral

from . import legal
from .plots import plotly_figure
from .spreadsheet import to_csv
from .stories import ROOM, packed_games

MOST_BYTES = 8_000_000
#: A table shows this many rows at most. Its download holds them all.
MOST_ROWS = 200
#: A section with more charts than this shows one group of them at a time.
_MOST_AT_ONCE = 6
#: The scripts that draw a table and bring blocks to life.
BLOCK_SCRIPTS = ("table.js", "blocks.js")
_TICKS = 4
_REPORTS = Path(__file__).parents[1]


def to_html(document: Document, lang: Language, *, has_scripts: bool = True) -> str:
    """If the page would be too large, its largest downloads are left out: the result folder has their tables.

    Without scripts, it can show no chart or replay.
    """
    context = _context(document, lang, ROOM)
    downloads = context["downloads"]
    scripts = [*([_plotly()] if context["has_charts"] else []), *map(asset, (*BLOCK_SCRIPTS, "report.js"))]
    context |= page_parts((), scripts if context["sections"] and has_scripts else [])
    template = environment().get_template("page.html")
    html = template.render(context)
    if (excess := len(html.encode()) - MOST_BYTES) > 0:
        for key in sorted(downloads, key=lambda key: -len(downloads[key])):
            if excess > 0:
                excess -= len(downloads.pop(key))
        html = template.render(context)
    return html


def to_fragment(document: Document, lang: Language) -> str:
    """A document without its heading, for a page that has `page_parts` and `BLOCK_SCRIPTS`. It can show no chart."""
    return environment().get_template("fragment.html").render(_context(document, lang, math.inf))


def page_parts(styles: Sequence[str], scripts: Sequence[str]) -> dict[str, Any]:
    """For a page's template: the reports' styles and then these, the scripts, and the policy that lets them run."""
    return {
        "style": Markup("\n".join([*map(asset, ("page.css", "blocks.css", "replay.css", "print.css")), *styles])),
        "scripts": [Markup(script) for script in scripts],
        "script_hashes": " ".join(map(_hash, scripts)) or "'none'",
    }


def speaking(lang: Language) -> dict[str, Any]:
    """What every template needs to speak a language."""
    return {
        "lang": lang,
        "say": lambda message, **values: Text(message, **values).say(lang),
        "shown": partial(cell_text, lang=lang),
    }


def board_words(lang: Language) -> dict[str, str]:
    """What the script that draws a board says."""
    return {
        "board": Text("Round red pieces are seat 0's, square blue ones seat 1's. Hollow pieces are asleep.").say(lang),
        "diagram": Text("The board").say(lang),
    }


def _context(document: Document, lang: Language, room_for_games: float) -> dict[str, Any]:
    document = in_language(document, lang)
    sections = [section for section in document.sections if section.blocks]
    blocks = [block for section in sections for block in section.blocks]
    plots = {id(block): plotly_figure(block.plot, lang) for block in blocks if isinstance(block, Chart)}
    told = [game for block in blocks if isinstance(block, Replays) for game in block.games]
    games = packed_games(told, room_for_games)
    tables = [table for block in blocks if isinstance(table := getattr(block, "table", block), DataTable)]
    downloads = {id(table): _download(table, lang) for table in tables}
    return speaking(lang) | {
        "document": document,
        "sections": sections,
        "anchors": {section.anchor for section in sections},
        "games": games,
        "has_charts": bool(plots),
        "plot_of": lambda chart: (list(plots).index(id(chart)), plots[id(chart)]["layout"]["height"]),
        "downloads": downloads,
        "download": lambda table: downloads.get(id(table)),
        "stops_of": partial(_stops_of, lang=lang),
        "data": script_json({"charts": list(plots.values()), "replays": games, "words": board_words(lang)}),
    }


def language_of(page: str) -> Language:
    """The language of a page that `to_html` wrote."""
    return "zh" if '<html lang="zh' in page else "en"


def links_home(page: str) -> bool:
    """Whether a page that `to_html` wrote links to its index."""
    return '<a class="home"' in page


@cache
def environment() -> jinja2.Environment:
    """The reports' templates, which escape whatever they are given."""
    made = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_REPORTS / "templates"),
        autoescape=True,
        finalize=lambda value: legal(value) if type(value) is str else value,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.filters |= {"ticked": _ticked, "macro_name": lambda block: type(block).__name__.lower()}
    made.globals |= {"scale_for": _scale_for, "chart_groups": _chart_groups, "most_rows": MOST_ROWS}
    made.globals["slider_scales"] = _slider_scales
    return made


def _ticked(text: str) -> Markup:
    """Escapes `text`, and sets what stands in backticks as code."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(legal(text)))))


def _chart_groups(section: Section) -> list[str]:
    """The groups of charts to pick from; none if all are shown at once."""
    names = [block.group for block in section.blocks if isinstance(block, Chart) and block.group]
    return list(dict.fromkeys(names)) if len(names) > _MOST_AT_ONCE and len(set(names)) > 1 else []


def _download(table: DataTable, lang: Language) -> str:
    """The CSV as a link's target. Without the byte-order mark, Excel garbles Chinese."""
    return "data:text/csv;charset=utf-8;base64," + base64.b64encode(to_csv(table, lang).encode("utf-8-sig")).decode()


def script_json(data: object) -> Markup:
    """JSON with no `<`, so that nothing in it can close its script element."""
    return Markup(json.dumps(data, ensure_ascii=False, allow_nan=False, separators=(",", ":")).replace("<", "\\u003c"))


def _hash(script: str) -> str:
    """The page's security policy runs these scripts and no other."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"


@cache
def asset(name: str) -> str:
    """One of the reports' styles or scripts."""
    return (_REPORTS / "assets" / name).read_text("utf-8")


@cache
def _plotly() -> str:
    """Read from the package's folder, which spares importing it."""
    spec = importlib.util.find_spec("plotly")
    if not spec or not spec.origin:
        raise EvenhandError(Text("Plotly is not installed, and reports need it. Install Evenhand again."))
    return (Path(spec.origin).parent / "package_data" / "plotly.min.js").read_text("utf-8")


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


def _scale_for(gauges: Sequence[Gauge]) -> Scale:
    """A scale with room for everything that the gauges show."""
    figures = [mark.figure for gauge in gauges for mark in gauge.marks]
    values = [end for figure in figures for end in (figure.low, figure.value, figure.high)]
    values += [end for gauge in gauges if gauge.band for end in (gauge.band.low, gauge.band.high)]
    values += [gauge.line for gauge in gauges if gauge.line is not None]
    return Scale.around(values, figures[0].unit if figures else "number")


def _slider_scales(block: Sliders) -> list[Scale]:
    """For each gauge, a scale with room for every stop's figure, so that it stands still as the sliders move."""
    scales = []
    for number, gauge in enumerate(block.rows):
        figures = [figure for stop in block.stops if (figure := stop.figures[number])]
        scales.append(_scale_for([replace(gauge, marks=[*gauge.marks, *map(Mark, figures)])]))
    return scales


def _stops_of(block: Sliders, scales: Sequence[Scale], lang: Language) -> Markup:
    """Each stop as the script shows it: its places, its note, and for each gauge a badge, a text and three ends."""
    stops = []
    for stop in block.stops:
        marks = []
        for figure, badge, scale in zip(stop.figures, stop.badges, scales, strict=True):
            ends = [scale.at(end) for end in (figure.low, figure.value, figure.high)] if figure else None
            marks.append([badge.level, badge.word, cell_text(figure, lang), ends])
        stops.append([stop.places, stop.note, marks])
    return script_json({"values": [values for _, values in block.rules], "stops": stops})
