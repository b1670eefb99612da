"""What `exploit` and `compare` share: a study from a file or from flags, and the way from it to a result folder."""

import argparse
import shlex
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from evenhand.reports import REPORT, write_report
from evenhand.reports.study_result import StudyResult
from evenhand.reports.terminal.tables import print_json, print_notes
from evenhand.sim.core.errors import InputError
from evenhand.sim.core.game import MAX_SEED
from evenhand.sim.core.values import format_value, normalise_key
from evenhand.sweeps.compare.atlas import Survey
from evenhand.sweeps.compare.comparing import Comparison
from evenhand.sweeps.config.games import GAME_MODULES
from evenhand.sweeps.config.players import read_player
from evenhand.sweeps.config.study import Study
from evenhand.sweeps.config.study_file import StudySource, load_study
from evenhand.sweeps.execution.forecast import seconds_for
from evenhand.sweeps.execution.runner import MAX_GAMES, MAX_WORKERS, Runner
from evenhand.sweeps.execution.store import Store
from evenhand.sweeps.execution.threads import usable_cores
from evenhand.sweeps.exploit.exploiting import Exploitation
from evenhand.sweeps.results import claiming as folders
from evenhand.sweeps.results.folder import SUMMARY, Results
from evenhand.sweeps.results.identity import house_identity, identity_of
from evenhand.sweeps.results.study_summary import new_summary
from evenhand.sweeps.stats.precision import read_precision

from . import options
from .options import File, PlayerSpec

Variants = Mapping[str, Mapping[str, object]] | Sequence[str]
Job = Comparison | Exploitation | Survey


@dataclass(frozen=True)
class Overrides:
    """The arguments that are laid over a study."""

    rules: Mapping[str, object] | None = None
    extends: File | None = None
    house_rules: Sequence[File] = ()
    players: Sequence[PlayerSpec] = ()
    games: int | None = None
    precision: float | None = None
    seed: int | None = None
    lang: str | None = None

    def study(self, source: StudySource, *, is_lineup: bool) -> Study:
        """`source` may also be a game's name. `players` sit down together if `is_lineup`, and are a field otherwise."""
        study = self._with_rules(load_study({"game": source} if _is_game(source) else source))
        if isinstance(self.players, str):
            raise InputError(f'`players` is a list. Write `["{self.players}", ...]`.')
        if self.players:
            players = [read_player(study.game, spec) for spec in self.players]
            names = tuple(player.spec for player in players)
            lineup = names if is_lineup and len(names) > 1 else (names * 2)[:2]
            study = replace(study, players=dict(zip(names, players, strict=True)), matchups=(lineup,))
        for lineup in study.matchups:
            study.match(lineup)
        if self.games is not None and self.precision is not None:
            raise InputError("`games` and `precision` both say how long to play. Keep one.")
        if self.games is not None:
            study = replace(study, games=options.read_count("games", self.games, 2, MAX_GAMES), precision=None)
        if self.precision is not None:
            study = replace(study, games=None, precision=read_precision(self.precision))
        seed = study.seed if self.seed is None else options.read_count("seed", self.seed, 0, MAX_SEED)
        return replace(study, seed=seed, lang=options.read_language(self.lang or study.lang))

    def _with_rules(self, study: Study) -> Study:
        game = study.game
        if files := self._house_files():
            game = options.read_game(game.name, [*game.house_files, *files])
        if not isinstance(self.rules, Mapping | None):
            raise InputError("`rules` is a dictionary of keys and values. Name a file or a preset with `extends`.")
        base = study.given if self.extends is None else options.base_rules(game, fspath(self.extends), Path())
        return replace(study, game=game, given={**base, **game.read_rules(self.rules or {})})

    def _house_files(self) -> list[str]:
        files = [self.house_rules] if isinstance(self.house_rules, str | PathLike) else self.house_rules
        return [fspath(file) for file in files]

    def flags(self, variants: Variants) -> list[str]:
        """The same on the command line."""
        flags: list[tuple[str, object]] = [("--rules", self.extends and fspath(self.extends))]
        flags += [("--house-rule", file) for file in self._house_files()]
        flags += [("--set", f"{key}={format_value(value)}") for key, value in (self.rules or {}).items()]
        flags += [("--player", getattr(spec, "__name__", getattr(spec, "spec", spec))) for spec in self.players]
        flags += [("--variant", text) for text in _typed(variants)]
        flags += [(f"--{name}", getattr(self, name)) for name in ("games", "precision", "seed", "lang")]
        return [word for flag, value in flags if value is not None for word in (flag, str(value))]


def _is_game(source: StudySource) -> bool:
    return isinstance(source, str) and normalise_key(source) in GAME_MODULES


def _typed(variants: Variants) -> list[str]:
    if not isinstance(variants, Mapping):
        return [variants] if isinstance(variants, str) else list(variants)

    def pairs(keys: Mapping[str, object]) -> str:
        return ",".join(pairs(v) if isinstance(v, Mapping) else f"{key}={word(v)}" for key, v in keys.items())

    def word(value: object) -> str:
        return "+".join(map(str, value)) or "off" if isinstance(value, list | tuple) else format_value(value)

    return [f"{name}: {pairs(keys)}" for name, keys in variants.items()]


