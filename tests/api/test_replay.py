import json
import shlex

import pytest

import evenhand
from evenhand import cli
from evenhand.sim.core.errors import EvenhandError, InputError
from evenhand.sweeps.config.match_config import read_match

MATCH = {
    "rules": {"pushing": True, "turns": 4, "sides": 20},
    "players": ["steady:push_percent=20", "random"],
    "seed": 3,
}
pytestmark = pytest.mark.usefixtures("toy")


@pytest.fixture
def game(toy):
    """Game `index` played alone, by the path that tells it."""
    match = read_match(game="toy", **MATCH)
    return lambda index: toy.watch(match, index).play()


@pytest.mark.parametrize("first", [0, 131])
@pytest.mark.parametrize(
    ("where", "holds"),
    [
        (["ending=level"], lambda total: total("draws")),
        (["Winner = Draw", "push"], lambda total: total("draws") and total("push")),
        (["push>=3"], lambda total: total("push") >= 3),
        (["per_turn.push＞0.25", "winner=1"], lambda total: total("push") > 1 and total("wins.1")),
        (["winning-seat!=0", "push.0=2", "length=4"], lambda total: not total("seat_wins.0") and total("push.0") == 2),
    ],
)
def test_where_finds_the_first_game_that_matches(game, where, holds, first):
    found = evenhand.replay("toy", **MATCH, where=where, index=first).index
    assert [index for index in range(first, found + 1) if holds(game(index).total)] == [found]


def test_the_command_that_it_prints_tells_the_same_game(capsys):
    told = evenhand.replay("toy", **MATCH, where="ending=level")
    assert cli.main(shlex.split(told.command)[1:]) == 0
    assert capsys.readouterr().out == f"{told}\n"
    assert cli.main([*shlex.split(told.command)[1:-2], "--where", "ending=level", "--json"]) == 0
    out, err = capsys.readouterr()
    assert json.loads(out) == told.to_dict() and told.command in err


def test_a_search_stops_at_its_limit_and_says_which_condition_failed():
    found = evenhand.replay("toy", **MATCH, where="push=4").index
    assert evenhand.replay("toy", **MATCH, where="push=4", games=found + 1).index == found
    with pytest.raises(EvenhandError, match=f"`length=4` in {found:,}, `push=4` in 0"):
        evenhand.replay("toy", **MATCH, where=["length=4", "push=4"], games=found)


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("lenght>3", "Did you mean `length`"),
        ("ending=levle", "Did you mean `level`"),
        ("ending>1", "takes = or !="),
        ("winner=2", "Choose from: 0, 1, draw"),
        ("length", "in quotes"),
        ("length>long", "not a number"),
        ("length>5%", "not a percentage"),
        ("3<length<9", "one condition"),
        ("push>0", "rule that is off"),
    ],
)
def test_a_bad_condition_is_explained(where, message):
    with pytest.raises(InputError, match=message):
        evenhand.replay("toy", players=MATCH["players"], where=[where])
