"""The greedy board player, whose habits away from the move `search` shares."""

from dataclasses import replace

from evenhand.sim.authoring.primitives import count_bits, nth_bit, scratch
from evenhand.sim.core.decisions import ANY
from evenhand.sim.core.parameters import knob, parameter
from evenhand.sim.core.text import Text
from evenhand.sim.games.duel.boards import stacks
from evenhand.sim.games.duel.boards.codes import KINDS, PRISONER, WAITING, Change, Kind, kind_of, point_at
from evenhand.sim.games.duel.boards.interfaces import BoardPlayer
from evenhand.sim.games.duel.boards.options import can_stake
from evenhand.sim.games.duel.boards.position import Points
from evenhand.sim.games.duel.boards.view import BoardView
from evenhand.sim.games.duel.codes import NOWHERE, BoardKind

from .captures import STRENGTH, VICTORY, Shortlist, list_piece_captures, list_stack_captures

#: By `Kind`: how soon it is woken. The general's strength lies in being alive, not in being awake.
_EAGERNESS = (0, 4, 2, 1, 5, 7, 6, 3)
_FAVOURITE = parameter(
    Kind.CANNON,
    help=Text("The piece that it wakes first; `chip` for none in particular"),
    terms=("不指定", "将", "士", "象", "马", "车", "炮", "兵"),
)


class Greedy(BoardPlayer):
    ABOUT = Text("Makes the biggest capture, or else a random move")

    dormant_worth: int = knob(
        50, Text("Worth of capturing a piece that is not active, against one that is"), high=200, unit="percent"
    )
    forward: int = knob(
        50, Text("Chance of setting out or dropping a piece at the front, not the back"), unit="percent"
    )
    favourite: int = replace(_FAVOURITE, is_switch=False)
    prisoner_worth: int = knob(
        100, Text("Worth of keeping a prisoner, against the same piece of its own"), high=300, unit="percent"
    )

    def move(self, view: BoardView) -> int:
        best = scratch(Shortlist)
        best.room = 1
        if view.rules.board == BoardKind.RECRUIT:
            list_stack_captures(view.position, view.seat, self.dormant_worth, best)
        else:
            list_piece_captures(view.position, view.seat, self.dormant_worth, best)
        return best.moves[0] if best.count else ANY

    def set_out(self, view: BoardView, status: int) -> int:
        return self.outermost(view, view.choices, self.chance(self.forward))

    def drop(self, view: BoardView, kind: int) -> int:
        return self.outermost(view, view.choices, self.chance(self.forward))

    def convert(self, view: BoardView, change: int, chips: int) -> int:
        """Activates a stack that faces an enemy, and gives up one that it could take back; else the frontmost."""
        position, seen = view.position, scratch(Points)
        if change in (Change.BUBBLED, Change.REMOVED):
            return self.outermost(view, view.choices, False)
        if change == Change.ACTIVATED:
            stacks.find_in_sight(position, position.sides[view.opponent].held, seen)
        else:
            stacks.find_in_sight(position, position.sides[view.seat].active, seen)
        for line in range(position.rows):
            seen.rows[line] &= view.choices.rows[line]
        point = self.outermost(view, seen, True)
        return self.outermost(view, view.choices, True) if point == NOWHERE else point

    def wake(self, view: BoardView) -> int:
        return self.keenest(view, 1)

    def sleep(self, view: BoardView) -> int:
        return self.keenest(view, -1)

    def stake(self, view: BoardView) -> int:
        """Its cheapest piece. A prisoner costs what its owner would gain."""
        side, best, least = view.position.sides[view.seat], ANY, 2 * VICTORY
        for kind in range(KINDS):
            cost = STRENGTH[kind] * self.prisoner_worth // 100
            if can_stake(side, PRISONER + kind) and cost < least:
                best, least = PRISONER + kind, cost
            if can_stake(side, WAITING + kind) and STRENGTH[kind] < least:
                best, least = WAITING + kind, STRENGTH[kind]
        point = view.choices.after(NOWHERE)
        while point != NOWHERE:
            cost = self.cost_of(view, point)
            if cost < least:
                best, least = point, cost
            point = view.choices.after(point)
        return best

    def cost_of(self, view: BoardView, point: int) -> int:
        """Of paying with the piece on this point."""
        return STRENGTH[kind_of(view.position.pieces[point])]

    def outermost(self, view: BoardView, points: Points, at_the_front: bool) -> int:
        """One of the points in the row nearest the enemy, or furthest; NOWHERE if there are none."""
        rows = view.position.rows
        for step in range(rows):
            line = rows - 1 - step if at_the_front == (view.seat == 0) else step
            members = points.rows[line]
            if members:
                return point_at(line, nth_bit(members, self.random(count_bits(members))))
        return NOWHERE

    def keenest(self, view: BoardView, sign: int) -> int:
        """The choice that it most wants awake, or with `sign` -1 the least. Equals have the same chance."""
        best, most, equals = ANY, -VICTORY, 0
        point = view.choices.after(NOWHERE)
        while point != NOWHERE:
            kind = kind_of(view.position.pieces[point])
            eagerness = sign * (KINDS if kind == self.favourite else _EAGERNESS[kind])
            equals = 1 if eagerness > most else equals + (eagerness == most)
            if eagerness >= most and self.random(equals) == 0:
                best, most = point, eagerness
            point = view.choices.after(point)
        return best
