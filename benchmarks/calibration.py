"""Measures, over many seeds, how often `--precision` covers the truth and `compare` raises a false finding."""

import argparse
from dataclasses import replace

from evenhand.sweeps.compare.differences import compared, differences, measured
from evenhand.sweeps.config.study_file import load_study
from evenhand.sweeps.config.variants import read_variants
from evenhand.sweeps.execution.plans import carry_out
from evenhand.sweeps.execution.runner import Runner
from evenhand.sweeps.stats.intervals import estimate
from evenhand.sweeps.stats.precision import Size, play_to_precision

#: One trick between random cards of 1 to N: it is tied once in N, and each seat wins half of the rest.
ONE_TRICK = {"mode": "ten_number", "rounds": 1, "hand_size": 1}
#: Swapping cards that are dealt and played at random changes who wins each deal, and no game's odds.
UNSEEN = {"lit_cards": 0, "fixed_order": True, "rounds": 2}
SWAPS = ("bright_flip=true", "fate_swap=true")


def coverage(runner: Runner, seeds: int, half_width: float) -> None:
    study = load_study({"game": "duel", "rules": ONE_TRICK, "players": {"a": "threshold"}})
    match, truths = study.match(study.matchups[0]), {"draw_rate": 0.1, "seat_win_rate.0": 0.45}
    covered, met = dict.fromkeys(truths, 0), 0
    for seed in range(seeds):
        [tally] = play_to_precision(runner, [replace(match, seed=seed)], half_width)
        intervals = {name: estimate(match.metrics[name], tally) for name in truths}
        met += all(interval.half_width <= half_width for interval in intervals.values())
        for name, interval in intervals.items():
            covered[name] += interval.low <= truths[name] <= interval.high
    shares = ", ".join(f"{name} {count / seeds:.1%}" for name, count in covered.items())
    print(f"precision {half_width}: reached in {met} of {seeds} seeds; the truth is covered for {shares}")


def false_findings(runner: Runner, seeds: int, games: int) -> None:
    players = {"a": "threshold:surrender_upto=4", "b": "threshold:double_from=9"}
    study = load_study({"game": "duel", "rules": UNSEEN, "players": players})
    variants, alarms, plain_alarms = read_variants(study, SWAPS), 0, 0
    for seed in range(seeds):
        wanted = differences([replace(variant, seed=seed) for variant in variants], study.matchups)
        # The counters of the swaps themselves really differ.
        wanted = [one for one in wanted if one.matches[0].metrics[one.metric.name].is_shown]
        played = carry_out(runner, compared(wanted, Size(games)))
        alarms += any(row.is_finding for row in measured(wanted, played))
        plain = (one.change(played).interval() for one in wanted)
        plain_alarms += any(interval.low > 0 or interval.high < 0 for interval in plain)
    print(
        f"{len(wanted)} comparisons of equivalent variants, {games:,} games: a false finding in {alarms / seeds:.1%} "
        f"of {seeds} seeds, and in {plain_alarms / seeds:.1%} with plain 95% intervals"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=2000)
    seeds = parser.parse_args().seeds
    with Runner(workers=1) as runner:
        coverage(runner, seeds, 0.01)
        false_findings(runner, seeds, 2000)


if __name__ == "__main__":
    main()
