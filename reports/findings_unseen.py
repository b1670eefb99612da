"""Findings about what the rules provide for, and no game ever produced."""

from collections.abc import Iterator

from .blocks import Level
from .findings import Finding
from .saved import Saved


def endings_of(saved: Saved) -> list[str]:
    """A game lists every ending that it has. These happened, are aimed at, or have a rule of their own that is on."""
    wanted = {f"ending.{row['key']}" for row in saved.rows("parameters", after="true", in_force=True)}
    wanted |= {target.entry.get("metric", "") for target in saved.targets}
    wanted |= {row["metric"] for row in saved.rows("metrics") if row["value"]}
    return [name for name in totals_of(saved, "ending.") if name in wanted]


def totals_of(saved: Saved, prefix: str) -> list[str]:
    """The metrics of one family that are about the whole table, and not one player."""
    names = saved.distinct("metrics", "metric")
    return [name for name in names if name.startswith(prefix) and not name.rpartition(".")[2].isdigit()]


def unseen_findings(saved: Saved) -> Iterator[Finding]:
    if not saved.rows("metrics"):
        return
    first, last = saved.variants("metrics")[0], saved.variants("metrics")[-1]
    for names, anchor in ((endings_of(saved), "length"), (totals_of(saved, "per_game."), "actions")):
        still = [name for name in names if _is_unseen(saved, last, name)]
        cured = [
            name
            for name in names
            if _is_unseen(saved, first, name) and saved.rows("metrics", variant=last, metric=name)
        ]
        if not (unseen := still or cured):
            continue
        rows = saved.rows("metrics", variant=last if still else first, metric=unseen[0])
        fact = saved.say(
            "Zero in all {games} games measured: {what}.",
            what=saved.listed(map(saved.label, unseen), 4),
            games=f"{sum(row['games'] or 0 for row in rows):,}",
        )
        if still:
            why = saved.say("It may be impossible, very rare, or something these players never try.")
        else:
            why = saved.say("With the changes it does happen.")
        level: Level = "watch" if still else "fixed"
        yield Finding(f"never {anchor}", level, _headline(saved, unseen), saved.joined(fact, why), anchor)


def _headline(saved: Saved, metrics: list[str]) -> str:
    keys = [metric.removeprefix("ending.") for metric in metrics]
    if keys == metrics:
        return saved.say("A rule never came into play")
    if not all(saved.rows("parameters", key=key) for key in keys):
        return saved.say("An ending never happened")
    names = saved.say(" or ").join(saved.quoted(saved.rule_name(key)) for key in keys)
    return saved.say("No game ended by {names}", names=names)


def _is_unseen(saved: Saved, variant: str, metric: str) -> bool:
    values = [row["value"] for row in saved.rows("metrics", variant=variant, metric=metric)]
    return bool(values) and all(value == 0 for value in values)
