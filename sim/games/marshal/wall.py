"""The wall: building it, shuffling it, and taking cards from either end."""

from evenhand.sim.authoring.primitives import clear, copy, require
from evenhand.sim.core.decisions import ANY

from .cards import ACE, JOKER, NO_CARD, SUITS, card_of
from .events import NOBODY, Chance, Event
from .rules import Jokers
from .state import Pile
from .table import Purpose, Table


def gather_deck(table: Table) -> None:
    rules = table.rules
    table.deck.size = 0
    clear(table.whole_deck)
    for _ in range(rules.decks):
        for suit in range(SUITS):
            for rank in range(2, ACE + 1):
                table.deck.add(card_of(rank, suit))
        for _ in range(0 if rules.jokers == Jokers.NONE else rules.jokers_per_deck):
            table.deck.add(JOKER)
    for card in table.deck.cards:
        table.whole_deck.add(card)


def build_wall(table: Table, cards: Pile, number: int) -> None:
    """Shuffles `cards` into the game's wall with this number."""
    wall, stream = table.wall, table.shuffling
    copy(wall, cards)
    table.tail = 0
    stream.open(table.run.deal_key, 0, number, Purpose.SHUFFLE)
    for place in range(wall.size - 1, 0, -1):
        _swap(wall, place, stream.below(place + 1))


def can_draw(table: Table) -> bool:
    """Whether the wall has a card, once any reshuffle that is due has been made."""
    if table.wall_size == 0 and table.reshuffles_left > 0 and table.discards.size > 0:
        _reshuffle(table)
    return table.wall_size > 0


def _reshuffle(table: Table) -> None:
    table.reshuffles_left -= 1
    table.reshuffle += 1
    for card in table.discards.cards:
        table.shown.remove(card)
    build_wall(table, table.discards, table.rules.reshuffles - table.reshuffles_left)
    table.discards.size = 0
    table.run.referee.note(Event.RESHUFFLE, NOBODY, table.wall.size, 0, 0)


def next_card(table: Table, seat: int, chance: int) -> int:
    """A replacement comes from the wall's tail, and every other card from its head."""
    wall, from_tail = table.wall, chance == Chance.REPLACEMENT
    wanted = table.run.referee.rig(chance, seat)
    if wanted != ANY:
        _swap(wall, table.tail if from_tail else wall.size - 1, _place_of(table, wanted))
    if not from_tail:
        return wall.pop()
    table.tail += 1
    return wall.places[table.tail - 1]


def _place_of(table: Table, card: int) -> int:
    found = NO_CARD
    for place in range(table.tail, table.wall.size):
        if table.wall.places[place] == card:
            found = place
    require(table.run.referee, found != NO_CARD, card, "that card is not in the wall")
    return found


def _swap(pile: Pile, one: int, other: int) -> None:
    pile.places[one], pile.places[other] = pile.places[other], pile.places[one]
