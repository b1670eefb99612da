"""Playing batches of matches. Whatever needs games asks a GameSource, and never learns where they were played."""

import contextlib
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, Self

from evenhand.sim.backends import fallback
from evenhand.sim.core.cores import usable_cores
from evenhand.sim.core.errors import InputError
from evenhand.sim.core.game import Match, Playable
from evenhand.sim.core.tally import Tally
from evenhand.sim.core.text import Language, Text
from evenhand.sim.core.values import about, read_count

from .in_order import Streamed, play_in_order
from .notes import print_notes
from .progress import Progress
from .ray.addresses import LOCAL, knock, read_address
from .ray.installed import NotStarted, has_ray, require_ray
from .schedule import Scheduler, Workload
from .squeezed import for_batch
from .threads import CallingThread, Threads

if TYPE_CHECKING:
    from evenhand.sweeps.train.lesson import Lesson, Outcome

    from .ray.session import Session

#: For one request. No 64-bit tally overflows below it, unless a counter gains over nine million a game.
MAX_GAMES = 10**12
MAX_WORKERS = 10_000
#: From this many games, Ray's start-up is a small part of a job.
WORTH_RAY = 100_000_000
#: Any machine takes this many workers, so that results can be compared across worker counts anywhere.
_ALWAYS_ALLOWED = 4
#: A match takes some 300 kB while it is being prepared, and far less once it is.
_PREPARED_AT_ONCE = 128


@dataclass(frozen=True)
class Request:
    match: Match
    deals: int
    #: Fresh deals are simply later ones.
    first_deal: int = 0

    @property
    def games(self) -> int:
        return self.deals * self.match.games_per_deal


class GameSource(Protocol):
    """Where a procedure gets its games: from a `Runner`, or from a `Store` in front of one."""

    games_played: int
    seconds_playing: float
    #: Where a job keeps its results, if anywhere.
    folder: Path | None

    def stage(self, description: str, games_left: int | None = None) -> None: ...

    def aside(self, description: str, games: int) -> contextlib.AbstractContextManager[None]: ...

    def expect(self, matches: Sequence[Match], games: int) -> None: ...

    def expect_training(self, games: int, slower: float) -> None: ...

    def play(self, requests: Sequence[Request]) -> list[Tally]: ...

    def learn(self, lessons: Sequence["Lesson"]) -> list["Outcome"]: ...


