"""`recruit_xiangqi` and `sixteen_xiangqi`, clause by clause."""

import pytest
from board_script import Trick, script, with_house

from evenhand.sim.core.errors import PluginError
from evenhand.sim.games.duel.boards.codes import PRISONER, WAITING, BoardEvent, Kind
from evenhand.sim.games.duel.codes import Ending

CANNON_RAID = {"wake": "b3", "move": "b3-b5 b5-e5 e5-e10"}


def awake(game, seat):
    return {point for point, face in game.pieces(seat).items() if not face.endswith("z")}


def held(counts):
    return {Kind(kind).key: count for kind, count in enumerate(counts) if count}


def test_the_recruit_xiangqi_set_starts_asleep():
    game = script("recruit_xiangqi", [Trick(0, (9, 0))])
    assert (len(game.pieces(0)), awake(game, 0), game.movers) == (16, set(), [])


def test_one_piece_of_the_owners_choice_wakes_for_every_ten_chips_in_the_safe():
    assert awake(script("recruit_xiangqi", [Trick(1, (9, 20))], None, {"wake": "a10 e7"}), 1) == {"a10", "e7"}


def test_chips_per_piece_sets_the_price():
    assert len(awake(script("recruit_xiangqi", [Trick(0, (9, 0))], chips_per_piece=3), 0)) == 3


def test_a_piece_of_the_owners_choice_sleeps_when_the_safe_shrinks():
    game = script("recruit_xiangqi", [Trick(0, (20, 0)), Trick(1, ((0, 1), 0))], {"wake": "a1 b1", "sleep": "a1"})
    assert awake(game, 0) == {"b1"}


def test_a_sleeping_piece_cannot_move():
    with pytest.raises(PluginError, match="not a legal move"):
        script("recruit_xiangqi", [Trick(0, (10, 0))], {"wake": "b3", "move": "h3-h5"})


def test_captures_move_no_chips():
    game = script("recruit_xiangqi", [Trick(0, (10, 0))], {"wake": "b3", "move": "b3-b10"})
    assert (len(game.pieces(1)), game.chips(0), game.chips(1)) == (15, (140, 10), (150, 0))


def test_an_awake_piece_that_is_captured_is_replaced_after_the_next_trick():
    tricks = [Trick(1, (0, 10)), Trick(0, (10, 0)), Trick(None)]
    game = script("recruit_xiangqi", tricks, {"wake": "b3", "move": "b3-b10"}, {"wake": "b10 a10"})
    assert awake(game, 1) == {"a10"}


def test_one_woken_cannon_takes_the_sleeping_general_in_three_moves():
    game = script("recruit_xiangqi", [Trick(0, (10, 0)), Trick(1)], CANNON_RAID)
    assert (game.result, game.table.tricks_played) == ((0b01, Ending.BOARD), 1)


def test_a_general_always_awake_costs_nothing_and_never_sleeps():
    tricks = [Trick(0, (10, 0)), Trick(1, ((0, 5), 0))]
    game = script("recruit_xiangqi", tricks, {"wake": "a1"}, {"move": "e10-e9"}, general_always_awake=True)
    assert (game.asked["sleep"], awake(game, 0), awake(game, 1)) == ([(0, ["a1"])], {"e1"}, {"e9"})


def test_there_is_no_check_and_facing_generals_capture():
    first = {"wake": "e1 e4", "move": "e4-e5 e5-e6 e6-e7 e7-d7 e1-e10"}
    assert script("recruit_xiangqi", [Trick(0, (20, 0))], first, board_turns=5).result == (0b01, Ending.BOARD)


def test_each_side_makes_one_move_a_trick_in_sixteen_xiangqi():
    assert script("sixteen_xiangqi", [Trick(0), Trick(1)]).movers == [1, 0, 0, 1]


def test_a_lost_stake_is_pieces_of_the_payers_choice_which_become_prisoners():
    game = script("sixteen_xiangqi", [Trick(0)], None, {"stake": "a7 b10"})
    assert {"a7", "b10"}.isdisjoint(game.pieces(1))
    assert held(game.table.position.sides[0].prisoners) == {"horse": 1, "soldier": 1}
    assert (game.chips(0), game.chips(1)) == ((0, 18), (0, 14))


