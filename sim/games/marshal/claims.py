"""Who gets a discard: a win first, then a kong or a pung, then a chow; among equals, the nearest seat."""

from evenhand.sim.authoring.primitives import copy, lowest_bit, scratch

from .asking import choose_offer
from .events import NO_WIN, NOBODY, Asked, Kind
from .offers import offer_claims, possible_claimers
from .state import Meld
from .table import Table
from .winning import could_win_by_claim, declare_win, win_by_claim


def hear_claims(table: Table, thrower: int, card: int, claim: Meld) -> int:
    """The seat that gets the discard, or NOBODY. Its meld goes in `claim`."""
    steps = possible_claimers(table, thrower, card)
    if not steps:
        return NOBODY
    claimer = _winning_claimer(table, thrower, card, steps, claim)
    if claimer != NOBODY:
        return claimer
    chosen = scratch(Meld)
    while steps:
        seat = table.after(thrower, lowest_bit(steps))
        offer_claims(table, seat, card, lowest_bit(steps) == 1)
        if choose_offer(table, seat, Asked.CLAIM, chosen) and (claimer == NOBODY or chosen.kind != Kind.CHOW):
            claimer = seat
            copy(claim, chosen)
            if chosen.kind != Kind.CHOW:
                break
        steps &= steps - 1
    return claimer


def _winning_claimer(table: Table, thrower: int, card: int, steps: int, claim: Meld) -> int:
    if not could_win_by_claim(table, card):
        return NOBODY
    while steps:
        seat, best = table.after(thrower, lowest_bit(steps)), NO_WIN
        offer_claims(table, seat, card, lowest_bit(steps) == 1)
        for offer in table.offers.first(table.offer_count):
            ending = win_by_claim(table, seat, offer, card)
            if ending != NO_WIN and (best == NO_WIN or ending < best):
                best = ending
                copy(claim, offer)
        table.offer_count = 0
        if declare_win(table, seat, best):
            return seat
        steps &= steps - 1
    return NOBODY
