"""Matches as the benchmarks time them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from evenhand.sim.core.game import Game, Match, Playable
from evenhand.sweeps.config.players import read_player

YARDSTICK = {"mode": "ten_number", "monster_rank": 7}
FIRST, SECOND = "threshold:double_from=8,surrender_upto=2", "threshold:double_from=6,surrender_upto=3"


def prepared(
    game: Game, rules: Mapping[str, object], players: Sequence[str], *, has_details: bool = True
) -> tuple[Match, Playable]:
    """In the build that a long run gets, and with no other that a larger match has left at hand.

    Equal players keep their seats. If they rotated, each game would be played once and counted for every seating.
    """
    game = replace(game)
    match = game.match(rules, [read_player(game, spec) for spec in players], is_fixed=len(set(players)) == 1)
    match = replace(match, has_details=has_details)
    [playable] = game.prepare([match], games=10**9)
    return match, playable
