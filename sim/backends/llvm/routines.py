"""Compiles plain Python functions to LLVM modules with Numba, and goes no further.

`@njit` optimises and assembles every function together with all that it calls, which makes a deep call tree take
minutes. Here each function is only translated; the linker optimises the whole once.
"""

import inspect
import itertools
import typing
from collections import deque
from contextlib import nullcontext
from dataclasses import dataclass, field
from enum import EnumMeta
from functools import cache
from types import CellType, FunctionType, ModuleType
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core import cgutils, codegen, compiler, imputils, types
from numba.core.registry import cpu_target
from numba.core.typing import templates
from numba.extending import models, register_model

from evenhand.sim.authoring.layout import Bits, Observation, Row, Struct
from evenhand.sim.authoring.plugin import is_ours
from evenhand.sim.backends.reach import is_compiled_here, is_dispatched_by_type, names_in, plain_function
from evenhand.sim.core.text import Text

from . import vector_intrinsics  # noqa: F401
from .constants import Lookup, frozen, lookup_of
from .depth import depth_limited
from .intrinsics import INTRINSICS
from .numba_types import BitsType, ObservationType, Refusal, RowType, StructType, pair
from .pipeline import Pipeline, is_strict
from .refusals import refuse_fractions, refuse_operations, refuse_source
from .rewriting import rewritten
from .shortcut import forget_types, is_plain, translate_plain
from .stops import catches_nothing, return_if

TYPING, TARGET = cpu_target.typing_context, cpu_target.target_context
_COMPILED_CLASSES = (Struct, Observation, Bits)
ANSWER_TYPES: dict[Any, Any] = {
    int: types.int64,
    bool: types.boolean,
    float: types.float64,
    None: types.none,
    type(None): types.none,
}


