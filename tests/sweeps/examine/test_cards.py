"""What each card is worth, in games where the answer is known."""

import json
import math
from dataclasses import replace

import plotly.graph_objects as go
import pytest
from places import EXAMPLES
from planted import written
from scripting import match_of, tally_of

import evenhand
from evenhand.reports.pages.study import study_document
from evenhand.reports.render.html import to_html
from evenhand.reports.render.plots import plotly_figure
from evenhand.reports.sections.cards import cards_section
from evenhand.sweeps.examine.probe import examined
from evenhand.sweeps.results.cards import figures_of
from evenhand.sweeps.results.folder import Results
from evenhand.sweeps.stats.measures import Played

KUHN = EXAMPLES / "games/kuhn.py"
NEVER_YIELDS = "random:without=surrender+offer_double"


def played(match, games):
    match = examined(replace(match, is_fixed=True), "cards")
    return Played(match, tally_of(match, games))


def planted(folder, body, games, before=""):
    """The figures that a report would list, by metric."""
    match = match_of(written(folder, body, before)[0], {}, "random", "random")
    one = played(replace(match, game=match.game.interpreted()), games)
    return {row.metric: row.measured for row in figures_of({"before": one}, ("random", "random"))}


def is_near(found, exact, within):
    """Whether the estimate is as close as its interval says, and that interval is narrow enough to mean something."""
    return abs(found.value - exact) <= 2 * found.half_width < within


@pytest.mark.parametrize("bet", [1, 4])
def test_kuhns_cards_are_worth_the_mean_stake_at_a_showdown(bet):
    # Random players check it down a quarter of the time, and call a bet in three games of eight.
    stake = 1 / 4 + 3 / 8 * (1 + bet)
    one = played(match_of(KUHN, {"bet": bet}, "random", "random"), 20_000)
    for card, exact in ((1, -stake), (2, 0), (3, stake)):
        assert is_near(one[f"card_worth.{card}"].interval(), exact, 0.1 * stake)
    assert math.isnan(one["card_worth.4"].value)


def test_intervals_cover_and_an_unchanged_card_is_not_said_to_move():
    seeds = [played(match_of(KUHN, {}, "random", "random", seed=seed), 300) for seed in range(60)]
    covered = [(found := one["card_worth.3"].interval()).low <= 1 <= found.high for one in seeds]
    assert sum(covered) >= 52
    rows = figures_of({str(number): one for number, one in enumerate(seeds)}, ("random", "random"))
    assert len(rows) == 180
    assert not any(row.is_finding for row in rows)


def test_the_figures_do_not_depend_on_how_the_deals_are_divided():
    match = examined(match_of("duel", {}, "threshold", "random"), "cards")
    (playable,) = match.game.prepare([match], 0)
    assert playable.play(0, 1500) == playable.play(0, 131) + playable.play(131, 1369)


def test_neither_a_seats_advantage_nor_the_cards_of_a_longer_game_are_put_down_to_a_card(tmp_path):
    body = """
        coins = private(int)
        tool = private(Tool)
        spoils = private(Pile[Tool])
        goes = decision(bool)

        def play(self, table):
            drawn = table.deck((Tool.ROPE, Tool.LAMP, Tool.KEY)).draw()
            self.coins[1] = 1
            self.tool[0] = drawn
            table.ask(0, self.goes)
            if self.tool[0] != Tool.KEY and table.roll(10) > 1:
                return table.win(1)
            table.deck((Tool.ROPE,), copies=3).deal(self.spoils[0], 3)
            table.ask(0, self.goes)
            return table.win(0)
    """
    found = planted(tmp_path, body, 1000, 'Tool = Names("Tool", "ROPE LAMP KEY")')
    exact = {"card_worth.rope": -0.3, "card_worth.lamp": -0.3, "card_worth.key": 0.6}
    assert found.keys() == exact.keys()
    assert all(is_near(found[name], worth, 0.12) for name, worth in exact.items())


def test_cards_that_are_picked_or_always_held_get_no_figure(tmp_path):
    body = """
        hand = private(Pile)
        market = public(Pile)
        takes = decision(int)

        def play(self, table):
            deck = table.deck(3, copies=2)
            deck.deal(self.market, 3)
            self.hand[0].fill(1)
            table.deck((9,)).deal(self.hand[1])
            card = table.ask(0, self.takes, self.market)
            deck.deal(self.market)
            self.market.move(card, self.hand[0])
            return table.win(0 if card == 3 else 1)
    """
    assert planted(tmp_path, body, 60) == {}


