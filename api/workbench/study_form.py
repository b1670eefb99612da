"""A study, from the numbers that are marked to move and the targets that are set in plain terms."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from evenhand.commands.starters import range_around
from evenhand.sim.core.errors import InputError
from evenhand.sim.core.game import FIXED, Match
from evenhand.sim.core.parameters import Parameter
from evenhand.sim.core.tally import Metric
from evenhand.sim.core.text import Language, Text, joined
from evenhand.sim.core.values import read_amount, read_count, read_number
from evenhand.sweeps.config.study import Study
from evenhand.sweeps.config.study_file import load_study
from evenhand.sweeps.config.study_targets import MAX_TARGETS
from evenhand.sweeps.config.table_time import metrics_with_minutes
from evenhand.sweeps.config.toml_file import PlacedError
from evenhand.sweeps.config.variants import RANDOM
from evenhand.sweeps.results.quantity import Unit, band_text, unit_of
from evenhand.sweeps.results.wording import capital, lineup
from evenhand.sweeps.stats.intervals import Band
from evenhand.sweeps.stats.measures import label_of

from .form import Control
from .players import Seated, name_of
from .rule_controls import described, is_optional, rule_name, rules_in_sight, seat_rules, value_label
from .setup import Setup

#: The range that a marked number starts with, as parts of its value.
_USUAL_SPAN = (0.5, 2)
#: Each way to state a target, and the study's keys for its one or two figures.
_AIMS = {
    "about": (Text("about"), ("value",)),
    "least": (Text("at least"), ("min",)),
    "most": (Text("at most"), ("max",)),
    "between": (Text("between"), ("min", "max")),
}
_BACKWARDS = Text("This is below the number before it. Swap them.")
_FIGURES = ("first", "second")
_UNITS: Mapping[Unit, str] = {"percent": "%", "points": Text("points")}
_TIERS_OFFERED = ("headline", "outcome", "detail")


@dataclass
class MovableRule:
    mark: Control
    #: For a number that is marked, its ends.
    ends: list[Control] = field(default_factory=list)
    is_optional: bool = False


@dataclass
class TargetRow:
    #: The start of its fields' names.
    prefix: str
    metric: Control
    #: Empty until a figure is picked.
    controls: list[Control] = field(default_factory=list)
    #: The target as it was understood.
    reading: str = ""


class StudyForm:
    """`keys` are the study's. `study` is None until every control is right."""

    def __init__(self, setup: Setup, lang: Language) -> None:
        self._setup, self._form = setup, setup.form
        self.players: list[Seated] = setup.players()
        self.title = setup.form.text("title", Text("Name of the study"), placeholder=setup.game.title)
        self.minutes = setup.form.text("minutes", Text("Minutes for each {unit}", unit=setup.game.length_unit))
        self.minutes.help = Text("At your table. With it, the time that a game takes can be a target.")
        self.trials = setup.form.text("trials", Text("Sets of rules to try, at most"))
        self.trials.help = Text("Left empty, the search stops once it has settled.")
        self.keys: dict[str, Any] = {"title": self.title.value.strip()} if self.title.value.strip() else {}
        self.keys |= setup.source | {"lang": lang, "seed": setup.seed()}
        self._read_options()
        self.keys |= {"rules": setup.changes} if setup.changes else {}
        self.rules = [self._movable(one) for one in (*rules_in_sight(setup), *seat_rules(setup))]
        self._units: list[Unit] = []
        self.targets = list(self._target_rows())
        self.study = self._checked() if setup.match(self.players) else None

    def _read_options(self) -> None:
        specs = [one.spec for one in self.players]
        self.keys |= {"seating": FIXED} if self._setup.seating().value == FIXED else {}
        self.keys |= {"players": list(dict.fromkeys(specs)), "matchups": [specs]}
        with self._form.checking(self.minutes.name):
            if self.minutes.value.strip():
                minutes = read_amount(self.minutes.value)
                metrics_with_minutes(self._match(specs), minutes)
                self.keys["minutes_each"] = minutes
        with self._form.checking(self.trials.name):
            if self.trials.value.strip():
                self.keys["budget"] = {"trials": read_count(self.trials.value)}

    def _match(self, specs: list[str]) -> Match:
        """Only for its metrics, which do not depend on who plays."""
        game, player = self._setup.game, self._setup.game.skilled_player
        return Match(game, self._setup.rules, (player,) * len(specs), 0)

    def _movable(self, declared: Parameter) -> MovableRule:
        key, value = declared.key, self._setup.rules[declared.key]
        label = Text("{rule} (now {value})", rule=rule_name(declared), value=value_label(declared, value))
        mark = described(self._form.switch(f"tune.{key}", label), declared)
        movable = MovableRule(mark, is_optional=is_optional(declared) or declared.seat is not None)
        if mark.value != "true":
            return movable
        if not declared.is_number:
            self.keys.setdefault("tune", {})[key] = list(declared.choices or (False, True))
            return movable
        span = self.keys.setdefault("tune", {})[key] = {}
        usual = range_around(declared, self._setup.rules, _USUAL_SPAN)
        for end, word, number in zip(("min", "max"), (Text("from"), Text("to")), usual, strict=True):
            control = self._form.text(f"{end}.{key}", word, str(number), unit="%" if declared.unit == "percent" else "")
            movable.ends.append(control)
            with self._form.checking(control.name):
                span[end] = declared.read_plainly(control.value or number)
        if len(span) == 2 and float(span["min"]) > float(span["max"]):
            self._form.blame(f"max.{key}", _BACKWARDS)
        return movable

    def _target_rows(self) -> Iterator[TargetRow]:
        """Those that have a figure, and then an empty one."""
        numbers = [number for number in range(MAX_TARGETS) if self._form.get(f"target.{number}.metric")]
        yield from map(self._target_row, numbers)
        free = next((number for number in range(max(numbers, default=-1) + 1, MAX_TARGETS)), None)
        if free is not None:
            yield self._target_row(free)

    def _target_row(self, number: int) -> TargetRow:
        form, prefix = self._form, f"target.{number}."
        lineups = self._lineups()
        names = {key: [name_of(self._setup.game, spec) for spec in specs] for key, specs in lineups.items()}
        who = form.select(prefix + "who", Text("with"), {key: lineup(names[key]) for key in names}, "table")
        metrics = self._metrics(lineups[who.value])
        labels = {name: capital(label_of(one, names[who.value]), names[who.value]) for name, one in metrics.items()}
        options = {"": Text("Add a target…")} | labels
        picked = form.select(prefix + "metric", Text("Figure"), options, "", clears=[prefix + one for one in _FIGURES])
        row = TargetRow(prefix, picked)
        if not form.get(picked.name):
            return row
        aim = form.select(prefix + "aim", Text("should be"), {key: word for key, (word, _) in _AIMS.items()}, "about")
        unit = unit_of(metrics[picked.value].form, picked.value) if picked.value else "number"
        target: dict[str, Any] = {"metric": picked.value, "players": lineups[who.value]}
        row.controls = [who, aim]
        fields = [*zip(_FIGURES, _AIMS[aim.value][1], (Text("value"), Text("and")), strict=False)]
        for name, key, label in [*fields, ("within", "tolerance", Text("give or take"))]:
            row.controls.append(control := form.text(prefix + name, label, unit=_UNITS.get(unit, "")))
            with form.checking(control.name):
                if control.value.strip():
                    target[key] = _figure(control.value, unit)
                elif key != "tolerance":
                    raise InputError(Text("Type the figure that you want."))
        if {"min", "max"} <= target.keys() and read_number(target["min"]) > read_number(target["max"]):
            form.blame(prefix + _FIGURES[1], _BACKWARDS)
        self.keys.setdefault("targets", []).append(target)
        self._units.append(unit)
        return row

    def _lineups(self) -> dict[str, list[str]]:
        """The players as they were picked, each against itself, and each against random play."""
        specs = [one.spec for one in self.players]
        lineups = {"table": specs} | {f"mirror.{at}": [spec] * len(specs) for at, spec in enumerate(specs)}
        lineups |= {f"luck.{at}": [spec, *[RANDOM] * (len(specs) - 1)] for at, spec in enumerate(specs)}
        distinct = {tuple(specs): key for key, specs in reversed(lineups.items())}
        is_named = {key: key in self._form.fields.values() for key in lineups}
        return {key: specs for key, specs in lineups.items() if key in distinct.values() or is_named[key]}

    def _metrics(self, specs: list[str]) -> dict[str, Metric]:
        """The main ones first. A player's score is always there, since picking it usually comes before the players."""
        metrics = metrics_with_minutes(self._match(specs), self.keys.get("minutes_each"))
        offered = [one for one in metrics.values() if one.is_shown and one.tier in _TIERS_OFFERED]
        return {one.name: one for one in sorted(offered, key=lambda one: _TIERS_OFFERED.index(one.tier))}

    def _checked(self) -> Study | None:
        if "tune" in self.keys and "targets" not in self.keys:
            self._form.blame(self.targets[0].metric.name, Text("Add a target for the search to aim at."))
            return None
        try:
            study = load_study(self.keys)
        except PlacedError as error:
            self._form.blame(self._control_at(error.place), joined("", [error.problem or error]))
            return None
        for row, target, unit in zip(self.targets, study.targets, self._units, strict=False):
            row.reading = Text("This counts as met: {zone}.", zone=band_text(Band(target.low, target.high), unit))
        return study

    def _control_at(self, place: tuple[str | int, ...]) -> str:
        match place:
            case ("tune", str(key), *_):
                return f"tune.{key}"
            case ("targets", int(number), "tolerance"):
                return self.targets[number].prefix + "within"
            case ("targets", int(number), "value" | "min" | "max" as key):
                is_second = key == "max" and "min" in self.keys["targets"][number]
                return self.targets[number].prefix + _FIGURES[is_second]
            case ("targets", int(number), *_):
                return self.targets[number].metric.name
            case ("budget", *_):
                return self.trials.name
        return self.title.name


def _figure(typed: str, unit: Unit) -> str | float:
    """As a study writes it. A share is typed in percent, with or without its sign."""
    if unit in _UNITS:
        return f"{read_number(typed)}%"
    return int(amount) if (amount := read_amount(typed)).is_integer() else amount
