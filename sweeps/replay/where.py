"""Finding a game that meets conditions such as `ending=wipe_out` and `length>60`."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.backends.packed_match import PackedMatch, TableInstance
from evenhand.sim.core.errors import EvenhandError, InputError, did_you_mean
from evenhand.sim.core.game import Match
from evenhand.sim.core.tally import BLOCKS, Metric, Tally
from evenhand.sim.core.text import Language, Text, joined, sentences
from evenhand.sim.core.values import about, is_percentage, normalise, normalise_key, read_number
from evenhand.sweeps.execution.progress import Progress

_COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    ">=": operator.ge,
    "<=": operator.le,
    "!=": operator.ne,
    "==": operator.eq,
    "=": operator.eq,
    ">": operator.gt,
    "<": operator.lt,
}
_CONDITION = re.compile(rf"(?P<name>[^<>=!]+)(?:(?P<sign>{'|'.join(_COMPARISONS)})(?P<value>[^<>=!]+))?")
#: Names that take a word: each stands for a family of shares, of which one game has 0 or 1.
_FAMILIES = {"ending": "ending.", "winner": "win_rate.", "winning_seat": "seat_win_rate."}
_NO_WINNER = ("draw", "none")
#: A search asks for a build again after so many batches of deals.
_STRETCH = 16


@dataclass(frozen=True)
class Condition:
    text: str
    metric: Metric
    compare: Callable[[Any, Any], Any]
    value: float

    def holds(self, games: Tally) -> NDArray[np.bool_]:
        """For each block of a tally that has at most one game in each."""
        counted = games[self.metric.denominator] * self.metric.scale
        values = games[self.metric.numerator] / np.where(counted, counted, 1) + self.metric.offset
        return np.asarray(self.compare(values, self.value) & (counted > 0))


def _read(match: Match, text: str) -> Condition:
    parts = _CONDITION.fullmatch(normalise(text).replace("≥", ">=").replace("≤", "<=").replace("≠", "!="))
    if not parts:
        raise InputError(
            Text("write one condition as NAME=VALUE, or with >, >=, <, <= or !=. Repeat the flag for more.")
        )
    name, sign = normalise_key(parts["name"]), parts["sign"]
    metrics = dict(match.metrics)
    metrics |= {key.removeprefix("per_game."): m for key, m in metrics.items() if key.startswith("per_game.")}
    if name in _FAMILIES:
        return _one_of(text, name, sign, normalise_key(parts["value"] or ""), metrics)
    if name not in metrics:
        known = [*_FAMILIES, "length", *reversed(metrics)]
        hint = did_you_mean(name, dict.fromkeys(known))
        raise InputError(Text("`{name}` is not a metric or a counter. {hint}", name=name, hint=hint))
    metric = metrics[name]
    if not metric.is_shown:
        raise InputError(Text("`{name}` counts a rule that is off. Switch it on with `--set`.", name=name))
    if sign is None and name == "length":
        # An unquoted `length>60` reaches us as `length`, with the output sent to a file called 60.
        raise InputError(Text("compare it with a number, in quotes so that the shell leaves it alone: 'length>60'."))
    if sign is None:
        return Condition(text, metric, operator.gt, 0)
    if is_percentage(parts["value"]) and metric.kind != "share":
        raise InputError(Text("`{name}` is not a percentage. Write a plain number.", name=name))
    value = read_number(parts["value"]) / (100 if is_percentage(parts["value"]) else 1)
    return Condition(text, metric, _COMPARISONS[sign], float(value))


def _one_of(text: str, name: str, sign: str | None, word: str, metrics: dict[str, Metric]) -> Condition:
    prefix = _FAMILIES[name]
    choices = {key.removeprefix(prefix): metric for key, metric in metrics.items() if key.startswith(prefix)}
    if name != "ending":
        choices |= dict.fromkeys(_NO_WINNER, metrics["draw_rate"])
    if sign not in ("=", "==", "!="):
        raise InputError(Text("`{name}` takes = or !=, as in `{name}={value}`.", name=name, value=next(iter(choices))))
    if word not in choices:
        raise InputError(
            sentences(Text("`{value}` is not one of its values.", value=word), did_you_mean(word, choices))
        )
    return Condition(text, choices[word], _COMPARISONS[sign], 1)


def find_game(match: Match, texts: Sequence[str], first: int, games: int, *, progress: bool, lang: Language) -> int:
    """The lowest index, among `games` games from `first` on, of a game that meets every condition in `texts`."""
    conditions = []
    for text in texts:
        with about(f"where {text}"):
            conditions.append(_read(match, text))
    display = Progress(games, is_shown=progress and not match.game.is_interpreted, lang=lang)
    display.stage(Text("Searching"), games)
    display.start()
    try:
        return _search(match, conditions, first, games, display)
    finally:
        display.stop()


def _search(match: Match, conditions: Sequence[Condition], first: int, games: int, progress: Progress) -> int:
    seatings, stop = match.games_per_deal, first + games
    progress.wait_for(Text("compiling"))
    [packed] = match.game.prepare([match], 0)
    progress.wait_for("")
    if not isinstance(packed, PackedMatch):
        raise InputError(Text("`{game}` cannot be searched game by game.", game=match.game.name))
    met = np.zeros(len(conditions), np.int64)
    # A tally of no more deals than it has blocks, under one seating, has a row for each game.
    for number, start in enumerate(range(first // seatings, match.deals_for(stop), BLOCKS), start=1):
        if number % _STRETCH == 0:
            # Most searches end early, so one earns the fast build only by the games that it has played.
            [packed] = cast(list[PackedMatch], match.game.prepare([match], _STRETCH * BLOCKS * seatings))
        deals = np.arange(start, min(start + BLOCKS, match.deals_for(stop)))
        found: list[int] = []
        for seating in range(seatings):
            rows, indexes = _each_game(packed, seating, start, len(deals)), deals * seatings + seating
            holds = np.array([condition.holds(rows)[deals % BLOCKS] for condition in conditions])
            holds &= (first <= indexes) & (indexes < stop)
            met += holds.sum(axis=1)
            found += indexes[holds.all(axis=0)].tolist()
        if found:
            return min(found)
        progress.advance(len(deals) * seatings)
    each = [
        Text("`{condition}` in {count:,}", condition=one.text, count=n) for one, n in zip(conditions, met, strict=True)
    ]
    problem = Text(
        "None of {games:,} games from index {first:,} matches ({each}).",
        games=games,
        first=first,
        each=joined(Text(", "), each),
    )
    raise EvenhandError(sentences(problem, Text("Loosen a condition, or look further with `--games`.")))


def _each_game(packed: PackedMatch, seating: int, first_deal: int, deals: int) -> Tally:
    return TableInstance(packed, seating).guarded(lambda instance: instance.play(first_deal, deals))