class Runner:
    """A context manager. Results never depend on `workers` or `address`.

    `workers` is None for every core. `address` names an existing Ray cluster, as RAY_ADDRESS does; `local` starts
    one. `expected_games` is about how many games the whole job will play: small jobs stay in this process unless
    they `prefer_ray`, and it sets the progress display's time left. `task_seconds` fixes how finely work is cut,
    and `task_width` how many cores share a task on Ray.
    Threads play in place of a private Ray that is missing or will not start.
    `lang` is the language of progress and notes. Interpreted games are always played in the calling thread.
    A runner that `is_rehearsal` only times games, so it trains no expert. One that `stays_here` never uses Ray.
    One that `is_interactive` never stops for some seconds to link a faster build.
    """

    def __init__(
        self,
        *,
        workers: int | None = None,
        address: str | None = None,
        expected_games: int = 0,
        show_progress: bool = False,
        prefer_ray: bool = False,
        task_seconds: float | None = None,
        task_width: int | None = None,
        lang: Language = "en",
        is_rehearsal: bool = False,
        stays_here: bool = False,
        is_interactive: bool = False,
    ) -> None:
        fallback.speak(lang)
        self.expected_games, self._is_rehearsal = expected_games, is_rehearsal
        self._is_interactive = is_interactive
        self.folder: Path | None = None
        self.games_played = 0
        #: Wall-clock time spent playing, without start-up or compiling.
        self.seconds_playing = 0.0
        #: The part of it that went on experts who were not ready.
        self.seconds_training = 0.0
        self.tasks_run = 0
        #: Processor time that the Ray driver, a process of its own, spent while games were played.
        self.driver_seconds = 0.0
        self._progress = Progress(expected_games, is_shown=show_progress, lang=lang)
        address = None if stays_here else read_address(address)
        if address is not None:
            require_ray(address)
        self._cluster, self._must_use_ray = None if address == LOCAL else address, address is not None
        self._workers = self._read_workers(workers)
        self._prefer_ray, self._task_seconds, self._task_width = prefer_ray, task_seconds, task_width
        self._scheduler = Scheduler(task_seconds)
        self._session: Session | None = None
        self._has_given_up_ray, self._lang = stays_here, lang

    def __enter__(self) -> Self:
        if self._cluster:
            knock(self._cluster)
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        try:
            self._progress.stop()
        finally:
            self._leave_ray()
        if error is None:
            self._progress.sum_up(self.seconds_playing)

    def stage(self, description: str, games_left: int | None = None) -> None:
        """Tells the progress display what is going on, and how many games the whole job still has to play."""
        self._progress.stage(description, games_left)

    @contextlib.contextmanager
    def aside(self, description: str, games: int) -> Iterator[None]:
        """A stage within a stage, whose `games` come on top of the job's."""
        with self._progress.aside(description, games):
            yield

    def note(self, text: str) -> None:
        """Tells the user, if progress is shown."""
        self._progress.note(text)

    def expect(self, matches: Sequence[Match], games: int) -> None:
        """Links one fast build for all the strategies and rule switches in `matches`, for later requests to share."""
        matches = _untrained(matches)
        self._begin(matches, games)
        for game in dict.fromkeys(match.game for match in matches):
            self._linked(_one_of_each_kind([match for match in matches if match.game is game]), games)
        self._progress.wait_for("")
        self._progress.pause()

    def expect_training(self, games: int, slower: float) -> None:
        """For the time left: so many games of training are to come, each as long as `slower` of the job's own."""
        self._progress.expect_training(games, slower)

    def play(self, requests: Sequence[Request]) -> list[Tally]:
        """One tally per request. Ask for as much at once as you can: that is what fills the workers."""
        if not requests:
            return []
        workloads = [_workload(request) for request in requests]
        games = sum(one.deals * one.games_per_deal for one in workloads)
        self._progress.expect_at_least(games)
        with self._leaving_ray_on_failure():
            requests = self._with_experts(requests)
            self._begin([request.match for request in requests], games)
            playables = self._prepared(requests)
            if any(playable.is_interpreted for playable in playables):
                tallies = self._play_here(workloads, playables, CallingThread(playables))
            elif session := self._ready_session():
                tallies = self._play_on_ray(session, workloads, playables)
            else:
                tallies = self._play_here(workloads, playables, Threads(self._workers or 1, playables))
        self._progress.pause()
        self.games_played += games
        return tallies

    def learn(self, lessons: Sequence["Lesson"]) -> list["Outcome"]:
        """Each lesson's outcome. Updates come many a second, so only a cluster that was named takes lessons."""
        from .classroom import teach

        games, is_interpreted = sum(one.games for one in lessons), any(one.bouts[0].is_interpreted for one in lessons)
        self._progress.start()
        self._progress.expect_at_least(games)
        with self._leaving_ray_on_failure():
            session = None
            if self._must_use_ray and not is_interpreted:
                self._begin([], games)
                session = self._ready_session()
            if session:
                outcomes, finished = session.learn(lessons, self._progress)
                self.seconds_playing += finished.seconds
            else:
                self._progress.wait_for("")
                started = time.perf_counter()
                outcomes = teach(lessons, 0 if is_interpreted else self._workers or 1, self._progress.advance)
                self.seconds_playing += time.perf_counter() - started
        self._progress.trained(games)
        self.games_played += games
        return outcomes

    def _with_experts(self, requests: Sequence[Request]) -> Sequence[Request]:
        """Has the experts among the players trained, by these workers."""
        matches = [request.match for request in requests]
        if not _has_learners(matches):
            return requests
        if self._is_rehearsal:
            return [replace(one, match=match) for one, match in zip(requests, _untrained(matches), strict=True)]
        from evenhand.sweeps.train.expert import experts_in, make_ready

        before = self.seconds_playing
        make_ready(self, experts_in(matches).values())
        self.seconds_training += self.seconds_playing - before
        return requests

    @contextlib.contextmanager
    def _leaving_ray_on_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            # Tasks are still out, and a worker may be stuck. What little is played after this need not wait for Ray.
            self._prefer_ray, self.expected_games = False, 0
            self._leave_ray()
            raise

    def _read_workers(self, workers: int | None) -> int | None:
        if workers is None:
            return None if self._cluster else usable_cores()
        with about("workers"):
            workers = read_count(workers, 1, MAX_WORKERS)
        if not self._cluster and workers > (most := max(usable_cores(), _ALWAYS_ALLOWED)):
            note = Text(
                "Note: this machine has {cores} cores, so {most} workers will play.", cores=usable_cores(), most=most
            )
            self._progress.note(note)
            return most
        return workers

    def _begin(self, matches: Sequence[Match], games: int) -> None:
        """Ray starts, if it is to, while the game compiles."""
        if any(match.game.is_interpreted for match in matches):
            # The terminal belongs to the user's `print` and `breakpoint()`.
            self._progress.stop()
            return
        self._progress.start()
        if fallback.obstacle():
            return
        self._progress.wait_for(Text("compiling"))
        is_big = self._prefer_ray or max(games, self.expected_games) >= WORTH_RAY
        if self._must_use_ray or (is_big and self._workers != 1):
            self._start_ray()

    def _start_ray(self) -> None:
        if self._session is not None or self._has_given_up_ray:
            return
        if not has_ray():
            self._give_up_ray(Text("it is not installed"))
            return
        from .ray.session import Session

        try:
            self._session = Session(self._cluster, self._workers, self._task_seconds, self._task_width)
        except OSError as error:
            if self._cluster:
                raise
            self._give_up_ray(str(error))

    def _ready_session(self) -> "Session | None":
        """Ray, if games are to be played there and it has started."""
        if self._session is not None:
            try:
                self._session.connect(self._progress)
            except NotStarted as error:
                self._give_up_ray(error.args[0])
        return self._session

    def _give_up_ray(self, reason: str) -> None:
        self._has_given_up_ray = True
        self._leave_ray()
        note = Text(
            "games are played on threads, with the same results, since Ray did not start: {reason}", reason=reason
        )
        print_notes([note], self._lang)

    def _prepared(self, requests: Sequence[Request]) -> list[Playable]:
        playables: dict[int, Playable] = {}
        for game in dict.fromkeys(request.match.game for request in requests):
            own = {number: request for number, request in enumerate(requests) if request.match.game is game}
            prepared = self._linked_in_parts(
                [one.match for one in own.values()], sum(one.games for one in own.values())
            )
            playables |= zip(own, prepared, strict=True)
        return [playables[number] for number in range(len(requests))]

    def _linked(self, matches: Sequence[Match], games: int) -> list[Playable]:
        """Prepares matches of one game, which share a program."""
        playables = matches[0].game.prepare(matches, 0 if self._is_interactive else games)
        # Playing no deals links the program, into this machine's cache. A cluster's nodes link for themselves.
        if not self._cluster and not playables[0].is_interpreted:
            playables[0].play(0, 0)
        return playables

    def _linked_in_parts(self, matches: Sequence[Match], games: int) -> list[Playable]:
        """The same in bounded memory. A build for them all is linked first, for the parts to find."""
        parts = [matches[first : first + _PREPARED_AT_ONCE] for first in range(0, len(matches), _PREPARED_AT_ONCE)]
        if len(parts) > 1:
            self._linked(_one_of_each_kind(matches), games)
        return [playable for part in parts for playable in self._linked(part, games)]

    def _play_here(
        self, workloads: list[Workload], playables: list[Playable], pool: CallingThread | Threads
    ) -> list[Tally]:
        self._progress.wait_for("")
        tallies: dict[int, Tally] = {}
        started, tasks = time.perf_counter(), self._scheduler.tasks_run

        def keep(number: int, tally: Tally) -> None:
            tallies[number] = for_batch(tally, len(workloads))

        with contextlib.closing(pool):
            if isinstance(streamed := playables[0], Streamed):
                [workload] = workloads
                keep(0, play_in_order(workload, streamed, pool, self._progress.advance))
            else:
                self._scheduler.run(workloads, pool, self._progress.advance, keep)
        self.seconds_playing += time.perf_counter() - started
        self.tasks_run += self._scheduler.tasks_run - tasks
        return [tallies[number] for number in range(len(workloads))]

    def _play_on_ray(self, session: "Session", workloads: list[Workload], playables: list[Playable]) -> list[Tally]:
        tallies, finished = session.play(workloads, playables, self._progress)
        self.seconds_playing += finished.seconds
        self.tasks_run += finished.tasks
        self.driver_seconds += finished.driver_seconds
        return tallies

    def _leave_ray(self) -> None:
        session, self._session = self._session, None
        if session is not None:
            session.close()


