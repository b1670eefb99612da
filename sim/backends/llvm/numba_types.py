"""Teaches Numba to read and write structs, rows and observations.

Every field gets its own alias tag, so LLVM knows that a store to one leaves the others alone, as it does in C.
"""

import math
import operator
from contextlib import nullcontext
from typing import Any, ClassVar

from llvmlite import ir
from numba.core import cgutils, errors, types
from numba.core.imputils import RefType, iternext_impl, lower_builtin, lower_constant
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import intrinsic, models, overload, register_model, typeof_impl

from evenhand.sim.authoring.layout import Bits, Field, Observation, Sequence, Struct
from evenhand.sim.core.text import Text

from .dispatch import DETAILS
from .lines import UNPLACED
from .stops import catches_nothing, place_in, return_if

BYTE, WORD = ir.IntType(8), ir.IntType(64)
ADDRESS = BYTE.as_pointer()
BOUNDS_SWITCH = "checked"
_SCALARS = {int: types.int64, bool: types.boolean, float: types.float64}


class Refusal(errors.TypingError):
    """Our own reason why code does not compile. Numba keeps only an error's English, so it is looked up again."""

    reasons: ClassVar[dict[str, Text]] = {}

    def __init__(self, reason: Text, place: Any = None) -> None:
        super().__init__(str(reason), place)
        self.reasons[str(reason)] = reason


class StructType(types.Type):
    def __init__(self, cls: type[Struct], frozen: bool = False) -> None:
        self.cls, self.frozen = cls, frozen
        super().__init__(f"{'read-only ' * frozen}{cls.__name__}")

    @property
    def key(self) -> Any:
        return self.cls, self.frozen


class SequenceType(StructType, types.IterableType):
    """`containers` says how to loop over it."""

    iterator_type: Any = None


def struct_type(cls: type[Struct], frozen: bool = False) -> StructType:
    return SequenceType(cls, frozen) if issubclass(cls, Sequence) else StructType(cls, frozen)


class BitsType(types.IterableType):
    iterator_type: Any = None

    def __init__(self, cls: type[Bits]) -> None:
        self.cls = cls
        super().__init__(cls.__name__)

    @property
    def key(self) -> Any:
        return self.cls


@register_model(BitsType)
class _BitsModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, WORD)


@typeof_impl.register(Bits)
def _type_of_bits(value: Bits, context: Any) -> BitsType:
    return BitsType(type(value))


@lower_constant(BitsType)
def _constant_bits(context: Any, builder: Any, kind: Any, value: Bits) -> Any:
    return WORD(value.bits)


@typeof_impl.register(range)
def _type_of_range(value: range, context: Any) -> Any:
    return types.range_state64_type


@lower_constant(types.range_state64_type)
def _constant_range(context: Any, builder: Any, kind: Any, value: range) -> Any:
    return cgutils.make_anonymous_struct(builder, [WORD(value.start), WORD(value.stop), WORD(value.step)])


class ObservationType(types.Type):
    def __init__(self, cls: type[Observation]) -> None:
        self.cls = cls
        super().__init__(cls.__name__)

    @property
    def key(self) -> Any:
        return self.cls


class RowType(types.IterableType):
    """`depth` counts the indices already applied to the field."""

    def __init__(self, field: Field, depth: int, frozen: bool) -> None:
        self.field, self.depth, self.frozen = field, depth, frozen
        self.item = value_type(field, depth + 1, frozen)
        self.stride = field.item_size * math.prod(field.spec.shape[depth + 1 :])
        super().__init__(f"{'read-only ' * frozen}row {field.name}{'[]' * depth}")

    @property
    def key(self) -> Any:
        return self.field.tag, self.field.kind, self.field.spec.shape, self.stride, self.depth, self.frozen

    @property
    def iterator_type(self) -> Any:
        return RowIterator(self)


