"""A thinking player weighs whole sets of ranks at once. That must equal going through the ranks one by one."""

import random
from types import SimpleNamespace

import pytest

from evenhand.sim.games.duel.rules import DuelRules
from evenhand.strategies.duel.chances import ONE_CARD, SURE, Belief
from evenhand.strategies.duel.odds import Odds

RANKS = range(1, 11)


def view_of(chance):
    rules = DuelRules()
    rules.mode, rules.top_rank = rules.FIELDS["mode"].spec.stored("ten_number"), len(RANKS)
    rules.monster_rank, rules.reversal_rank = chance.choice((0, 7)), chance.choice((0, 8))

    def outcome(mine, theirs):
        return ((mine > theirs) - (mine < theirs)) * (-1 if rules.reversal_rank in (mine, theirs) else 1)

    return SimpleNamespace(
        rules=rules,
        outcome=outcome,
        beats=lambda mine: sum(1 << rank for rank in RANKS if outcome(mine, rank) > 0),
        loses_to=lambda mine: sum(1 << rank for rank in RANKS if outcome(mine, rank) < 0),
        is_reversed=chance.random() < 0.3,
        has_house_rules=True,
        house_gain=lambda mine, theirs, stake: stake * (mine - 2 * theirs) / 10,
    )


def belief_of(chance):
    belief, weights = Belief(), {}
    belief.suspect, belief.counted = chance.choice(RANKS), chance.choice(RANKS)
    belief.suspicion, belief.counted_weight = chance.randrange(9 * ONE_CARD), chance.randrange(9 * ONE_CARD)
    belief.meant, belief.doubt = chance.getrandbits(11), chance.choice((0, 1, 100))
    for rank in RANKS:
        belief.cards[rank] = chance.randrange(5)
        weight = ONE_CARD * belief.cards[rank]
        weight += belief.suspicion * (rank == belief.suspect) + belief.counted_weight * (rank == belief.counted)
        weights[rank] = weight * (SURE if belief.meant >> rank & 1 or not belief.doubt else belief.doubt)
    return belief, {rank: weight / sum(weights.values()) for rank, weight in weights.items()}


@pytest.mark.parametrize("is_mine_known", [True, False])
def test_the_odds_against_a_belief_are_the_average_of_the_odds_against_each_rank(is_mine_known):
    chance = random.Random(1)
    for _ in range(200):
        view, (belief, chances), known = view_of(chance), belief_of(chance), chance.choice(RANKS)
        odds, expected = Odds(), dict.fromkeys(Odds.FIELDS, 0.0)
        odds.add_unseen(view, known, belief, is_mine_known, 1.0)
        for rank in RANKS:
            seen = Odds()
            seen.add_seen(view, *((known, rank) if is_mine_known else (rank, known)))
            for name in expected:
                expected[name] += chances[rank] * getattr(seen, name)
        assert {name: getattr(odds, name) for name in expected} == pytest.approx(expected)
