"""The compiled meld check, against a brute force that follows the rulebook to the letter."""

import ctypes
import itertools
import random
from collections import Counter
from functools import cache

import pytest
from marshal_script import cards, names, tally_of

from evenhand.sim.authoring.layout import Struct
from evenhand.sim.backends.llvm.program import Program
from evenhand.sim.backends.llvm.units import Order
from evenhand.sim.games.marshal.cards import JOKER, Cards, card_of, rank_of, suit_of
from evenhand.sim.games.marshal.distance import distance
from evenhand.sim.games.marshal.melds import all_melded
from evenhand.sim.games.marshal.rules import Jokers, MarshalRules


class Bench(Struct):
    rules: MarshalRules
    hand: Cards
    is_formed: bool
    distance: int


def judge(bench):
    bench.is_formed = all_melded(bench.hand, bench.rules)
    bench.distance = distance(bench.hand, bench.rules)


@cache
def compiled_judge():
    return Program(Order(Bench, (judge,)).unit(), ()).entry("judge")


def judged(hand, ace_low=False, legion_size=3, corps_size=3, jokers=Jokers.WILD):
    bench = Bench()
    rules = bench.rules
    rules.ace_low, rules.legion_size, rules.corps_size, rules.jokers = ace_low, legion_size, corps_size, jokers
    for card in hand:
        bench.hand.add(card)
    compiled_judge()(ctypes.addressof(ctypes.c_char.from_buffer(bench._memory)))
    return bench


def brute_force(hand, ace_low=False, legion_size=3, corps_size=3, jokers=Jokers.WILD):
    def is_legion(naturals, size):
        for ace in (14, 1) if ace_low else (14,):
            ranks = [ace if rank_of(card) == 14 else rank_of(card) for card in naturals]
            if len(set(ranks)) == len(ranks) and max(ranks) - min(ranks) < size and legion_size <= size <= 13:
                return True
        return False

    @cache
    def fits(naturals, wild):
        if not naturals:
            return wild == 0
        first, *others = naturals
        for feature in (rank_of, suit_of):
            alike = [card for card in others if feature(card) == feature(first)]
            for group in {c for count in range(len(alike) + 1) for c in itertools.combinations(alike, count)}:
                for used in range(wild + 1):
                    size = 1 + len(group) + used
                    is_meld = size >= corps_size if feature is rank_of else is_legion((first, *group), size)
                    if is_meld and fits(tuple(sorted((Counter(others) - Counter(group)).elements())), wild - used):
                        return True
        return False

    if jokers != Jokers.WILD and JOKER in hand:
        return False
    return fits(tuple(sorted(card for card in hand if card != JOKER)), hand.count(JOKER))


@pytest.mark.parametrize(
    ("hand", "formed"),
    [
        ("", True),
        ("5♠ 6♠ 7♠", True),
        ("5♠ 6♠ 7♣", False),
        ("Q♥ K♥ A♥", True),
        ("A♥ 2♥ 3♥", False),
        ("K♥ A♥ 2♠", False),
        ("8♠ 8♠ 8♥", True),
        ("8♠ 8♠ 8♥ 8♥ 8♦ 8♦ 8♣", True),
        ("5♠ 6♠ 7♠ 9♥ 9♦", False),
        ("2♦ 3♦ 4♦ 5♦ 6♦ 7♦ 8♦ 9♦ 10♦ J♦ Q♦ K♦ A♦", True),
        ("2♦ 3♦ 4♦ 5♦ 6♦ 7♦ 8♦ 9♦ 10♦ J♦ Q♦ K♦ A♦ *", True),
        ("5♠ 6♠ 7♠ 7♥ 7♦", False),
        ("5♠ 6♠ 7♠ 7♥ 7♦ 7♣", True),
        ("4♠ 5♠ 6♠ 7♠ 7♥ 7♦", True),
        ("3♠ 4♠ 5♠ 5♠ 6♠ 7♠", True),
        ("3♠ 4♠ 4♠ 5♠ 5♠ 6♠ 6♠", True),
        ("3♠ 4♠ 5♠ 6♠ 7♠ 8♠ 9♠ 6♥ 6♦", True),
        ("3♠ 4♠ 5♠ 6♠ 7♠ 8♠ 6♥ 6♦", False),
        ("5♠ 6♠ 8♠ 9♠ *", True),
        ("5♠ 8♠ * *", True),
        ("5♠ 9♠ * *", False),
        ("Q♠ K♠ *", True),
        ("K♠ 2♠ *", False),
        ("5♠ * *", True),
        ("5♠ * * * *", True),
        ("* * *", False),
        ("5♠ 5♥ 9♦ 9♣ *", False),
    ],
)
def test_hands_that_trip_up_simulators(hand, formed):
    assert judged(cards(hand)).is_formed == brute_force(cards(hand)) == formed


