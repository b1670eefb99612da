"""The atlas: an audit and an exploit search of every preset, each sized by what its games cost."""

import sys
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from evenhand.sim.core.errors import InputError, did_you_mean
from evenhand.sim.core.game import Game, Match
from evenhand.sim.core.text import Text
from evenhand.sim.core.values import about, normalise_key, read_amount
from evenhand.sweeps.config.games import GAME_MODULES, load_game
from evenhand.sweeps.config.overrides import Overrides
from evenhand.sweeps.config.toml_file import TomlTable
from evenhand.sweeps.execution.job import JobOptions, run_jobs
from evenhand.sweeps.execution.runner import GameSource
from evenhand.sweeps.exploit.exploiting import Exploitation
from evenhand.sweeps.results.folder import Results
from evenhand.sweeps.tune.saving import sweep_jobs

from .comparing import Comparison
from .jobs import AnalysisJob, compare_job, exploit_job

LEAST_EFFORT, MOST_EFFORT = 0.01, 10_000
_ROUNDS, _TRIALS = 2, 80
#: At an effort of 1, what the games of one matchup may cost, in the units of `atlas.toml`.
_AUDIT_BUDGET, _EXPLOIT_BUDGET = 160_000, 40_000
_LEAST_GAMES = 64


@cache
def contents() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


@dataclass(frozen=True, eq=False)
class AuditedExploit(Exploitation):
    """An exploit search and an audit of the same rules, for one report."""

    audit: Comparison

    def matches(self) -> list[Match]:
        return super().matches() + self.audit.matches()

    def most_games(self) -> int:
        return super().most_games() + self.audit.most_games()

    def run(self, runner: GameSource) -> Results:
        results = super().run(runner)
        self.audit.add_audit(runner, results)
        return results


@dataclass(frozen=True)
class AtlasPage:
    game: Game
    preset: str

    @property
    def name(self) -> str:
        return f"{self.game.name}-{self.preset}"

    def job(self, effort: float, shared: Overrides) -> AnalysisJob[AuditedExploit]:
        """The jobs of `exploit` and of `compare --audit` in one, so that those commands reproduce the page."""
        game = self.game

        def overrides(budget: float, players: Sequence[str] = ()) -> Overrides:
            keys = TomlTable.of_arguments(extends=self.preset, players=players)
            return Overrides(keys, games=self._games(budget * effort), interpret=shared.interpret)

        search = exploit_job(game.name, overrides(_EXPLOIT_BUDGET), rounds=_ROUNDS, trials=_TRIALS)
        audit = compare_job(game.name, overrides(_AUDIT_BUDGET, game.usual_players[:2]), (), audit=True)
        name = Text.verbatim(f"{game.name} {self.preset}", game.title.zh)
        title = Text("{name}: {about}", name=name, about=game.presets[self.preset].about)
        study = shared.laid_over(replace(search.study, title=title))
        both = AuditedExploit(study, search.analysis.variants, search.analysis.effort, audit.analysis)
        return AnalysisJob(both, self.name, search.commands + audit.commands)

    def _games(self, budget: float) -> int:
        """Rounded to two digits, since the count stands in the command that reproduces the page."""
        costs = contents()["costs"].get(self.game.name, {})
        cost = costs.get(self.preset) or costs.get("usual") or contents()["usual_cost"]
        return max(int(float(f"{budget / cost:.2g}")), _LEAST_GAMES)


def run_atlas(names: Sequence[str], effort: object, shared: Overrides, options: JobOptions) -> list[Path]:
    """Fills a folder under `options.root` for each page that `names` ask for, and returns the folders."""
    assert options.root
    with about("effort"):
        effort = read_amount(effort, LEAST_EFFORT, MOST_EFFORT)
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


def chosen(names: Sequence[str]) -> tuple[list[AtlasPage], dict[str, str]]:
    """The pages, and the shipped studies with their commands, that `names` ask for; all of them when empty."""
    pages = [AtlasPage(game, preset) for game in map(load_game, GAME_MODULES) for preset in game.presets]
    studies = {name: command for command, listed in contents()["studies"].items() for name in listed}
    known = {normalise_key(name): name for name in (*GAME_MODULES, *(page.name for page in pages), *studies)}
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
        [page for page in pages if wanted & {page.name, page.game.name}],
        {name: command for name, command in studies.items() if name in wanted},
    )
