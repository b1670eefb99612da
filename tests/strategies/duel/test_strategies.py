import pytest
from duel_script import match_of, measured
from scripting import tally_of

from evenhand.sim.games.duel.presets import PRESETS

YARDSTICK = ("threshold:double_from=8,surrender_upto=2", "threshold:double_from=6,surrender_upto=3")
CARD_PRESETS = [name for name, preset in PRESETS.items() if "board" not in preset.rules]
SMUGGLING = {"mode": "ten_number", "economy": "smuggling"}


@pytest.mark.slow
def test_the_yardstick_agrees_with_the_c_loop():
    """The figures are those that benchmarks/ten_number.c prints for four million games."""
    rules = {"mode": "ten_number", "monster_rank": 7}
    for metric, expected in {"win_rate.0": 0.6429, "draw_rate": 0.0416, "length": 36.964}.items():
        result = measured(rules, *YARDSTICK, metric=metric, games=60_000)
        assert abs(result.value - expected) < 1.5 * result.half_width


@pytest.mark.parametrize("preset", CARD_PRESETS)
@pytest.mark.parametrize("opponent", ["random", "threshold:double_from=8,surrender_upto=2,bet=8,bet_from=7"])
def test_the_counter_clearly_beats_the_simple_players(preset, opponent):
    assert measured(PRESETS[preset].rules, "counter", opponent, games=600).low > 0.55


def test_threshold_treats_an_unseen_card_as_no_reason_to_act():
    players = ["threshold:double_from=0,surrender_upto=99"] * 2
    tally = tally_of(match_of({"mode": "blind"}, *players), 100)
    assert tally.total("offer") == tally.total("surrender") == 0


def test_a_heavier_monster_penalty_changes_what_players_do_and_who_wins():
    def under(penalty, metric):
        rules = {"mode": "ten_number", "monster_rank": 7, "monster_win_penalty": penalty}
        return measured(rules, "cautious", "threshold", metric=metric)

    assert under(300, "per_game.monster_win.0").high < under(0, "per_game.monster_win.0").low / 2
    assert under(300, "score.0").low > under(0, "score.0").high


def test_the_smuggler_stays_under_the_alarm_and_a_low_alarm_costs_it_the_game():
    def under(threshold, metric):
        return measured(SMUGGLING | {"alarm_threshold": threshold}, "smuggler", "alarmist", metric=metric)

    assert under(20, "per_game.alarm.0").high < 0.2 < under(20, "per_game.alarm.1").low
    assert under(3, "score.0").high < under(20, "score.0").low


def test_equivalent_penalties_make_the_same_games_even_for_thinking_players():
    rules = {"mode": "blind_ten_number", "monster_rank": 7, "max_doubles": 0}
    matches = [match_of(rules | {"monster_win_penalty": percent}, "counter", "bluffer") for percent in (51, 100, 50)]
    low, whole, half = (tally_of(match, 400) for match in matches)
    assert low == whole != half
    game, checked = matches[0].game, matches[0].rules
    assert game.simplest(checked, "monster_win_penalty") == 100
    assert game.at_the_table(checked, "monster_win_penalty").en == "2 chips of a 2-chip stake"


def test_percentages_that_differ_on_a_doubled_stake_are_not_folded():
    match = match_of({"monster_rank": 7, "monster_win_penalty": 51}, "random", "random")
    assert match.game.simplest(match.rules, "monster_win_penalty") == 75
