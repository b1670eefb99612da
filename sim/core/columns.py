"""From a kernel's counters, which are by seat, to a tally's columns and the metrics that every game has."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from evenhand.sim.authoring.layout import WORD, Field, Struct
from evenhand.sim.authoring.plugin import Plugin

from .batch import LOSS, WIN, CounterSpec, Run
from .tally import POINTS, Integers, Metric, Tally, Tier
from .text import Text

#: The points that the `own` seats earn when `seats` win or draw; both are sets of bits.
Credit = Callable[[int, int, bool], int]
#: Each column, as the words of the table that it adds up and their weights.
Terms = dict[str, list[tuple[int, int]]]
#: Begins the name of a player's score in one seat.
SCORE_IN_SEAT = "score_in_seat_"
#: The prefixes of columns that come in pairs, as the two halves of a ratio that no other column is part of.
OFFERED, TAKEN, SEATED = _RATIOS = ("offered.", "taken.", "seated_")
#: A game's own ratios of that kind, such as `asked_after.alarm`, are told by this part of their names.
_AFTER = "_after."
_OUTCOMES = ("deals", "games", "draws", "length", "fingerprint", "winnings")
_OUTCOME_PREFIXES = ("wins.", "points.", "payoff.", "seat_wins.", "seat_points.", "seat_payoff.", "ending.", SEATED)


@dataclass(frozen=True)
class Found:
    """A field somewhere in a table."""

    field: Field
    at: int

    @property
    def word(self) -> int:
        return self.at // WORD


def fields_in(cls: type[Struct], at: int = 0) -> Iterator[Found]:
    """Every field of `cls` and of the single structs inside it, leaving plug-in slots closed."""
    for field in cls.FIELDS.values():
        if not issubclass(field.kind, Struct):
            yield Found(field, at + field.offset)
        elif not (field.spec.shape or field.spec.is_elsewhere or issubclass(field.kind, Plugin)):
            yield from fields_in(field.kind, at + field.offset)


@dataclass(frozen=True, eq=False)
class Collector:
    """Reads one seating's counters. Column c is the weighted sum of the words from `starts[c]` to the next start."""

    columns: tuple[str, ...]
    words: Integers
    weights: Integers
    starts: Integers
    #: Name, first word and number of bins.
    histograms: tuple[tuple[str, int, int], ...]

    def collect(self, snapshots: Integers) -> Integers:
        """Columns for each row of `words`' values."""
        return np.add.reduceat(snapshots * self.weights, self.starts, axis=1)


def collector(
    counters: list[Found], run_at: int, seating: tuple[int, ...], credit: Credit, own: Terms, *, has_details: bool
) -> Collector:
    """A game's `own` columns are added to the usual ones, or take their place."""
    terms = _outcome_terms(run_at, seating, credit)
    histograms = []
    for found in counters:
        spec, name = found.field.spec, found.field.name
        assert isinstance(spec, CounterSpec)
        if spec.is_histogram:
            bins = spec.shape[-1]
            by_player = [(f"{name}.{player}", found.word + seat * bins, bins) for seat, player in enumerate(seating)]
            histograms += by_player if spec.by_seat else [(name, found.word, bins)]
        elif spec.by_seat:
            terms[name] = [(found.word + seat, 1) for seat in range(len(seating))]
            for player in sorted(set(seating)):
                terms[f"{name}.{player}"] = [(found.word + s, 1) for s, sits in enumerate(seating) if sits == player]
        elif spec.labels:
            terms |= {f"{name}.{code.key}": [(found.word + code, 1)] for code in spec.labels}
        elif not spec.shape:
            terms[name] = [(found.word, 1)]
    terms |= _payoff_terms(run_at, seating) | own
    terms |= _seated_terms(terms, seating)
    if not has_details:
        terms, histograms = {name: column for name, column in terms.items() if is_outcome(name)}, []
    words, weights = np.array([term for column in terms.values() for term in column], dtype=np.int64).T
    starts = np.cumsum([0, *map(len, terms.values())], dtype=np.int64)[:-1]
    return Collector(tuple(terms), words.copy(), weights.copy(), starts, tuple(histograms))


