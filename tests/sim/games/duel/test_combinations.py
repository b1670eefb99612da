import pytest
from duel_script import match_of

from evenhand import InputError


@pytest.mark.parametrize(
    ("rules", "players", "message"),
    [
        ({"monster_rnk": 7}, 2, "Did you mean `monster_rank`"),
        ({"mode": "ten_numbers"}, 2, "Did you mean `ten_number`"),
        ({"chips": 0}, 2, "`chips`: 0 is out of range. Use a value from 1 to 100,000"),
        ({"see_through": True}, 2, "needs monsters, such as `monster_rank=7`"),
        ({"alarm_threshold": 5}, 2, "needs `economy=smuggling`"),
        ({"economy": "smuggling", "ante": 3}, 2, "needs `economy=sixteen`"),
        ({"economy": "smuggling", "monster_rank": 7, "see_through": True}, 2, "needs an ordered mode"),
        ({"economy": "smuggling", "min_bet": 9, "max_bet": 5}, 2, "is above `max_bet=5`"),
        ({"mode": "ten_number", "monster_rank": 11}, 2, "Use a rank from 1 to 10"),
        ({"mode": "ten_number", "rigged_deal": True}, 2, "dealt, not picked"),
        ({"mode": "ten_number", "copies": 1, "hand_size": 11}, 2, "Raise `copies`"),
        ({"mode": "blind", "last_adjustment": True}, 2, "`fixed_order=true` or an ordered mode"),
        ({"mode": "blind"}, 3, "is for two players"),
        ({"economy": "smuggling"}, 3, "is for two players"),
        ({"free_trade": True}, 3, "exactly two players"),
        ({}, 7, "takes 2 to 6 players"),
        ({"seats": 4}, 3, "cannot hold 3 players"),
    ],
)
def test_rules_with_no_meaning_are_refused_with_the_reason(rules, players, message):
    with pytest.raises(InputError, match=message):
        match_of(rules, *["random"] * players)


@pytest.mark.parametrize(
    "rules",
    [
        {"mode": "blind_ordered", "alternate_placing": True},
        {"mode": "basic", "opponents_gift": True},
        {"monster_win_penalty": 200},
        {"mode": "blind", "fixed_order": True},
    ],
)
def test_pointless_rules_run_with_a_note(rules):
    assert match_of(rules, "random", "random").rules.notes


def test_the_defaults_follow_the_economy():
    sixteen, smuggling = (match_of({"economy": name}, "random", "random").rules for name in ("sixteen", "smuggling"))
    assert (sixteen["mode"], sixteen["chips"], sixteen["rounds"], sixteen.notes) == ("basic", 16, 8, ())
    assert (smuggling["chips"], smuggling["rounds"]) == (150, 15)
