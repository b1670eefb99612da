"""The long jobs. Each is the function of a command, and leaves an ordinary result folder under `results/`."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import tomli_w

from evenhand.commands.compare import compare as compare_command
from evenhand.commands.exploit import exploit as exploit_command
from evenhand.commands.sweep import sweep as sweep_command
from evenhand.reports.study_result import StudyResult
from evenhand.sim.core.errors import InputError
from evenhand.sim.core.text import Text
from evenhand.sweeps.results.claiming import USUAL_ROOT

from .folder import is_whole_inside, keep_new, stem_for
from .messages import Reply, Saved, Started
from .pages.what_if import read_games
from .setup import read_setup
from .study_form import StudyForm
from .visit import Visit

_HEADER = Text("# A study from the workbench. To run it in a terminal: evenhand sweep THIS_FILE")


def sweep(visit: Visit) -> Iterator[Reply]:
    """Of a study in the folder, or else of the form, which is saved as a study first."""
    file = _study_named(visit) or _saved_study(visit)
    yield from _run(visit, Text("Tuning {study}", study=file), sweep_command, file)


def exploit(visit: Visit) -> Iterator[Reply]:
    subject, keys = _subject(visit)
    keys.pop("seating", None)
    title = Text("Searching {study} for exploits", study=subject)
    yield from _run(visit, title, exploit_command, subject, write=True, **keys)


def audit(visit: Visit) -> Iterator[Reply]:
    subject, keys = _subject(visit)
    title = Text("Auditing the optional rules of {study}", study=subject)
    yield from _run(visit, title, compare_command, subject, audit=True, write=True, **keys)


def compare(visit: Visit) -> Iterator[Reply]:
    """The whole report on a what-if."""
    setup = read_setup(visit)
    keys = setup.arguments() | {"games": read_games(visit.form), "variants": [setup.variant], "lang": visit.lang}
    visit.form.insist()
    title = Text("Comparing {changes} with the unchanged rules", changes=setup.variant)
    yield from _run(visit, title, compare_command, setup.source["game"], write=True, **keys)


def _study_named(visit: Visit) -> str | None:
    return visit.form.required("study", visit.folder.studies) if "study" in visit.form.fields else None


def _saved_study(visit: Visit) -> str:
    setup = read_setup(visit)
    form = StudyForm(setup, visit.lang)
    visit.form.insist()
    text = f"{_HEADER.say(visit.lang)}\n{tomli_w.dumps(form.keys)}"
    stem = stem_for(form.title.value, f"{setup.game.name}-study")
    return keep_new(Path(f"{stem}.toml"), text.encode(errors="replace")).as_posix()


def _subject(visit: Visit) -> tuple[str, dict[str, Any]]:
    """A study in the folder, or else the game with the changed rules; and the arguments that go with it."""
    if study := _study_named(visit):
        return study, {}
    setup = read_setup(visit)
    keys = setup.arguments() | {"rules": setup.changes, "lang": visit.lang}
    visit.form.insist()
    return setup.source["game"], keys


def _run(visit: Visit, title: Text, command: Callable[..., StudyResult], subject: str, **keys: Any) -> Iterator[Reply]:
    yield Started(title)
    for folder in (USUAL_ROOT, *USUAL_ROOT.glob("*/")):
        if not is_whole_inside(folder):
            raise InputError(
                Text("{path} has a link that leads out of the workbench's folder. Remove it.", path=folder)
            )
    with visit.bench.showing_progress():
        result = command(subject, **keys, **visit.where_to_play)
    assert result.folder
    yield Saved(result.folder.as_posix())
