"""A short road through Numba for Evenhand's own functions, which are most of what a first run compiles.

They allocate nothing, catch nothing and hold no closures. So they need only a few of Numba's passes, and none of its
tracking of lifetimes, which would take most of the time.
"""

import copy
import inspect
from collections import Counter
from collections.abc import Callable
from functools import cache
from types import CodeType, FunctionType
from typing import Any

from llvmlite.ir import Ret
from numba.core import bytecode, callconv, compiler, funcdesc, interpreter, ir, rewrites, ssa, typed_passes
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.ir_utils import build_definitions
from numba.core.registry import cpu_target
from numba.core.targetconfig import ConfigStack

from .lowering import PlacedLower

#: A function of up to so many instructions is merged into its callers in every build. Most only read a field or two.
_SMALL = 60


def is_plain(code: CodeType) -> bool:
    """Whether the code has no function or comprehension inside it, no `try` or `with`, and no `yield`."""
    has_inner_code = any(isinstance(constant, CodeType) for constant in code.co_consts)
    return not (has_inner_code or code.co_exceptiontable or code.co_flags & inspect.CO_GENERATOR)


def translate_plain(function: FunctionType, arguments: tuple[Any, ...], returns: Any, flags: Any, library: Any) -> Any:
    """Adds the function to the library, and returns Numba's description of it. `returns` is None to infer that."""
    target = _target()
    with ConfigStack().enter(flags):
        code = _read(function)
        typemap, returns, calltypes, _ = typed_passes.type_inference_stage(
            target.typing_context, target, code, arguments, returns
        )
        typed_passes.PreLowerStripPhis()._strip_phi_nodes(code)
        description = funcdesc.PythonFunctionDescriptor.from_specialized_function(
            code, typemap, returns, calltypes, target.mangler, inline=False, noalias=False, abi_tags=()
        )
        with target.push_code_library(library):
            _PlainLower(target, library, description, code, metadata={}).lower()
    return description


def forget_types() -> None:
    """What a name or a call comes to may depend on a user's code."""
    _target.cache_clear()


@cache
def _target() -> Any:
    """Numba's context, with a memory: it asks the same few questions about types many thousands of times."""
    typing = copy.copy(cpu_target.typing_context)
    typing.resolve_getattr = cache(typing.resolve_getattr)
    typing.resolve_function_type = _remembering(typing.resolve_function_type)
    error_model = callconv.create_error_model("numpy", cpu_target.target_context)
    return cpu_target.target_context.subtarget(typing_context=typing, error_model=error_model)


def _remembering(resolve: Callable[..., Any]) -> Callable[..., Any]:
    remembered = cache(lambda function, arguments, keywords: resolve(function, arguments, dict(keywords)))
    return lambda function, arguments, keywords: remembered(function, tuple(arguments), tuple(dict(keywords).items()))


def _read(function: FunctionType) -> Any:
    """The function as Numba's IR, in which each variable is assigned once."""
    identity = bytecode.FunctionIdentity.from_function(function)
    state = compiler.StateDict(typemap=None, calltypes=None)
    code = state.func_ir = interpreter.Interpreter(identity).interpret(bytecode.ByteCode(identity))
    # These find constant indices into tuples, and what a `raise` raises.
    for kind in rewrites.rewrite_registry.rewrites["before-inference"]:
        rewrite = kind(state)
        for label in code.blocks:
            while rewrite.match(code, code.blocks[label], None, None):
                code.blocks[label] = rewrite.apply()
    code = ssa.reconstruct_ssa(code)
    code._definitions = build_definitions(code.blocks)
    return code


class _PlainLower(PlacedLower):
    """Keeps a variable that is assigned once as a plain value, with no place on the stack."""

    def init(self) -> None:
        assigned = Counter(one.target.name for block in self.blocks.values() for one in block.find_insts(ir.Assign))
        self._singly_assigned_vars = {name for name, times in assigned.items() if times == 1}
        self._blk_local_varmap: dict[str, Any] = {}

    def lower_function_body(self) -> Any:
        # In this order, a value is made before any block that uses it.
        order = compute_cfg_from_blocks(self.func_ir.blocks).topo_order()
        self.blkmap = {label: self.function.append_basic_block(f"B{label}") for label in order}
        self.pre_lower()
        self.builder.catches_nothing = True
        entry = self.builder.basic_block
        for label in order:
            self.builder.position_at_end(self.blkmap[label])
            self._cur_ir_block = self.blocks[label]
            for statement in self.blocks[label].body:
                self.loc = statement.loc
                self.lower_inst(statement)
        steps = [step for block in self.function.blocks for step in block.instructions]
        if len(steps) <= _SMALL:
            self.function.attributes.add("alwaysinline")
        statuses = [str(step.return_value) for step in steps if isinstance(step, Ret)]
        self.library.can_fail = any(status != str(callconv.RETCODE_OK) for status in statuses)
        return entry

    def lower_inst(self, statement: Any) -> Any:
        if not isinstance(statement, ir.Assign):
            return super().lower_inst(statement)
        self.builder.statement_place, name = statement.loc, statement.target.name
        value = self.lower_assign(self.typeof(name), statement)
        if name in self._singly_assigned_vars:
            self._blk_local_varmap[name] = value
        else:
            self.builder.store(value, self.getvar(name))
        return None
