import pytest

from evenhand.sim.parameters import knob
from evenhand.strategies.players import read_player
from evenhand.sweeps.analysis.fit import Search, best_replies, contenders
from evenhand.sweeps.analysis.knobs import ladder
from evenhand.sweeps.running.runner import Runner

PEAKED = """
from evenhand import knob
from toy_game import ToyStrategy

class peaked(ToyStrategy):
    aim: int = knob(10, high=100)
    nerve: int = knob(0, high=100)
    idle: int = knob(3, high=9)

    def skill(self, view):
        return max(0, 60 - abs(self.aim - 65) - abs(self.nerve - 30) // 2)
"""


def replies(*searches):
    with Runner(workers=1) as runner:
        return best_replies(runner, searches), runner.games_played


def open_search(toy, rules, **options):
    return Search(toy, rules, contenders(toy), [(None, read_player(toy, "steady:edge=990"))], trials=20, **options)


@pytest.mark.parametrize(("cost", "pushes"), [(0, 100), (40, 0)])
def test_the_best_reply_follows_the_rules(toy, cost, pushes):
    [reply], _ = replies(open_search(toy, {"pushing": True, "push_gain": 20, "push_cost": cost}))
    assert reply.player.settings == {"edge": 1000, "push_percent": pushes}


def test_a_peak_between_the_extremes_is_found_and_idle_knobs_are_left_alone(toy, tmp_path):
    (tmp_path / "mine.py").write_text(PEAKED)
    start = read_player(toy, "mine.py:peaked", tmp_path)
    search = Search(toy, {}, [start], [(read_player(toy, "steady:edge=50"), None)], trials=80)
    [reply], games = replies(search)
    knobs = dict(reply.player.knobs)
    assert abs(knobs["aim"] - 65) <= 5 and abs(knobs["nerve"] - 30) <= 10 and "idle" not in knobs
    assert games <= search.most_games


def test_a_search_finds_the_same_alone_as_among_others(toy):
    first, second = open_search(toy, {"pushing": True}, seed=3), open_search(toy, {"turns": 3}, seed=4)
    both, _ = replies(first, second)
    alone = [replies(search)[0][0] for search in (first, second)]
    assert [(r.player, r.score.value) for r in both] == [(r.player, r.score.value) for r in alone]


def test_a_player_with_no_knobs_is_its_own_best_reply(toy):
    random = read_player(toy, "random")
    [reply], _ = replies(Search(toy, {}, [random], [(None, random)]))
    assert (reply.player, reply.score.value) == (random, 0.5)


def test_ladders_reach_both_ends_and_hold_the_current_value():
    steps = ladder(knob(7, low=2, high=900), 33)
    assert (steps[0], steps[-1]) == (2, 900) and {3, 20, 33} <= set(steps) and len(steps) < 50
    assert ladder(knob(20), 20)[-1] == 100
    assert ladder(knob(0.5), 0.5)[:2] == (0.0, 0.125)
    assert ladder(knob(False), False) == (False, True)


def test_only_the_named_knobs_move(toy):
    search = Search(
        toy, {"pushing": True}, [steady := read_player(toy, "steady")], [(None, steady)], knobs=["push_percent"]
    )
    assert replies(search)[0][0].player.spec == "steady:push_percent=100"
