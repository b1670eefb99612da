"""Progress on stderr: one live line in a terminal, and a line now and then in a log."""

import contextlib
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import NamedTuple

from evenhand.sim.core.printable import printable
from evenhand.sim.core.text import Language, Text, as_text, joined

from .notes import remark

#: A job that is over sooner shows nothing.
_TERMINAL_DELAY, _LOG_DELAY = 0.7, 3.0
_REDRAW_EVERY, _LOG_EVERY = 0.2, 10.0
#: The speed is that of the last so many seconds of play.
_WINDOW = 20.0
#: The first tasks are small probes, and say little about the speed, and less about the time left.
_SETTLING, _SETTLING_FOR_TIME = 0.5, 2.0
_THOUSANDS, _MYRIADS = {1e12: "T", 1e9: "B", 1e6: "M"}, {1e12: "万亿", 1e8: "亿", 1e4: "万"}


class Watcher(NamedTuple):
    """Follows the progress of whatever is run inside `watched_by`, whether or not that is shown."""

    #: Is handed a job's `Progress` as it waits or plays, and may keep it to read later.
    follow: Callable[["Progress"], None]
    #: Is called several times a second while games are played. What it raises stops the job.
    check: Callable[[], None]


_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextlib.contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    """For a display other than the terminal's."""
    before = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(before)


