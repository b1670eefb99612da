"""The exact test of whether cards all fit into melds."""

from evenhand.sim.authoring.primitives import copy, count_bits, lowest_bit, scratch

from .cards import (
    ACE,
    ACES,
    EVERY_SUIT,
    LANE,
    LOW_ACE,
    NATURALS,
    Cards,
    of_rank,
    rank_of,
    with_aces_high,
    with_low_aces,
)
from .rules import SMALLEST_MELD, MarshalRules


def in_line(cards: int, rules: MarshalRules) -> int:
    """A set of cards as legions see it: each ace at the top of its suit and, if it may be low, at the bottom."""
    return with_low_aces(cards) if rules.ace_low else cards


def legion_starts(line: int, length: int) -> int:
    """The cards of `line` from which `length` of them run upwards."""
    starts = line & line >> 1 & line >> 2
    for step in range(SMALLEST_MELD, length):
        starts &= line >> step
    return starts


def run_from(start: int, length: int) -> int:
    return (1 << length) - 1 << start


def in_legions(cards: int, rules: MarshalRules) -> int:
    """Those of a set of cards that some legion within the set holds."""
    starts = legion_starts(in_line(cards, rules), rules.legion_size)
    covered = starts | starts << 1 | starts << 2
    for step in range(SMALLEST_MELD, rules.legion_size):
        covered |= starts << step
    return with_aces_high(covered) if rules.ace_low else covered


def run_fillers(cards: int, rules: MarshalRules) -> int:
    """The cards that would make three in a row with two of a set."""
    line = in_line(cards, rules)
    below, above = line >> 1, line << 1
    fillers = below & line >> 2 | below & above | above & (line & ~ACES) << 2
    return with_aces_high(fillers) if rules.ace_low else fillers & NATURALS


def with_mates(cards: Cards, rules: MarshalRules) -> int:
    """A set that holds every card with another of its rank, or another of its suit within two ranks."""
    line = in_line(cards.once, rules)
    near = with_aces_high(line << 1 | (line & ~ACES) << 2 | line >> 1 | line >> 2)
    return cards.once & (near | cards.ranks_held(2) * EVERY_SUIT)


def meldable(cards: Cards, rules: MarshalRules) -> int:
    """A set that holds every card that could be in a meld without a joker."""
    return in_legions(cards.once, rules) | cards.once & cards.ranks_held(rules.corps_size) * EVERY_SUIT


def all_melded(cards: Cards, rules: MarshalRules) -> bool:
    if cards.jokers and not (rules.has_wild_jokers and cards.once):
        return False
    if _is_hopeless(cards, cards.once & ~meldable(cards, rules), cards.jokers, rules):
        return False
    rest = scratch(Cards)
    copy(rest, cards)
    return _fits(rest, cards.jokers, rules)


def _is_hopeless(cards: Cards, loose: int, jokers: int, rules: MarshalRules) -> bool:
    """Whether there are plainly too few jokers for the `loose` cards, which no natural meld can hold."""
    # A card with none near it needs two jokers, which it can share with only one other such card.
    lonely = count_bits(loose & ~with_mates(cards, rules))
    # At best a joker joins two runs that are each one card short.
    return (lonely + (lonely == 1) > jokers) | (count_bits(loose) > jokers * 2 * (rules.legion_size - 1))


def _fits(cards: Cards, jokers: int, rules: MarshalRules) -> bool:
    """Whether the natural cards fit into melds with at most so many jokers; any meld can absorb those left over.

    It tries every meld that could hold one chosen card. It may leave `cards` changed when it succeeds.
    """
    if not cards.once:
        return True
    loose = cards.once & ~meldable(cards, rules)
    if _is_hopeless(cards, loose, jokers, rules):
        return False
    card = lowest_bit(loose if loose else cards.once)
    if _fits_with_legion(cards, card, jokers, rules):
        return True
    if rules.ace_low and 1 << card & ACES and _fits_with_legion(cards, card - ACE + LOW_ACE, jokers, rules):
        return True
    if cards.count_rank(rank_of(card)) + jokers < rules.corps_size:
        return False
    cards.remove_each(1 << card)
    if _fits_with_corps(cards, of_rank(rank_of(card)), 1, jokers, rules):
        return True
    cards.add_each(1 << card)
    return False


def _fits_with_legion(cards: Cards, place: int, jokers: int, rules: MarshalRules) -> bool:
    """Tries each legion through `place`.

    One of twice the least length splits in two, and a joker need never stand for a card that is still at hand.
    """
    line, shortest = in_line(cards.once, rules), rules.legion_size
    suit_starts = place & -LANE
    bottom, top = suit_starts + (LOW_ACE if rules.ace_low else 2), suit_starts + ACE
    for start in range(place, max(bottom, place - 2 * shortest + 2) - 1, -1):
        if count_bits(run_from(start, place - start + 1) & ~line) > jokers:
            break
        for length in range(max(shortest, place - start + 1), min(2 * shortest - 1, top - start + 1) + 1):
            run = run_from(start, length)
            gaps = count_bits(run & ~line)
            if gaps > jokers:
                break
            if length > shortest and not (line >> start & line >> start + length - 1 & 1):
                continue
            used = with_aces_high(run & line)
            cards.remove_each(used)
            if _fits(cards, jokers - gaps, rules):
                return True
            cards.add_each(used)
    return False


def _fits_with_corps(cards: Cards, choices: int, size: int, jokers: int, rules: MarshalRules) -> bool:
    """Tries a corps that has `size` cards so far, and each that it makes with more from the set `choices`."""
    choices &= cards.once
    while choices:
        card = choices & -choices
        cards.remove_each(card)
        if _fits_with_corps(cards, choices, size + 1, jokers, rules):
            return True
        cards.add_each(card)
        choices ^= card
    gaps = max(0, rules.corps_size - size)
    return gaps <= jokers and _fits(cards, jokers - gaps, rules)
