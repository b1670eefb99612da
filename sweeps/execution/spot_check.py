"""Whether games that other code of Evenhand's played are still the same games, found by playing some again."""

import numpy as np

from evenhand.sim.core.game import Match
from evenhand.sim.core.tally import BLOCKS, Tally

from .runner import Request

#: Processor time for playing stored games again in full. After that, each new match gets one block in 128.
_THOROUGH_SECONDS = 3.0


class SpotCheck:
    def __init__(self) -> None:
        self._seconds_left = _THOROUGH_SECONDS
        #: The columns that each match checked so far has now.
        self.columns: dict[Match, tuple[str, ...]] = {}

    def agrees(self, request: Request, stored: Tally) -> bool:
        """False if any of the games that it plays again come out otherwise."""
        match = request.match
        if match in self.columns and self._seconds_left <= 0:
            return True
        (playable,) = match.game.prepare([match], 0)
        fresh = playable.play(request.first_deal, request.deals, blocks=1)
        # Some clocks tick too slowly to time one block.
        if (blocks := min(int(self._seconds_left / max(fresh.seconds, 1e-4)), BLOCKS)) > 1:
            fresh = playable.play(request.first_deal, request.deals, blocks=blocks)
        self._seconds_left -= fresh.seconds
        self.columns[match] = fresh.columns
        played = fresh["games"] > 0
        shared = set(stored.columns) & set(fresh.columns)
        return all(np.array_equal(stored[column][played], fresh[column][played]) for column in shared)
