"""One test for each clause of the rulebook and each ruling, on dictated cards."""

import pytest
from marshal_script import GAME, cards, match_of, play, tally_of

from evenhand import InputError
from evenhand.sim.games.marshal.events import Event

#: Hands of five that can claim none of the cards that these tests throw.
IDLE = ("2♥ 5♠ 9♦ Q♣ 4♣", "2♠ 6♦ 9♣ Q♦ 4♦", "2♦ 6♣ 10♠ K♣ 3♥")


def test_each_seat_is_dealt_thirteen_and_the_dealer_draws_a_fourteenth():
    watch, events = GAME.watch(match_of({}, *["random"] * 4), 0), []
    watch.stand_in(watch.table.run.referee, type("Scribe", (), {"note": lambda _, *noted: events.append(noted[:2])})())
    watch.play()
    assert events[:52] == [(Event.DEAL, seat) for seat in range(4) for _ in range(13)]
    assert events[52:54] == [(Event.TURN, 0), (Event.DRAW, 0)]


def test_turns_go_round_the_table():
    assert play(IDLE, "7♥ 8♠ J♥ 7♦").movers == [0, 1, 2, 0]


def test_a_hand_size_that_leaves_no_wall_is_refused():
    with pytest.raises(InputError, match="at most 12"):
        GAME.rules({"decks": 1, "jokers": "none"}, 4)


class TestChow:
    def test_seven_and_nine_of_hearts_chow_the_eight_and_then_discard(self):
        game = play([IDLE[0], "7♥ 9♥ 2♣ K♠ J♦"], "8♥", ["1 chow 7♥ 8♥ 9♥", "1 discard K♠"])
        assert game.melds(1) == ["7♥ 8♥ 9♥"]
        assert game.hand(1) == sorted(cards("2♣ J♦"))
        assert len(game.heard(Event.DRAW)) == 1

    def test_only_from_the_previous_seat(self):
        assert play([IDLE[0], IDLE[1], "7♥ 9♥ 2♣ K♠ J♦"], "8♥").asked == []

    def test_each_legion_through_the_card_is_offered(self):
        assert play([IDLE[0], "6♥ 7♥ 9♥ 10♥ K♠"], "8♥").asked == [
            (1, ["chow 6♥ 7♥ 8♥", "chow 7♥ 8♥ 9♥", "chow 8♥ 9♥ 10♥"])
        ]

    def test_a_low_ace_needs_its_rule(self):
        hands = [IDLE[0], "2♠ 3♠ Q♠ K♠ 7♦"]
        assert play(hands, "A♠").asked == [(1, ["chow Q♠ K♠ A♠"])]
        assert play(hands, "A♠", ace_low=True).asked == [(1, ["chow A♠ 2♠ 3♠", "chow Q♠ K♠ A♠"])]

    def test_a_longer_legion_takes_more_cards(self):
        assert play([IDLE[0], "6♥ 7♥ 9♥ K♦ K♠"], "8♥", legion_size=4).asked == [(1, ["chow 6♥ 7♥ 8♥ 9♥"])]


class TestPung:
    def test_from_anyone_in_any_suits_and_play_goes_on_from_the_claimer(self):
        game = play([*IDLE[:2], "8♥ 8♦ 3♣ K♠ J♦", IDLE[2]], "8♣ 7♥", ["2 pung 8♥ 8♦ 8♣"])
        assert game.movers == [0, 2, 3]

    def test_beats_a_chow(self):
        game = play([IDLE[0], "7♣ 9♣ 2♣ K♠ J♦", "8♥ 8♦ 3♣ K♦ J♠"], "8♣", ["1 chow 7♣ 8♣ 9♣", "2 pung 8♥ 8♦ 8♣"])
        assert (game.melds(1), game.melds(2)) == ([], ["8♥ 8♦ 8♣"])

    def test_the_nearest_seat_has_it(self):
        game = play([IDLE[0], "8♠ 8♠ 2♣ K♠ J♦", "8♥ 8♦ 3♣ K♦ 7♠"], "8♣", ["1 pung 8♠ 8♠ 8♣"])
        assert [seat for seat, _ in game.asked] == [1]

    def test_the_claimer_chooses_which_cards_to_use(self):
        (asked,) = play([IDLE[0], "8♥ 8♠ 8♠ K♠ J♦"], "8♣").asked
        assert asked == (1, ["pung 8♥ 8♠ 8♣", "pung 8♠ 8♠ 8♣", "direct_kong 8♥ 8♠ 8♠ 8♣"])

    def test_a_seat_left_with_no_cards_discards_nothing(self):
        game = play(["2♥ 5♠", "8♥ 8♠"], "8♣ 3♦", ["1 pung 8♥ 8♠ 8♣"])
        assert [seat for seat, *_ in game.heard(Event.DISCARD)] == [0, 0]


