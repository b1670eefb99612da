"""`recruit`: one piece for each chip."""

import math
from dataclasses import replace
from itertools import zip_longest

from evenhand.sim.games.duel.boards.codes import Change, Status

from .board import DIRECTIONS, Board, Piece

STATUSES = {"vault": (Status.DORMANT, Status.BUBBLE), "safe": (Status.ACTIVE,)}
#: From which pile, whether to the enemy, to which pile.
FLOWS = (
    ("vault", False, "safe", Change.ACTIVATED),
    ("safe", False, "vault", Change.BUBBLED),
    ("vault", True, "safe", Change.ENEMY_ACTIVE),
    ("safe", True, "safe", Change.ENEMY_ACTIVE),
    ("vault", True, "vault", Change.ENEMY_BUBBLE),
    ("safe", True, "vault", Change.ENEMY_BUBBLE),
)


class Recruit(Board):
    def __init__(self, duel):
        super().__init__(duel, duel.rules.board_size, duel.rules.board_size)

    def piles(self):
        return {(seat, pile): getattr(self.duel, pile)[seat] for seat in (0, 1) for pile in STATUSES}

    def value(self, seat, pile):
        return sum(self.pieces[point].value for point in self.held(seat, *STATUSES[pile]))

    def set_up(self):
        self.pieces = {}
        for turn in zip_longest(*[self.army(seat) for seat in self.sides()]):
            for piece in filter(None, turn):
                self.pieces[self.choose_point(piece.seat, "set_out", self.free_at_home(piece.seat), piece.status)] = (
                    piece
                )
        self.followed = self.piles()

    def army(self, seat):
        chips, room = self.duel.chips(seat), len(self.free_at_home(seat))
        each = 1 if chips <= room else math.ceil(chips / (room - 1))
        piles = (Status.DORMANT, self.duel.vault[seat]), (Status.ACTIVE, self.duel.safe[seat])
        return [Piece(seat, status, min(each, left)) for status, pile in piles for left in range(pile, 0, -each)]

    def follow_chips(self):
        change = {key: chips - self.followed[key] for key, chips in self.piles().items()}
        for source, is_lost, target, how in FLOWS:
            for seat in self.sides():
                taker = 1 - seat if is_lost else seat
                chips = max(0, min(-change[seat, source], change[taker, target]))
                change[seat, source] += chips
                change[taker, target] -= chips
                self.convert(seat, source, how, chips, Piece(taker, STATUSES[target][-1]))
        assert not any(change.values())
        self.followed = self.piles()

    def convert(self, seat, pile, how, due, into):
        due = min(due, self.value(seat, pile))
        while due:
            point = self.choose_point(seat, "convert", self.held(seat, *STATUSES[pile]), how, due)
            chips = min(due, self.pieces[point].value)
            self.pieces[point].value -= chips
            if self.pieces[point].value:
                free = [other for other in self.points if other not in self.pieces]
                _, point = min((abs(row - point[0]) + abs(column - point[1]), (row, column)) for row, column in free)
            self.pieces[point] = replace(into, value=chips)
            self.duel.count("conversion", seat, chips)
            due -= chips

    def moves_from(self, source):
        piece = self.pieces[source]
        is_active = piece.status == Status.ACTIVE
        for step in DIRECTIONS:
            for target in self.line(source, step):
                other = self.pieces.get(target)
                if not other or (is_active and other.seat != piece.seat):
                    yield from ((target, part) for part in range(piece.value if is_active else 1))
                if other:
                    break

    def move(self, source, target, part):
        """Returns the pieces that have now had their move."""
        stack = self.pieces.pop(source)
        mover = replace(stack, value=part or stack.value)
        if part:
            stack.value -= part
            self.pieces[source] = stack
            self.duel.count("shot", stack.seat)
        if defender := self.pieces.get(target):
            spoils = min(mover.value, defender.value)
            mover.value += spoils
            defender.value -= spoils
            if defender.value:
                target = tuple(to - (to > at) + (to < at) for at, to in zip(source, target, strict=True))
        if part and target == source:
            mover.value += stack.value
        self.pieces[target] = mover
        return stack, mover

    def recount(self):
        for seat, pile in self.piles():
            getattr(self.duel, pile)[seat] = self.value(seat, pile)
        self.followed = self.piles()

    def defeated(self):
        return [seat for seat in (0, 1) if not self.held(seat)]
