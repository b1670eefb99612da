"""The ways to win. Each test gives an Ending, or NO_WIN."""

from evenhand.sim.authoring.primitives import copy, lowest_bit, scratch

from .cards import ACE, ACES, NO_CARD, Cards, of_colour, of_rank, rank_of, suit_of
from .events import NO_WIN, Ending, Event, Kind
from .house import house_ending, house_formed
from .melds import all_melded
from .state import Meld, Seat
from .table import LONGEST_WAIT, Table


def enemy_cards(seat: int) -> int:
    return of_colour(~seat & 1)


def is_formed(table: Table, seat: int, cards: Cards) -> bool:
    return house_formed(table, seat, cards, all_melded(cards, table.rules))


def declare_win(table: Table, seat: int, ending: int) -> bool:
    """Whether that ends the game."""
    if ending == NO_WIN:
        return False
    table.outcome, table.winner = ending, seat
    return True


def win_by_deal(table: Table, seat: int) -> int:
    place, ending = table.seats[seat], NO_WIN
    if table.rules.heavenly and place.hand.size > 0 and is_formed(table, seat, place.held):
        ending = Ending.HEAVENLY
    # Two suits make more than two of a rank only if a card is held twice.
    suspects = (place.held.twice if table.rules.wipe_out_size > 2 else place.held.once) & enemy_cards(seat)
    while suspects and ending == NO_WIN:
        ending = _concealed_wipe_out(table, seat, lowest_bit(suspects))
        suspects &= suspects - 1
    return house_ending(table, seat, NO_CARD, ending)


def win_by_draw(table: Table, seat: int, card: int) -> int:
    """The seat already holds the card."""
    if _is_marshal(table, seat, card) and _is_formed_with_or_without(table, seat, card):
        return house_ending(table, seat, card, Ending.CAPTURE)
    return win_by_gain(table, seat, card)


def win_by_gain(table: Table, seat: int, card: int) -> int:
    return house_ending(table, seat, card, _concealed_wipe_out(table, seat, card))


def win_by_meld(table: Table, seat: int, meld: Meld, card: int) -> int:
    """The seat has laid `card` in `meld` on its own turn."""
    return house_ending(table, seat, card, _exposed_wipe_out(table, seat, meld))


def could_win_by_claim(table: Table, card: int) -> bool:
    """False for most discards, which spares trying their claims."""
    # Only the seats to which the card is an enemy's can win with it.
    alike, most = of_rank(rank_of(card)) & of_colour(suit_of(card) & 1), 0
    for seat in range(~suit_of(card) & 1, table.run.seats, 2):
        most = max(most, table.seats[seat].held.count_among(alike))
    return (table.run.house_rules > 0) | (rank_of(card) == ACE) | (most + 1 >= table.rules.wipe_out_size)


def win_by_claim(table: Table, seat: int, offer: Meld, card: int) -> int:
    """What would happen if the seat claimed `card` for `offer`."""
    place, ending = table.seats[seat], _exposed_wipe_out(table, seat, offer)
    if offer.kind != Kind.CHOW and _is_marshal(table, seat, card):
        rest = scratch(Cards)
        copy(rest, place.held)
        for own in offer.cards.first(offer.size - 1):
            rest.remove(own)
        if is_formed(table, seat, rest):
            ending = Ending.CAPTURE
    if table.run.house_rules:
        before = scratch(Seat)
        copy(before, place)
        place.gain(card)
        place.lay(offer)
        ending = house_ending(table, seat, card, ending)
        copy(place, before)
    return ending


def _is_marshal(table: Table, seat: int, card: int) -> bool:
    return table.rules.capture and 1 << card & ACES & enemy_cards(seat) != 0


def _is_formed_with_or_without(table: Table, seat: int, card: int) -> bool:
    held, rest = table.seats[seat].held, scratch(Cards)
    copy(rest, held)
    rest.remove(card)
    return is_formed(table, seat, rest) or is_formed(table, seat, held)


def _concealed_wipe_out(table: Table, seat: int, card: int) -> int:
    enemies = table.seats[seat].held.count_among(of_rank(rank_of(card)) & enemy_cards(seat))
    return Ending.WIPE_OUT if table.rules.wipe_out and enemies >= table.rules.wipe_out_size else NO_WIN


def _exposed_wipe_out(table: Table, seat: int, meld: Meld) -> int:
    if not table.rules.wipe_out or meld.size < table.rules.wipe_out_size or meld.is_legion:
        return NO_WIN
    enemies = 0
    for card in meld.cards:
        enemies += enemy_cards(seat) >> card & 1
    return Ending.WIPE_OUT if enemies >= table.rules.wipe_out_size else NO_WIN


def review_hand(table: Table, seat: int) -> None:
    """Keeps track of when a hand is formed, and of how long it then waits."""
    place = table.seats[seat]
    formed = is_formed(table, seat, place.held)
    if formed != place.is_formed:
        stop_waiting(table, seat)
        place.is_formed = formed
        table.formed[seat] += formed
        table.run.referee.note(Event.FORMED, seat, int(formed), 0, 0)


def stop_waiting(table: Table, seat: int) -> None:
    place = table.seats[seat]
    if place.is_formed:
        table.formed_turns += place.waited
        table.waits[min(place.waited, LONGEST_WAIT - 1)] += 1
    place.waited = 0
