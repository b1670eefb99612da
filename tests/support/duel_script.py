"""Plays a duel with dictated cards and answers, for tests of single clauses."""

from functools import partial

import scripting
from scripting import Puppet, ScriptedGame, tally_of

from evenhand.sim.games.duel.codes import Chance, Event
from evenhand.sim.games.duel.view import View
from evenhand.sweeps.stats.intervals import estimate

match_of = partial(scripting.match_of, "duel")


def measured(rules, *players, metric="score.0", games=2000, **options):
    match = match_of(rules, *players, **options)
    return estimate(match.metrics[metric], tally_of(match, games))


def in_slot_order(name, view, *details):
    """Left to itself a puppet plays its cards in slot order, and declines everything optional."""
    slots = range(view.rules.hand_size)
    if name == "place":
        return next(slot for slot in slots if view.can_place(slot))
    return next(slot for slot in slots if view.can_play(slot)) if name == "choose_card" else None


class ScriptedDuel(ScriptedGame):
    starting_purses = ()

    def note(self, event, *numbers):
        table, seats, slots = self.table, range(self.table.seat_count), range(self.table.rules.hand_size)
        if event == Event.ROUND and table.round == 0:
            for seat, purse in enumerate(self.starting_purses):
                table.seats[seat].vault, table.seats[seat].safe = purse if isinstance(purse, tuple) else (0, purse)
        if event == Event.TRICK and table.trick_number == 0:
            views = [View(table, seat) for seat in seats]
            #: By seat, at the start of the last round's play: the ranks that it saw in each hand.
            self.seen = [[[view.card_at(seat, slot) for slot in slots] for seat in seats] for view in views]
            self.hands = [[table.seats[seat].hand[slot].rank for slot in slots] for seat in seats]

    @property
    def chips(self):
        return [seat.chips for seat in self.table.seats.first(self.table.seat_count)]

    @property
    def purses(self):
        return [(seat.vault, seat.safe) for seat in self.table.seats.first(2)]

    @property
    def winner(self):
        return next((seat for seat in range(len(self.chips)) if self.tally.total(f"seat_wins.{seat}")), None)

    @property
    def ending(self):
        return next(name[7:] for name in self.tally.columns if name.startswith("ending.") and self.tally.total(name))

    def count(self, name):
        return self.tally.total(name)


def play(cards, *scripts, chance=None, purses=None, house=(), **rules):
    """One game, in which seat s draws `cards[s]` in order. By default it is one ten-number round of those cards."""
    rules = {"mode": "ten_number", "rounds": 1, "hand_size": len(cards[0]) // rules.get("rounds", 1), **rules}
    match = match_of(rules, *["threshold:bet=0"] * len(cards), house=house)
    duel = ScriptedDuel(match, {(Chance.CARD, seat): list(own) for seat, own in enumerate(cards)} | (chance or {}))
    duel.starting_purses = purses or ()
    unscripted = [{}] * (duel.table.viewer_count - len(scripts))
    duel.puppets = [Puppet(script, in_slot_order) for script in (*scripts, *unscripted)]
    return duel.play(*zip(duel.table.players, duel.puppets, strict=False))
