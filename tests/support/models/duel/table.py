"""The things on a duel's table, who has seen what, and how a player is asked."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from fractions import Fraction
from types import SimpleNamespace

from evenhand.sim.core.decisions import ANY

from ..script import REFEREE
from .view import Seen

#: Answers that the others do not hear. What comes of them is announced by the rule that asked.
SEALED = {
    *("pick", "place", "adjust", "adjust_with", "swap_fate", "choose_card", "change_card"),
    *("bet_from_vault", "bet_from_safe", "self_destruct"),
}


def percent(share, chips):
    return math.ceil(Fraction(share, 100) * chips)


@dataclass(eq=False)
class Card:
    rank: int
    #: Viewers who know the rank and the slot, and those who only know that the hand holds it.
    seen_by: set = field(default_factory=set)
    known_to: set = field(default_factory=set)
    is_lit: bool = False
    faces_away: bool = False
    is_gifted: bool = False
    is_reversal: bool = False
    is_spent: bool = False


@dataclass
class Deck:
    whole: list
    left: list = field(default_factory=list)
    out: list = field(default_factory=list)

    def renew(self):
        self.left, self.out = list(self.whole), []

    def take(self, rank):
        self.left.remove(rank)
        self.out.append(Card(rank))
        return self.out[-1]

    def put_back(self, card):
        self.out.remove(card)
        self.left.append(card.rank)


@dataclass
class Hand:
    """All that a seat has for one round."""

    cards: list = field(default_factory=list)
    fixed: set = field(default_factory=set)
    settled: set = field(default_factory=set)
    told_total: int = 0
    monsters: int | None = None
    has_cleared: bool = False
    #: Under `endless_darkness=solo`, once the order is set: the holder may not look.
    is_in_the_dark: bool = False
    asked: tuple = (0, 0)
    used: Counter = field(default_factory=Counter)


@dataclass
class Trick:
    #: The seats that have not surrendered.
    staying: list
    stake: int = 0
    doubles: int = 0
    pot: int = 0
    #: For each seat, the size of the bet that it set.
    named: dict = field(default_factory=dict)
    slots: dict = field(default_factory=dict)
    is_committed: bool = False
    #: For each owner, the chips from the vault and from the safe.
    bets: dict = field(default_factory=dict)
    offered: set = field(default_factory=set)
    refused: set = field(default_factory=set)
    flipped: set = field(default_factory=set)
    #: For each seat that surrendered, whether that was free.
    surrendered: dict = field(default_factory=dict)
    result: str | None = None
    winners: list = field(default_factory=list)
    loser: int | None = None


class Table:
    def __init__(self, rules, script):
        self.rules, self.script = SimpleNamespace(**rules), script
        self.seats = list(range(rules.seats))
        self.playing = list(self.seats)
        self.viewers = set(range(2 * rules.seats))
        self.is_smuggling = rules["economy"] == "smuggling"
        self.is_framing = rules["end_rule"] == "framing"
        self.has_own_decks = rules["mode"].endswith("ten_number")
        self.is_blind = rules["mode"].startswith("blind") and not rules["holder_sees"]
        self.is_ordered = rules["fixed_order"] or rules["mode"] not in ("basic", "blind")

        self.vault = [rules["chips"] if self.is_smuggling else 0 for _ in self.seats]
        self.safe = [0 if self.is_smuggling else rules["chips"] for _ in self.seats]
        if self.has_own_decks:
            self.ranks = range(1, rules["top_rank"] + 1)
            self.decks = [Deck([*self.ranks] * rules["copies"]) for _ in self.seats]
        else:
            self.ranks = range(1, 14)
            self.decks = [Deck([*self.ranks] * 4 * rules["decks"])] * rules.seats
        self.hands = [Hand() for _ in self.seats]
        self.trick = Trick(list(self.seats))
        self.round, self.rounds, self.trick_number, self.initiative = 0, rules["rounds"], 0, 0
        self.board_lead = [0 for _ in self.seats]
        #: What is being asked, whose hand it is about, and the slots named so far in a trade.
        self.asking, self.subject, self.trade = None, None, {}

        self.counts = Counter()
        self._habits = defaultdict(lambda: script.random.choice((0.05, 0.2, 0.2, 0.5, 0.9)))

    # Seats

    def in_turn(self, seats=None, first=None):
        first = self.initiative if first is None else first
        return sorted(self.playing if seats is None else seats, key=lambda seat: (seat - first) % len(self.seats))

    def teammate(self, seat):
        return len(self.seats) + seat

    def leads(self, seat, rule, needed):
        """Whether a handicap is on, and the seat is far enough ahead on the board to impose it."""
        return getattr(self.rules, rule) not in (False, "none") and self.board_lead[seat] >= getattr(self.rules, needed)

    def has_free_surrender(self, seat):
        is_leader = self.leads(seat, "restricted_action", "restriction_lead")
        return is_leader and self.hands[seat].used["free_surrender"] < self.rules.free_surrenders

    # Chips

    def chips(self, seat):
        return self.vault[seat] + self.safe[seat]

    def pay_fee(self, payer, fee):
        from_safe = min(fee, self.safe[payer])
        self.pay(payer, 1 - payer, min(fee - from_safe, self.vault[payer]), from_safe)

    def pay(self, payer, payee, from_vault, from_safe):
        self.vault[payer] -= from_vault
        self.safe[payer] -= from_safe
        self.safe[payee] += from_vault + from_safe

    def send_back(self, seat, chips):
        self.safe[seat] -= chips
        self.vault[seat] += chips

    def count(self, name, seat=None, times=1):
        self.counts[name] += times
        if seat is not None:
            self.counts[name, seat] += times

    # Cards

    def card_played(self, seat):
        return self.hands[seat].cards[self.trick.slots[seat]]

    def is_monster(self, card):
        return card.rank == self.rules.monster_rank

    def is_void(self):
        return any(self.hands[s].has_cleared and self.is_monster(self.card_played(s)) for s in self.trick.slots)

    def may_self_destruct(self, seat):
        limit = self.rules.self_destruct_limit
        return self.rules.self_destruct and not 0 < limit <= self.hands[seat].used["self_destruct"]

    def slots(self):
        return list(range(self.rules.hand_size))

    def unfixed(self, seat):
        return [slot for slot in self.slots() if slot not in self.hands[seat].fixed]

    def playable(self, seat):
        hand = self.hands[seat]
        if self.is_ordered or self.trick_number in hand.fixed:
            return [self.trick_number]
        return [slot for slot in self.unfixed(seat) if not hand.cards[slot].is_spent]

    def giftable(self, holder):
        return [slot for slot, card in enumerate(self.hands[holder].cards) if not card.is_gifted]

    def placeable(self, seat):
        return [slot for slot in self.unfixed(seat) if slot not in self.hands[seat].settled]

    def knows_hand(self, viewer, holder):
        return all(viewer in card.seen_by | card.known_to for card in self.hands[holder].cards)

    def look(self, holder, card):
        """Those whom a card faces see it."""
        if card.faces_away:
            card.seen_by |= set(self.playing) - {holder}
        elif not self.hands[holder].is_in_the_dark:
            card.seen_by.add(holder)

    # Questions

    def tell(self, *fact, to=None):
        if to is None or self.script.listener in to:
            self.script.hear(fact)

    def ask(self, viewer, what, legal, *arguments, choose=None):
        self.asking = what
        if viewer == self.script.listener:
            self.tell(what, arguments, legal, self.in_sight(viewer))
        answer = self.script.step(viewer, what, arguments, legal, choose, Seen(self, viewer))
        # A "no" is silence: to be asked at all may depend on hidden chips.
        self.tell(viewer, what, answer, to=[viewer] if what in SEALED or answer is False or not legal else None)
        return answer

    def in_sight(self, viewer):
        """The chips and the cards that a viewer can see, or remembers, at this moment."""
        open_seats = [viewer % len(self.seats)] if self.rules.no_access else self.seats
        return (
            [(self.vault[seat], self.safe[seat]) for seat in open_seats],
            [[card.rank * (viewer in card.seen_by) for card in hand.cards] for hand in self.hands],
            [[card.is_lit for card in hand.cards] for hand in self.hands],
            [sorted(card.rank for card in hand.cards if viewer in card.known_to) for hand in self.hands],
            [sorted(card.rank for card in deck.out if viewer in card.seen_by | card.known_to) for deck in self.decks],
        )

    def wants(self, seat, what):
        return self.ask(seat, what, [False, True], choose=lambda random: random.random() < self._habits[what])

    def choose_slot(self, viewer, what, holder, slots, *arguments, besides=()):
        """A slot of the holder's hand, or one of the answers `besides`. ANY leaves the slot to chance."""
        if len(slots) == 1 and not besides and what != "show_mercy":
            return slots[0]
        answer = self.ask(viewer, what, [*slots, *besides, ANY], *arguments)
        if answer == ANY:
            answer = self.chance("ANY_SLOT", holder, slots)
            self.tell(answer, to=[viewer] if what in SEALED else None)
        return answer

    def chance(self, what, seat, outcomes, choose=None):
        return self.script.step(REFEREE, what, (seat,), outcomes, choose)
