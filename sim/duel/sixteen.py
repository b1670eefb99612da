"""A trick under the sixteen-chip economy."""

from ..native.primitives import count_bits, lowest_bit
from .chips import NO_LIMIT, pay, percent_of, take
from .codes import NOBODY, TIES, WINS, Event, Result
from .comparing import compare_many, compare_pair
from .monsters import is_seen_through
from .state import has, other
from .table import Table, note
from .trick_steps import (
    choose_cards,
    commit_cards,
    count_monster,
    offer_surrender_ban,
    percent_lost,
    surrender,
    wants_to_surrender,
    who_pays,
)
from .view import View


def play_sixteen_trick(table: Table) -> int:
    """Returns the `Result`."""
    rules = table.rules
    table.trick.stake = min(rules.ante, shortest_stack(table))
    if not rules.is_ordered:
        choose_cards(table)
    if table.is_void:
        table.trick.stake = 0
    commit_cards(table)
    if rules.see_through and is_seen_through(table):
        return Result.SEEN_THROUGH
    if table.is_void:
        return Result.CLEARED
    offer_doubles(table)
    offer_surrenders(table)
    if not is_contested(table):
        table.trick.winners = contenders(table)
        share_pot(table, table.trick.winners)
        return Result.SURRENDERED
    if table.seat_count == 2:
        settle_pair(table)
    else:
        settle_many(table)
    return Result.COMPARED


def contenders(table: Table) -> int:
    seats = 0
    for seat in range(table.seat_count):
        seats |= table.is_in_trick(seat) << seat
    return seats


def is_contested(table: Table) -> bool:
    return table.trick.surrendered == 0 if table.seat_count == 2 else count_bits(contenders(table)) > 1


def shortest_stack(table: Table) -> int:
    shortest = NO_LIMIT
    for seat in range(table.seat_count):
        if table.is_in_trick(seat):
            shortest = min(shortest, table.seats[seat].safe)
    return shortest


def offer_doubles(table: Table) -> None:
    trick = table.trick
    while trick.doubles < table.rules.max_doubles and shortest_stack(table) >= 2 * trick.stake:
        offerer = first_to_offer(table)
        if offerer == NOBODY or not is_accepted(table, offerer):
            return
        trick.stake *= 2
        trick.doubles += 1
        table.counts.double[offerer] += 1
        note(table, Event.DOUBLED, offerer)


def first_to_offer(table: Table) -> int:
    for turn in range(table.seat_count):
        seat = table.in_turn(turn)
        if table.is_in_trick(seat) and table.players[seat].offer_double(View(table, seat)):
            table.trick.offered |= 1 << seat
            table.counts.offer[seat] += 1
            note(table, Event.OFFERED, seat)
            return seat
    return NOBODY


def is_accepted(table: Table, offerer: int) -> bool:
    """All who stay in must accept."""
    for step in range(1, table.seat_count):
        seat = other(offerer) if table.seat_count == 2 else (offerer + step) % table.seat_count
        if not table.is_in_trick(seat):
            continue
        if table.players[seat].accept_double(View(table, seat)):
            note(table, Event.ACCEPTED, seat)
            continue
        table.trick.refused |= 1 << seat
        note(table, Event.REFUSED, seat)
        if not table.rules.refusal_surrenders:
            return False
        table.counts.refusal_surrender[seat] += 1
        forfeit(table, seat, surrender(table, seat))
    return is_contested(table)


def offer_surrenders(table: Table) -> None:
    if table.rules.restricted_action and is_contested(table):
        offer_surrender_ban(table)
    for turn in range(table.seat_count):
        seat = table.in_turn(turn)
        if is_contested(table) and table.is_in_trick(seat) and wants_to_surrender(table, seat):
            forfeit(table, seat, surrender(table, seat))


def forfeit(table: Table, seat: int, percent: int) -> None:
    table.trick.pot += take(table, table.seats[seat], percent_of(table.trick.stake, percent))


def share_pot(table: Table, seats: int) -> None:
    """Odd chips go in initiative order."""
    pot, table.trick.pot = table.trick.pot, 0
    if table.seat_count == 2:
        table.seats[lowest_bit(seats)].safe += pot
        return
    share, odd_chips = divmod(pot, count_bits(seats))
    for turn in range(table.seat_count):
        seat = table.in_turn(turn)
        if has(seats, seat):
            table.seats[seat].safe += share + (odd_chips > 0)
            odd_chips -= 1


def settle_pair(table: Table) -> None:
    outcome = compare_pair(table)
    winner = int(outcome != WINS)
    payer, percent = who_pays(table, winner, outcome != TIES)
    pay(table, payer, other(payer), percent_of(table.trick.stake, percent))


def settle_many(table: Table) -> None:
    """A monster that wins alone collects nothing: the others in the comparison share the pot and its penalty."""
    winners = table.trick.winners = compare_many(table)
    losers = contenders(table) & ~winners
    winner = lowest_bit(winners)
    if count_bits(winners) == 1 and table.rules.is_monster(table.seats[winner].card.rank):
        count_monster(table, winner, True, True)
        forfeit(table, winner, table.rules.monster_win_penalty)
        share_pot(table, losers)
        return
    for seat in range(table.seat_count):
        if has(losers, seat):
            forfeit(table, seat, percent_lost(table, seat, 100))
    share_pot(table, winners)
