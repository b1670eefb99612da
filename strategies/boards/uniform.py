"""The board player that knows nothing."""

from ...sim.boards.interfaces import BoardPlayer
from ...sim.text import Text


class Random(BoardPlayer):
    ABOUT = Text("Sets out, pays and moves at random", "随机布阵、支付和走棋")
