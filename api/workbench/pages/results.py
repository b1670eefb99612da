"""Results: the run in progress, the folder's studies, and its earlier results, to open or to compare."""

import os
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from evenhand.reports import told_apart
from evenhand.reports.document import Claim, Document
from evenhand.reports.pages.against import against_document
from evenhand.reports.pages.study import first_screen, study_document
from evenhand.reports.render.html import to_html
from evenhand.sim.core.errors import InputError
from evenhand.sim.core.text import Text, as_text
from evenhand.sweeps.config.study_targets import both_languages
from evenhand.sweeps.config.toml_file import TomlTable
from evenhand.sweeps.results.folder import SUMMARY, Results
from evenhand.sweeps.tune.saving import RULES

from ..folder import remembered
from ..form import Control
from ..messages import Page
from ..setup import OF_THE_GAME
from ..visit import Visit, as_page

_MOST_LISTED = 100


@dataclass
class Listed:
    """A result folder. One that cannot be read has only its `problem`."""

    folder: str
    when: str
    title: str = ""
    eyebrow: str = ""
    verdict: Claim | None = None
    game: str = ""
    problem: str = ""


@as_page
def results_page(visit: Visit) -> Page:
    folder = visit.folder
    results = [remembered(_listed, f"{result}/{SUMMARY}") for result in folder.results[:_MOST_LISTED]]
    return visit.page(
        "results",
        studies=[(file, _title_of(top)) for file, top in folder.studies.items()],
        results=[(one, _what_if_link(visit, one)) for one in results],
        pair=_pair(visit, [one for one in results if one.verdict]),
    )


@as_page
def report(visit: Visit) -> Page:
    """Drawn afresh, in the reader's language. No page that lies in the folder is ever served."""
    result = visit.form.required("result", visit.folder.results)
    page = _drawn(visit, study_document(Results.load(Path(result)).reader()))
    return page._replace(filename=f"{Path(result).resolve().name}.html") if visit.form.get("download") else page


@as_page
def against(visit: Visit) -> Page:
    folders = [Path(visit.form.required(name, visit.folder.results)) for name in ("old", "new")]
    old, new = (Results.load(folder).reader() for folder in folders)
    if old.summary.game != new.summary.game or folders[0] == folders[1]:
        raise InputError(Text("Pick two different results of one game."))
    return _drawn(visit, against_document(new, old, told_apart(*(folder.resolve() for folder in folders))))


def _drawn(visit: Visit, document: Document) -> Page:
    return Page(to_html(document, visit.lang).encode())


def _listed(summary: Path) -> Listed:
    listed = Listed(
        summary.parent.as_posix(), time.strftime("%Y-%m-%d %H:%M", time.localtime(os.path.getmtime(summary)))
    )
    try:
        run = Results.load(summary.parent).reader()
    except InputError as error:
        listed.problem = as_text(error.args[0])
        return listed
    screen = first_screen(run)
    listed.title, listed.eyebrow, listed.verdict, listed.game = (
        screen.title,
        screen.eyebrow,
        screen.verdict,
        run.summary.game,
    )
    return listed


def _title_of(study: TomlTable) -> str:
    with suppress(InputError):
        return both_languages(study, "title") or ""
    return ""


def _what_if_link(visit: Visit, listed: Listed) -> str:
    """To the what-if page, starting from the rules that a sweep ended on. Empty if they or their game are not here."""
    rules = Path(listed.folder, RULES).as_posix()
    game = visit.folder.game_of(rules)
    return visit.link("/", OF_THE_GAME, game=game, preset=rules) if game else ""


def _pair(visit: Visit, results: list[Listed]) -> list[Control]:
    """The controls for two results to compare. The second offers only others of the first one's game."""
    games = [one.game for one in results]
    comparable = {one.folder: one.game for one in results if games.count(one.game) > 1}
    if not comparable:
        return []
    form = visit.form
    new = form.select(
        "new", Text("Compare"), {name: name for name in comparable}, next(iter(comparable)), clears=["old"]
    )
    others = {name: name for name, game in comparable.items() if game == comparable[new.value] and name != new.value}
    return [new, form.select("old", Text("with the earlier"), others, next(iter(others)))]
