"""`evenhand compare`: rule variants on the same deals, and the rule audit."""

import argparse
from collections.abc import Mapping, Sequence
from dataclasses import replace

from evenhand.reports.study_result import StudyResult
from evenhand.sim.core.errors import InputError
from evenhand.sim.core.values import read_flag
from evenhand.sweeps.compare.comparing import USUAL_GAMES, Comparison
from evenhand.sweeps.config.study_file import StudySource
from evenhand.sweeps.config.variant_keys import read_variants, without_house_rules

from . import inquiry
from .inquiry import Overrides, Running, Variants
from .options import File, PlayerSpec


def compare(
    study: StudySource,
    *,
    variants: Variants = (),
    audit: bool = False,
    rules: Mapping[str, object] | None = None,
    extends: File | None = None,
    house_rules: Sequence[File] = (),
    players: Sequence[PlayerSpec] = (),
    games: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    lang: str | None = None,
    out: File | None = None,
    dry_run: bool = False,
    workers: int | None = None,
    ray: str | None = None,
    progress: bool = False,
) -> StudyResult:
    """Plays each variant and the designer's rules on the same deals; with `audit`, switches each optional rule.

    `study` is a study's file, name or dictionary, or a game's name; the other arguments are laid over it. `variants`
    maps names to rules. With house rules and nothing else to compare, it compares them on against off. Files and a
    report are written only if `out` names a folder.
    """
    overrides = Overrides(rules, extends, house_rules, players, games, precision, seed, lang)
    return _compare(study, variants, audit, overrides, Running(out, dry_run, workers, ray, progress))


def _compare(source: StudySource, given: Variants, audit: bool, overrides: Overrides, running: Running) -> StudyResult:
    study = overrides.study(source, is_lineup=True)
    variants, has_audit = read_variants(study, given), study.file.get("audit", read_flag, False) or audit
    if len(variants) == 1 and not has_audit:
        if not study.game.house_files:
            raise InputError(
                'There is nothing to compare. Add `--variant "key=value"`, a [variants.NAME] table to the study, '
                "`--house-rule FILE`, or `--audit` to try every optional rule."
            )
        name = " + ".join(spec.rpartition(":")[2] for spec in study.game.house_files)
        study = without_house_rules(study)
        variants = [read_variants(study)[0], replace(variants[0], name=f"with {name}")]
    flags = overrides.flags(given) + ["--audit"] * bool(audit)
    return running.answer_asked(Comparison(study, variants, bool(has_audit)), source, flags)


def configure(parser: argparse.ArgumentParser) -> None:
    players = "NAME, NAME:KNOB=VALUE,... or FILE.py:NAME; give it once per player of the matchup"
    inquiry.configure(parser, players=players, games=f"games of each matchup (default: {USUAL_GAMES:,})")
    parser.add_argument("--audit", action="store_true", help="switch each optional rule on and off")


def run(args: argparse.Namespace) -> int:
    return inquiry.show(_compare(args.study, args.variant, args.audit, *inquiry.from_flags(args)), args)
