"""`per_chance`: how often a decision that can be declined is taken. A *chance* is a time that the question is put."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from .batch import MAX_SEATS, CounterSpec
from .columns import OFFERED, TAKEN, Found, Terms
from .parameters import Rules
from .tally import Metric
from .text import Text

PER_CHANCE = "per_chance."


def chances(seats: int = MAX_SEATS) -> Any:
    """Declares a count by seat that has no column of its own, and that a `Declinable` names."""
    return CounterSpec(shape=(seats,), is_detail=True)


@dataclass(frozen=True)
class Declinable:
    """A decision that may be answered with no or PASS, and the engine's counters that follow it, each by seat."""

    #: The strategy's method.
    name: str
    #: The answers that take it, as a plural noun.
    events: Text
    is_offered: Callable[[Rules], bool]
    offered: str
    taken: str
    #: A counter for the part of `taken` that came about without this question.
    unasked: str = ""
    #: A single number that adds a chance for every seat. It is cheaper to count the exceptions in `offered`.
    everyones: str = ""
    #: At a table of two: whether the counters are kept under the other seat, as an offer is a chance to accept.
    is_opponents: bool = False


def chance_terms(decisions: Iterable[Declinable], counters: Iterable[Found], seating: tuple[int, ...]) -> Terms:
    """Two columns for each decision, for the whole table and for each player."""
    words = {found.field.name: found.word for found in counters}
    seats_of = {"": list(range(len(seating)))}
    for player in sorted(set(seating)):
        seats_of[f".{player}"] = [seat for seat, sits in enumerate(seating) if sits == player]
    terms = {}
    for one in decisions:
        for suffix, seats in seats_of.items():
            places = [seat ^ one.is_opponents for seat in seats]
            unasked = [(words[one.unasked] + place, -1) for place in places] if one.unasked else []
            shared = [(words[one.everyones], len(seats))] if one.everyones else []
            terms[OFFERED + one.name + suffix] = [(words[one.offered] + place, 1) for place in places] + shared
            terms[TAKEN + one.name + suffix] = [(words[one.taken] + place, 1) for place in places] + unasked
    return terms


def chance_metrics(name: str, events: Text, taken: str, offered: str, players: int, is_shown: bool) -> Iterator[Metric]:
    """`taken` and `offered` are columns that a tally also has by player."""
    label = Text("{events} as a share of chances", events=events)
    yield Metric(PER_CHANCE + name, label, taken, offered, is_shown=is_shown)
    label = Text("{player}'s {events} as a share of chances", events=events)
    for i in range(players):
        columns = f"{taken}.{i}", f"{offered}.{i}"
        yield Metric(f"{PER_CHANCE}{name}.{i}", label, *columns, player=i, is_shown=is_shown, tier="breakdown")
