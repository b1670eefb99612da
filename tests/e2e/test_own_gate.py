"""Evenhand's own gate stays complete. `make check` plays it."""

import yaml
from places import ROOT

from evenhand.sweeps.config.games import GAME_MODULES, load_game
from evenhand.sweeps.gate.checking import baseline_for
from evenhand.sweeps.gate.scenarios import load_gate


def test_every_preset_has_a_scenario_with_a_baseline():
    gate = load_gate(ROOT / "balance.toml")
    presets = {(name, preset) for name in GAME_MODULES for preset in load_game(name).presets}
    assert presets - {(one.inputs.game, one.inputs.preset) for one in gate.scenarios} == set()
    assert {name: record.inputs for name, record in baseline_for(gate).items()} == {
        one.name: one.inputs for one in gate.scenarios
    }


def test_the_workflow_runs_it():
    workflow = yaml.safe_load((ROOT / ".github/workflows/balance.yml").read_text("utf-8"))
    assert any("evenhand check" in step.get("run", "") for step in workflow["jobs"]["balance"]["steps"])
