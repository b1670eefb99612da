"""Tiny games and untrained policies, for the tests of learning."""

from dataclasses import replace

import numpy as np

from evenhand.sweeps.config.players import read_player
from evenhand.sweeps.train.course import Course

#: A duel of two tricks.
TINY = {"rounds": 1, "hand_size": 2, "chips": 8}


def course_of(game, rules, *against, games=2000, seed=1):
    return Course(game, rules, games=games, seed=seed, opponents=tuple(read_player(game, spec) for spec in against))


def scatterbrain(game, rules, seed=1):
    """A learned player with random weights throughout, so that every feature and trait sways it."""
    course = course_of(game, rules)
    policy = course.starts[0].policy
    weights = np.random.default_rng(seed).normal(0, 0.1, policy.weights.shape).astype(np.float32)
    return course.player(replace(policy, weights=weights))
