"""A board player's decisions in words, for people and for scripts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from evenhand.sim.core.prompts import NO, Option, Question
from evenhand.sim.core.text import Language, Text
from evenhand.sim.games.duel.codes import NOWHERE, PASS, BoardKind

from . import stacks, xiangqi
from .codes import (
    PRISONER,
    WAITING,
    Change,
    Kind,
    Status,
    make_move,
    part_of,
    point_at,
    point_name,
    point_named,
    target_of,
)
from .position import DIRECTIONS, Position
from .sixteen_xiangqi import can_stake
from .view import BoardView
from .wording import NAMES

VERBS = {
    **{"set_out": "布子", "convert": "转换", "wake": "唤醒", "sleep": "休眠"},
    **{"stake": "付子", "drop": "落子", "move": "走", "race": "抢先"},
}
_STATUSES = {Status.DORMANT: Text("a dormant"), Status.ACTIVE: Text("an active")}
_CHANGES = {
    Change.ACTIVATED: Text("become active"),
    Change.BUBBLED: Text("become bubbles"),
    Change.ENEMY_ACTIVE: Text("go to the enemy"),
    Change.ENEMY_BUBBLE: Text("go to the enemy, as bubbles"),
    Change.REMOVED: Text("leave the board"),
}
_TEXTS = {
    "set_out": Text("Set out {what} piece where?"),
    "convert": Text("Chips due to {what}: {chips}. From which stack?"),
    "wake": Text("Wake which piece?"),
    "sleep": Text("Put which piece to sleep?"),
    "stake": Text("Pay with which piece?"),
    "drop": Text("Drop your {what} where?"),
    "move": Text("Move from where to where?"),
}
_SHOT = Text(" Add a number to fire that many chips.")
_MOVE = re.compile(r"(?P<source>[a-y][1-9]\d?)[ >→-]*(?P<target>[a-y][1-9]\d?)(?: (?P<part>[1-9]\d{0,8}))?", re.ASCII)


@dataclass(frozen=True, kw_only=True)
class _MoveQuestion(Question):
    """Shots are too many to list, so they are checked as they come."""

    view: BoardView

    def read(self, verb: str, words: Sequence[str]) -> tuple[int, Sequence[str]] | None:
        if not (typed := _MOVE.fullmatch(" ".join(words))):
            return (PASS, ()) if list(words) == [NO] else None
        source, target = point_named(typed["source"]), point_named(typed["target"])
        if not all(map(self.view.position.contains, (source, target))):
            return None
        move = make_move(source, target, int(typed["part"] or 0))
        if typed["part"] and self.view.rules.board == BoardKind.RECRUIT:
            return (move, ()) if stacks.is_legal(self.view.position, self.view.seat, move) else None
        return (move, ()) if any(option.answer == move for option in self.options) else None

    def written(self, answer: int) -> str:
        if answer == PASS or not (part := part_of(answer)):
            return super().written(answer)
        return f"{super().written(answer - make_move(0, 0, part))} {part}"


def board_question(name: str, view: BoardView, numbers: Sequence[int], lang: Language) -> Question:
    """`numbers` are the decision's arguments after the view."""
    text = _TEXTS[name].say(lang, what=_subject(name, view, numbers).say(lang), chips=numbers[-1] if numbers else 0)
    if name == "move":
        options = [Option(PASS, (name, NO), Text("pass").say(lang))]
        options += [Option(make_move(*ends), (name, *map(point_name, ends))) for ends in _moves(view)]
        text += _SHOT.say(lang) if view.rules.board == BoardKind.RECRUIT else ""
        return _MoveQuestion(text, (name,), options, passive=PASS, allows_auto=True, view=view)
    options, point = [], view.choices.after(NOWHERE)
    while point != NOWHERE:
        options.append(Option(point, (name, point_name(point))))
        point = view.choices.after(point)
    if name == "stake":
        side, places = view.position.sides[view.seat], {"prisoner": PRISONER, "waiting": WAITING}
        held = [Option(start + kind, (name, word, kind.key)) for word, start in places.items() for kind in Kind]
        options += [option for option in held if can_stake(side, option.answer)]
    return Question(text, (name,), options, repeats=True, allows_auto=True)


def _subject(name: str, view: BoardView, numbers: Sequence[int]) -> Text:
    if name == "set_out":
        return _STATUSES[Status(numbers[0])]
    if name == "convert":
        return _CHANGES[Change(numbers[0])]
    return NAMES[Kind(numbers[0])][view.seat] if name == "drop" else Text.verbatim("", "")


def points_held(position: Position, seat: int) -> Iterator[int]:
    for row in range(position.rows):
        held = position.sides[seat].held[row]
        yield from (point_at(row, column) for column in range(held.bit_length()) if held >> column & 1)


def _moves(view: BoardView) -> Iterator[tuple[int, int]]:
    position = view.position
    for source in points_held(position, view.seat):
        if not position.is_ready(view.seat, source):
            continue
        if view.rules.board == BoardKind.RECRUIT:
            for step in DIRECTIONS:
                yield from ((source, source + step * far) for far in range(1, stacks.reach(position, source, step) + 1))
        else:
            xiangqi.add_moves(position, source, found := xiangqi.Moves(), False)
            yield from ((source, target_of(move)) for move in found.moves.first(found.count))
