"""The board player that looks a few moves ahead, on a copy of the position."""

from evenhand.sim.authoring.layout import Struct
from evenhand.sim.authoring.primitives import clear, copy, scratch
from evenhand.sim.core.decisions import PASS
from evenhand.sim.core.parameters import knob
from evenhand.sim.core.text import Text
from evenhand.sim.games.duel.boards import stacks, xiangqi
from evenhand.sim.games.duel.boards.codes import (
    EMPTY,
    Kind,
    Status,
    kind_of,
    make_move,
    make_piece,
    part_of,
    source_of,
    target_of,
    value_of,
)
from evenhand.sim.games.duel.boards.position import DIRECTIONS, Position
from evenhand.sim.games.duel.boards.view import BoardView
from evenhand.sim.games.duel.codes import NOWHERE, BoardKind
from evenhand.sim.games.duel.state import other

from .captures import (
    MOST_KEPT,
    STRENGTH,
    VICTORY,
    Shortlist,
    list_piece_captures,
    list_stack_captures,
    piece_gain,
    stack_gain,
)
from .greedy import Greedy

_UNBOUNDED = 1 << 50
#: Only taking the general gains this much.
_WON = VICTORY // 2
#: A gain one move later counts this much less, so that it takes the shortest way to it.
_HASTE = 1


class _Best(Struct):
    move: int
    score: int


