"""`evenhand replay`: one game, told in plain words."""

import argparse
import shlex
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from evenhand.reports.replay import Replay
from evenhand.reports.terminal.tables import print_json, print_notes
from evenhand.sim.core.errors import InputError
from evenhand.sweeps.execution.runner import MAX_GAMES
from evenhand.sweeps.replay.where import find_game, read_conditions

from . import options
from .options import DEFAULT_SEED, File, PlayerSpec

DEFAULT_SEARCH = 200_000


def replay(
    game: str | None = None,
    *,
    script: File | None = None,
    rules: Mapping[str, object] | None = None,
    players: Sequence[PlayerSpec] = (),
    seed: int = DEFAULT_SEED,
    index: int = 0,
    where: Sequence[str] = (),
    games: int | None = None,
    seat: int | None = None,
    lang: str = "en",
    extends: File | None = None,
    house_rules: Sequence[File] = (),
    progress: bool = False,
) -> Replay:
    """Tells game `index` of those that `play` plays with the same arguments, as `seat` saw it or with all cards shown.

    With `where`, such as `["ending=wipe_out", "length>60"]`, tells the first game from `index` on that meets every
    condition, looking through at most `games` games (200,000 unless told).

    With `script`, tells a saved game or a hand-written script of deals and moves, which names its own game.
    """
    if script is not None:
        if rules or players or index or where or games or extends or house_rules or seed != DEFAULT_SEED:
            raise InputError("A script names its own rules, players and seed. Give only a seat or a language with it.")
        return _performed(Path(script), game, seat, lang)
    if game is None:
        raise InputError("Name a game, as in `evenhand replay duel ...`, or a script with `--script FILE`.")
    match = options.read_match(game, rules=rules, extends=extends, house_rules=house_rules, players=players, seed=seed)
    index = options.read_count("index", index, 0, 2 * MAX_GAMES)
    seat = None if seat is None else options.read_count("seat", seat, 0, match.rules.seats - 1)
    language = options.read_language(lang)
    if where:
        limit = DEFAULT_SEARCH if games is None else options.read_count("games", games, 1, MAX_GAMES)
        conditions = read_conditions(match, [where] if isinstance(where, str) else where)
        index = find_game(match, conditions, index, limit, show_progress=progress)
    elif games is not None:
        raise InputError("`games` is how far `where` searches. Add a condition, or pick one game with `index`.")
    return Replay(match, index, lambda lang: match.game.tell(match, index, seat=seat, lang=lang), language)


def _performed(path: Path, game: str | None, seat: int | None, lang: str) -> Replay:
    from evenhand.sweeps.replay.acting import perform
    from evenhand.sweeps.replay.script import load_script

    script = load_script(path)
    if game is not None and options.read_game(game).name != script.match.game.name:
        raise InputError(f"{path} is a game of `{script.match.game.name}`, not `{game}`. Leave the name out.")
    seat = None if seat is None else options.read_count("seat", seat, 0, script.match.rules.seats - 1)
    language = options.read_language(lang)
    done = perform(script, seat, language)
    told = Replay(done.match, 0, lambda to: (done if to == language else perform(script, seat, to)).story, language)
    told.command, told.mismatches = shlex.join(["evenhand", "replay", "--script", str(path)]), done.mismatches
    told.notes = (*told.notes, *done.notes)
    return told


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_match(parser, needs_game=False)
    parser.add_argument("--script", metavar="FILE", help="tell a saved game, or check a script of deals and moves")
    help = "which game of the seed, from 0; with --where, where the search starts"
    parser.add_argument("--index", type=options.whole, default=0, metavar="I", help=help)
    help = "find a game: ending=NAME, winner=I, 'length>60' or any counter; may be repeated"
    parser.add_argument("--where", action="append", default=[], metavar="CONDITION", help=help)
    help = f"how many games --where looks through (default: {DEFAULT_SEARCH:,})"
    parser.add_argument("--games", type=options.whole, metavar="N", help=help)
    parser.add_argument("--seat", type=options.whole, metavar="SEAT", help="show only what this seat saw, from 0")
    options.add_json(parser)
    options.add_language(parser)


def run(args: argparse.Namespace) -> int:
    own = {name: getattr(args, name) for name in ("script", "index", "where", "games", "seat", "lang")}
    told = replay(args.game, **options.match_arguments(args), **own, progress=True)
    print_notes(told.notes)
    if args.where:
        print_notes([f"game {told.index} is the first that matches. To see it again: {told.command}"])
    if args.json:
        print_json(told.to_dict())
    else:
        print(told)
    for mismatch in told.mismatches:
        print(f"evenhand: {mismatch}", file=sys.stderr)
    return 1 if told.mismatches else 0
