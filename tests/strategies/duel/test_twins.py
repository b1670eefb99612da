"""For each rule that gives information or a choice, the counter beats a twin that ignores it.

`pytest tests/strategies/duel/test_twins.py -s` prints the figures.
"""

import pytest
from duel_script import match_of
from scripting import tally_of

from evenhand.sweeps.stats.intervals import measure

GAMES = 8000
BLIND_TO_IT = "heeds_shown=false"
TEN, SMUGGLING = "mode=ten_number", "mode=ten_number economy=smuggling"
MONSTERS = "mode=blind_ten_number monster_rank=7"
#: The rule, what is used, the rules, and the twin's knobs.
HEAD_TO_HEAD = [
    ("mode", "picking a hand", TEN, "without=pick"),
    ("lit_cards", "the lit card", "mode=basic", BLIND_TO_IT),
    ("pin_lit", "matching the pinned card", "pin_lit=true", "without=choose_card"),
    ("holder_sees", "knowing the ranks picked", "mode=blind_ten_number holder_sees=true", BLIND_TO_IT),
    ("assistants", "the assistant's pick", "mode=blind_ten_number assistants=true", "without=pick"),
    ("alarm_threshold", "the alarm", SMUGGLING, "trust=0"),
    ("forced_light", "the lit card", "lit_cards=0 forced_light=true", BLIND_TO_IT),
    ("forced_light", "choosing it", "lit_cards=0 forced_light=true", "without=light"),
    ("one_blind_card", "their blind card", "lit_cards=0 one_blind_card=true", BLIND_TO_IT),
    ("fixed_order", "ordering against a pinned card", "fixed_order=true pin_lit=true", "without=place"),
    ("opponents_gift", "the card shown", "mode=blind opponents_gift=true max_doubles=0", BLIND_TO_IT),
    ("opponents_gift", "choosing it", "mode=blind opponents_gift=true", "without=gift"),
    ("last_adjustment", "adjusting", "mode=blind_ordered opponents_gift=true last_adjustment=true", "without=adjust"),
    ("bright_flip", "remembering the card", "mode=blind_ordered bright_flip=true", BLIND_TO_IT),
    ("late_mercy", "the card shown", "mode=blind_ordered late_mercy=true max_doubles=0", BLIND_TO_IT),
    ("late_mercy", "choosing it", "mode=blind_ordered late_mercy=true", "without=show_mercy"),
    ("alternate_placing", "placing second", "fixed_order=true alternate_placing=true", "without=place"),
    ("free_trade", "choosing the card", f"{TEN} free_trade=true", "without=give"),
    (
        "deck_peek",
        "a free peek",
        "mode=blind_ten_number hidden_surrender=true deck_peek=true deck_peek_fee=0",
        "without=peek",
    ),
    ("fate_swap", "choosing the card", f"{TEN} fate_swap=true", "without=swap_fate"),
    (
        "look_back",
        "looking back, at a 10-chip ante",
        f"{MONSTERS} look_back=true ante=10 chips=80",
        "without=look_back",
    ),
    ("refusal_surrenders", "accepting", "refusal_surrenders=true", "without=accept_double"),
    (
        "fortune_swap",
        "swapping, in a game of two rounds",
        "mode=blind fortune_swap=true rounds=2",
        "without=swap_fortune",
    ),
    ("see_through", "flipping a seen card", f"{TEN} monster_rank=7 see_through=true", "without=flip"),
    ("self_destruct", "self-destructing", f"{SMUGGLING} self_destruct=true", "without=self_destruct"),
]
#: These pay only against an opponent who errs, so both twins play that opponent.
AGAINST_A_THIRD = [
    ("max_doubles", "doubling", "mode=basic", "without=offer_double+accept_double", "aggressive"),
    ("hurry", "hurrying", "economy=smuggling hurry=true hurry_fee=2", "without=hurry", "threshold:bet=25,bet_from=13"),
]


def score(rules, *players):
    match = match_of(dict(rule.split("=") for rule in rules.split()), *players)
    return measure(match.metrics["score.0"], tally_of(match, GAMES))


@pytest.mark.slow
@pytest.mark.parametrize(("rule", "what", "rules", "twin"), HEAD_TO_HEAD, ids=[case[0] for case in HEAD_TO_HEAD])
def test_using_the_rule_beats_ignoring_it(rule, what, rules, twin):
    result = score(rules, "counter", f"counter:{twin}").interval()
    print(f"| `{rule}` | {what} | {result.value:.1%} ± {result.half_width:.1%} |")
    assert result.low > 0.5


@pytest.mark.parametrize(("rule", "what", "rules", "twin", "third"), AGAINST_A_THIRD)
def test_using_the_rule_gains_more_from_a_weaker_player(rule, what, rules, twin, third):
    gain = (score(rules, "counter", third) - score(rules, f"counter:{twin}", third)).interval()
    print(f"| `{rule}` | {what} | {gain.value:+.1%} ± {gain.half_width:.1%} |")
    assert gain.low > 0
