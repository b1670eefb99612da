"""How long a job will take, from a short sample of its matches."""

import math
from collections.abc import Sequence
from dataclasses import replace

from evenhand.sim.core.game import Match, Player
from evenhand.sweeps.config.study import Study
from evenhand.sweeps.config.variants import baseline_of
from evenhand.sweeps.stats.deals import FITTING_DEALS
from evenhand.sweeps.train.course import Course

from .ray.installed import has_ray
from .runner import GameSource, Request

_MOST_MATCHES = 16
_FIRST_DEALS, _GROWTH = 4, 8
_ENOUGH_SECONDS = 0.2
#: What more cores do not shorten, in seconds: loading libraries and writing the report, starting Ray, and linking
#: one fast build for a learner and all its rivals.
_EVERY_JOB, _STARTING_RAY, _LINKING = 4.0, 6.0, 3.0
#: A game of training, with its share of the measuring that follows, takes about this many of a new learner's games.
_TRAINING = 2.2
#: Or, before any learner has been timed, this many games between built-in players.
TRAINING_BESIDE_OTHERS = 7.0
#: The part of each further core that is put to use, since a batch must finish before the next is chosen.
_USE_OF_A_CORE = 0.8


def pace_of(runner: GameSource, matches: Sequence[Match], games: int) -> float:
    """The processor time of one game among such matches. Fewer than `games` of them are played to find it."""
    sample, deals = matches[:: -(-len(matches) // _MOST_MATCHES)], _FIRST_DEALS
    while True:
        tallies = runner.play([Request(match, deals, FITTING_DEALS) for match in sample])
        seconds, played = sum(tally.seconds for tally in tallies), sum(tally.games for tally in tallies)
        if seconds >= _ENOUGH_SECONDS or played >= games:
            return seconds / played
        # A few deals are mostly the cost of laying the table, so the last sample is a large one.
        deals *= _GROWTH if seconds * _GROWTH < _ENOUGH_SECONDS else math.ceil(1.2 * _ENOUGH_SECONDS / seconds)


def training_seconds(runner: GameSource, study: Study, games: int) -> float:
    """The processor time of a best response's training. It compiles the learner, so the job itself need not."""
    if not games:
        return 0.0
    variant, skilled = baseline_of(study), study.game.skilled_player
    opponent: Player = next((one for one in study.players.values() if one.strategy is skilled.strategy), skilled)
    course = Course(study.game, variant.two_sided, games=games, seed=study.seed, opponents=(opponent,))
    policy, [rules] = course.starts[0].policy, course.rule_sets
    runner.expect([course.match(rules, course.player(replace(policy, is_coached=True)), opponent)], games)
    return games * _TRAINING * pace_of(runner, [course.match(rules, course.player(policy), opponent)], games)


def wall_seconds(playing: float, training: float, cores: int, *, is_on_ray: bool) -> float:
    """From start to finish, for a job that is compiled and that plays and trains for so much processor time."""
    starting = _STARTING_RAY if is_on_ray and cores > 1 and has_ray() else 0.0
    linking = _LINKING if training else 0.0
    return _EVERY_JOB + starting + linking + (playing + training) / (1 + (cores - 1) * _USE_OF_A_CORE)
