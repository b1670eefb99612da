"""Sets marshal's kernel beside its model."""

import random
from functools import cache

from evenhand.sim.core.errors import InputError
from evenhand.sim.games.marshal import state
from evenhand.sim.games.marshal.cards import Cards
from evenhand.sim.games.marshal.events import Chance, Event, Kind
from evenhand.sim.games.marshal.view import View
from evenhand.sweeps.config.games import load_game
from evenhand.sweeps.config.players import read_player

from ..checks import Bench
from ..script import REFEREE, Deputy, members, plain, snapshot
from .game import Marshal
from .melds import JOKER
from .view import Seen

GAME = load_game("marshal")
CARDS = [JOKER, *(16 * suit + rank for suit in range(4) for rank in range(2, 15))]
VALUES = {
    "decks": (1, 1, 2, 2, 3, 4),
    "hand_size": (1, 2, 3, 4, 5, 6, 7, 9, 13, 13, 17),
    "jokers": ("wild", "wild", "dead", "none"),
    "jokers_per_deck": (0, 1, 2, 2, 4),
    "legion_size": (3, 3, 3, 4, 5),
    "corps_size": (3, 3, 3, 4, 5),
    "ace_low": (False, True),
    "fire_cards": (0, 1, 1, 2, 5),
    "fire_limit": (1, 1, 2, 5),
    "wipe_out_size": (2, 3, 4, 4, 4, 5, 8),
    "reshuffles": (0, 1, 3),
    **dict.fromkeys(("chow", "pung", "kong", "linked_camps", "fire_attack"), (True, True, True, False)),
    **dict.fromkeys(("capture", "wipe_out", "heavenly"), (True, True, True, False)),
}


def match_of(given, players=2, seed=0, names=("random", "builder")):
    return GAME.match(given, [read_player(GAME, names[number % len(names)]) for number in range(players)], seed)


@cache
def random_match(seed, names=("random", "builder")):
    chance, seats = random.Random(f"rules {seed}"), 2 + seed % 3
    while True:
        given = {key: chance.choice(values) for key, values in VALUES.items()} | {"seats": seats}
        try:
            return match_of(given, chance.choice((2, seats)), seed, names)
        except InputError:
            continue


class Referee:
    def __init__(self, answer):
        self._answer = answer

    def rig(self, chance, seat):
        return self._answer(REFEREE, f"rig {Chance(chance).name}", (seat,), None)

    def note(self, event, *numbers):
        self._answer(REFEREE, Event(event).name, numbers, None)


def readable(value):
    """Like `plain`, but a set of cards is a sorted list, and a meld is its kind, its cards and what it joins."""
    if isinstance(value, Cards):
        return [card for card in CARDS for _ in range(value.count(card))]
    if isinstance(value, state.Meld):
        return value.kind, list(value.cards), None
    return [readable(item) for item in value] if hasattr(value, "first") else plain(value)


class MarshalBench(Bench):
    def model(self, match, script):
        return Marshal(match.rules, script).play()

    def kernel(self, match, index, answer):
        watch = GAME.watch(match, index)
        watch.stand_in(watch.table.run.referee, Referee(answer))
        for seat in range(match.rules.seats):
            watch.stand_in(watch.table.players[seat], Deputy(seat, answer))
        return watch.play()

    def reader(self, match, *, whole=False):
        names = {name: arguments for name, arguments in members(View).items() if whole or name in members(Seen)}

        def look(view):
            domains = {"seat": range(view.seats), "card": CARDS[view.turn % 4 :: 4], "cards": [view.held]}
            if whole:
                return snapshot(view, names, domains)
            seen = snapshot(view, names, domains, readable)
            if isinstance(view, View):
                joins = (Kind.ADDED_KONG, Kind.LINK)
                seen["offers"] = [(o.kind, list(o.cards), o.onto if o.kind in joins else None) for o in view.offers]
            return seen | {"hand": sorted(seen["hand"])}

        return look


BENCH = MarshalBench()
