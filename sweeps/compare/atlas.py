"""The atlas: an audit and an exploit search of every preset, each sized by what its games cost."""

import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

from evenhand.sim.core.errors import InputError, did_you_mean
from evenhand.sim.core.game import Game, Match
from evenhand.sim.core.values import normalise_key
from evenhand.sweeps.config.games import GAME_MODULES, load_game
from evenhand.sweeps.config.study import Study
from evenhand.sweeps.config.variants import Variant
from evenhand.sweeps.execution.runner import Runner
from evenhand.sweeps.exploit.exploiting import Exploitation
from evenhand.sweeps.results.folder import Results

from .comparing import Comparison

#: At an effort of 1, what the games of one matchup may cost, in the units of `atlas.toml`.
_AUDIT_BUDGET, _EXPLOIT_BUDGET = 160_000, 40_000
_LEAST_GAMES = 64


@cache
def contents() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


@dataclass(frozen=True)
class Page:
    game: Game
    preset: str

    @property
    def name(self) -> str:
        return f"{self.game.name}-{self.preset}"

    def audit_games(self, effort: float) -> int:
        return self._games(_AUDIT_BUDGET * effort)

    def exploit_games(self, effort: float) -> int:
        return self._games(_EXPLOIT_BUDGET * effort)

    def _games(self, budget: float) -> int:
        """Rounded to two digits, since the count stands in the command that reproduces the page."""
        costs = contents()["costs"].get(self.game.name, {})
        cost = costs.get(self.preset) or costs.get("usual") or contents()["usual_cost"]
        return max(int(float(f"{budget / cost:.2g}")), _LEAST_GAMES)


def chosen(names: Sequence[str]) -> tuple[list[Page], dict[str, str]]:
    """The pages, and the shipped studies with their commands, that `names` ask for; all of them when empty."""
    pages = {page.name: page for page in _pages()}
    studies = {name: command for command, listed in contents()["studies"].items() for name in listed}
    known = {normalise_key(name): name for name in (*GAME_MODULES, *pages, *studies)}
    for name in (name for name in names if normalise_key(name) not in known):
        raise InputError(f"`{name}` is not a game or a page of the atlas. {did_you_mean(name, known.values())}")
    wanted = {known[normalise_key(name)] for name in names} or set(known.values())
    return (
        [page for page in pages.values() if wanted & {page.name, page.game.name}],
        {name: command for name, command in studies.items() if name in wanted},
    )


def _pages() -> Iterator[Page]:
    for game in map(load_game, GAME_MODULES):
        yield from (Page(game, preset) for preset in game.presets)


@dataclass(frozen=True, eq=False)
class Survey:
    """An exploit search and an audit of the same rules, for one report."""

    kind: ClassVar[str] = "exploit"
    exploitation: Exploitation
    comparison: Comparison

    @property
    def study(self) -> Study:
        return self.exploitation.study

    @property
    def variants(self) -> Sequence[Variant]:
        return self.exploitation.variants

    def matches(self) -> list[Match]:
        return self.exploitation.matches() + self.comparison.matches()

    def most_games(self) -> int:
        return self.exploitation.most_games() + self.comparison.most_games()

    def run(self, runner: Runner) -> Results:
        runner.expect(self.matches(), self.most_games())
        results = self.exploitation.run(runner)
        self.comparison.add_audit(runner, results)
        return results
