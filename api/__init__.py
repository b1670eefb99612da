"""Evenhand: is this card game balanced, and which numbers would fix it?

Only the names in `__init__.pyi` are public. Type checkers and editors read them there, and so does this module, which
imports each when it is first used, so that small commands start quickly.
"""

import functools
import importlib


@functools.cache
def _homes() -> dict[str, str]:
    """The module of each public name."""
    import ast

    with open(f"{__path__[0]}/__init__.pyi", "rb") as stub:
        imports = [node for node in ast.parse(stub.read()).body if isinstance(node, ast.ImportFrom)]
    return {alias.name: f"{__name__}.{node.module}" for node in imports for alias in node.names}


def __getattr__(name: str) -> object:
    if name == "__all__":
        return sorted(_homes())
    if name not in _homes():
        raise AttributeError(f"module 'evenhand' has no attribute '{name}'")
    value = globals()[name] = getattr(importlib.import_module(_homes()[name]), name)
    return value


def __dir__() -> list[str]:
    return sorted(_homes())