@dataclass(frozen=True)
class Running:
    out: File | None = None
    dry_run: bool = False
    workers: int | None = None
    ray: str | None = None
    progress: bool = False
    #: With no `out`, the folder that results get a folder in. With neither, nothing is written.
    usual_root: Path | None = None
    #: Whether a folder that already answers the same commands is left as it is.
    skips_finished: bool = False

    def answer(self, job: Job, name: str, commands: Sequence[str]) -> StudyResult:
        """`name` is for its folder, and `commands` reproduce it."""
        games = job.most_games()
        if self.dry_run:
            return self._forecast(job, games)
        runner = Runner(workers=self.workers, address=self.ray, expected_games=games, show_progress=self.progress)
        place = Path(self.out).expanduser() if self.out is not None else self.usual_root and self.usual_root / name
        variants = {v.name: [dict(v.rules), house_identity(v.game)] for v in job.variants[1:]}
        identity = identity_of(job.study, job.kind) | {"the variants": variants}
        claim = folders.claim(place, identity, may_move=self.out is None) if place else nullcontext()
        with runner, claim as folder, Store(runner, folder) as store:
            if self.skips_finished and folder and (finished := _finished(folder, job.study, commands)):
                return finished
            results = job.run(store)
            results.summary.games, results.summary.commands = store.games_used, list(commands)
            if folder:
                results.save(folder)
                write_report(results, job.study.lang)
        return StudyResult(results)

    def answer_asked(self, job: Job, source: StudySource, flags: Sequence[str]) -> StudyResult:
        """For a job that a user asked for with `source` and `flags`."""
        study = job.study
        if _is_game(source):
            name, command = study.game.name, f"evenhand {job.kind} {study.game.name}"
        else:
            name, [command] = study.name, new_summary(study, job.kind).commands
        return self.answer(job, f"{name}-{job.kind}", [f"{command} {shlex.join(flags)}".strip()])

    def _forecast(self, job: Job, games: int) -> StudyResult:
        cores = usable_cores() if self.workers is None else options.read_count("workers", self.workers, 1, MAX_WORKERS)
        with Runner(workers=1) as runner:
            seconds = seconds_for(runner, job.matches(), games) / (cores if self.ray else min(cores, usable_cores()))
        summary = new_summary(job.study, job.kind)
        summary.dry_run, summary.games, summary.seconds, summary.workers = True, games, seconds, cores
        return StudyResult(Results(summary))


def _finished(folder: Path, study: Study, commands: Sequence[str]) -> StudyResult | None:
    try:
        saved = Results.load(folder)
        is_drawn = (folder / REPORT).stat().st_mtime_ns >= (folder / SUMMARY).stat().st_mtime_ns
    except (InputError, OSError):
        return None
    held, wanted = saved.summary, new_summary(study, "")
    is_same = (held.commands, held.lang, held.study) == (list(commands), wanted.lang, wanted.study)
    return StudyResult(saved) if is_drawn and is_same and held.evenhand_version == wanted.evenhand_version else None


def configure(parser: argparse.ArgumentParser, *, players: str, games: str) -> None:
    help = f"a study file, a shipped study, or a game ({' or '.join(GAME_MODULES)}) to ask about with flags alone"
    parser.add_argument("study", metavar="STUDY|GAME", help=help)
    options.add_rules(parser)
    parser.add_argument("--player", action="append", default=[], metavar="SPEC", help=players)
    help = 'other rules to try, as "KEY=VALUE,KEY=VALUE", a preset or a file; "NAME: ..." names them; may be repeated'
    parser.add_argument("--variant", action="append", default=[], metavar="RULES", help=help)
    parser.add_argument("--games", type=options.whole, metavar="N", help=games)
    help = "in place of --games: play until shares are known to within this, such as 0.005"
    parser.add_argument("--precision", metavar="X", help=help)
    parser.add_argument("--seed", type=options.whole, metavar="S", help="the same seed deals the same cards")
    parser.add_argument("--out", metavar="DIR", help=f"the result folder (default: under {folders.USUAL_ROOT}/)")
    parser.add_argument("--dry-run", action="store_true", help="only estimate the games and the time")
    options.add_json(parser)
    options.add_language(parser)
    options.add_running(parser)


def from_flags(args: argparse.Namespace) -> tuple[Overrides, Running]:
    own: dict[str, Any] = {name: getattr(args, name) for name in ("games", "precision", "seed", "lang")}
    overrides = Overrides(options.settings(args.set), args.rules, args.house_rule, args.player, **own)
    return overrides, Running(
        args.out, args.dry_run, args.workers, args.ray, progress=True, usual_root=folders.USUAL_ROOT
    )


def show(analysis: StudyResult, args: argparse.Namespace) -> int:
    print_notes(analysis.notes)
    if args.json:
        print_json(analysis.to_dict())
    else:
        print(analysis.to_text())
    return 0
