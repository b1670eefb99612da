"""Builds a unit's bitcode. This is the only road to Numba, which a warm run never imports."""

import gc
import inspect
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core import config, errors, types
from numba.core.compiler_lock import global_compiler_lock

from evenhand.sim.authoring.layout import Observation, Struct
from evenhand.sim.authoring.plugin import Decision, is_ours
from evenhand.sim.backends.blame import wrong_answer, wrong_signature
from evenhand.sim.backends.reach import plain_function
from evenhand.sim.core.errors import PluginError
from evenhand.sim.core.text import Text

from . import assembler
from .explanation import explained
from .members import STATUS, argument_type, decision_type
from .numba_types import BOUNDS_SWITCH, WORD, StructType, pair
from .pipeline import is_strict
from .routines import TARGET, TYPING, Translation, Untranslatable, forget_users_code, translate


def build(receiver: type[Struct], exports: Mapping[str, tuple[Callable[..., Any], Decision]], guarded: bool) -> bytes:
    """Bitcode that exports each function under its symbol. A guarded unit always checks bounds."""
    with explaining(receiver), _without_collections():
        library = Translation(receiver.__name__)
        module = library.create_ir_module(receiver.__name__)
        with TARGET.push_code_library(library):
            for symbol, (function, choice) in exports.items():
                _export(module, symbol, receiver, function, choice)
        library.add_ir_module(module)
        whole = library.with_callees()
    if any(variable.name.startswith("numba.dynamic.globals") for variable in whole.global_variables):
        raise PluginError(
            Text(
                "`{name}` uses an object that exists only in this process, such as a global array "
                "over 1 MB or a ctypes function. Make the array smaller, or compute the values in the code.",
                name=receiver.__name__,
            )
        )
    if guarded:
        whole.link_in(llvm.parse_assembly(assembler.switch_source(f"switch.{BOUNDS_SWITCH}", 1)))
    assembler.hide_all_but(whole, set(exports))
    assembler.tidy(whole)
    return bytes(whole.as_bitcode())


@contextmanager
def _without_collections() -> Iterator[None]:
    """Numba makes millions of objects, and Python would look them over for garbage again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def explaining(receiver: type[Struct]) -> Iterator[None]:
    """Readies Numba to translate. A failure in a user's code for this class is put in plain words."""
    with global_compiler_lock, warnings.catch_warnings():
        warnings.simplefilter("ignore", errors.NumbaWarning)
        TYPING.refresh()
        TARGET.refresh()
        forget_users_code()
        before = is_strict.set(receiver.IS_STRICT)
        # `NUMBA_BOUNDSCHECK` would overrule each function's own flag, and the cache would keep the result.
        config.reload_config()
        setting, config.BOUNDSCHECK = config.BOUNDSCHECK, None
        try:
            yield
        except Untranslatable as error:
            if all(is_ours(function) for function, _ in error.calls):
                raise
            raise explained(receiver.__name__, error) from None
        finally:
            is_strict.reset(before)
            config.BOUNDSCHECK = setting


def _export(module: Any, symbol: str, receiver: type[Struct], function: Any, choice: Decision) -> None:
    function = plain_function(function)
    if mistake := wrong_signature(receiver, function, choice):
        raise Untranslatable([(function, ())], TypeError(mistake))
    kinds = [StructType(receiver), *map(argument_type, choice.arguments)]
    named, has_rest = function.__code__.co_argcount, function.__code__.co_flags & inspect.CO_VARARGS
    if has_rest:
        kinds[named:] = [types.StarArgTuple(kinds[named:])]
    compiled = translate(function, tuple(kinds))
    if choice.answer and not isinstance(compiled.returns, types.Integer | types.Boolean):
        raise Untranslatable(
            [(function, ())], TypeError(wrong_answer(function, choice, _python_type(compiled.returns)))
        )

    thunk = ir.Function(module, decision_type(choice), symbol)
    builder = ir.IRBuilder(thunk.append_basic_block())
    answer, _, slot, *rest = thunk.args
    words, values = iter(rest), [slot]
    for kind in choice.arguments:
        if issubclass(kind, Observation):
            values.append(pair(builder, next(words), next(words)))
        else:
            values.append(builder.icmp_signed("!=", next(words), WORD(0)) if kind is bool else next(words))
    if has_rest:
        values[named:] = [TARGET.make_tuple(builder, kinds[named], values[named:])]
    result = compiled.call(builder, values)
    if choice.answer:
        builder.store(TARGET.cast(builder, result, compiled.returns, types.int64), answer)
    builder.ret(STATUS(0))


def _python_type(returned: Any) -> object:
    if isinstance(returned, types.Optional | types.NoneType):
        return type(None)
    kinds = {types.Float: float, types.UnicodeType: str, types.List: list, types.BaseTuple: tuple}
    return next((plain for kind, plain in kinds.items() if isinstance(types.unliteral(returned), kind)), returned)
