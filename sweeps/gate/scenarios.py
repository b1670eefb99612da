"""A gate file: the scenarios to play, and how far each metric may move. No game is played here."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from evenhand.sim.core.errors import InputError
from evenhand.sim.core.game import MAX_SEED, Game, Match
from evenhand.sim.core.parameters import Value
from evenhand.sim.core.tally import Metric
from evenhand.sim.core.values import (
    is_percentage,
    read_amount,
    read_count,
    read_number,
    read_share,
    read_text,
    read_texts,
)
from evenhand.sweeps.config.games import load_game
from evenhand.sweeps.config.players import read_player
from evenhand.sweeps.config.study_targets import find_metric
from evenhand.sweeps.config.toml_file import Section, base_layers, open_toml

DEFAULT_FILE = "balance.toml"
#: The false-alarm rate of a whole gate is stated for up to this many metrics.
MAX_METRICS = 1000
FINEST_TOLERANCE = 1e-4
_USUAL_METRICS = ("seat_advantage", "draw_rate", "length")
#: At the top of the file, these hold for every scenario that does not have its own.
_SHARED_KEYS = ("game", "extends", "house_rules", "players", "seed", "tolerance", "metrics")
_LIMIT_KEYS = ("tolerance", "min", "max")


@dataclass(frozen=True)
class Tolerance:
    amount: float
    #: A part of the baseline's value. Values under 1 count as 1, or a rare event would take for ever to pin down.
    is_relative: bool = False

    def around(self, value: float) -> float:
        return self.amount * max(abs(value), 1.0) if self.is_relative else self.amount


@dataclass(frozen=True)
class Limit:
    """What one metric is held to: its baseline, a fixed band, or both."""

    metric: Metric
    #: With a band alone, this only sets how precisely the metric is measured.
    tolerance: Tolerance
    follows_baseline: bool = True
    low: float = -math.inf
    high: float = math.inf

    @property
    def has_band(self) -> bool:
        return math.isfinite(self.low) or math.isfinite(self.high)


@dataclass(frozen=True)
class Inputs:
    """All that the user chose about a scenario's games. Paths start from the gate file's folder."""

    game: str
    preset: str
    rules: Mapping[str, Value]
    house_rules: tuple[str, ...]
    players: tuple[str, ...]
    seed: int

    def match(self, folder: Path) -> Match:
        game = load_game(self.game, self.house_rules, folder)
        if self.preset and self.preset not in game.presets:
            raise InputError(f"`{self.preset}` is no longer a preset.")
        rules = {**(game.presets[self.preset].rules if self.preset else {}), **self.rules}
        return game.match(rules, [read_player(game, spec, folder) for spec in self.players], self.seed)


@dataclass(frozen=True)
class Scenario:
    name: str
    inputs: Inputs
    match: Match
    limits: tuple[Limit, ...]


@dataclass(frozen=True)
class Gate:
    path: Path
    title: str
    scenarios: tuple[Scenario, ...]

    @property
    def baseline_path(self) -> Path:
        return self.path.with_name(f"{self.path.stem}.baseline.toml")


def load_gate(path: Path) -> Gate:
    if path == Path(DEFAULT_FILE) and not path.exists():
        raise InputError(f"There is no {path} here. Name a gate file, or write one with `evenhand init --ci`.")
    top = _allowing(open_toml(path), "title", "rules", "scenarios")
    scenarios: dict[str, Scenario] = {}
    for section in top.sections("scenarios"):
        scenario = _scenario(_allowing(section, "name", "rules"), top)
        if scenario.name in scenarios:
            raise section.error(f"two scenarios are called `{scenario.name}`. Give each its own `name`.", "name")
        scenarios[scenario.name] = scenario
        if sum(len(one.limits) for one in scenarios.values()) > MAX_METRICS:
            raise top.error(f"a gate checks at most {MAX_METRICS:,} metrics in all. Split it into several files.")
    if not scenarios:
        raise top.error("it has no scenario, so it would check nothing. Add a `[[scenarios]]` table.")
    return Gate(path, top.get("title", read_text, "") or path.name, tuple(scenarios.values()))


def _allowing(section: Section, *keys: str) -> Section:
    if "games" in section:
        raise section.error("a gate works out its games from `tolerance`. For fewer games, raise that.", "games")
    return section.allow(*keys, *_SHARED_KEYS)


def _scenario(own: Section, top: Section) -> Scenario:
    def home(key: str) -> Section:
        return top if key in top and key not in own else own

    folder = own.file.parent
    name = home("game").need("game", lambda typed: load_game(read_text(typed)).name, '"duel"')
    house_rules = tuple(home("house_rules").get("house_rules", read_texts, ()))
    with home("house_rules").at("house_rules"):
        game = load_game(name, house_rules, folder)
    extends = home("extends").get("extends", read_text, "")
    with home("extends").at("extends"):
        preset, rules = base_layers(game, extends, folder) if extends else ("", {})
    rules |= top.section("rules").as_rules(game) | own.section("rules").as_rules(game)
    specs = home("players").need("players", lambda typed: _players(game, typed, folder), _example_players(game))
    seed = home("seed").get("seed", lambda typed: read_count(typed, 0, MAX_SEED), 1)
    inputs = Inputs(name, preset, dict(sorted(rules.items())), house_rules, specs, seed)
    with own.at():
        match = inputs.match(folder)
    usual = home("tolerance").get("tolerance", _read_points, 0.01)
    limits = _limits(home("metrics"), match, specs, usual)
    return Scenario(own.get("name", read_text, "") or f"{name} {extends}".strip(), inputs, match, limits)


def _players(game: Game, typed: object, folder: Path) -> tuple[str, ...]:
    for spec in (specs := tuple(read_texts(typed))):
        read_player(game, spec, folder)
    return specs


def _example_players(game: Game) -> str:
    return '["' + '", "'.join(game.usual_players[:2]) + '"]'


def _limits(holder: Section, match: Match, specs: tuple[str, ...], usual: float) -> tuple[Limit, ...]:
    def plain_limit(name: str) -> Limit:
        metric = find_metric(match.metrics, name, specs)
        return Limit(metric, Tolerance(usual, is_relative=metric.kind == "mean"))

    names = [*(f"win_rate.{player}" for player in range(len(specs))), *_USUAL_METRICS]
    if holder.get("metrics", lambda typed: isinstance(typed, Mapping), False):
        limits = []
        for name, section in _flattened(holder.section("metrics")):
            with section.at():
                limits.append(_limit(plain_limit(name), section))
    else:
        with holder.at("metrics"):
            limits = [plain_limit(name) for name in holder.get("metrics", read_texts, names)]
    found = [limit.metric.name for limit in limits]
    if not found:
        raise holder.error("it is empty, so nothing would be checked. Name a metric, or leave it out.", "metrics")
    for name in (name for name in found if found.count(name) > 1):
        raise holder.error(f"`{name}` is listed twice. Keep one.", "metrics")
    return tuple(limits)


def _flattened(metrics: Section, prefix: str = "") -> Iterator[tuple[str, Section]]:
    """TOML reads an unquoted `win_rate.0` as one table inside another."""
    for key, value in metrics.entries.items():
        if not isinstance(value, Mapping):
            raise metrics.error("say what the number is: `{ tolerance = ... }` or `{ min = ..., max = ... }`.", key)
        section = metrics.section(key)
        inner = {name: entry for name, entry in value.items() if isinstance(entry, Mapping)}
        if len(inner) < len(value) or not value:
            yield prefix + key, replace(section, entries={k: v for k, v in value.items() if k not in inner})
        yield from _flattened(replace(section, entries=inner), f"{prefix}{key}.")


def _limit(usual: Limit, section: Section) -> Limit:
    metric = usual.metric
    section.allow(*_LIMIT_KEYS)

    def read_end(typed: object) -> float:
        return read_amount(typed) if metric.kind == "mean" else read_share(typed, -1.0 if metric.offset else 0.0)

    low, high = section.get("min", read_end, -math.inf), section.get("max", read_end, math.inf)
    if low > high:
        raise InputError(f"`min` ({low:g}) is above `max` ({high:g}). Swap them.")
    tolerance = section.get("tolerance", lambda typed: _read_tolerance(typed, metric), usual.tolerance)
    return Limit(metric, tolerance, "tolerance" in section or not section.entries, low, high)


def _read_tolerance(typed: object, metric: Metric) -> Tolerance:
    if metric.kind == "share" or is_percentage(typed):
        return Tolerance(_read_points(typed), is_relative=metric.kind == "mean")
    if (amount := read_amount(typed)) < FINEST_TOLERANCE:
        raise InputError(f"{amount:g} is too fine to measure. Use {FINEST_TOLERANCE:g} or more.")
    return Tolerance(amount)


def _read_points(typed: object) -> float:
    if not is_percentage(typed) and read_number(typed) == 1:
        raise InputError('`1` would let a rate move anywhere. For one point, write "1%" or 0.01.')
    if not FINEST_TOLERANCE <= (share := read_share(typed)) <= 0.5:
        raise InputError(f'{typed} is out of range. Use a tolerance from "{FINEST_TOLERANCE:.2%}" to "50%".')
    return share
