"""A worker process: it does one request at a time, and leaves when the server does, however that went."""

import _thread
import contextlib
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from functools import partial
from queue import Empty, SimpleQueue
from typing import IO, Any

from evenhand.sim.core.errors import EvenhandError, PluginError
from evenhand.sweeps.config.user_files import keep_inside
from evenhand.sweeps.execution.failures import explained, wants_tracebacks
from evenhand.sweeps.execution.progress import Progress, Watcher
from evenhand.sweeps.execution.ray import local
from evenhand.sweeps.execution.ray.messages import listen, send
from evenhand.sweeps.results.wording import per_language

from .lanes import LEAVING_TIME
from .messages import Cancel, End, Problem, Request, Settings, Status

#: Seconds between reports of progress. A shorter wait is not worth a word.
_REPORT_EVERY = 0.5
#: In short waits, since an interruption from another thread is heard only between them.
_WAIT = 0.2


class Cancelled(BaseException):
    """A newer request has taken this one's place, or nobody is listening any more."""


def main() -> None:
    """Hears the server on standard input, and answers on standard output."""
    from_server, to_server = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What a user's code prints goes to the terminal, and not to the server.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt, EOFError, BrokenPipeError):
        settings: Settings = pickle.load(from_server)
        os.chdir(settings.folder)
        keep_inside(settings.folder)
        _Worker(settings, to_server).serve(from_server)


class _Worker:
    def __init__(self, settings: Settings, to_server: IO[bytes]) -> None:
        self._settings, self._to_server, self._sending = settings, to_server, threading.Lock()
        self._requests: SimpleQueue[Request] = SimpleQueue()
        self._is_cancelled = self._is_interrupted = False
        #: That of the job in hand, and since when it has been followed.
        self._progress: tuple[Progress, float] | None = None

    def serve(self, from_server: IO[bytes]) -> None:
        listen(from_server, self._hear, self._leave)
        threading.Thread(target=self._report, name="evenhand-reporter", daemon=True).start()
        # These take a second to import, and by now the server's leaving would be noticed.
        from .tasks import TASKS
        from .visit import Bench, Visit

        with Bench(self._settings, Watcher(self._follow, self._check), self._unfollow) as bench:
            while not self._is_interrupted:
                with contextlib.suppress(Empty):
                    request = self._requests.get(timeout=_WAIT)
                    self._do(TASKS[request.task], Visit(bench, request))

    def _do(self, task: Any, visit: Any) -> None:
        is_spent = False
        try:
            for reply in task(visit):
                self._send(reply)
                self._check()
        except Cancelled:
            pass
        except KeyboardInterrupt:
            is_spent = self._is_interrupted = True
        except (Exception, SystemExit) as error:
            if wants_tracebacks():
                traceback.print_exc(file=sys.stderr)
            is_spent = isinstance(error, PluginError) or not isinstance(error, EvenhandError)
            self._send(Problem(per_language(partial(explained, error))))
        self._unfollow()
        self._send(End(is_spent))

    def _hear(self, message: object) -> None:
        if isinstance(message, Request):
            self._is_cancelled = False
            self._requests.put(message)
        elif isinstance(message, Cancel) and message.is_at_once:
            self._interrupt()
        else:
            self._is_cancelled = True

    def _interrupt(self) -> None:
        """Only once, since a second Ctrl-C gives up on saving."""
        if not self._is_interrupted:
            self._is_interrupted = True
            _thread.interrupt_main()

    def _leave(self) -> None:
        """A server that was killed cannot clear up, so its workers do."""
        self._interrupt()
        time.sleep(LEAVING_TIME)
        local.end_family(os.getpid())
        os._exit(1)

    def _check(self) -> None:
        if self._is_cancelled:
            raise Cancelled

    def _follow(self, progress: Progress) -> None:
        self._progress = progress, self._progress[1] if self._progress else time.monotonic()

    def _unfollow(self) -> None:
        with self._sending:
            self._progress = None

    def _report(self) -> None:
        while True:
            time.sleep(_REPORT_EVERY)
            with self._sending, contextlib.suppress(OSError):
                if (followed := self._progress) and time.monotonic() - followed[1] >= _REPORT_EVERY:
                    send(self._to_server, Status(per_language(followed[0].text().say), followed[0].share_done))

    def _send(self, reply: object) -> None:
        with self._sending:
            send(self._to_server, reply)
