"""Every name, argument, member and key of the release is still there."""

import pytest

import evenhand

from . import surface
from .harness import differences, recorded


@pytest.mark.parametrize("name", recorded("exports"))
def test_an_export_keeps_its_value_signature_or_members(name):
    assert name in evenhand.__all__
    assert differences(recorded("exports")[name], surface.described(getattr(evenhand, name))) == []


def test_plug_ins_are_handed_the_same_members():
    assert differences(recorded("handed"), surface.handed_to_plug_ins()) == []


@pytest.mark.parametrize("game", recorded("games"))
def test_a_game_keeps_its_parameters_presets_knobs_and_metrics(game):
    assert differences(recorded("games")[game], surface.settings_of(game)) == []


@pytest.mark.slow
@pytest.mark.parametrize("name", recorded("results"))
def test_a_result_keeps_its_members_columns_and_keys(name, project):
    assert differences(recorded("results")[name], surface.result_of(surface.CALLS[name]())) == []


def test_bad_input_raises_input_error():
    with pytest.raises(evenhand.InputError, match="chipz"):
        evenhand.play("duel", rules={"chipz": 3}, players=surface.PAIR)


def test_the_comparison_allows_additions_and_nothing_else():
    def old(game, *, seed=1): ...
    def added(game, *, seed=1, extra=None): ...
    def demanding(game, *, extra, seed=1): ...
    def renamed(name, *, seed=1): ...
    def reseeded(game, *, seed=2): ...
    def by_keyword(*, game, seed=1): ...

    assert not differences(surface.signature_of(old), surface.signature_of(added))
    for broken in (demanding, renamed, reseeded, by_keyword):
        assert differences(surface.signature_of(old), surface.signature_of(broken))
    for broken in ({"a": [{"b": "1"}]}, {"a": [{}]}, {"a": []}, {"a": None}):
        assert differences(surface.shape_of({"a": [{"b": 1}]}), surface.shape_of(broken))
    assert differences(0.5, float("nan"))
