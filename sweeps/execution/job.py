"""The life of every job that fills a result folder: forecast it, or claim a folder, run, save and draw."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import KW_ONLY, dataclass
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar

from evenhand.sim.core.cores import usable_cores
from evenhand.sim.core.text import Language, Text, sentences
from evenhand.sim.core.values import read_argument
from evenhand.sweeps.config.study import Study
from evenhand.sweeps.results.claiming import claim
from evenhand.sweeps.results.folder import Results
from evenhand.sweeps.results.writing import allowed_name

from .notes import print_notes
from .runner import MAX_WORKERS, Runner
from .store import Store

#: Draws the report of saved results, and returns its path.
Draw = Callable[[Results, Language], Path]


class Job(ABC):
    """A question about a study. It must be deterministic: it resumes by running again on the games that were kept."""

    #: Whether even a small job is worth starting Ray for.
    prefers_ray: ClassVar[bool] = False
    study: Study
    #: What its folder is called, unless the user names one.
    name: str

    @abstractmethod
    def identity(self) -> dict[str, Any]:
        """What its results depend on. It never takes a folder that holds anything else."""

    @abstractmethod
    def most_games(self) -> int: ...

    @abstractmethod
    def forecast(self, runner: Runner, cores: int) -> Results:
        """Plays a few games to estimate the rest."""

    @abstractmethod
    def run(self, store: Store, folder: Path | None, games_after: int) -> Results:
        """`games_after` is how many games other jobs will play next, for the time left."""

    def save(self, results: Results, folder: Path, draw: Draw) -> Path:
        """Returns the report's path."""
        results.save(folder)
        return draw(results, self.study.lang)

    def objection(self, folder: Path) -> str | None:
        """A reason to leave a folder alone, although it has this job's identity."""
        return None

    def finished(self, folder: Path) -> Results | None:
        """The folder's results, if they are to stand in place of a run."""
        return None

    def so_far(self, folder: Path) -> Results | None:
        """What an interrupted run should save, if anything."""
        return None


@dataclass(frozen=True)
class JobOptions:
    """Where jobs are played and saved. With neither `out` nor `root`, nothing is written."""

    draw: Draw
    _: KW_ONLY
    #: The very folder of a single job. It is refused if it holds other results.
    out: str | PathLike[str] | None = None
    #: Without `out`, each job gets a folder in here, and moves aside for other results.
    root: Path | None = None
    dry_run: bool = False
    workers: int | None = None
    ray: str | None = None
    progress: bool = False


def run_jobs(jobs: Sequence[Job], options: JobOptions) -> list[Results]:
    """Runs the jobs in turn on the same workers. Every folder is claimed before the first game."""
    if options.dry_run:
        return _forecasts(jobs, options)
    games = [job.most_games() for job in jobs]
    runner = Runner(
        workers=options.workers,
        address=options.ray,
        expected_games=sum(games),
        show_progress=options.progress,
        prefer_ray=any(job.prefers_ray for job in jobs),
        lang=jobs[0].study.lang,
    )
    with runner, ExitStack() as claims:
        folders = [_claim(job, name, options, claims) for job, name in zip(jobs, _folder_names(jobs), strict=True)]
        return [_run(job, runner, folders[n], options.draw, sum(games[n + 1 :])) for n, job in enumerate(jobs)]


def _forecasts(jobs: Sequence[Job], options: JobOptions) -> list[Results]:
    cores = read_argument("workers", options.workers, 1, MAX_WORKERS) or usable_cores()
    with Runner(workers=1, show_progress=options.progress, lang=jobs[0].study.lang, is_rehearsal=True) as runner:
        return [job.forecast(runner, cores if options.ray else min(cores, usable_cores())) for job in jobs]


def _folder_names(jobs: Sequence[Job]) -> list[str]:
    """Studies from different folders, or from dictionaries, may share a name."""
    names: list[str] = []
    for job in jobs:
        name = first = allowed_name(job.name)
        number = 1
        while name.casefold() in map(str.casefold, names):
            number += 1
            name = f"{first}.{number}"
        names.append(name)
    return names


def _claim(job: Job, name: str, options: JobOptions, claims: ExitStack) -> Path | None:
    if options.out is not None:
        wanted = Path(options.out).expanduser()
    elif options.root is not None:
        wanted = options.root / name
    else:
        return None
    folder = claims.enter_context(claim(wanted, job.identity(), may_move=options.out is None, objection=job.objection))
    if folder != wanted and options.progress:
        moved = Text(
            "{wanted} holds other results, so those of {name} go in {folder}.",
            wanted=wanted,
            name=job.study.source,
            folder=folder,
        )
        print_notes([moved], job.study.lang)
    return folder


def _run(job: Job, runner: Runner, folder: Path | None, draw: Draw, games_after: int) -> Results:
    if folder and (results := job.finished(folder)):
        return results
    with Store(runner, folder) as store:
        try:
            results = job.run(store, folder, games_after)
            if folder:
                job.save(results, folder, draw)
            return results
        except KeyboardInterrupt as interrupt:
            if folder is None:
                raise
            message = Text("interrupted. Run the same command again to go on.")
            # A second Ctrl-C gives up on saving.
            with suppress(KeyboardInterrupt):
                if results := job.so_far(folder):
                    message = sentences(
                        message, Text("The report so far: {path}", path=job.save(results, folder, draw))
                    )
            raise KeyboardInterrupt(message).with_traceback(interrupt.__traceback__) from None
