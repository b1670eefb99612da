"""Moving one card: out of a deck, or from place to place."""

from evenhand.sim.authoring.primitives import LANES, copy, lowest_bit, places_of, require, scratch
from evenhand.sim.core.decisions import ANY
from evenhand.sim.core.streams import Stream

from .codes import MAX_RANK, NOWHERE, Chance
from .knowledge import look_at
from .state import Card, Deck, State


def position_of(deck: Deck, rank: int) -> int:
    # The first cards are looked through all at once.
    position = lowest_bit(places_of(deck.cards, rank)) if 0 <= rank <= MAX_RANK else LANES
    if position < min(deck.left, LANES):
        return position
    for position in range(LANES, deck.left):
        if deck.cards[position] == rank:
            return position
    return NOWHERE


def take_card(state: State, holder: int, slot: int, position: int) -> None:
    """The card stays just past the deck's end, so that a redeal can put it back."""
    deck = state.decks[state.deck_of(holder)]
    rank = deck.cards[position]
    deck.left -= 1
    deck.cards[position] = deck.cards[deck.left]
    deck.cards[deck.left] = rank
    card = state.seats[holder].hand[slot]
    card.rank, card.deck = rank, state.deck_of(holder)


def draw_card(state: State, stream: Stream, holder: int, slot: int) -> None:
    deck = state.decks[state.deck_of(holder)]
    dictated = state.run.referee.rig(Chance.CARD, holder)
    position = stream.below(deck.left) if dictated == ANY else position_of(deck, dictated)
    require(state.run.referee, position != NOWHERE, dictated, "the deck has no card of that rank left")
    take_card(state, holder, slot, position)


def swap_cards(one: Card, another: Card) -> None:
    held = scratch(Card)
    copy(held, one)
    copy(one, another)
    copy(another, held)


def exchange(state: State, seat: int, slot: int, other_seat: int, other_slot: int) -> None:
    """Two seats' cards change places. Whoever knew that one was in its hand sees it go."""
    one, another = state.seats[seat].hand[slot], state.seats[other_seat].hand[other_slot]
    one.seen_by, another.seen_by = one.known_to, another.known_to
    swap_cards(one, another)
    look_at(state, seat, slot)
    look_at(state, other_seat, other_slot)
