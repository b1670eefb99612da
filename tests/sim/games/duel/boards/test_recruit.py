"""The `recruit` board, clause by clause, on a grid of five by five."""

import pytest
from board_script import Trick, script, with_house

from evenhand.sim.core.errors import PluginError
from evenhand.sim.games.duel.boards.codes import BoardEvent
from evenhand.sim.games.duel.codes import Ending

#: Two columns of each side face each other.
RED, BLACK = {"set_out": "a2 b2 c1 d1 e1"}, {"set_out": "a4 b4 c5 d5 e5"}


def recruit(tricks, first=None, second=None, **rules):
    rules = {"board_size": 5, "chips": 5} | rules
    return script("recruit", tricks, RED | (first or {}), BLACK | (second or {}), **rules)


def test_every_chip_is_set_out_dormant_in_its_own_half_by_turns():
    game = recruit([Trick(None)])
    assert game.pieces(0) == dict.fromkeys(["a2", "b2", "c1", "d1", "e1"], "1z")
    assert [seat for seat, _ in game.asked["set_out"]] == [0, 1] * 5
    assert {point[1] for point in game.asked["set_out"][1][1]} == {"4", "5"}


@pytest.mark.parametrize("point", ["a3", "a4", "f1", "a2"])
def test_a_piece_is_not_set_out_in_the_middle_row_abroad_off_the_board_or_on_another(point):
    with pytest.raises(PluginError, match="not among"):
        recruit([Trick(None)], {"set_out": f"a2 {point}"})


def test_dormant_pieces_never_move():
    assert recruit([Trick(None)]).movers == []
    with pytest.raises(PluginError, match="not a legal move"):
        recruit([Trick(0, (1, 0))], {"convert": "a2", "move": "b2-b3"})


def test_the_owner_chooses_which_pieces_convert_and_lost_ones_turn_where_they_stand():
    game = recruit([Trick(0, (1, 2))], {"convert": "d1"}, {"convert": "e5 a4"})
    assert {point: face for point, face in game.pieces(0).items() if face == "1"} == {"d1": "1", "a4": "1", "e5": "1"}
    assert (game.chips(0), game.chips(1)) == ((4, 3), (3, 0))


def test_one_takes_one_and_is_two():
    game = recruit([Trick(0, (1, 0))], {"convert": "a2", "move": "a2-a4"})
    assert game.pieces(0)["a4"] == "2"
    assert "a2" not in game.pieces(0)
    assert "a4" not in game.pieces(1)


def facing_stacks(moves, board_turns=4):
    """Seat 1 builds an active 3 on a5, seat 0 an active 2 on a1, and seat 0 goes on with `moves`."""
    first = {"set_out": "e2 b2 b1 c2 d2", "convert": "e2", "move": f"e2-e4 e4-e1 e1-a1 {moves}"}
    second = {"set_out": "b4 e4 c5 d5 e5", "convert": "b4", "move": "b4-b2 b2-b1 b1-b5 b5-a5"}
    return recruit([Trick(1, (0, 1)), Trick(0, (1, 0))], first, second, board_turns=board_turns)


def test_two_takes_three_and_is_four_beside_a_one():
    game = facing_stacks("a1-a5")
    assert (game.pieces(0)["a4"], game.pieces(1)["a5"]) == ("4", "1")
    assert "a1" not in game.pieces(0)


def test_a_stack_fires_part_of_itself_onto_an_empty_point():
    game = facing_stacks("a1-a3:1")
    assert (game.pieces(0)["a1"], game.pieces(0)["a3"], game.tally.total("shot")) == ("1", "1", 1)


def test_a_shot_captures_where_it_lands():
    game = facing_stacks("a1-a5:1")
    assert (game.pieces(0)["a1"], game.pieces(0)["a4"], game.pieces(1)["a5"]) == ("1", "2", "2")


def test_a_shot_that_stops_where_it_began_rejoins_its_stack():
    game = facing_stacks("a1-a4 a4-a5:1", board_turns=5)
    assert (game.pieces(0)["a4"], game.pieces(1)["a5"]) == ("3", "2")


@pytest.mark.parametrize("move", ["a1-a3:2", "a1-a3:3", "a1-b2", "a1-a1", "a1-f1", "a5-a4", "b3-b4", -7, 1 << 62])
def test_a_stack_moves_only_as_a_rook_and_keeps_a_chip_when_it_fires(move):
    first = {"convert": "a2", "move": ["a2-a4", "a4-a1", move]}
    with pytest.raises(PluginError, match="not a legal move"):
        recruit([Trick(0, (1, 0))], first)


