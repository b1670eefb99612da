"""`evenhand atlas`: every preset audited and searched for exploits, as one linked set of reports."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from evenhand.reports import write_index, write_report
from evenhand.sim.core.text import Text
from evenhand.sim.core.values import read_language, read_texts
from evenhand.sweeps.compare.atlas import run_atlas
from evenhand.sweeps.config.overrides import Overrides
from evenhand.sweeps.execution.job import JobOptions
from evenhand.sweeps.results.claiming import USUAL_ROOT

from . import arguments as arg
from .arguments import File, Flag

USUAL_FOLDER = USUAL_ROOT / "atlas"
_PAGES = Flag(Text("a game, or a page such as duel-basic (default: all)"), "PAGE", choices=arg.GAMES)
_OUT = Flag(Text("the folder of the atlas (default: {folder})", folder=USUAL_FOLDER), "DIR")
_EFFORT = Flag(Text("multiplies the games played, for narrower intervals and fewer undecided rules (default: 1)"), "X")


def atlas(
    pages: Annotated[Sequence[str], _PAGES] = (),
    *,
    out: Annotated[File, _OUT] = USUAL_FOLDER,
    effort: Annotated[float, _EFFORT] = 1,
    lang: arg.Lang = None,
    interpret: arg.Interpret = False,
    workers: arg.Workers = None,
    ray: arg.Ray = None,
    progress: bool = False,
) -> Path:
    """Writes a report for each preset and for some shipped studies, under one index. Run it again to resume.

    `pages` may name games, or pages such as `duel-basic`. `effort` multiplies the presets' games. It returns the path
    of the index.
    """
    home, language = Path(out).expanduser(), read_language(lang)
    options = JobOptions(write_report, root=home, workers=workers, ray=ray, progress=progress)
    folders = run_atlas(read_texts(pages), effort, Overrides(lang=language, interpret=interpret), options)
    return write_index(folders, home, language)
