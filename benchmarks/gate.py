"""Measures the balance gate's three promises through its own code: `python benchmarks/gate.py`.

Every trial is seeded, so the counts are the same on any machine.
"""

import argparse
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from scipy.stats import binomtest

from evenhand.sweeps.execution.runner import Request, Runner
from evenhand.sweeps.gate import checking
from evenhand.sweeps.gate.scenarios import Gate, Limit, load_gate
from evenhand.sweeps.stats.intervals import estimate

OUR_GATE = Path(__file__).parents[1] / "balance.toml"
SHIFT, SHIFT_DEALS = 0.02, 2_000_000
SHIFTED_GATE = """
[[scenarios]]
game = "duel"
players = ["threshold:flip_percent={percent}", "threshold"]
rules = {{ mode = "ten_number", monster_rank = 7, see_through = true, see_through_fee = 1, rounds = 2 }}
metrics = ["win_rate.0"]
"""


def reshuffled(gate: Gate, seed: int) -> Gate:
    """Other deals and other random choices under the same gate file, as a change to the streams would give."""
    return replace(gate, scenarios=tuple(replace(one, match=replace(one.match, seed=seed)) for one in gate.scenarios))


def loosened(gate: Gate, folder: Path, factor: float, with_boards: bool) -> Gate:
    """Tolerances `factor` times as wide take factor² fewer games, and lie as many standard errors out. Bands go."""
    scenarios = []
    for one in gate.scenarios:
        if with_boards or one.match.rules.get("board", "none") == "none":
            limits = (
                Limit(old.metric, replace(old.tolerance, amount=old.tolerance.amount * factor)) for old in one.limits
            )
            scenarios.append(replace(one, limits=tuple(limits)))
    return replace(gate, path=folder / gate.path.name, scenarios=tuple(scenarios))


def accepted(gate: Gate, runner: Runner) -> dict:
    assert checking.update(gate, {}, runner).passed
    return checking.baseline_for(gate)


def moves(checked: checking.GateCheck) -> list[float]:
    """Each metric's move, as a part of its tolerance."""
    metrics = [metric for scenario in checked.scenarios for metric in scenario.metrics]
    return [abs(metric.change) / metric.allowed for metric in metrics if metric.allowed]


def false_alarms(gate: Gate, runner: Runner, baselines: int, checks: int) -> bool:
    runner.expect([scenario.match for scenario in gate.scenarios], 10**7)
    unchanged, alarms, furthest = 0, 0, 0.0
    for number in range(baselines):
        seed = 1000 * (number + 1)
        records = accepted(reshuffled(gate, seed), runner)
        again = checking.compare(reshuffled(gate, seed), records, runner)
        unchanged += again.passed and not any(moves(again))
        for other in range(seed + 1, seed + 1 + checks):
            checked = checking.compare(reshuffled(gate, other), records, runner)
            alarms, furthest = alarms + (not checked.passed), max(furthest, *moves(checked))
    trials, metrics = baselines * checks, sum(len(scenario.limits) for scenario in gate.scenarios)
    bound = binomtest(alarms, trials, alternative="less").proportion_ci().high
    print(f"suite: {len(gate.scenarios)} scenarios, {metrics} metrics")
    print(f"unchanged code: {unchanged} of {baselines} baselines reproduced exactly")
    print(f"reshuffled streams: {alarms} of {trials} suites failed (under {bound:.2%} at 95% confidence)")
    print(f"  the furthest of {trials * metrics:,} moves was {furthest:.2f} of its tolerance", flush=True)
    return unchanged == baselines and alarms < 0.01 * trials


def detections(folder: Path, runner: Runner, trials: int) -> bool:
    def gate_with(percent: int) -> Gate:
        (folder / "shift.toml").write_text(SHIFTED_GATE.format(percent=percent))
        return load_gate(folder / "shift.toml")

    def win_rate(percent: int) -> float:
        match = gate_with(percent).scenarios[0].match
        return estimate(match.metrics["win_rate.0"], runner.play([Request(match, SHIFT_DEALS)])[0]).value

    # The largest change of the knob that moves the win rate by no more than two points.
    start, percent, shift = win_rate(0), 0, 0.0
    while (further := abs(win_rate(percent + 1) - start)) <= SHIFT:
        percent, shift = percent + 1, further
    before, after, caught = gate_with(0), gate_with(percent), 0
    for number in range(trials):
        records = accepted(reshuffled(before, 2 * number + 2), runner)
        caught += not checking.compare(reshuffled(after, 2 * number + 3), records, runner).passed
    bound = binomtest(caught, trials, alternative="greater").proportion_ci().low
    print(f"a win rate of {start:.1%} shifted by {shift * 100:.2f} points, with the streams reshuffled too:")
    print(f"  caught {caught} of {trials} times (over {bound:.1%} at 95% confidence)", flush=True)
    return caught >= 0.95 * trials


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=OUR_GATE)
    parser.add_argument("--baselines", type=int, default=30)
    parser.add_argument("--checks", type=int, default=10, help="reshuffled checks against each baseline")
    parser.add_argument("--loosen", type=float, default=10, help="1 keeps the file's own tolerances")
    parser.add_argument("--with-boards", action="store_true", help="include the board games")
    parser.add_argument("--shifts", type=int, default=100)
    parser.add_argument("--workers", type=int)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Runner(workers=args.workers) as runner:
        gate = loosened(load_gate(args.file), Path(scratch), args.loosen, args.with_boards)
        is_keen = not args.shifts or detections(Path(scratch), runner, args.shifts)
        is_calm = not args.baselines or false_alarms(gate, runner, args.baselines, args.checks)
    return 0 if is_calm and is_keen else 1


if __name__ == "__main__":
    sys.exit(main())