class TestJokers:
    def test_a_joker_is_never_claimed(self):
        assert play([IDLE[0], "* * 7♥ 8♥ K♠"], "*").asked == []

    def test_a_joker_is_never_used_in_a_claim_a_kong_or_a_fire_attack(self):
        assert play([IDLE[0], "* 8♥ 7♣ K♠ J♦"], "8♣").asked == []
        assert play(["* 8♥ 8♦ 7♥ K♠", IDLE[0]], "8♣").asked == []

    def test_a_joker_is_never_the_ace_that_wins(self):
        assert play(["5♥ 6♥ 7♥ A♠ A♣", IDLE[1]], "*").end is None

    def test_a_joker_may_stand_for_an_ace_in_a_meld(self):
        assert play(["5♥ 6♥ 7♥ A♥ *", IDLE[1]], "A♠", heavenly=False).end == ("capture", 0)

    def test_a_dead_joker_keeps_a_hand_from_forming(self):
        assert play(["5♥ 6♥ 7♥ 8♥ *", IDLE[1]], "A♠", jokers="dead").end is None

    def test_jokers_can_be_left_out_or_added(self):
        assert play(IDLE, jokers="none").table.wall_size == 104 - 15
        assert play(IDLE, jokers_per_deck=3).table.wall_size == 110 - 15


class TestKong:
    def test_direct_then_a_replacement_and_a_discard(self):
        game = play([IDLE[0], "8♥ 8♠ 8♠ K♠ J♦"], "8♣ 3♦", ["1 direct_kong 8♥ 8♠ 8♠ 8♣"])
        assert game.heard(Event.DRAW)[-1] == (1, *cards("3♦"), 1, 0)
        assert game.hand(1) == sorted(cards("K♠ J♦"))

    def test_added_to_a_pung(self):
        game = play([IDLE[0], "8♥ 8♠ 3♦ K♠ J♦"], "8♣ 7♠ 8♦ 7♥", ["1 pung 8♥ 8♠ 8♣", "1 added_kong 8♦"])
        assert game.melds(1) == ["8♥ 8♠ 8♣ 8♦"]

    def test_a_discard_is_never_added_to_an_exposed_meld(self):
        game = play([IDLE[0], "8♥ 8♠ 3♦ K♠ J♦"], "8♣ 8♦", ["1 pung 8♥ 8♠ 8♣"])
        assert len(game.asked) == 1

    def test_concealed_on_any_own_turn(self):
        game = play(["8♥ 8♠ 8♦ K♠ J♦", IDLE[0]], "3♦ 7♠ 8♣ 7♥", ["0 concealed_kong 8♥ 8♠ 8♦ 8♣"])
        assert game.melds(0) == ["8♥ 8♠ 8♦ 8♣"]

    def test_the_replacement_comes_from_the_tail(self):
        table = play(["8♥ 8♠ 8♦ K♠ J♦", IDLE[0]], "8♣ 7♥", ["0 concealed_kong 8♥ 8♠ 8♦ 8♣"]).table
        assert (table.tail, table.wall.places[0]) == (1, *cards("7♥"))


class TestLinkedCamps:
    HANDS = ("2♥ 5♠ 9♦ Q♠ 4♣ 7♣ K♥", "7♥ 9♥ J♠ J♠ J♦ 3♦ K♠")
    MOVES = ("1 chow 7♥ 8♥ 9♥", "1 discard K♠", "1 direct_kong J♠ J♠ J♦ J♣")

    @pytest.mark.parametrize(
        ("card", "melds"),
        [
            ("6♥", ["6♥ 7♥ 8♥ 9♥", "J♠ J♠ J♦ J♣"]),
            ("10♥", ["7♥ 8♥ 9♥ 10♥", "J♠ J♠ J♦ J♣"]),
            ("J♥", ["7♥ 8♥ 9♥", "J♠ J♠ J♦ J♣ J♥"]),
        ],
    )
    def test_the_replacement_may_join_an_exposed_meld(self, card, melds):
        assert play(self.HANDS, f"8♥ J♣ {card}", [*self.MOVES, f"1 link {card}"]).melds(1) == melds

    @pytest.mark.parametrize(("card", "rules"), [("5♥", {}), ("6♦", {}), ("*", {}), ("6♥", {"linked_camps": False})])
    def test_nothing_else_may(self, card, rules):
        assert len(play(self.HANDS, f"8♥ J♣ {card}", self.MOVES, **rules).asked) == 2

    def test_an_ordinary_draw_never_joins_one(self):
        assert len(play(self.HANDS, "8♥ 3♠ 6♥", self.MOVES[:2]).asked) == 1


