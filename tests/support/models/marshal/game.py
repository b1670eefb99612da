"""A whole game of marshal. Every event goes into the script, so the referee's events are compared too."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations
from types import SimpleNamespace

from evenhand.sim.core.decisions import PASS
from evenhand.sim.games.marshal.events import NOBODY, Asked, Ending, Kind

from ..script import REFEREE
from .melds import ACE, JOKER, is_enemy_card, is_formed, is_run, legions, rank, whole_deck
from .view import Seen

KONGS = (Kind.DIRECT_KONG, Kind.ADDED_KONG, Kind.CONCEALED_KONG)
COUNTER_OF = {Kind.CHOW: "chow", Kind.PUNG: "pung", Kind.FIRE_ATTACK: "fire_attack", Kind.LINK: "link"}


class GameOver(Exception):
    pass


@dataclass
class Meld:
    kind: Kind
    cards: list
    #: In an offer, the number of the exposed meld that it adds to.
    onto: int | None = None


class Marshal:
    def __init__(self, rules, script):
        self.rules, self.script, self.seats = SimpleNamespace(**rules), script, list(range(rules.seats))
        self.wall, self.discards, self.discarders = whole_deck(self.rules), [], []
        self.hands, self.melds = [[] for _ in self.seats], [[] for _ in self.seats]
        self.formed = [False for _ in self.seats]
        self.turn, self.mover, self.drawn, self.offers, self.reshuffles_left = 0, 0, None, [], self.rules.reshuffles
        self.counts = Counter()
        # Random play all but never forms a hand, so in most games chance and the players lean towards melds.
        self.luck, self.eagerness = (script.random.choice(shares) for shares in ((0, 0.3, 0.6, 0.9), (0.2, 0.6, 0.9)))

    def play(self):
        try:
            self.deal()
            seat, claim = 0, None
            while True:
                seat, claim = self.play_turn(seat, claim)
        except GameOver:
            return self

    # The script

    def note(self, event, seat, first=0, second=0, third=0, *, only=None):
        """`only` names those who see the first number."""
        self.script.step(REFEREE, event, (seat, first, second, third))
        if only is None or self.script.listener in only:
            self.script.hear((event, seat, first, second, third))
        elif event not in ("ANSWER", "FORMED"):
            self.script.hear((event, seat, second))

    def ask(self, seat, what, legal, choose=None):
        answer = self.script.step(seat, what, (), legal, choose, Seen(self, seat))
        self.count("decision", seat, len(legal) > 1)
        self.note("ANSWER", seat, Asked[what.upper()], answer, len(self.offers), only=[seat])
        return answer

    def offer(self, seat, what, offers):
        def choose(random):
            return random.randrange(len(offers)) if random.random() < self.eagerness else PASS

        if not offers:
            return None
        self.offers = offers
        answer = self.ask(seat, what, [*range(len(offers)), PASS], choose)
        self.offers = []
        return None if answer == PASS else offers[answer]

    def take_from_wall(self, chance, seat):
        def choose(random):
            own = self.hands[seat] + [card for meld in self.melds[seat] for card in meld.cards]
            near = {card + step for card in own[-3:] for step in (-1, 1, -12, 12, 0, 16, -16, 32, -32)}
            near = [card for card in self.wall if card in near or card == JOKER or (self.turn and rank(card) == ACE)]
            return random.choice(near if near and random.random() < self.luck else self.wall)

        card = self.script.step(REFEREE, f"rig {chance}", (seat,), sorted(set(self.wall)), choose)
        self.wall.remove(card)
        self.hands[seat].append(card)
        return card

    def count(self, name, seat, times=1):
        self.counts[name] += times
        self.counts[name, seat] += times

    # Winning

    def end(self, ending, seat):
        self.ending, self.winner = ending, seat
        self.note("END", seat, ending)
        raise GameOver

    def is_enemy_ace(self, card, seat):
        return self.rules.capture and rank(card) == ACE and is_enemy_card(card, seat)

    def wipes_out(self, seat, cards):
        enemies = Counter(rank(card) for card in cards if is_enemy_card(card, seat))
        return self.rules.wipe_out and max(enemies.values(), default=0) >= self.rules.wipe_out_size

    def test_for_wipe_out(self, seat):
        if any(self.wipes_out(seat, cards) for cards in [self.hands[seat], *(m.cards for m in self.melds[seat])]):
            self.end(Ending.WIPE_OUT, seat)

    def claim_captures(self, seat, claim):
        if claim.kind == Kind.CHOW or not self.is_enemy_ace(self.discards[-1], seat):
            return False
        return is_formed(without([*self.hands[seat], self.discards[-1]], claim.cards), self.rules)

    def note_formed(self, seat):
        if is_formed(self.hands[seat], self.rules) != self.formed[seat]:
            self.formed[seat] = not self.formed[seat]
            self.count("formed", seat, self.formed[seat])
            self.note("FORMED", seat, self.formed[seat], only=[seat])

    # Play

    def deal(self):
        for seat in self.seats:
            for _ in range(self.rules.hand_size):
                self.take_from_wall("DEAL", seat)
        for seat in self.seats:
            for card in self.hands[seat]:
                self.note("DEAL", seat, card, only=[seat])
        for seat in self.seats:
            if self.rules.heavenly and is_formed(self.hands[seat], self.rules):
                self.end(Ending.HEAVENLY, seat)
        for seat in self.seats:
            self.test_for_wipe_out(seat)
        for seat in self.seats:
            self.note_formed(seat)

    def play_turn(self, seat, claim):
        """Returns the next seat to play, and its claim if it has made one."""
        if not claim:
            self.refill_wall()
        self.turn, self.mover, self.drawn = self.turn + 1, seat, None
        self.counts["formed_turns"] += self.formed[seat]
        self.note("TURN", seat, self.turn)
        self.take_discard(seat, claim) if claim else self.draw(seat, "DRAW")
        self.declare(seat)
        return (self.discard(seat) and self.claims(seat)) or ((seat + 1) % len(self.seats), None)

    def refill_wall(self):
        if not self.wall:
            if not (self.reshuffles_left and self.discards):
                self.end(Ending.WALL, NOBODY)
            self.wall, self.discards, self.discarders = self.discards, [], []
            self.reshuffles_left -= 1
            self.counts["reshuffle"] += 1
            self.note("RESHUFFLE", NOBODY, len(self.wall))

    def draw(self, seat, chance):
        card = self.drawn = self.take_from_wall(chance, seat)
        self.note("DRAW", seat, card, chance == "REPLACEMENT", only=[seat])
        hand = self.hands[seat]
        if self.is_enemy_ace(card, seat) and (is_formed(hand[:-1], self.rules) or is_formed(hand, self.rules)):
            self.end(Ending.CAPTURE, seat)
        self.test_for_wipe_out(seat)

    def take_discard(self, seat, claim):
        captures = self.claim_captures(seat, claim)
        self.hands[seat].append(self.discards.pop())
        self.count("claim", seat)
        self.note("CLAIM", seat, self.hands[seat][-1], self.discarders.pop())
        self.lay(seat, claim, captures)

    def lay(self, seat, offer, captures=False):
        melds = self.melds[seat]
        number = len(melds) if offer.onto is None else offer.onto
        self.hands[seat] = without(self.hands[seat], offer.cards)
        if offer.onto is None:
            melds.append(Meld(offer.kind, list(offer.cards)))
        else:
            melds[number].cards = self.extended(melds[number], offer.cards[0])
            melds[number].kind = Kind.ADDED_KONG if offer.kind == Kind.ADDED_KONG else melds[number].kind
        self.count(COUNTER_OF.get(offer.kind, "kong"), seat)
        self.note("MELD", seat, offer.kind, number, len(offer.cards))
        for card in offer.cards:
            self.note("LAY", seat, card, number)
        if captures:
            self.end(Ending.CAPTURE, seat)
        self.test_for_wipe_out(seat)
        if offer.kind in KONGS:
            self.refill_wall()
            self.draw(seat, "REPLACEMENT")
            if link := self.offer(seat, "link", self.links(seat)):
                self.lay(seat, link)

    def declare(self, seat):
        attacks = 0
        while True:
            may_attack = self.rules.fire_attack and self.drawn is not None and attacks < self.rules.fire_limit
            offers = self.own_kongs(seat) if self.rules.kong and not attacks else []
            offers += [Meld(Kind.FIRE_ATTACK, list(run)) for run in self.legions_in(self.hands[seat]) if may_attack]
            if not (offer := self.offer(seat, "declare", offers)):
                return
            self.lay(seat, offer)
            if offer.kind == Kind.FIRE_ATTACK:
                attacks += 1
                self.burn(seat)

    def burn(self, seat):
        hand, enemies = self.hands[seat], [other for other in self.seats if other % 2 != seat % 2]
        if hand and self.rules.fire_cards:
            taker = self.ask(seat, "target", enemies) if len(enemies) > 1 else enemies[0]
            for _ in range(min(self.rules.fire_cards, len(hand))):
                card = self.script.step(REFEREE, "rig TAKE", (seat,), sorted(set(hand)))
                hand.remove(card)
                self.hands[taker].append(card)
                self.note("TAKE", taker, card, seat, only=[seat, taker])
                self.test_for_wipe_out(taker)
            self.note_formed(taker)

    def discard(self, seat):
        def choose(random):
            def partners(card):
                return sum(abs(card - other) <= 1 or rank(card) == rank(other) for other in hand) + 9 * (card == JOKER)

            return min(hand, key=partners) if random.random() < self.luck else random.choice(hand)

        hand = self.hands[seat]
        if had_a_card := bool(hand):
            card = self.ask(seat, "discard", sorted(set(hand)), choose)
            hand.remove(card)
            self.discards.append(card)
            self.discarders.append(seat)
            self.note("DISCARD", seat, card)
        self.note_formed(seat)
        return had_a_card

    def claims(self, discarder):
        others = self.seats[discarder + 1 :] + self.seats[:discarder]
        offers = {seat: self.claims_of(seat, may_chow=seat == others[0]) for seat in others}
        for seat in others:
            winning = [offer for offer in offers[seat] if self.claim_captures(seat, offer)]
            winning += [offer for offer in offers[seat] if self.wipes_out(seat, offer.cards)]
            if winning:
                return seat, winning[0]
        chow = None
        for seat in others:
            if claim := self.offer(seat, "claim", offers[seat]):
                if claim.kind != Kind.CHOW:
                    return seat, claim
                chow = seat, claim
        return chow

    # Offers

    def legions_in(self, cards):
        return [run for run in legions(self.rules.legion_size, self.rules.ace_low) if set(run) <= set(cards)]

    def sets_in(self, seat, of_rank, size):
        return sorted(set(combinations(sorted(card for card in self.hands[seat] if rank(card) == of_rank), size)))

    def claims_of(self, seat, may_chow):
        card, rules, offers = self.discards[-1], self.rules, []
        if card == JOKER:
            return []
        for run in self.legions_in([*self.hands[seat], card]) if may_chow and rules.chow else ():
            if card in run and len(run) == rules.legion_size:
                offers.append(Meld(Kind.CHOW, list(run)))
        for is_on, kind, size in (rules.pung, Kind.PUNG, -1), (rules.kong, Kind.DIRECT_KONG, 0):
            offers += [
                Meld(kind, [*held, card]) for held in self.sets_in(seat, rank(card), rules.corps_size + size) if is_on
            ]
        return offers

    def own_kongs(self, seat):
        offers, size = [], self.rules.corps_size
        for number, meld in enumerate(self.melds[seat]):
            if meld.kind == Kind.PUNG and len(meld.cards) == size:
                offers += [
                    Meld(Kind.ADDED_KONG, list(one), number) for one in self.sets_in(seat, rank(meld.cards[0]), 1)
                ]
        for of_rank in range(2, ACE + 1):
            offers += [Meld(Kind.CONCEALED_KONG, list(held)) for held in self.sets_in(seat, of_rank, size + 1)]
        return offers

    def links(self, seat):
        melds = enumerate(self.melds[seat]) if self.rules.linked_camps else ()
        return [Meld(Kind.LINK, [self.drawn], number) for number, meld in melds if self.extended(meld, self.drawn)]

    def extended(self, meld, card):
        """The meld's cards with this one added, or None if it does not fit."""
        if meld.kind not in (Kind.CHOW, Kind.FIRE_ATTACK):
            return [*meld.cards, card] if rank(card) == rank(meld.cards[0]) else None
        for cards in ([*meld.cards, card], [card, *meld.cards]):
            if is_run(cards, self.rules.ace_low):
                return cards
        return None

    def tally(self, seating, columns):
        expected = {column: 0 for column in columns if column not in ("deals", "fingerprint")}
        is_draw = self.winner == NOBODY
        expected |= {"games": 1, "draws": is_draw, "decided": not is_draw, "length": self.turn}
        expected[f"ending.{self.ending.key}"] = 1
        counts = Counter(self.counts)
        if not is_draw:
            expected[f"winning_hands.seat_{self.winner}"] = counts["winning_hand"] = 1
            counts["winning_hand", self.winner] = 1
        for seat in self.seats:
            payoff = 0 if is_draw else 1 if seat % 2 == self.winner % 2 else -1
            expected[f"seat_payoff.{seat}"] = expected[f"payoff.{seating[seat]}"] = payoff
            if is_draw or seat % 2 == self.winner % 2:
                for prefix, number in (("seat_", seat), ("", seating[seat])):
                    expected[f"{prefix}wins.{number}"] = not is_draw
                    expected[f"{prefix}points.{number}"] = 30 if is_draw else 60
        for key, times in counts.items():
            expected[key if isinstance(key, str) else f"{key[0]}.{seating[key[1]]}"] += times
        return expected


def without(cards, taken):
    rest = list(cards)
    for card in taken:
        rest.remove(card)
    return rest
