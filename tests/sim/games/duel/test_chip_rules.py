"""The economies and the special cards, clause by clause, with the rulebook's own numbers."""

import pytest
from duel_script import play

YES = True
DOUBLES = {"offer_double": YES, "accept_double": YES}
GIVES_UP = {"surrender": YES}


def smuggle(cards, *scripts, **rules):
    return play(cards, *scripts, economy="smuggling", **rules)


def bets(vault, safe=None, **more):
    return {"bet_from_vault": vault, "bet_from_safe": safe, **more}


def test_chips_sixteen_each_and_the_loser_pays_the_ante_of_two():
    assert play([[9], [4]]).chips == [18, 14]


def test_a_tie_moves_nothing_and_a_level_game_is_a_draw():
    game = play([[5], [5]])
    assert (game.chips, game.winner, game.count("draws")) == ([16, 16], None, 1)


def test_ante_is_the_shortest_stack_and_no_chips_loses():
    game = play([[9, 9], [4, 4]], purses=[31, 1])
    assert (game.chips, game.ending, game.count("length")) == ([32, 0], "bankrupt", 1)


def test_rounds_eight_of_five_tricks_use_up_the_forty_cards():
    deck = list(range(1, 11)) * 4
    game = play([deck, deck], rounds=8)
    assert (game.count("length"), game.table.decks[0].left, game.ending) == (40, 0, "round_limit")


def test_max_doubles_needs_both_players():
    assert play([[9], [4]], DOUBLES, DOUBLES).chips == [20, 12]
    assert play([[9], [4]], DOUBLES).chips == [18, 14]
    assert play([[9], [4]], DOUBLES, DOUBLES, max_doubles=2).chips == [24, 8]


def test_doubling_needs_twice_the_stake_the_stake_included():
    assert play([[9], [4]], DOUBLES, DOUBLES, purses=[28, 4]).chips == [32, 0]
    assert play([[9], [4]], DOUBLES, DOUBLES, purses=[29, 3]).chips == [31, 1]


def test_refusal_surrenders_at_the_undoubled_stake():
    assert play([[1], [9]], DOUBLES, refusal_surrenders=True).chips == [17, 15]


def test_surrender_loss_is_half_rounded_up():
    assert play([[9], [4]], GIVES_UP).chips == [15, 17]
    assert play([[9], [4]], GIVES_UP, ante=3).chips == [14, 18]


def test_the_first_surrender_ends_the_trick_and_initiative_passes_on():
    game = play([[1, 1, 1], [1, 2, 3]], GIVES_UP, GIVES_UP)
    assert (game.count("surrender.0"), game.count("surrender.1"), game.chips) == (2, 1, [15, 17])


@pytest.mark.parametrize(
    ("theirs", "mine_does", "they_do", "chips"),
    [(4, {}, {}, 14), (9, {}, {}, 15), (4, GIVES_UP, {}, 15), (7, {}, {}, 16), (9, {}, GIVES_UP, 17)],
    ids=["winning loses all", "losing loses half", "surrendered loses half", "tie", "their surrender is as usual"],
)
def test_monster_rank_seven(theirs, mine_does, they_do, chips):
    assert play([[7], [theirs]], mine_does, they_do, monster_rank=7).chips == [chips, 32 - chips]


def test_a_monster_never_pays_more_than_its_holder_has():
    assert play([[7], [4]], monster_rank=7, monster_win_penalty=300, purses=[3, 29]).chips == [0, 32]


@pytest.mark.parametrize(
    ("cards", "they_flip", "chips"),
    [([[7], [1]], False, 18), ([[9], [1]], False, 14), ([[7], [7]], True, 16), ([[7], [9]], True, 20)],
    ids=["a monster takes two", "any other pays two", "their monster takes them back", "their miss pays two more"],
)
def test_see_through(cards, they_flip, chips):
    game = play(cards, {"flip": YES}, {"flip": they_flip}, monster_rank=7, see_through=True)
    assert game.chips == [chips, 32 - chips]


def test_see_through_asks_again_one_who_had_passed_and_tests_bankruptcy_after_both():
    game = play([[7], [7]], {"flip": [False, True]}, {"flip": YES}, monster_rank=7, see_through=True, purses=[1, 31])
    assert (game.chips, game.ending) == ([2, 30], "round_limit")


def test_look_back_costs_one_tells_the_count_and_bars_see_through():
    told = []
    script = {"look_back": YES, "flip": YES, "start_round": lambda view: told.append(view.monsters)}
    game = play(
        [[7, 7, 1], [7, 7, 1]], script, mode="blind_ten_number", monster_rank=7, look_back=True, see_through=True
    )
    assert (told, game.chips, game.count("flip")) == ([2], [15, 17], 0)


def test_look_back_again_costs_one_plus_one_a_monster_and_voids_their_tricks():
    script = {"look_back": YES, "clear_monsters": YES}
    assert play([[7, 7], [1, 9]], script, monster_rank=7, look_back=True).chips == [12, 20]
    game = play([[7, 7], [1, 9]], script, {"flip": [True]}, monster_rank=7, look_back=True, see_through=True)
    assert game.chips == [14, 18]


def test_a_fee_must_leave_the_payer_a_chip():
    game = play([[7], [7]], {"look_back": YES}, monster_rank=7, look_back=True, purses=[1, 31])
    assert game.count("look_back") == 0


@pytest.mark.parametrize(("theirs", "chips"), [(10, 18), (3, 14), (8, 16)])
def test_reversal_rank_eight_makes_the_lower_card_win(theirs, chips):
    assert play([[8], [theirs]], reversal_rank=8).chips[0] == chips


def test_one_beats_ten_and_nothing_else():
    assert play([[1], [10]], one_beats_ten=True).chips == [18, 14]
    assert play([[1], [9]], one_beats_ten=True).chips == [14, 18]


