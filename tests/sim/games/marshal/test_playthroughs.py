"""A recorded game for each rule and preset. After a deliberate change, raise the game's version and record again:

RECORD=1 pytest tests/marshal/test_playthroughs.py
"""

import os
import re
from pathlib import Path

import pytest
from marshal_script import GAME, match_of

from evenhand import InputError

FOLDER = Path(__file__).parent / "playthroughs"
SMALL = {"hand_size": 7}
#: Rules, players, and a pattern that the story must hold. The first game that holds it is the one recorded.
RULES = {
    "seats": ({"seats": 3, **SMALL}, "builder random", "Seat 2 .* captures"),
    "decks": ({"decks": 3, **SMALL}, "builder hunter", r"wall: 148"),
    "hand_size": ({"hand_size": 4}, "builder builder", "captures"),
    "jokers": ({"jokers": "dead", **SMALL}, "builder builder", "discards Joker"),
    "jokers_per_deck": ({"jokers_per_deck": 4, **SMALL}, "builder builder", "winning hand: .*Joker Joker"),
    "legion_size": ({"legion_size": 4}, "eager eager", r"chows .*: \S+ \S+ \S+ \S+\."),
    "corps_size": ({"corps_size": 4}, "eager eager", r"pungs .*: \S+ \S+ \S+ \S+\."),
    "ace_low": ({"ace_low": True, **SMALL}, "eager eager", r"chows .*: A. 2. 3."),
    "chow": (SMALL, "eager eager", "chows"),
    "pung": (SMALL, "builder builder", "pungs A.*\n+The end"),
    "kong": ({}, "eager eager", "(?s)(?=.*added kong)(?=.*concealed kong)(?=.* kongs )"),
    "linked_camps": ({}, "eager eager", "links camps"),
    "fire_attack": ({"seats": 4, **SMALL}, "fire_attacker builder", "takes"),
    "fire_cards": ({"fire_cards": 2}, "fire_attacker builder", "takes .*\n.* takes"),
    "fire_limit": ({"fire_limit": 2}, "fire_attacker fire_attacker", "takes .*\n.* fire attack"),
    "capture": (SMALL, "builder builder", "(?s)is formed.*captures"),
    "wipe_out": (SMALL, "hunter hunter", "wipes out"),
    "wipe_out_size": ({"decks": 1, "wipe_out_size": 2, "hand_size": 4}, "hunter hunter", "(?s)Turn 3.*wipes out"),
    "heavenly": (SMALL, "builder builder", "heavenly"),
    "reshuffles": ({"decks": 1, "seats": 4, "hand_size": 12, "reshuffles": 1}, "builder builder", "new wall"),
}
PRESETS = {f"preset_{name}": (preset.rules, "builder defender", "Turn 2") for name, preset in GAME.presets.items()}
CASES = RULES | PRESETS
#: Recorded games are kept short, to be read.
MOST_STEPS = 32


def record(match, pattern, path):
    for index in range(5000):
        story = GAME.tell(match, index)
        if len(story.steps) <= MOST_STEPS and re.search(pattern, str(story)):
            path.write_text(f"{match.command('replay')} --index {index}\n\n{story}\n", encoding="utf-8")
            return
    pytest.fail("no short game shows the rule")


@pytest.mark.parametrize("name", CASES)
def test_the_recorded_game_is_still_played_and_shows_its_rule(name):
    rules, players, pattern = CASES[name]
    match, path = match_of(rules, *players.split()), FOLDER / f"{name}.txt"
    if os.environ.get("RECORD"):
        record(match, pattern, path)
    command, story = path.read_text(encoding="utf-8").rstrip().split("\n\n", 1)
    assert command.startswith(match.command("replay"))
    assert str(GAME.tell(match, int(command.split()[-1]))) == story
    assert re.search(pattern, story)


def test_no_rule_or_preset_lacks_a_playthrough():
    assert set(RULES) == set(GAME.parameters)
    assert {path.stem for path in FOLDER.iterdir()} == set(CASES)


def stories(**options):
    match = match_of({"seats": 4, "reshuffles": 1}, "fire_attacker", "random")
    return [GAME.tell(match, index, **options) for index in range(6)]


@pytest.mark.slow
def test_a_story_in_chinese_has_the_same_steps_and_no_english():
    for english, chinese in zip(stories(), stories(lang="zh"), strict=True):
        assert [len(step.lines) for step in english.steps] == [len(step.lines) for step in chinese.steps]
        assert not re.search("[a-z]", re.sub("fire_attacker|random", "", str(chinese)))


def test_a_seat_is_told_only_its_own_cards():
    for story in stories(seat=1):
        text = str(story)
        assert re.search(r"Seat 1 \(black\) \w+ is dealt \S+ \S+ \S+ \S+ \S+", text)
        others = [line for line in text.splitlines() if re.match(r"  Seat [023]", line)]
        assert not [
            line for line in others if re.search("draws [^a]|keeping|formed|could claim|calls|dealt [^a]", line)
        ]
        assert all("takes a card" in line for line in others if "takes" in line and "Seat 1" not in line)
        for step in story.steps[:-1]:
            faces = [[card.face for card in zone.cards[0][1]] for zone in step.zones[:4]]
            assert all(faces[1]) and not any(faces[0] + faces[2] + faces[3])


def test_each_step_shows_every_card_once():
    for story in stories():
        for step in story.steps:
            in_sight = sum(len(group) for zone in step.zones for _, group in zone.cards)
            assert in_sight + step.zones[-1].chips[0][1] == 108


def test_a_seat_that_is_not_at_the_table_is_refused():
    with pytest.raises(InputError, match="seats are 0 to 3"):
        stories(seat=4)
