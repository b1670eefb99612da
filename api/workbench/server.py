"""Starting the workbench, and stopping it with all that it started."""

import asyncio
import contextlib
import errno
import os
import socket
import threading
import webbrowser
from pathlib import Path

import uvicorn

from evenhand.sim.core.errors import InputError
from evenhand.sim.core.text import Language, Text
from evenhand.sweeps.execution.notes import remark
from evenhand.sweeps.execution.runner import Runner
from evenhand.sweeps.results.writing import writing_to

from .guard import LOOPBACK, Guard
from .messages import Settings
from .routes import Workbench


def settings_for(folder: str | os.PathLike[str], lang: Language, workers: int | None, ray: str | None) -> Settings:
    """Refuses a bad folder, count of workers or cluster now, before any page has to."""
    with Runner(workers=workers, address=ray, lang=lang):
        path = Path(folder).expanduser()
    if os.path.lexists(path) and not path.is_dir():
        raise InputError(Text("{path} is a file. Name the folder that holds it.", path=path))
    with writing_to(path):
        path.mkdir(parents=True, exist_ok=True)
    return Settings(path.resolve(), lang, workers, ray)


def run_server(settings: Settings, port: int, *, opens_browser: bool) -> None:
    """Serves until Ctrl-C. Port 0 is any that is free."""
    with _listening(port) as listener, contextlib.suppress(KeyboardInterrupt):
        asyncio.run(_serve(settings, listener, opens_browser))


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        problem = Text(
            "Cannot listen on port {port} ({reason}). Name another with `--port`, or leave that out.",
            port=port,
            reason=os.strerror(error.errno or errno.EINVAL),
        )
        raise InputError(problem) from None


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, workbench: Workbench) -> None:
        super().__init__(config)
        self._workbench = workbench

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Uvicorn waits for the open requests, and those wait for the workers."""
        for server in self.servers:
            server.close()
        await self._workbench.close()
        await super().shutdown(sockets)


async def _serve(settings: Settings, listener: socket.socket, opens_browser: bool) -> None:
    workbench = Workbench(settings)
    guard = Guard(workbench.app, listener.getsockname()[1], settings.lang)
    config = uvicorn.Config(
        guard,
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=2,
    )
    print(guard.address, flush=True)
    remark(Text("The workbench is open on {folder}. Ctrl-C stops it.", folder=settings.folder), settings.lang)
    workbench.warm_up()
    if opens_browser:
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=(guard.invitation(),), daemon=True).start()
    try:
        await _Server(config, workbench).serve([listener])
    finally:
        await workbench.close()
