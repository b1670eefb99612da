"""A search tallies only outcomes when its targets need no more, and comes to the same answer."""

from dataclasses import replace

import pytest
import toy_studies as toys
from scripting import match_of

from evenhand.sim.core.columns import without_details
from evenhand.sweeps.execution.runner import Request, Runner
from evenhand.sweeps.execution.store import Store
from evenhand.sweeps.stats.deals import RANGE_DEALS, TUNING_DEALS
from evenhand.sweeps.tune import objective


@pytest.fixture
def searched(monkeypatch):
    """Whether each request for a search's own deals had details."""
    asked, play = [], Runner.play

    def noting(runner, requests):
        asked.extend(one.match.has_details for one in requests if 0 <= one.first_deal - TUNING_DEALS < RANGE_DEALS)
        return play(runner, requests)

    monkeypatch.setattr(Runner, "play", noting)
    return asked


@pytest.mark.slow
def test_the_answer_is_the_one_that_full_tallies_give(toy, no_report, tmp_path, monkeypatch, searched):
    toys.swept(toys.study(challenge=False), tmp_path / "bare")
    assert set(searched) == {False}
    searched.clear()
    monkeypatch.setattr(objective, "is_outcome", lambda column: False)
    toys.swept(toys.study(challenge=False), tmp_path / "full")
    assert set(searched) == {True}
    assert toys.outcome(tmp_path / "bare") == toys.outcome(tmp_path / "full")


def test_stored_details_serve_a_request_for_none_and_not_the_other_way_round(toy):
    whole = match_of("toy", {}, "steady", "random", game=toy)
    bare = replace(whole, has_details=False)
    with Runner(workers=1) as runner, Store(runner, None) as store:
        [first] = store.play([Request(whole, 100)])
        assert store.play([Request(bare, 100)]) == [without_details(first)] and store.games_played == 200
        store.play([Request(bare, 100, 100)])
        assert store.play([Request(whole, 100, 100)])[0].columns == first.columns and store.games_played == 600
