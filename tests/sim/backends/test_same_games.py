"""The interpreter and the compiler play the same games, to the last count."""

import pytest
from places import ROOT

from evenhand import InputError
from evenhand.sweeps.config.games import load_game
from evenhand.sweeps.config.players import read_player

pytestmark = pytest.mark.slow
EXAMPLES = ROOT / "examples"
PRESETS = [(name, preset) for name in ("duel", "marshal") for preset in load_game(name).presets]


def tallies(game, rules, specs, deals=2):
    both = []
    for one in (game, game.interpreted()):
        match = one.match(rules, [read_player(one, spec) for spec in specs], seed=5)
        (playable,) = one.prepare([match], 0)
        assert playable.is_interpreted == one.is_interpreted
        both.append(playable.play(3, deals))
    assert both[0].games == deals * len(specs)
    return both


@pytest.mark.parametrize(("name", "preset"), PRESETS)
def test_every_preset(name, preset):
    game = load_game(name)
    compiled, interpreted = tallies(game, game.presets[preset].rules, [game.usual_players[0], "random"])
    assert compiled == interpreted


@pytest.mark.parametrize(
    ("name", "preset"), [("duel", "monsters"), ("duel", "basic_smuggling"), ("marshal", "standard")]
)
def test_every_strategy(name, preset):
    game = load_game(name)
    names = list(game.strategies)
    for pair in zip(names[::2], [*names[1::2], names[0]], strict=False):
        compiled, interpreted = tallies(game, game.presets[preset].rules, pair)
        assert compiled == interpreted, pair


@pytest.mark.parametrize("preset", ["recruit", "recruit_xiangqi", "sixteen_xiangqi"])
def test_every_board_player(preset):
    game = load_game("duel")
    rules = {**game.presets[preset].rules, "rounds": 2}
    compiled, interpreted = tallies(game, rules, ["counter:board=search", "random:board=greedy"], deals=1)
    assert compiled == interpreted
    assert compiled.total("board_move") > 0


def test_every_optional_rule():
    game, tried = load_game("duel"), set()
    for key, declared in game.parameters.items():
        for preset in game.presets.values() if declared.on is not None else ():
            rules = {**preset.rules, key: declared.on, "rounds": 2}
            try:
                if not declared.applies(game.rules(rules)):
                    continue
            except InputError:
                continue
            compiled, interpreted = tallies(game, rules, ["counter", "random"], deals=1)
            assert compiled == interpreted, key
            tried.add(key)
            break
    assert len(tried) > 25


@pytest.mark.parametrize(
    ("name", "files"),
    [("duel", ["carry_over.py", "mouse_beats_elephant.py", "rebate.py"]), ("marshal", ["keep_a_pair.py"])],
)
def test_house_rules(name, files):
    game = load_game(name, files, EXAMPLES)
    compiled, interpreted = tallies(game, {}, [game.usual_players[0], "random"], deals=4)
    assert compiled == interpreted
    assert compiled != tallies(load_game(name), {}, [game.usual_players[0], "random"], deals=4)[0]


def test_a_users_strategy_and_a_barred_decision():
    specs = [f"{EXAMPLES / 'strategies.py'}:steady", "counter:without=surrender"]
    compiled, interpreted = tallies(load_game("duel"), {"mode": "ten_number"}, specs, deals=5)
    assert compiled == interpreted
    assert compiled.total("surrender.1") == 0 < compiled.total("surrender.0")


@pytest.mark.parametrize(
    ("name", "preset"), [("duel", "monsters"), ("duel", "recruit_xiangqi"), ("marshal", "standard")]
)
def test_a_game_is_told_the_same(name, preset):
    stories = []
    for game in (load_game(name), load_game(name).interpreted()):
        match = game.match(game.presets[preset].rules, [read_player(game, game.usual_players[0])] * 2)
        stories.append(game.tell(match, 3))
    assert stories[0] == stories[1]
