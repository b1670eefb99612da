"""The challenge to a sweep's answer: can a learner beat the study's strongest player under the recommended rules?"""

from evenhand.sweeps.config.study import Study
from evenhand.sweeps.config.variants import Variant
from evenhand.sweeps.execution.plans import carry_out
from evenhand.sweeps.execution.runner import GameSource
from evenhand.sweeps.results.summary import Challenge
from evenhand.sweeps.stats.measures import playing
from evenhand.sweeps.train.course import Course
from evenhand.sweeps.train.response import account_of, can_learn, learned_responses

#: The learner trains on this part of the games that the sweep is expected to play, within bounds.
_SHARE, FEWEST_GAMES, MOST_GAMES = 1 / 40, 12_000, 150_000
#: It is measured on this part of as many.
_MEASURED_SHARE = 1 / 5


def challenge_games(study: Study, sweep_games: int) -> int:
    """The games that the challenge trains on; 0 if there is to be none."""
    if study.challenge is False or not can_learn(study.game):
        return 0
    if study.challenge is not True:
        return study.challenge
    return int(float(f"{min(max(sweep_games * _SHARE, FEWEST_GAMES), MOST_GAMES):.2g}"))


def challenge(source: GameSource, variant: Variant, name: str, games: int) -> Challenge:
    """Trains a best response to the variant's player of this name, and measures it on fresh deals."""
    opponent = variant.players[name]
    course = Course(variant.game, variant.two_sided, games=games, seed=variant.seed, opponents=(opponent,))
    [learner] = learned_responses(source, [course])
    match = variant.versus(learner, opponent)
    score = carry_out(source, playing([match], round(games * _MEASURED_SHARE)))[match]["score.0"].interval()
    return Challenge(against=name, spec=learner.spec, score=score, play=account_of(source, match, name, games))
