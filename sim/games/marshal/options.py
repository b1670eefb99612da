"""The legal answers to each of a player's decisions."""

from evenhand.sim.core.decisions import NO_EXTRA, PASS, Among, Between

from .cards import JOKER
from .view import View

#: Seats alternate in colour, from a red dealer.
RED_SEATS = 0b0101


def cards_held(view: View) -> Among:
    return Among(view.held.once | (view.held.jokers > 0) << JOKER, NO_EXTRA, False)


def offers_or_pass(view: View) -> Between:
    return Between(0, len(view.offers) - 1, PASS, False)


def enemy_seats(view: View) -> Among:
    return Among(RED_SEATS << 1 - view.colour & (1 << view.seats) - 1, NO_EXTRA, False)
