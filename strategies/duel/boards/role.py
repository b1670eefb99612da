"""The board players, as the teammates that a card player brings: `counter:board=search`."""

from evenhand.sim.core.game import Role
from evenhand.sim.games.duel.boards.interfaces import BoardPlayer
from evenhand.sim.games.duel.boards.registry import has_board

from .greedy import Greedy
from .search import Search
from .uniform import Random

BOARD = Role(BoardPlayer, {"greedy": Greedy, "search": Search, "random": Random}, "greedy", has_board)
