"""A result folder as a page reads it: in one language, with every table optional."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from evenhand.sim.core.text import Text
from evenhand.sim.core.values import format_value
from evenhand.sweeps.results.folder import Results

from .figures import Figure, Unit, Zone, unit_of
from .voice import Voice, capital

Row = dict[str, Any]
Lineup = tuple[str, ...]
BEFORE, AFTER = "before", "after"
_REPLY = re.compile(r"\breply (\d+)", re.ASCII)
_TARGET_UNITS: dict[str, Unit] = {"share": "percent", "difference": "points"}


@dataclass(frozen=True)
class Target:
    label: str
    metric: str
    #: Empty unless the target is one plain figure of one line-up, under the study's own rules.
    players: Lineup
    unit: Unit
    zone: Zone
    before: Figure | None
    measured: Figure | None
    verdict: str
    entry: Mapping[str, Any]


@dataclass(frozen=True)
class Change:
    key: str
    name: str
    before: str
    after: str
    remark: str


@dataclass(frozen=True)
class Saved(Voice):
    results: Results
    _rows: dict[str, list[Row]] = field(default_factory=dict, init=False, repr=False, compare=False)

    @cached_property
    def summary(self) -> dict[str, Any]:
        return self.results.summary.to_dict()

    @property
    def kind(self) -> str:
        return str(self.summary.get("kind", "sweep"))

    @property
    def kind_name(self) -> str:
        if self.kind == "exploit" and self.rows("audit"):
            return self.say("Audit and exploit search")
        if self.kind == "exploit":
            return self.say("Exploit search")
        if self.kind == "compare":
            return self.say("Rule audit") if self.rows("audit") else self.say("Variants")
        return self.say("Tuning") if self.tuned else self.say("Measurement")

    @property
    def eyebrow(self) -> str:
        games = self.games(self.summary.get("games", 0))
        return " · ".join([self.kind_name, *([self.game_title] if self.game_title != self.title else []), games])

    @property
    def title(self) -> str:
        return self._worded("title") or self.say("Untitled study")

    @property
    def question(self) -> str:
        return self._worded("question")

    @property
    def game_title(self) -> str:
        return self.pick(self.summary.get("game_title")) or str(self.summary.get("game", ""))

    @property
    def is_provisional(self) -> bool:
        return bool(self.summary.get("provisional"))

    @property
    def length_unit(self) -> str:
        """In the plural."""
        unit = self.pick(self.summary.get("length_unit")) or self.say("turn")
        return self.say("{unit}s", unit=unit)

    def _worded(self, key: str) -> str:
        return str(self.summary.get(f"{key}_{self.lang}") or self.summary.get(key) or "")

    def rows(self, table: str, **equal: object) -> list[Row]:
        """The rows whose columns have the given values. Lists of names come as tuples."""
        if table not in self._rows:
            found = self.results.tables[table].to_dicts() if table in self.results.tables else []
            # A figure that no game gave, such as comebacks in games that nobody led, is as good as absent.
            found = [row for row in found if row.get("value", 0) is not None]
            self._rows[table] = [{column: self._cell(column, value) for column, value in row.items()} for row in found]
        return [row for row in self._rows[table] if all(row.get(name) == value for name, value in equal.items())]

    def _cell(self, column: str, value: Any) -> Any:
        """The players that an exploit search finds are named in English. Commands and specs stay as they are."""
        if isinstance(value, list):
            return tuple(self._cell(column, item) for item in value)
        if self.lang == "zh" and self.kind == "exploit" and isinstance(value, str) and column not in ("spec", "replay"):
            return _REPLY.sub(r"应对\1", value)
        return value

    def distinct(self, table: str, column: str, **equal: object) -> list[Any]:
        return list(dict.fromkeys(row[column] for row in self.rows(table, **equal)))

    def metric(self, variant: str, players: Lineup, name: str) -> Figure | None:
        return metric_figure(self._metrics.get((variant, players, name)))

    @cached_property
    def _metrics(self) -> dict[tuple[str, Lineup, str], Row]:
        return {(row["variant"], row["players"], row["metric"]): row for row in self.rows("metrics")}

    def label(self, metric: str) -> str:
        return next((self.cell(row, "label") for row in self.rows("metrics", metric=metric)), metric)

    def variants(self, table: str) -> list[str]:
        """The designer's rules, then the recommendation if it differs, as far as `table` has them."""
        present = self.distinct(table, "variant")
        own = [variant for variant in (BEFORE, AFTER) if variant in present and self.kind == "sweep"]
        return own if self.changes and own else own[-1:] or present[:1]

    def variant_name(self, variant: str) -> str:
        if variant == AFTER and self.changes:
            if self.summary.get("status") == "met":
                return self.say("Recommended")
            return self.say("Closest found")
        is_own = variant == BEFORE or (variant == AFTER and self.kind == "sweep")
        return self.say("Your rules") if is_own else variant

    def variant_title(self, variant: str) -> str:
        """Its name, and what it changes if the name does not say."""
        entry: Row = next((one for one in self.summary.get("variants") or () if one["name"] == variant), {})
        changes = entry.get("changes") or {}
        if not changes or (self.lang == "en" and all(key in variant for key in changes)):
            return self.variant_name(variant)
        return self.say("{a} ({b})", a=variant, b=self.rules_text(changes))

    def fair_lineups(self, table: str) -> list[Lineup]:
        """The line-ups that show the rules themselves: equal players who are trying, as far as there are any."""
        lineups = [
            one for variant in self.variants(table)[:1] for one in self.distinct(table, "players", variant=variant)
        ]
        trying = [players for players in lineups if not any(map(self.is_random, players))]
        mirrors = [players for players in lineups if len({self.spec(name) for name in players}) == 1]
        return [players for players in mirrors if players in trying] or trying or mirrors or lineups

    def spec(self, player: str) -> str:
        return next((str(row["spec"]) for row in self.rows("players", name=player)), player)

    @property
    def cast(self) -> list[tuple[str, str]]:
        """The players that the findings rest on, each with a line about it."""
        named = {name for players in self.distinct("metrics", "players") for name in players}
        rows = [row for row in self.rows("players") if row["name"] in named and not self.is_random(row["name"])]
        rows.sort(key=lambda row: ":" in row["spec"])
        abouts = [self.cell(row, "about") for row in rows]
        # Players of one strategy differ only in their knobs, so only the first is described.
        words = [about if abouts.index(about) == at else "" for at, about in enumerate(abouts)]
        specs = [
            f"`{row['spec']}`" if ":" in row["spec"] or not own else "" for row, own in zip(rows, words, strict=True)
        ]
        return [(row["name"], f"{own} {spec}".strip()) for row, own, spec in zip(rows, words, specs, strict=True)]

    def is_random(self, player: str) -> bool:
        """Every game has a strategy called `random`."""
        return self.spec(player) == "random"

    def _described(self, key: str) -> list[Row]:
        return [*self.rows("parameters", key=key), *(one for one in self.tuned if one["key"] == key)]

    def rule_name(self, key: str, chinese: str | None = None) -> str:
        """The rulebook's name for a Chinese reader, and the key for others."""
        names = [chinese, *(entry.get("chinese") for entry in self._described(key))]
        return next((str(name) for name in names if name), key) if self.lang == "zh" else key

    def help(self, key: str) -> str:
        return next((self.cell(row, "help") for row in self.rows("parameters", key=key)), "")

    def rule_value(self, key: str, value: object) -> str:
        text = format_value(value)
        if text in ("true", "false"):
            return self.say("on") if text == "true" else self.say("off")
        entries = self._described(key)
        for entry in entries if self.lang == "zh" else ():
            text = dict(zip(entry.get("choices") or (), entry.get("terms") or (), strict=False)).get(text, text)
        return f"{text}%" if any(entry.get("unit") == "percent" for entry in entries) else text

    def rules_text(self, rules: Mapping[str, object]) -> str:
        return self.say(Text.in_context("between clauses", ", ")).join(
            f"{self.rule_name(k)} = {self.rule_value(k, v)}" for k, v in rules.items()
        )

    @property
    def tuned(self) -> list[Row]:
        return list(self.summary.get("tuned") or ())

    @cached_property
    def changes(self) -> list[Change]:
        return [
            Change(
                one["key"],
                self.rule_name(one["key"]),
                self.rule_value(one["key"], one["before"]),
                self.rule_value(one["key"], one["after"]),
                self.pick(one.get("at_the_table")) or self.help(one["key"]),
            )
            for one in self.tuned
            if one["before"] != one["after"]
        ]

    @cached_property
    def targets(self) -> list[Target]:
        return [self._target(entry) for entry in self.summary.get("targets") or ()]

    def _target(self, entry: Row) -> Target:
        is_plain = not (entry.get("minus") or entry.get("over"))
        unit = _TARGET_UNITS.get(entry.get("kind", "share"), "number")
        if is_plain and unit == "percent":
            unit = unit_of("share", entry.get("metric"))
        band = entry.get("band") or {}
        return Target(
            capital(self.pick(entry.get("label")), entry.get("players") or ()) or entry.get("metric", ""),
            entry.get("metric", "") if is_plain else "",
            tuple(entry.get("players") or ()) if is_plain and not entry.get("rules") else (),
            unit,
            Zone.between(band.get("low"), band.get("high")),
            Figure.read(entry.get("before"), unit),
            Figure.read(entry.get("measured"), unit),
            entry.get("verdict", "undecided"),
            entry,
        )


def metric_figure(row: Row | None) -> Figure | None:
    return Figure.read(row, unit_of(row["kind"], row["metric"])) if row else None
