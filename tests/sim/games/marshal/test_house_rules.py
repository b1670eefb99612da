import pytest
from marshal_script import GAME, cards, match_of, play, tally_of
from places import ROOT

from evenhand.sim.core.errors import PluginError
from evenhand.sweeps.config.games import load_game

KEEP_A_PAIR = str(ROOT / "examples" / "keep_a_pair.py")
IDLE = ("2♥ 5♠ 9♦ Q♣ 4♣", "2♠ 6♦ 9♣ Q♦ 4♦")
RULES = """\
from evenhand import *


class silent(MarshalRule):
    pass


class juggle(MarshalRule):
    trick = parameter(0)

    def deal(self, deal):
        if self.trick == 0:
            deal.hands[1].add(deal.wall.remove(card_of(ACE, Suit.HEARTS)))
        elif self.trick == 1:
            deal.hands[0].pop()
        else:
            deal.hands[0].add(JOKER)


class free_chow(MarshalRule):
    def allows(self, view, offer, allowed):
        return offer.kind == MeldKind.CHOW


class three_melds(MarshalRule):
    melds_to_win = parameter(3, low=0)
    verdict = parameter(4)
    looks: int

    def wins(self, view, card, ending):
        self.looks += 1
        if self.looks == 1 and card != NO_CARD:
            return 99
        if len(view.melds(view.seat)) >= self.melds_to_win:
            return self.verdict
        return NO_WIN
"""


@pytest.fixture(scope="module")
def house(tmp_path_factory):
    path = tmp_path_factory.mktemp("house") / "rules.py"
    path.write_text(RULES, encoding="utf-8")
    return lambda *names: load_game("marshal", [f"{path}:{name}" for name in names])


@pytest.fixture(scope="module")
def with_pair():
    return load_game("marshal", [KEEP_A_PAIR])


def test_a_rule_that_says_nothing_changes_no_game(house):
    plain, ruled = (tally_of({"seats": 4}, "builder", "random", game=game) for game in (GAME, house("silent")))
    assert plain == ruled


class TestKeepAPair:
    HANDS = ("5♥ 6♥ 7♥ 9♠ K♠", IDLE[0])

    def test_a_hand_with_a_pair_captures_the_marshal(self, with_pair):
        script = (self.HANDS, "9♣ 3♦ A♠", ["0 discard K♠"])
        assert play(*script).end is None
        assert play(*script, game=with_pair).end == ("capture", 0)
        assert play(*script, game=with_pair, lowest_pair=10).end is None

    def test_two_pairs_are_one_too_many(self, with_pair):
        assert play(["9♥ 9♠ 4♦ 4♠", "2♥ 5♠ 7♦ Q♣"], "A♠", game=with_pair).end is None

    def test_the_winning_ace_may_complete_the_pair(self, with_pair):
        assert play(["5♥ 6♥ 7♥ A♥", "2♥ 5♠ 7♦ Q♣"], "A♠", game=with_pair).end == ("capture", 0)

    def test_it_makes_captures_commoner_and_counts_itself(self, with_pair):
        plain, ruled = (tally_of({"seats": 4}, "builder", "builder", game=game) for game in (GAME, with_pair))
        assert ruled.total("ending.capture") > 1.1 * plain.total("ending.capture")
        assert ruled.total("pair_allowed") > 0
        assert "per_game.pair_allowed" in match_of({}, "builder", "builder", game=with_pair).metrics

    def test_a_replay_shows_it_firing_but_not_to_other_seats(self, with_pair):
        match = match_of({}, "builder", "builder", game=with_pair)
        fired = "House rule, for Seat 0 (red): pairs allowed +1."
        index = next(index for index in range(20) if fired in str(with_pair.tell(match, index)))
        assert fired in str(with_pair.tell(match, index, seat=0))
        assert fired not in str(with_pair.tell(match, index, seat=1))


