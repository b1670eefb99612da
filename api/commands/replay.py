"""`evenhand replay`: one game, told in plain words."""

import argparse
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from ..sim.errors import InputError
from ..sim.game import Match
from ..sim.story import Story
from ..sweeps.running.finding import find_game, read_conditions
from ..sweeps.running.runner import MAX_GAMES
from . import options
from .options import DEFAULT_SEED, File, PlayerSpec
from .terminal import print_json, print_notes

FORMAT_VERSION = 1
DEFAULT_SEARCH = 200_000


class Replay:
    """The outcome of `evenhand.replay`. Print it to read the game."""

    def __init__(self, match: Match, index: int, story: Story) -> None:
        self._story = story
        self.index = index
        #: The shell command that tells this game again.
        self.command = f"{match.command('replay')} --index {index}"
        self.notes = match.rules.notes

    def to_dict(self) -> dict[str, Any]:
        """What `evenhand replay --json` prints."""
        story = _with_lists(asdict(self._story))
        return {"format_version": FORMAT_VERSION, "index": self.index, "command": self.command, **story}

    def __str__(self) -> str:
        return str(self._story)

    __repr__ = __str__


def replay(
    game: str,
    *,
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
    """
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
    return Replay(match, index, match.game.tell(match, index, seat=seat, lang=language))


def _with_lists(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _with_lists(value) for key, value in data.items()}
    return [_with_lists(item) for item in data] if isinstance(data, tuple | list) else data


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_match(parser)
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
    own = {name: getattr(args, name) for name in ("index", "where", "games", "seat", "lang")}
    told = replay(args.game, **options.match_arguments(args), **own, progress=True)
    print_notes(told.notes)
    if args.where:
        print_notes([f"game {told.index} is the first that matches. To see it again: {told.command}"])
    if args.json:
        print_json(told.to_dict())
    else:
        print(told)
    return 0
