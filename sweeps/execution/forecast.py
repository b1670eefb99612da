"""How long a job will take, from a short sample of its matches."""

from collections.abc import Sequence

from evenhand.sim.core.game import Match
from evenhand.sweeps.stats.deals import FITTING_DEALS

from .runner import GameSource, Request

_MOST_MATCHES = 16
_FIRST_DEALS, _GROWTH = 4, 8
_ENOUGH_SECONDS = 0.1


def seconds_for(runner: GameSource, matches: Sequence[Match], games: int) -> float:
    """The processor time that `games` games of such matches take, on the build that the job would use."""
    runner.expect(matches, games)
    sample, deals = matches[:: -(-len(matches) // _MOST_MATCHES)], _FIRST_DEALS
    while True:
        tallies = runner.play([Request(match, deals, FITTING_DEALS) for match in sample])
        seconds, played = sum(tally.seconds for tally in tallies), sum(tally.games for tally in tallies)
        if seconds >= _ENOUGH_SECONDS or played >= games:
            return games * seconds / played
        deals *= _GROWTH
