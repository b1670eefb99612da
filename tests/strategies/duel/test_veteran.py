"""The veteran, and each habit that it is meant to have."""

import pytest
from duel_script import ScriptedDuel, in_slot_order, match_of, measured
from scripting import Puppet, tally_of

from evenhand.sim.core.decisions import ANY
from evenhand.sim.games.duel.codes import Chance
from evenhand.sim.games.duel.presets import PRESETS
from evenhand.strategies.duel.game import GAME

MONSTERS = PRESETS["monsters"].rules
SMUGGLING = {"economy": "smuggling", "alarm_threshold": 5}
CARD_PRESETS = [name for name, preset in PRESETS.items() if "board" not in preset.rules]

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("rules", [{"mode": "basic"}, {"mode": "ten_number"}, MONSTERS, SMUGGLING])
def test_it_clearly_beats_the_counter(rules):
    assert measured(rules, "veteran", "counter").low > 0.6


@pytest.mark.parametrize("preset", CARD_PRESETS)
def test_it_plays_every_preset_and_is_nowhere_much_worse_than_the_counter(preset):
    assert measured(PRESETS[preset].rules, "veteran", "counter", games=600).high > 0.5


@pytest.mark.parametrize(
    ("rules", "twin"),
    [
        pytest.param({"mode": "ten_number"}, "greed=100", id="varies its picks"),
        pytest.param(MONSTERS, "monster_liking=1000,spreading=0", id="spreads its monsters"),
        pytest.param(SMUGGLING, "haste=100", id="sizes its bets"),
    ],
)
def test_it_beats_a_twin_without_one_of_its_habits(rules, twin):
    assert measured(rules, "veteran", f"veteran:{twin}", games=2000).low > 0.5


def count(event, rules, player):
    return tally_of(match_of(rules, player, "counter"), 500).total(f"{event}.0")


def opens_by_surrendering(player, chips):
    """With a middling card, three tricks from the end."""
    match = match_of({"mode": "ten_number", "rounds": 1, "hand_size": 3}, player, "counter")
    duel = ScriptedDuel(match, {(Chance.CARD, 0): [5, 1, 2], (Chance.CARD, 1): [6, 1, 2]})
    duel.starting_purses = chips
    quiet = {"pick": ANY, "offer_double": False, "surrender": False}
    puppets = [Puppet(script, in_slot_order) for script in (quiet | {"surrender": [None, False, False]}, quiet)]
    return duel.play(*zip(duel.table.players, puppets, strict=False)).count("surrender.0") == 1


def test_it_gives_up_a_chip_to_keep_a_safe_lead_and_gambles_when_behind():
    ahead, behind = (20, 12), (12, 20)
    assert opens_by_surrendering("veteran", ahead) and not opens_by_surrendering("veteran", behind)
    assert opens_by_surrendering("counter", ahead) == opens_by_surrendering("counter", behind)


def test_it_bluffs_with_doubles_and_with_alarms():
    assert count("offer", {}, "veteran") > 1.2 * count("offer", {}, "veteran:bluff=0")
    assert count("alarm", SMUGGLING, "veteran") > 1.05 * count("alarm", SMUGGLING, "veteran:alarm_bluff=0")


def test_a_call_that_names_no_players_keeps_the_released_ones():
    assert GAME.usual_players == ("counter", "cautious", "aggressive", "bluffer")
