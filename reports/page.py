"""Turns sections into one HTML file that needs nothing else."""

import base64
import hashlib
import importlib.util
import json
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup, escape

from evenhand.sim.core.errors import EvenhandError
from evenhand.sweeps.results.writing import write_whole

from .blocks import Cell, Chart, Replays, Section, Table
from .figures import Figure
from .findings import badge
from .voice import Voice

MOST_BYTES = 8_000_000
#: A table shows this many rows at most. Its download holds them all.
MOST_ROWS = 200
_HERE = Path(__file__).parent


def render(template: str, voice: Voice, sections: Sequence[Section] = (), **values: Any) -> str:
    """If the page would be too large, its largest downloads are left out: the result folder has their tables."""
    sections = [section for section in sections if section.blocks]
    blocks = [block for section in sections for block in section.blocks]
    plots = {id(block): block.figure for block in blocks if isinstance(block, Chart)}
    data = {
        "charts": list(plots.values()),
        "replays": [
            {"command": g.command, "story": g.story} for b in blocks if isinstance(b, Replays) for g in b.games
        ],
        "words": {"board": voice.say("Round pieces are seat 0's, square ones seat 1's. Hollow pieces are asleep.")},
    }
    scripts = [*([_plotly()] if plots else []), _asset("report.js")] if sections else []
    tables = [table for block in blocks if isinstance(table := getattr(block, "table", block), Table)]
    ends = voice.say("low"), voice.say("high")
    downloads = {id(table): table.address(*ends) for table in tables}
    context = {
        **values,
        "lang": voice.lang,
        "say": voice.say,
        "badge_of": lambda level: badge(voice, level),
        "shown": lambda cell: _shown(cell, voice),
        "plot_number": lambda chart: list(plots).index(id(chart)),
        "download": lambda table: downloads.get(id(table)),
        "sections": sections,
        "anchors": {section.anchor for section in sections},
        "most_rows": MOST_ROWS,
        "style": Markup("\n".join(map(_asset, ("page.css", "blocks.css", "replay.css", "print.css")))),
        "data": _script_json(data),
        "scripts": [Markup(script) for script in scripts],
        "script_hashes": " ".join(map(_hash, scripts)) or "'none'",
    }
    html = _environment().get_template(template).render(context)
    excess = len(html.encode()) - MOST_BYTES
    if excess <= 0:
        return html
    for key in sorted(downloads, key=lambda key: -len(downloads[key])):
        if excess > 0:
            excess -= len(downloads.pop(key))
    return _environment().get_template(template).render(context)


def write_page(path: Path, html: str) -> Path:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, html.encode())
    except OSError as error:
        raise EvenhandError(f"{path}: cannot write the report ({error.strerror}). The results are unharmed.") from None
    return path


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["ticked"] = _ticked
    environment.tests["figure"] = lambda cell: isinstance(cell, Figure | int | float)
    return environment


def _ticked(text: str) -> Markup:
    """Escapes `text`, and sets what stands in backticks as code."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def _shown(cell: Cell, voice: Voice) -> str:
    if isinstance(cell, Figure):
        return cell.text(voice.lang)
    if isinstance(cell, float):
        return f"{cell:,.4g}" if abs(cell) < 1000 else f"{cell:,.0f}"
    return "–" if cell is None else f"{cell:,}" if isinstance(cell, int) else cell


def _script_json(data: object) -> Markup:
    """JSON with no `<`, so that nothing in it can close its script element."""
    return Markup(json.dumps(data, ensure_ascii=False, allow_nan=False, separators=(",", ":")).replace("<", "\\u003c"))


def _hash(script: str) -> str:
    """The page's security policy runs these scripts and no other."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"


@cache
def _asset(name: str) -> str:
    return (_HERE / "assets" / name).read_text("utf-8")


@cache
def _plotly() -> str:
    """Read from the package's folder, which spares importing it."""
    spec = importlib.util.find_spec("plotly")
    if not spec or not spec.origin:
        raise EvenhandError("Plotly is not installed, and reports need it. Install Evenhand again.")
    return (Path(spec.origin).parent / "package_data" / "plotly.min.js").read_text("utf-8")