@pytest.mark.parametrize("move", ["a2-b2", "a2-c2", "a2-a5"])
def test_a_stack_neither_lands_on_its_own_side_nor_jumps(move):
    with pytest.raises(PluginError, match="not a legal move"):
        recruit([Trick(0, (1, 0))], {"convert": "a2", "move": move})


BUBBLING = [Trick(0, (1, 0)), Trick(None, ((0, 1), 0), self_destructs=0)]


def test_chips_sent_back_to_the_vault_are_bubbles_which_move():
    first = {"convert": "a2 a2", "move": "pass a2-a3"}
    game = recruit(BUBBLING, first, board_turns=1, self_destruct=True, self_destruct_min=1)
    assert (game.pieces(0)["a3"], game.chips(0)) == ("1o", (5, 0))


def test_a_bubble_never_captures():
    first = {"convert": "a2 a2", "move": "pass a2-a4"}
    with pytest.raises(PluginError, match="not a legal move"):
        recruit(BUBBLING, first, board_turns=1, self_destruct=True, self_destruct_min=1)


def test_a_hurry_makes_bubbles_before_the_round_is_played():
    tricks = [Trick(0, (2, 0)), Trick(None), Trick(None)]
    game = recruit(tricks, {"convert": "a2 b2 b2"}, hand_size=1, hurry=True, hurry_fee=1, habits=({"hurry": True}, {}))
    assert (game.pieces(0)["a2"], game.pieces(0)["b2"]) == ("1", "1o")


def test_part_of_a_stack_that_converts_goes_to_the_nearest_empty_point():
    game = recruit([Trick(0, (1, 0)), Trick(1, ((0, 1), 0))], {"convert": "a2 a4", "move": "a2-a4"})
    assert (game.pieces(0)["a4"], game.pieces(1)["a3"]) == ("1", "1")


def test_chips_are_recounted_from_the_board():
    game = recruit([Trick(0, (1, 0))], {"convert": "a2", "move": "a2-a4 a4-b4"})
    assert (game.chips(0), game.chips(1)) == ((4, 3), (3, 0))


def test_each_side_has_board_turns_moves_and_the_loser_moves_first():
    tricks = [Trick(0, (1, 0)), Trick(1, (0, 1)), Trick(0)]
    assert recruit(tricks, board_turns=2).movers == [0, 0, *[0, 1] * 2, *[1, 0] * 2]


def test_after_a_tie_the_initiative_moves_first():
    tricks = [Trick(0, (1, 0)), Trick(1, (0, 1)), Trick(None), Trick(None)]
    assert recruit(tricks, board_turns=1).movers[-4:] == [0, 1, 1, 0]


def test_no_pieces_left_loses_at_once_though_an_empty_vault_would_win():
    game = recruit([Trick(0, (1, 4))], {"convert": "a2", "move": "a2-a4"}, {"convert": "b4 c5 d5 e5"})
    assert (game.result, game.movers) == ((0b01, Ending.BOARD), [0])
    assert game.tally.total("decided_by_board") == 1


def test_betting_away_every_piece_is_a_defeat_that_the_cards_decided():
    game = recruit([Trick(0, (0, 5))])
    assert (game.result, game.movers) == ((0b01, Ending.BOARD), [])
    assert game.tally.total("decided_by_cards") == 1


def test_captures_that_overturn_the_vault_race_decide_the_game():
    game = recruit([Trick(0, (1, 0))], {"convert": "a2", "move": "a2-a4 a4-b4"})
    assert (game.result, game.tally.total("decided_by_board")) == ((0b10, Ending.ROUND_LIMIT), 1)
    assert (game.tally.total("had_first_trick_winner"), game.tally.total("first_trick_points")) == (1, 0)


def test_a_fortune_swap_converts_the_difference():
    tricks, swap = [Trick(0, (0, 2)), Trick(None)], ({"swap_fortune": True}, {})
    game = recruit(tricks, hand_size=1, fortune_swap=True, mode="blind_ten_number", habits=swap)
    assert sorted(game.pieces(0).values()) == ["1z"] * 3
    assert sorted(game.pieces(1).values()) == ["1", "1", "1o", "1o", "1z", "1z", "1z"]


def test_chips_in_a_house_pot_leave_the_board_and_return_as_one_stack():
    game = recruit([Trick(None), Trick(1)], game=with_house("jackpot"))
    assert sorted(game.pieces(0).values()) == ["1z"] * 3
    assert game.pieces(1)["c4"] == "4"


def test_a_full_board_makes_room_by_merging():
    game = script("recruit", [Trick(None)], board_size=4, chips=8, game=with_house("wages"))
    assert len(game.heard(BoardEvent.MERGED)) == 2
    assert [game.table.position.sides[seat].value for seat in range(2)] == [10, 10]
