"""Where a discard or an offer would leave the builder's hand."""

from evenhand.sim.authoring.layout import Row, Struct, row
from evenhand.sim.authoring.primitives import copy, either, lowest_bit, scratch
from evenhand.sim.games.marshal.cards import LANE, NO_CARD, RANKS, SUITS, Cards
from evenhand.sim.games.marshal.distance import Plan, arrange, shortfall
from evenhand.sim.games.marshal.events import Kind
from evenhand.sim.games.marshal.state import NEW_MELD, Meld
from evenhand.sim.games.marshal.view import View

from .judging import CARD

WIN = 1_000_000
CARD_CODES = SUITS * LANE


class Costs(Struct):
    """For each card that might be discarded, `points * CARD_CODES + card`."""

    count: int
    of: Row[int] = row(SUITS * RANKS)


def cheapest_with_distance(view: View, plan: Plan, costs: Costs, per_card: int) -> int:
    """Distance is dear to work out, so it is added only to the costs that could still be the least."""
    least = WIN * CARD_CODES
    for _ in range(costs.count):
        first = 0
        for number in range(1, costs.count):
            first = either(costs.of[number] < costs.of[first], number, first)
        cost, card = costs.of[first], costs.of[first] & CARD_CODES - 1
        if cost >= least:
            break
        if plan.loose.once >> card & 1:
            plan.loose.remove_each(1 << card)
            far = shortfall(plan.loose, plan.slots - plan.melded, plan.melded > 0, view.rules)
            plan.loose.add_each(1 << card)
            cost += per_card * max(0, far - plan.distance) * CARD_CODES
        least, costs.of[first] = min(least, cost), WIN * CARD_CODES
    return least & CARD_CODES - 1


def forming_discard(view: View) -> int:
    """The estimate of distance misses some uses of a joker, so near the end the exact test decides."""
    choices = view.held.once
    while choices:
        if view.all_melded(view.held, lowest_bit(choices)):
            return lowest_bit(choices)
        choices &= choices - 1
    return NO_CARD


def _distance_keeping(view: View, cards: Cards, slots: int) -> int:
    if slots <= 0:
        return 0
    plan = scratch(Plan)
    arrange(plan, cards, slots, view.rules)
    return plan.distance


def distance_after(view: View, offer: Meld, claimed: int) -> int:
    """In points, once the offer is laid and the turn is over."""
    rest = scratch(Cards)
    copy(rest, view.held)
    if claimed != NO_CARD:
        rest.add(claimed)
    for card in offer.cards:
        rest.remove(card)
    size = rest.size
    lost = min(size, view.rules.fire_cards) if offer.kind == Kind.FIRE_ATTACK else 0
    slots = size if offer.is_kong else size - lost - 1
    far = _distance_keeping(view, rest, slots)
    # Each card that the enemy takes may be one that the plan keeps.
    return CARD * far + (CARD * lost * max(0, slots - far) // size if lost else 0)


def enemies_in(view: View, meld: Meld) -> int:
    enemies = 0
    for card in meld.cards:
        enemies += view.is_enemy_card(card)
    return enemies


def wipes_out(view: View, offer: Meld) -> bool:
    if offer.onto == NEW_MELD or not view.rules.wipe_out:
        return False
    meld = view.melds(view.seat)[offer.onto]
    return not meld.is_legion and enemies_in(view, meld) + enemies_in(view, offer) >= view.rules.wipe_out_size
