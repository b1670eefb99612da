"""The whole of a duel kernel's memory: the state, the people at the table, and the tallies."""

from evenhand.sim.authoring.layout import Row, detail, row
from evenhand.sim.authoring.primitives import LANES
from evenhand.sim.core.batch import MAX_HOUSE_RULES, MAX_LENGTH, MAX_SEATS
from evenhand.sim.core.streams import Stream

from .boards.interfaces import Board
from .codes import MAX_HAND
from .counts import Counts
from .house import DuelRule
from .house_table import Seating
from .state import Card, Deck, State


class Table(Seating):
    counts: Counts
    chance: Stream
    #: The last seat to have led, and the leader and lead after each trick.
    last_leader: int = detail()
    leaders: Row[int] = detail(row(MAX_LENGTH, small=True))
    leads: Row[int] = detail(row(MAX_LENGTH))
    lead_bin_width: int
    whole_deck: Deck
    #: Its cards, by rank.
    whole_counts: Row[int] = row(LANES, small=True)
    spare_hand: Row[Card] = row(MAX_HAND)
    closest_deal: Row[Row[int]] = row(MAX_SEATS, MAX_HAND, small=True)
    house: Row[DuelRule] = row(MAX_HOUSE_RULES)
    board: Board
    #: By seat, as the trick began. It is kept only in a recorded run.
    chips_before: Row[int] = row(MAX_SEATS)


def note(table: State, event: int, seat: int = -1, first: int = 0, second: int = 0, third: int = 0) -> None:
    table.run.referee.note(event, seat, first, second, third)
