"""Loading a user's own Python file, without letting it shadow or be shadowed by any module."""

import ast
import os
import re
from collections.abc import Collection
from pathlib import Path
from types import ModuleType
from typing import TypeVar

from evenhand.sim.authoring.plugin import Plugin, is_ours
from evenhand.sim.backends.blame import users_place
from evenhand.sim.backends.containment import contained
from evenhand.sim.backends.source import statements_at
from evenhand.sim.core.errors import InputError, PluginError, did_you_mean
from evenhand.sim.core.text import Text, as_text

from .toml_file import placed
from .user_classes import check_methods, stored_by
from .user_modules import module_of

P = TypeVar("P", bound=Plugin)
#: Where set, no file outside it may be named.
_bounds: Path | None = None


def keep_inside(folder: Path) -> None:
    """From now on this process refuses any path of a user's that leads out of `folder`, by a link or otherwise."""
    global _bounds
    _bounds = folder.resolve()


def is_within_bounds(path: Path) -> bool:
    """Whether `keep_inside` allows it."""
    return _bounds is None or Path(os.path.realpath(path)).is_relative_to(_bounds)


def user_path(typed: str, folder: Path) -> Path:
    """A path as typed, from `folder`. One written on Windows finds its file elsewhere too."""
    if "\0" in typed:
        raise InputError(Text("{typed!r} is not a path. Check for stray characters.", typed=typed))
    if re.search(r"[\a-\r]", typed) and not os.path.exists(folder / typed):
        raise InputError(
            Text("{typed!r} has a `\\` that was read as an escape. Write `/` between folders.", typed=typed)
        )
    path, slashed = (folder / os.path.expanduser(spelling) for spelling in (typed, typed.replace("\\", "/")))
    path = slashed if not os.path.exists(path) and os.path.exists(slashed) else path
    if not is_within_bounds(path):
        problem = Text(
            "{path} is outside the workbench's folder. Move it in, or serve a folder that holds it.", path=path
        )
        raise InputError(problem)
    return path


def load_module(path: Path) -> ModuleType:
    """The same module each time, until the file or one that it imports is edited."""
    try:
        source = path.read_bytes()
    except OSError as error:
        problem = Text("{path}: cannot read this file ({reason}). Check the path.", path=path, reason=error.strerror)
        raise InputError(problem) from None
    try:
        with contained():
            return module_of(path, source)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise PluginError(_explain(path, error)) from None


def _explain(path: Path, error: BaseException) -> Text:
    """At the last line of a user's that the error came through, which may be in a file that `path` imports."""
    if isinstance(error, SyntaxError):
        return placed(as_text(f"{error.msg}."), error.filename or path, error.lineno or 1)
    file, line = users_place(error) or (str(path), 1)
    if isinstance(error, SystemExit):
        problem = Text(
            "this line ends the program as the file is loaded, so no game would be played. "
            'Put it under `if __name__ == "__main__":`.'
        )
        return placed(problem, file, line)
    reason = error if isinstance(error, InputError) else as_text(f"{type(error).__name__}: {error}")
    return placed(reason, file, _declaring_line(file, line, error))


def _declaring_line(path: str, line: int, error: BaseException) -> int:
    """What a class declares is checked as the class is made, so Python blames its first line. The error names more."""
    named = re.search(r"`(?:\w+\.)?(\w+)`", str(error))
    classes = [one for one in statements_at(path, line) if isinstance(one, ast.ClassDef)]
    for member in classes[0].body if classes else ():
        if named and named[1] in stored_by(member):
            return member.lineno
    return line


def classes_in(path: Path, interface: type[P]) -> dict[str, type[P]]:
    """The file's own subclasses of `interface`."""
    members = vars(load_module(path)).items()
    return {n: c for n, c in members if isinstance(c, type) and issubclass(c, interface) and not is_ours(c)}


def load_class(path: Path, name: str, interface: type[P], also_asked: Collection[str] = ()) -> type[P]:
    found = classes_in(path, interface)
    if name not in found:
        example = Text("Write `class {name}(evenhand.{interface}):`.", name=name, interface=interface.__name__)
        hint = did_you_mean(name, found) if found else example
        problem = Text(
            "{path} has no {interface} called `{name}`. {hint}",
            path=path,
            interface=interface.__name__,
            name=name,
            hint=hint,
        )
        raise InputError(problem)
    check_methods(found[name], interface, also_asked)
    return found[name]
