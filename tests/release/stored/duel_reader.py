"""Plug-ins whose play depends on each documented member of the duel's view and table."""

import math

import numpy as np

import evenhand
from evenhand import ANY, DRAW, DuelRule, DuelStrategy, Result, Row, counter, knob, parameter, row


def mixed(digest, number):
    return (digest * 31 + int(number) + 1000) % 1_000_003


class reader(DuelStrategy):
    limit = 3
    nerve = knob(30, "How often it doubles", low=0, high=100, unit="percent")
    digest: int
    seen: Row[int] = row(15)

    def note(self, number):
        self.digest = mixed(self.digest, number)

    def read(self, view):
        them = view.opponent
        for number in (view.rules.chips, view.seat, them, view.round, view.trick, view.rounds_left, view.tricks_left):
            self.note(number)
        for number in (view.card, view.their_card, view.card_in(0), view.their_card_in(1), view.card_at(them, 2)):
            self.note(number)
        for number in (view.unseen(them, 3), view.unseen_by_rank(them)[4], view.unplaced(them, 5), view.told_total):
            self.note(number)
        for number in (view.monsters, view.asked_count, view.chips, view.their_chips, view.vault, view.safe):
            self.note(number)
        for number in (view.their_vault, view.their_safe, view.stake, view.my_bet, view.their_bet):
            self.note(number)
        for number in (view.outcome(3, 7), view.beats(5), view.loses_to(5), view.winnings(7, 3, 1, 4)):
            self.note(number)
        for flag in (view.has_initiative, view.is_spent(them, 0), view.they_offered, view.they_flipped, view.alarm):
            self.note(flag)
        self.note(view.is_void)
        self.note(view.surrender_cost(7, 4))

    def pick(self, view):
        rank = 1 + (self.random(10) + view.subject) % 10
        return rank if view.can_pick(rank) else ANY

    def place(self, view, trick):
        return trick if view.can_place(trick) else ANY

    def choose_card(self, view):
        slot = self.digest % view.rules.hand_size
        return slot if view.can_play(slot) else ANY

    def offer_double(self, view):
        return self.chance(self.nerve)

    def bet_from_vault(self, view):
        return min(view.min_bet + self.digest % 9, view.max_bet)

    def bet_from_safe(self, view, from_vault):
        return min(view.min_from_safe(from_vault) + self.digest % 2, view.max_from_safe(from_vault))

    def surrender(self, view):
        self.read(view)
        return self.digest % self.limit == 0

    def end_trick(self, view):
        self.read(view)
        self.seen[view.card] += view.has_won(view.seat)
        self.note(math.floor(np.sqrt(self.seen[view.card])))


class stubborn(evenhand.strategy("duel", "counter")):
    greed = 80

    def surrender(self, view):
        return False


class ledger(DuelRule):
    toll = parameter(1, "过路费", "Chips that a trick's winner gives up", low=0, high=9, unit="chips")
    truce = parameter(False, help="Whether a game may be called a draw")
    entries = counter("entries", by_seat=False)
    digest: int

    def settle(self, table):
        for number in (table.rules.chips, table.round, table.trick, table.winner, table.trailer, table.pot):
            self.digest = mixed(self.digest, number)
        for seat in range(table.seats):
            for number in (table.chips(seat), table.vault(seat), table.safe(seat), table.card(seat), table.stake(seat)):
                self.digest = mixed(self.digest, number)
        self.entries += self.digest % 7
        if table.result == Result.COMPARED and not table.is_tie:
            table.pay(table.winner, 1 - table.winner, self.toll)

    def winner(self, table, winner):
        return DRAW if self.truce and self.digest % 97 == 0 else winner
