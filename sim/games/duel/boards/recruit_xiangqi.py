"""The `recruit_xiangqi` board: the safe keeps xiangqi pieces awake."""

from evenhand.sim.authoring.primitives import clear

from . import xiangqi
from .codes import BoardEvent, Status, kind_of, make_piece, seat_of
from .interfaces import Front
from .position import Position
from .turns import ask_point, note
from .xiangqi_board import XiangqiBoard


class RecruitXiangqi(XiangqiBoard):
    def set_up(self, front: Front) -> None:
        position = front.position
        xiangqi.lay_out(position, Status.DORMANT)
        if front.rules.general_always_awake:
            for seat in range(2):
                set_status(position, position.sides[seat].general, Status.ACTIVE)
        note(front, BoardEvent.CLEARED)
        self.follow_chips(front)

    def follow_chips(self, front: Front) -> None:
        for turn in range(2):
            seat = front.first_mover ^ turn
            side = front.position.sides[seat]
            earned = front.seats[seat].safe // front.rules.chips_per_piece + front.rules.general_always_awake
            while side.active_value < min(earned, side.value):
                wake(front, seat)
            while side.active_value > earned:
                put_to_sleep(front, seat)
        note(front, BoardEvent.MATCHED)


def set_status(position: Position, point: int, status: int) -> int:
    """Returns the piece's kind."""
    piece = position.lift(point)
    position.put(point, make_piece(seat_of(piece), status, 1, kind_of(piece)))
    return kind_of(piece)


def wake(front: Front, seat: int) -> None:
    side = front.position.sides[seat]
    clear(front.choices)
    for line in range(xiangqi.ROWS):
        front.choices.rows[line] = side.held[line] & ~side.active[line]
    point = ask_point(front, front.board_players[seat].wake, seat)
    front.board_counts.conversion[seat] += 1
    note(front, BoardEvent.WOKE, seat, point, set_status(front.position, point, Status.ACTIVE))


def put_to_sleep(front: Front, seat: int) -> None:
    side = front.position.sides[seat]
    clear(front.choices)
    for line in range(xiangqi.ROWS):
        front.choices.rows[line] = side.active[line]
    if front.rules.general_always_awake:
        front.choices.remove(side.general)
    point = ask_point(front, front.board_players[seat].sleep, seat)
    front.board_counts.conversion[seat] += 1
    note(front, BoardEvent.SLEPT, seat, point, set_status(front.position, point, Status.DORMANT))
