"""What the three boards share: pieces on points, and the turns in which they move. A point is (row, column)."""

from dataclasses import dataclass

from evenhand.sim.core.decisions import PASS
from evenhand.sim.games.duel.boards.codes import Kind, Status, make_move, point_at

DIRECTIONS = ((0, 1), (1, 0), (0, -1), (-1, 0))


@dataclass
class Piece:
    seat: int
    status: Status
    value: int = 1
    kind: Kind = Kind.CHIP
    has_moved: bool = False


class Board:
    def __init__(self, duel, rows, columns):
        self.duel, self.rules, self.rows = duel, duel.rules, rows
        self.points = {(row, column): None for row in range(rows) for column in range(columns)}
        self.pieces, self.choices, self.moves, self.moves_left = {}, [], {}, [0, 0]
        self.prisoners, self.waiting = ([], []), ([], [])
        self.first_mover = 0

    def sides(self):
        return self.first_mover, 1 - self.first_mover

    def depth(self, seat, point):
        """Rows from the seat's back row."""
        return self.rows - 1 - point[0] if seat else point[0]

    def free_at_home(self, seat):
        return [point for point in self.points if self.depth(seat, point) < self.rows // 2 and point not in self.pieces]

    def held(self, seat, *statuses):
        own = [point for point in sorted(self.pieces) if self.pieces[point].seat == seat]
        return [point for point in own if not statuses or self.pieces[point].status in statuses]

    def line(self, point, step):
        while (point := (point[0] + step[0], point[1] + step[1])) in self.points:
            yield point

    def choose_point(self, seat, what, points, *arguments, besides=()):
        by_number = {point_at(*point): point for point in points}
        self.choices = sorted(by_number)
        answer = self.duel.ask_board_player(seat, what, [*self.choices, *besides], *arguments)
        return by_number.get(answer, answer)

    # Moves

    def ready(self, seat):
        return [point for point in self.held(seat, Status.BUBBLE, Status.ACTIVE) if not self.pieces[point].has_moved]

    def legal_moves(self, seat):
        """Each move's source, target and part, by its number."""
        moves = [(source, *move) for source in self.ready(seat) for move in self.moves_from(source)]
        return {make_move(point_at(*source), point_at(*to), part): (source, to, part) for source, to, part in moves}

    def take_turn(self, seat):
        """Returns whether a piece moved."""

        def choose(random):
            captures = [code for code, move in moves.items() if move[1] in self.pieces]
            deadly = [code for code in captures if self.pieces[moves[code][1]].kind == Kind.GENERAL]
            return random.choice(random.choice([deadly, deadly, captures, captures, [*moves], [*moves], []]) or legal)

        if not self.ready(seat):
            return False
        moves = self.moves = self.legal_moves(seat)
        legal = [*moves, PASS]
        answer = self.duel.ask_board_player(seat, "move", legal, choose=choose)
        if answer == PASS:
            return False
        self.duel.count("board_move", seat)
        self.duel.count("siege_move", seat, self.rules.rapid_siege)
        self.duel.count("capture", seat, moves[answer][1] in self.pieces)
        for piece in self.move(*moves[answer]):
            piece.has_moved = self.rules.rapid_siege
        return True

    def play(self):
        self.besiege() if self.rules.rapid_siege else self.alternate()

    def alternate(self):
        self.moves_left = [self.rules.board_turns] * 2
        for seat in self.sides() * self.rules.board_turns:
            if not self.defeated():
                self.take_turn(seat)
                self.moves_left[seat] -= 1

    def besiege(self):
        self.moves_left = [self.rules.siege_moves] * 2
        while not self.defeated() and (able := [s for s in self.sides() if self.moves_left[s] and self.ready(s)]):
            seat = able[0]
            if self.rules.siege_simultaneous and len(able) == 2:
                seat = self.duel.chance("SIEGE_MOVER", 0, [0, 1])
                self.duel.count("siege_race", seat)
            elif seat != self.first_mover:
                self.moves_left[self.first_mover] = 0
            self.moves_left[seat] = self.moves_left[seat] - 1 if self.take_turn(seat) else 0
        for piece in self.pieces.values():
            piece.has_moved = False
