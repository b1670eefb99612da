"""The two boards that use a xiangqi set."""

from functools import cache
from itertools import product

from evenhand.sim.games.duel.boards.codes import PRISONER, WAITING, Kind, Status

from .board import DIRECTIONS, Board, Piece

BACK_ROW = (Kind.CHARIOT, Kind.HORSE, Kind.ELEPHANT, Kind.ADVISOR, Kind.GENERAL)
#: By rows from the own back row, and column.
OPENING = {
    **{(0, column): BACK_ROW[min(column, 8 - column)] for column in range(9)},
    **{(2, column): Kind.CANNON for column in (1, 7)},
    **{(3, column): Kind.SOLDIER for column in (0, 2, 4, 6, 8)},
}
USUAL_POINTS = {
    Kind.GENERAL: {(row, column) for row in (0, 1, 2) for column in (3, 4, 5)},
    Kind.ADVISOR: {(0, 3), (0, 5), (1, 4), (2, 3), (2, 5)},
    Kind.ELEPHANT: {(0, 2), (0, 6), (2, 0), (2, 4), (2, 8), (4, 2), (4, 6)},
}


@cache
def in_range_of(source):
    """No piece goes further than two points, unless it goes straight."""
    steps = {point: (abs(point[0] - source[0]), abs(point[1] - source[1])) for point in product(range(10), range(9))}
    return [point for point, step in steps.items() if min(step) == 0 or max(step) <= 2]


class Xiangqi(Board):
    def __init__(self, duel):
        super().__init__(duel, 10, 9)

    def open(self, status):
        self.prisoners, self.waiting = ([], []), ([], [])
        self.pieces = {
            (9 - row if seat else row, column): Piece(seat, status, kind=kind)
            for seat in (0, 1)
            for (row, column), kind in OPENING.items()
        }

    def may_stand(self, seat, kind, point):
        return kind not in USUAL_POINTS or (self.depth(seat, point), point[1]) in USUAL_POINTS[kind]

    def moves_from(self, source):
        seat = self.pieces[source].seat
        targets = [p for p in in_range_of(source) if p not in self.pieces or self.pieces[p].seat != seat]
        return [(target, 0) for target in targets if self.reaches(source, target)]

    def reaches(self, source, target):
        piece, victim = self.pieces[source], self.pieces.get(target)
        up, across = target[0] - source[0], target[1] - source[1]
        shape = sorted((abs(up), abs(across)))
        if piece.kind == Kind.GENERAL and victim and victim.kind == Kind.GENERAL:
            return across == 0 and self.between(source, target) == 0
        if not self.may_stand(piece.seat, piece.kind, target):
            return False
        is_blocked = (source[0] + int(up / 2), source[1] + int(across / 2)) in self.pieces
        match piece.kind:
            case Kind.GENERAL:
                return shape == [0, 1]
            case Kind.ADVISOR:
                return shape == [1, 1]
            case Kind.ELEPHANT:
                return shape == [2, 2] and not is_blocked
            case Kind.HORSE:
                return shape == [1, 2] and not is_blocked
            case Kind.SOLDIER:
                depth = self.depth(piece.seat, source)
                return shape == [0, 1] and (self.depth(piece.seat, target) > depth or (up == 0 and depth >= 5))
        screens = 1 if piece.kind == Kind.CANNON and victim else 0
        return shape[0] == 0 and self.between(source, target) == screens

    def between(self, source, target):
        line = next(line for step in DIRECTIONS if target in (line := list(self.line(source, step))))
        return sum(point in self.pieces for point in line[: line.index(target)])

    def move(self, source, target, part):
        piece = self.pieces.pop(source)
        if target in self.pieces:
            self.capture(piece.seat, self.pieces[target])
        self.pieces[target] = piece
        self.duel.count("general_move", piece.seat, piece.kind == Kind.GENERAL)
        return [piece]

    def capture(self, seat, victim):
        """The piece just leaves the board."""

    def others_than_the_general(self, points):
        return [point for point in points if self.pieces[point].kind != Kind.GENERAL]

    def defeated(self):
        return [seat for seat in (0, 1) if self.held(seat) == self.others_than_the_general(self.held(seat))]


class RecruitXiangqi(Xiangqi):
    def set_up(self):
        self.open(Status.DORMANT)
        for piece in self.pieces.values():
            if piece.kind == Kind.GENERAL and self.rules.general_always_awake:
                piece.status = Status.ACTIVE
        self.follow_chips()

    def nameable(self, seat, status):
        points = self.held(seat, status)
        return self.others_than_the_general(points) if self.rules.general_always_awake else points

    def follow_chips(self):
        for seat in self.sides():
            due = self.duel.safe[seat] // self.rules.chips_per_piece
            while len(self.nameable(seat, Status.ACTIVE)) < due and self.nameable(seat, Status.DORMANT):
                self.turn_one(seat, "wake", Status.DORMANT, Status.ACTIVE)
            while len(self.nameable(seat, Status.ACTIVE)) > due:
                self.turn_one(seat, "sleep", Status.ACTIVE, Status.DORMANT)

    def turn_one(self, seat, what, before, after):
        self.pieces[self.choose_point(seat, what, self.nameable(seat, before))].status = after
        self.duel.count("conversion", seat)

    def recount(self):
        """Captures move no chips."""


class SixteenXiangqi(Xiangqi):
    def set_up(self):
        self.open(Status.ACTIVE)
        self.followed = [16, 16]
        self.follow_chips()

    def worth(self, seat):
        return len(self.held(seat)) + len(self.waiting[seat]) + len(self.prisoners[seat])

    def follow_chips(self):
        for seat in self.sides():
            for _ in range(min(self.followed[seat] - self.duel.safe[seat], self.worth(seat))):
                self.pay_a_piece(seat)
        self.followed = list(self.duel.safe)
        for seat in self.sides():
            for kind in sorted(self.waiting[seat]):
                if points := [point for point in self.free_at_home(seat) if self.may_stand(seat, kind, point)]:
                    self.pieces[self.choose_point(seat, "drop", points, kind)] = Piece(seat, Status.ACTIVE, kind=kind)
                    self.waiting[seat].remove(kind)

    def pay_a_piece(self, seat):
        is_last = self.worth(seat) == 1
        points = self.held(seat) if is_last else self.others_than_the_general(self.held(seat))
        off_board = {PRISONER + kind for kind in self.prisoners[seat]}
        off_board |= {WAITING + kind for kind in self.waiting[seat] if is_last or kind != Kind.GENERAL}
        chosen = self.choose_point(seat, "stake", points, besides=sorted(off_board))
        if chosen in points:
            self.prisoners[1 - seat].append(self.pieces.pop(chosen).kind)
        elif chosen >= WAITING:
            self.waiting[seat].remove(chosen - WAITING)
            self.prisoners[1 - seat].append(chosen - WAITING)
        else:
            self.prisoners[seat].remove(chosen - PRISONER)
            self.waiting[1 - seat].append(chosen - PRISONER)
        self.duel.count("conversion", seat)

    def capture(self, seat, victim):
        self.prisoners[seat].append(victim.kind)

    def recount(self):
        self.duel.safe[:] = self.followed = [self.worth(0), self.worth(1)]
