"""A subcommand's flags, read from the signatures of its function and of its printer in `output`."""

import importlib
import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import UnionType
from typing import Annotated, Any, Self, Union, get_args, get_origin

from evenhand.commands.arguments import Flag
from evenhand.sim.core.text import Language, Text
from evenhand.sim.core.values import read_language

from . import output


@dataclass(frozen=True)
class CliArgument:
    """One argument of a function, as the command line takes it."""

    parameter: inspect.Parameter
    flag: Flag

    @property
    def name(self) -> str:
        return self.parameter.name

    @property
    def names(self) -> tuple[str, ...]:
        return self.flag.names or (f"--{self.name.replace('_', '-')}",)

    @property
    def is_positional(self) -> bool:
        return self.parameter.kind is not inspect.Parameter.KEYWORD_ONLY

    @property
    def is_repeatable(self) -> bool:
        return self.takes(Sequence) or self.takes(list)

    @property
    def is_required(self) -> bool:
        return self.parameter.default is inspect.Parameter.empty and not self.is_repeatable

    @property
    def label(self) -> str:
        """How the help writes it."""
        metavar = self.flag.metavar
        if not self.is_positional:
            return f"{', '.join(self.names)} {metavar}".strip()
        if self.is_repeatable:
            return f"[{metavar} ...]"
        return metavar if self.is_required else f"[{metavar}]"

    def takes(self, kind: object) -> bool:
        hint = get_args(self.parameter.annotation)[0]
        members = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
        return any(kind in (member, get_origin(member)) for member in members)


@dataclass(frozen=True)
class Command:
    name: str
    function: Callable[..., Any]
    printer: Callable[..., int]

    @classmethod
    def named(cls, name: str) -> Self:
        return cls(name, getattr(importlib.import_module(f"evenhand.commands.{name}"), name), vars(output)[name])

    @property
    def summary(self) -> Text:
        """The first paragraph of the function's docstring, which the catalogue holds like any other message."""
        paragraph = (inspect.getdoc(self.function) or "").partition("\n\n")[0]
        message = " ".join(paragraph.split())
        return Text(message or self.name)

    @property
    def options(self) -> list[CliArgument]:
        return list((_options_of(self.function) | _options_of(self.printer)).values())

    def language(self, given: dict[str, Any]) -> Language:
        """That of `--lang`, or else of the study that is named first."""
        if "lang" in given or "study" not in given:
            return read_language(given.get("lang"))
        from evenhand.sweeps.config.study_file import language_of

        return language_of(given["study"] if isinstance(given["study"], str) else given["study"][0])

    def run(self, given: dict[str, Any], lang: Language) -> int:
        """Hands the printer its own flags, and a call of the function with the rest."""
        own = _options_of(self.printer)
        arguments = {name: value for name, value in given.items() if name not in own}
        if "progress" in inspect.signature(self.function).parameters:
            arguments["progress"] = True
        call = output.Call(self.function, arguments, lang)
        return self.printer(call, **{name: value for name, value in given.items() if name in own})


def _options_of(function: Callable[..., Any]) -> dict[str, CliArgument]:
    return {
        name: CliArgument(parameter, get_args(parameter.annotation)[1])
        for name, parameter in inspect.signature(function).parameters.items()
        if get_origin(parameter.annotation) is Annotated
    }
