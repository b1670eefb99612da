"""What a card is worth to a hand, to its holder's hunt, and to the other seats. All from one seat's view."""

from evenhand.sim.authoring.primitives import count_bits
from evenhand.sim.games.marshal.cards import ACE, ACES, EVERY_SUIT, Cards, of_colour, of_rank, rank_of
from evenhand.sim.games.marshal.melds import run_fillers
from evenhand.sim.games.marshal.view import View

#: Judgements are in points, and one card nearer to a formed hand is worth this many.
CARD = 100


def live_among(view: View, cards: int) -> int:
    """The unseen copies of a set of cards."""
    return view.rules.decks * count_bits(cards) - view.shown.count_among(cards) - view.held.count_among(cards)


def enemy_suits(view: View) -> int:
    return of_colour(1 - view.colour)


def can_capture(view: View) -> bool:
    """Whether an enemy ace can still turn up, or be thrown to a partner."""
    aces = ACES & enemy_suits(view)
    return view.rules.capture and (view.reshuffles_left > 0 or live_among(view, aces) + view.held.count_among(aces) > 0)


def outs(view: View, loose: Cards) -> int:
    """The live cards that would make three of a meld with two loose ones. Those that anyone may throw count twice."""
    in_runs, in_corps = run_fillers(loose.once, view.rules), loose.ranks_held(2) * EVERY_SUIT
    return live_among(view, in_runs | in_corps) + view.rules.pung * live_among(view, in_corps)


def hunt_progress(view: View, rank: int, gathered: int) -> int:
    """How near so many enemy cards of a rank are to a wipe-out, in percent: each one missing quarters it."""
    missing = view.rules.wipe_out_size - gathered
    if not view.rules.wipe_out or gathered == 0 or live_among(view, of_rank(rank) & enemy_suits(view)) < missing:
        return 0
    return 100 >> 2 * max(0, missing - 1)


def danger(view: View, card: int) -> int:
    """In percent, how much an enemy may want a card: fully for their marshal, a little for a wipe-out."""
    if view.is_enemy_card(card):
        return 0
    rules, alike = view.rules, of_rank(rank_of(card))
    if rank_of(card) == ACE and rules.capture and live_among(view, alike) >= rules.corps_size - 1:
        return 100
    return 10 * (rules.wipe_out and live_among(view, alike & of_colour(view.colour)) >= rules.wipe_out_size - 1)


def use_to_partner(view: View, card: int) -> int:
    """In percent, how much a partner may want a card: most for the enemy marshal, less for a rank they may hold."""
    partner, rank = view.seat ^ 2, rank_of(card)
    live = live_among(view, of_rank(rank))
    if partner >= view.seats or live < view.rules.corps_size - 1:
        return 0
    if rank == ACE and view.is_enemy_card(card):
        # It wins only for a partner who is ready, and exposed melds are the one sign of that.
        return min(100, 40 * len(view.melds(partner)))
    for place in range(len(view.discards)):
        if view.discarders[place] == partner and rank_of(view.discards[place]) == rank:
            return 0
    return 10 * live // view.rules.decks
