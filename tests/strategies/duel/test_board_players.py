"""The built-in board players, a user's own, and how a card player brings one."""

import pytest
from board_script import DUEL, match_of
from scripting import tally_of, value

from evenhand.sim.core.errors import InputError, PluginError
from evenhand.sweeps.config.players import read_player
from evenhand.sweeps.config.study_file import load_study
from evenhand.sweeps.exploit.best_response import BestResponseSearch, contenders

BOARDS = ("recruit", "recruit_xiangqi", "sixteen_xiangqi")
#: Wakes one piece with its first trick won, and bets too little to wake a second with it.
ONE_PIECE = "threshold:bet=5,board=search,board.favourite={}"


def score(preset, first, second, games=200, **rules):
    match = match_of(preset, (f"counter:board={first}", f"counter:board={second}"), **rules)
    return value(match, tally_of(match, games), "score.0")


@pytest.mark.parametrize("preset", BOARDS)
def test_greedy_beats_random(preset):
    assert score(preset, "greedy", "random") > 0.85


@pytest.mark.parametrize("preset", ["recruit", "sixteen_xiangqi"])
def test_search_beats_greedy(preset):
    assert score(preset, "search", "greedy") > 0.62


def test_a_deeper_search_beats_a_shallower():
    assert score("sixteen_xiangqi", "search,board.depth=3", "search", 100) > 0.62


def test_search_sees_the_threat_to_its_general_that_greedy_misses():
    def lost_generals(name):
        players = f"threshold:board={name}", "threshold:board=greedy"
        match = match_of("sixteen_xiangqi", players, ante=1, rounds=1, hand_size=1, board_turns=12)
        return tally_of(match, 400).total("board_win.1")

    assert lost_generals("search") * 5 < lost_generals("greedy")


def test_one_cannon_wins_on_the_trick_that_wakes_it_and_one_chariot_does_not():
    def first_trick_endings(kind):
        match = match_of("recruit_xiangqi", [ONE_PIECE.format(kind)] * 2, rounds=1, hand_size=1)
        tally = tally_of(match, 100)
        return tally.total("ending.board") / tally.total("had_first_trick_winner")

    assert (first_trick_endings("cannon"), first_trick_endings("chariot")) == (1, 0)


@pytest.mark.parametrize(
    ("preset", "knob"),
    [
        ("recruit", "dormant_worth=0"),
        ("recruit", "forward=100"),
        ("recruit", "depth=1"),
        ("recruit", "width=1"),
        ("recruit_xiangqi", "favourite=horse"),
        ("recruit_xiangqi", "raid=1"),
        ("sixteen_xiangqi", "prisoner_worth=300"),
    ],
)
def test_every_knob_changes_the_games(preset, knob):
    specs = ("counter:board=search", f"counter:board=search,board.{knob}")
    usual, changed = (
        tally_of(match_of(preset, (spec, "counter"), rounds=3), 40).total("fingerprint") for spec in specs
    )
    assert usual != changed


@pytest.mark.parametrize(
    ("spec", "brought"), [("counter", "greedy"), ("random", "random"), ("random:board=search", "search")]
)
def test_a_card_player_brings_a_board_player(spec, brought):
    player = read_player(DUEL, spec)
    assert dict(DUEL.in_full(player, match_of("recruit").rules).parts)["board"].name == brought
    assert DUEL.in_full(player, match_of("ten_number").rules) == player


def test_a_search_for_the_best_response_reaches_every_board_player_and_its_knobs():
    rules, rival = DUEL.presets["recruit"].rules, read_player(DUEL, "counter")
    starts = BestResponseSearch(DUEL, rules, contenders(DUEL, (), DUEL.rules(rules)), [(None, rival)]).starts
    assert {dict(start.parts)["board"].name for start in starts} == {"greedy", "search", "random"}
    assert {"board.forward", "board.depth"} <= {knob for start in starts for knob in start.parameters}


@pytest.mark.parametrize(
    ("spec", "words"), [("counter:board=gredy", "greedy"), ("counter:board.depth=2", "not a knob")]
)
def test_a_mistyped_board_player_is_explained(spec, words):
    with pytest.raises(InputError, match=words):
        read_player(DUEL, spec)


def test_a_users_illegal_move_names_their_board_player(tmp_path):
    source = "import evenhand\n\nclass leaper(evenhand.BoardPlayer):\n    def move(self, view):\n"
    (tmp_path / "mine.py").write_text(source + "        return evenhand.make_move(0, evenhand.point_at(9, 0))\n")
    match = match_of("sixteen_xiangqi", (f"threshold:board={tmp_path}/mine.py:leaper", "threshold"))
    with pytest.raises(PluginError, match=r"leaper.*not a legal move"):
        tally_of(match, 2)


def test_an_open_search_tries_each_named_player_with_each_board_player():
    named = [read_player(DUEL, name) for name in ("cautious", "aggressive:board=random")]
    specs = {start.spec for start in contenders(DUEL, named, match_of("recruit").rules)}
    assert {"cautious:board=search", "aggressive:board=search"} <= specs
    assert len(contenders(DUEL, named[:1], match_of("ten_number").rules)) == len(DUEL.strategies)


def test_a_studys_exploit_target_may_name_a_board_players_knob():
    target = {"metric": "exploit", "players": ["counter"], "max": 0.9, "knobs": ["board.depth"]}
    assert load_study({"game": "duel", "extends": "recruit", "targets": [target]}).targets[0].exploit.knobs == (
        "board.depth",
    )
    with pytest.raises(InputError, match=r"board\.depth"):
        load_study({"game": "duel", "targets": [target]})
