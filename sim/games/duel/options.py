"""The legal answers to each of a card player's decisions, as the viewer who is asked sees them."""

from evenhand.sim.authoring.primitives import places_of
from evenhand.sim.core.decisions import NO_EXTRA, PASS, Among, Between

from .chips import least_bet
from .codes import TOTAL
from .state import State
from .view import View


def unlit_slots(state: State, seat: int) -> int:
    slots = 0
    for slot in range(state.rules.hand_size):
        slots |= (not state.seats[seat].hand[slot].is_lit) << slot
    return slots


def unfixed_slots(state: State, seat: int) -> int:
    return state.all_slots & ~state.seats[seat].round.fixed


def unplaced_slots(state: State, seat: int) -> int:
    return unfixed_slots(state, seat) & ~state.seats[seat].round.placed


def playable_slots(state: State, seat: int) -> int:
    """A card that is fixed in this trick's slot must be played now."""
    notes, due = state.seats[seat].round, 1 << state.trick_number
    return due if notes.fixed & due else unfixed_slots(state, seat) & ~notes.played


def one_of(members: int) -> Among:
    return Among(members, NO_EXTRA, True)


def one_or_pass(members: int) -> Among:
    return Among(members, PASS, True)


def to_pick(view: View) -> Among:
    ranks = (2 << view.rules.top_rank) - 2
    return one_of(ranks & ~places_of(view.unseen_by_rank(view.subject), 0))


def to_light(view: View) -> Among:
    return one_of(unlit_slots(view._state, view.seat))


def to_gift(view: View) -> Among:
    return one_of(view._state.all_slots & ~view._state.seats[view.opponent].round.gifted)


def to_trade(view: View) -> Among:
    return one_of(unfixed_slots(view._state, view.seat))


def to_place(view: View) -> Among:
    return one_of(unplaced_slots(view._state, view.subject))


def to_adjust(view: View) -> Among:
    return one_or_pass(unfixed_slots(view._state, view.seat))


def to_adjust_with(view: View) -> Among:
    return one_of(unfixed_slots(view._state, view.seat) & ~(1 << view._state.seats[view.seat].named))


def to_swap(view: View) -> Among:
    return one_of(view._state.all_slots)


def to_show_mercy(view: View) -> Among:
    return Among(view._state.all_slots, TOTAL if view.knows_their_hand else NO_EXTRA, True)


def to_ask_about(view: View) -> Between:
    return Between(1, view.rules.highest_rank, PASS, True)


def to_reverse(view: View) -> Among:
    """My slots come first, and the opponent's after them."""
    hand_size, places = view.rules.hand_size, 0
    for slot in range(hand_size):
        places |= (not view.is_reversal(view.seat, slot)) << slot
        places |= (not view.is_reversal(view.opponent, slot)) << hand_size + slot
    return one_or_pass(places)


def to_play(view: View) -> Among:
    return one_of(playable_slots(view._state, view.seat))


def to_change_to(view: View) -> Among:
    return one_or_pass(playable_slots(view._state, view.seat))


def to_bet_from_vault(view: View) -> Between:
    """A player's own bet may start below the minimum, by as much as the safe can make up."""
    least = view.min_bet if view.rules.is_framing else max(least_bet(view._state, view.seat) - view.safe, 0)
    return Between(least, view.max_bet, NO_EXTRA, False)


def to_bet_from_safe(view: View) -> Between:
    from_vault = view._state.seats[view.seat].vault_bet
    return Between(view.min_from_safe(from_vault), view.max_from_safe(from_vault), NO_EXTRA, False)
