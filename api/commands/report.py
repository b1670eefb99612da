"""`evenhand report`: draw a report again from saved results."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from evenhand.reports import REPORT, write_against, write_index, write_report
from evenhand.sim.core.errors import InputError
from evenhand.sim.core.text import Language, Text
from evenhand.sim.core.values import read_language

from .arguments import File, Flag, Lang

if TYPE_CHECKING:
    from evenhand.sweeps.results.folder import Results

_FOLDER = Flag(Text("a result folder, or a folder of them to get an index page too"), "DIR")
_AGAINST = Flag(Text("an earlier result folder: show what changed since"), "DIR")


def report(
    folder: Annotated[File, _FOLDER], *, against: Annotated[File | None, _AGAINST] = None, lang: Lang = None
) -> Path:
    """Draws the report of a result folder, without playing a game, and gives the page's path.

    A folder of result folders gets each one's report, and an index page. With `against`, the page shows what changed
    from those results to these. `lang` is `en` or `zh`; left out, it is the study's own.
    """
    chosen = read_language(lang) if lang else None
    if against is not None:
        new, old = (_load(_folder(name)) for name in (folder, against))
        _check_comparable(new, old)
        return write_against(new, old, _language(new, chosen))
    home = _folder(folder)
    if not (inner := _results_within(home)):
        results = _load(home)
        return write_report(results, _language(results, chosen))
    everything = [_load(one) for one in inner]
    for results in everything:
        write_report(results, _language(results, chosen))
    return write_index(inner, home / "index.html", _language(everything[0], chosen))


def _folder(name: File) -> Path:
    """People also name the report or the summary itself."""
    path = Path(name).expanduser()
    if path.name in (REPORT, "summary.json", "index.html") and path.parent.is_dir():
        return path.parent
    if path.suffix == ".toml":
        problem = Text(
            "{path} is not a result folder. Run `evenhand sweep {path}`, and name the folder that it writes.", path=path
        )
        raise InputError(problem)
    if not path.is_dir():
        problem = Text("{path}: there is no such folder. Name the folder that `evenhand sweep` wrote.", path=path)
        raise InputError(problem)
    return path


def _results_within(home: Path) -> list[Path]:
    if (home / "summary.json").exists():
        return []
    return sorted(summary.parent for summary in home.glob("*/summary.json"))


def _load(folder: Path) -> "Results":
    from evenhand.sweeps.results.folder import Results

    return Results.load(folder)


def _language(results: "Results", chosen: Language | None) -> Language:
    return chosen or results.summary.lang


def _check_comparable(new: "Results", old: "Results") -> None:
    assert new.folder and old.folder
    if new.folder.samefile(old.folder):
        raise InputError(Text("`against`: {old} is the same folder. Name another run's results.", old=old.folder))
    if (ours := new.summary.game) != (theirs := old.summary.game):
        problem = Text(
            "`against`: {old} is about `{theirs}` and {new} about `{ours}`. Name two runs of one game.",
            old=old.folder,
            theirs=theirs,
            new=new.folder,
            ours=ours,
        )
        raise InputError(problem)
