"""`rapid_siege`, `comeback`, `front_setback`, `teams` and the five handicaps."""

import pytest
from board_script import DUEL, Trick, match_of, script
from scripting import tally_of

from evenhand.sim.core.decisions import PASS
from evenhand.sim.core.errors import PluginError
from evenhand.sim.games.duel.boards.codes import BoardEvent
from evenhand.sim.games.duel.codes import UNSEEN, Ending, Event

RAID = "b3-b5 b5-e5 e5-e10"
SOLDIERS = {"move": "a4-a5 c4-c5 e4-e5"}, {"move": "a7-a6 c7-c6 e7-e6"}


def siege(first, second, **rules):
    return script("sixteen_xiangqi", [Trick(None)], first, second, rapid_siege=True, **rules)


def test_a_rapid_siege_is_one_turn_each_within_a_budget_of_moves():
    assert siege(*SOLDIERS, siege_moves=3).movers == [0, 0, 0, 1, 1, 1]


def test_a_pass_ends_a_siege_turn():
    assert siege({"move": "a4-a5"}, {}).movers == [0, 0, 1]


def test_a_piece_moves_once_in_a_siege():
    with pytest.raises(PluginError, match="not a legal move"):
        siege({"move": "a4-a5 a5-a6"}, {})


def test_a_piece_moves_again_in_the_next_siege():
    game = script(
        "recruit_xiangqi", [Trick(0, (10, 0)), Trick(0)], {"wake": "a4", "move": "a4-a5 a5-a6"}, rapid_siege=True
    )
    assert game.movers == [0, 0]


def test_both_parts_of_a_shot_have_moved():
    first = {"set_out": "a2 b2", "convert": "a2", "move": "a2-a3 a3-a1:1"}
    tricks = [Trick(0, (1, 0)), Trick(None)]
    game = script("recruit", tricks, first, {"set_out": "a3 d4"}, board_size=4, chips=2, rapid_siege=True)
    assert game.movers == [0, 0]


def test_siege_simultaneous_interleaves_the_sides_by_a_coin():
    game = siege(*SOLDIERS, siege_moves=3, siege_simultaneous=True, coins=[1, 0, 1, 1])
    assert game.movers == [1, 0, 1, 1, 0, 0]


def test_the_siege_coin_is_fair():
    tally = tally_of(
        match_of("sixteen_xiangqi", ("random", "threshold"), rapid_siege=True, siege_simultaneous=True), 200
    )
    assert tally.total("siege_race") > 5000
    assert tally.total("siege_race.0") / tally.total("siege_race") == pytest.approx(0.5, abs=0.03)


def test_under_comeback_pieces_never_change_chips():
    game = script("sixteen_xiangqi", [Trick(None)], {"move": "b3-b10"}, comeback=True)
    assert (len(game.pieces(1)), game.chips(0), game.chips(1)) == (15, (0, 16), (0, 16))


def test_a_board_defeat_is_scored_and_the_board_is_set_up_again_from_the_chips():
    first = {"wake": "b3 a1", "move": RAID}
    game = script("recruit_xiangqi", [Trick(0, (10, 0)), Trick(None)], first, comeback=True)
    assert (game.result[1], game.table.seats[0].board_wins) == (Ending.ROUND_LIMIT, 1)
    assert (game.pieces(1)["e10"], game.pieces(0)["b3"], game.pieces(0)["a1"]) == ("Gz", "Cz", "R")


def test_a_new_sixteen_chip_board_lacks_the_pieces_that_the_cards_have_lost():
    first = {"stake": "a1 i1 a4 i4", "move": RAID}
    game = script("sixteen_xiangqi", [Trick(1)], first, comeback=True, board_turns=3)
    assert (len(game.pieces(0)), len(game.pieces(1)), game.pieces(0)["a1"]) == (14, 16, "R")


def test_a_new_recruit_board_stacks_the_chips_that_its_half_cannot_hold():
    game = script("recruit", [Trick(0, (1, 3))], board_size=3, chips=3, comeback=True)
    assert (game.chips(0), sorted(game.pieces(0).values())) == ((2, 4), ["1", "2z", "3"])


def test_pieces_follow_the_chips_only_as_far_as_the_payer_has_them():
    first, second = {"set_out": "a2 b2", "convert": "a2", "move": "a2-a3"}, {"set_out": "a3 d4"}
    game = script("recruit", [Trick(0, (1, 0)), Trick(0, (0, 2))], first, second, board_size=4, chips=2, comeback=True)
    assert len(game.heard(BoardEvent.CONVERTED)) == 2
    assert game.heard(Event.BOARD_LOST) == [(1, 0, 0, 0)]


@pytest.mark.parametrize(("safe", "paid", "sent"), [(29, 5, 10), (9, 5, 4), (3, 3, 0)])
def test_front_setback_pays_five_and_then_sends_ten_back_as_far_as_the_safe_goes(safe, paid, sent):
    tricks = [Trick(1, (0, safe)), Trick(0, (10, 0))]
    game = script("recruit_xiangqi", tricks, {"wake": "b3", "move": RAID}, comeback=True, front_setback=True)
    assert (game.chips(0), game.chips(1)) == ((140, 10 + paid), (150 - safe + sent, safe - paid - sent))


