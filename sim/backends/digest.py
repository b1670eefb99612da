"""Every digest of code: of all that some classes and functions can reach, of a file, and of Evenhand's source."""

import ast
import hashlib
import importlib
import os
from collections.abc import Callable, Iterable
from enum import Enum
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from evenhand.sim.authoring.layout import Field
from evenhand.sim.authoring.plugin import Plugin, is_ours

from .reach import SIMPLE, Part, codes_in, is_compiled_here, parts_of, reach
from .source import definitions_of


def digest_of(*facts: object) -> str:
    """A short name for values whose `repr` says all about them."""
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:24]


@cache
def source_digest(*packages: str) -> str:
    """Changes with any edit to these packages of Evenhand's, such as `sim.core`, but not with their line ends."""
    sources = []
    for package in packages:
        folder = Path(importlib.import_module(f"evenhand.{package}").__path__[0])
        files = sorted((path.relative_to(folder).as_posix(), path) for path in folder.rglob("*.py"))
        for name, path in files:
            sources.append((package, name, hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).digest()))
    return digest_of(sources)


def code_digest(*roots: Any) -> str:
    """Changes whenever the roots would compile to other machine code, in this version of Python."""
    return _COMPILED.digest(roots)


def behaviour_digest(*roots: Any) -> str:
    """Changes whenever a user's code could play differently. Evenhand's own code counts only by its name.

    Comments, docstrings, layout, line ends, the file's place and the version of Python leave it alone.
    """
    return _BEHAVIOUR.digest(roots)


def file_digest(source: bytes) -> str:
    """Changes with what a Python file says, and not with its comments, docstrings, layout or line ends."""
    try:
        return digest_of(_spelt(ast.parse(source)))
    except (SyntaxError, ValueError):
        return digest_of(source.replace(b"\r\n", b"\n"))


class _Digester:
    """Digests a graph whose nodes are functions and classes. Any other value counts as part of the node that has it."""

    def __init__(self, parts: Callable[[Any], Iterable[Part]], facts: Callable[[Any], object]) -> None:
        self._parts, self._facts = parts, facts
        # Evenhand's own code never changes while it runs, and most of it is reached again and again.
        self._our_node = cache(self._node)

    def digest(self, root: Any) -> str:
        nodes: list[tuple[str, list[Any]]] = []

        def links(thing: Any) -> list[Any]:
            nodes.append(self._our_node(thing) if is_ours(thing) else self._node(thing))
            return nodes[-1][1]

        numbers = {id(thing): number for number, thing in enumerate(reach(root, links))}
        return digest_of([(own, [numbers[id(link)] for link in linked]) for own, linked in nodes])

    def _node(self, node: Any) -> tuple[str, list[Any]]:
        """A digest of the node itself, and the nodes that it leads to."""
        linked: list[Any] = []

        def described(thing: Any, within: tuple[int, ...]) -> object:
            if type(thing) in SIMPLE:
                return thing
            if within and isinstance(thing, (FunctionType, type)):
                linked.append(thing)
                return ...
            if id(thing) in within:
                return ..., within.index(id(thing))
            within = (*within, id(thing))
            return self._facts(thing), [(name, described(part, within)) for name, part in self._parts(thing)]

        return digest_of(described(node, ())), linked


def _compiled_facts(thing: Any) -> object:
    if isinstance(thing, Field):
        spec = thing.spec
        flags = spec.small, spec.is_switch, spec.read_only, spec.is_elsewhere, spec.is_detail
        return thing.tag, thing.offset, spec.shape, spec.cut_to, flags
    if isinstance(thing, FunctionType) and is_compiled_here(thing):
        code, hints = thing.__code__, [getattr(hint, "__name__", hint) for hint in thing.__annotations__.values()]
        # A user's errors quote their file and line.
        lines = [] if is_ours(thing) else [(inner.co_filename, *inner.co_lines()) for inner in codes_in(code)]
        return thing.__qualname__, _bytecode(code), hints, lines
    return _value(thing)


def _users_parts(thing: Any) -> Iterable[Part]:
    if isinstance(thing, type | FunctionType) and is_ours(thing):
        return ()
    if isinstance(thing, type) and issubclass(thing, Plugin):
        # The engine's own fields in a slot are no part of what a user wrote.
        engines = {name for base in thing.__mro__ if is_ours(base) for name in vars(base) if name.startswith("_")}
        return [(name, part) for name, part in parts_of(thing) if name not in engines]
    return parts_of(thing)


def _behaviour_facts(thing: Any) -> object:
    if isinstance(thing, Field):
        spec = thing.spec
        return spec.shape, spec.small, spec.kept, getattr(spec, "default", None), *spec.traits
    if isinstance(thing, FunctionType) and is_compiled_here(thing) and not is_ours(thing):
        return _syntax(thing.__code__) or _bytecode(thing.__code__)
    return _value(thing)


def _value(thing: Any) -> object:
    if isinstance(thing, np.ndarray | np.generic):
        return thing.shape, str(thing.dtype), hashlib.sha256(thing.tobytes()).hexdigest()
    if isinstance(thing, set | frozenset):
        return sorted(map(ascii, thing))
    if isinstance(thing, int | float | str) and not isinstance(thing, Enum):
        return str(thing)
    return getattr(thing, "__name__", type(thing).__name__)


def _bytecode(code: CodeType) -> object:
    return [
        (inner.co_code, inner.co_names, inner.co_varnames, [_constant(value) for value in inner.co_consts])
        for inner in codes_in(code)
    ]


def _constant(value: Any) -> object:
    if type(value) in SIMPLE:
        return value
    return [_constant(item) for item in value] if isinstance(value, tuple) else _value(value)


def _syntax(code: CodeType) -> object:
    """The function as its file spells it; None if the file is gone, or no longer holds the code that is running."""
    definitions = definitions_of(code) if os.path.isfile(code.co_filename) else None
    return None if definitions is None else _spelt(definitions)


def _spelt(node: Any) -> object:
    """Like `ast.dump`, but without docstrings, or the empty fields that each version of Python adds to."""
    if isinstance(node, list):
        return [_spelt(item) for item in node if not _is_prose(item)]
    if isinstance(node, ast.AST):
        fields = [(name, _spelt(value)) for name, value in sorted(ast.iter_fields(node)) if value is not None]
        return type(node).__name__, [(name, spelt) for name, spelt in fields if spelt != []]
    return ascii(node)


def _is_prose(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


_COMPILED, _BEHAVIOUR = _Digester(parts_of, _compiled_facts), _Digester(_users_parts, _behaviour_facts)
