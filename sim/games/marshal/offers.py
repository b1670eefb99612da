"""Listing what a seat may lay on the table, in the order that the rule page gives."""

from evenhand.sim.authoring.primitives import copy, lowest_bit, scratch

from .cards import ACE, EVERY_SUIT, JOKER, LANE, LOW_ACE, NO_CARD, RANKS, Cards, card_of, of_rank, rank_of, suit_of
from .events import Kind
from .house import house_allows
from .melds import in_line, legion_starts, run_fillers, run_from
from .rules import MarshalRules
from .state import NEW_MELD, Meld
from .table import Table


def note_wants(table: Table, seat: int) -> None:
    """Works out what a seat might claim when its hand changes, so that a discard costs the table little."""
    place, rules = table.seats[seat], table.rules
    place.chows = run_fillers(place.held.once, rules) if rules.chow else 0
    place.pungs = place.held.ranks_held(rules.corps_size - 1) * EVERY_SUIT if rules.pung or rules.kong else 0


def possible_claimers(table: Table, thrower: int, card: int) -> int:
    """A bit for each seat that may have a claim, by how many places it sits after the thrower."""
    found, seat = 0, thrower
    for step in range(1, table.run.seats):
        seat = table.after(seat)
        place = table.seats[seat]
        wants = place.pungs | place.chows if step == 1 or table.run.house_rules else place.pungs
        found |= (wants >> card & 1) << step
    return found


def offer_claims(table: Table, seat: int, card: int, is_next: bool) -> None:
    rules, held = table.rules, table.seats[seat].held
    if rules.chow and (is_next or table.run.house_rules > 0):
        _offer_chows(table, seat, card, is_next)
    alike = held.count_rank(rank_of(card))
    if rules.pung and alike >= rules.corps_size - 1:
        _offer_corps(table, seat, Kind.PUNG, rank_of(card), rules.corps_size - 1, card)
    if rules.kong and alike >= rules.corps_size:
        _offer_corps(table, seat, Kind.DIRECT_KONG, rank_of(card), rules.corps_size, card)


def offer_kongs(table: Table, seat: int) -> None:
    place, size = table.seats[seat], table.rules.corps_size
    if place.pung_ranks & place.held.ranks_held(1):
        for number in range(place.meld_count):
            meld = place.melds[number]
            fitting = place.held.once & of_rank(meld.rank) if meld.kind == Kind.PUNG and meld.size == size else 0
            while fitting:
                _offer_one_card(table, seat, Kind.ADDED_KONG, number, lowest_bit(fitting))
                fitting &= fitting - 1
    ranks = place.held.ranks_held(size + 1)
    while ranks:
        _offer_corps(table, seat, Kind.CONCEALED_KONG, lowest_bit(ranks), size + 1, NO_CARD)
        ranks &= ranks - 1


def offer_fire_attacks(table: Table, seat: int) -> None:
    rules = table.rules
    line = in_line(table.seats[seat].held.once, rules)
    starts = legion_starts(line, rules.legion_size)
    while starts:
        start, length = lowest_bit(starts), rules.legion_size
        # A whole suit is offered once, with its ace on top.
        longest = RANKS - (rank_of(start) == LOW_ACE)
        while length <= longest and not run_from(start, length) & ~line:
            _offer_legion(table, seat, Kind.FIRE_ATTACK, start, length, True)
            length += 1
        starts &= starts - 1


def offer_links(table: Table, seat: int, card: int) -> None:
    place = table.seats[seat]
    for number in range(place.meld_count):
        if card != JOKER and _can_join(place.melds[number], card, table.rules):
            _offer_one_card(table, seat, Kind.LINK, number, card)


def _can_join(meld: Meld, card: int, rules: MarshalRules) -> bool:
    if not meld.is_legion:
        return rank_of(card) == meld.rank
    first, last = meld.cards[0], meld.cards[meld.size - 1]
    if suit_of(card) != suit_of(first) or meld.size == RANKS:
        return False
    if rank_of(card) == ACE and rank_of(first) == 2 and rules.ace_low:
        return True
    return card == last + 1 or (card == first - 1 and rank_of(first) != ACE)


def _offer_chows(table: Table, seat: int, card: int, is_next: bool) -> None:
    rules, length = table.rules, table.rules.legion_size
    claimed = in_line(1 << card, rules)
    starts = legion_starts(in_line(table.seats[seat].held.once, rules) | claimed, length)
    reaching = claimed
    for step in range(1, length):
        reaching |= claimed >> step
    starts &= reaching & run_from(card & -LANE, LANE - 1)
    while starts:
        _offer_legion(table, seat, Kind.CHOW, lowest_bit(starts), length, is_next)
        starts &= starts - 1


def _offer_legion(table: Table, seat: int, kind: int, start: int, length: int, allowed: bool) -> None:
    offer = _blank(table, kind, NEW_MELD)
    offer.add(card_of(ACE, suit_of(start)) if rank_of(start) == LOW_ACE else start)
    for card in range(start + 1, start + length):
        offer.add(card)
    _submit(table, seat, allowed)


def _offer_one_card(table: Table, seat: int, kind: int, onto: int, card: int) -> None:
    _blank(table, kind, onto).add(card)
    _submit(table, seat, True)


def _offer_corps(table: Table, seat: int, kind: int, rank: int, own: int, claimed: int) -> None:
    """One offer for each different way to pick `own` held cards of the rank."""
    rest, alike = scratch(Cards), of_rank(rank)
    copy(rest, table.seats[seat].held)
    if rest.count_among(alike) != own:
        _pick_some(table, seat, kind, alike, own, claimed)
        return
    offer = _blank(table, kind, NEW_MELD)
    for _ in range(own):
        card = lowest_bit(rest.once & alike)
        rest.remove_each(1 << card)
        offer.add(card)
    if claimed != NO_CARD:
        offer.add(claimed)
    _submit(table, seat, True)


def _pick_some(table: Table, seat: int, kind: int, alike: int, own: int, claimed: int) -> None:
    rest, picked = scratch(Cards), scratch(Meld)
    copy(rest, table.seats[seat].held)
    picked.kind, picked.onto = kind, NEW_MELD
    _pick(table, seat, picked, rest, alike, own, claimed)


def _pick(table: Table, seat: int, picked: Meld, rest: Cards, choices: int, wanted: int, claimed: int) -> None:
    while rest.count_among(choices) >= wanted:
        card = lowest_bit(choices & rest.once)
        choices &= -1 << card
        picked.add(card)
        if wanted > 1:
            rest.remove_each(1 << card)
            _pick(table, seat, picked, rest, choices, wanted - 1, claimed)
            rest.add_each(1 << card)
        else:
            offer = table.offers[table.offer_count]
            copy(offer, picked)
            if claimed != NO_CARD:
                offer.add(claimed)
            _submit(table, seat, True)
        picked.size -= 1
        choices ^= 1 << card


def _blank(table: Table, kind: int, onto: int) -> Meld:
    offer = table.offers[table.offer_count]
    offer.size, offer.kind, offer.onto = 0, kind, onto
    return offer


def _submit(table: Table, seat: int, allowed: bool) -> None:
    table.offer_count += house_allows(table, seat, table.offers[table.offer_count], allowed)
