"""A real workbench on a scratch folder, to ask over HTTP or to visit in a browser."""

import html
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import parse_qsl, urlencode, urlsplit

import psutil
from places import EXAMPLES

DESKTOP, PHONE, HEIGHT = 1360, 375, 860
#: Seconds to wait for what must happen. Compiling on a busy machine is slow.
PATIENCE = 240


class Served:
    def __init__(self, process, folder, log):
        self.process, self.folder, self._log = process, folder, log
        self.first_line = process.stdout.readline().strip()
        assert self.first_line, self.stderr
        parts = urlsplit(self.first_line)
        self.port, self.token, self.origin = parts.port, dict(parse_qsl(parts.query))["token"], f"http://{parts.netloc}"

    @property
    def stderr(self):
        return os.pread(self._log.fileno(), 1_000_000, 0).decode()

    def address(self, path="/", fields=()):
        return f"{path}?{urlencode({'token': self.token} | dict(fields))}"

    @contextmanager
    def response(self, method, address, body=None, headers=()):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)) as connection:
            connection.request(method, address, body, dict(headers))
            yield connection.getresponse()

    def get(self, path="/", fields=(), status=200):
        with self.response("GET", self.address(path, fields)) as response:
            text = response.read().decode(errors="replace")
            assert response.status == status, text[-3000:]
            return text

    def ask(self, task, fields=(), body=None):
        """Every reply to a task."""
        with self.response("POST", self.address(f"/ask/{task}", fields), body) as response:
            assert response.status == 200
            return [json.loads(line) for line in response]

    def last(self, task, fields=(), kind="html"):
        replies = self.ask(task, fields)
        assert any(kind in reply for reply in replies), replies[-1:]
        return [reply[kind] for reply in replies if kind in reply][-1]

    def problems(self, path="/", fields=()):
        """The message beside each control."""
        found = re.findall(r'id="(?:problem|stray)-([^"]+)" role="alert">(.*?)</p>', self.get(path, fields), re.DOTALL)
        return {html.unescape(name): html.unescape(re.sub("<.*?>", "", message)) for name, message in found}

    def run_state(self):
        return re.search(r'id="run" data-state="(\w+)"', self.get("/results"))[1]

    def family(self):
        return psutil.Process(self.process.pid).children(recursive=True)


def with_kuhn(folder):
    """A fresh folder that holds one small game."""
    folder.mkdir()
    shutil.copy(EXAMPLES / "games/kuhn.py", folder)
    return folder


@contextmanager
def serving(folder, *, flags=("--no-browser", "--workers", "1"), environment=()):
    """It must leave no process behind, and print no traceback."""
    command = [sys.executable, "-m", "evenhand", "serve", str(folder), *flags]
    variables = {name: value for name, value in os.environ.items() if name != "RAY_ADDRESS"} | dict(environment)
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=log, text=True, env=variables, cwd=folder.parent
        ) as process,
    ):
        try:
            yield (served := Served(process, folder, log))
        finally:
            family = psutil.Process(process.pid).children(recursive=True) if process.poll() is None else []
            process.send_signal(signal.SIGTERM)
            process.wait(PATIENCE)
        assert_gone(family)
        assert "Traceback" not in served.stderr, served.stderr


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


def assert_gone(processes):
    def is_gone(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    until(lambda: all(map(is_gone, processes)))


@contextmanager
def visiting(browser, served, path="/", fields=(), width=DESKTOP):
    """A page that must log no error, ask for nothing from outside, and fit its window."""
    with browser.new_context(viewport={"width": width, "height": HEIGHT}) as context:
        page, faults = context.new_page(), []
        page.set_default_timeout(1000 * PATIENCE)
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        context.on(
            "request", lambda asked: asked.url.startswith((f"{served.origin}/", "data:")) or faults.append(asked.url)
        )
        page.goto(served.origin + served.address(path, fields))
        yield settled(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert faults == [], faults


def field(page, name):
    return page.locator(f'[id="field-{name}"]')


def downloaded(page, label):
    """The name and the path of what a link saves."""
    with page.expect_download() as download:
        page.get_by_role("link", name=label).first.click()
    return download.value.suggested_filename, download.value.path()


def settled(page, region=None):
    """Waits until the page is drawn for its address, and any `region` has had its last reply."""
    page.wait_for_selector("body[data-drawn]")
    if region:
        page.wait_for_selector(f"#{region}:is([data-state=done], [data-state=failed])", state="attached")
    return page