class Search(Greedy):
    ABOUT = Text("Looks a few moves ahead, and so sees threats")

    depth: int = knob(2, Text("Moves that it looks ahead, both sides'"), low=1, high=3)
    raid: int = knob(3, Text("Xiangqi: moves that it looks ahead while the enemy is asleep"), low=1, high=4)
    width: int = knob(4, Text("`recruit`: captures that it tries at each move"), low=1, high=MOST_KEPT)

    def move(self, view: BoardView) -> int:
        position = scratch(Position)
        imagine(view, position)
        if view.rules.board == BoardKind.RECRUIT:
            return self.stack_move(view, position)
        return self.piece_move(view, position)

    # Xiangqi

    def piece_move(self, view: BoardView, position: Position) -> int:
        seat, found = view.seat, scratch(xiangqi.Moves)
        xiangqi.list_moves(view.position, seat, found, False)
        for number in range(found.count):
            swap = self.random(number + 1)
            found.moves[number], found.moves[swap] = found.moves[swap], found.moves[number]
        best, most = PASS, -_UNBOUNDED
        is_raid = not position.has_ready(other(seat))
        deepest = max(self.raid, self.depth) if is_raid else self.depth
        # Deepening a step at a time finds the quickest win first.
        for depth in range(1, deepest + 1):
            # A deeper look may only better a raid, but may show that any other choice was a mistake.
            most = most if is_raid else -_UNBOUNDED
            for move in found.moves.first(found.count if is_raid or depth in (1, deepest) else 0):
                score = self.piece_score(position, seat, move, depth, most, _WON)
                if score >= _WON:
                    return move
                if score > most:
                    best, most = move, score
        # Passing is always legal, and may be all that keeps a piece safe.
        is_better_to_pass = not is_raid and -self.outlook(position, other(seat), deepest - 1, -_UNBOUNDED, -most) > most
        return PASS if is_better_to_pass else best

    def piece_score(self, position: Position, seat: int, move: int, depth: int, least: int, most: int) -> int:
        """What `move` gains over `depth` moves. The answer is exact only between `least` and `most`."""
        gain = piece_gain(position.pieces[target_of(move)], self.dormant_worth)
        if depth == 1 or gain >= VICTORY:
            return gain
        captured = xiangqi.make(position, move)
        if position.has_ready(other(seat)):
            gain -= self.outlook(position, other(seat), depth - 1, gain - most, gain - least)
        else:
            gain += self.outlook(position, seat, depth - 1, least - gain, most - gain)
        xiangqi.unmake(position, move, captured)
        return gain

    def outlook(self, position: Position, seat: int, depth: int, least: int, most: int) -> int:
        """The best that `seat` can gain, being next to move."""
        if depth == 0:
            return 0
        found = scratch(xiangqi.Moves)
        xiangqi.list_moves(position, seat, found, depth == 1)
        best = 0 if depth == 1 or found.count == 0 else -_UNBOUNDED
        # Captures come first, since they end the search of a bad line soonest.
        for is_quiet in (False, True):
            for move in found.moves.first(found.count):
                if (position.pieces[target_of(move)] == EMPTY) == is_quiet and best < most:
                    score = self.piece_score(position, seat, move, depth, max(least, best) + _HASTE, most + _HASTE)
                    best = max(best, score - _HASTE)
        return best

    def best_capture(self, position: Position, seat: int) -> int:
        best = scratch(Shortlist)
        best.room = 1
        list_piece_captures(position, seat, self.dormant_worth, best)
        return best.gains[0]

    def cost_of(self, view: BoardView, point: int) -> int:
        """Counts what the gap would let the enemy take."""
        position = scratch(Position)
        imagine(view, position)
        before = self.best_capture(position, view.opponent)
        strength = STRENGTH[kind_of(position.lift(point))]
        return strength + min(self.best_capture(position, view.opponent) - before, _WON)

    def drop(self, view: BoardView, kind: int) -> int:
        """Where it parries the most and threatens the most. The enemy, having lost the trick, moves next."""
        position, best = scratch(Position), self.outermost(view, view.choices, self.chance(self.forward))
        imagine(view, position)
        most, point = self.drop_score(position, view.seat, kind, best), view.choices.after(NOWHERE)
        while point != NOWHERE:
            score = self.drop_score(position, view.seat, kind, point)
            if score > most:
                best, most = point, score
            point = view.choices.after(point)
        return best

    def drop_score(self, position: Position, seat: int, kind: int, point: int) -> int:
        position.put(point, make_piece(seat, Status.ACTIVE, 1, kind))
        threat = min(self.best_capture(position, seat), STRENGTH[Kind.CHARIOT]) // 2
        score = threat - self.best_capture(position, other(seat))
        position.lift(point)
        return score

    # Recruit

    def stack_move(self, view: BoardView, position: Position) -> int:
        """Tries its best captures, each also as a shot, flights from the worst threat, and one random move."""
        seat, captures, threats, best = view.seat, scratch(Shortlist), scratch(Shortlist), scratch(_Best)
        captures.room, threats.room = self.width, 1
        list_stack_captures(view.position, seat, self.dormant_worth, captures)
        list_stack_captures(position, other(seat), self.dormant_worth, threats)
        best.move, best.score = PASS, -_UNBOUNDED
        for move in captures.moves.first(captures.count):
            self.weigh(position, seat, move, best)
            needed = value_of(position.pieces[target_of(move)])
            if needed < value_of(position.pieces[source_of(move)]):
                self.weigh(position, seat, make_move(source_of(move), target_of(move), needed), best)
        victim = target_of(threats.moves[0])
        if threats.count and view.position.is_ready(seat, victim):
            for step in DIRECTIONS:
                room = position.room(victim, step)
                if room:
                    self.weigh(position, seat, make_move(victim, victim + step * (1 + self.random(room))), best)
        wander = stacks.any_move(view.position, seat, self) if best.score <= 0 else PASS
        if wander != PASS:
            self.weigh(position, seat, wander, best)
        return PASS if -self.exchange(position, other(seat), self.depth - 1) > best.score else best.move

    def weigh(self, position: Position, seat: int, move: int, best: _Best) -> None:
        score = self.stack_score(position, seat, move, self.depth)
        if score > best.score:
            best.move, best.score = move, score

    def stack_score(self, position: Position, seat: int, move: int, depth: int) -> int:
        attacker, defender = position.pieces[source_of(move)], position.pieces[target_of(move)]
        gain = stack_gain(part_of(move) or value_of(attacker), defender, self.dormant_worth)
        stop = stacks.make(position, move)
        gain -= self.exchange(position, other(seat), depth - 1)
        stacks.unmake(position, move, stop, attacker, defender)
        return gain

    def exchange(self, position: Position, seat: int, depth: int) -> int:
        """The most that `seat` can gain by captures, which it is free to decline."""
        if depth == 0:
            return 0
        captures, best = scratch(Shortlist), 0
        captures.room = self.width
        list_stack_captures(position, seat, self.dormant_worth, captures)
        if depth == 1:
            return captures.gains[0]
        for move in captures.moves.first(captures.count):
            best = max(best, self.stack_score(position, seat, move, depth))
        return best


def imagine(view: BoardView, position: Position) -> None:
    """Copies the board as it will be for the moves after this one, when a siege has freed every piece again."""
    copy(position, view.position)
    clear(position.moved)
