"""The machine code for each function in `primitives`."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, errors, types
from numba.extending import intrinsic

from evenhand.sim.authoring import primitives
from evenhand.sim.authoring.layout import Struct
from evenhand.sim.authoring.plugin import Plugin

from .idioms import NTH_BIT, SUM_OF_BYTES
from .numba_types import ADDRESS, BYTE, WORD, RowType, RuleType, StructType, load, offset_by, store, struct_type, tagged

INTRINSICS: dict[Callable[..., Any], Any] = {}
_NO_POISON = ir.IntType(1)(0)


def compiles(primitive: Callable[..., Any], **options: Any) -> Callable[[Any], None]:
    """Marks the Numba intrinsic that stands for a primitive in compiled code."""

    def register(definition: Any) -> None:
        definition.__name__ = primitive.__name__
        INTRINSICS[primitive] = intrinsic(**options)(definition) if options else intrinsic(definition)

    return register


def _unary(primitive: Callable[..., Any], emit: Callable[[Any, Any], Any]) -> None:
    @compiles(primitive)
    def definition(typing_context: Any, bits: Any) -> Any:
        return types.int64(types.int64), lambda context, builder, sig, args: emit(builder, *args)


def _binary(primitive: Callable[..., Any], emit: Callable[[Any, Any, Any], Any]) -> None:
    @compiles(primitive)
    def definition(typing_context: Any, a: Any, b: Any) -> Any:
        return types.int64(types.int64, types.int64), lambda context, builder, sig, args: emit(builder, *args)


def _linked_in(builder: Any, name: str) -> Any:
    """A function of two words that the linker defines, as suits its processor."""
    return cgutils.get_or_insert_function(builder.module, ir.FunctionType(WORD, [WORD, WORD]), name)


_binary(primitives.wrapping_add, lambda builder, a, b: builder.add(a, b))
_binary(primitives.wrapping_multiply, lambda builder, a, b: builder.mul(a, b))
_binary(primitives.shift_right, lambda builder, a, b: builder.lshr(a, b))
_binary(primitives.nth_bit, lambda builder, bits, n: builder.call(_linked_in(builder, NTH_BIT), [bits, n]))
_unary(primitives.count_bits, lambda builder, bits: builder.ctpop(bits))
_unary(primitives.lowest_bit, lambda builder, bits: builder.cttz(bits, _NO_POISON))
_unary(primitives.highest_bit, lambda builder, bits: builder.sub(WORD(63), builder.ctlz(bits, _NO_POISON)))


@compiles(primitives.either)
def _either(typing_context: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        choice = builder.select(*args)
        choice.set_metadata("unpredictable", builder.module.add_metadata([]))
        return choice

    if isinstance(if_true, types.Float) or isinstance(if_false, types.Float):
        raise errors.TypingError("`either` chooses between whole numbers")
    return types.int64(types.boolean, types.int64, types.int64), generate


@compiles(primitives.sum_at)
def _sum_at(typing_context: Any, counts: Any, places: Any) -> Any:
    lanes = primitives.LANES
    row = ir.VectorType(BYTE, lanes)

    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        items = builder.load(builder.bitcast(builder.extract_value(args[0], 0), row.as_pointer()), align=1)
        is_wanted = builder.bitcast(builder.trunc(args[1], ir.IntType(lanes)), ir.VectorType(ir.IntType(1), lanes))
        add_up = cgutils.get_or_insert_function(builder.module, ir.FunctionType(WORD, [row]), SUM_OF_BYTES)
        return builder.call(add_up, [builder.select(is_wanted, items, row(None))])

    if not (isinstance(counts, RowType) and counts.stride == 1 and counts.field.spec.shape[-1] == primitives.LANES):
        raise errors.TypingError(f"`sum_at` takes a row of {primitives.LANES} bytes")
    return types.int64(counts, types.int64), generate


def _lanes_at(builder: Any, row: Any, place: Any) -> Any:
    address = offset_by(builder, builder.extract_value(row, 0), place)
    return builder.bitcast(address, ir.VectorType(BYTE, primitives.LANES).as_pointer())


def _check_bytes(items: Any, fewest: int) -> None:
    if not (isinstance(items, RowType) and items.stride == 1 and items.field.spec.shape[-1] >= fewest):
        raise errors.TypingError(f"it takes a row of at least {fewest} bytes")


@compiles(primitives.places_of)
def _places_of(typing_context: Any, items: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        lanes = tagged(builder, builder.load(_lanes_at(builder, args[0], 0), align=1), items.field)
        first = builder.insert_element(lanes.type(None), builder.trunc(args[1], BYTE), WORD(0))
        each = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), primitives.LANES)(None))
        return builder.zext(builder.bitcast(builder.icmp_signed("==", lanes, each), ir.IntType(primitives.LANES)), WORD)

    _check_bytes(items, primitives.LANES)
    return types.int64(items, types.int64), generate


@compiles(primitives.close_gap)
def _close_gap(typing_context: Any, items: Any, place: Any) -> Any:
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        above = builder.load(_lanes_at(builder, args[0], builder.add(args[1], WORD(1))), align=1)
        moved = builder.store(tagged(builder, above, items.field), _lanes_at(builder, args[0], args[1]), align=1)
        tagged(builder, moved, items.field)
        return context.get_dummy_value()

    _check_bytes(items, 2 * primitives.LANES)
    _writable(items)
    return types.none(items, types.int64), generate


def _block(builder: Any, kind: Any, value: Any) -> tuple[Any, Any]:
    """The address and size in bytes of a struct or a row."""
    if isinstance(kind, StructType):
        return value, WORD(kind.cls.SIZE)
    items, length = cgutils.unpack_tuple(builder, value, 2)
    return items, builder.mul(length, WORD(kind.stride))


def _writable(target: Any) -> None:
    if not isinstance(target, StructType | RowType) or target.frozen:
        raise errors.TypingError(f"{target} cannot be overwritten")


@compiles(primitives.clear)
def _clear(typing_context: Any, target: Any) -> Any:
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        cgutils.memset(builder, *_block(builder, target, args[0]), 0)
        return context.get_dummy_value()

    _writable(target)
    return types.none(target), generate


@compiles(primitives.copy)
def _copy(typing_context: Any, target: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        (to, room), (start, size) = _block(builder, target, args[0]), _block(builder, source, args[1])
        size = builder.select(builder.icmp_unsigned("<", room, size), room, size)
        cgutils.raw_memmove(builder, to, start, size, 1)
        return context.get_dummy_value()

    _writable(target)
    if getattr(target, "stride", None) != getattr(source, "stride", None):
        raise errors.TypingError(f"{source} and {target} hold different kinds of items")
    return types.none(target, source), generate


@compiles(primitives.scratch)
def _scratch(typing_context: Any, kind: Any) -> Any:
    cls: type[Struct] = kind.owner

    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        with builder.goto_entry_block():
            block = builder.alloca(ir.ArrayType(BYTE, cls.SIZE))
            block.align = 16
        address = builder.bitcast(block, ADDRESS)
        cgutils.memset(builder, address, WORD(cls.SIZE), 0)
        return address

    return struct_type(cls)(kind), generate


def _header(builder: Any, plugin: Any, name: str) -> tuple[Any, Any]:
    field = Plugin.FIELDS[name]
    return field, offset_by(builder, plugin, field.offset)


@compiles(primitives.forget)
def _forget(typing_context: Any, plugin: Any) -> Any:
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        ends = [_header(builder, args[0], name) for name in ("_memory_from", "_memory_to")]
        start, stop = (load(builder, field, 0, address) for field, address in ends)
        with builder.if_then(builder.icmp_signed("<", start, stop)):
            cgutils.memset(builder, offset_by(builder, args[0], start), builder.sub(stop, start), 0)
        return context.get_dummy_value()

    return types.none(plugin), generate


@compiles(primitives.require, prefer_literal=True)
def _require(typing_context: Any, plugin: Any, is_legal: Any, answer: Any, rule: Any) -> Any:
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        with cgutils.if_unlikely(builder, builder.not_(args[1])):
            store(builder, *_header(builder, args[0], "_failed"), WORD(1))
            store(builder, *_header(builder, args[0], "_answer"), args[2])
            context.call_conv.return_user_exc(builder, primitives.IllegalAnswer, (rule.literal_value,))
        return context.get_dummy_value()

    if not isinstance(rule, types.StringLiteral | RuleType):
        return None
    return types.none(plugin, types.boolean, types.int64, rule), generate
