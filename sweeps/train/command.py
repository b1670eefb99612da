"""The work behind `evenhand train`: one training, saved to a file and measured on fresh deals."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from evenhand.sim.core.errors import InputError
from evenhand.sim.core.game import Player
from evenhand.sim.core.text import Text
from evenhand.strategies.generic.policy import Policy
from evenhand.sweeps.config.learned_players import spec_of_file
from evenhand.sweeps.config.match_config import MatchConfig
from evenhand.sweeps.execution.runner import Runner
from evenhand.sweeps.results.summary import LearnedPlay
from evenhand.sweeps.results.writing import write_whole
from evenhand.sweeps.stats.intervals import Estimate

from .course import Course
from .expert import Expert, check_note, check_notes, experts_in, keep, make_ready, scores_against, train_experts
from .policy_file import encode, is_policy_file, kept_folder
from .response import account_of
from .training import progress_file, train

#: For a best response, unless told.
USUAL_GAMES = 150_000


@dataclass(frozen=True)
class Trained:
    course: Course
    policy: Policy
    #: The spec of the saved player.
    spec: str
    #: Its score against each opponent, or for an expert each built-in player.
    scores: Mapping[str, Estimate]
    #: Time spent in training and measuring, without start-up or compiling.
    seconds: float
    notes: tuple[str, ...]
    #: For a best response: how it plays against its toughest opponent.
    play: LearnedPlay | None = None


def train_to_file(runner: Runner, config: MatchConfig, games: int | None, out: Path) -> Trained:
    """Trains a best response to the config's players, or with none an expert."""
    game, opponents = config.game, {named.spec: named.player for named in config.players}
    course = Course(game, config.rules, games=games or USUAL_GAMES, seed=config.seed, opponents=(*opponents.values(),))
    _check_writable(out)
    matches = [game.match(config.rules, [one, one], config.seed) for one in opponents.values()]
    notes = [note for rules in (course.rule_sets[0], *(match.rules for match in matches)) for note in rules.notes]
    try:
        if opponents:
            make_ready(runner, experts_in(matches).values())
            runner.stage(Text("Learning a best response"), course.games)
            [policy] = train(runner, [course], kept_folder())
        else:
            course = Expert(games, config.seed).course(game, course.rule_sets[0])
            [policy] = train_experts(runner, [course])
            keep(course, policy)
    except KeyboardInterrupt:
        raise KeyboardInterrupt(Text("interrupted. Run the same command again to go on.")) from None
    write_whole(out, encode(game, policy))
    progress_file(course, kept_folder()).unlink(missing_ok=True)

    if opponents:
        scores, play = _measured(runner, course, course.player(policy), opponents)
        notes += check_notes(matches)
    else:
        scores, play = {name: Estimate(*figure) for name, figure in policy.scores.items()}, None
        notes.append(check_note(policy))
    spec = spec_of_file(game, out)
    return Trained(course, policy, spec, scores, runner.seconds_playing, tuple(dict.fromkeys(notes)), play)


def _measured(
    runner: Runner, course: Course, player: Player, opponents: Mapping[str, Player]
) -> tuple[dict[str, Estimate], LearnedPlay]:
    runner.stage(Text("Confirming on fresh deals"), 0)
    scores = scores_against(runner, course, player, opponents)
    toughest = min(scores, key=lambda name: scores[name].value)
    match = course.match(course.rule_sets[0], player, opponents[toughest])
    return scores, account_of(runner, match, toughest, course.games)


def _check_writable(out: Path) -> None:
    """Before any training, so that none is lost to a slip in the path."""
    if out.suffix.lower() == ".py" or out.is_dir():
        raise InputError(Text("{path}: `--out` names the policy's own file, such as `player.json`.", path=out))
    if os.path.lexists(out) and not (is_policy_file(out) or (out.is_file() and out.stat().st_size == 0)):
        raise InputError(Text("{path} holds something other than a policy. Name another file with `--out`.", path=out))
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        write_whole(trial := out.with_name(f"{out.name}.trial"), b"")
        trial.unlink()
    except OSError as error:
        problem = Text(
            "{path}: cannot write this file ({reason}). Name another with `--out`.", path=out, reason=error.strerror
        )
        raise InputError(problem) from None