class Progress:
    def __init__(self, expected_games: int, *, is_shown: bool, lang: Language = "en") -> None:
        self.games = 0
        self._goal, self._is_shown, self._lang = expected_games, is_shown, lang
        self._stage = self._reason = ""
        #: The games played before the present aside, which counts only its own.
        self._before = 0
        #: Games still to be trained on, and how many others each of them takes as long as.
        self._training, self._slower = 0, 1.0
        self._is_aside = False
        #: This clock stands still while no game is played, so that compiling does not count against the speed.
        self._clock, self._ticked_at, self._is_paused = 0.0, time.monotonic(), False
        self._samples = deque([(0.0, 0)])
        self._stopped = threading.Event()
        self._thread: threading.Thread | None = None
        self._has_spoken = False

    def start(self) -> None:
        if self._is_shown and self._thread is None and sys.stderr is not None:
            self._stopped.clear()
            self._thread = threading.Thread(target=self._show, name="evenhand-progress", daemon=True)
            self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        if self._thread is not None:
            self._thread.join()
            self._thread = None

    def sum_up(self, seconds: float) -> None:
        if self.games and seconds and (self._has_spoken or self._stage):
            values = {"games": self.games, "time": duration(seconds), "speed": amount(self.games / seconds)}
            self.note(Text("Played {games:,} games in {time}, at {speed} games/s.", **values))

    def note(self, text: str) -> None:
        if self._is_shown:
            remark(text, self._lang)

    def stage(self, description: str, games_left: int | None) -> None:
        self._stage = description
        if games_left is not None:
            self._goal = self.games + games_left

    @contextlib.contextmanager
    def aside(self, description: str, games: int) -> Iterator[None]:
        """Has a count and a speed of its own, since training's speed says nothing about the rest of the job."""
        stage, left, before = self._stage, max(self._goal - self.games, 0), self._before
        self._start_afresh(description, games, self.games)
        was_aside, self._is_aside = self._is_aside, True
        yield
        self._is_aside = was_aside
        self._start_afresh(stage, left, before)

    def _start_afresh(self, description: str, games_left: int, before: int) -> None:
        self._tick()
        self._samples, self._before = deque([(self._clock, self.games)]), before
        self.stage(description, games_left)

    def expect_at_least(self, games: int) -> None:
        self._goal = max(self._goal, self.games + games)

    def wait_for(self, reason: str) -> None:
        """Says what holds up play, or with no reason that nothing does."""
        self._tick()
        self._reason, self._is_paused = reason, False
        if watcher := _watcher.get():
            watcher.follow(self)

    def pause(self) -> None:
        """Stops the clock between batches, until the next `wait_for`."""
        self._tick()
        self._is_paused = True

    def expect_training(self, games: int, slower: float) -> None:
        """Adds to the time left so many games of training, each as long as `slower` others."""
        self._training, self._slower = games, slower

    def trained(self, games: int) -> None:
        """Takes games off those that `expect_training` gave."""
        self._training = max(self._training - games, 0)

    def advance(self, games: int) -> None:
        self._tick()
        self.games += games
        if games and self._clock - self._samples[-1][0] >= _REDRAW_EVERY / 2:
            self._samples.append((self._clock, self.games))
            while len(self._samples) > 2 and self._clock - self._samples[1][0] > _WINDOW:
                self._samples.popleft()
        if watcher := _watcher.get():
            watcher.check()

    @property
    def share_done(self) -> float | None:
        """Of the games in view: the whole job's, or those of an aside. None until some are played."""
        played, goal = self.games - self._before, self._goal - self._before
        return min(played / goal, 1) if played and goal else None

    def line(self) -> str:
        return self.text().say(self._lang)

    def text(self) -> Text:
        (then, games_then), (now, games_now) = self._samples[0], self._samples[-1]
        speed = (games_now - games_then) / (now - then) if now - then >= _SETTLING else 0
        parts: list[str] = []
        played, goal = self.games - self._before, self._goal - self._before
        if 0 < played < goal:
            parts.append(Text("{played} of {goal} games", played=amount(played), goal=amount(goal)))
        elif played:
            parts.append(Text("{played} games", played=amount(played)))
        if speed:
            parts.append(Text("{speed} games/s", speed=amount(speed)))
        if speed and self._goal > self.games and now - then >= _SETTLING_FOR_TIME:
            left = self._goal - self.games + (0 if self._is_aside else self._training * self._slower)
            parts.append(Text("about {time} left", time=duration(max(left / speed, 1))))
        if self._reason:
            parts.append(self._reason)
        stage = as_text(self._stage or Text("Playing"))
        if not parts:
            return stage
        details = joined(Text.verbatim(", ", "，"), parts)
        return Text("{stage}: {details}", stage=stage, details=details)

    def _tick(self) -> None:
        now = time.monotonic()
        self._clock += 0 if self._reason or self._is_paused else now - self._ticked_at
        self._ticked_at = now

    def _show(self) -> None:
        is_terminal = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        if self._stopped.wait(_TERMINAL_DELAY if is_terminal else _LOG_DELAY):
            return
        self._has_spoken = True
        if is_terminal:
            with contextlib.suppress(OSError):
                self._redraw()
            return
        self.note(self.line())
        while not self._stopped.wait(_LOG_EVERY):
            self.note(self.line())

    def _redraw(self) -> None:
        from rich.console import Console
        from rich.live import Live
        from rich.text import Text as Line

        console = Console(stderr=True, soft_wrap=True, highlight=False, markup=False, emoji=False)
        # Whatever else is printed to this terminal goes above the line. Output to a pipe is left alone.
        is_shared = sys.stdout is not None and sys.stdout.isatty()
        with Live(console=console, transient=True, auto_refresh=False, redirect_stdout=is_shared) as live:
            console.show_cursor()
            while True:
                live.update(Line(printable(self.line()), no_wrap=False), refresh=True)
                if self._stopped.wait(_REDRAW_EVERY):
                    return


def amount(number: float) -> Text:
    """A count in few characters. Chinese groups its digits in fours."""
    return Text.verbatim(_shortened(number, _THOUSANDS), _shortened(number, _MYRIADS))


def _shortened(number: float, suffixes: dict[float, str]) -> str:
    for size, suffix in suffixes.items():
        if number >= size:
            return f"{number / size:,.1f}{suffix}"
    return f"{number:,.0f}" if number >= 10 or number == int(number) else f"{number:.2g}"


def duration(seconds: float) -> Text:
    if seconds < 1:
        return Text("{count} s", count=f"{seconds:.2f}")
    minutes, seconds = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    if hours:
        return Text("{hours:,} h {minutes} min", hours=hours, minutes=minutes)
    if minutes:
        return Text("{minutes} min {seconds} s", minutes=minutes, seconds=seconds)
    return Text("{count} s", count=seconds)
