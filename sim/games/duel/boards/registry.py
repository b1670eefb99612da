"""The boards, as the duel's registration knows them: their classes, their limits and their metrics."""

from collections.abc import Iterator
from math import isqrt

from evenhand.sim.core.errors import InputError
from evenhand.sim.core.parameters import Rules
from evenhand.sim.core.tally import Metric
from evenhand.sim.core.text import Text, sentences

from .codes import MAX_SIZE
from .interfaces import Board
from .recruit import Recruit
from .recruit_xiangqi import RecruitXiangqi
from .sixteen_xiangqi import SixteenXiangqi
from .xiangqi import SET_SIZE

BOARDS: dict[str, type[Board]] = {
    "recruit": Recruit,
    "recruit_xiangqi": RecruitXiangqi,
    "sixteen_xiangqi": SixteenXiangqi,
}
_ECONOMIES = {"recruit": "smuggling", "recruit_xiangqi": "smuggling", "sixteen_xiangqi": "sixteen"}


def has_board(rules: Rules) -> bool:
    return rules["board"] != "none"


def check(rules: Rules) -> list[str]:
    """Refuses what a board cannot hold, and returns notes on what is legal but pointless."""
    board = str(rules["board"])
    if not has_board(rules):
        return []
    if rules["economy"] != (economy := _ECONOMIES[board]):
        raise InputError(Text("`board={board}` needs `economy={economy}`. Set that too.", board=board, economy=economy))
    for key in rules.keys_in_play("chips"):
        if board == "sixteen_xiangqi":
            _check_set(key, rules.number(key))
        if board == "recruit":
            _check_room(key, rules.number(key), rules.number("board_size"))
    return list(_notes(rules))


def _check_set(key: str, chips: int) -> None:
    if chips != SET_SIZE:
        problem = Text(
            "`{key}={chips}` does not fit `board=sixteen_xiangqi`, whose chips are a side's {pieces} pieces.",
            key=key,
            chips=chips,
            pieces=SET_SIZE,
        )
        raise InputError(sentences(problem, Text("Leave `{key}` out.", key=key)))


def _half(size: int) -> int:
    return size // 2 * size


def _check_room(key: str, chips: int, size: int) -> None:
    if chips <= _half(size):
        return
    enough = next((larger for larger in range(isqrt(chips), MAX_SIZE + 1) if _half(larger) >= chips), None)
    problem = Text(
        "`{key}={chips}` does not fit `board_size={size}`, whose halves have {points} points.",
        key=key,
        chips=chips,
        size=size,
        points=_half(size),
    )
    if enough:
        raise InputError(sentences(problem, Text("Lower `{key}`, or set `board_size={size}`.", key=key, size=enough)))
    fix = Text("Lower `{key}`: the largest board holds {most}.", key=key, most=_half(MAX_SIZE))
    raise InputError(sentences(problem, fix))


def _notes(rules: Rules) -> Iterator[str]:
    if rules["teams"] and rules["endless_darkness"] == "none":
        yield Text(
            "`teams=true` hides a side's cards from its board player. The built-in ones never look, so for them it "
            "changes nothing without `endless_darkness`."
        )
    if rules["no_access"]:
        yield Text("The board is public, so it gives away chips that `no_access` hides. Only board players see it.")
    if rules["board_turns"] == 0 and not rules["rapid_siege"]:
        yield Text("With `board_turns=0` no piece ever moves.")
    price = rules.number("chips_per_piece")
    if rules["board"] == "recruit_xiangqi" and price > sum(rules.by_seat("chips")):
        yield Text("`chips_per_piece={price}` is more than both sides' chips, so the safe wakes no piece.", price=price)


def metrics(rules: Rules, players: int) -> Iterator[Metric]:
    is_shown = has_board(rules)
    label = Text("the share of games decided on the board")
    yield Metric("decided_by.board", label, "decided_by_board", is_shown=is_shown)
    label = Text("the share of games decided by the cards")
    yield Metric("decided_by.cards", label, "decided_by_cards", is_shown=is_shown)
    label = Text("the score of the first trick's winner")
    yield Metric("first_trick_score", label, "first_trick_points", "had_first_trick_winner", scale=2, is_shown=is_shown)
    for i in range(players):
        label = Text("{player}'s share of the board wins")
        yield Metric(f"board_score.{i}", label, f"board_win.{i}", "board_win", player=i, is_shown=is_shown)