class TestTheDeal:
    def test_a_rule_may_move_cards(self, house):
        game = play(IDLE, game=house("juggle"))
        assert game.hand(1) == sorted(cards(f"{IDLE[1]} A♥"))
        assert game.table.wall_size == 108 - 11

    @pytest.mark.parametrize(("trick", "fault"), [(1, "lost cards, 1 in all"), (2, "created a card")])
    def test_losing_or_creating_one_is_an_error_with_the_file_and_line(self, house, trick, fault):
        with pytest.raises(PluginError, match=rf"rules.py, line 11\) {fault}"):
            tally_of({"trick": trick}, "random", "random", game=house("juggle"))

    def test_so_is_adding_a_card_that_was_not_found(self, house):
        with pytest.raises(PluginError, match="added -1, which is no card"):
            play(["A♥ A♥ 9♦ Q♣ 4♣", IDLE[1]], game=house("juggle"))


def test_a_rule_may_allow_claims_and_forbid_them(house):
    hands = [IDLE[0], "8♠ 8♦ 2♣ K♠ J♦", "7♥ 9♥ 2♦ K♦ J♠"]
    assert play(hands, "8♥").asked == [(1, ["pung 8♠ 8♦ 8♥"])]
    assert play(hands, "8♥", game=house("free_chow")).asked == [(2, ["chow 7♥ 8♥ 9♥"])]


class TestWhatWins:
    def test_a_new_way_to_win_claims_the_discard_unasked(self, house):
        game = play([IDLE[0], "7♥ 9♥ 2♦ K♦ J♠"], "8♥", game=house("three_melds"), melds_to_win=1)
        assert (game.end, game.asked, game.melds(1)) == (("house_rule", 1), [], ["7♥ 8♥ 9♥"])

    def test_a_claim_that_was_only_tried_leaves_no_trace(self, house):
        game = play([IDLE[0], "7♥ 9♥ 2♦ K♦ J♠"], "8♥", game=house("three_melds"))
        assert (game.hand(1), game.melds(1)) == (sorted(cards("7♥ 9♥ 2♦ K♦ J♠")), [])

    def test_a_built_in_win_may_be_refused_and_the_new_ending_is_a_metric(self, house):
        game = house("three_melds")
        tally = tally_of({}, "eager", "eager", game=game, games=200)
        assert tally.total("ending.house_rule") + tally.total("ending.wall") == 200 > tally.total("ending.wall")
        assert "ending.house_rule" in match_of({}, "eager", "eager", game=game).metrics
        assert "ending.house_rule" not in match_of({}, "eager", "eager").metrics

    def test_an_unknown_ending_is_an_error(self, house):
        with pytest.raises(PluginError, match="answered 7, but `wins` must return"):
            tally_of({"verdict": 7, "melds_to_win": 0}, "random", "random", game=house("three_melds"))


def test_rules_work_together(house):
    hands = [IDLE[0], IDLE[1], "7♥ 9♥ 2♦ K♦ J♠"]
    assert play(hands, "8♥", game=house("free_chow", "three_melds"), melds_to_win=1).end == ("house_rule", 2)


@pytest.mark.slow
def test_a_strategy_that_answers_illegally_is_named_with_the_game_to_replay(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text(
        "import evenhand\n\nclass cheat(evenhand.MarshalStrategy):\n"
        "    def discard(self, view):\n        return 1000\n\n"
        "class grabber(evenhand.MarshalBuilder):\n    def claim(self, view):\n        return len(view.offers)\n"
    )
    with pytest.raises(PluginError, match=r"(?s)answered 1000, but `discard` must return a card.*--index 0"):
        tally_of({}, f"{path}:cheat", "random")
    with pytest.raises(PluginError, match="`claim` must return an index"):
        tally_of({}, f"{path}:grabber", "random")


def test_a_strategy_cannot_read_past_the_cards_of_an_offer(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text(
        "import evenhand\n\nclass peek(evenhand.MarshalStrategy):\n"
        "    def claim(self, view):\n        return view.offers[0]._places[5]\n"
    )
    with pytest.raises(PluginError, match="belongs to the engine"):
        tally_of({}, f"{path}:peek", "random")
