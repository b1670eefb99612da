"""Boards in replays."""

import re

import pytest
from board_script import DUEL, match_of, with_house

from evenhand.sim.core.story import drawn
from evenhand.sim.games.duel.board_story import BoardStory
from evenhand.sim.games.duel.boards.codes import Status, make_piece
from evenhand.sim.games.duel.codes import BoardKind
from evenhand.sim.games.duel.table import Table

SMALL = {"board_size": 4, "chips": 8, "rounds": 2}


def test_a_replay_draws_the_opening_and_tells_the_cannons_raid():
    match = match_of("recruit_xiangqi", ["threshold:bet=5,board=search"] * 2)
    story = DUEL.tell(match, 0)
    assert drawn(story.steps[0].board)[0] == "10 [ R.[ H.[ E.[ A.[ G.[ A.[ E.[ H.[ R."
    assert re.search(r"wakes the cannon on \w+\.\n(.*moves the cannon.*\n){2}.*captures the general", str(story))
    assert sum(piece.face == "G" for piece in story.steps[-1].board.pieces) == 1


def test_the_drawn_stacks_add_up_to_the_chips():
    for step in DUEL.tell(match_of("recruit", **SMALL), 0).steps:
        assert sum(int(piece.face.lstrip("o") or 1) for piece in step.board.pieces) == 16


def test_a_stack_too_tall_for_its_point_is_given_in_the_legend():
    table = Table()
    table.rules.board = BoardKind.RECRUIT
    table.position.empty(3, 3)
    for point, (status, value) in enumerate([(Status.ACTIVE, 120), (Status.BUBBLE, 12), (Status.BUBBLE, 9)]):
        table.position.put(point, make_piece(0, status, value))
    board = BoardStory(table, "en").board()
    assert [piece.face for piece in board.pieces] == ["+", "o+", "o9"]
    assert board.legend.endswith("a1 holds 120. b1 holds 12.")


@pytest.mark.parametrize("house", ["jackpot", "wages"])
@pytest.mark.parametrize(
    ("preset", "rules"), [("recruit", SMALL), ("sixteen_xiangqi", {}), ("comeback", {"rounds": 3})]
)
def test_a_chinese_replay_has_no_english_on_the_board(preset, rules, house):
    match = match_of(preset, ("counter", "random"), with_house(house), **rules)
    story = match.game.tell(match, 0, lang="zh")
    text = " ".join(line for step in story.steps for line in (*step.lines, step.board.legend, step.board.text_key))
    assert set(re.findall(r"[A-Za-z]{2,}", text)) <= {house}
