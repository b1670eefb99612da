"""How far a hand is from waiting for an enemy ace. This guides players; no rule depends on it."""

import numpy as np

from evenhand.sim.authoring.layout import Struct
from evenhand.sim.authoring.primitives import copy, count_bits, lowest_bit, scratch

from .cards import ACES, LANE, LOW_ACE, MAX_CARDS, NATURALS, SUITS, Cards, of_rank, rank_of, with_aces_high
from .melds import all_melded, in_line, meldable, run_from
from .rules import SMALLEST_MELD, MarshalRules

#: The distance of a hand too small to hold a meld.
HOPELESS = 30
#: For each card, the set of those that share a smallest meld with it.
MATES = np.array([(of_rank(rank_of(card)) | 0b11011 << card >> 2) & NATURALS for card in range(SUITS * LANE)])


class Plan(Struct):
    """The best way found to lay out a hand's complete melds."""

    #: The cards that the hand will hold between turns.
    slots: int
    distance: int
    melded: int
    #: The cards outside those melds, with all the jokers.
    loose: Cards


def distance(cards: Cards, rules: MarshalRules) -> int:
    if all_melded(cards, rules):
        return 0
    plan = scratch(Plan)
    arrange(plan, cards, cards.size, rules)
    return plan.distance


def arrange(plan: Plan, cards: Cards, slots: int, rules: MarshalRules) -> None:
    """Plans a hand of `slots` cards, out of `cards`."""
    plan.slots, plan.distance, plan.melded = slots, MAX_CARDS, 0
    rest = scratch(Cards)
    copy(rest, cards)
    _search(plan, rest, NATURALS, 0, rules)


def _search(plan: Plan, cards: Cards, open_cards: int, melded: int, rules: MarshalRules) -> None:
    """Tries the lowest meldable card of `open_cards` in each of its melds, and then in none."""
    choices = meldable(cards, rules) & open_cards
    if _cannot_improve(plan, cards, melded + cards.count_among(choices), rules):
        return
    if not choices:
        _consider(plan, cards, melded, rules)
        return
    card = lowest_bit(choices)
    line = in_line(cards.once & open_cards, rules)
    _search_legions(plan, cards, open_cards, melded, line, card, rules)
    if rules.ace_low and rank_of(card) == 2:
        _search_legions(plan, cards, open_cards, melded, line, card - 2 + LOW_ACE, rules)
    if cards.count_among(of_rank(rank_of(card)) & open_cards) >= rules.corps_size:
        cards.remove_each(1 << card)
        _search_corps(plan, cards, open_cards, melded, of_rank(rank_of(card)) & open_cards, 1, rules)
        cards.add_each(1 << card)
    _search(plan, cards, open_cards & ~(1 << card), melded, rules)


def _cannot_improve(plan: Plan, cards: Cards, most_melded: int, rules: MarshalRules) -> bool:
    """Outside the complete melds, at least one card in every three is still to come."""
    waiting_aces = (rules.corps_size - 1) * (cards.count_among(ACES) >= rules.corps_size - 1)
    unfilled = max(0, plan.slots - most_melded - waiting_aces)
    nearest = max(0, (unfilled + SMALLEST_MELD - 1) // SMALLEST_MELD - cards.jokers)
    return nearest + (most_melded <= plan.melded) > plan.distance


def _search_legions(
    plan: Plan, cards: Cards, open_cards: int, melded: int, line: int, start: int, rules: MarshalRules
) -> None:
    for length in range(rules.legion_size, min(2 * rules.legion_size, plan.slots - melded + 1)):
        if rank_of(start) + length > LANE - 1 or run_from(start, length) & ~line:
            return
        used = with_aces_high(run_from(start, length))
        cards.remove_each(used)
        _search(plan, cards, open_cards, melded + length, rules)
        cards.add_each(used)


def _search_corps(
    plan: Plan, cards: Cards, open_cards: int, melded: int, choices: int, size: int, rules: MarshalRules
) -> None:
    if melded + size > plan.slots:
        return
    choices &= cards.once
    while choices:
        card = choices & -choices
        cards.remove_each(card)
        _search_corps(plan, cards, open_cards, melded, choices, size + 1, rules)
        cards.add_each(card)
        choices ^= card
    if size >= rules.corps_size:
        _search(plan, cards, open_cards, melded + size, rules)


def _consider(plan: Plan, loose: Cards, melded: int, rules: MarshalRules) -> None:
    found = shortfall(loose, plan.slots - melded, melded > 0, rules)
    if found < plan.distance or (found == plan.distance and melded > plan.melded):
        plan.distance, plan.melded = found, melded
        copy(plan.loose, loose)


def shortfall(loose: Cards, slots: int, has_meld: bool, rules: MarshalRules) -> int:
    """The cards still needed to fill `slots` with melds, begun from the `loose` cards or added to a complete one."""
    needed = _needed(loose.once, loose.twice, slots, has_meld, rules)
    # Aces that lack only one more wait for the enemy's, as a formed hand does.
    aces = rules.corps_size - 1
    if loose.count_among(ACES) >= aces and slots >= aces:
        needed = min(needed, _needed(loose.once & ~ACES, loose.twice & ~ACES, slots - aces, has_meld, rules))
    return max(0, needed - loose.jokers * rules.has_wild_jokers)


def _needed(once: int, twice: int, slots: int, has_meld: bool, rules: MarshalRules) -> int:
    melds = slots // SMALLEST_MELD if _are_smallest(rules) else slots // min(rules.legion_size, rules.corps_size)
    if melds == 0:
        return slots if has_meld or slots == 0 else HOPELESS
    cards, pairs = count_bits(once) + count_bits(twice), 0
    while once and pairs < melds:
        card = lowest_bit(once)
        once, twice = once & ~(1 << card) | twice, twice & ~(1 << card)
        mates = once & int(MATES[card])
        mate = mates & -mates
        once, twice = once & ~mate | twice, twice & ~mate
        pairs += mate != 0
    return slots - min(cards, melds + pairs)


def _are_smallest(rules: MarshalRules) -> bool:
    """The usual case, which spares a slow division."""
    return min(rules.legion_size, rules.corps_size) == SMALLEST_MELD
