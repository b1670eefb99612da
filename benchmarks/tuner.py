"""Games needed to reach confirmed targets: Evenhand's tuner against plain Optuna TPE at a fixed count per trial.

Each seed plants its own problem: rules drawn at random from a space of four parameters, whose measured figures
become the targets. Both methods must end with the same confirmation on fresh deals, and every game is counted.

The comparison leans toward TPE. It runs at several counts per trial and is credited with the best of them. It stops
at the first rules that pass, where the tuner goes on to look for a smaller change. Its repeated confirmations are
not made stricter, and a run that never succeeds is charged only for the trials that it was allowed.
"""

import argparse
import random
import statistics
from dataclasses import dataclass
from typing import Any

import numpy as np
import optuna

from evenhand.sweeps.config.study import Study
from evenhand.sweeps.config.study_file import load_study
from evenhand.sweeps.execution.plans import carry_out
from evenhand.sweeps.execution.runner import Runner
from evenhand.sweeps.execution.store import Store
from evenhand.sweeps.tune.aims import Aims
from evenhand.sweeps.tune.candidates import Beliefs
from evenhand.sweeps.tune.confirming import half_width, measured
from evenhand.sweeps.tune.figures import SEARCH_DEALS, Figures, confirming_deals
from evenhand.sweeps.tune.forecast import extremes
from evenhand.sweeps.tune.sweep import Sweep

GOAL = 1 / 5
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
TPE_DEALS = (512, 2048, 8192)
TPE_MOST_TRIALS = 600


@dataclass(frozen=True)
class Outcome:
    games: int
    is_met: bool


def planted(runner: Runner, seed: int, targets: int) -> Study:
    def study(values: list[float]) -> Study:
        keys = [{"metric": m, "players": p, "value": v} for (m, p), v in zip(FIGURES, values, strict=False)]
        return load_study(STUDY | {"seed": seed, "targets": [key | {"tolerance": TOLERANCE} for key in keys]})

    draws, figures = random.Random(seed), Figures(study([0.5] * targets))
    runner.expect(extremes(figures.study), 10**8)
    setup = carry_out(runner, figures.setup({key: draws.randint(*ends) for key, ends in SPACE.items()}))
    readings = carry_out(runner, figures.read(setup, [PLANTING_DEALS] * targets, 0))
    return study([round(reading.measure.value, 3) for reading in readings.values()])


def tuner(runner: Runner, study: Study) -> Outcome:
    with Store(runner, None) as store:
        sweep = Sweep(study, store)
        sweep.tune()
        return Outcome(store.games_used, sweep.best is not None and sweep.best.status == "met")


def plain_tpe(runner: Runner, study: Study, deals: int) -> Outcome:
    figures, aims, started = Figures(study), Aims.safe(study.targets), runner.games_played
    search, refuted = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=study.seed)), set()
    for number in range(TPE_MOST_TRIALS):
        trial = search.ask()
        changes = {key: trial.suggest_int(key, *ends) for key, ends in SPACE.items()}
        setup = carry_out(runner, figures.setup(changes))
        readings = carry_out(runner, figures.read(setup, [deals] * len(study.targets), SEARCH_DEALS + number * deals))
        values = Beliefs.of([list(readings.values())], study.targets).values[0]
        search.tell(trial, float(np.linalg.norm(values - aims.centre)))
        if aims.miss(values) == 0 and setup not in refuted:
            refuted.add(setup)
            plan = measured(figures, changes, confirming_deals(number), lambda target, _: half_width(study, target))
            if carry_out(runner, plan).status == "met":
                return Outcome(runner.games_played - started, True)
    return Outcome(runner.games_played - started, False)


def row(name: str, outcomes: list[Outcome], ours: list[Outcome]) -> str:
    cells = [f"{name:<30}", f"{sum(outcome.is_met for outcome in outcomes)} of {len(outcomes)}".rjust(10)]
    for average in (statistics.median, statistics.mean):
        games, our_games = (average([outcome.games for outcome in runs]) for runs in (outcomes, ours))
        cells.append(f"{games:>14,.0f}{our_games / games:>15.2f}")
    return "".join(cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--targets", type=int, default=len(FIGURES), choices=range(1, len(FIGURES) + 1))
    parser.add_argument("--workers", type=int)
    args = parser.parse_args()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    share = "tuner's share"
    print(f"{'method':<30}{'confirmed':>10}{'median games':>14}{share:>15}{'mean games':>14}{share:>15}")
    with Runner(workers=args.workers) as runner:
        studies = [planted(runner, args.first_seed + number, args.targets) for number in range(args.seeds)]
        ours, baselines = [tuner(runner, study) for study in studies], []
        print(row("Evenhand", ours, ours), flush=True)
        for deals in TPE_DEALS:
            baselines.append([plain_tpe(runner, study, deals) for study in studies])
            print(row(f"TPE, {2 * deals:,} games a matchup", baselines[-1], ours), flush=True)
    for name, average in (("median", statistics.median), ("mean", statistics.mean)):
        best = min(average([outcome.games for outcome in outcomes]) for outcomes in baselines)
        part = average([outcome.games for outcome in ours]) / best
        print(f"By the {name}, the tuner plays {part:.2f} of the games of TPE at its best count (goal: {GOAL:.2f}).")


if __name__ == "__main__":
    main()