class Translation(codegen.JITCodeLibrary):
    """A Numba code library that keeps its module as translated, and a list of the libraries it calls."""

    def __init__(self, name: str) -> None:
        super().__init__(TARGET.codegen(), name)
        self.callees: list[Any] = []
        #: Whether any of a user's code or constants went into it.
        self.is_users = False
        #: False where it is known that the function never raises.
        self.can_fail = True

    def add_linking_library(self, library: Any) -> None:
        self.callees.append(library)

    def add_llvm_module(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            # Each function that raises with a value in its message brings its own copy.
            if function.name.startswith("__excinfo_unwrap_args") and not function.is_declaration:
                function.linkage = "weak_odr"
        self._final_module.link_in(module)

    def finalize(self) -> None:
        pass

    def with_callees(self) -> Any:
        """One LLVM module that holds this code and all that it calls."""
        modules, pending, seen = deque([self._final_module.clone()]), list(self.callees), {id(self)}
        while pending:
            library = pending.pop()
            if id(library) in seen:
                continue
            seen.add(id(library))
            if isinstance(library, Translation):
                modules.append(library._final_module.clone())
                pending += library.callees
            else:
                modules.append(_linkable(library).clone())
        # In pairs, since each link takes time for all that its module already holds.
        while len(modules) > 1:
            modules.append(modules.popleft())
            modules[-1].link_in(modules.popleft())
        return modules[0]


@cache
def _linkable(library: Any) -> Any:
    # Linking drops `linkonce` functions that nothing calls yet, and a later module may be the caller.
    module = library._get_module_for_linking().clone()
    for function in module.functions:
        if function.linkage == llvm.Linkage.linkonce_odr:
            function.linkage = "weak_odr"
    return module


@dataclass
class Compiled:
    library: Translation
    arguments: tuple[Any, ...]
    returns: Any
    symbol: str
    #: Set when the function turns out to call itself, before its own symbol is known.
    is_recursive: bool = field(default=False)
    is_done: bool = field(default=False)

    def call(self, builder: Any, values: Any) -> Any:
        """Emits a call, and passes any exception on."""
        convention = TARGET.call_conv
        kind = convention.get_function_type(self.returns, self.arguments)
        function = cgutils.get_or_insert_function(builder.module, kind, self.symbol)
        TARGET.add_linking_libs([self.library])
        if catches_nothing(builder) and not isinstance(self.returns, types.Optional):
            return self._call_plainly(builder, function, values)
        status, result = convention.call_function(builder, function, self.returns, self.arguments, values)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        sig = templates.signature(self.returns, *self.arguments)
        return imputils.fix_returning_optional(TARGET, builder, sig, status, result)

    def _call_plainly(self, builder: Any, function: Any, values: Any) -> Any:
        """With no `try` round it, a call needs few of the instructions that Numba would give it."""
        with builder.goto_entry_block():
            answer = builder.alloca(function.args[0].type.pointee)
        words = TARGET.get_arg_packer(self.arguments).as_arguments(builder, values)
        status = builder.call(function, [answer, builder.function.args[1], *words])
        if self.library.can_fail:
            return_if(builder, builder.icmp_signed("!=", status, status.type(0)), lambda: status)
        if self.returns == types.none:
            return TARGET.get_dummy_value()
        return TARGET.get_returned_value(builder, self.returns, builder.load(answer))


_compiled: dict[tuple[FunctionType, tuple[Any, ...]], Compiled] = {}
_serial = itertools.count()
#: A function, with the types of its arguments.
Call = tuple[FunctionType, tuple[Any, ...]]
#: The functions being translated, innermost last.
_in_progress: list[Call] = []


class Untranslatable(Exception):
    """Numba's complaint about one function. It is no NumbaError, or every caller would wrap it in its own."""

    def __init__(self, calls: list[Call], cause: Exception) -> None:
        super().__init__(f"{calls[-1][0].__qualname__}: {cause}")
        self.calls, self.cause = calls, cause


def translate(function: FunctionType, arguments: tuple[Any, ...]) -> Compiled:
    if known := _compiled.get((function, arguments)):
        if not known.is_done:
            known.is_recursive = True
            known.returns = _declared_return(function)
        return known
    entry = Compiled(Translation(function.__qualname__), arguments, None, f"recursive.{next(_serial)}")
    _compiled[function, arguments] = entry
    _in_progress.append((function, arguments))
    try:
        hint = function.__annotations__.get("return")
        returns = ANSWER_TYPES.get(hint) if is_ours(function) and hint in (int, bool, float) else None
        if not is_ours(function):
            refuse_source(function)
        classes = [getattr(kind, "cls", None) for kind in arguments]
        source = _with_wrapped_names(function if is_ours(function) else rewritten(function, classes))
        flags = _flags(function, arguments)
        if not flags.nrt and is_plain(function.__code__):
            result = translate_plain(source, arguments, returns, flags, entry.library)
        else:
            whole = compiler.compile_extra(
                TYPING, TARGET, source, arguments, returns, flags, {}, entry.library, Pipeline
            )
            result = whole.fndesc
        if not is_ours(function):
            refuse_operations(function, result.calltypes, result.typemap)
    except Exception as error:
        del _compiled[function, arguments]
        if isinstance(error, Untranslatable):
            raise
        raise Untranslatable(list(_in_progress), error) from None
    finally:
        _in_progress.pop()
    if entry.is_recursive:
        if entry.returns != result.restype:
            raise Untranslatable(
                [*_in_progress, (function, arguments)], TypeError(Text("it does not return what it is annotated to"))
            )
        _add_alias(entry, result.mangled_name, function)
    entry.library.is_users = not all(map(is_ours, [function, *filter(None, classes)])) or any(
        isinstance(callee, Translation) and callee.is_users for callee in entry.library.callees
    )
    entry.returns, entry.symbol, entry.is_done = result.restype, result.mangled_name, True
    return entry


def forget_users_code() -> None:
    """A translation holds the values that globals had, and a notebook may since have changed them."""
    forget_types()
    for call in [call for call, entry in _compiled.items() if entry.library.is_users]:
        del _compiled[call]


def _declared_return(function: FunctionType) -> Any:
    hints = typing.get_type_hints(function)
    if hints.get("return", "") not in ANSWER_TYPES:
        raise Refusal(
            Text("`{name}` calls itself, so annotate what it returns, as in `-> int`", name=function.__name__)
        )
    return ANSWER_TYPES[hints["return"]]


def _add_alias(entry: Compiled, target: str, function: FunctionType) -> None:
    module = entry.library.create_ir_module(entry.symbol)
    kind = TARGET.call_conv.get_function_type(entry.returns, entry.arguments)
    alias = ir.Function(module, kind, entry.symbol)
    builder = ir.IRBuilder(alias.append_basic_block())
    with nullcontext() if is_ours(function) else depth_limited(TARGET, builder, function):
        status = builder.call(ir.Function(module, kind, target), alias.args)
    builder.ret(status)
    entry.library.add_ir_module(module)


def _flags(function: FunctionType, arguments: tuple[Any, ...]) -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    # A user's code may allocate arrays, and its slips raise as they would in Python.
    flags.boundscheck = not is_ours(function)
    flags.nrt = flags.boundscheck or any(isinstance(kind, types.List | types.Set) for kind in arguments)
    flags.error_model = "numpy" if is_ours(function) else "python"
    return flags


class Callee(types.Callable):
    """Something that compiled code can call. A subclass says how a call is typed and emitted."""

    def resolve(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> tuple[Any, Any]:
        """The call's signature, and a function that emits it from a builder and the argument values."""
        raise NotImplementedError

    def get_call_type(self, context: Any, arguments: Any, keywords: Any) -> Any:
        sig, emit = self.resolve(tuple(arguments), dict(keywords))
        _emitters[self, sig.as_function().args] = emit
        return sig

    def get_call_signatures(self) -> Any:
        return [], True

    def get_impl_key(self, sig: Any) -> Any:
        key = self, sig.args
        if key not in TARGET._defns:
            TARGET.insert_func_defn([(lambda _, builder, __, values: _emitters[key](builder, values), key, sig.args)])
        return key


_emitters: dict[Any, Any] = {}


def widened(kind: Any) -> Any:
    kind = types.unliteral(kind)
    return types.int64 if isinstance(kind, types.Integer) and kind != types.uint64 else kind


def _parameter_type(parameter: inspect.Parameter, given: dict[str, Any]) -> Any:
    if parameter.kind is parameter.VAR_POSITIONAL:
        return types.StarArgTuple([widened(kind) for kind in given.get(parameter.name, ())])
    if parameter.name in given:
        return widened(given[parameter.name])
    return widened(TYPING.resolve_value_type(wrapped(parameter.default)))


def _spelt(parameter: inspect.Parameter) -> str:
    return str(parameter.replace(annotation=parameter.empty))


class Routine(Callee):
    """A function, or a method bound to a value of type `receiver`."""

    def __init__(self, function: Any, receiver: Any = None) -> None:
        self.function, self.receiver = function, receiver
        super().__init__(f"function {function.__name__}")

    @property
    def key(self) -> Any:
        return self.function, self.receiver

    def resolve(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> tuple[Any, Any]:
        shape = inspect.signature(self.function)
        bound = () if self.receiver is None else (self.receiver,)
        shape = shape.replace(parameters=list(shape.parameters.values())[len(bound) :])
        try:
            given = shape.bind(*arguments, **keywords).arguments
        except TypeError:
            usage = f"{self.function.__name__}({', '.join(map(_spelt, shape.parameters.values()))})"
            raise Refusal(Text("these arguments do not fit. Call it as `{usage}`", usage=usage)) from None
        if is_strict.get() and is_ours(self.function):
            refuse_fractions(self.function, given)
        kinds = tuple(_parameter_type(parameter, given) for parameter in shape.parameters.values())
        compiled = translate(self.function, bound + kinds)
        return templates.signature(compiled.returns, *kinds, recvr=self.receiver).replace(pysig=shape), compiled.call


class ByType(Callee):
    """A `functools.singledispatch` function. The type of its first argument picks the function as it compiles."""

    def __init__(self, function: Any) -> None:
        self.function = function
        super().__init__(f"function {function.__name__}")

    @property
    def key(self) -> Any:
        return self.function

    def resolve(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> tuple[Any, Any]:
        first = arguments[0]
        found = (cls for kind, cls in _PYTHON_CLASSES.items() if isinstance(first, kind))
        cls = getattr(first, "cls", None) or next(found, object)
        if isinstance(first, types.BaseTuple) and len(first) == 0:
            # Numba cannot loop over an empty tuple, so an empty range stands in for it.
            empty = TYPING.resolve_value_type(range(0))
            sig, emit = self.resolve((empty, *arguments[1:]), keywords)

            def emit_empty(builder: Any, values: Any) -> Any:
                return emit(builder, [TARGET.get_constant_generic(builder, empty, range(0)), *values[1:]])

            return sig.replace(args=(first, *sig.args[1:])), emit_empty
        return Routine(self.function.dispatch(cls)).resolve(arguments, keywords)


_PYTHON_CLASSES: dict[Any, type] = {
    types.NoneType: type(None),
    types.Integer: int,
    types.RangeType: range,
    types.BaseTuple: tuple,
    types.List: list,
    types.Set: set,
    RowType: Row,
}


class Namespace(Callee):
    """A module, an enumeration or a class, named in compiled code."""

    def __init__(self, owner: Any) -> None:
        self.owner = owner
        super().__init__(owner.__name__)

    @property
    def key(self) -> Any:
        return self.owner

    def resolve(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> tuple[Any, Any]:
        if isinstance(self.owner, type) and issubclass(self.owner, Bits) and len(arguments) == 1:
            return templates.signature(BitsType(self.owner), types.int64), lambda builder, values: values[0]
        state = arguments[0] if len(arguments) == 2 else None
        is_observation = isinstance(self.owner, type) and issubclass(self.owner, Observation)
        if not (is_observation and isinstance(state, StructType) and issubclass(state.cls, self.owner._state_class())):
            raise Refusal(
                Text(
                    "`{name}` cannot be made inside a function. Declare it in the class, or use a list or `among(...)`",
                    name=self.name,
                )
            )
        sig = templates.signature(ObservationType(self.owner), state, types.int64)
        return sig, lambda builder, values: pair(builder, *values)


class LookupType(Namespace, types.IterableType):
    """`Names`, or a dict. `containers` says how to index it and loop over it."""

    def __init__(self, lookup: Lookup) -> None:
        self.keys, self.operations = lookup.keys, dict(lookup.operations)
        self.cls = type(lookup.holder) if isinstance(lookup.holder, EnumMeta) else dict
        super().__init__(lookup.holder)

    @property
    def iterator_type(self) -> Any:
        return types.UniTuple(types.int64, len(self.keys)).iterator_type

    def resolve(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> tuple[Any, Any]:
        if type in self.operations:
            return Routine(self.operations[type]).resolve(arguments, keywords)
        return super().resolve(arguments, keywords)


@register_model(LookupType)
@register_model(Routine)
@register_model(ByType)
@register_model(Namespace)
class CalleeModel(models.ProxyModel):
    """A bound method is carried as its receiver; anything else callable carries nothing."""

    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind)
        self._proxied_model = manager.lookup(getattr(kind, "receiver", None) or types.none)


@imputils.lower_constant(Routine)
@imputils.lower_constant(ByType)
@imputils.lower_constant(Namespace)
def _nothing(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    return context.get_dummy_value()


@dataclass(frozen=True)
class _Typed:
    """Stands for a global in a function's namespace, and tells Numba its type."""

    _numba_type_: Any


def wrapped(value: Any) -> Any:
    """What Numba should see in place of a value that compiled code names."""
    value = frozen(plain_function(value))
    if lookup := lookup_of(value):
        return _Typed(LookupType(lookup))
    if is_dispatched_by_type(value):
        return _Typed(ByType(value))
    if isinstance(value, FunctionType) and is_compiled_here(value):
        return INTRINSICS.get(value) or _Typed(Routine(value))
    is_class = isinstance(value, EnumMeta) or (isinstance(value, type) and issubclass(value, _COMPILED_CLASSES))
    if is_class or (isinstance(value, ModuleType) and is_compiled_here(value)):
        return _Typed(Namespace(value))
    return value


def _with_wrapped_names(function: FunctionType) -> FunctionType:
    scope = function.__globals__
    names = {name: wrapped(scope[name]) for name in names_in(function.__code__) if name in scope}
    cells = tuple(CellType(wrapped(cell.cell_contents)) for cell in function.__closure__ or ())
    twin = FunctionType(function.__code__, scope | names, function.__name__, None, cells)
    twin.__qualname__, twin.__module__ = function.__qualname__, function.__module__
    return twin
