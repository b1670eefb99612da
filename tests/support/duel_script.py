"""Plays a duel with dictated cards and answers, for tests of single clauses."""

from collections import defaultdict
from dataclasses import dataclass

from evenhand.sim.games.duel.codes import Chance, Event
from evenhand.sim.games.duel.view import View
from evenhand.sweeps.config.games import load_game
from evenhand.sweeps.config.players import read_player
from evenhand.sweeps.stats.intervals import estimate


def match_of(rules, *players, seed=1, house=()):
    game = load_game("duel", [str(path) for path in house])
    return game.match(rules, [read_player(game, player) for player in players], seed)


def tally_of(match, games, build_for=0):
    (playable,) = match.game.prepare([match], build_for)
    return playable.play(0, match.deals_for(games))


def measured(rules, *players, metric="score.0", games=2000, **options):
    match = match_of(rules, *players, **options)
    return estimate(match.metrics[metric], tally_of(match, games))


class Puppet:
    """Answers from a script: a value for every time, a list for one time each, or a function of the view.

    Left to itself it plays its cards in slot order, and declines everything optional.
    """

    def __init__(self, script):
        self.script = {name: list(answer) if isinstance(answer, list) else answer for name, answer in script.items()}
        self.asked = defaultdict(int)

    def __getattr__(self, name):
        def answer(view, *numbers):
            self.asked[name] += 1
            scripted = self.script.get(name)
            if isinstance(scripted, list):
                scripted = scripted.pop(0) if scripted else None
            if scripted is not None:
                return scripted(view, *numbers) if callable(scripted) else scripted
            slots = range(view.rules.hand_size)
            if name == "place":
                return next(slot for slot in slots if view.can_place(slot))
            return next(slot for slot in slots if view.can_play(slot)) if name == "choose_card" else None

        return answer


@dataclass
class Outcome:
    table: object
    tally: object
    puppets: list
    #: By seat, at the start of the last round's play: the ranks that it saw in each hand.
    seen: list
    hands: list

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
    watch = match.game.watch(match, 0)
    table, seats, slots = watch.table, range(len(cards)), range(rules["hand_size"])
    dictated = {(Chance.CARD, seat): list(cards[seat]) for seat in seats} | (chance or {})
    puppets = [Puppet(script) for script in (*scripts, *[{}] * (table.viewer_count - len(scripts)))]
    outcome = Outcome(table, None, puppets, [], [])

    class Referee:
        def rig(self, kind, seat):
            return dictated[kind, seat].pop(0) if dictated.get((kind, seat)) else None

        def note(self, event, *numbers):
            if event == Event.ROUND and table.round == 0:
                for seat, purse in enumerate(purses or ()):
                    table.seats[seat].vault, table.seats[seat].safe = purse if isinstance(purse, tuple) else (0, purse)
            if event == Event.TRICK and table.trick_number == 0:
                views = [View(table, seat) for seat in seats]
                outcome.seen = [[[view.card_at(seat, slot) for slot in slots] for seat in seats] for view in views]
                outcome.hands = [[table.seats[seat].hand[slot].rank for slot in slots] for seat in seats]

    watch.stand_in(table.run.referee, Referee())
    for viewer, puppet in enumerate(puppets):
        watch.stand_in(table.players[viewer], puppet)
    outcome.tally = watch.play()
    return outcome
