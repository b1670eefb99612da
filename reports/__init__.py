"""Saved results in, HTML out."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from evenhand.sim.core.text import Language

if TYPE_CHECKING:
    from evenhand.sweeps.results.folder import Results

REPORT = "report.html"
INDEX = "index.html"


def write_report(results: "Results", lang: Language = "en") -> Path:
    """Writes `report.html` into the folder that `results` were saved in."""
    from .page import write_page
    from .saved import Saved
    from .study import study_page

    if results.folder is None:
        raise ValueError("save the results before drawing their report")
    return write_page(results.folder / REPORT, study_page(Saved(lang, results)))


def write_index(folders: Sequence[Path], out: Path, lang: Language = "en") -> Path:
    """Writes the page that compares and links the folders' reports. `out` is an HTML file, or a folder for one."""
    from .index import index_page
    from .page import write_page

    path = out if out.suffix == ".html" else out / INDEX
    return write_page(path, index_page(folders, path.parent, lang))


def write_against(new: "Results", old: "Results", lang: Language = "en") -> Path:
    """Writes what changed from `old` to `new` into the folder of `new`, beside its own report."""
    from .against import against_page
    from .page import write_page
    from .saved import Saved

    if new.folder is None or old.folder is None:
        raise ValueError("save the results before comparing them")
    folders = old.folder.resolve(), new.folder.resolve()
    page = against_page(Saved(lang, new), Saved(lang, old), _told_apart(*folders))
    return write_page(new.folder / f"against-{folders[0].name}.html", page)


def _told_apart(first: Path, second: Path) -> tuple[str, str]:
    """The shortest endings of two paths that differ."""
    depth = 1
    while first.parts[-depth:] == second.parts[-depth:] and depth < len(first.parts):
        depth += 1
    return Path(*first.parts[-depth:]).as_posix(), Path(*second.parts[-depth:]).as_posix()
