import random
from dataclasses import replace

import pytest
from marshal_script import GAME, cards, match_of, play, tally_of

from evenhand.sim.core.parameters import parameters_of
from evenhand.sim.games.marshal.events import Event

IDLE = "2♠ 6♦ 9♣ Q♦ 4♦"


def against_builder(player):
    return tally_of({"seats": 4}, player, "builder", games=2000)


def first_discard(player, hand, draw, others=(IDLE,), **rules):
    game = play([hand, *others], draw, players=[player, *[GAME.interface] * len(others)], **rules)
    return game.heard(Event.DISCARD)[0][1]


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_the_builder_beats_random_overwhelmingly(seats):
    tally = tally_of({"seats": seats}, "builder", "random")
    assert tally.total("wins.0") > 10 * tally.total("wins.1")


def test_the_builder_throws_the_card_that_leaves_it_formed():
    assert first_discard("builder", "5♥ 6♥ 7♥ 8♥ K♠", "9♥") in cards("K♠")
    assert first_discard("builder", "5♥ 6♥ 8♥ * K♠", "9♥") in cards("K♠")


def test_the_builder_keeps_the_pair_with_more_live_cards():
    # An open-ended run has twice the live cards of one that stops at the two.
    assert first_discard("builder:hunt=0", "2♥ 3♥ 7♦", "8♦", others=["2♠ 6♣ Q♦"]) in cards("2♥ 3♥")


def test_the_builder_throws_a_dead_joker_and_keeps_a_wild_one():
    assert first_discard("builder", "* 5♥ 8♠ J♦ K♣", "2♦", jokers="dead") in cards("*")
    assert first_discard("builder", "* 5♥ 8♠ J♦ K♣", "2♦") not in cards("*")


def test_the_defender_holds_back_the_ace_that_the_enemy_needs():
    hand = "5♥ 6♥ 7♥ 8♥ A♥"
    assert first_discard("builder:ace_value=0,hunt=0", hand, "8♣", fire_attack=False) in cards("A♥")
    assert first_discard("defender:ace_value=0,hunt=0", hand, "8♣", fire_attack=False) not in cards("A♥")


@pytest.mark.slow
def test_feeding_a_partner_gives_it_more_wins():
    def partners_wins(feed):
        return tally_of({}, f"builder:feed={feed}", "concealed", "builder", "concealed", games=20_000).total(
            "winning_hand.2"
        )

    assert partners_wins(100) > 1.02 * partners_wins(0)


def test_eager_claims_more_than_the_builder_and_concealed_only_to_win():
    eager, concealed = against_builder("eager"), against_builder("concealed")
    assert eager.total("claim.0") > 1.1 * eager.total("claim.1")
    assert 0 < concealed.total("claim.0") < concealed.total("wins.0")
    assert concealed.total("fire_attack.0") == concealed.total("chow.0") == 0


def test_the_hunter_wipes_out_more_often():
    assert against_builder("hunter").total("ending.wipe_out") > 1.1 * against_builder("builder").total(
        "ending.wipe_out"
    )


def test_the_fire_attacker_attacks_more_often():
    tally = against_builder("fire_attacker")
    assert tally.total("fire_attack.0") > 3 * tally.total("fire_attack.1")


@pytest.mark.parametrize("knob", parameters_of(GAME.strategies["builder"]).values(), ids=lambda knob: knob.key)
def test_every_knob_changes_the_games(knob):
    low, high = (tally_of({}, *[f"builder:{knob.key}={end}"] * 4, games=400) for end in (knob.low, knob.high))
    assert low.total("fingerprint") != high.total("fingerprint")


def any_setting(rng, declared):
    if declared.is_number:
        return rng.choice((declared.low, declared.default, declared.high, rng.randint(declared.low, declared.high)))
    return rng.choice(declared.choices or (True, True, False))


def test_any_knobs_play_legally_under_any_rules():
    rng = random.Random(4)
    for _ in range(80):
        rules = {key: any_setting(rng, declared) for key, declared in GAME.parameters.items()}
        rules |= {"seats": rng.randint(2, 4), "reshuffles": rng.randint(0, 2)}
        rules["hand_size"] = min(rules["hand_size"], (52 * rules["decks"] - 1) // rules["seats"])
        knobs = parameters_of(GAME.strategies["builder"]).items()
        spec = "builder:" + ",".join(f"{key}={any_setting(rng, knob)}" for key, knob in knobs)
        assert tally_of(rules, spec, rng.choice(list(GAME.strategies)), games=20).games == 20


def test_the_specialised_build_plays_the_same_games():
    match = match_of({"seats": 4}, "defender", "random")
    general, special = (replace(GAME).prepare([match], games)[0] for games in (1, 10**9))
    assert general.program != special.program
    assert general.play(0, 300) == special.play(0, 300)