def test_a_capture_is_a_chip():
    game = script("sixteen_xiangqi", [Trick(None)], {"move": "b3-b10"})
    assert (game.chips(0), game.chips(1)) == ((0, 17), (0, 15))


def won_back(stake, kinds, drop):
    """Seat 0 pays with the pieces on `stake`, wins them back, and drops them."""
    second = {"stake": [PRISONER + kind for kind in kinds]}
    return script("sixteen_xiangqi", [Trick(1), Trick(0)], {"stake": stake, "drop": drop}, second)


def test_own_pieces_won_are_dropped_on_any_empty_point_at_home():
    game = won_back("a1 a4", [Kind.SOLDIER, Kind.CHARIOT], "e5 a2")
    assert (game.pieces(0)["e5"], game.pieces(0)["a2"]) == ("R", "S")
    assert len(game.asked["drop"][0][1]) == 45 - 14


def test_advisors_and_elephants_are_dropped_only_on_their_usual_points():
    game = won_back("d1 c1", [Kind.ADVISOR, Kind.ELEPHANT], "e2 e3")
    assert [points for _, points in game.asked["drop"]] == [
        ["d1", "e2", "d3", "f3"],
        ["c1", "a3", "e3", "i3", "c5", "g5"],
    ]


@pytest.mark.parametrize("point", ["e6", "e4"])
def test_no_piece_is_dropped_across_the_river_or_on_another(point):
    with pytest.raises(PluginError, match="not among"):
        won_back("a1 a4", [Kind.SOLDIER, Kind.CHARIOT], point)


def test_a_piece_with_no_point_to_go_to_waits_is_still_a_chip_and_can_be_paid():
    blocking = "b3-d3 h3-f3 e1-e2 a1-a2 a2-d2 d2-d1"
    first = {"stake": ["d1", WAITING + Kind.ADVISOR], "move": blocking}
    tricks, second = [Trick(1), Trick(0), Trick(1)], {"stake": [PRISONER + Kind.ADVISOR]}
    game = script("sixteen_xiangqi", tricks, first, second, ante=1, board_turns=6)
    assert game.heard(BoardEvent.DROPPED) == []
    assert (game.chips(0), held(game.table.position.sides[1].prisoners)) == ((0, 15), {"advisor": 1})


@pytest.mark.parametrize("stake", ["e10", "e1", "e6", PRISONER + Kind.HORSE, WAITING + Kind.HORSE, 5000])
def test_a_side_pays_neither_its_general_nor_what_it_does_not_have(stake):
    with pytest.raises(PluginError, match="cannot pay"):
        script("sixteen_xiangqi", [Trick(0)], None, {"stake": [stake]})


def test_the_general_is_paid_last_and_losing_it_loses():
    game = script("sixteen_xiangqi", [Trick(0)], ante=16)
    assert [kind == Kind.GENERAL for _, _, kind, _ in game.heard(BoardEvent.PAID)] == [False] * 15 + [True]
    assert (game.result, game.tally.total("decided_by_cards")) == ((0b01, Ending.BOARD), 1)


def test_taking_the_general_wins_whatever_the_chips():
    game = script("sixteen_xiangqi", [Trick(1)], {"stake": "a1 i1", "move": CANNON_RAID["move"]}, {}, board_turns=3)
    assert (game.result, game.chips(0)) == ((0b01, Ending.BOARD), (0, 15))


def test_a_fee_is_paid_in_pieces_before_the_first_trick():
    game = script(
        "sixteen_xiangqi", [Trick(None)], mode="blind_ten_number", deck_peek=True, habits=({"peek": True}, {})
    )
    assert len(game.pieces(0)) == 13


def test_pieces_paid_to_the_house_leave_play_and_its_chips_are_tokens():
    game = script("sixteen_xiangqi", [Trick(None), Trick(0)], game=with_house("jackpot"))
    assert held(game.table.position.sides[0].prisoners) == {"chip": 4, "soldier": 2}
    assert (len(game.pieces(0)), game.chips(0), game.chips(1)) == (14, (0, 20), (0, 12))
