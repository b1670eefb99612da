"""Cards, and melds by brute force. A card is `16 * suit + rank`, and a joker is 0."""

from collections import Counter
from functools import cache
from itertools import combinations

JOKER, ACE = 0, 14


def rank(card):
    return card % 16


def is_enemy_card(card, seat):
    return card != JOKER and card // 16 % 2 != seat % 2


def whole_deck(rules):
    jokers = 0 if rules.jokers == "none" else rules.jokers_per_deck
    return ([16 * suit + number for suit in range(4) for number in range(2, ACE + 1)] + [JOKER] * jokers) * rules.decks


@cache
def legions(shortest, ace_low):
    """Every legion that there could be: by suit, then first card, then length."""
    ladder = [ACE] * ace_low + list(range(2, ACE + 1))
    runs = [ladder[first:last] for first in range(len(ladder)) for last in range(first + shortest, len(ladder) + 1)]
    runs = [run for run in runs if len(run) < 13 or run == list(range(2, ACE + 1))]
    return [tuple(16 * suit + number for number in run) for suit in range(4) for run in runs]


def is_run(cards, ace_low):
    """Whether the cards go upwards in one suit, in this order."""
    first = cards[0] - 13 if ace_low and rank(cards[0]) == ACE else cards[0]
    return len(cards) <= 13 and cards[1:] == list(range(first + 1, first + len(cards)))


def is_formed(cards, rules):
    jokers = cards.count(JOKER)
    if jokers and rules.jokers != "wild":
        return False
    naturals = tuple(sorted(card for card in cards if card != JOKER))
    return _all_fit(naturals, jokers, rules.legion_size, rules.corps_size, rules.ace_low)


@cache
def _all_fit(naturals, jokers, *sizes):
    """Tries every meld that the first card could be in, with every number of jokers."""
    if not naturals:
        return jokers == 0
    first, others = naturals[0], naturals[1:]
    same_rank = [card for card in others if rank(card) == rank(first)]
    same_suit = sorted({card for card in others if card // 16 == first // 16 and card != first})
    for related in (same_rank, same_suit):
        for partners in {some for size in range(len(related) + 1) for some in combinations(related, size)}:
            for wild in range(jokers + 1):
                if is_meld((first, *partners), wild, *sizes):
                    rest = tuple(sorted((Counter(others) - Counter(partners)).elements()))
                    if _all_fit(rest, jokers - wild, *sizes):
                        return True
    return False


def is_meld(naturals, jokers, legion_size, corps_size, ace_low):
    size, ranks = len(naturals) + jokers, [rank(card) for card in naturals]
    if len(set(ranks)) == 1 and size >= corps_size:
        return True
    if not legion_size <= size <= 13 or len({card // 16 for card in naturals}) > 1 or len(set(ranks)) < len(ranks):
        return False
    readings = [ranks, [1 if number == ACE else number for number in ranks]] if ace_low else [ranks]
    return any(max(reading) - min(reading) < size for reading in readings)
