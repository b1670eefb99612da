"""The meld builder: a player whose knobs reach every built-in style."""

from evenhand.sim.authoring.primitives import copy, count_bits, lowest_bit, scratch
from evenhand.sim.core.decisions import PASS
from evenhand.sim.core.parameters import knob
from evenhand.sim.core.text import Text
from evenhand.sim.games.marshal.cards import ACE, JOKER, NO_CARD, Cards, of_rank, rank_of
from evenhand.sim.games.marshal.distance import MATES, Plan, arrange
from evenhand.sim.games.marshal.events import Kind
from evenhand.sim.games.marshal.interfaces import MarshalStrategy
from evenhand.sim.games.marshal.melds import with_mates
from evenhand.sim.games.marshal.state import Meld
from evenhand.sim.games.marshal.view import View

from .judging import CARD, can_capture, danger, enemy_suits, hunt_progress, live_among, outs, use_to_partner
from .lookahead import (
    CARD_CODES,
    WIN,
    Costs,
    cheapest_with_distance,
    distance_after,
    enemies_in,
    forming_discard,
    wipes_out,
)

#: No move gains or loses this many points, so as a threshold it means never, and its opposite always.
NEVER = 3000


def _threshold(default: int, move: Text) -> int:
    wording = Text("points that {move} must gain; 100 is one card nearer to formed", move=move)
    return knob(default, wording, low=-NEVER, high=NEVER)  # type: ignore[no-any-return]


