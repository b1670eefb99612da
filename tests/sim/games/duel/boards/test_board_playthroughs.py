"""A recorded, readable game for each board and board rule. After a deliberate change, raise the game's version and run

RECORD=1 pytest tests/boards/test_board_playthroughs.py
"""

import os
import re
from pathlib import Path

import pytest
from board_script import DUEL, match_of

FOLDER = Path(__file__).parent / "playthroughs"
GRID = {"board_size": 5, "chips": 8, "rounds": 1, "hand_size": 3}
SHORT = {"rounds": 1, "hand_size": 2}
#: One trick to win a board, and one to feel it.
COMEBACK = {"comeback": True, "rounds": 2, "hand_size": 1, "chips": 40}
#: The preset, the other rules, and patterns that show the rule at work.
CASES = {
    "recruit": ("recruit", GRID, ["activates", "gives up", "fires", "beside"]),
    "recruit_bubbles": ("recruit", GRID | {"self_destruct": True}, ["into bubbles"]),
    "recruit_xiangqi": ("recruit_xiangqi", SHORT | {"chips": 20}, ["wakes the cannon", "captures the general"]),
    "sixteen_xiangqi": ("sixteen_xiangqi", SHORT, ["pays with a captured", "drops", "captures"]),
    "general_always_awake": ("recruit_xiangqi", SHORT | {"general_always_awake": True}, ["moves the general"]),
    "rapid_siege": ("recruit", GRID | {"rapid_siege": True}, [r"(  Seat 0 moves.*\n){4}"]),
    "siege_simultaneous": (
        "sixteen_xiangqi",
        {"rounds": 1, "hand_size": 1, "rapid_siege": True, "siege_moves": 3, "siege_simultaneous": True},
        [r"Seat 0 moves.*\n.*Seat 1 moves.*\n.*Seat 0 moves"],
    ),
    "comeback": ("recruit", GRID | {"comeback": True}, ["is defeated", "set up again"]),
    "front_setback": ("recruit_xiangqi", COMEBACK | {"front_setback": True}, ["pays [1-5] for the setback"]),
    "lost_intelligence": ("recruit_xiangqi", COMEBACK | {"lost_intelligence": True}, ["asks"]),
    "restricted_action": (
        "recruit_xiangqi",
        COMEBACK | {"restricted_action": True, "restriction_lead": 1},
        ["bans", "at no cost"],
    ),
    "enemy_sovereignty": (
        "recruit_xiangqi",
        COMEBACK | {"enemy_sovereignty": True, "sovereignty_lead": 1},
        ["makes .* a reversal", "A reversal"],
    ),
    "last_card_lost": (
        "recruit_xiangqi",
        COMEBACK | {"last_card_lost": True, "last_card_lead": 1, "last_card_cap": 2},
        [r"(?s)Seat 0 is defeated.*Round 2.*Seat 0 bets 2 from the vault"],
    ),
    **{
        f"endless_darkness_{form}": (
            "recruit_xiangqi",
            COMEBACK | {"hand_size": 2, "teams": True, "endless_darkness": form, "darkness_lead": 1},
            [pattern],
        )
        for form, pattern in (("alternate", "in turn"), ("solo", "teammate sets"))
    },
}


@pytest.mark.parametrize("name", CASES)
def test_the_recorded_game_is_still_played_and_shows_its_rule(name):
    preset, rules, patterns = CASES[name]
    match, path = match_of(preset, ("random:board=search", "random:board=greedy"), **rules), FOLDER / f"{name}.txt"

    def shows_it(story):
        return all(re.search(pattern, story) for pattern in patterns)

    if os.environ.get("RECORD"):
        index = next(index for index in range(300) if shows_it(str(DUEL.tell(match, index))))
        path.write_text(f"{match.command('replay')} --index {index}\n\n{DUEL.tell(match, index)}\n", encoding="utf-8")
    heading, story = path.read_text(encoding="utf-8").rstrip().split("\n\n", 1)
    assert heading.startswith(match.command("replay"))
    assert str(DUEL.tell(match, int(heading.split()[-1]))) == story
    assert shows_it(story)
