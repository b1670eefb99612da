"""Games needed to reach confirmed targets, with each sampler.

Each seed plants its own problem: rules drawn at random from a space of four parameters, whose measured figures
become the targets. Every method ends with a confirmation on fresh deals, and every game is counted.

A sampler's name runs the whole search with that sampler. A number runs Optuna's TPE alone, with no successive halving,
at that many games a matchup. That comparison leans toward TPE: it stops at the first rules that pass, where the search
goes on to look for a smaller change; its repeated confirmations are not made stricter; and a run that never succeeds
is charged only for the trials that it was allowed.
"""

import argparse
import math
import random
import statistics
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import optuna

from evenhand.sweeps.config.study import SAMPLERS, Study
from evenhand.sweeps.config.study_file import load_study
from evenhand.sweeps.execution.plans import carry_out
from evenhand.sweeps.execution.runner import Runner
from evenhand.sweeps.execution.store import Store
from evenhand.sweeps.stats.deals import TUNING_DEALS, confirming_deals
from evenhand.sweeps.tune.bands import TargetBands
from evenhand.sweeps.tune.candidates import Posterior
from evenhand.sweeps.tune.confirmation import half_width, measured
from evenhand.sweeps.tune.forecast import extremes
from evenhand.sweeps.tune.objective import Objective
from evenhand.sweeps.tune.sweep import Sweep

SPACE = {
    "chips": (30, 200),
    "surrender_loss": (0, 100),
    "monster_win_penalty": (0, 400),
    "monster_loss_penalty": (0, 400),
}
STUDY: dict[str, Any] = {
    "game": "duel",
    "rules": {"mode": "ten_number", "top_rank": 8, "monster_rank": 7, "rounds": 2, "ante": 10, "chips": 80},
    "players": {
        "plain": "threshold",
        "careful": "threshold:surrender_upto=3",
        "bold": "threshold:double_from=7",
        "keen": "threshold:double_from=1",
    },
    "tune": {key: {"min": low, "max": high} for key, (low, high) in SPACE.items()},
}
FIGURES = (("score", ["careful", "plain"]), ("score", ["bold", "keen"]), ("ending.bankrupt", ["bold", "keen"]))
TOLERANCE = 0.01
PLANTING_DEALS = 1 << 17
COLUMNS = "{:<26}{:>10}{:>14}{:>14}{:>24}"
TPE_MOST_TRIALS = 600


@dataclass(frozen=True)
class Outcome:
    games: int
    is_met: bool


def planted(runner: Runner, seed: int, targets: int) -> Study:
    def study(values: list[float]) -> Study:
        keys = [{"metric": m, "players": p, "value": v} for (m, p), v in zip(FIGURES, values, strict=False)]
        return load_study(STUDY | {"seed": seed, "targets": [key | {"tolerance": TOLERANCE} for key in keys]})

    draws, objective = random.Random(seed), Objective(study([0.5] * targets))
    runner.expect(extremes(objective.study), 10**8)
    setup = carry_out(runner, objective.setup({key: draws.randint(*ends) for key, ends in SPACE.items()}))
    evaluations = carry_out(runner, objective.read(setup, [PLANTING_DEALS] * targets, 0))
    return study([round(evaluation.measure.value, 3) for evaluation in evaluations.values()])


def tuner(runner: Runner, study: Study) -> Outcome:
    with Store(runner, None) as store:
        sweep = Sweep(study, store)
        sweep.tune()
        return Outcome(store.games_used, sweep.best is not None and sweep.best.status == "met")


def plain_tpe(runner: Runner, study: Study, deals: int) -> Outcome:
    objective, bands, started = Objective(study), TargetBands.safe(study.targets), runner.games_played
    search, refuted = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=study.seed)), set()
    for number in range(TPE_MOST_TRIALS):
        trial = search.ask()
        changes = {key: trial.suggest_int(key, *ends) for key, ends in SPACE.items()}
        setup = carry_out(runner, objective.setup(changes))
        evaluations = carry_out(
            runner, objective.read(setup, [deals] * len(study.targets), TUNING_DEALS + number * deals)
        )
        values = Posterior.of([list(evaluations.values())], study.targets).values[0]
        search.tell(trial, float(np.linalg.norm(values - bands.centre)))
        if bands.miss(values) == 0 and setup not in refuted:
            refuted.add(setup)
            plan = measured(objective, changes, confirming_deals(number), lambda target, _: half_width(study, target))
            if carry_out(runner, plan).status == "met":
                return Outcome(runner.games_played - started, True)
    return Outcome(runner.games_played - started, False)


def row(name: str, outcomes: list[Outcome], first: list[Outcome]) -> str:
    """The ratio is a geometric mean over the paired seeds, with two standard errors on each side."""
    games = [outcome.games for outcome in outcomes]
    logs = [math.log(own / other.games) for own, other in zip(games, first, strict=True)]
    centre, reach = statistics.mean(logs), 2 * statistics.stdev(logs) / math.sqrt(len(logs))
    ratio = f"{math.exp(centre):.2f} ({math.exp(centre - reach):.2f} to {math.exp(centre + reach):.2f})"
    confirmed = f"{sum(outcome.is_met for outcome in outcomes)} of {len(outcomes)}"
    return COLUMNS.format(name, confirmed, f"{statistics.median(games):,.0f}", f"{statistics.mean(games):,.0f}", ratio)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("methods", nargs="*", default=["surrogate", "tpe", "random", "1024", "4096", "16384"])
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--targets", type=int, default=len(FIGURES), choices=range(1, len(FIGURES) + 1))
    parser.add_argument("--workers", type=int)
    args = parser.parse_args()
    if args.seeds < 2 or not all(method.isdigit() or method in SAMPLERS for method in args.methods):
        parser.error(f"give at least 2 seeds, and as methods counts of games or any of: {', '.join(SAMPLERS)}")
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    print(COLUMNS.format("method", "confirmed", "median games", "mean games", "against the first row"))
    with Runner(workers=args.workers) as runner:
        studies = [planted(runner, args.first_seed + number, args.targets) for number in range(args.seeds)]
        first: list[Outcome] = []
        for method in args.methods:
            if method.isdigit():
                name = f"TPE alone, {int(method):,} games"
                outcomes = [plain_tpe(runner, study, int(method) // 2) for study in studies]
            else:
                name, outcomes = method, [tuner(runner, replace(study, sampler=method)) for study in studies]
            first = first or outcomes
            print(row(name, outcomes, first), flush=True)


if __name__ == "__main__":
    main()
