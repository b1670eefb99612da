"""Playing batches of matches. Everything that needs games asks a Runner, and never learns where they were played."""

from collections.abc import Sequence
from dataclasses import dataclass
from types import TracebackType
from typing import Self

from ...sim.game import Match
from ...sim.tally import Tally

MAX_GAMES = 10**12


@dataclass(frozen=True)
class Request:
    match: Match
    deals: int
    #: Fresh deals are simply later ones.
    first_deal: int = 0

    @property
    def games(self) -> int:
        return self.deals * len(self.match.players)


class Runner:
    """A context manager. Results never depend on `workers` or `address`.

    `workers` is None for every core. `address` names an existing Ray cluster. `expected_games` is about how many
    games the whole job will play: small jobs stay in this process, and it sets the progress display's time left.
    """

    def __init__(
        self,
        *,
        workers: int | None = None,
        address: str | None = None,
        expected_games: int = 0,
        show_progress: bool = False,
        prefer_ray: bool = False,
    ) -> None:
        self.expected_games = expected_games
        self.games_played = 0
        #: Wall-clock time spent playing, without start-up or compiling.
        self.seconds_playing = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        pass

    def stage(self, description: str, games_left: int | None = None) -> None:
        """Tells the progress display what is going on, and how many games the whole job still has to play."""

    def expect(self, matches: Sequence[Match], games: int) -> None:
        """Links one fast build for all the strategies and rule switches in `matches`, for later requests to share."""
        for game in dict.fromkeys(match.game for match in matches):
            game.prepare([match for match in matches if match.game is game], games)

    def play(self, requests: Sequence[Request]) -> list[Tally]:
        """One tally per request. Ask for as much at once as you can: that is what fills the workers."""
        tallies: dict[int, Tally] = {}
        for game in dict.fromkeys(request.match.game for request in requests):
            own = {number: request for number, request in enumerate(requests) if request.match.game is game}
            playables = game.prepare([r.match for r in own.values()], sum(r.games for r in own.values()))
            for (number, request), playable in zip(own.items(), playables, strict=True):
                tallies[number] = playable.play(request.first_deal, request.deals)
                self.games_played += request.games
                self.seconds_playing += tallies[number].seconds
        return [tallies[number] for number in range(len(requests))]
