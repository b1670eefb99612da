"""Counter-based random streams (SplitMix64), keyed by seed, deal, seat, round and purpose."""

from evenhand.sim.authoring.layout import Struct
from evenhand.sim.authoring.primitives import shift_right, wrapping_add, wrapping_multiply

# SplitMix64's constants, as signed 64-bit numbers.
_STEP = 0x9E3779B97F4A7C15 - (1 << 64)
_FIRST_MULTIPLIER = 0xBF58476D1CE4E5B9 - (1 << 64)
_SECOND_MULTIPLIER = 0x94D049BB133111EB - (1 << 64)
_SEAT_BITS, _PURPOSE_BITS, _DRAW_BITS = 3, 5, 32


def mix(bits: int) -> int:
    bits = wrapping_multiply(bits ^ shift_right(bits, 30), _FIRST_MULTIPLIER)
    bits = wrapping_multiply(bits ^ shift_right(bits, 27), _SECOND_MULTIPLIER)
    return bits ^ shift_right(bits, 31)


def key_of_deal(seed: int, deal: int) -> int:
    return mix(wrapping_add(mix(wrapping_add(seed, _STEP)), wrapping_multiply(deal, _STEP)))


class Stream(Struct):
    position: int

    def open(self, deal_key: int, seat: int, round_number: int, purpose: int) -> None:
        """Each key has its own 2**32 draws, so an extra draw from one stream changes no other."""
        number = (round_number << _SEAT_BITS | seat) << _PURPOSE_BITS | purpose
        self.position = wrapping_add(deal_key, wrapping_multiply(number << _DRAW_BITS, _STEP))

    def below(self, count: int) -> int:
        """A uniform whole number from 0 to `count` - 1, for a count under 2**31."""
        self.position = wrapping_add(self.position, _STEP)
        return shift_right(shift_right(mix(self.position), 32) * count, 32)