class TestFireAttack:
    def test_a_named_enemy_takes_a_card_and_keeps_it(self):
        moves = ["0 fire_attack 5♥ 6♥ 7♥", "0 target 3"]
        game = play(["5♥ 6♥ 7♥ K♠ J♦", *IDLE], "8♣", moves, taken="K♠")
        assert game.hand(3) == sorted(cards(f"{IDLE[2]} K♠"))
        assert game.hand(0) == cards("J♦")

    def test_a_partner_cannot_be_named(self):
        with pytest.raises(InputError, match="must return an enemy's seat"):
            play(["5♥ 6♥ 7♥ K♠ J♦", *IDLE], "8♣", ["0 fire_attack 5♥ 6♥ 7♥", "0 target 2"])

    def test_once_a_turn(self):
        hands = ["5♥ 6♥ 7♥ 9♠ 10♠ J♠ 3♦", "2♥ 5♠ 9♦ Q♣ 4♣ 10♣ K♥"]
        assert len(play(hands, "7♣", ["0 fire_attack 5♥ 6♥ 7♥"], taken="3♦").asked) == 1
        assert len(play(hands, "7♣", ["0 fire_attack 5♥ 6♥ 7♥"], taken="3♦", fire_limit=2).asked) == 2

    def test_only_after_drawing(self):
        assert len(play([IDLE[0], "5♥ 6♥ 7♥ 8♠ 8♦"], "8♣", ["1 pung 8♠ 8♦ 8♣"]).asked) == 1

    def test_an_attacker_left_with_no_card_discards_nothing(self):
        game = play(["5♥ 6♥ K♠", "2♠ 9♦ Q♣"], "7♥", ["0 fire_attack 5♥ 6♥ 7♥"], taken="K♠")
        assert game.heard(Event.DISCARD) == []

    def test_the_enemy_may_take_more_cards(self):
        game = play(["5♥ 6♥ 7♥ K♠ J♦", IDLE[0]], "8♣", ["0 fire_attack 5♥ 6♥ 7♥"], taken="K♠ J♦", fire_cards=2)
        assert len(game.hand(1)) == 7


class TestCaptureTheMarshal:
    def test_a_formed_hand_draws_an_enemy_ace(self):
        game = play(["5♥ 6♥ 7♥ 8♥ K♠", IDLE[1]], "9♥ 3♠ A♣", ["0 discard K♠"])
        assert game.end == ("capture", 0)
        assert game.table.formed_turns == 1

    def test_an_ace_of_its_own_colour_does_not_win(self):
        assert play(["5♥ 6♥ 7♥ 8♥ K♠", IDLE[1]], "9♥ 3♠ A♦", ["0 discard K♠"]).end is None

    def test_nor_does_one_thrown_to_a_formed_hand(self):
        assert play(["5♥ 6♥ 7♥ 8♥ K♠", IDLE[1]], "9♥ A♣", ["0 discard K♠"]).end is None

    def test_a_drawn_ace_may_complete_the_hand(self):
        assert play(["5♥ 6♥ 7♥ Q♠ K♠", IDLE[1]], "A♠").end == ("capture", 0)

    def test_so_may_a_replacement(self):
        assert play(["8♥ 8♠ 8♦ Q♠ K♠", IDLE[1]], "8♣ A♠", ["0 concealed_kong 8♥ 8♠ 8♦ 8♣"]).end == ("capture", 0)

    def test_a_punged_ace_wins_before_any_nearer_claim(self):
        game = play([IDLE[0], "A♠ A♠ 3♦ 7♣ J♦", "5♥ 6♥ 7♥ A♥ A♦"], "A♣")
        assert (game.end, game.asked) == (("capture", 2), [])

    def test_a_konged_ace_wins(self):
        game = play(["2♥ 5♠ 9♦ Q♣ 4♣ 10♣", "5♥ 6♥ 7♥ A♠ A♠ A♣"], "A♦", heavenly=False)
        assert (game.end, game.melds(1)) == (("capture", 1), ["A♠ A♠ A♣ A♦"])

    def test_an_ace_already_held_does_not_win(self):
        assert play(["5♥ 6♥ 7♥ A♠ K♠", IDLE[1]], "Q♠").end is None

    def test_nor_does_a_chowed_one(self):
        assert play([IDLE[0], "5♣ 6♣ 7♣ Q♥ K♥"], "A♥", ["1 chow Q♥ K♥ A♥"]).end is None

    def test_nor_one_taken_in_a_fire_attack(self):
        assert play(["5♥ 6♥ 7♥ A♥ J♦", "5♣ 6♣ 7♣ Q♥ K♥"], "2♠", ["0 fire_attack 5♥ 6♥ 7♥"], taken="A♥").end is None


