"""`evenhand sweep`: tune each study's rules toward its targets, confirm the answer, and write its report."""

import argparse
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, overload

from evenhand import reports
from evenhand.reports.study_result import SweepResult
from evenhand.reports.terminal.tables import print_json, print_notes
from evenhand.sim.core.errors import InputError
from evenhand.sweeps.config.study import Study
from evenhand.sweeps.config.study_file import StudySource, load_study, shipped_studies
from evenhand.sweeps.execution.runner import MAX_WORKERS, Runner
from evenhand.sweeps.execution.store import Store
from evenhand.sweeps.execution.threads import usable_cores
from evenhand.sweeps.results import claiming as folders
from evenhand.sweeps.results.folder import Results
from evenhand.sweeps.results.identity import identity_of
from evenhand.sweeps.results.summary import Summary
from evenhand.sweeps.stats.precision import read_precision
from evenhand.sweeps.tune import saving
from evenhand.sweeps.tune.forecast import dry_run as estimate
from evenhand.sweeps.tune.forecast import forecast
from evenhand.sweeps.tune.sweep import Sweep

from . import options
from .options import File

NOT_MET = 1


@overload
def sweep(study: StudySource, **keywords: Any) -> SweepResult: ...
@overload
def sweep(study: list[StudySource], **keywords: Any) -> list[SweepResult]: ...
def sweep(  # type: ignore[misc]
    study: StudySource | list[StudySource],
    *,
    out: File | None = None,
    precision: float | None = None,
    lang: str | None = None,
    dry_run: bool = False,
    workers: int | None = None,
    ray: str | None = None,
    progress: bool = False,
) -> SweepResult | list[SweepResult]:
    """Runs a study: a file, the name of a shipped one, or a dictionary with a study's keys. Run it again to resume.

    The results go in `out`, or under `results/`. Given a list, each study gets a folder inside `out`, beside an
    index page, and a list comes back. With `dry_run`, nothing is written, and the summary is an estimate.
    """
    is_several = isinstance(study, list | tuple)
    studies = _loaded(study if isinstance(study, list | tuple) else [study], precision, lang)
    if progress:
        print_notes(dict.fromkeys(note for one in studies for note in one.rules().notes))
    if dry_run:
        cores = usable_cores() if workers is None else options.read_count("workers", workers, 1, MAX_WORKERS)
        with Runner(workers=1, show_progress=progress) as runner:
            results = [
                SweepResult(
                    Results(Summary.from_dict(estimate(one, runner, cores if ray else min(cores, usable_cores()))))
                )
                for one in studies
            ]
    else:
        root = folders.USUAL_ROOT if out is None else Path(out).expanduser()
        is_named = out is not None and not is_several
        games = sum(forecast(one).games for one in studies)
        runner = Runner(workers=workers, address=ray, expected_games=games, show_progress=progress, prefer_ray=True)
        flags = "".join(f" --{name} {value}" for name, value in (("precision", precision), ("lang", lang)) if value)
        with runner, ExitStack() as held:
            wanted = [root] if is_named else [root / name for name in _folder_names(studies)]
            places = [_claim(held, *pair, is_named, progress) for pair in zip(studies, wanted, strict=True)]
            results = _run_all(studies, places, runner, flags)
        if is_several:
            reports.write_index(places, root, studies[0].lang)
    return results if is_several else results[0]


def _loaded(sources: Sequence[StudySource], precision: float | None, lang: str | None) -> list[Study]:
    if not sources:
        raise InputError(f"Name a study file, or one of the shipped studies: {', '.join(shipped_studies())}.")
    loaded = [load_study(source) for source in sources]
    studies = list({study.path.resolve() if study.path else id(study): study for study in loaded}.values())
    if precision is not None:
        studies = [replace(study, games=None, precision=read_precision(precision)) for study in studies]
    return [replace(study, lang=options.read_language(lang or study.lang)) for study in studies]


