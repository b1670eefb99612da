"""Sets the duel's kernel beside its model."""

from functools import cache

from evenhand.sim.games.duel.codes import Chance
from evenhand.sim.games.duel.view import View
from evenhand.sweeps.config.games import load_game
from evenhand.sweeps.config.players import read_player

from ..checks import Bench
from ..script import REFEREE, Deputy, members, snapshot
from .game import Duel
from .variants import variant
from .view import Seen

GAME = load_game("duel")


def match_of(given, seats=2, seed=0, players=("random", "threshold")):
    return GAME.match(given, [read_player(GAME, players[seat % len(players)]) for seat in range(seats)], seed)


@cache
def random_match(seed):
    return match_of(*variant(GAME, seed), seed)


class Referee:
    def __init__(self, answer):
        self._answer = answer

    def rig(self, chance, seat):
        return self._answer(REFEREE, Chance(chance).name, (seat,), None)


class DuelBench(Bench):
    def model(self, match, script):
        return Duel(match.rules, script).play()

    def kernel(self, match, index, answer):
        watch = GAME.watch(match, index)
        self.stand_in(watch, match.rules, answer)
        return watch.play()

    def stand_in(self, watch, rules, answer):
        watch.stand_in(watch.table.run.referee, Referee(answer))
        has_teammates = rules["assistants"] or rules["endless_darkness"] != "none"
        for viewer in range(rules.seats * (1 + has_teammates)):
            watch.stand_in(watch.table.players[viewer], Deputy(viewer, answer))

    def reader(self, match, *, whole=False):
        rules = match.rules
        top = rules["top_rank"] if rules["mode"].endswith("ten_number") else 13
        domains = {"seat": range(rules.seats), "slot": range(rules["hand_size"]), "rank": range(1, top + 1)}
        domains |= {"from_vault": (0, 1, 4), "mine": (1, top), "theirs": (2,), "outcome": (1, -1), "stake": (3,)}
        names = {name: arguments for name, arguments in members(View).items() if whole or name in members(Seen)}
        return lambda view: snapshot(view, names, domains)


BENCH = DuelBench()
