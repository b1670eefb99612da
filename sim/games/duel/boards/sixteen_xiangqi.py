"""The `sixteen_xiangqi` board: the sixteen chips are a xiangqi set."""

from evenhand.sim.authoring.primitives import clear
from evenhand.sim.core.decisions import ANY, ask
from evenhand.sim.games.duel.codes import NOWHERE
from evenhand.sim.games.duel.state import other

from . import xiangqi
from .codes import KINDS, PRISONER, WAITING, BoardEvent, Kind, Status, kind_of, make_piece
from .interfaces import Front
from .options import can_stake, chips_of
from .turns import ask_point, mark_followed, note, set_chips
from .view import BoardView
from .xiangqi_board import XiangqiBoard


class SixteenXiangqi(XiangqiBoard):
    def set_up(self, front: Front) -> None:
        xiangqi.lay_out(front.position, Status.ACTIVE)
        front.followed[0].safe = front.followed[1].safe = xiangqi.SET_SIZE
        note(front, BoardEvent.CLEARED)
        self.follow_chips(front)

    def follow_chips(self, front: Front) -> None:
        for turn in range(2):
            seat = front.first_mover ^ turn
            loss, their_gain = -gain_of(front, seat), gain_of(front, other(seat))
            # Under `comeback` the board may hold less than the chips do.
            for number in range(min(loss, chips_of(front.position.sides[seat]))):
                pay(front, seat, number < their_gain)
        for turn in range(2):
            seat = front.first_mover ^ turn
            tokens = gain_of(front, seat) - max(-gain_of(front, other(seat)), 0)
            if tokens > 0:
                front.position.sides[seat].prisoners[Kind.CHIP] += tokens
                note(front, BoardEvent.ARRIVED, seat, NOWHERE, tokens)
        for turn in range(2):
            drop_waiting(front, front.first_mover ^ turn)
        mark_followed(front)
        note(front, BoardEvent.MATCHED)

    def take_prisoner(self, front: Front, seat: int, kind: int) -> None:
        front.position.sides[seat].prisoners[kind] += 1

    def recount(self, front: Front, seat: int) -> None:
        set_chips(front, seat, 0, chips_of(front.position.sides[seat]))


def gain_of(front: Front, seat: int) -> int:
    return front.seats[seat].safe - front.followed[seat].safe


def any_stake(front: Front, seat: int) -> int:
    """Each piece that may be paid has the same chance."""
    side, on_board = front.position.sides[seat], front.choices.size
    is_general_kept = side.waiting[Kind.GENERAL] > 0 and chips_of(side) > 1
    number = front.board_players[seat].random(on_board + chips_of(side) - side.value - is_general_kept)
    for kind in range(KINDS):
        for answer, count in ((PRISONER + kind, side.prisoners[kind]), (WAITING + kind, side.waiting[kind])):
            if can_stake(side, answer):
                if number < count:
                    return answer
                number -= count
    return front.choices.nth(number)


def pay(front: Front, seat: int, is_to_opponent: bool) -> None:
    position = front.position
    side, theirs = position.sides[seat], position.sides[other(seat)]
    clear(front.choices)
    for line in range(xiangqi.ROWS):
        front.choices.rows[line] = side.held[line]
    if side.general != NOWHERE and chips_of(side) > 1:
        front.choices.remove(side.general)
    answer = ask(front.board_players[seat].stake, BoardView(front, seat))
    if answer == ANY:
        answer = any_stake(front, seat)
    if answer >= WAITING:
        kind = answer - WAITING
        side.waiting[kind] -= 1
    elif answer >= PRISONER:
        kind = answer - PRISONER
        side.prisoners[kind] -= 1
    else:
        kind = kind_of(position.lift(answer))
    if PRISONER + Kind.CHIP < answer < WAITING:
        theirs.waiting[kind] += is_to_opponent
    else:
        theirs.prisoners[kind] += is_to_opponent
    front.board_counts.conversion[seat] += 1
    note(front, BoardEvent.PAID, seat, answer, kind, is_to_opponent)


def drop_waiting(front: Front, seat: int) -> None:
    position = front.position
    for kind in range(KINDS):
        while position.sides[seat].waiting[kind] > 0 and find_drop_points(front, seat, kind):
            point = ask_point(front, front.board_players[seat].drop, seat, kind)
            position.sides[seat].waiting[kind] -= 1
            position.put(point, make_piece(seat, Status.ACTIVE, 1, kind))
            note(front, BoardEvent.DROPPED, seat, point, kind)


def find_drop_points(front: Front, seat: int, kind: int) -> bool:
    clear(front.choices)
    for line in range(xiangqi.ROWS):
        front.choices.rows[line] = xiangqi.DROP_POINTS[seat, kind, line] & ~front.position.occupied(line)
    return front.choices.size > 0
