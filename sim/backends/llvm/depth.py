"""A limit on how deep a user's function may call itself. Overflowing the stack would end the process without a word."""

from collections.abc import Iterator
from contextlib import contextmanager
from types import FunctionType
from typing import Any

from llvmlite import ir
from numba.core import cgutils
from numba.core.ir import Loc

from evenhand.sim.backends.kernel import MAX_DEPTH

_WORD, _STATUS, _POINTER = ir.IntType(64), ir.IntType(32), ir.IntType(8).as_pointer()
#: Room for a `Py_tss_t` on any system. All zeros is one that has not been created yet.
_KEY = ir.ArrayType(_WORD, 4)


@contextmanager
def depth_limited(target: Any, builder: Any, function: FunctionType) -> Iterator[None]:
    """Emits a count around the call emitted inside. It is kept in Python's per-thread storage, which needs no GIL."""
    storage = cgutils.add_global_variable(builder.module, _KEY, f"{builder.function.name}.depth")
    storage.initializer, storage.linkage = _KEY(None), "internal"
    key = builder.bitcast(storage, _POINTER)

    def ask(verb: str, returns: Any, *values: Any) -> Any:
        kind = ir.FunctionType(returns, [_POINTER] * (1 + len(values)))
        return builder.call(
            cgutils.get_or_insert_function(builder.module, kind, f"PyThread_tss_{verb}"), [key, *values]
        )

    ask("create", _STATUS)
    outer = ask("get", _POINTER)
    depth = builder.add(builder.ptrtoint(outer, _WORD), _WORD(1))
    with cgutils.if_unlikely(builder, builder.icmp_unsigned(">", depth, _WORD(MAX_DEPTH))):
        message = f"`{function.__name__}` went {MAX_DEPTH:,} calls deep"
        place = Loc(function.__code__.co_filename, function.__code__.co_firstlineno)
        target.call_conv.return_user_exc(builder, RecursionError, (message,), place, function.__name__)
    ask("set", _STATUS, builder.inttoptr(depth, _POINTER))
    yield
    ask("set", _STATUS, outer)
