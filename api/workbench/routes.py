"""The server's routes. Each hands the address's fields to a worker, and relays what comes back."""

import asyncio
import json
from collections.abc import AsyncIterator, Mapping
from dataclasses import replace
from urllib.parse import quote, urlencode

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request as HttpRequest
from starlette.responses import PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route

from evenhand.sim.core.text import Language, Text, as_text

from .form import language_of
from .lanes import Lane, Ticket
from .messages import Fragment, Go, Page, Problem, Reply, Request, Run, Saved, Settings, Started, Status

#: Only a playtest sheet has a body.
MOST_UPLOAD_BYTES = 5_000_000
#: Each page or download, and the task that makes it.
PAGES = {
    **{"/": "what_if_page", "/tune": "tune_page", "/play": "play_page", "/results": "results_page"},
    **{"/review": "review_page", "/report": "report", "/against": "against", "/rules.toml": "rules_file"},
    **{"/sheet": "blank_sheet", "/saved": "saved_game"},
}
#: The tasks that fill a part of a page, and the lane of each. Those of one lane cancel each other, so two parts of one
#: page never share a lane.
QUESTIONS = {
    **{"figures": "what_if", "estimate": "estimate", "playtest": "playtest"},
    **dict.fromkeys(("sit_down", "table", "leave", "review"), "table"),
}
RUNS = ("sweep", "exploit", "audit", "compare")
_BUSY = Text("Another run is going. Stop it under Results, or wait until it is done.")


class Workbench:
    """The application, with its workers."""

    def __init__(self, settings: Settings) -> None:
        self._lang = settings.lang
        self._lanes = {name: Lane(settings, "newest") for name in QUESTIONS.values()}
        self._lanes |= {"desk": Lane(settings, "queue"), "run": Lane(settings, "alone")}
        self._run: Run | None = None
        self._running: tuple[Ticket, asyncio.Task[None]] | None = None
        routes = [Route(path, self._page) for path in PAGES]
        routes.append(Route("/ask/{task}", self._ask, methods=["POST"]))
        self.app = Starlette(routes=routes, max_body_size=MOST_UPLOAD_BYTES)

    def warm_up(self) -> None:
        """Starts the workers that the first page needs."""
        for name in ("desk", "what_if"):
            self._lanes[name].warm_up()

    async def close(self) -> None:
        await asyncio.gather(*(lane.close() for lane in self._lanes.values()))

    async def _page(self, http: HttpRequest) -> Response:
        fields = dict(http.query_params)
        if http.scope["path"] == "/play":
            self._lanes["table"].warm_up()
        ticket = self._lanes["desk"].ask(
            Request(PAGES[http.scope["path"]], fields, run=self._run and replace(self._run))
        )
        for reply in [reply async for reply in ticket.replies()]:
            if isinstance(reply, Page):
                saving = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(reply.filename)}"}
                return Response(reply.content, reply.status, saving if reply.filename else {}, reply.media_type)
            if isinstance(reply, Problem):
                return PlainTextResponse(reply.message.say(self._language(fields)), 500)
        raise HTTPException(503)

    async def _ask(self, http: HttpRequest) -> Response:
        task, fields, upload = http.path_params["task"], dict(http.query_params), await http.body()
        if task in QUESTIONS:
            replies = self._lanes[QUESTIONS[task]].ask(Request(task, fields, upload)).replies()
        elif task in (*RUNS, "stop", "resume"):
            replies = _only(self._steer(task, fields))
        else:
            raise HTTPException(404)
        return StreamingResponse(_as_lines(replies, self._language(fields)), media_type="application/x-ndjson")

    def _steer(self, task: str, fields: Mapping[str, str]) -> Reply:
        """Starts, stops or resumes the run, and sends the browser to watch it."""
        run = self._run
        if task == "stop":
            if run and run.is_going and self._running:
                run.state = "stopping"
                self._running[0].cancel()
        elif run and run.is_going:
            return Problem(_BUSY)
        elif task in RUNS:
            self._start(Run(task, fields))
        elif run:
            self._start(Run(run.task, run.fields, title=run.title))
        kept = {name: value for name, value in fields.items() if name != "study"}
        return Go(f"/results?{urlencode(kept)}")

    def _start(self, run: Run) -> None:
        ticket = self._lanes["run"].ask(Request(run.task, run.fields))
        self._run, self._running = run, (ticket, asyncio.create_task(_follow(ticket, run)))

    def _language(self, fields: Mapping[str, str]) -> Language:
        return language_of(fields, self._lang)


async def _follow(ticket: Ticket, run: Run) -> None:
    problem = None
    async for reply in ticket.replies():
        match reply:
            case Started(title):
                run.title = title
            case Status(line, share_done):
                run.line, run.share_done = line, share_done
            case Saved(result):
                run.result = result
            case Problem(message):
                problem = message
    run.state = "done" if run.result else "stopped" if run.state == "stopping" else "failed"
    run.line = problem if problem and run.state == "failed" else ""


async def _only(reply: Reply) -> AsyncIterator[Reply]:
    yield reply


async def _as_lines(replies: AsyncIterator[Reply], lang: Language) -> AsyncIterator[str]:
    """Each reply as a line of JSON."""
    async for reply in replies:
        match reply:
            case Fragment(html):
                line: dict[str, object] = {"html": html}
            case Status(text, share_done):
                line = {"status": as_text(text).say(lang), "done": share_done}
            case Go(address):
                line = {"go": address}
            case Problem(message):
                line = {"problem": message.say(lang)}
            case _:
                continue
        yield json.dumps(line) + "\n"
