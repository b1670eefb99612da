"""What `--help` prints. The overview imports no command, and no library: it has to be instant."""

import re
import shutil
from collections.abc import Mapping
from typing import TYPE_CHECKING

from evenhand.sim.core.text import Language, Text

if TYPE_CHECKING:
    from .signature import Command

#: Each is a function in `commands`, and one of the same name in `output`.
COMMANDS = {
    "rules": Text("list a game's parameters, strategies and metrics"),
    "play": Text("play many games and print the metrics"),
    "replay": Text("tell one game in plain words"),
    "sweep": Text("tune a study's rules toward its targets, and write a report"),
    "exploit": Text("search for the strongest way to play a study's rules"),
    "examine": Text("ask whether the choices are real, the result stays in doubt and skill pays"),
    "train": Text("train a player: a best response to others, or an all-round expert"),
    "solve": Text("work out a small game's exact value, and how far a player is from perfect"),
    "compare": Text("play rule variants on the same deals, or audit every optional rule"),
    "atlas": Text("audit every preset and search it for exploits, in one linked set of reports"),
    "playtest": Text("compare a sheet of real games with the simulation, or write a blank one"),
    "report": Text("draw a report again from saved results"),
    "check": Text("compare balance metrics with a baseline, for CI; or look for slips in a game of your own"),
    "init": Text("write a commented study, or a balance gate"),
    "serve": Text("open the workbench in a browser: try rules, tune them and play"),
}
_HELP_FLAG = {"-h, --help": Text("show this help")}
_NARROWEST = 30
#: A word or one Chinese character, with the marks that must stay on its line.
_WORD = re.compile(r"\s*（?(?:[!-~]+|\S)[，。：；、）]*")


def overview(lang: Language) -> str:
    flags = {
        "--version": Text("print the version"),
        "--completion SHELL": Text("print a completion script for bash, zsh or fish"),
    }
    about = Text("Measures and tunes the balance of card games.")
    return _page("COMMAND ...", about, [COMMANDS, flags | _HELP_FLAG], lang)


def command_help(command: "Command", lang: Language) -> str:
    positional = {option.label: option.flag.help for option in command.options if option.is_positional}
    flags = {option.label: option.flag.help for option in command.options if not option.is_positional}
    return _page(
        " ".join([command.name, *positional, "[FLAGS]"]), command.summary, [positional, flags | _HELP_FLAG], lang
    )


def docstring_messages() -> list[str]:
    """The messages that Babel cannot extract: the first paragraph of each command's docstring."""
    from .signature import Command

    return [Command.named(name).summary.en for name in COMMANDS]


def _page(usage: str, about: Text, lists: list[Mapping[str, Text]], lang: Language) -> str:
    width = shutil.get_terminal_size().columns - 2
    indent = 4 + max(len(label) for entries in lists for label in entries)
    parts = [Text("usage: evenhand {usage}", usage=usage).say(lang), "\n".join(_wrapped(about.say(lang), width))]
    for entries in lists:
        lines = []
        for label, meaning in entries.items():
            first, *more = _wrapped(meaning.say(lang), width - indent)
            lines += [f"  {label}".ljust(indent) + first, *(" " * indent + line for line in more)]
        parts.append("\n".join(lines))
    return "\n\n".join(parts)


def _wrapped(text: str, width: int) -> list[str]:
    """`textwrap` would neither break between Chinese characters nor know that each fills two columns."""
    lines = [""]
    for word in _WORD.findall(text):
        if lines[-1] and sum(1 if char.isascii() else 2 for char in lines[-1] + word) > max(width, _NARROWEST):
            lines.append(word.lstrip())
        else:
            lines[-1] += word
    return lines