def _one_of_each_kind(matches: Sequence[Match]) -> Sequence[Match]:
    """Of many matches, a few that need the same build: between them they have every player's code and every rule."""
    if len(matches) <= _PREPARED_AT_ONCE:
        return matches
    first_with: dict[object, Match] = {}
    for match in matches:
        first_with.setdefault(match.probe, match)
        for player in match.players:
            code = player.strategy, player.parts, player.without, type(player.mind)
            first_with.setdefault(code, match)
        for key, value in match.rules.items():
            # A build knows of a number only whether it is 0.
            first_with.setdefault((key, bool(value) if match.game.parameters[key].is_number else value), match)
    return list(dict.fromkeys(first_with.values()))


def _has_learners(matches: Sequence[Match]) -> bool:
    return any(player.mind for match in matches for player in match.players)


def _untrained(matches: Sequence[Match]) -> Sequence[Match]:
    """A build does not depend on what an expert has learned, so linking one never waits for training."""
    if not _has_learners(matches):
        return matches
    from evenhand.sweeps.train.expert import untrained

    return [untrained(match) for match in matches]


def _workload(request: Request) -> Workload:
    match = request.match
    if request.deals < 0 or request.first_deal < 0:
        raise ValueError(f"cannot play {request.deals} deals from deal {request.first_deal}")
    if request.deals > match.deals_for(MAX_GAMES):
        raise InputError(
            Text(
                "{games:,} games of one match are too many. The limit is {most:,}.", games=request.games, most=MAX_GAMES
            )
        )
    line_up = [name for player in match.players for name in (player.name, *(part.name for _, part in player.parts))]
    # Rules that are not numbers, such as the mode, change the pace most.
    modes = [str(value) for value in match.rules.values() if isinstance(value, str)]
    kind = " ".join([match.game.name, *modes, *line_up, *(match.probe.topics if match.probe else ())])
    return Workload(request.first_deal, request.deals, match.work_per_deal, kind)