def leading_by(lead, last, habits=({}, {}), **rules):
    """Seat 0 wins `lead` boards in a round of five tricks. The second round is `last`, five times."""
    first = {"wake": " ".join(["b3"] * lead), "move": " ".join([RAID] * lead)}
    tricks = [Trick(0, (10, 0)), *[Trick(None)] * 4, *[last] * 5]
    return script("recruit_xiangqi", tricks, first, hand_size=5, comeback=True, habits=habits, **rules)


@pytest.mark.parametrize(("lead", "heard"), [(0, []), (1, [(0, 2, 5, 0)]), (5, [(0, 2, 5, 0)])])
def test_lost_intelligence_from_a_lead_of_one_and_from_the_next_round(lead, heard):
    game = leading_by(lead, Trick(None), ({"ask_rank": 2}, {"ask_rank": 2}), lost_intelligence=True)
    assert game.heard(Event.INTELLIGENCE) == heard


@pytest.mark.parametrize(("lead", "lost"), [(1, 10), (2, 8)])
def test_restricted_action_from_a_lead_of_two_returns_one_whole_stake(lead, lost):
    game = leading_by(lead, Trick(1, (4, 0)), ({"surrender": lambda view: view.round == 1}, {}), restricted_action=True)
    assert game.chips(0) == (140 - lost, 10)


@pytest.mark.parametrize(("lead", "surrenders"), [(1, 5), (2, 4)])
def test_restricted_action_bans_one_surrender(lead, surrenders):
    habits = {"ban_surrender": True}, {"surrender": lambda view: view.round == 1}
    assert leading_by(lead, Trick(0), habits, restricted_action=True).tally.total("surrender") == surrenders


@pytest.mark.parametrize(("lead", "lost"), [(2, 5), (3, 3)])
def test_enemy_sovereignty_from_a_lead_of_three_reverses_any_two_cards(lead, lost):
    mine_then_theirs = iter([0, 5 + 1])
    habits = {"make_reversal": lambda view: next(mine_then_theirs)}, {}
    assert leading_by(lead, Trick(1, (1, 0)), habits, enemy_sovereignty=True).chips(1) == (150, lost)


def test_last_card_lost_from_a_lead_of_four_caps_a_bet_from_the_vault():
    assert leading_by(3, Trick(None, (0, 21)), last_card_lost=True).tally.total("capped_bet") == 0
    assert leading_by(4, Trick(None, (0, 20)), last_card_lost=True).tally.total("capped_bet.1") == 5
    with pytest.raises(PluginError, match="max_bet"):
        leading_by(4, Trick(None, (0, 21)), last_card_lost=True)


def test_last_card_lost_leaves_a_bet_from_the_safe_alone():
    def most(view):
        limits.append((view.max_from_safe(0), view.max_from_safe(5)))

    limits = []
    leading_by(4, Trick(1, (0, 9)), ({}, {"end_trick": most}), last_card_lost=True)
    assert limits[-1] == (45, 15)


@pytest.mark.parametrize(("form", "lead", "orderer"), [("alternate", 4, 1), ("alternate", 5, 2), ("solo", 5, 3)])
def test_endless_darkness_from_a_lead_of_five_hands_the_order_to_board_players(form, lead, orderer):
    game = leading_by(lead, Trick(None), teams=True, endless_darkness=form)
    assert [who for holder, who, *_ in game.heard(Event.ORDERED) if holder == 1] == [1, orderer]


@pytest.mark.parametrize(("form", "sees"), [("alternate", True), ("solo", False)])
def test_only_in_the_alternate_darkness_may_the_trailing_team_confer(form, sees):
    cards = []
    leading_by(
        5,
        Trick(None),
        ({}, {"start_round": lambda view: cards.append(view.card_in(0))}),
        teams=True,
        endless_darkness=form,
    )
    assert cards == [2, 2 if sees else UNSEEN]


@pytest.mark.parametrize("form", ["alternate", "solo"])
def test_every_handicap_is_reached_and_used_in_ordinary_play(form):
    tally = tally_of(match_of("comeback", ("counter", "cautious"), endless_darkness=form), 200)
    names = "board_win setback intelligence free_surrender surrender_ban made_reversal capped_bet darkness"
    assert [name for name in names.split() if tally.total(name) == 0] == []


@pytest.mark.parametrize("teams", [False, True])
def test_with_teams_a_board_player_does_not_see_its_sides_cards(teams):
    class Peeking:
        def move(self, view):
            seen.append(view.card_in(0))
            return PASS

    seen, watch = [], DUEL.watch(match_of("sixteen_xiangqi", teams=teams, rounds=1), 0)
    watch.stand_in(watch.table.board_players[0], Peeking())
    watch.play()
    assert set(seen) == {UNSEEN if teams else watch.table.seats[0].hand[0].rank}
