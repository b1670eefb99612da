"""`evenhand play`: many games of one match, and their metrics."""

import argparse
from collections.abc import Mapping, Sequence
from typing import Any

from evenhand.reports.play import PlayResult
from evenhand.reports.terminal.tables import print_json, print_notes
from evenhand.sim.core.errors import InputError
from evenhand.sim.core.values import normalise_key
from evenhand.sweeps.config.players import HUMAN
from evenhand.sweeps.config.table_time import metrics_with_minutes
from evenhand.sweeps.execution.runner import MAX_GAMES, Request, Runner
from evenhand.sweeps.stats.precision import play_to_precision, read_precision

from . import options
from .options import DEFAULT_SEED, File, PlayerSpec

DEFAULT_GAMES = 100_000


def play(
    game: str,
    *,
    rules: Mapping[str, object] | None = None,
    players: Sequence[PlayerSpec] = (),
    games: int | None = None,
    precision: float | None = None,
    seed: int = DEFAULT_SEED,
    extends: File | None = None,
    house_rules: Sequence[File] = (),
    minutes_each: float | None = None,
    workers: int | None = None,
    ray: str | None = None,
    progress: bool = False,
) -> PlayResult:
    """Plays `games` games (100,000 unless told), rounded up so that each deal is played from every seat.

    `precision` plays instead until every share of games is known to within that half-width. `extends` names a preset
    or a rules file, which `rules` overrides. `minutes_each` is the time that one trick or turn takes, and adds the
    metric `minutes`. `ray` is the address of an existing cluster.
    """
    match = options.read_match(game, rules=rules, extends=extends, house_rules=house_rules, players=players, seed=seed)
    minutes = None if minutes_each is None else options.read_amount("minutes_each", minutes_each)
    metrics = {name: metric for name, metric in metrics_with_minutes(match, minutes).items() if metric.is_shown}
    count = DEFAULT_GAMES if games is None else options.read_count("games", games, 1, MAX_GAMES)
    if games is not None and precision is not None:
        raise InputError("`games` and `precision` both say how long to play. Keep one.")
    half_width = None if precision is None else read_precision(precision)
    # A precision's number of games is known only after its pilot.
    with Runner(
        workers=workers, address=ray, expected_games=0 if half_width else count, show_progress=progress
    ) as runner:
        if half_width:
            [tally] = play_to_precision(runner, [match], half_width)
        else:
            [tally] = runner.play([Request(match, match.deals_for(count))])
    return PlayResult(match, tally, metrics, runner.seconds_playing, match.rules.notes)


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_match(parser)
    help = f"how many games; rounded up to whole deals (default: {DEFAULT_GAMES:,})"
    parser.add_argument("--games", type=options.whole, metavar="N", help=help)
    help = "instead of --games: play until every share of games is within this half-width, such as 0.002"
    parser.add_argument("--precision", metavar="X", help=help)
    parser.add_argument("--minutes-each", metavar="X", help="minutes per trick or turn; adds the metric `minutes`")
    parser.add_argument("--save", metavar="FILE", help="with --player human: save the game, for `replay --script`")
    # A person gets fresh cards each time, unless they name a seed.
    parser.set_defaults(seed=None)
    options.add_json(parser)
    options.add_language(parser)
    options.add_running(parser)


def run(args: argparse.Namespace) -> int:
    if HUMAN in map(normalise_key, args.player):
        from .human import play_by_hand

        return play_by_hand(args)
    if args.save is not None:
        raise InputError("`--save` keeps a game that a person played. Add `--player human`, or leave it out.")
    args.seed = DEFAULT_SEED if args.seed is None else args.seed
    own: dict[str, Any] = {
        name: getattr(args, name) for name in ("games", "precision", "minutes_each", "workers", "ray")
    }
    played = play(args.game, **options.match_arguments(args), **own, progress=True)
    print_notes(played.notes)
    if args.json:
        print_json(played.to_dict())
    else:
        print(played.to_text(args.lang or "en"))
    return 0
