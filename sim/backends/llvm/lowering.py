"""How Numba's statements become LLVM's: each with its place, and a user's with tests that hold it to Python."""

import operator
from functools import cached_property, partial
from typing import Any

from numba.core import cgutils, ir, lowering, types

from evenhand.sim.authoring.layout import TOO_LARGE
from evenhand.sim.authoring.plugin import is_ours

from . import arithmetic, messages
from .lines import UNPLACED, status_at
from .narrowing import check_count, check_narrowing
from .numba_types import WORD, Refusal
from .wrapping import cut_down, operator_of


def lowerer(context: Any, library: Any, description: Any, function: Any, **options: Any) -> Any:
    """The emitter for a function, which is given as Numba's IR."""
    kind = PlacedLower if is_ours(function.func_id.func) else _UsersLower
    return kind(context, library, description, function, **options)


class PlacedLower(lowering.Lower):
    """Numba hands the place to some kinds of operation, but not to an assignment to an item, for one."""

    def lower_inst(self, statement: Any) -> Any:
        self.builder.statement_place = statement.loc
        return super().lower_inst(statement)


class _UsersLower(PlacedLower):
    _target = ""

    @cached_property
    def _may_wrap(self) -> set[str]:
        return cut_down(self.blocks, self.fndesc.typemap)

    def lower_inst(self, statement: Any) -> Any:
        place = statement.loc
        self.builder.ret = partial(_return_placed, self.builder, status_at(place.filename, place.line))
        self._target = statement.target.name if isinstance(statement, ir.Assign) else ""
        check_narrowing(self, statement)
        return super().lower_inst(statement)

    def lower_binop(self, kind: Any, expression: Any, op: Any) -> Any:
        signature, operation = self.fndesc.calltypes[expression], operator_of(expression)
        operands, may_wrap = [expression.lhs, expression.rhs], self._target in self._may_wrap
        if signature.return_type == types.int64 and all(isinstance(one, types.Integer) for one in signature.args):
            if not may_wrap and self._outgrows(operation, operands):
                raise Refusal(TOO_LARGE, expression.loc)
            result = arithmetic.whole_result(self, operation, operands, may_wrap=may_wrap)
            if result is not None:
                return self.context.cast(self.builder, result, types.int64, kind)
        result = super().lower_binop(kind, expression, op)
        arithmetic.check_result(self, operation, operands, result)
        return result

    def _outgrows(self, operation: Any, operands: list[Any]) -> bool:
        """Whether an operand is a constant too large for a signed word, and is not at once cut down by the other."""
        kinds = [self.typeof(one.name) for one in operands]
        constants = [kind.literal_value for kind in kinds if isinstance(kind, types.IntegerLiteral)]
        is_masked = operation is operator.and_ and any(0 <= one < 1 << 63 for one in constants)
        return any(one >= 1 << 63 for one in constants) and not is_masked

    def lower_call(self, kind: Any, expression: Any) -> Any:
        called = getattr(self.typeof(expression.func.name), "typing_key", None)
        arithmetic.check_argument(self, called, list(expression.args))
        check_count(self, expression)
        result = super().lower_call(kind, expression)
        arithmetic.check_result(self, called, list(expression.args), result)
        return result

    def lower_dynamic_raise(self, statement: Any) -> None:
        """Numba's own record can be read only through an environment that is not here. See `messages`."""
        builder, pyapi = self.builder, self.context.get_python_api(self.builder)
        size = 8 * (messages.RECORD_WORDS + messages.VALUE_WORDS * len(statement.exc_args))
        record = self.context.nrt.allocate(builder, WORD(size))
        arguments = []
        for place, argument in enumerate(statement.exc_args):
            stands_for, words = self._in_words(argument) if isinstance(argument, ir.Var) else (argument, [])
            arguments.append(stands_for)
            for number, word in enumerate(words, start=messages.RECORD_WORDS + messages.VALUE_WORDS * place):
                builder.store(word, builder.bitcast(builder.gep(record, [WORD(8 * number)]), word.type.as_pointer()))
        fixed = pyapi.serialize_object((statement.exc_class, tuple(arguments), None))
        record = builder.bitcast(record, fixed.type)
        builder.store(builder.load(fixed), record)
        builder.store(record, builder.function.args[1])
        builder.ret(cgutils.int32_t(UNPLACED))

    def lower_try_dynamic_raise(self, statement: Any) -> None:
        """Nothing can read the values of an exception that compiled code catches."""
        self.set_exception(statement.exc_class, (), loc=self.loc)

    def _in_words(self, variable: Any) -> tuple[bytes, list[Any]]:
        kind = types.unliteral(self.typeof(variable.name))
        if isinstance(kind, types.Float):
            return messages.FRACTION, [self._cast_var(variable, types.float64)]
        if isinstance(kind, types.Integer | types.Boolean):
            return messages.FLAG if kind == types.boolean else messages.WHOLE, [self._cast_var(variable, types.int64)]
        if kind != types.unicode_type:
            return messages.OTHER, []
        value = self._cast_var(variable, kind)
        self.incref(kind, value)
        text = self.context.make_helper(self.builder, kind, value)
        return messages.TEXT, [text.data, text.length, self.builder.sext(text.kind, WORD)]


def _return_placed(builder: Any, placed: int, status: Any) -> Any:
    """The first line of a user's that an exception passes goes with it, in the status."""
    is_unplaced = builder.icmp_signed("==", status, status.type(UNPLACED))
    return type(builder).ret(builder, builder.select(is_unplaced, status.type(placed), status))
