"""Reading a command line with Cyclopts, and completing one. Values stay text, which the functions read as typed."""

import inspect
import math
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import App, CycloptsError, MissingArgumentError, Parameter, UnknownOptionError

from evenhand.sim.core.errors import InputError, did_you_mean
from evenhand.sim.core.text import Text, sentences
from evenhand.sim.core.values import read_count

from .help import COMMANDS
from .signature import CliArgument, Command

SHELLS: tuple[Literal["bash", "zsh", "fish"], ...] = ("bash", "zsh", "fish")
_DASHES = "-—–"
# A repeated flag takes its last value, a switch has no `--no-` twin, and no value is taken for JSON.
_PLAIN = Parameter(allow_repeating=True, negative=(), json_list=False)


def parse(command: Command, words: list[str]) -> dict[str, Any]:
    """The arguments that `words` give, by their names in Python."""
    try:
        return _parse(command, words)
    except InputError as error:
        see = Text("See `evenhand {command} --help`.", command=command.name)
        raise InputError(sentences(error.args[0], see)) from None


def completion_script(shell: str) -> str:
    app = App("evenhand", default_parameter=_PLAIN)
    for name, purpose in COMMANDS.items():
        app.command(_as_function(Command.named(name), _completed_type), name=name, help=purpose.en, version_flags=())
    for known in SHELLS:
        if shell == known:
            return app.generate_completion(shell=known)
    raise InputError(Text("`--completion` needs the name of a shell. {hint}", hint=did_you_mean(shell, SHELLS)))


def _parse(command: Command, words: list[str]) -> dict[str, Any]:
    function = _as_function(command, lambda option: str)
    app = App(command.name, default_command=function, default_parameter=_PLAIN, help_flags=(), version_flags=())
    try:
        _, bound, strays, _ = app.parse_known_args(words)
    except UnknownOptionError as error:
        raise InputError(_about_strays(command, [error.token.keyword or error.token.value])) from None
    except MissingArgumentError as error:
        raise InputError(Text("`{flag}` needs a value.", flag=error.keyword)) from None
    except CycloptsError as error:
        raise InputError(Text("The flags cannot be read: {error}", error=str(error))) from None
    if strays:
        raise InputError(_about_strays(command, strays))
    given = {}
    for option in command.options:
        if (value := bound.arguments.get(option.name, ())) != ():
            given[option.name] = _whole(option, value) if option.takes(int) else value
        elif option.is_required:
            raise InputError(Text("the following arguments are required: {name}.", name=option.label))
    return given


def _as_function(command: Command, value_type: Callable[[CliArgument], Any]) -> Callable[..., None]:
    """Cyclopts reads a function's signature, so this gives it one in which every argument is as a shell gives it."""

    def function() -> None: ...

    parameters = [_as_parameter(option, value_type(option)) for option in command.options]
    function.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    function.__dict__["__signature__"] = inspect.Signature(parameters)
    return function


def _as_parameter(option: CliArgument, value_type: Any) -> inspect.Parameter:
    if option.is_positional:
        hint: Any = Annotated[value_type, Parameter(help=option.flag.help.en)]
        if option.is_repeatable:
            return inspect.Parameter(option.name, inspect.Parameter.VAR_POSITIONAL, annotation=hint)
        return inspect.Parameter(option.name, inspect.Parameter.POSITIONAL_ONLY, default=None, annotation=hint)
    if option.takes(bool):
        value_type = bool
    elif option.is_repeatable:
        value_type = list[value_type]
    hint = Annotated[value_type, Parameter(option.names, help=option.flag.help.en)]
    return inspect.Parameter(option.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=hint)


def _completed_type(option: CliArgument) -> Any:
    if option.flag.choices:
        return Literal[option.flag.choices]
    return Path if option.takes(PathLike) else str


def _whole(option: CliArgument, text: str) -> int:
    """The function checks its range."""
    try:
        return read_count(text, -math.inf, math.inf)
    except InputError as error:
        raise InputError(Text("argument {flag}: {error}", flag=option.names[0], error=error)) from None


def _about_strays(command: Command, strays: list[str]) -> Text:
    flags = [name for option in command.options if not option.is_positional for name in option.names]
    for word in strays:
        if word.startswith(tuple(_DASHES)):
            flag = word.partition("=")[0]
            hint = did_you_mean(f"--{flag.lstrip(_DASHES)}", flags)
            return Text("`{flag}` is not one of its flags. {hint}", flag=flag, hint=hint)
    word = strays[0]
    if "--set" in flags and "=" in word and ":" not in word:
        return Text("`{word}` follows no flag. Did you mean `--set {word}`?", word=word)
    return Text(
        "`{word}` follows no flag. A flag takes one value: repeat it for more, and quote a value with spaces.",
        word=word,
    )