class TestWipeOut:
    def test_four_black_jacks_win_for_red_at_once(self):
        assert play(["J♠ J♠ J♣ 2♥ 7♦", IDLE[1]], "J♣").end == ("wipe_out", 0)

    @pytest.mark.parametrize("fourth", ["J♥", "*"])
    def test_all_four_must_be_natural_enemy_cards(self, fourth):
        assert play(["J♠ J♠ J♣ 2♥ 7♦", IDLE[1]], fourth).end is None

    def test_as_dealt(self):
        assert play([IDLE[0], "J♥ J♥ J♦ J♦ 7♦"]).end == ("wipe_out", 1)

    def test_by_a_direct_kong(self):
        assert play([IDLE[0], "J♥ J♥ J♦ 3♠ 7♦"], "J♦").end == ("wipe_out", 1)

    def test_a_pung_and_a_held_card_count_only_once_they_are_one_meld(self):
        hands, pung = [IDLE[0], "J♥ J♥ 8♣ 3♠ 7♦"], "1 pung J♥ J♥ J♦"
        assert play(hands, "J♦ K♠ J♦", [pung]).end is None
        assert play(hands, "J♦ K♠ J♦", [pung, "1 added_kong J♦"]).end == ("wipe_out", 1)

    def test_by_a_card_taken_in_a_fire_attack(self):
        game = play(["5♥ 6♥ 7♥ J♦ 2♠", "J♥ J♥ J♦ 3♠ 7♦"], "K♣", ["0 fire_attack 5♥ 6♥ 7♥"], taken="J♦")
        assert game.end == ("wipe_out", 1)

    def test_one_deck_allows_two_at_most(self):
        assert "impossible" in GAME.rules({"decks": 1, "wipe_out_size": 3}).notes[0]
        assert play(["J♠ 3♣ 8♥ 2♥ 7♦", IDLE[1]], "J♣", decks=1, wipe_out_size=2).end == ("wipe_out", 0)


class TestHeavenlyHand:
    def test_the_first_formed_hand_in_seat_order_wins_before_any_wipe_out(self):
        game = play(["J♠ J♠ J♣ J♣ 7♦", "5♣ 6♣ 7♣ 8♣ 9♣", "5♥ 6♥ 7♥ 8♥ 9♥"])
        assert (game.end, game.movers) == (("heavenly", 1), [])

    def test_the_dealers_extra_card_does_not_count(self):
        assert play(["5♥ 6♥ 7♥ 8♠ 8♦", IDLE[1]], "8♣").end is None


@pytest.mark.parametrize("way", ["capture", "wipe_out", "heavenly"])
def test_each_way_to_win_can_be_switched_off(way):
    on, off = (tally_of({"hand_size": 7, way: value}, "builder", "builder", games=600) for value in (True, False))
    assert on.total(f"ending.{way}") > 0 == off.total(f"ending.{way}")


@pytest.mark.parametrize("move", ["chow", "pung", "kong", "fire_attack"])
def test_each_way_to_lay_cards_can_be_switched_off(move):
    on, off = (tally_of({move: value}, "random", "random", games=100) for value in (True, False))
    assert on.total(move) > 0 == off.total(move)


@pytest.mark.parametrize(("reshuffles", "turns"), [(0, 56), (1, 112), (3, 224)])
def test_an_empty_wall_is_a_draw_after_the_reshuffles(reshuffles, turns):
    rules = {"capture": False, "wipe_out": False, "heavenly": False, "reshuffles": reshuffles}
    tally = tally_of(rules, *[GAME.interface] * 4, games=4)
    assert (tally.total("draws"), tally.total("length")) == (4, 4 * turns)


def test_as_written_nearly_every_game_is_drawn_and_none_is_a_wipe_out():
    tally = tally_of(GAME.presets["as_written"].rules, "builder", "hunter", games=4000)
    assert tally.total("draws") > 0.97 * tally.games
    assert tally.total("ending.wipe_out") == 0


class TestFactions:
    def test_a_faction_wins_together(self):
        tally = tally_of({}, "builder", "random", "random", "random", games=400)
        assert tally.total("seat_wins.0") == tally.total("seat_wins.2")
        assert tally.total("wins.0") == tally.total("wins.2") > tally.total("winning_hand.2")
        assert tally.total("seat_wins.0") == tally.total("winning_hands.seat_0") + tally.total("winning_hands.seat_2")

    def test_with_three_seats_each_side_is_the_lone_seat_equally_often(self):
        assert match_of({"seats": 3}, "builder", "random").seatings == ((0, 1, 0), (1, 0, 1))

    @pytest.mark.parametrize("seats", [2, 3, 4])
    def test_equal_sides_score_exactly_half(self, seats):
        tally = tally_of({"seats": seats}, "builder", "builder", games=400)
        assert tally.total("points.0") == tally.total("points.1") == 30 * tally.games
