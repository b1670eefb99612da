"""The board players, as the teammates that a card player brings: `counter:board=search`."""

from ...sim.boards.interfaces import BoardPlayer
from ...sim.boards.registry import has_board
from ...sim.game import Role
from .greedy import Greedy
from .search import Search
from .uniform import Random

BOARD = Role(BoardPlayer, {"greedy": Greedy, "search": Search, "random": Random}, "greedy", has_board)