@pytest.mark.parametrize(
    ("hand", "formed"),
    [
        ("A♥ 2♥ 3♥", True),
        ("K♥ A♥ 2♥", False),
        ("A♥ 2♥ 3♥ Q♥ K♥", False),
        ("A♥ 2♥ 3♥ Q♥ K♥ A♥", True),
        ("A♥ 2♥ 3♥ Q♥ K♥ *", True),
        ("A♣ 3♣ *", True),
    ],
)
def test_a_low_ace_never_turns_the_corner(hand, formed):
    assert judged(cards(hand), ace_low=True).is_formed == brute_force(cards(hand), ace_low=True) == formed


def test_a_dead_joker_fits_no_meld():
    assert not judged(cards("5♠ 6♠ 7♠ *"), jokers=Jokers.DEAD).is_formed


def crowded_hand(rng):
    """Random cards from a few neighbouring ranks and suits, so that many fit two melds."""
    first = rng.randrange(13)
    ranks = [(first + step) % 13 + 2 for step in range(rng.randint(2, 8))]
    deck = [card_of(rank, suit) for rank in ranks for suit in rng.sample(range(4), rng.randint(1, 4))]
    deck = deck * rng.randint(1, 4) + [JOKER] * rng.randint(0, 4)
    return rng.sample(deck, min(len(deck), rng.randint(1, 11)))


def nearly_formed_hand(rng):
    """Melds, some of them long, with a few cards then lost, changed or turned into jokers."""
    hand = []
    while len(hand) < 10:
        size, suit = rng.choice((3, 3, 3, 4, 4, 5, 7)), rng.randrange(4)
        start = rng.randint(1, 15 - size)
        legion = [card_of(14 if rank == 1 else rank, suit) for rank in range(start, start + size)]
        hand += legion if rng.random() < 0.6 else [card_of(rank_of(legion[-1]), rng.randrange(4)) for _ in legion]
    for _ in range(rng.randint(0, 4)):
        hand[rng.randrange(len(hand))] = rng.choice((JOKER, JOKER, card_of(rng.randint(2, 14), rng.randrange(4))))
    return [card for card in hand[rng.randint(0, 1) : 14] if hand.count(card) <= 4]


@pytest.mark.slow
@pytest.mark.parametrize("make_hand", [crowded_hand, nearly_formed_hand])
@pytest.mark.parametrize(
    "rules",
    [
        {},
        {"ace_low": True},
        {"legion_size": 4, "ace_low": True},
        {"corps_size": 4},
        {"legion_size": 5, "corps_size": 5},
    ],
    ids=str,
)
def test_the_meld_check_agrees_with_brute_force(make_hand, rules):
    rng, verdicts = random.Random(str(rules)), Counter()
    for _ in range(800):
        hand = make_hand(rng)
        verdicts[expected := brute_force(hand, **rules)] += 1
        assert judged(hand, **rules).is_formed == expected, names(hand)
    assert min(verdicts[True], verdicts[False]) >= 5


@pytest.mark.parametrize(
    ("hand", "exchanges"),
    [
        ("5♠ 6♠ 7♠ 9♥ 9♦ 9♣", 0),
        ("5♠ 6♠ 7♠ A♥ A♦", 0),
        ("5♠ 6♠ 7♠ K♦", 1),
        ("5♠ 6♠ 7♠ 9♥ 9♦ 2♣", 1),
        ("5♠ 6♠ K♦ 9♥ 9♦ 2♣", 2),
        ("5♠ 6♠ * 9♥ 9♦ 2♣", 1),
        ("2♥ 5♠ 8♦ J♣ K♥ 3♣", 4),
    ],
)
def test_distance_counts_the_cards_to_exchange(hand, exchanges):
    assert judged(cards(hand)).distance == exchanges


@pytest.mark.slow
def test_about_one_deal_in_a_thousand_is_a_heavenly_hand_for_someone():
    # Nearly every other deal is then a wipe-out, which is tested second and spares playing it out.
    tally = tally_of({"seats": 4, "wipe_out_size": 2}, "random", "random", games=2_000_000)
    # Three standard errors of a million deals.
    assert tally.total("ending.heavenly") / tally.games == pytest.approx(0.00104, abs=0.0001)
