"""A board player's decisions in words, for people and for scripts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from evenhand.sim.core.decisions import PASS, Options, listed
from evenhand.sim.core.prompts import NO, Option, Prompt
from evenhand.sim.core.text import Language, Text, sentences
from evenhand.sim.games.duel.codes import BoardKind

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
    source_of,
    target_of,
)
from .position import Position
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
_SHOT = Text("Add a number to fire that many chips.")
_MOVE = re.compile(r"(?P<source>[a-y][1-9]\d?)[ >→-]*(?P<target>[a-y][1-9]\d?)(?: (?P<part>[1-9]\d{0,8}))?", re.ASCII)


@dataclass(frozen=True, kw_only=True)
class _MovePrompt(Prompt):
    """Shots are too many to list, so they are checked as they come."""

    view: BoardView
    legal: Options

    def read(self, verb: str, words: Sequence[str]) -> tuple[int, Sequence[str]] | None:
        if not (typed := _MOVE.fullmatch(" ".join(words))):
            return (PASS, ()) if list(words) == [NO] else None
        source, target = point_named(typed["source"]), point_named(typed["target"])
        if not all(map(self.view.position.contains, (source, target))):
            return None
        move = make_move(source, target, int(typed["part"] or 0))
        return (move, ()) if self.legal.has(move) else None

    def written(self, answer: int) -> str:
        if answer == PASS or not (part := part_of(answer)):
            return super().written(answer)
        return f"{super().written(answer - make_move(0, 0, part))} {part}"


def board_prompt(name: str, view: BoardView, options: Options, details: Sequence[int], lang: Language) -> Prompt:
    """The decision `name` in words. `details` are its arguments after the view."""
    text = _TEXTS[name].say(lang, what=_subject(name, view, details), chips=details[-1] if details else 0)
    if name != "move":
        typed = [Option(answer, (name, *_piece_words(answer))) for answer in listed(options)]
        off_board = [answer for answer in listed(options) if name == "stake" and answer >= PRISONER]
        typed += [Option(answer, (name, *_in_chinese(answer, view.seat))) for answer in off_board]
        return Prompt(text, (name,), typed, repeats=True, allows_auto=True)
    typed, move = [Option(PASS, (name, NO), Text("pass").say(lang))], view.move_after(PASS)
    while move != PASS:
        typed.append(Option(move, (name, point_name(source_of(move)), point_name(target_of(move)))))
        move = view.move_after(move)
    can_shoot = view.rules.board == BoardKind.RECRUIT
    if can_shoot:
        text = sentences(text, _SHOT).say(lang)
    return _MovePrompt(
        text, (name,), typed, passive=PASS, allows_auto=True, takes_amount=can_shoot, view=view, legal=options
    )


def _piece_words(answer: int) -> tuple[str, ...]:
    if answer >= WAITING:
        return "waiting", Kind(answer - WAITING).key
    return ("prisoner", Kind(answer - PRISONER).key) if answer >= PRISONER else (point_name(answer),)


def _in_chinese(answer: int, seat: int) -> tuple[str, str]:
    """The words for a piece that is off the board. A prisoner goes by the enemy's name for it."""
    if answer >= WAITING:
        return "待放置", NAMES[Kind(answer - WAITING)][seat].zh
    return "俘虏", NAMES[Kind(answer - PRISONER)][1 - seat].zh


def _subject(name: str, view: BoardView, details: Sequence[int]) -> Text:
    if name == "set_out":
        return _STATUSES[Status(details[0])]
    if name == "convert":
        return _CHANGES[Change(details[0])]
    return NAMES[Kind(details[0])][view.seat] if name == "drop" else Text.verbatim("")


def points_held(position: Position, seat: int) -> Iterator[int]:
    for row in range(position.rows):
        held = position.sides[seat].held[row]
        yield from (point_at(row, column) for column in range(held.bit_length()) if held >> column & 1)
