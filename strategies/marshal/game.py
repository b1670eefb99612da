"""`marshal`, joined with its strategies."""

from evenhand.sim.games.marshal.game import Marshal

from .builder import MarshalBuilder
from .styles import Concealed, Defender, Eager, FireAttacker, Hunter
from .uniform import Random

GAME = Marshal(
    {
        "random": Random,
        "builder": MarshalBuilder,
        "eager": Eager,
        "concealed": Concealed,
        "hunter": Hunter,
        "defender": Defender,
        "fire_attacker": FireAttacker,
    },
    ("builder", "eager", "concealed", "hunter", "defender", "fire_attacker"),
)