def test_a_single_card_is_listed_only_where_it_differs_from_its_rank(tmp_path):
    body = """
        hand = private(Pile[PlayingCard])
        goes = decision(bool)

        def play(self, table):
            table.deck(playing_cards(QUEEN, KING, suits=2)).deal(self.hand[0])
            table.ask(0, self.goes)
            is_queen = rank_of(self.hand[0].top) == QUEEN
            table.award(0, (8 if suit_of(self.hand[0].top) == Suit.HEARTS else -8) * is_queen)
    """
    found = planted(tmp_path, body, 600)
    exact = {"queen": 0, "king": 0, "hearts": 4, "spades": -4, "queen_of_hearts": 8, "queen_of_spades": -8}
    assert list(found) == [f"card_worth.{key}" for key in exact]
    assert all(is_near(found[f"card_worth.{key}"], worth, 3) for key, worth in exact.items())


def test_a_tie_is_no_win_and_a_monster_pays_for_the_tricks_that_it_wins():
    rules = {"mode": "ten_number", "chips": 1000, "monster_rank": 7, "monster_win_penalty": 100}
    one = played(match_of("duel", rules, NEVER_YIELDS, NEVER_YIELDS), 1000)
    for rank in (2, 7, 8, 10):
        assert is_near(one[f"trick_win_rate.{rank}"].interval(), (rank - 1) / 10, 0.04)
    assert one["trick_win_rate.1"].value == 0
    assert one["trick_chips.7"].interval().high < 0 < one["trick_chips.8"].interval().low
    totals = [sum(one.tally.total(f"cards.{name}.{rank}") for rank in range(1, 11)) for name in ("played", "chips")]
    assert totals == [2 * one.tally.total("length"), 0]


def test_a_surrender_wins_the_trick_for_the_other_card():
    one = played(match_of("duel", {"chips": 1000}, "random", "random"), 200)
    won = sum(one.tally.total(f"cards.won.{rank}") for rank in range(1, 14))
    assert one.tally.total("cards.won.1") > 0
    assert won == one.tally.total("length") - one.tally.total("tie")


def test_marshal_counts_each_seats_hand_as_it_is_dealt():
    one = played(match_of("marshal", {}, "eager", "eager"), 50)
    ranks = [group.key for group in one.match.game.cards(one.match.rules) if group.grouping == "rank"]
    hands = one.match.rules.seats * one.match.rules.number("hand_size")
    assert sum(one.tally.total(f"cards.dealt.{key}") for key in ranks) == 2 * 50 * hands


def test_a_comparison_says_which_cards_rose_and_fell(tmp_path):
    variants = ["reversal_rank=8", "same: rounds=8"]
    options = {"players": ["threshold", "threshold"], "games": 2000, "workers": 1, "out": tmp_path}
    result = evenhand.compare("duel", rules={"mode": "ten_number", "rounds": 8}, variants=variants, **options)
    eights = {row["variant"]: row for row in result.to_dict()["cards"] if row["metric"] == "trick_win_rate.8"}
    assert [row["measured"]["value"] for row in eights.values()] == pytest.approx([0.7, 0.2, 0.7], abs=0.03)
    assert [row["is_finding"] for row in eights.values()] == [False, True, False]
    [finding] = [one for one in result.summary["findings"] if one["anchor"] == "cards"]
    assert finding["headline"]["en"] == "The 8 is much weaker under “reversal_rank=8”"
    stored = Results.load(tmp_path)
    assert stored.summary.to_dict()["cards"] == json.loads(json.dumps(result.summary["cards"]))
    for text in (str(result), to_html(study_document(stored.reader()), "en")):
        assert finding["detail"]["en"] in text
        assert "It falls for the 8, " in text
        assert "figures change clearly under “same”" in text
    drawn = [block.plot for block in cards_section(stored.reader()).blocks if hasattr(block, "plot")]
    assert {len(go.Figure(plotly_figure(plot, "en")).data) for plot in drawn} == {3}


def test_a_game_without_cards_says_so_and_plays_no_game_for_them(toy, tmp_path):
    result = evenhand.sweep({"game": "toy", "games": 100, "players": {"ann": "steady"}}, workers=1, out=tmp_path)
    [line] = cards_section(result._results().reader()).blocks
    assert line.lines[0].startswith("No cards are dealt")
    assert result.summary["cards"] == []
