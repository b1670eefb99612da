"""The machine code for each function in `vectors`. LLVM splits a vector over as many registers as it takes."""

from typing import Any

from llvmlite import ir
from numba.core import types

from evenhand.sim.authoring import vectors
from evenhand.sim.authoring.vectors import WIDTH

from .intrinsics import compiles
from .numba_types import WORD

_SINGLE, _INDEX = ir.FloatType(), ir.IntType(32)
_VECTOR, _LANE_BITS = ir.VectorType(_SINGLE, WIDTH), ir.VectorType(ir.IntType(1), WIDTH)
_ALIGNMENT = 4


def _load(builder: Any, address: Any) -> Any:
    return builder.load(builder.bitcast(address, _VECTOR.as_pointer()), align=_ALIGNMENT)


def _store(context: Any, builder: Any, address: Any, vector: Any) -> Any:
    builder.store(vector, builder.bitcast(address, _VECTOR.as_pointer()), align=_ALIGNMENT)
    return context.get_dummy_value()


def _picked(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INDEX, len(lanes))(lanes))


@compiles(vectors.add_scaled)
def _add_scaled(typing_context: Any, target: Any, source: Any, scale: Any) -> Any:
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        in_first_lane = builder.insert_element(_VECTOR(None), builder.fptrunc(args[2], _SINGLE), _INDEX(0))
        scaled = builder.fmul(_load(builder, args[1]), _picked(builder, in_first_lane, [0] * WIDTH))
        return _store(context, builder, args[0], builder.fadd(_load(builder, args[0]), scaled))

    return types.none(target, source, types.float64), generate


@compiles(vectors.dot)
def _dot(typing_context: Any, one: Any, other: Any) -> Any:
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        sums = builder.fmul(_load(builder, args[0]), _load(builder, args[1]))
        while (half := sums.type.count // 2) > 0:
            lower, upper = (_picked(builder, sums, [*range(start, start + half)]) for start in (0, half))
            sums = builder.fadd(lower, upper)
        return builder.fpext(builder.extract_element(sums, _INDEX(0)), ir.DoubleType())

    return types.float64(one, other), generate


@compiles(vectors.positive_lanes)
def _positive_lanes(typing_context: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        return builder.bitcast(builder.fcmp_ordered(">", _load(builder, args[0]), _VECTOR(None)), WORD)

    return types.int64(vector), generate


@compiles(vectors.keep_lanes)
def _keep_lanes(typing_context: Any, vector: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        kept = builder.select(builder.bitcast(args[1], _LANE_BITS), _load(builder, args[0]), _VECTOR(None))
        return _store(context, builder, args[0], kept)

    return types.none(vector, types.int64), generate
