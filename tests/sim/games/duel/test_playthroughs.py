"""A recorded, readable game for each rule and preset. After a deliberate change, raise the game's version and run

RECORD=1 pytest tests/duel/test_playthroughs.py
"""

import os
import re
from pathlib import Path

import pytest
from duel_script import match_of
from scripting import tally_of

from evenhand.sim.games.duel.presets import PRESETS
from evenhand.sweeps.config.games import load_game

HERE = Path(__file__).parent
FOLDER = HERE / "playthroughs"
GAME = load_game("duel")
TEN, SMUGGLE, BLIND_TEN = "mode=ten_number", "mode=ten_number economy=smuggling", "mode=blind_ten_number"
#: The other rules of the recording, and a pattern that shows the rule at work. One round is played, unless stated.
RULES = {
    "pin_lit": ("", "lit and pinned"),
    "holder_sees": (BLIND_TEN, "picks the other's hand"),
    "assistants": (BLIND_TEN, "teammate sets"),
    "refusal_surrenders": ("", r"refuses\.\n.*surrenders"),
    "forced_light": ("", "lights card"),
    "one_blind_card": ("", "is a blind card"),
    "rigged_deal": ("", "redeal"),
    "hidden_surrender": ("", "keeps the cards hidden"),
    "fixed_order": ("", "sets the order"),
    "opponents_gift": ("mode=blind", "shows Seat 1 their card"),
    "last_adjustment": ("mode=blind_ordered opponents_gift=true", "swaps cards"),
    "bright_flip": ("mode=blind_ordered", "Bright flip"),
    "late_mercy": ("mode=blind_ordered", "(?s)(?=.*their total)(?=.*their card)"),
    "alternate_placing": ("fixed_order=true", "sets the order"),
    "free_trade": ("mode=blind_ordered", "in trade"),
    "deck_peek": (BLIND_TEN, "pays 3 to see"),
    "imposed_order": (BLIND_TEN, "Seat 1 sets Seat 0's order"),
    "fate_swap": (BLIND_TEN, "Fate swap"),
    "fortune_swap": (f"{BLIND_TEN} rounds=2", "swaps fortunes"),
    "monster_rank": (BLIND_TEN, "(?s)(?=.*collects nothing)(?=.*its own penalty)"),
    "see_through": (f"{BLIND_TEN} monster_rank=7", "is a monster, and takes 2"),
    "look_back": (f"{BLIND_TEN} monster_rank=7", "(?s)clear their monsters.*A cleared monster"),
    "reversal_rank": (TEN, "A reversal"),
    "one_beats_ten": (TEN, "1 beats 10"),
    "self_destruct": (SMUGGLE, "self-destructs"),
    "hurry": (f"{SMUGGLE} rounds=3", "hurries"),
    "no_access": (SMUGGLE, r"vault \?, safe \?"),
}
#: Rules about what is hidden are recorded from a seat.
FROM_SEAT_0 = {"holder_sees", "assistants", "one_blind_card", "hidden_surrender", "alternate_placing", "no_access"}
ENDING_OF = {
    "sudden_death": "an empty vault|a full safe",
    "slow_death": "an empty vault|a full safe",
    "framing": "sets",
}
CARD_PRESETS = {name: preset.rules for name, preset in PRESETS.items() if "board" not in preset.rules}
CASES = [*RULES, *(f"preset_{name}" for name in CARD_PRESETS)]


def case(name):
    if name in RULES:
        others, pattern = RULES[name]
        return {
            "rounds": 1,
            name: GAME.parameters[name].on,
            **dict(rule.split("=") for rule in others.split()),
        }, pattern
    name = name.removeprefix("preset_")
    return {**CARD_PRESETS[name], "rounds": 1}, ENDING_OF.get(name, "wins the comparison")


@pytest.mark.parametrize("name", CASES)
def test_the_recorded_game_is_still_played_and_shows_its_rule(name):
    rules, pattern = case(name)
    match, path = match_of(rules, "counter", "random"), FOLDER / f"{name}.txt"
    seat = 0 if name in FROM_SEAT_0 else None
    command = match.command("replay") + ("" if seat is None else " --seat 0")
    if os.environ.get("RECORD"):
        index = next(i for i in range(500) if re.search(pattern, str(GAME.tell(match, i, seat=seat))))
        path.write_text(f"{command} --index {index}\n\n{GAME.tell(match, index, seat=seat)}\n", encoding="utf-8")
    heading, story = path.read_text(encoding="utf-8").rstrip().split("\n\n", 1)
    assert heading.startswith(command)
    assert str(GAME.tell(match, int(heading.split()[-1]), seat=seat)) == story
    assert re.search(pattern, story)


def declared_rules():
    """Every optional rule, and every choice of mode, economy, ending and board."""
    for key, declared in GAME.parameters.items():
        if declared.on is not None:
            yield key, key
        elif declared.choices:
            yield from ((choice, f"{key}={choice}") for choice in declared.choices if choice != declared.default)


def files(pattern):
    return [*HERE.glob(pattern), *(HERE / "boards").glob(pattern)]


def test_no_rule_lacks_a_playthrough_or_a_test_named_after_it():
    commands = " ".join(path.read_text("utf-8").split("\n")[0] for path in files("playthroughs/*"))
    sources = " ".join(path.read_text("utf-8") for path in files("test_*.py"))
    names = " ".join(re.findall(r"def (test_\w+)", sources))
    assert [name for name, setting in declared_rules() if f"--set {setting}" not in commands] == []
    assert [name for name, _ in declared_rules() if name not in names] == []
    assert {path.stem for path in FOLDER.iterdir()} == set(CASES)


@pytest.mark.parametrize("name", RULES)
def test_each_rule_reports_how_often_it_fired(name):
    rules, _ = case(name)
    on, off = (tally_of(match_of(given, "random", "random"), 200) for given in (rules, rules | {name: 0}))
    assert GAME.counters_of(name)
    assert all(on.total(counter) > off.total(counter) for counter in GAME.counters_of(name))


@pytest.mark.parametrize("name", ["look_back", "late_mercy", "self_destruct", "preset_framing"])
def test_a_story_in_chinese_has_the_same_lines_and_no_english(name):
    match = match_of(case(name)[0], "random", "random")
    for index in range(5):
        english, chinese = (GAME.tell(match, index, lang=lang) for lang in ("en", "zh"))
        assert [len(step.lines) for step in english.steps] == [len(step.lines) for step in chinese.steps]
        assert not re.search("[a-z]", str(chinese).replace("random", ""))
