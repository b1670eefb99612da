"""Which build a job gets, and the work that it is spared. Paces are made up, so that no test depends on a clock."""

import subprocess
from dataclasses import replace

import pytest
from places import ROOT
from scripting import match_of

from evenhand.sim.backends import engine_game, packed_match
from evenhand.sim.backends.llvm import cache, helpers, program
from evenhand.sim.backends.llvm.units import Order
from evenhand.sim.core.columns import without_details
from evenhand.sweeps.config.games import load_game
from evenhand.sweeps.examine.probe import examined

LINKING = 1.0


@pytest.fixture
def paced(toy, monkeypatch):
    """Gives the switches fixed in the build for a job, or None for the general one. It starts with no build at hand."""
    game = replace(toy)
    monkeypatch.setattr(program, "holds", lambda name: False)
    monkeypatch.setattr(program.Program, "seconds_to_link", LINKING)

    def fixed(games, seconds_a_game, **changes):
        monkeypatch.setattr(engine_game.EngineGame, "_pace", lambda *_: seconds_a_game)
        match = replace(match_of("toy", {}, "steady", "random", game=game), **changes)
        return game.prepare([match], games)[0].program.fixed

    return fixed


def test_a_few_slow_games_get_the_fast_build(paced):
    assert paced(2_000, 1e-3)


def test_many_quick_games_do_not_wait_for_it(paced):
    assert not paced(5_000_000, 1e-7)


def test_small_jobs_get_it_once_they_have_lost_the_time_to_link_it(paced):
    assert [bool(paced(1_000, 5e-4)) for _ in range(4)] == [False, False, True, True]


def test_a_fast_build_in_the_cache_serves_any_job_but_the_smallest(paced, monkeypatch):
    monkeypatch.setattr(program, "holds", lambda name: True)
    assert not paced(10, 1e-7)
    assert paced(1_000, 1e-7)


def test_only_a_long_search_links_a_second_build_without_details(paced):
    whole = paced(2_000, 1e-3)
    assert paced(2_000, 1e-3, has_details=False) == whole
    assert set(paced(20_000, 1e-3, has_details=False)) - set(whole) == {("details", 0)}
    assert paced(20_000, 1e-3) == whole


def test_a_build_for_examined_games_alone_is_not_taken_for_plain_ones(toy):
    game = replace(toy)
    match = match_of("toy", {}, "steady", "random", game=game)
    [recorded] = game.prepare([examined(match, "rounds")], 10**9)
    assert game.prepare([match], 0)[0].play(0, 20).total("fingerprint") == recorded.play(0, 20).total("fingerprint")


def test_a_build_that_one_run_linked_is_found_by_the_next(toy):
    match = match_of("toy", {}, "pusher", "random", game=toy)
    [linked] = replace(toy).prepare([match], 10**9)
    linked.play(0, 0)
    assert replace(toy).prepare([match], 300)[0].program == linked.program


def test_timing_a_job_leaves_a_players_mistake_for_the_job_to_report(tmp_path):
    (tmp_path / "bad.py").write_text(
        "import evenhand\nclass Bad(evenhand.DuelStrategy):\n    def choose_card(self, view):\n        return 99\n"
    )
    match = match_of("duel", {}, f"{tmp_path / 'bad.py'}:Bad", "random")
    [playable] = match.game.prepare([match], 1_000)
    with pytest.raises(engine_game.PluginError, match="99"):
        playable.play(0, 10)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "preset"), [("duel", "monsters"), ("duel", "comeback"), ("duel", "four_players"), ("marshal", "standard")]
)
def test_a_build_without_details_plays_the_same_games(name, preset):
    game = replace(load_game(name))
    match = match_of(name, game.presets[preset].rules, "random", "random", game=game)
    whole = game.prepare([match], 0)[0].play(5, 200)
    [bare] = game.prepare([replace(match, has_details=False)], 10**9)
    assert ("details", 0) in bare.program.fixed
    assert bare.play(5, 200) == without_details(whole)
    assert {"points.0", "length", "fingerprint"} < set(without_details(whole).columns) < set(whole.columns)


@pytest.mark.parametrize(
    ("name", "players", "tables"),
    [
        ("duel", ["counter", "counter"], 1),
        ("duel", ["counter", "counter:bluff=26"], 2),
        ("duel", ["counter", "counter:without=surrender"], 2),
        ("marshal", ["builder"] * 4, 1),
        ("marshal", ["builder", "random"] * 2, 2),
    ],
)
def test_seatings_that_lay_the_same_table_are_played_once(name, players, tables):
    match = match_of(name, {}, *players)
    [packed] = match.game.prepare([match], 0)
    first, *rest = (packed_match.TableInstance(packed, number).play(3, 140) for number in range(len(players)))
    assert packed.play(3, 140) == sum(rest, first)
    assert len(packed._distinct()) == tables


def test_an_examined_mirror_match_is_played_once_too(toy):
    match = examined(match_of("toy", {}, "steady", "steady", game=toy), "rounds")
    assert len(toy.prepare([match], 0)[0]._distinct()) == 1


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("EVENHAND_CACHE", str(tmp_path))
    monkeypatch.setattr("evenhand.sim.backends.llvm.units._units", {})
    monkeypatch.setattr(helpers, "_started", [])
    monkeypatch.setattr(helpers, "usable_cores", lambda: 2)
    cache.folder.cache_clear()
    yield tmp_path
    cache.folder.cache_clear()


def orders():
    duel = load_game("duel")
    return Order(duel.table, duel.entries), Order(duel.strategies["threshold"])


@pytest.mark.slow
def test_a_helper_leaves_its_unit_in_the_cache_and_ends(empty_cache):
    engine, player = orders()
    helpers.hand_out([engine], [player])
    [helper] = helpers._started
    assert helper.wait() == 0
    assert player.is_made and not engine.is_made and len(list(empty_cache.glob("*.object"))) == 1


def test_no_helper_starts_for_a_single_unit_or_on_a_single_core(empty_cache, monkeypatch):
    engine, player = orders()
    helpers.hand_out([], [player])
    monkeypatch.setattr(helpers, "usable_cores", lambda: 1)
    helpers.hand_out([engine], [player])
    assert not helpers._started


def test_a_helper_that_cannot_start_is_done_without(empty_cache, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError

    monkeypatch.setattr(subprocess, "Popen", refuse)
    engine, player = orders()
    helpers.hand_out([engine], [player])
    assert not helpers._started


def test_a_users_code_never_goes_to_a_helper():
    own = load_game(str(ROOT / "examples" / "games" / "kuhn.py"))
    mine = match_of("duel", {}, f"{ROOT / 'examples' / 'strategies.py'}:steady", "random").players[0]
    assert not any(one.can_travel for one in (Order(own.table, own.entries), Order(mine.strategy)))
    assert all(one.can_travel for one in orders())
