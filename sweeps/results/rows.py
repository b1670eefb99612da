"""Rows of the result tables that describe rules, players and one played match."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence

from evenhand.sim.authoring.strategy import about
from evenhand.sim.core.game import Player
from evenhand.sim.core.text import Text, joined
from evenhand.sim.core.values import format_value
from evenhand.sweeps.config.table_time import metrics_with_minutes
from evenhand.sweeps.config.variants import TUNED, Variant
from evenhand.sweeps.stats.intervals import Estimate, estimate, share_of
from evenhand.sweeps.stats.measures import Played, metric_cells

from .tables import Row


def parameter_rows(variants: Sequence[Variant], tuned: Collection[str]) -> Iterator[Row]:
    """`before` is the first variant. `after` is the one of that name, or else the first again."""
    game, before = variants[0].game, variants[0].rules
    after = next((variant.rules for variant in variants if variant.name == TUNED), before)
    for key, declared in game.parameters.items():
        is_off = declared.on is not None and after[key] == declared.default
        yield {
            "key": key,
            "chinese": declared.chinese,
            "unit": declared.unit,
            "choices": list(declared.choices),
            "terms": list(declared.terms),
            "default": format_value(declared.default_under(after)),
            "before": format_value(before[key]),
            "after": format_value(after[key]),
            "in_force": declared.applies(after) and not is_off,
            "tuned": key in tuned,
            "changed_no_game": key in tuned and not declared.applies(after),
            "help": declared.help,
            "ruling": declared.ruling,
            "table": game.at_the_table(after, key),
        }


def player_rows(players: Mapping[str, Player], roles: Mapping[str, str]) -> Iterator[Row]:
    for name, player in players.items():
        yield {"name": name, "spec": player.spec, "role": roles.get(name), "about": _about(player)}


def _about(player: Player) -> Text:
    """Its strategy's line, and then its teammates'."""
    lines = [about(member.strategy) for member in (player, *(part for _, part in player.parts))]
    return joined(Text.in_context("between sentences", ". "), lines)


def metric_rows(played: Played, names: Sequence[str], minutes_each: float | None) -> Iterator[Row]:
    for metric in metrics_with_minutes(played.match, minutes_each).values():
        if metric.is_shown:
            yield metric_cells(metric, names) | {
                "estimate": estimate(metric, played.tally),
                "games": played.tally.games,
            }


def length_rows(played: Played) -> Iterator[Row]:
    for length, count in enumerate(played.tally.spreads["lengths"].tolist()):
        if count:
            yield {"length": length, "estimate": share_of(count, played.tally.games, len(played.match.players))}


def curve_rows(played: Played, names: Sequence[str]) -> Iterator[Row]:
    """A mean's point has no interval: a curve keeps no variance."""
    for curve in played.match.game.curves(played.match, played.tally):
        texts = {"title": curve.title, "x_title": curve.x_label, "y_title": curve.y_label, "reading": curve.reading}
        line = None if curve.player is None else names[curve.player]
        # A name that plays twice has one line, the first.
        if line is not None and names.index(line) != curve.player:
            continue
        for x, total, count in zip(curve.x, curve.sums, curve.counts, strict=True):
            if not count:
                continue
            if curve.kind == "share":
                point = share_of(total, count, len(names))
            else:
                point = Estimate(total / count, math.nan, math.nan)
            yield {"chart": curve.chart, "line": line, "kind": curve.kind, "x": x, "estimate": point, **texts}
