"""Which card wins: ranks, then one-beats-ten, then house rules, then a reversal."""

from evenhand.sim.authoring.primitives import require

from .codes import LOSES, NOBODY, TIES, WINS, Event
from .rules import DuelRules
from .state import Card
from .table import Table, note


def is_one_against_ten(rules: DuelRules, mine: int, theirs: int) -> bool:
    return rules.one_beats_ten and min(mine, theirs) == 1 and max(mine, theirs) == rules.beaten_by_one


def compare_ranks(table: Table, mine: int, theirs: int, is_for_real: bool) -> int:
    """WINS, TIES or LOSES, before any reversal."""
    outcome = int(mine > theirs) - int(mine < theirs)
    if is_one_against_ten(table.rules, mine, theirs):
        outcome = -outcome
        if is_for_real:
            table.counts.one_beats_ten += 1
            note(table, Event.ONE_BEAT_TEN)
    for number in range(table.run.house_rules):
        rule = table.house[number]
        ruled = rule.compare(mine, theirs, outcome)
        if ruled == outcome:
            ruled = -rule.compare(theirs, mine, -outcome)
        require(rule, LOSES <= ruled <= WINS, ruled, "a comparison is 1 (wins), 0 (ties) or -1 (loses)")
        if is_for_real and ruled != outcome:
            note(table, Event.HOUSE_RULE, NOBODY, number)
        outcome = ruled
    return outcome


def reverses(rules: DuelRules, card: Card) -> bool:
    return rules.is_reversal(card.rank) or (rules.enemy_sovereignty and card.is_reversal)


def compare_pair(table: Table) -> int:
    """How seat 0's card fares against seat 1's."""
    first, second = table.seats[0].card, table.seats[1].card
    outcome = compare_ranks(table, first.rank, second.rank, True)
    if (reverses(table.rules, first) or reverses(table.rules, second)) and outcome != TIES:
        outcome = -outcome
        table.counts.reversal += 1
        note(table, Event.REVERSED)
    table.counts.tie += outcome == TIES
    return outcome


def compare_many(table: Table) -> int:
    """The winning seats, as bits: the best rank, unless a special rule lets another card beat it."""
    sense = WINS
    for seat in range(table.seat_count):
        if table.is_in_trick(seat) and reverses(table.rules, table.seats[seat].card):
            sense = LOSES
    best = rank_that_beats(table, extreme_rank(table, sense), sense)
    winners = contenders = 0
    for seat in range(table.seat_count):
        if table.is_in_trick(seat):
            rank = table.seats[seat].card.rank
            contenders |= 1 << seat
            winners |= (rank == best or compare_ranks(table, rank, best, False) == TIES) << seat
    table.counts.tie += winners & (winners - 1) != 0
    if sense == LOSES and winners != contenders:
        table.counts.reversal += 1
        note(table, Event.REVERSED)
    return winners


def extreme_rank(table: Table, sense: int) -> int:
    """The highest rank in play, or with `sense` LOSES the lowest."""
    best = 0
    for seat in range(table.seat_count):
        if table.is_in_trick(seat) and (best == 0 or (table.seats[seat].card.rank - best) * sense > 0):
            best = table.seats[seat].card.rank
    return best


def rank_that_beats(table: Table, best: int, sense: int) -> int:
    """The first rank, in initiative order, that beats `best` after all; else `best`."""
    for turn in range(table.seat_count):
        seat = table.in_turn(turn)
        if table.is_in_trick(seat):
            rank = table.seats[seat].card.rank
            if rank != best and compare_ranks(table, rank, best, True) == sense:
                return rank
    return best
