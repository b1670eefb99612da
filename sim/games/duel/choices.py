"""Checking a player's choice of slot, and making one by chance."""

from evenhand.sim.authoring.primitives import count_bits, nth_bit, require
from evenhand.sim.core.batch import ANY
from evenhand.sim.core.streams import Stream

from .codes import MAX_HAND, Chance
from .state import has
from .table import Table


def is_among(slots: int, slot: int) -> bool:
    return 0 <= slot < 2 * MAX_HAND and has(slots, slot)


def is_a_choice(slots: int) -> bool:
    """Whether there are at least two."""
    return slots & (slots - 1) != 0


def dictated_slot(table: Table, chance: int, seat: int, slots: int) -> int:
    """The slot that a script dictates, or ANY."""
    slot = table.run.referee.rig(chance, seat)
    require(table.run.referee, slot == ANY or is_among(slots, slot), slot, "that slot cannot be chosen here")
    return slot


def random_member(stream: Stream, members: int) -> int:
    return nth_bit(members, stream.below(count_bits(members)))


def slot_by_chance(table: Table, stream: Stream, chance: int, seat: int, slots: int) -> int:
    slot = dictated_slot(table, chance, seat, slots)
    return random_member(stream, slots) if slot == ANY else slot


def checked_slot(table: Table, viewer: int, answer: int, holder: int, slots: int) -> int:
    """The slot of `holder`'s hand, among `slots`, that a player's answer comes to."""
    if answer == ANY:
        return slot_by_chance(table, table.seats[holder].dice, Chance.ANY_SLOT, holder, slots)
    require(table.players[viewer], is_among(slots, answer), answer, "that is not a slot that it may choose here")
    return answer
