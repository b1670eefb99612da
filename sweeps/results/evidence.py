"""Plays the games that a report rests on, and turns them into tables."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

import polars as pl

from evenhand.sim.core.game import Match
from evenhand.sweeps.config.players import read_player
from evenhand.sweeps.config.variants import RANDOM, Variant
from evenhand.sweeps.execution.plans import Plan, together
from evenhand.sweeps.stats.intervals import Estimate, share_of
from evenhand.sweeps.stats.measures import Played, metric_cells, playing
from evenhand.sweeps.stats.standings import Pair, Standings, standings_rows

from .cast import described
from .cautions import listed_metrics
from .parameter_rows import parameter_rows, sheet_rows
from .stories import SAMPLED_DEALS, Pick, mirror_picks, sampled, story_rows, upset_picks
from .summary import Names
from .tables import Row, frame

TABLES = ("parameters", "players", "metrics", "matchups", "nash", "cycles", "lengths", "curves", "stories", "sheet")
#: A game to tell, after its variant and its players' names.
Told = tuple[str, Sequence[str], Pick]
Key = TypeVar("Key")


def games_needed(
    players: Collection[object], matchups: Collection[object], variants: Collection[object], games: int
) -> int:
    """About how many games `evidence` plays."""
    pairs = len(players) * (len(players) - 1) // 2
    return len(variants) * ((pairs + 2 + (len(matchups) if not pairs else 0)) * games + 2 * SAMPLED_DEALS)


def evidence(
    variants: Sequence[Variant],
    matchups: Sequence[Sequence[str]],
    games: int,
    *,
    tuned: Collection[str] = (),
    first_stories: Sequence[Told] = (),
    known: Mapping[Match, Played] = {},
) -> Plan[dict[str, pl.DataFrame]]:
    """The tables in `TABLES`, from `games` games of each matchup under each variant's rules.

    To `matchups` it adds a round robin, the strongest player against itself, and that player against `random`.
    A match that is `known` is not played again, so that the tables agree with what has been said of it.
    """
    pairings = [variant.round_robin(matchups) for variant in variants]
    robins = yield from together([_played(pairs, games, known) for pairs in pairings])
    strongest = _strongest(variants, robins)
    random = _name_for_random(variants[0])
    with_random = [replace(v, players={**v.players, random: read_player(v.game, RANDOM)}) for v in variants]
    mirror = (strongest,) * variants[0].table_size
    lineups = list(dict.fromkeys([mirror, *map(tuple, matchups)]))
    known = {**known, **{played.match: played for robin in robins for played in robin.values()}}
    results = yield from together(
        [_played(_matches(v, lineups, (strongest, random)), games, known) for v in with_random]
    )

    found: dict[str, list[Row]] = defaultdict(list)
    for variant, robin, played in zip(variants, robins, results, strict=True):
        for table, row in standings_rows(list(variant.players), robin):
            found[table].append({"variant": variant.name, **row})
        for names, one in played.items():
            who = {"variant": variant.name, "players": names}
            found["metrics"] += [who | row for row in metric_rows(one, names, variant.minutes_each)]
            if names in lineups:
                found["lengths"] += [who | row for row in _length_rows(one)]
                found["curves"] += [who | row for row in _curve_rows(one, names)]
    picks = yield from _picks(variants, mirror, lineups)
    found["stories"] = story_rows([*first_stories, *picks])
    found["parameters"] = list(parameter_rows(variants, tuned))
    found["sheet"] = list(sheet_rows(variants))
    everyone = {name: player for variant in reversed(with_random) for name, player in variant.players.items()}
    roles = {random: "random", strongest: "strongest"}
    for name, player in everyone.items():
        found["players"].append(
            {"name": name, "spec": player.spec, "role": roles.get(name), "about": described(player)}
        )
    return {name: frame(name, found[name]) for name in TABLES}


def strongest_in(tables: Mapping[str, pl.DataFrame]) -> str:
    """The player that `evidence` found to be the strongest."""
    return str(tables["players"].filter(role="strongest")["name"].item())


def _played(matches: Mapping[Key, Match], games: int, known: Mapping[Match, Played]) -> Plan[dict[Key, Played]]:
    new = yield from playing((match for match in matches.values() if match not in known), games)
    return {key: known.get(match) or new[match] for key, match in matches.items()}


def _strongest(variants: Sequence[Variant], robins: Sequence[Mapping[Pair, Played]]) -> str:
    """One player for all variants, so that their figures compare: the best rated, then the best on average."""
    totals = {name: [0.0, 0.0] for name in variants[0].players if all(name in v.players for v in variants)}
    for variant, robin in zip(variants, robins, strict=True):
        standings = Standings.of(list(variant.players), robin)
        for name, rating, edges in zip(standings.names, standings.ratings, standings.table, strict=True):
            if name in totals:
                totals[name] = [totals[name][0] + rating, totals[name][1] + edges.mean()]
    return max(totals, key=lambda name: totals[name])


def _name_for_random(variant: Variant) -> str:
    random = read_player(variant.game, RANDOM)
    name = next((name for name, player in variant.players.items() if player == random), RANDOM)
    while variant.players.get(name, random) != random:
        name += "'"
    return name


def _matches(variant: Variant, lineups: Sequence[Names], luck: Pair) -> dict[Names, Match]:
    matches = {names: variant.match(names) for names in lineups}
    matches.setdefault(luck, variant.versus(*(variant.players[name] for name in luck)))
    return matches


def _picks(variants: Sequence[Variant], mirror: Names, lineups: Sequence[Names]) -> Plan[list[Told]]:
    """A typical game under the first and the last variant, then the last one's extremes."""
    first, last = variants[0], variants[-1]
    sample = yield from sampled(last.match(mirror))
    picks: list[Told] = [(last.name, mirror, pick) for pick in mirror_picks(sample)]
    if first.match(mirror) != last.match(mirror):
        sample = yield from sampled(first.match(mirror))
        picks.insert(1, (first.name, mirror, next(mirror_picks(sample))))
    if rivals := next((names for names in lineups if len(set(names)) == len(names) == 2), None):
        sample = yield from sampled(last.match(rivals))
        picks += [(last.name, rivals, pick) for pick in upset_picks(sample)]
    return picks


def metric_rows(played: Played, names: Sequence[str], minutes_each: float | None) -> Iterator[Row]:
    """One match's part of the table `metrics`, without its variant and its players."""
    for metric in listed_metrics(played, minutes_each).values():
        figures = {"estimate": played.estimate(metric), "games": played.games}
        yield metric_cells(metric, names) | figures


def _length_rows(played: Played) -> Iterator[Row]:
    for length, count in enumerate(played.tally.histograms["lengths"].tolist()):
        if count:
            yield {"length": length, "estimate": share_of(count, played.tally.games, played.match.games_per_deal)}


def _curve_rows(played: Played, names: Sequence[str]) -> Iterator[Row]:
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