class RowIterator(types.SimpleIteratorType):
    def __init__(self, row: RowType) -> None:
        self.row = row
        super().__init__(f"iter({row})", row.item)

    @property
    def key(self) -> Any:
        return self.row


class RuleType(types.Dummy):
    """A decision's rule, for `require`. Its words are in the type, so nothing is passed at run time."""

    def __init__(self, rule: str) -> None:
        self.literal_value = str(rule)
        super().__init__(f"rule {self.literal_value!r}")


register_model(RuleType)(models.OpaqueModel)


@register_model(StructType)
@register_model(SequenceType)
class _StructModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, ADDRESS)


def _pair_model(kind: type, members: Any) -> None:
    @register_model(kind)
    class Model(models.StructModel):
        def __init__(self, manager: Any, instance: Any) -> None:
            super().__init__(manager, instance, members(instance))


_pair_model(ObservationType, lambda _: [("state", types.voidptr), ("seat", types.int64)])
_pair_model(RowType, lambda _: [("items", types.voidptr), ("length", types.int64)])
_pair_model(RowIterator, lambda kind: [("row", kind.row), ("index", types.EphemeralPointer(types.int64))])


def value_type(field: Field, depth: int, frozen: bool) -> Any:
    if depth < len(field.spec.shape):
        return RowType(field, depth, frozen or field.spec.read_only)
    return struct_type(field.kind, frozen) if issubclass(field.kind, Struct) else _SCALARS[field.kind]


def pair(builder: Any, address: Any, number: Any) -> Any:
    """The value of a row or an observation."""
    return cgutils.make_anonymous_struct(builder, [address, number])


def switched(builder: Any, name: str, value: Any) -> Any:
    """`value`, passed through a function that the linker defines as either the identity or a constant."""
    function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(WORD, [WORD]), f"switch.{name}")
    if not function.attributes:
        function.attributes.add("readnone")
        function.attributes.add("nounwind")
    return builder.call(function, [value])


def offset_by(builder: Any, address: Any, offset: Any) -> Any:
    return builder.gep(address, [WORD(offset) if isinstance(offset, int) else offset], inbounds=True)


def _stored_type(field: Field) -> Any:
    if field.kind is float:
        return ir.FloatType() if field.spec.small else ir.DoubleType()
    return ir.IntType(8 * field.item_size)


def tagged(builder: Any, access: Any, field: Field) -> Any:
    module = builder.module
    node = module.add_metadata([field.tag, module.add_metadata(["evenhand"]), WORD(0)])
    access.set_metadata("tbaa", module.add_metadata([node, node, WORD(0)]))
    return access


def load(builder: Any, field: Field, depth: int, address: Any) -> Any:
    if depth < len(field.spec.shape):
        return pair(builder, address, WORD(field.spec.shape[depth]))
    if issubclass(field.kind, Struct) and not field.spec.is_elsewhere:
        return address
    value = tagged(builder, builder.load(builder.bitcast(address, _stored_type(field).as_pointer())), field)
    if field.spec.is_elsewhere:
        return builder.gep(address, [value])
    if field.kind is float:
        return builder.fpext(value, ir.DoubleType())
    value = builder.sext(value, WORD)
    if field.spec.is_switch:
        value = switched(builder, field.tag, value)
    return builder.icmp_signed("!=", value, WORD(0)) if field.kind is bool else value


def store(builder: Any, field: Field, address: Any, value: Any) -> None:
    stored = _stored_type(field)
    if field.kind is float:
        value = builder.fptrunc(value, stored)
    else:
        value = builder.zext(value, stored) if field.kind is bool else builder.trunc(value, stored)
    with _if_wanted(builder, field):
        tagged(builder, builder.store(value, builder.bitcast(address, stored.as_pointer())), field)


def _if_wanted(builder: Any, field: Field) -> Any:
    """A build that keeps no details drops their stores, and with those all the work that led to them."""
    if not field.is_detail:
        return nullcontext()
    return builder.if_then(builder.icmp_signed("!=", switched(builder, DETAILS, WORD(1)), WORD(0)))


