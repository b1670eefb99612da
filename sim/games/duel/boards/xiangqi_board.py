"""What the two xiangqi boards share: a move, and defeat."""

from evenhand.sim.authoring.primitives import scratch
from evenhand.sim.core.decisions import PASS
from evenhand.sim.games.duel.codes import NOWHERE

from . import xiangqi
from .codes import EMPTY, BoardEvent, Kind, kind_of, source_of, target_of
from .interfaces import Front
from .turns import TurnBoard, note


class XiangqiBoard(TurnBoard):
    def take_prisoner(self, front: Front, seat: int, kind: int) -> None:
        """After a capture."""

    def is_defeated(self, front: Front, seat: int) -> bool:
        side = front.position.sides[seat]
        return side.general == NOWHERE and side.waiting[Kind.GENERAL] == 0

    def any_move(self, front: Front, seat: int) -> int:
        found = scratch(xiangqi.Moves)
        xiangqi.list_moves(front.position, seat, found, False)
        return found.moves[front.board_players[seat].random(found.count)] if found.count else PASS

    def carry_out(self, front: Front, seat: int, move: int) -> None:
        position = front.position
        piece = position.pieces[source_of(move)]
        captured = xiangqi.make(position, move)
        if captured != EMPTY:
            front.board_counts.capture[seat] += 1
            self.take_prisoner(front, seat, kind_of(captured))
        if front.rules.rapid_siege:
            position.moved.add(target_of(move))
        front.board_counts.general_move[seat] += kind_of(piece) == Kind.GENERAL
        note(front, BoardEvent.MOVED, seat, move, piece, captured)
