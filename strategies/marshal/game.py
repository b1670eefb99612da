"""`marshal`, joined with its strategies."""

from ...sim.marshal.game import Marshal
from .uniform import Random

GAME = Marshal({"random": Random}, ("random",))
