"""The page that sets several studies side by side."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from evenhand.reports import REPORT
from evenhand.reports.document import Cell, DataTable, Document, Section
from evenhand.sim.core.errors import InputError
from evenhand.sim.core.text import Text, joined
from evenhand.sweeps.config.variants import TUNED
from evenhand.sweeps.results.findings.players import against_random
from evenhand.sweeps.results.folder import Results
from evenhand.sweeps.results.reader import ResultReader
from evenhand.sweeps.results.wording import spoken

from .study import FOOTER, first_screen

_MOST_FINDINGS = 3


def index_document(folders: Sequence[Path], home: Path) -> Document:
    """`home` is the folder that the page goes in. A folder that cannot be read is listed as such."""
    runs, unread = {}, []
    for folder in folders:
        try:
            runs[folder] = Results.load(folder).reader()
        except InputError:
            unread.append(folder.name)
    titles = [run.summary.title for run in runs.values()]
    previews = []
    rows: list[list[Cell]] = []
    for (folder, run), title in zip(runs.items(), titles, strict=True):
        name = joined(" · ", [title, folder.resolve().name]) if titles.count(title) > 1 else title
        previews.append((_link(folder / REPORT, home), _in_brief(run, name)))
        rows += _figures(run, name)
    columns = [Text("Study"), Text("First seat's advantage"), Text("Draws"), Text("Comebacks"), Text("Length")]
    tables = [DataTable("studies", [*columns, Text("Skill")], rows)] if rows else []
    lead = Text("Each study's strongest player against itself, and against random play for skill.")
    games = Text("{n} games", n=spoken(sum(run.summary.games for run in runs.values())))
    return Document(
        Text("Balance reports"),
        eyebrow=joined(" · ", [Text("Studies: {n}", n=len(runs)), games]),
        warning=Text("No readable results in: {names}.", names=", ".join(unread)) if unread else "",
        previews=previews,
        sections=[Section("figures", Text("Side by side"), tables, lead)],
        footer=[FOOTER],
    )


def _in_brief(run: ResultReader, title: Text) -> Document:
    screen = first_screen(run)
    assert screen.verdict
    pressing = [one for one in screen.findings if one.badge.level in ("problem", "fixed", "watch")]
    findings = [one for one in pressing if one.headline != screen.verdict.headline][:_MOST_FINDINGS]
    return replace(screen, title=title, findings=findings, panels=screen.panels[:1] if run.changes else [])


def _link(path: Path, home: Path) -> str:
    """Relative, so that a set of reports can be moved or published together."""
    try:
        return quote(os.fsencode(Path(os.path.relpath(path.resolve(), home.resolve())).as_posix()))
    except ValueError:  # on another Windows drive
        return path.resolve().as_uri()


def _figures(run: ResultReader, title: Text) -> Iterator[list[Cell]]:
    for variant in run.variants("metrics"):
        players, metrics = run.fair_lineups("metrics")[0], ("seat_advantage", "draw_rate", run.comebacks, "length")
        skill = max(against_random(run, variant).values(), key=lambda score: score.value, default=None)
        name = joined(" → ", [title, run.variant_name(variant)]) if variant == TUNED and run.changes else title
        yield [name, *(run.metric(variant, players, metric) for metric in metrics), skill]
