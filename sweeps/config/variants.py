"""A set of rules with a name, and the players who sit down to it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from evenhand.sim.core.game import Game, Match, Player
from evenhand.sim.core.parameters import Rules, Value

from .players import read_player

#: The names, among variants, of the designer's own rules and of a sweep's recommendation.
BASELINE, TUNED = "before", "after"
#: Every game has a strategy of this name.
RANDOM = "random"


@dataclass(frozen=True, eq=False)
class Variant:
    name: str
    #: Variants differ in this when they differ in house rules.
    game: Game
    #: Only the rules that were set.
    given: Mapping[str, Value]
    players: Mapping[str, Player]
    seed: int
    #: How many players the study's first matchup has. Two sides fill a table of that size.
    table_size: int = 2
    minutes_each: float | None = None

    @cached_property
    def rules(self) -> Rules:
        return self.game.rules(self.given, self.table_size)

    @property
    def two_sided(self) -> dict[str, Value]:
        """The rules under which two sides play."""
        return ({"seats": self.table_size} if self.table_size > 2 else {}) | {
            key: value for key, value in self.given.items() if key != "seats" or value
        }

    def match(self, names: Sequence[str]) -> Match:
        return self.game.match(self.given, [self.players[name] for name in names], self.seed)

    def versus(self, first: Player, second: Player) -> Match:
        return Match(self.game, self._rules_for_two, (first, second), self.seed)

    @cached_property
    def _rules_for_two(self) -> Rules:
        return self.game.rules(self.two_sided, 2)

    def in_full(self, player: Player) -> Player:
        """With any teammate that these rules call for, whose knobs can then be searched too."""
        return self.game.in_full(player, self._rules_for_two)

    def round_robin(self) -> dict[tuple[str, str], Match]:
        return {(a, b): self.versus(self.players[a], self.players[b]) for a, b in combinations(self.players, 2)}

    def background(self) -> list[Match]:
        """A match for each player and for `random`, so that a build made for these serves any line-up."""
        return [self.versus(player, player) for player in (*self.players.values(), read_player(self.game, RANDOM))]
