"""Random legal rules for the duel, with awkward numbers: odd hands, tiny stacks, short decks, huge penalties."""

import random
from itertools import combinations

from evenhand.sim.core.errors import InputError

MODES = ("basic", "ten_number", "blind", "blind_ordered", "blind_ten_number")
#: The values tried for each number. It is left at its default wherever it would have no meaning.
NUMBERS = {
    "hand_size": (1, 2, 3, 3, 4, 5, 7),
    "rounds": (1, 2, 3, 4),
    "chips": (1, 3, 6, 9, 16, 16, 30, 45),
    "decks": (1, 1, 2),
    "top_rank": (2, 3, 5, 10, 12),
    "copies": (1, 2, 4),
    "lit_cards": (0, 1, 1, 2),
    "ante": (1, 2, 2, 3, 5),
    "max_doubles": (0, 1, 1, 2, 4),
    "surrender_loss": (0, 1, 33, 50, 50, 100),
    "max_bet": (0, 0, 4, 11),
    "min_bet": (0, 0, 1, 4, 9),
    "alarm_threshold": (0, 2, 5, 20),
    "safe_goal": (5, 12, 25, 40, 200),
    "monster_rank": (1, 2, 3, 7, 10),
    "reversal_rank": (1, 2, 3, 8, 10),
    "beaten_by_one": (2, 3, 10),
    "monster_win_penalty": (0, 40, 100, 100, 150, 333),
    "monster_loss_penalty": (0, 50, 50, 100, 175),
    "rigged_gap": (0, 2, 6),
    "rigged_redeals": (0, 1, 3),
    "self_destruct_min": (0, 2, 5),
    "self_destruct_limit": (0, 1, 2),
    "hurry_fee": (0, 1, 3, 10),
    "hurry_rounds": (1, 1, 2),
    "hurry_limit": (0, 1, 2),
    **dict.fromkeys(("deck_peek_fee", "see_through_fee"), (0, 2, 3, 7)),
    **dict.fromkeys(("look_back_fee", "clear_fee", "clear_fee_each"), (0, 1, 1, 3)),
    **dict.fromkeys(("forced_light_cards", "blind_cards", "gift_cards", "adjustments"), (1, 1, 2, 3)),
    **dict.fromkeys(("flipped_slots", "traded_cards", "fate_swaps"), (1, 1, 2, 3)),
}


def optional_rules(game):
    """Each optional card and chip rule, with the value that switches it on."""
    keys = list(game.parameters)
    return {key: game.parameters[key].on for key in keys[: keys.index("board")] if game.parameters[key].on is not None}


def foundations():
    """Every mode, under every economy and ending, at every size of table."""
    for mode in MODES:
        for seats in range(2, 7 if mode in ("basic", "ten_number") else 3):
            yield {"mode": mode, "economy": "sixteen"}, seats
        for end_rule in ("standard", "sudden_death", "slow_death", "framing"):
            yield {"mode": mode, "economy": "smuggling", "end_rule": end_rule}, 2


def is_legal(game, given, seats):
    try:
        game.rules(given, seats)
    except InputError:
        return False
    return True


def with_rules(game, given, seats, keys):
    """`given` with those optional rules and any that they need; None if there is no such game."""
    given = given | {key: game.parameters[key].on for key in keys}
    for helpers in ({}, {"monster_rank": 7}, {"fixed_order": True}, {"monster_rank": 7, "fixed_order": True}):
        if is_legal(game, helpers | given, seats):
            return helpers | given
    return None


def with_numbers(game, given, seats, chance, numbers=NUMBERS):
    for key, values in numbers.items():
        declared = game.parameters[key]
        is_in_force = declared.applies(game.rules(given, seats)) and (declared.on is None or key in given)
        if is_in_force and is_legal(game, changed := given | {key: chance.choice(values)}, seats):
            given = changed
    return given


def variant(game, seed, foundation=None):
    """Some rules and a number of seats."""
    chance = random.Random(f"rules {seed}")
    given, seats = foundation or list(foundations())[seed % len(list(foundations()))]
    keys = list(optional_rules(game))
    for key in chance.sample(keys, chance.choice((1, 4, 8, 14, 20, len(keys)))):
        given = with_rules(game, given, seats, [key]) or given
    return with_numbers(game, given, seats, chance), seats


def features(game, rules):
    """The optional rules that are on, and the foundation's choices."""
    on = {key for key in optional_rules(game) if rules[key]}
    return on | {f"{key}={rules[key]}" for key in ("mode", "economy", "end_rule")} | {f"seats={rules.seats}"}


def pairs_in(game, rules):
    return set(combinations(sorted(features(game, rules)), 2))


def filling_in(game, covered):
    """Yields variants until every pair of features that can be played together is in `covered`, and adds them."""
    chance = random.Random("pairs")
    for foundation, seats in foundations():
        keys = [key for key in optional_rules(game) if with_rules(game, foundation, seats, [key])]
        for pair in combinations(sorted(features(game, game.rules(foundation, seats)) | set(keys)), 2):
            if pair not in covered and (given := with_rules(game, foundation, seats, set(pair) & set(keys))):
                for key in chance.sample(keys, len(keys)):
                    given = with_rules(game, given, seats, [key]) or given
                given = with_numbers(game, given, seats, chance)
                covered |= pairs_in(game, game.rules(given, seats))
                yield given, seats
