"""Length as time at the table."""

from dataclasses import replace

from evenhand.sim.core.errors import InputError
from evenhand.sim.core.game import Match
from evenhand.sim.core.tally import Metric
from evenhand.sim.core.text import Text

MINUTES = "minutes"
SHORTEST, LONGEST = 0.001, 1000.0


def metrics_with_minutes(match: Match, minutes_each: float | None) -> dict[str, Metric]:
    """The match's metrics, with `minutes` after `length` when each trick or turn is given a time."""
    if minutes_each is None:
        return dict(match.metrics)
    if not SHORTEST <= minutes_each <= LONGEST:
        problem = Text(
            "`minutes_each`: {minutes_each:g} is out of range. "
            "Give the minutes that one {unit} takes, from {shortest:g} to {longest:,g}.",
            minutes_each=minutes_each,
            unit=match.game.length_unit,
            shortest=SHORTEST,
            longest=LONGEST,
        )
        raise InputError(problem)
    metrics = {}
    for name, metric in match.metrics.items():
        metrics[name] = metric
        if name == "length":
            label = Text("the time at the table in minutes")
            metrics[MINUTES] = replace(
                metric, name=MINUTES, label=label, tier="detail", scale=metric.scale / minutes_each
            )
    return metrics