class MarshalBuilder(MarshalStrategy):
    ABOUT = Text(
        "Discards by distance from a formed hand and by live cards; lays cards down when that brings it nearer."
    )

    chow_gain: int = _threshold(50, Text.in_context("a move", "a chow"))
    pung_gain: int = _threshold(50, Text.in_context("a move", "a pung"))
    kong_gain: int = _threshold(0, Text.in_context("a move", "a kong"))
    link_gain: int = _threshold(0, Text.in_context("a move", "linking camps"))
    fire_gain: int = _threshold(50, Text.in_context("a move", "a fire attack"))
    live_weight: int = knob(3, Text("points for each live card that would complete a meld"), high=100)
    ace_value: int = knob(40, Text("points for keeping an ace, since a pair of them waits for the marshal"), high=1000)
    hunt: int = knob(200, Text("points for being one card from a wipe-out"), high=NEVER)
    guard: int = knob(0, Text("points for holding back an ace that the enemy needs"), high=1000)
    feed: int = knob(0, Text("points for throwing what a partner may need"), high=1000)
    slip_percent: int = knob(0, Text("chance of a random discard"), unit="percent")
    #: The turn in which it last chose to lay cards.
    laid_on: int
    plan: Plan
    planned_for: Cards

    def discard(self, view: View) -> int:
        held = view.held
        if self.chance(self.slip_percent):
            return view.hand[self.random(len(view.hand))]
        if held.jokers and not (view.rules.has_wild_jokers and held.once):
            return JOKER
        # Only the engine knows of hands that a house rule calls formed.
        if view.is_formed and view.drawn != NO_CARD and self.laid_on != view.turn and can_capture(view):
            return view.drawn
        plan = self.planned(view, len(view.hand) - 1)
        card = forming_discard(view) if 0 < plan.distance <= held.jokers + 1 and held.jokers else NO_CARD
        return card if card != NO_CARD else self.cheapest(view, plan)

    def planned(self, view: View, slots: int) -> Plan:
        """The plan for keeping `slots` of the hand. Several questions are often asked about one hand."""
        if not (self.plan.slots == slots and self.planned_for.equals(view.held)):
            arrange(self.plan, view.held, slots, view.rules)
            copy(self.planned_for, view.held)
        return self.plan

    def cheapest(self, view: View, plan: Plan) -> int:
        """The card whose loss costs the fewest points."""
        per_card, loose, costs = CARD if can_capture(view) else 1, plan.loose, scratch(Costs)
        # A complete meld is broken only for something worth more, or when no card is loose.
        is_tempted = 3 * self.hunt // 4 + self.guard + self.feed + self.ace_value > 2 * per_card
        choices = view.held.once if is_tempted or not loose.once else loose.once
        all_outs, paired = outs(view, loose), with_mates(loose, view.rules)
        for number in range(count_bits(choices)):
            card = lowest_bit(choices)
            choices &= choices - 1
            # A lone card is worth a little for the pairs that it may yet make.
            chances = live_among(view, int(MATES[card]))
            if paired >> card & 1:
                loose.remove_each(1 << card)
                chances += 8 * (all_outs - outs(view, loose))
                loose.add_each(1 << card)
            cost = per_card * self.live_weight * chances // (8 * CARD) + self.side_value(view, card)
            costs.of[number] = (cost + 2 * per_card * (~loose.once >> card & 1)) * CARD_CODES + card
            costs.count += 1
        return cheapest_with_distance(view, plan, costs, per_card)

    def side_value(self, view: View, card: int) -> int:
        """What keeping a card is worth, apart from melds."""
        rank = rank_of(card)
        value = self.ace_value * (rank == ACE)
        if self.hunt and view.is_enemy_card(card):
            gathered = view.held.count_among(of_rank(rank) & enemy_suits(view))
            value += self.hunt * (hunt_progress(view, rank, gathered) - hunt_progress(view, rank, gathered - 1)) // 100
        if self.guard:
            value += self.guard * danger(view, card) // 100
        if self.feed:
            value -= self.feed * use_to_partner(view, card) // 100
        return value

    def claim(self, view: View) -> int:
        now = 0 if view.is_formed else self.planned(view, len(view.hand)).distance
        return self.best_offer(view, now, view.discards[len(view.discards) - 1])

    def declare(self, view: View) -> int:
        return self.best_offer(view, self.planned(view, len(view.hand) - 1).distance, NO_CARD)

    def link(self, view: View) -> int:
        return self.declare(view)

    def target(self, view: View) -> int:
        """The enemy with fewer concealed cards is likelier to be formed, and a stray card spoils that."""
        first = 1 - view.colour
        return first if view.hand_size(first) <= view.hand_size(first + 2) else first + 2

    def best_offer(self, view: View, now: int, claimed: int) -> int:
        best, most = PASS, -1
        for number in range(len(view.offers)):
            offer = view.offers[number]
            gain = CARD * now - distance_after(view, offer, claimed) if can_capture(view) else 0
            gain = max(1 - NEVER, min(gain + self.hunt_gain(view, offer, claimed), NEVER - 1))
            surplus = WIN if wipes_out(view, offer) else gain - self.threshold(offer)
            if surplus > most:
                best, most = number, surplus
        if best != PASS:
            self.laid_on = view.turn + (claimed != NO_CARD)
        return best

    def threshold(self, offer: Meld) -> int:
        if offer.is_kong:
            return self.kong_gain
        if offer.is_legion:
            return self.chow_gain if offer.kind == Kind.CHOW else self.fire_gain
        return self.pung_gain if offer.kind == Kind.PUNG else self.link_gain

    def hunt_gain(self, view: View, offer: Meld, claimed: int) -> int:
        """Enemy cards laid down leave the hunt, unless they make a pung that one more would turn into a wipe-out."""
        progress, enemies = 0, enemies_in(view, offer)
        from_hand = enemies - (claimed != NO_CARD and view.is_enemy_card(claimed))
        for card in offer.cards if offer.is_legion else offer.cards.first(1):
            rank = rank_of(card)
            before = view.held.count_among(of_rank(rank) & enemy_suits(view))
            laid = int(view.is_enemy_card(card) and card != claimed) if offer.is_legion else from_hand
            after = hunt_progress(view, rank, before - laid)
            if offer.kind == Kind.PUNG and enemies + 1 == view.rules.wipe_out_size:
                # The last card must now be drawn, and can no longer be claimed.
                after = max(after, hunt_progress(view, rank, enemies) // 2)
            progress += after - hunt_progress(view, rank, before)
        return self.hunt * progress // 100
