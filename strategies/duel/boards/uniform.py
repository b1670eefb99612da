"""The board player that knows nothing."""

from evenhand.sim.core.text import Text
from evenhand.sim.games.duel.boards.interfaces import BoardPlayer


class Random(BoardPlayer):
    ABOUT = Text("Sets out, pays and moves at random")
