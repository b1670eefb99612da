"""The modes, and the rules that show, order and swap cards. `seen[viewer][holder]` has 0 for an unseen card."""

import pytest
from duel_script import play

from evenhand import TOTAL, InputError
from evenhand.sim.games.duel.codes import Chance

A, B, NONE = [1, 2, 3], [7, 8, 9], [0, 0, 0]
LIT = {(Chance.LIT_SLOT, 0): [2], (Chance.LIT_SLOT, 1): [0]}


def lit():
    return {key: list(slots) for key, slots in LIT.items()}


def test_mode_basic_lit_cards_shows_one_card_of_each_hand():
    assert play([A, B], mode="basic", chance=lit()).seen == [[A, [7, 0, 0]], [[0, 0, 3], B]]
    assert play([A, B], mode="basic", lit_cards=0).seen == [[A, NONE], [NONE, B]]


def test_decks_two_hold_eight_kings_and_are_reshuffled_when_short():
    assert play([[13] * 4, [13] * 4], mode="basic").count("tie") == 4
    with pytest.raises(InputError, match="no card of that rank left"):
        play([[13] * 5, [13] * 5], mode="basic")
    assert play([[]] * 2, mode="basic", hand_size=5, rounds=11, chips=500).table.decks[0].left == 104 - 10


def test_a_lit_card_is_recognised_when_committed():
    seen = []
    play(
        [A, B],
        {"surrender": lambda view: seen.append(view.their_card)},
        {"choose_card": [1, 0]},
        mode="basic",
        chance=lit(),
    )
    assert seen == [0, 7, 0]


def test_pin_lit_fixes_the_trick():
    played = []
    script = {"choose_card": [1], "end_trick": lambda view: played.append(view.card)}
    play([A, B], {}, script, mode="basic", pin_lit=True, chance=lit())
    assert played == [7, 8, 9]


def test_mode_ten_number_picks_and_orders_from_copies_four_of_each():
    game = play([[], []], {"pick": [10, 10, 4], "place": [2, 0]}, hand_size=3)
    assert (game.hands[0], game.seen[1][0]) == ([4, 10, 10], NONE)
    with pytest.raises(InputError, match="answered 10, but the deck has no card"):
        play([[], []], {"pick": 10}, hand_size=5)


@pytest.mark.parametrize("mode", ["blind", "blind_ordered", "blind_ten_number"])
def test_mode_blind_blind_ordered_and_blind_ten_number_show_only_the_opponents_cards(mode):
    assert play([A, B], mode=mode).seen == [[NONE, B], [A, NONE]]


def test_mode_blind_ten_number_the_opponent_picks_and_sees_the_holders_order():
    game = play([[], []], {"place": [2, 1]}, {"pick": list(A)}, mode="blind_ten_number", hand_size=3)
    assert (game.hands[0], game.seen[1][0], game.seen[0][0]) == ([3, 2, 1], [3, 2, 1], NONE)


def test_holder_sees_and_the_picker_knows_the_ranks_but_not_the_order():
    known = []
    script = {"start_round": lambda view: known.extend(rank for rank in range(1, 11) if view.unplaced(1, rank))}
    game = play([A, B], script, mode="blind_ten_number", holder_sees=True)
    assert (game.seen[0], known) == ([A, NONE], B)


def test_assistants_pick_and_order_and_show_only_the_enemy():
    game = play(
        [[], []], {}, {}, {"pick": list(B), "place": [2, 1]}, mode="blind_ten_number", assistants=True, hand_size=3
    )
    assert (game.seen[1][0], game.seen[0][0]) == ([9, 8, 7], NONE)
    assert not game.puppets[0].asked["pick"] and not game.puppets[0].asked["place"]


def test_forced_light_adds_a_card_of_the_holders_choice():
    assert play([A, B], {"light": 0}, mode="basic", forced_light=True, chance=lit()).seen[1][0] == [1, 0, 3]


def test_one_blind_card_is_seen_by_the_opponent_alone():
    game = play([A, B], mode="basic", one_blind_card=True, chance=lit() | {(Chance.BLIND_SLOT, 0): [1]})
    assert (game.seen[0][0], game.seen[1][0]) == ([1, 0, 3], [0, 2, 3])


