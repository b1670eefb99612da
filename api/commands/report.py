"""`evenhand report`: draw a report again from saved results."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from evenhand.reports import REPORT, write_against, write_index, write_report
from evenhand.sim.core.errors import InputError
from evenhand.sim.core.text import Language

from .options import File, add_language, read_language

if TYPE_CHECKING:
    from evenhand.sweeps.results.folder import Results


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="a result folder, or a folder of them to get an index page too")
    parser.add_argument("--against", metavar="DIR", help="an earlier result folder: show what changed since")
    add_language(parser)


def run(args: argparse.Namespace) -> int:
    print(report(args.folder, against=args.against, lang=args.lang))
    return 0


def report(folder: File, *, against: File | None = None, lang: str | None = None) -> Path:
    """Draws the report of a result folder, without playing a game, and returns the page's path.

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
        raise InputError(
            f"{path} is not a result folder. Run `evenhand sweep {path}`, and name the folder that it writes."
        )
    if not path.is_dir():
        raise InputError(f"{path}: there is no such folder. Name the folder that `evenhand sweep` wrote.")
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
        raise InputError(f"`against`: {old.folder} is the same folder. Name another run's results.")
    if (ours := new.summary.game) != (theirs := old.summary.game):
        raise InputError(
            f"`against`: {old.folder} is about `{theirs}` and {new.folder} about `{ours}`. Name two runs of one game."
        )
