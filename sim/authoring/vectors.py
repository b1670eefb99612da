"""Vector arithmetic for small neural networks. These bodies define it; `vector_intrinsics` compiles it.

Every result is rounded to single precision after each step, and sums are taken in one fixed order. So all processors
and both backends give the same bits.
"""

import numpy as np
from numpy.typing import NDArray

from .layout import Row, Struct, row

#: As many lanes as a word has bits, so that a set of lanes is one number.
WIDTH = 64


class Vector(Struct):
    lanes: Row[float] = row(WIDTH, small=True)


def _lanes(vector: Vector) -> NDArray[np.float32]:
    return np.frombuffer(vector._memory, np.float32, WIDTH, vector._at)


def add_scaled(target: Vector, source: Vector, scale: float) -> None:
    """Adds `scale` times `source` to `target`."""
    _lanes(target)[:] += _lanes(source) * np.float32(scale)


def dot(one: Vector, other: Vector) -> float:
    """The sum of the lanes' products. The upper half is added to the lower until one number is left."""
    sums = _lanes(one) * _lanes(other)
    while (half := len(sums) // 2) > 0:
        sums = sums[:half] + sums[half:]
    return float(sums[0])


def positive_lanes(vector: Vector) -> int:
    """The lanes above zero, as bits."""
    return int(np.packbits(_lanes(vector) > 0, bitorder="little").view("<i8")[0])


def keep_lanes(vector: Vector, lanes: int) -> None:
    """Sets every lane to zero but those whose bits are in `lanes`."""
    is_kept = np.unpackbits(np.array([lanes], "<i8").view(np.uint8), bitorder="little")
    _lanes(vector)[is_kept == 0] = 0
