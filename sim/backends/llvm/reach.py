"""What compiled code can reach, and a digest of all of it to key the cache on.

Numba's own cache goes stale when a callee in another file changes. This digest follows every function, class and
constant that the code names, in whichever file it lives.
"""

import hashlib
import inspect
import sys
import sysconfig
from collections.abc import Iterator
from enum import EnumMeta
from functools import cache
from importlib.metadata import version
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from evenhand.sim.authoring.layout import Field, Observation, Struct
from evenhand.sim.authoring.plugin import NOT_CODE, is_ours

_LIBRARY_FOLDERS = tuple({sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")})
_AUTHORING = Path(__file__).parents[2] / "authoring"
_KNOWN_TO_NUMBA = ("numpy", "numba")


def is_compiled_here(thing: Any) -> bool:
    """Whether we compile this function or look into this module ourselves, or leave it to Numba."""
    if isinstance(thing, FunctionType):
        package = (thing.__module__ or "").split(".")[0]
        return package not in _KNOWN_TO_NUMBA and package not in sys.stdlib_module_names
    if isinstance(thing, ModuleType):
        path = getattr(thing, "__file__", None)
        return is_ours(thing) or (path is not None and not path.startswith(_LIBRARY_FOLDERS))
    return False


def plain_function(thing: Any) -> Any:
    """The function under a user's `@njit`, which they do not need but may well write."""
    return thing.py_func if type(thing).__name__ == "CPUDispatcher" else thing


def names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant)


@cache
def compiler_digest() -> str:
    sources = [path.read_bytes() for path in sorted([*Path(__file__).parent.glob("*.py"), *_AUTHORING.glob("*.py")])]
    versions = [sys.version, sysconfig.get_platform(), version("numba"), version("llvmlite")]
    return hashlib.sha256(b"".join(sources) + repr(versions).encode()).hexdigest()


def digest(*roots: Any) -> str:
    walk = _Walk()
    for root in roots:
        walk.visit(root)
    return hashlib.sha256((compiler_digest() + repr(walk.facts)).encode()).hexdigest()[:24]


class _Walk:
    def __init__(self) -> None:
        self.facts: list[Any] = []
        self.seen: dict[int, int] = {}

    def visit(self, thing: Any) -> None:
        thing = plain_function(thing)
        if isinstance(thing, FunctionType | type):
            if id(thing) in self.seen:
                self.facts.append(self.seen[id(thing)])
                return
            self.seen[id(thing)] = len(self.seen)
            self.facts.append(thing.__qualname__)
        if isinstance(thing, FunctionType) and is_compiled_here(thing):
            self.function(thing)
        elif isinstance(thing, EnumMeta):
            self.facts.append([(name, member.value) for name, member in thing.__members__.items()])  # type: ignore[var-annotated]
        elif isinstance(thing, type) and issubclass(thing, Struct | Observation):
            self.structure(thing)
        elif isinstance(thing, property | staticmethod):
            self.visit(thing.fget if isinstance(thing, property) else thing.__func__)
        elif isinstance(thing, np.ndarray):
            self.facts.append((thing.shape, str(thing.dtype), hashlib.sha256(thing.tobytes()).hexdigest()))
        elif isinstance(thing, tuple):
            self.facts.append(len(thing))
            for item in thing:
                self.visit(item)
        elif isinstance(thing, int | float | str | bytes | np.generic | None):
            self.facts.append(repr(thing))
        else:
            self.facts.append((getattr(thing, "__module__", ""), getattr(thing, "__name__", type(thing).__name__)))

    def function(self, function: FunctionType) -> None:
        self.code(function.__code__, with_lines=not is_ours(function))
        self.visit(function.__defaults__)
        self.visit(tuple(cell.cell_contents for cell in function.__closure__ or ()))
        self.facts.append([getattr(hint, "__name__", hint) for hint in function.__annotations__.values()])
        if getattr(function, "is_decision", False):
            self.visit(tuple(function.__annotations__.values()))
        names = list(dict.fromkeys(names_in(function.__code__)))
        self.lookups(function.__globals__, names, set())

    def lookups(self, namespace: dict[str, Any], names: list[str], modules: set[str]) -> None:
        for name in names:
            if name not in namespace:
                continue
            value = namespace[name]
            if not (isinstance(value, ModuleType) and is_compiled_here(value)):
                self.visit(value)
            elif value.__name__ not in modules:
                self.lookups(vars(value), names, modules | {value.__name__})

    def code(self, code: CodeType, *, with_lines: bool) -> None:
        self.facts += [code.co_code, code.co_names, code.co_varnames]
        if with_lines:  # A user's errors quote their file and line.
            self.facts += [code.co_filename, list(code.co_lines())]
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                self.code(constant, with_lines=with_lines)
            else:
                self.facts.append(sorted(map(repr, constant)) if isinstance(constant, frozenset) else repr(constant))

    def structure(self, cls: type[Struct] | type[Observation]) -> None:
        if issubclass(cls, Observation):
            self.visit(cls._state_class())
        else:
            self.facts.append(cls.SIZE)
            for field in cls.FIELDS.values():
                spec = field.spec
                self.facts.append((field.tag, field.offset, spec.shape, spec.small, spec.is_switch, spec.read_only))
                self.visit(field.kind)
        for name in dir(cls):
            if name.startswith("__") or name in NOT_CODE:
                continue
            member = inspect.getattr_static(cls, name)
            if not isinstance(member, Field | classmethod):
                self.facts.append(name)
                self.visit(member)