def test_rigged_deal_redeals_until_within_two_then_keeps_the_closest():
    cards = [[13, 9, 5], [1, 6, 3]]
    assert play(cards, mode="basic", hand_size=1, rigged_deal=True).hands == [[5], [3]]
    assert play([[13, 9, 12], [1, 6, 3]], mode="basic", hand_size=1, rigged_deal=True, rigged_redeals=2).hands == [
        [9],
        [6],
    ]


@pytest.mark.parametrize(("is_on", "seen"), [(True, 0), (False, 9)])
def test_hidden_surrender_shows_neither_card(is_on, seen):
    shown = []
    play(
        [[1], [9]], {"surrender": True, "end_trick": lambda view: shown.append(view.their_card)}, hidden_surrender=is_on
    )
    assert shown == [seen]


def test_fixed_order_shows_lit_cards_in_their_new_slots():
    game = play([A, B], {"place": [2, 0]}, mode="basic", fixed_order=True, chance=lit())
    assert (game.hands[0], game.seen[1][0]) == ([3, 1, 2], [3, 0, 0])


def test_opponents_gift_shows_the_holder_a_card_of_the_givers_choice():
    assert play([A, B], {}, {"gift": 1}, mode="blind", opponents_gift=True).seen[0][0] == [0, 2, 0]


def test_last_adjustment_swaps_two_slots_and_is_sealed():
    before = []
    second = {"adjust": lambda view: before.append(view.their_card_in(0))}
    game = play([A, B], {"adjust": 0, "adjust_with": 2}, second, mode="blind_ordered", last_adjustment=True)
    assert (game.hands[0], before) == ([3, 2, 1], [1])


def test_bright_flip_swaps_one_slot_and_each_remembers_the_card():
    game = play([A, B], mode="blind_ordered", bright_flip=True, chance={(Chance.FLIP_SLOT, 0): [1]})
    assert (game.hands, game.seen[0]) == ([[1, 8, 3], [7, 2, 9]], [[0, 8, 0], [7, 2, 9]])


def test_late_mercy_shows_a_card_or_tells_the_total():
    told = []
    first = {"show_mercy": 2, "start_round": lambda view: told.append(view.told_total)}
    game = play([A, B], first, {"show_mercy": TOTAL}, mode="blind_ordered", late_mercy=True)
    assert (told, game.seen[1][1]) == ([6], [0, 0, 9])


def test_alternate_placing_alternates_the_first_placer():
    turns = []

    def place(view, trick):
        turns.append((trick, view.seat))
        return trick

    play([[1, 2, 3, 4, 5]] * 2, {"place": place}, {"place": place}, mode="blind_ordered", alternate_placing=True)
    assert turns == [(0, 0), (0, 1), (1, 1), (1, 0), (2, 0), (2, 1), (3, 1), (3, 0)]


def test_free_trade_fixes_the_card_in_the_receivers_slot():
    first, second = {"give": 0, "place_traded": 2, "place": [1]}, {"give": 1, "place_traded": 1}
    assert play([A, B], first, second, mode="blind_ordered", free_trade=True).hands == [[2, 3, 8], [7, 1, 9]]


def test_deck_peek_costs_three_and_shows_what_left_unseen():
    left = []
    script = {"surrender": [True], "peek": [False, True], "pick": lambda view: left.append(view.unseen(0, 5))}
    game = play([[5, 6], [6, 6]], script, mode="blind_ten_number", rounds=2, deck_peek=True, hidden_surrender=True)
    assert (left, game.chips) == ([4, 3], [12, 20])


def test_imposed_order_is_set_by_the_picker():
    game = play([A, B], {"place": [2, 1]}, mode="blind_ten_number", imposed_order=True)
    assert (game.hands, game.seen[1][1]) == ([A, [9, 8, 7]], NONE)


def test_fate_swap_exchanges_the_two_named_cards():
    game = play([A, B], {"swap_fate": 0}, {"swap_fate": 2}, mode="blind_ten_number", fate_swap=True)
    assert game.hands == [[9, 2, 3], [7, 8, 1]]


def test_fortune_swap_is_for_the_strictly_richer_and_swaps_chips_and_hands():
    eager = {"swap_fortune": True}
    assert play([A, B], eager, eager, fortune_swap=True).count("fortune_swap") == 0
    game = play([A, B], eager, eager, fortune_swap=True, purses=[17, 15])
    assert (game.hands, game.chips) == ([B, A], [15 + 6, 17 - 6])
