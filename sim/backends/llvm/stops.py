"""Emitting the tests by which a user's compiled function stops, where it would otherwise go wrong in silence."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from evenhand.sim.authoring.layout import BrokenRule

from .lines import UNPLACED


def place_in(builder: Any) -> Any:
    """The `Loc` of the statement that is being emitted; None outside our own translations."""
    return getattr(builder, "statement_place", None)


def catches_nothing(builder: Any) -> bool:
    """Whether the function that is being emitted is known to have no `try`."""
    return getattr(builder, "catches_nothing", False)


def return_if(builder: Any, condition: Any, status: Callable[[], Any]) -> None:
    """Leaves the function, which is rare. `status` may emit more on the way out."""
    leaving, staying = builder.append_basic_block("stop"), builder.append_basic_block("go")
    builder.cbranch(condition, leaving, staying).set_weights([1, 99])
    builder.position_at_end(leaving)
    builder.ret(status())
    builder.position_at_end(staying)


def stop_if(lower: Any, condition: Any, mistake: str) -> None:
    """For what Python can do and compiled code cannot. A `try` round the line must not hide that, so it is passed by.

    `lower` is Numba's emitter for the function, and `mistake` is a message of the catalogue, with no fields.
    """
    with cgutils.if_unlikely(lower.builder, condition):
        lower.call_conv.set_static_user_exc(lower.builder, BrokenRule, (str(mistake),))
        lower.builder.ret(ir.IntType(32)(UNPLACED))


def raise_if(lower: Any, condition: Any, kind: type[Exception], message: str) -> None:
    """For what Python raises too."""
    with cgutils.if_unlikely(lower.builder, condition):
        lower.call_conv.return_user_exc(lower.builder, kind, (message,))
