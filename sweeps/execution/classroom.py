"""Running lessons on threads. Whichever thread finishes an update's last piece of work hands out the next."""

import threading
import time
from collections.abc import Callable, Sequence
from queue import Empty, SimpleQueue
from typing import Any

from threadpoolctl import threadpool_limits

from evenhand.sweeps.train.lesson import Lesson, Outcome

_WAIT, _WIND_DOWN = 0.2, 2.0


def teach(lessons: Sequence[Lesson], workers: int, on_games: Callable[[int], None]) -> list[Outcome]:
    """Each lesson's outcome. With no `workers`, all is done in the calling thread, as a debugger needs."""
    # The optimiser's matrices are small, and threads of NumPy's own would only take cores from the games.
    with threadpool_limits(1, "blas"):
        if not workers:
            return [_alone(lesson, on_games) for lesson in lessons]
        return _Classroom(lessons, workers).run(on_games)


def _alone(lesson: Lesson, on_games: Callable[[int], None]) -> Outcome:
    steps = lesson.steps(on_games)
    try:
        work = next(steps)
        while True:
            work = steps.send([shard() for shard in work])
    except StopIteration as finished:
        outcome: Outcome = finished.value
        return outcome


class _Underway:
    def __init__(self, number: int, lesson: Lesson, on_games: Callable[[int], None]) -> None:
        self.number, self.steps = number, lesson.steps(on_games)
        self.results: list[Any] | None = None
        self.left = 0


class _Classroom:
    """Its threads are daemons, since a user's strategy may never let one go."""

    def __init__(self, lessons: Sequence[Lesson], workers: int) -> None:
        self._count, self._workers = len(lessons), workers
        self._waiting = list(enumerate(lessons))[::-1]
        self._work: SimpleQueue[tuple[_Underway, int, Callable[[], Any]] | None] = SimpleQueue()
        self._news: SimpleQueue[tuple[int, Outcome] | Exception] = SimpleQueue()
        self._games: SimpleQueue[int] = SimpleQueue()
        self._lock, self._is_closed = threading.Lock(), False

    def run(self, on_games: Callable[[int], None]) -> list[Outcome]:
        threads = [
            threading.Thread(target=self._serve, name="evenhand-coach", daemon=True) for _ in range(self._workers)
        ]
        outcomes: dict[int, Outcome] = {}
        try:
            # A second lesson fills the gaps at the end of each of the first one's updates.
            for _ in range(self._workers):
                self._begin_next()
            for thread in threads:
                thread.start()
            while len(outcomes) < self._count:
                try:
                    news = self._news.get(timeout=_WAIT)
                except Empty:
                    news = None
                on_games(sum(self._games.get() for _ in range(self._games.qsize())))
                if isinstance(news, Exception):
                    raise news
                if news:
                    outcomes[news[0]] = news[1]
                    self._begin_next()
        finally:
            self._is_closed, deadline = True, time.monotonic() + _WIND_DOWN
            for _ in threads:
                self._work.put(None)
            for thread in filter(threading.Thread.is_alive, threads):
                thread.join(max(deadline - time.monotonic(), 0))
        return [outcomes[number] for number in range(self._count)]

    def _begin_next(self) -> None:
        if self._waiting:
            self._advance(_Underway(*self._waiting.pop(), self._games.put))

    def _advance(self, lesson: _Underway) -> None:
        try:
            work = next(lesson.steps) if lesson.results is None else lesson.steps.send(lesson.results)
        except StopIteration as finished:
            self._news.put((lesson.number, finished.value))
            return
        lesson.results, lesson.left = [None] * len(work), len(work)
        for place, shard in enumerate(work):
            self._work.put((lesson, place, shard))

    def _serve(self) -> None:
        while (item := self._work.get()) is not None and not self._is_closed:
            lesson, place, shard = item
            try:
                assert lesson.results is not None
                lesson.results[place] = shard()
                with self._lock:
                    lesson.left -= 1
                    is_last = lesson.left == 0
                if is_last:
                    self._advance(lesson)
            except Exception as error:
                self._news.put(error)
                return