def _check_bounds(context: Any, builder: Any, row: RowType, outside: Any) -> None:
    # A user's function raises as Python does, in any build.
    if not context.error_model.raise_on_fp_zero_division:
        outside = builder.and_(outside, builder.icmp_signed("!=", switched(builder, BOUNDS_SWITCH, WORD(1)), WORD(0)))
    error = IndexError, (f"an index is outside `{row.field.name}`",), place_in(builder)

    def raised() -> Any:
        context.call_conv.set_static_user_exc(builder, *error)
        return ir.IntType(32)(UNPLACED)

    if catches_nothing(builder):
        return_if(builder, outside, raised)
    else:
        with cgutils.if_unlikely(builder, outside):
            context.call_conv.return_user_exc(builder, *error)


def _item_address(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    row, index = sig.args[0], args[1]
    items, length = cgutils.unpack_tuple(builder, args[0], 2)
    _check_bounds(context, builder, row, builder.icmp_unsigned(">=", index, length))
    return offset_by(builder, items, builder.mul(index, WORD(row.stride), flags=["nsw"]))


@infer_global(operator.getitem)
class _GetItem(AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        if isinstance(args[0], RowType) and isinstance(args[1], types.Integer | types.Boolean):
            return signature(args[0].item, args[0], types.int64)
        return None


@infer_global(operator.setitem)
class _SetItem(AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        row = args[0]
        if (
            isinstance(row, RowType)
            and isinstance(args[1], types.Integer | types.Boolean)
            and row.item in _SCALARS.values()
        ):
            if row.frozen:
                raise Refusal(Text("`{name}` is read-only", name=row.field.name))
            return signature(types.none, row, types.int64, row.item)
        return None


@infer_global(len)
class _Length(AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        return signature(types.int64, args[0]) if isinstance(args[0], RowType) else None


@lower_builtin(operator.getitem, RowType, types.Integer)
def _get_item(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    row = sig.args[0]
    return load(builder, row.field, row.depth + 1, _item_address(context, builder, sig, args))


@lower_builtin(operator.setitem, RowType, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    store(builder, sig.args[0].field, _item_address(context, builder, sig, args), args[2])
    return context.get_dummy_value()


@lower_builtin(len, RowType)
def _length(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.extract_value(args[0], 1)


@lower_builtin("getiter", RowType)
def _iterate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    iterator = context.make_helper(builder, sig.return_type)
    iterator.row, iterator.index = args[0], cgutils.alloca_once_value(builder, WORD(0))
    return iterator._getvalue()


@lower_builtin("iternext", RowIterator)
@iternext_impl(RefType.BORROWED)
def _next_item(context: Any, builder: Any, sig: Any, args: Any, result: Any) -> None:
    row, iterator = sig.args[0].row, context.make_helper(builder, sig.args[0], args[0])
    items, length = cgutils.unpack_tuple(builder, iterator.row, 2)
    index = builder.load(iterator.index)
    more = builder.icmp_signed("<", index, length)
    result.set_valid(more)
    with builder.if_then(more):
        address = offset_by(builder, items, builder.mul(index, WORD(row.stride), flags=["nsw"]))
        result.yield_(load(builder, row.field, row.depth + 1, address))
        builder.store(cgutils.increment_index(builder, index), iterator.index)


@overload(operator.contains)
def _contains(row: Any, wanted: Any) -> Any:
    def contains(row: Any, wanted: Any) -> bool:
        found = False
        for item in row:
            found |= item == wanted
        return found

    return contains if isinstance(row, RowType) else None


@intrinsic
def row_first(typing_context: Any, row: Any, count: Any) -> Any:
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        items, length = cgutils.unpack_tuple(builder, args[0], 2)
        _check_bounds(context, builder, row, builder.icmp_unsigned(">", args[1], length))
        return pair(builder, items, args[1])

    return row(row, types.int64), generate
