"""Cards as numbers, and sets of cards as bits.

A card is `16 * suit + rank`, with ranks from 2 to 14 (the ace); a joker is 0. So a set of different cards is one
word with a lane of 16 bits for each suit, in which a legion is a run of bits.
"""

from evenhand.sim.authoring.layout import Codes, Struct
from evenhand.sim.authoring.primitives import count_bits


class Suit(Codes):
    HEARTS = 0
    SPADES = 1
    DIAMONDS = 2
    CLUBS = 3


#: The colour of a suit, or of a seat, is its lowest bit.
RED, BLACK = 0, 1
JOKER, NO_CARD = 0, -1
#: `LOW_ACE` is where an ace stands in A-2-3. No card has that rank.
LOW_ACE, KING, ACE = 1, 13, 14
SUITS, RANKS, LANE = 4, 13, 16
MAX_DECKS, MAX_JOKERS_PER_DECK = 4, 4
MAX_CARDS = MAX_DECKS * (SUITS * RANKS + MAX_JOKERS_PER_DECK)

#: Times a set of ranks, it gives those ranks in every suit.
EVERY_SUIT = 0x0001_0001_0001_0001
ALL_RANKS = (1 << ACE + 1) - (1 << 2)
NATURALS = ALL_RANKS * EVERY_SUIT
ACES = EVERY_SUIT << ACE
_RED_SUITS = ALL_RANKS * 0x0000_0001_0000_0001

_RANK_NAMES = dict(enumerate("2 3 4 5 6 7 8 9 10 J Q K A".split(), start=2))  # noqa: SIM905
_SUIT_SIGNS, _SUIT_LETTERS = "♥♠♦♣", "HSDC"


def card_of(rank: int, suit: int) -> int:
    return suit * LANE + rank


def rank_of(card: int) -> int:
    """2 to 14, the ace; 0 for a joker."""
    return card & LANE - 1


def suit_of(card: int) -> int:
    return card >> 4


def colour_of(card: int) -> int:
    """0 for red, 1 for black, -1 for a joker."""
    return -1 if card == JOKER else suit_of(card) & 1


def of_rank(rank: int) -> int:
    return EVERY_SUIT << rank


def of_colour(colour: int) -> int:
    return _RED_SUITS << LANE * colour


def with_low_aces(cards: int) -> int:
    return cards | (cards & ACES) >> ACE - LOW_ACE


def with_aces_high(cards: int) -> int:
    """Moves any low aces to the aces' own place."""
    return (cards | (cards & EVERY_SUIT << LOW_ACE) << ACE - LOW_ACE) & NATURALS


def card_name(card: int, joker: str = "Joker") -> str:
    return joker if card == JOKER else _RANK_NAMES[rank_of(card)] + _SUIT_SIGNS[suit_of(card)]


def card_named(name: str) -> int:
    """The card written as `10♥`, `♥10`, `10h`, `joker`, `*` or `王`; NO_CARD if there is none."""
    return _BY_NAME.get(name.strip().upper(), NO_CARD)


_BY_NAME = {"JOKER": JOKER, "*": JOKER, "王": JOKER} | {
    name: card_of(rank, suit)
    for rank, face in _RANK_NAMES.items()
    for suit in range(SUITS)
    for sign in (_SUIT_SIGNS[suit], _SUIT_LETTERS[suit], ("红桃", "黑桃", "方块", "梅花")[suit])
    for name in (face + sign, sign + face)
}


class Cards(Struct):
    """Some cards, in no order. `twice` is the set of those held at least twice, and so on."""

    once: int
    twice: int
    thrice: int
    fourfold: int
    jokers: int

    @property
    def size(self) -> int:
        return self.count_among(NATURALS) + self.jokers

    def count(self, card: int) -> int:
        return self.jokers if card == JOKER else self.count_among(1 << card)

    def count_rank(self, rank: int) -> int:
        return self.count_among(of_rank(rank))

    def count_among(self, cards: int) -> int:
        often = count_bits(self.thrice & cards) + count_bits(self.fourfold & cards)
        return count_bits(self.once & cards) + count_bits(self.twice & cards) + often

    def equals(self, other: "Cards") -> bool:
        often = self.thrice ^ other.thrice | self.fourfold ^ other.fourfold
        return (self.once ^ other.once | self.twice ^ other.twice | often | self.jokers ^ other.jokers) == 0

    def add(self, card: int) -> None:
        self.add_each(1 << card & NATURALS)
        self.jokers += card == JOKER

    def remove(self, card: int) -> None:
        self.remove_each(1 << card & NATURALS)
        self.jokers -= card == JOKER

    def add_each(self, cards: int) -> None:
        self.fourfold |= self.thrice & cards
        self.thrice |= self.twice & cards
        self.twice |= self.once & cards
        self.once |= cards

    def remove_each(self, cards: int) -> None:
        self.once = self.once & ~cards | self.twice
        self.twice = self.twice & ~cards | self.thrice
        self.thrice = self.thrice & ~cards | self.fourfold
        self.fourfold &= ~cards

    def ranks_held(self, times: int) -> int:
        """The set of ranks held at least so many times, from 1 to 4; for more, those held at least 4 times."""
        one, two, three, four = _folded(self.once, self.twice, self.thrice, self.fourfold, 2 * LANE)
        one, two, three, four = _folded(one, two, three, four, LANE)
        return (one if times == 1 else two if times == 2 else three if times == 3 else four) & ALL_RANKS


def _folded(one: int, two: int, three: int, four: int, by: int) -> tuple[int, int, int, int]:
    """Adds the counts in the upper lanes to those in the lower ones, for all ranks at once."""
    upper_one, upper_two, upper_three = one >> by, two >> by, three >> by
    return (
        one | upper_one,
        two | upper_two | one & upper_one,
        three | upper_three | two & upper_one | one & upper_two,
        four | four >> by | three & upper_one | two & upper_two | one & upper_three,
    )
