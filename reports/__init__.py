"""Results in, documents out. Nothing heavy is imported until a page is drawn."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from evenhand.sim.core.errors import EvenhandError
from evenhand.sim.core.text import Language, Text
from evenhand.sweeps.results.writing import write_whole

if TYPE_CHECKING:
    from evenhand.sweeps.results.folder import Results

    from .document import Document

REPORT = "report.html"
INDEX = "index.html"


def write_report(results: "Results", lang: Language = "en") -> Path:
    """Writes `report.html` into the folder that `results` were saved in."""
    from .pages.study import study_document

    if results.folder is None:
        raise ValueError("save the results before drawing their report")
    return _write_page(results.folder / REPORT, study_document(results.reader()), lang)


def write_index(folders: Sequence[Path], out: Path, lang: Language = "en") -> Path:
    """Writes the page that compares and links the folders' reports. `out` is an HTML file, or a folder for one."""
    from .pages.index import index_document

    path = out if out.suffix == ".html" else out / INDEX
    return _write_page(path, index_document(folders, path.parent), lang)


def write_against(new: "Results", old: "Results", lang: Language = "en") -> Path:
    """Writes what changed from `old` to `new` into the folder of `new`, beside its own report."""
    from .pages.against import against_document

    if new.folder is None or old.folder is None:
        raise ValueError("save the results before comparing them")
    folders = old.folder.resolve(), new.folder.resolve()
    document = against_document(new.reader(), old.reader(), _told_apart(*folders))
    return _write_page(new.folder / f"against-{folders[0].name}.html", document, lang)


def _write_page(path: Path, document: "Document", lang: Language) -> Path:
    from .render.html import to_html

    page = to_html(document, lang).encode()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, page)
    except OSError as error:
        why = error.strerror
        message = Text("{path}: cannot write the report ({why}). The results are unharmed.", path=path, why=why)
        raise EvenhandError(message) from None
    return path


def _told_apart(first: Path, second: Path) -> tuple[str, str]:
    """The shortest endings of two paths that differ."""
    depth = 1
    while first.parts[-depth:] == second.parts[-depth:] and depth < len(first.parts):
        depth += 1
    return Path(*first.parts[-depth:]).as_posix(), Path(*second.parts[-depth:]).as_posix()