def _folder_names(studies: Sequence[Study]) -> list[str]:
    """Studies from different folders, or from dictionaries, may share a name."""
    names: list[str] = []
    for study in studies:
        spellings = (study.name if number == 1 else f"{study.name}.{number}" for number in count(1))
        names.append(next(name for name in spellings if name.casefold() not in map(str.casefold, names)))
    return names


def _claim(held: ExitStack, study: Study, wanted: Path, is_named: bool, tell: bool) -> Path:
    objection = partial(saving.smaller_budget, study)
    claim = folders.claim(wanted, identity_of(study, "sweep"), may_move=not is_named, objection=objection)
    if (folder := held.enter_context(claim)) != wanted and tell:
        print_notes([f"{wanted} holds other results, so those of {study.source} go in {folder}."])
    return folder


def _run_all(studies: Sequence[Study], places: Sequence[Path], runner: Runner, flags: str) -> list[SweepResult]:
    games = [forecast(study).games for study in studies]
    results = []
    for number, (study, folder) in enumerate(zip(studies, places, strict=True)):
        with Store(runner, folder) as store:
            results.append(_run_one(Sweep(study, store, sum(games[number + 1 :])), folder, flags))
    return results


def _run_one(job: Sweep, folder: Path, flags: str) -> SweepResult:
    started = time.monotonic()
    try:
        job.run()
        return _publish(job, folder, flags, started)
    except KeyboardInterrupt:
        message = "interrupted. Run the same command again to go on."
        is_redundant = saving.finished_summary(folder).get("study", {}).get("text") == job.study.text
        with suppress(KeyboardInterrupt):
            if job.is_finished or not is_redundant:
                _publish(job, folder, flags, started)
                message += f" The report so far: {folder / reports.REPORT}"
        raise KeyboardInterrupt(message) from None


def _publish(job: Sweep, folder: Path, flags: str, started: float) -> SweepResult:
    results = saving.save(job, folder, flags, time.monotonic() - started)
    reports.write_report(results, job.study.lang)
    # Drawing the report is part of the time that a sweep takes.
    results.summary.timing = saving.timing(job.store, time.monotonic() - started)
    results.save_summary(folder)
    return SweepResult(results)


def configure(parser: argparse.ArgumentParser) -> None:
    help = f"a study file, or a shipped study ({', '.join(shipped_studies())}); several get an index page"
    parser.add_argument("studies", nargs="*", metavar="STUDY", help=help)
    help = f"the result folder, or the folder of several (default: under {folders.USUAL_ROOT}/)"
    parser.add_argument("--out", metavar="DIR", help=help)
    parser.add_argument("--require-met", action="store_true", help=f"exit {NOT_MET} unless every target is met")
    parser.add_argument("--dry-run", action="store_true", help="only estimate the games and the time")
    help = "measure shares to within this, such as 0.002, where a target does not ask for finer"
    parser.add_argument("--precision", metavar="X", help=help)
    options.add_json(parser)
    options.add_language(parser)
    options.add_running(parser)


def run(args: argparse.Namespace) -> int:
    keywords = {name: getattr(args, name) for name in ("out", "precision", "lang", "dry_run", "workers", "ray")}
    is_several = len(args.studies) != 1
    if is_several:
        results = sweep(list(args.studies), progress=True, **keywords)
    else:
        results = [sweep(str(args.studies[0]), progress=True, **keywords)]
    if args.json:
        print_json([result.to_dict() for result in results] if is_several else results[0].to_dict())
    else:
        print("\n\n".join(result.to_text() for result in results))
        if is_several and not args.dry_run:
            print(f"\n{(Path(args.out or folders.USUAL_ROOT).expanduser() / reports.INDEX).resolve()}")
    unmet = [result for result in results if not args.dry_run and result.status not in ("met", "measured")]
    if args.require_met and unmet:
        names = ", ".join(f"{result.summary['study']['name']} ({result.status})" for result in unmet)
        print(f"evenhand: not every target is met: {names}.", file=sys.stderr)
        return NOT_MET
    return 0
