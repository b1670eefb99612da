"""The duel, joined with its strategies."""

from ...sim.duel.game import Duel
from .simple import Random, Threshold

GAME = Duel({"random": Random, "threshold": Threshold}, ("threshold:double_from=8,surrender_upto=2", "random"))
