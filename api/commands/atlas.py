"""`evenhand atlas`: every preset audited and searched for exploits, as one linked set of reports."""

import argparse
import shlex
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from evenhand.reports import write_index
from evenhand.reports.study_result import StudyResult
from evenhand.sim.core.errors import InputError
from evenhand.sim.core.text import Text
from evenhand.sweeps.compare.atlas import Page, Survey, chosen
from evenhand.sweeps.compare.comparing import Comparison
from evenhand.sweeps.config.study_file import load_study
from evenhand.sweeps.config.variant_keys import baseline_of, read_variants
from evenhand.sweeps.exploit.exploiting import Effort, Exploitation, read_effort
from evenhand.sweeps.results.claiming import USUAL_ROOT

from . import options
from .inquiry import Overrides, Running
from .options import File
from .sweep import sweep

USUAL_FOLDER = USUAL_ROOT / "atlas"
LEAST_EFFORT, MOST_EFFORT = 0.01, 10_000
_SEARCH = Effort(rounds=2, trials=80)


def atlas(
    pages: Sequence[str] = (),
    *,
    out: File = USUAL_FOLDER,
    effort: float = 1,
    lang: str | None = None,
    workers: int | None = None,
    ray: str | None = None,
    progress: bool = False,
) -> Path:
    """Writes a report for each preset and for some shipped studies, and returns the path of their index.

    `pages` may name games, or pages such as `duel-basic`. `effort` multiplies the presets' games. A run that is
    stopped resumes from the games that it has saved.
    """
    if not LEAST_EFFORT <= (effort := options.read_amount("effort", effort)) <= MOST_EFFORT:
        raise InputError(f"`effort`: {effort:g} is out of range. Use a number from {LEAST_EFFORT} to {MOST_EFFORT:,}.")
    home, language = Path(out).expanduser(), options.read_language(lang)
    running = Running(workers=workers, ray=ray, progress=progress, usual_root=home, skips_finished=True)
    jobs = list(_jobs([pages] if isinstance(pages, str) else pages, effort, language, running))
    folders: list[Path] = []
    for number, (name, job) in enumerate(jobs, start=1):
        if progress:
            print(f"[{number}/{len(jobs)}] {name}", file=sys.stderr)
        folders += filter(None, [job().folder])
    return write_index(folders, home, language)


def _jobs(
    names: Sequence[str], effort: float, lang: str, running: Running
) -> Iterator[tuple[str, Callable[[], StudyResult]]]:
    pages, studies = chosen(names)
    for page in pages:
        yield page.name, partial(_survey, page, effort, lang, running)
    for name, command in studies.items():
        yield name, partial(_sweep if command == "sweep" else _exploit, name, lang, running)


def _survey(page: Page, effort: float, lang: str, running: Running) -> StudyResult:
    game = page.game
    searching = Overrides(extends=page.preset, games=page.exploit_games(effort))
    auditing = Overrides(extends=page.preset, players=game.usual_players[:2], games=page.audit_games(effort))
    about = game.presets[page.preset].about
    title = Text.verbatim(f"{game.name} {page.preset}: {about.en}", f"{game.title.zh}：{about.zh}")
    study = replace(searching.study(game.name, is_lineup=False), title=title, lang=options.read_language(lang))
    audited = auditing.study(game.name, is_lineup=True)
    search = replace(read_effort(study), rounds=_SEARCH.rounds, trials=_SEARCH.trials)
    survey = Survey(
        Exploitation(study, [baseline_of(study)], search), Comparison(audited, [baseline_of(audited)], True)
    )
    commands = [
        ["exploit", game.name, *searching.flags(()), "--rounds", str(search.rounds), "--trials", str(search.trials)],
        ["compare", game.name, *auditing.flags(()), "--audit"],
    ]
    return running.answer(survey, page.name, [shlex.join(["evenhand", *words]) for words in commands])


def _exploit(name: str, lang: str, running: Running) -> StudyResult:
    study = replace(load_study(name), lang=options.read_language(lang))
    return running.answer_asked(Exploitation(study, read_variants(study), read_effort(study)), name, [])


def _sweep(name: str, lang: str, running: Running) -> StudyResult:
    out = running.usual_root and running.usual_root / name
    shared = {"workers": running.workers, "ray": running.ray, "progress": running.progress}
    swept: StudyResult = sweep(name, out=out, lang=lang, **shared)
    return swept


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("pages", nargs="*", metavar="PAGE", help="a game, or a page such as duel-basic (default: all)")
    parser.add_argument("--out", default=USUAL_FOLDER, metavar="DIR", help=f"default: {USUAL_FOLDER}")
    help = "multiplies the games played, for narrower intervals and fewer undecided rules (default: 1)"
    parser.add_argument("--effort", default=1, metavar="X", help=help)
    options.add_language(parser)
    options.add_running(parser)


def run(args: argparse.Namespace) -> int:
    print(
        atlas(
            args.pages,
            out=args.out,
            effort=args.effort,
            lang=args.lang,
            workers=args.workers,
            ray=args.ray,
            progress=True,
        )
    )
    return 0
