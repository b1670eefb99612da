"""Results in, documents out. Nothing heavy is imported until a page is drawn."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from evenhand.sim.core.errors import EvenhandError, InputError
from evenhand.sim.core.text import Language, Text
from evenhand.sweeps.results.writing import write_whole

if TYPE_CHECKING:
    from evenhand.sweeps.results.folder import Results

    from .document import Document, Home

REPORT = "report.html"
INDEX = "index.html"


def write_report(results: "Results", lang: Language = "en") -> Path:
    """Writes `report.html` into the folder that `results` were saved in. It links to any index that lists it."""
    from .pages.study import study_document

    if results.folder is None:
        raise ValueError("save the results before drawing their report")
    return _write_page(results.folder / REPORT, study_document(results.reader()), lang)


def write_index(folders: Sequence[Path], out: Path, lang: Language = "en", *, links_back: bool = True) -> Path:
    """Writes the page that compares and links the folders' reports. `out` is an HTML file, or a folder for one.

    With `links_back`, the reports just below an `index.html` are drawn again if they do not link to it yet.
    """
    from .pages.index import index_document

    path = out if out.suffix == ".html" else out / INDEX
    _write_page(path, index_document(folders, path.parent), lang)
    for folder in folders:
        if links_back and path.name == INDEX and folder.resolve().parent == path.parent.resolve():
            _link_back(folder, lang)
    return path


def _link_back(folder: Path, lang: Language) -> None:
    """A report keeps its own language. One that is missing is drawn in `lang`, the index's."""
    from evenhand.sweeps.results.folder import Results

    from .render.html import language_of, links_home

    page = _read_page(folder / REPORT)
    if not links_home(page):
        # The index lists a folder that cannot be read as such, and has no link to it.
        with suppress(InputError):
            write_report(Results.load(folder), language_of(page) if page else lang)


def _home_of(path: Path) -> "Home | None":
    """The index above a page's folder, if there is one and it lists that folder."""
    from .document import Home
    from .pages.index import address

    folder = path.parent.resolve()
    if f'href="{address(folder / REPORT, folder.parent)}"' not in _read_page(folder.parent / INDEX):
        return None
    return Home(f"../{INDEX}", address(folder / path.name, folder.parent))


def _read_page(path: Path) -> str:
    """Empty if there is none."""
    try:
        return path.read_text("utf-8", errors="replace")
    except OSError:
        return ""


def write_against(new: "Results", old: "Results", lang: Language = "en") -> Path:
    """Writes what changed from `old` to `new` into the folder of `new`, beside its own report."""
    from .pages.against import against_document

    if new.folder is None or old.folder is None:
        raise ValueError("save the results before comparing them")
    folders = old.folder.resolve(), new.folder.resolve()
    document = against_document(new.reader(), old.reader(), told_apart(*folders))
    return _write_page(new.folder / f"against-{folders[0].name}.html", document, lang)


def _write_page(path: Path, document: "Document", lang: Language) -> Path:
    from .render.html import to_html

    page = to_html(replace(document, home=_home_of(path)), lang).encode()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, page)
    except OSError as error:
        why = error.strerror
        message = Text("{path}: cannot write the report ({why}). The results are unharmed.", path=path, why=why)
        raise EvenhandError(message) from None
    return path


def told_apart(first: Path, second: Path) -> tuple[str, str]:
    """The shortest endings of two paths that differ."""
    depth = 1
    while first.parts[-depth:] == second.parts[-depth:] and depth < len(first.parts):
        depth += 1
    return Path(*first.parts[-depth:]).as_posix(), Path(*second.parts[-depth:]).as_posix()
