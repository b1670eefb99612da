"""`evenhand serve`: the workbench, in a browser."""

from typing import Annotated

from evenhand.sim.core.text import Text
from evenhand.sim.core.values import read_argument, read_language

from . import arguments as arg
from .arguments import File, Flag

_LAST_PORT = 65_535
_FOLDER = Flag(
    Text("the folder of your games, studies and results; it is made if need be (default: this one)"), "FOLDER"
)
_PORT = Flag(Text("the port to listen on, on this machine only (default: any that is free)"), "N")
_NO_BROWSER = Flag(Text("only print the address, and open no browser"))


def serve(
    folder: Annotated[File, _FOLDER] = ".",
    *,
    port: Annotated[int | None, _PORT] = None,
    no_browser: Annotated[bool, _NO_BROWSER] = False,
    lang: arg.Lang = "en",
    workers: arg.Workers = None,
    ray: arg.Ray = None,
) -> None:
    """Opens a workbench in the browser, to try other rules, tune them, and play the game yourself.

    It prints its address, which holds the token that lets a browser in, and returns once Ctrl-C has stopped it.
    """
    # Not at the top, where it would make `--help` wait for the server's libraries.
    from evenhand.workbench.server import run_server, settings_for

    settings = settings_for(folder, read_language(lang), workers, ray)
    run_server(settings, read_argument("port", port, 0, _LAST_PORT) or 0, opens_browser=not no_browser)
