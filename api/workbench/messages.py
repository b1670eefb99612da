"""What the server and its workers say to each other."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from evenhand.sim.core.text import Language, Text


class Settings(NamedTuple):
    """What the workbench was started with. A worker is told this first."""

    folder: Path
    lang: Language
    workers: int | None
    ray: str | None


@dataclass
class Run:
    """The one long job, such as a sweep, which goes on whether or not a page is open."""

    task: str
    fields: Mapping[str, str]
    state: Literal["running", "stopping", "stopped", "failed", "done"] = "running"
    title: str = ""
    #: What it is doing, or why it failed.
    line: str = ""
    share_done: float | None = None
    #: Its result folder, once it is done.
    result: str = ""

    @property
    def is_going(self) -> bool:
        return self.state in ("running", "stopping")


class Request(NamedTuple):
    task: str
    #: The address's query.
    fields: Mapping[str, str]
    upload: bytes = b""
    run: Run | None = None


class Cancel(NamedTuple):
    """Gives up the request in hand: at its next safe point, or at once, as Ctrl-C would."""

    is_at_once: bool


class Page(NamedTuple):
    """A whole page or, with a `filename`, a download."""

    content: bytes
    media_type: str = "text/html"
    filename: str = ""
    status: int = 200


class Fragment(NamedTuple):
    """New markup for the part of the page that asked."""

    html: str


class Status(NamedTuple):
    line: Text
    share_done: float | None = None


class Go(NamedTuple):
    """Sends the browser to another page."""

    address: str


class Started(NamedTuple):
    title: Text


class Saved(NamedTuple):
    #: A result folder.
    result: str


class Problem(NamedTuple):
    message: Text


class End(NamedTuple):
    """The last reply to each request."""

    #: After a fault in a user's code, a thread may spin for as long as the process lasts.
    is_spent: bool = False


Reply = Page | Fragment | Status | Go | Started | Saved | Problem
