"""Tune: a study from a form, with its estimated time; and the other questions about the same rules."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from evenhand.commands.playtest import playtest as playtest_command
from evenhand.commands.sweep import sweep
from evenhand.reports.blank_sheet import blank_sheet_content
from evenhand.sim.core.errors import InputError
from evenhand.sim.core.text import Text
from evenhand.sweeps.execution.progress import amount, duration
from evenhand.sweeps.playtest.words import Vocabulary

from ..folder import PLAYTESTS, keep_new, stem_for
from ..messages import Fragment, Page, Reply, Status
from ..routes import MOST_UPLOAD_BYTES
from ..rule_controls import changes_line
from ..setup import Unplayable, read_setup
from ..study_form import StudyForm
from ..visit import Visit, as_page

_SHEET_TYPES = {"xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "csv": "text/csv"}
_READABLE = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods")


@as_page
def tune_page(visit: Visit) -> Page:
    try:
        setup = read_setup(visit)
    except Unplayable as error:
        return visit.page("unplayable", page="tune", controls=error.controls)
    setup.arguments()
    can_ask = not visit.form.problems
    form = StudyForm(setup, visit.lang)
    return visit.page(
        "tune",
        controls=[*setup.controls, *setup.count_control()],
        players=[one.controls for one in form.players],
        options=[setup.seating(), form.minutes, form.trials, visit.form.text("seed", Text("Seed of the deals"))],
        changes=changes_line(setup),
        rules=form.rules,
        targets=form.targets,
        title=form.title,
        can_ask=can_ask,
        is_tuning="tune" in form.keys,
        most_upload=MOST_UPLOAD_BYTES,
    )


def estimate(visit: Visit) -> Iterator[Reply]:
    """Nothing while a control is wrong, since the message beside it says enough."""
    form = StudyForm(read_setup(visit), visit.lang)
    if not (form.study and form.study.targets):
        yield Fragment("")
        return
    yield Status(Text("Estimating the time"))
    with visit.bench.showing_progress():
        summary = sweep(form.study, dry_run=True, **visit.where_to_play).summary
    line = Text(
        "This will take about {time}, and some {games} games.",
        time=duration(max(summary["seconds"], 1)),
        games=amount(summary["games"]),
    )
    yield Status(line, 1)


@as_page
def blank_sheet(visit: Visit) -> Page:
    setup, kind = read_setup(visit), visit.form.one_of("kind", _SHEET_TYPES, "xlsx")
    match = setup.match(setup.players())
    visit.form.insist()
    assert match
    return Page(blank_sheet_content(f".{kind}", Vocabulary(match), visit.lang), _SHEET_TYPES[kind], f"playtest.{kind}")


def playtest(visit: Visit) -> Iterator[Reply]:
    """Keeps a sheet that was filled in, and compares it with the simulation."""
    setup, name = read_setup(visit), Path(visit.form.get("name").replace("\\", "/"))
    keys: dict[str, Any] = setup.arguments() | {"rules": setup.changes, "lang": visit.lang}
    visit.form.insist()
    if name.suffix.lower() not in _READABLE:
        raise InputError(Text("That is not a sheet. Choose a .csv or an .xlsx file."))
    path = keep_new(PLAYTESTS / f"{stem_for(name.stem, 'playtest')}{name.suffix.lower()}", visit.request.upload)
    with visit.bench.showing_progress():
        result = playtest_command(setup.source["game"], path, **keys, **visit.where_to_play)
    yield Fragment(result.to_fragment())
    yield Status(Text("The sheet is kept as {path}.", path=path.as_posix()), 1)
