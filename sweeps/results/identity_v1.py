"""How the first release named a user's class, to recognise the folders and games that it stored. Never change it.

The name is a digest of bytecode, so only the Python that wrote it can work it out again.
"""

import hashlib
import inspect
from collections.abc import Iterator
from functools import cache
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from evenhand.sim.authoring.plugin import is_ours
from evenhand.sim.backends.reach import is_compiled_here, names_in, plain_function
from evenhand.sim.core.parameters import parameters_of


@cache
def v1_name(cls: Any) -> str:
    facts = [{key: knob.default for key, knob in parameters_of(cls).items()}, *_facts(cls, set())]
    return f"{cls.__qualname__}@{hashlib.sha256(repr(facts).encode()).hexdigest()[:16]}"


def _facts(thing: Any, seen: set[int]) -> Iterator[object]:
    thing = plain_function(thing.fget if isinstance(thing, property) else getattr(thing, "__func__", thing))
    if isinstance(thing, np.ndarray):
        yield thing.tolist()
    elif isinstance(thing, tuple):
        yield [list(_facts(item, seen)) for item in thing]
    elif inspect.iscode(thing):
        yield thing.co_code, thing.co_names, list(_facts(thing.co_consts, seen))
    elif isinstance(thing, frozenset):
        yield sorted(map(repr, thing))
    elif isinstance(thing, int | float | str | bytes | np.generic | None):
        yield thing
    elif isinstance(thing, type | FunctionType):
        yield thing.__qualname__
        if id(thing) not in seen and not is_ours(thing):
            seen.add(id(thing))
            for part in _parts(thing):
                yield from _facts(part, seen)


def _parts(thing: type | FunctionType) -> Iterator[Any]:
    if isinstance(thing, type):
        yield from thing.__bases__
        yield from ((name, member) for name, member in vars(thing).items() if not name.startswith("__"))
    elif is_compiled_here(thing):
        yield from (thing.__code__, thing.__defaults__, *(cell.cell_contents for cell in thing.__closure__ or ()))
        names, scopes = sorted(set(names_in(thing.__code__))), [thing.__globals__]
        for scope in scopes:
            for value in (scope[name] for name in names if name in scope):
                if not isinstance(value, ModuleType):
                    yield value
                elif is_compiled_here(value) and not is_ours(value) and all(vars(value) is not s for s in scopes):
                    scopes.append(vars(value))
