"""The server's side of its workers. A lane takes one request at a time, to a process that it starts when needed."""

import asyncio
import contextlib
import os
import subprocess
import sys
from collections.abc import AsyncIterator
from typing import Any, Literal

from evenhand.sim.core.text import Text
from evenhand.sweeps.execution.ray import local
from evenhand.sweeps.execution.ray.messages import listen, send

from .messages import Cancel, End, Problem, Reply, Request, Settings

#: `queue`: each waits its turn. `newest`: a new one cancels the rest. `alone`: each has a process to itself.
Order = Literal["queue", "newest", "alone"]
#: Seconds for a queued request to be answered, or for a cancelled one to stop. Compiling cannot be cut short.
PATIENCE = 90.0
#: Seconds that a worker gets to save its work once the server is leaving, and that an idle one is kept.
LEAVING_TIME, _IDLE_TIME = 20.0, 1800.0
_GONE = object()
_STUCK = Text("Your game's code did not answer in {seconds:g} seconds. Look for a loop that never ends.")
_DIED = Text("The process that plays the games ended unexpectedly. Nothing that was saved is lost. Try again.")


class _Process:
    def __init__(self, settings: Settings) -> None:
        # The worker starts in another folder.
        cache = {"EVENHAND_CACHE": os.path.abspath(named)} if (named := os.environ.get("EVENHAND_CACHE")) else {}
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__package__}.worker import main; main()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | cache,
            **local.set_apart(),
        )
        self.inbox: asyncio.Queue[Any] = asyncio.Queue()
        self.gone = asyncio.Event()
        loop = asyncio.get_running_loop()

        def deliver(message: object) -> None:
            # The loop may have closed by the time that the last message comes.
            with contextlib.suppress(RuntimeError):
                loop.call_soon_threadsafe(self._receive, message)

        assert self._child.stdout
        listen(self._child.stdout, deliver, lambda: deliver(_GONE))
        self.send(settings)

    def _receive(self, message: object) -> None:
        self.inbox.put_nowait(message)
        if message is _GONE:
            self.gone.set()

    def send(self, message: object) -> None:
        assert self._child.stdin
        # If it has gone, the inbox says so.
        with contextlib.suppress(OSError, ValueError):
            send(self._child.stdin, message)

    async def end(self, seconds: float) -> None:
        """Gives it so long to leave by itself, and then ends it and all that it started."""
        assert self._child.stdin
        with contextlib.suppress(OSError):
            self._child.stdin.close()
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self.gone.wait(), seconds)
        if self._child.returncode is None:
            # It is waited for last: until then, its id cannot pass to another process.
            await asyncio.to_thread(local.end_family, self._child.pid)
            self._child.wait()


class Ticket:
    """One request, from when it is asked until its last reply."""

    def __init__(self, request: Request, *, is_at_once: bool) -> None:
        self.request, self.is_cancelled, self._is_at_once = request, False, is_at_once
        self.outbox: asyncio.Queue[Reply | None] = asyncio.Queue()
        #: Set while a worker has it in hand.
        self.held: tuple[_Process, asyncio.Timeout] | None = None

    def cancel(self) -> None:
        if self.held and not self.is_cancelled and not self.held[1].expired():
            process, deadline = self.held
            process.send(Cancel(self._is_at_once))
            deadline.reschedule(asyncio.get_running_loop().time() + PATIENCE)
        self.is_cancelled = True

    async def replies(self) -> AsyncIterator[Reply]:
        """If the reader goes away, as a closed tab does, the request is cancelled."""
        try:
            while (reply := await self.outbox.get()) is not None:
                yield reply
        finally:
            self.cancel()


class Lane:
    def __init__(self, settings: Settings, order: Order) -> None:
        self._settings, self._order = settings, order
        self._process: _Process | None = None
        self._turn = asyncio.Lock()
        self._open: dict[Ticket, asyncio.Task[None]] = {}
        self._retiring: asyncio.Task[None] | None = None

    def warm_up(self) -> _Process:
        """Starts its process, which takes a second or two to be ready."""
        self._process = self._process or _Process(self._settings)
        return self._process

    def ask(self, request: Request) -> Ticket:
        if self._order == "newest":
            for earlier in self._open:
                earlier.cancel()
        ticket = Ticket(request, is_at_once=self._order == "alone")
        self._open[ticket] = asyncio.create_task(self._serve(ticket))
        return ticket

    async def close(self) -> None:
        """Whatever is in hand stops as at Ctrl-C, and saves what it has."""
        for ticket in self._open:
            ticket.is_cancelled = True
        await self._end_process(LEAVING_TIME)
        await asyncio.gather(*self._open.values())

    async def _serve(self, ticket: Ticket) -> None:
        try:
            async with self._turn:
                if not ticket.is_cancelled:
                    await self._see_through(ticket)
        finally:
            del self._open[ticket]
            ticket.outbox.put_nowait(None)

    async def _see_through(self, ticket: Ticket) -> None:
        if self._retiring:
            self._retiring.cancel()
        if self._process and self._process.gone.is_set():
            await self._end_process(0)
        process = self.warm_up()
        process.send(ticket.request)
        try:
            async with asyncio.timeout(PATIENCE if self._order == "queue" else None) as deadline:
                ticket.held = process, deadline
                while not isinstance(reply := await process.inbox.get(), End) and reply is not _GONE:
                    ticket.outbox.put_nowait(reply)
        except TimeoutError:
            reply = None
        ticket.held = None
        if not isinstance(reply, End):
            ticket.outbox.put_nowait(Problem(_DIED if reply is _GONE else _STUCK.filled(seconds=PATIENCE)))
            await self._end_process(0)
        elif reply.is_spent or self._order == "alone":
            await self._end_process(LEAVING_TIME)
        else:
            self._retiring = asyncio.create_task(self._retire())

    async def _retire(self) -> None:
        await asyncio.sleep(_IDLE_TIME)
        self._retiring = None
        async with self._turn:
            await self._end_process(LEAVING_TIME)

    async def _end_process(self, seconds: float) -> None:
        process, self._process = self._process, None
        if process:
            await process.end(seconds)
