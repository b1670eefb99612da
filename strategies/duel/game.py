"""The duel, joined with its strategies."""

from evenhand.sim.games.duel.game import Duel

from .boards.role import BOARD
from .simple import Random, Threshold
from .styles import Aggressive, Alarmist, Bluffer, Cautious, Counter, Smuggler

STRATEGIES = {
    "counter": Counter,
    "cautious": Cautious,
    "aggressive": Aggressive,
    "bluffer": Bluffer,
    "smuggler": Smuggler,
    "alarmist": Alarmist,
    "threshold": Threshold,
    "random": Random,
}

GAME = Duel(STRATEGIES, ("counter", "cautious", "aggressive", "bluffer"), {"board": BOARD})
