"""The atlas: an audit and an exploit search of every preset, each sized by what its games cost."""

import shlex
import sys
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

from evenhand.sim.core.errors import InputError, did_you_mean
from evenhand.sim.core.game import Game, Match
from evenhand.sim.core.text import Text
from evenhand.sim.core.values import about, normalise_key, read_amount
from evenhand.sweeps.config.games import GAME_MODULES, load_game
from evenhand.sweeps.config.overrides import Overrides
from evenhand.sweeps.config.study import Study
from evenhand.sweeps.config.variant_keys import baseline_of
from evenhand.sweeps.config.variants import Variant
from evenhand.sweeps.execution.job import JobOptions, run_jobs
from evenhand.sweeps.execution.runner import GameSource
from evenhand.sweeps.exploit.exploiting import Exploitation, read_effort
from evenhand.sweeps.results.folder import Results
from evenhand.sweeps.tune.saving import sweep_jobs

from .comparing import Comparison
from .jobs import AnalysisJob, exploit_job

LEAST_EFFORT, MOST_EFFORT = 0.01, 10_000
_ROUNDS, _TRIALS = 2, 80
#: At an effort of 1, what the games of one matchup may cost, in the units of `atlas.toml`.
_AUDIT_BUDGET, _EXPLOIT_BUDGET = 160_000, 40_000
_LEAST_GAMES = 64


@cache
def contents() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


@dataclass(frozen=True)
class AtlasPage:
    game: Game
    preset: str

    @property
    def name(self) -> str:
        return f"{self.game.name}-{self.preset}"

    def job(self, effort: float, shared: Overrides) -> AnalysisJob:
        game = self.game
        searching = Overrides(extends=self.preset, games=self._games(_EXPLOIT_BUDGET * effort))
        auditing = replace(searching, players=game.usual_players[:2], games=self._games(_AUDIT_BUDGET * effort))
        preset = game.presets[self.preset].about
        name = Text.verbatim(f"{game.name} {self.preset}", game.title.zh)
        title = Text("{name}: {about}", name=name, about=preset)
        searched = shared.laid_over(replace(searching.laid_over(game.name, is_lineup=False), title=title))
        audited = shared.laid_over(auditing.laid_over(game.name))
        search = replace(read_effort(searched), rounds=_ROUNDS, trials=_TRIALS)
        analysis = AuditedExploit(
            Exploitation(searched, [baseline_of(searched)], search), Comparison(audited, [baseline_of(audited)], True)
        )
        commands = [
            ["exploit", game.name, *searching.flags(searched), "--rounds", str(_ROUNDS), "--trials", str(_TRIALS)],
            ["compare", game.name, *auditing.flags(audited), "--audit"],
        ]
        return AnalysisJob(analysis, self.name, [shlex.join(["evenhand", *words]) for words in commands])

    def _games(self, budget: float) -> int:
        """Rounded to two digits, since the count stands in the command that reproduces the page."""
        costs = contents()["costs"].get(self.game.name, {})
        cost = costs.get(self.preset) or costs.get("usual") or contents()["usual_cost"]
        return max(int(float(f"{budget / cost:.2g}")), _LEAST_GAMES)


def run_atlas(names: Sequence[str], effort: object, shared: Overrides, options: JobOptions) -> list[Path]:
    """Fills a folder under `options.root` for each page that `names` ask for, and returns the folders."""
    assert options.root
    effort = _read_effort_factor(effort)
    pages, studies = chosen(names)
    wanted: dict[str, AtlasPage | str] = {**{page.name: page for page in pages}, **studies}
    folders = []
    for number, (name, page) in enumerate(wanted.items(), start=1):
        if options.progress:
            print(f"[{number}/{len(wanted)}] {name}", file=sys.stderr)
        if page == "sweep":
            [results] = run_jobs(sweep_jobs([name], shared), replace(options, out=options.root / name))
        else:
            job = page.job(effort, shared) if isinstance(page, AtlasPage) else exploit_job(name, shared)
            [results] = run_jobs([replace(job, skips_finished=True)], options)
        assert results.folder
        folders.append(results.folder)
    return folders


def _read_effort_factor(given: object) -> float:
    with about("effort"):
        if not LEAST_EFFORT <= (effort := read_amount(given)) <= MOST_EFFORT:
            problem = Text(
                "{value:g} is out of range. Use a number from {low} to {high:,}.",
                value=effort,
                low=LEAST_EFFORT,
                high=MOST_EFFORT,
            )
            raise InputError(problem)
    return effort


def chosen(names: Sequence[str]) -> tuple[list[AtlasPage], dict[str, str]]:
    """The pages, and the shipped studies with their commands, that `names` ask for; all of them when empty."""
    pages = {page.name: page for page in _pages()}
    studies = {name: command for command, listed in contents()["studies"].items() for name in listed}
    known = {normalise_key(name): name for name in (*GAME_MODULES, *pages, *studies)}
    for name in names:
        if normalise_key(name) not in known:
            problem = Text(
                "`{name}` is not a game or a page of the atlas. {hint}",
                name=name,
                hint=did_you_mean(name, known.values()),
            )
            raise InputError(problem)
    wanted = {known[normalise_key(name)] for name in names} or set(known.values())
    return (
        [page for page in pages.values() if wanted & {page.name, page.game.name}],
        {name: command for name, command in studies.items() if name in wanted},
    )


def _pages() -> Iterator[AtlasPage]:
    for game in map(load_game, GAME_MODULES):
        yield from (AtlasPage(game, preset) for preset in game.presets)


@dataclass(frozen=True, eq=False)
class AuditedExploit:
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

    def run(self, runner: GameSource) -> Results:
        runner.expect(self.matches(), self.most_games())
        results = self.exploitation.run(runner)
        self.comparison.add_audit(runner, results)
        return results