def test_one_beats_ten_comes_before_the_reversal_and_the_monster_last():
    assert play([[1], [10]], one_beats_ten=True, reversal_rank=10).chips == [14, 18]
    assert play([[7], [8]], monster_rank=7, reversal_rank=8).chips == [14, 18]


def test_seats_three_tied_winners_split_the_pot_with_the_odd_chip_by_initiative():
    assert play([[9], [9], [2]], {}, {}, GIVES_UP).chips == [17, 16, 15]
    assert play([[9], [5], [2]], DOUBLES, DOUBLES).chips == [20, 14, 14]
    assert play([[9], [5], [2]], DOUBLES, DOUBLES, DOUBLES).chips == [24, 12, 12]


def test_seats_three_the_bankrupt_drop_out():
    game = play([[9, 1], [5, 9], [2, 10]], purses=[23, 23, 2])
    assert (game.chips, game.winner) == ([25, 23, 0], 0)


def test_economy_smuggling_the_winner_takes_both_stakes_to_the_safe_and_the_smaller_vault_wins():
    game = smuggle([[9], [4]], bets(10), bets(30))
    assert (game.purses, game.winner) == ([(140, 40), (120, 0)], 1)


def test_smuggling_equal_vaults_go_to_the_larger_safe_and_a_tie_returns_the_bets():
    game = smuggle([[5, 9], [5, 4]], bets([40, 150]), bets([7, 150]))
    assert (game.purses, game.winner) == ([(0, 300), (0, 0)], 0)


def test_smuggling_surrender_sends_half_of_each_source_to_the_other_safe():
    game = smuggle([[9], [4]], bets(5, 3, **GIVES_UP), bets(9), purses=[(100, 50), (150, 0)])
    assert game.purses == [(97, 48), (145, 3 + 2 + 5)]


@pytest.mark.parametrize(("bet", "is_heard"), [(20, False), (21, True)])
def test_alarm_threshold_rings_above_twenty_without_the_amount(bet, is_heard):
    heard = []
    smuggle([[9], [4]], bets(bet), {"surrender": lambda view: heard.append((view.alarm, view.their_bet))})
    assert heard == [(is_heard, -1)]


def test_min_bet_and_max_bet_bound_the_whole_bet():
    limits = []
    script = {"bet_from_vault": lambda view: limits.append((view.min_bet, view.max_bet))}
    game = smuggle([[9], [4]], script, min_bet=5, max_bet=30, purses=[(150, 0), (2, 1)])
    assert (limits, game.purses) == ([(5, 30)], [(145, 8), (0, 0)])


def test_smuggling_monster_pays_to_the_other_safe_whose_stake_settles_as_a_winners():
    assert smuggle([[7], [4]], bets(10), bets(6), monster_rank=7).purses == [(140, 0), (144, 16)]
    assert smuggle([[7], [9]], bets(10), bets(6), monster_rank=7).purses == [(145, 0), (144, 11)]


def test_self_destruct_needs_five_and_sends_the_whole_bet_to_the_vault():
    rules = {"self_destruct": True, "purses": [(100, 50), (150, 0)]}
    game = smuggle([[1], [9]], bets(2, 3, self_destruct=YES), bets(40), **rules)
    assert game.purses == [(103, 47), (150, 0)]
    assert game.table.seats[1].card.seen_by == 0b10
    assert smuggle([[1], [9]], bets(4, self_destruct=YES), bets(40), **rules).count("self_destruct") == 0


def test_self_destruct_limit_is_per_round():
    game = smuggle([[1] * 4, [9] * 4], bets(5, self_destruct=YES), rounds=2, self_destruct=True, self_destruct_limit=1)
    assert game.count("self_destruct") == 2


def test_end_rule_sudden_death_on_one_empty_vault_or_a_safe_of_two_hundred():
    game = smuggle([[1, 1], [9, 9]], bets(150), end_rule="sudden_death")
    assert (game.ending, game.winner, game.count("length")) == ("vault_empty", 1, 1)
    assert smuggle([[9, 1], [1, 9]], bets(100), bets(100), end_rule="sudden_death").ending == "safe_goal"


def test_end_rule_slow_death_waits_for_both_vaults():
    game = smuggle([[9, 1, 5], [1, 9, 5]], bets([150, 0]), bets([0, 150]), end_rule="slow_death")
    assert (game.ending, game.winner, game.count("length")) == ("vault_empty", None, 2)


def test_end_rule_framing_sets_the_other_bet_and_a_safe_above_two_hundred_loses():
    heard = []
    listener = bets(60, surrender=lambda view: heard.append((view.alarm, view.my_bet)))
    game = smuggle([[9, 9], [1, 1]], bets([140, 1]), listener | {"bet_from_vault": [60, 0]}, end_rule="framing")
    assert (game.purses, game.ending, game.winner) == ([(90, 201), (9, 0)], "safe_goal", 1)
    assert heard == [(True, -1), (False, -1)]


def test_hurry_moves_ten_to_the_vault_and_never_cuts_the_coming_round():
    game = smuggle([[5] * 3, [5] * 3], {"hurry": YES}, rounds=3, hurry=True, purses=[(100, 50), (150, 0)])
    assert (game.purses[0], game.count("length")) == ((120, 30), 1)


def test_no_access_hides_their_piles_and_the_settled_pot():
    seen = []
    script = {"end_trick": lambda view: seen.append((view.their_vault, view.their_safe, view.their_bet, view.vault))}
    smuggle([[1], [9]], script, bets(10), no_access=True)
    smuggle([[1], [9]], script, bets(10))
    assert seen == [(-1, -1, -1, 150), (140, 10, 10, 150)]