def is_outcome(column: str) -> bool:
    """Whether a match with no details has this column: those of who won, what they were paid, how and when."""
    return column in _OUTCOMES or column.startswith(_OUTCOME_PREFIXES)


def without_details(tally: Tally) -> Tally:
    """The tally that the same games would have left, had only their outcomes been asked for."""
    kept = [number for number, column in enumerate(tally.columns) if is_outcome(column)]
    return Tally(tuple(tally.columns[number] for number in kept), tally.blocks[:, kept], {}, tally.seconds)


def _outcome_terms(run_at: int, seating: tuple[int, ...], credit: Credit) -> Terms:
    won, drawn = ((run_at + Run.FIELDS[name].offset) // WORD for name in ("won", "drawn"))
    sets = range(1, 1 << len(seating))
    draws = [(drawn + seats, 1) for seats in sets]
    games = [(won + seats, 1) for seats in sets] + draws
    # Each deal is counted under the one seating that starts with the first player.
    terms = {"deals": [(word, int(seating[0] == 0)) for word, _ in games], "games": games, "draws": draws}
    owners = {("seat_", seat): 1 << seat for seat in range(len(seating))}
    for player in sorted(set(seating)):
        owners["", player] = sum(1 << seat for seat, sits in enumerate(seating) if sits == player)
    for (prefix, number), own in owners.items():
        wins = [seats for seats in sets if seats & own]
        terms[f"{prefix}wins.{number}"] = [(won + seats, 1) for seats in wins]
        terms[f"{prefix}points.{number}"] = [
            (start + seats, credit(own, seats, start == drawn)) for start in (won, drawn) for seats in wins
        ]
    return terms


def _payoff_terms(run_at: int, seating: tuple[int, ...]) -> Terms:
    won, payoffs = ((run_at + Run.FIELDS[name].offset) // WORD for name in ("won", "payoffs"))
    terms = {f"seat_payoff.{seat}": [(payoffs + seat, 1)] for seat in range(len(seating))}
    for player in sorted(set(seating)):
        own = sum(1 << seat for seat, sits in enumerate(seating) if sits == player)
        # A side of several seats wins when any of them does.
        of_side = [(won + seats, WIN if seats & own else LOSS) for seats in range(1, 1 << len(seating))]
        terms[f"payoff.{player}"] = of_side if own.bit_count() > 1 else [(payoffs + seating.index(player), 1)]
    return terms


def _seated_terms(terms: Terms, seating: tuple[int, ...]) -> Terms:
    """Each player's points, and what they are a share of, counted only in the games in which it has a given seat."""
    whole, nothing = terms.get("winnings", terms["games"]), [(0, 0)]
    seated = {}
    for seat, sits in enumerate(seating):
        for player in sorted(set(seating)):
            seated[f"{SEATED}points.{seat}.{player}"] = terms[f"points.{player}"] if sits == player else nothing
            seated[f"{SEATED}whole.{seat}.{player}"] = whole if sits == player else nothing
    return seated


def with_ratios(tally: Tally, columns: Sequence[str]) -> Tally:
    """A stored tally from before chances or scores by seat were kept, with a new one's `columns` if it lacks no others.

    Its games add to neither half of those ratios, which then rest on the games that are played from now on.
    """
    lacking = set(columns) - set(tally.columns)
    if not lacking or not all(column.startswith(_RATIOS) or _AFTER in column for column in lacking):
        return tally
    nothing = np.zeros_like(tally["games"])
    blocks = np.column_stack([nothing if column in lacking else tally[column] for column in columns])
    return replace(tally, columns=tuple(columns), blocks=blocks)


def with_payoffs(tally: Tally) -> Tally:
    """A stored tally from before games had payoffs, with the columns that follow from its results."""
    if "payoff.0" in tally.columns:
        return tally
    wins = [column for column in tally.columns if column.startswith(("seat_wins.", "wins."))]
    losses = [tally["games"] - tally["draws"] - tally[column] for column in wins]
    payoffs = [WIN * tally[column] + LOSS * lost for column, lost in zip(wins, losses, strict=True)]
    names = (column.replace("wins", "payoff") for column in wins)
    return replace(tally, columns=(*tally.columns, *names), blocks=np.column_stack([tally.blocks, *payoffs]))


def outcome_metrics(players: int, seats: int, fair: float, unit: Text, endings: Mapping[str, Text]) -> Iterator[Metric]:
    """`fair` is one seat's fair score."""
    for i in range(players):
        yield Metric(f"win_rate.{i}", Text("{player}'s win rate"), f"wins.{i}", player=i, tier="breakdown")
        tier: Tier = "redundant" if (i, players) == (1, 2) else "headline"
        yield Metric(f"score.{i}", Text("{player}'s score"), f"points.{i}", scale=POINTS, player=i, tier=tier)
    for i in range(seats):
        yield Metric(f"seat_win_rate.{i}", Text("seat {seat}'s win rate", seat=i), f"seat_wins.{i}", tier="breakdown")
        tier = "redundant" if i == 0 or seats == 2 else "breakdown"
        yield Metric(
            f"seat_score.{i}", Text("seat {seat}'s score", seat=i), f"seat_points.{i}", scale=POINTS, tier=tier
        )
    payoff = partial(Metric, kind="mean", is_signed=True, tier="redundant")
    for i in range(players):
        yield payoff(f"payoff.{i}", Text("{player}'s payoff"), f"payoff.{i}", player=i)
    for i in range(seats):
        yield payoff(f"seat_payoff.{i}", Text("seat {seat}'s payoff", seat=i), f"seat_payoff.{i}")
    label = Text("the first seat's advantage")
    yield Metric("seat_advantage", label, "seat_points.0", scale=POINTS, offset=-fair, tier="headline")
    yield Metric("draw_rate", Text("the draw rate"), "draws", tier="headline")
    yield Metric("length", Text("the length in {unit}s", unit=unit), "length", kind="mean", tier="headline")
    for name, how in endings.items():
        label = Text("the share of games ended by {how}", how=how)
        yield Metric(f"ending.{name}", label, f"ending.{name}", tier="outcome")


def seated_metrics(players: int, seats: int) -> Iterator[Metric]:
    """They are not listed as a rule: only unequal seats make them worth reading."""
    for i in range(players):
        for seat in range(seats):
            label = Text("{player}'s score in seat {seat}", seat=seat)
            columns = f"{SEATED}points.{seat}.{i}", f"{SEATED}whole.{seat}.{i}"
            name = f"{SCORE_IN_SEAT}{seat}.{i}"
            yield Metric(name, label, *columns, scale=POINTS, player=i, is_shown=False, tier="breakdown")


def counter_name(column: str) -> str:
    """A column may have a prefix, which keeps a user's name apart from Evenhand's."""
    return column.rpartition(".")[2]


def counter_metrics(column: str, counter: CounterSpec, players: int, unit: Text, is_shown: bool) -> Iterator[Metric]:
    name, mean = counter_name(column), partial(Metric, kind="mean", is_shown=is_shown)
    yield mean(f"per_game.{name}", Text("{events} per game", events=counter.label), column)
    label = Text("{events} per {unit}", events=counter.label, unit=unit)
    yield mean(f"per_{unit.en}.{name}", label, column, "length", tier="redundant")
    for i in range(players if counter.by_seat else 0):
        label = Text("{player}'s {events} per game", events=counter.label)
        yield mean(f"per_game.{name}.{i}", label, f"{column}.{i}", player=i, tier="breakdown")
