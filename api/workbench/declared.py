"""The classes that a folder's Python files declare, found by reading them. No file is run until it is picked."""

import ast
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import evenhand

#: What a user's game extends.
GAME = "Game"
_MOST_BYTES = 1_000_000
_PACKAGE = "evenhand"


@dataclass(frozen=True)
class Declared:
    """A class at the top of a file."""

    name: str
    #: The first line of its docstring.
    about: str
    #: What it extends of Evenhand's: a public name, `Kuhn.Strategy`, or `strategy:GAME` for a built-in strategy.
    roots: frozenset[str]
    #: What else it extends: each is a file's stem, or nothing for its own file, and a class's name.
    parents: tuple[tuple[str, str], ...]


def classes_of(path: Path) -> list[Declared]:
    """Nothing, for a file that cannot be read as Python."""
    with suppress(OSError, SyntaxError, ValueError, RecursionError), path.open("rb") as file:
        return list(_declared(ast.parse(file.read(_MOST_BYTES))))
    return []


def mentions_a_game(path: Path) -> bool:
    """For a file with a slip in it, which should stay in the list so that its slip can be shown."""
    with suppress(OSError), path.open("rb") as file:
        return f"({_PACKAGE}.{GAME})".encode() in file.read(_MOST_BYTES)
    return False


def roots_of(one: Declared, file: str, files: Mapping[str, list[Declared]], depth: int = 8) -> set[str]:
    """With those of the classes that it extends, in its own `file` or a neighbour."""
    roots = set(one.roots)
    for stem, name in one.parents if depth else ():
        home = Path(file).with_stem(stem).as_posix() if stem else file
        for parent in files.get(home, ()):
            if parent.name == name and parent is not one:
                roots |= roots_of(parent, home, files, depth - 1)
    return roots


def _declared(module: ast.Module) -> Iterator[Declared]:
    #: What each imported name stands for: a module, and a name in it if it is not the module itself.
    imported: dict[str, tuple[str, str]] = {}
    for node in module.body:
        if isinstance(node, ast.Import):
            imported |= {alias.asname or alias.name: (alias.name, "") for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module:
            imported |= {alias.asname or alias.name: (node.module, alias.name) for alias in node.names}
        elif isinstance(node, ast.ClassDef):
            roots, parents = set(), []
            for base in node.bases:
                home, name = _origin(base.func if isinstance(base, ast.Call) else base, imported)
                if isinstance(base, ast.Call) and home == _PACKAGE and base.args:
                    roots.add(f"{name}:{getattr(base.args[0], 'value', '')}")
                elif isinstance(base, ast.Attribute) and base.attr == "Strategy":
                    roots.add(f"{_origin(base.value, imported)[1]}.Strategy")
                elif home == _PACKAGE:
                    roots.add(name)
                else:
                    parents.append((home, name))
            about = (ast.get_docstring(node) or "").partition("\n")[0]
            yield Declared(node.name, about, frozenset(roots), tuple(parents))


def _origin(node: ast.expr, imported: Mapping[str, tuple[str, str]]) -> tuple[str, str]:
    """The module that a name comes from, which is empty for the file's own, and its name there."""
    if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
        return imported.get(node.value.id, ("", ""))[0], node.attr
    if not isinstance(node, ast.Name):
        return "", ""
    starred = (_PACKAGE, node.id) if imported.get("*", ("",))[0] == _PACKAGE and node.id in dir(evenhand) else None
    return imported.get(node.id) or starred or ("", node.id)
