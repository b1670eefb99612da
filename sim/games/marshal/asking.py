"""Putting each decision to a player, and checking the answer."""

from evenhand.sim.authoring.primitives import copy, require

from .cards import JOKER, LANE, SUITS
from .events import PASS, Event, Question
from .state import Meld
from .table import Table
from .view import View


def choose_offer(table: Table, seat: int, question: int, chosen: Meld) -> bool:
    """Whether the seat takes one of the listed offers, which then goes in `chosen`. The list is left empty."""
    player, view, count = table.players[seat], View(table, seat), table.offer_count
    if count == 0:
        return False
    if question == Question.CLAIM:
        answer = player.claim(view)
        require(player, _is_listed(answer, count), answer, "`claim` must return an index into `view.offers`, or PASS")
    elif question == Question.DECLARE:
        answer = player.declare(view)
        require(player, _is_listed(answer, count), answer, "`declare` must return an index into `view.offers`, or PASS")
    else:
        answer = player.link(view)
        require(player, _is_listed(answer, count), answer, "`link` must return an index into `view.offers`, or PASS")
    table.decision[seat] += 1
    table.run.referee.note(Event.ANSWER, seat, question, answer, count)
    table.offer_count = 0
    if answer == PASS:
        return False
    copy(chosen, table.offers[answer])
    return True


def _is_listed(answer: int, count: int) -> bool:
    return (answer == PASS) | (answer >= 0) & (answer < count)


def choose_discard(table: Table, seat: int) -> int:
    player, place = table.players[seat], table.seats[seat]
    card = player.discard(View(table, seat))
    require(player, holds(table, seat, card), card, "`discard` must return a card of `view.hand`")
    table.decision[seat] += place.held.count(card) < place.hand.size
    table.run.referee.note(Event.ANSWER, seat, Question.DISCARD, card, 0)
    return card


def choose_target(table: Table, seat: int) -> int:
    colour, seats = seat & 1, table.run.seats
    if (seats + colour) // 2 == 1:
        return 1 - colour
    player = table.players[seat]
    enemy = player.target(View(table, seat))
    require(player, 0 <= enemy < seats and enemy & 1 != colour, enemy, "`target` must return an enemy's seat")
    table.decision[seat] += 1
    table.run.referee.note(Event.ANSWER, seat, Question.TARGET, enemy, 0)
    return enemy


def holds(table: Table, seat: int, card: int) -> bool:
    held = table.seats[seat].held
    return held.jokers > 0 if card == JOKER else 0 < card < SUITS * LANE and held.once >> card & 1 == 1
