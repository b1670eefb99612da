"""What a task works with: its request, the folder, the templates, and somewhere to play."""

import functools
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import jinja2

from evenhand.reports.document import in_language
from evenhand.reports.render import html
from evenhand.sim.core.errors import InputError
from evenhand.sim.core.game import Match
from evenhand.sim.core.text import Text, as_text
from evenhand.sweeps.execution.progress import Watcher, watched_by
from evenhand.sweeps.execution.runner import Runner
from evenhand.sweeps.train.expert import experts_in, games_to_train, make_ready

from .folder import Folder
from .form import Form, language_of
from .messages import Fragment, Page, Reply, Request, Settings

_HERE = Path(__file__).parent
#: These belong to one page or one click, and are not carried along to the next page.
_PASSING = ("playing", "saved", "expert", "at", "move", "study", "result", "download", "name", "kind")


class Bench(ExitStack):
    """What a worker keeps from one request to the next."""

    def __init__(self, settings: Settings, watcher: Watcher, unfollow: Callable[[], None]) -> None:
        super().__init__()
        self.settings, self._watcher, self._unfollow = settings, watcher, unfollow

    @functools.cached_property
    def runner(self) -> Runner:
        """For many small batches. It stays on a cluster, since joining one takes seconds."""
        return self.enter_context(Runner(workers=self.settings.workers, address=self.settings.ray, is_interactive=True))

    @contextmanager
    def showing_progress(self) -> Iterator[None]:
        """Whatever is played inside reports how it is getting on, and can be cancelled."""
        with watched_by(self._watcher):
            yield
        self._unfollow()

    def prepare(self, matches: Sequence[Match]) -> None:
        """Compiles the matches, and trains any expert in them that this machine does not have yet."""
        with self.showing_progress():
            with Runner(stays_here=True) as here:
                here.stage(Text("Getting the game ready"))
                here.expect(matches, 0)
            if games_to_train(matches):
                with Runner(workers=self.settings.workers, address=self.settings.ray) as runner:
                    make_ready(runner, experts_in(matches).values())


class Visit:
    """One request."""

    def __init__(self, bench: Bench, request: Request) -> None:
        self.bench, self.request = bench, request
        self.form, self.folder = Form(request.fields), Folder()
        self.lang = language_of(request.fields, bench.settings.lang)

    @property
    def where_to_play(self) -> dict[str, Any]:
        """For a command's function."""
        return {"workers": self.bench.settings.workers, "ray": self.bench.settings.ray}

    def link(self, path: str, drops: Sequence[str] = (), /, **more: object) -> str:
        """The address of another page, with the token and the present state, less fields that start like `drops`."""
        fields = self.form.fields
        kept = {name: fields[name] for name in fields if name not in _PASSING and not name.startswith(tuple(drops))}
        return f"{path}?{urlencode(kept | more)}"

    def page(self, template: str, /, *, status: int = 200, **context: object) -> Page:
        own = {"page": template, "folder_name": self.bench.settings.folder.name, "run": self.request.run}
        text = self._rendered(f"{template}.html", own | context, _page_parts())
        return Page(text.encode(errors="replace"), status=status)

    def fragment(self, template: str, /, **context: object) -> Fragment:
        return Fragment(self._rendered(f"{template}.html", context, {}))

    def _rendered(self, template: str, context: dict[str, object], parts: dict[str, Any]) -> str:
        said = {name: in_language(value, self.lang) for name, value in context.items()}
        problems = {name: as_text(problem).say(self.lang) for name, problem in self.form.problems.items()}
        shared = html.speaking(self.lang) | {"link": self.link, "problems": problems}
        return _environment().get_template(template).render(shared | parts | said)


def as_page(draw: Callable[[Visit], Page]) -> Callable[[Visit], Iterator[Reply]]:
    """Makes a task of a function that draws a page or a download. Bad input gets a page that says what is wrong."""

    @functools.wraps(draw)
    def task(visit: Visit) -> Iterator[Reply]:
        try:
            yield draw(visit)
        except InputError as error:
            yield visit.page("refusal", status=400, message=as_text(error.args[0]))

    return task


@functools.cache
def _environment() -> jinja2.Environment:
    reports = html.environment()
    assert reports.loader
    return reports.overlay(loader=jinja2.ChoiceLoader([jinja2.FileSystemLoader(_HERE / "templates"), reports.loader]))


@functools.cache
def _page_parts() -> dict[str, Any]:
    style, *scripts = (
        (_HERE / "assets" / name).read_text("utf-8")
        for name in ("workbench.css", "morph.js", "seat.js", "workbench.js")
    )
    return html.page_parts([style], [*map(html.asset, html.BLOCK_SCRIPTS), *scripts])
