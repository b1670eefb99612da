"""What `rules` returns: a game's declarations as data, as tables, as text and as a page of the docs."""

import re
import shutil
import sys
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from evenhand.sim.authoring.strategy import Strategy, about
from evenhand.sim.core.game import Game
from evenhand.sim.core.parameters import Parameter, parameters_of, resolve
from evenhand.sim.core.text import Language, Text
from evenhand.sim.core.values import format_value

from .result import CommandResult
from .terminal.tables import table

if TYPE_CHECKING:
    import polars as pl

FORMAT_VERSION = 1
Row = dict[str, Any]
_WORDS = {
    "parameters": Text("Parameters"),
    "rulings": Text("Our rulings"),
    "presets": Text("Presets"),
    "strategies": Text("Strategies"),
    "knobs": Text("Knobs"),
    "metrics": Text("Metrics"),
    "counters": Text("Counters"),
    "key": Text("key"),
    "name": Text("name"),
    "chinese": Text("Chinese name"),
    "default": Text("default"),
    "range": Text("range"),
    "meaning": Text("meaning"),
    "rules": Text("rules"),
    "knob": Text("knob"),
    "defaults": Text("default"),
    "player": Text("player I"),
}
_LEADS = {
    "parameters": Text("Set one with `--set KEY=VALUE`, by its key or its Chinese name. † marks a ruling of ours."),
    "rulings": Text("Where we add to the rulebook or depart from it."),
    "presets": Text("Start from one with `--rules NAME`."),
    "strategies": Text("Seat one with `--player NAME`."),
    "knobs": Text("Turn them with `--player NAME:KNOB=VALUE,KNOB=VALUE`."),
    "metrics": Text("`I` numbers a player or a seat, from 0."),
    "counters": Text(
        "Each is a metric as `per_game.NAME` and `per_{unit}.NAME`, and with * also as `per_game.NAME.I` for player I."
    ),
}
_MARKS = " †*"
_SPAN = Text("{low:,} to {high:,}")
_NEEDS, _MATTERS = Text("Needs {what}."), Text("Matters only with {what}.")
_OTHER_DEFAULT = Text("The default is {value} with {what}.")
_USUALLY = Text("Switch it on with {value}.")
_MADE_BY = Text("`evenhand rules {name} --markdown` prints this page.")


@dataclass(frozen=True)
class _Section:
    name: str
    headings: tuple[str, ...]
    #: The first cell is a name that users type.
    rows: list[list[str]]


class Reference(CommandResult):
    """The outcome of `evenhand.rules`. Print it to read it."""

    def __init__(self, game: Game, lang: Language) -> None:
        self._game, self._lang = game, lang

    def to_dict(self) -> dict[str, Any]:
        """What `evenhand rules GAME --json` prints."""
        game = self._game
        return {
            "format_version": FORMAT_VERSION,
            "game": game.name,
            "game_version": game.version,
            "title": game.title.say(self._lang),
            "parameters": [self._described(declared) for declared in game.parameters.values()],
            "presets": [
                {"name": name, "about": preset.about.say(self._lang), "rules": dict(preset.rules)}
                for name, preset in game.presets.items()
            ],
            "strategies": list(self._strategies()),
            "metrics": list(self._metrics()),
        }

    @property
    def parameters(self) -> "pl.DataFrame":
        """One row per rule parameter. Defaults are text, as typed after `--set`."""
        return _frame([row | {"default": format_value(row["default"])} for row in self.to_dict()["parameters"]])

    @property
    def presets(self) -> "pl.DataFrame":
        return _frame([row | {"rules": _settings(row["rules"])} for row in self.to_dict()["presets"]])

    @property
    def strategies(self) -> "pl.DataFrame":
        """One row per strategy, with its knobs' defaults as text."""
        rows = self._strategies()
        return _frame([row | {"knobs": _settings({k["key"]: k["default"] for k in row["knobs"]})} for row in rows])

    @property
    def metrics(self) -> "pl.DataFrame":
        return _frame(list(self._metrics()))

    def to_markdown(self) -> str:
        parts = [f"# {self._title()}", _MADE_BY.say(self._lang, name=self._game.name)]
        for section in self._sections():
            rows = [[_as_code(row[0]), *row[1:]] for row in section.rows]
            lines = [self._headings(section), ["---"] * len(section.headings), *rows]
            grid = "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)
            parts += [f"## {self._word(section.name)}", self._lead(section), grid]
        return "\n\n".join(parts)

    def _text(self, lang: Language) -> str:
        if lang != self._lang:
            return str(Reference(self._game, lang))
        parts = [self._title()]
        for section in self._sections():
            parts += [f"{self._word(section.name).upper()}  {self._lead(section)}"]
            is_wide = len(section.headings) > 2
            parts += [self._entries(section) if is_wide else table(self._headings(section), section.rows)]
        return "\n\n".join(parts)

    def _entries(self, section: _Section) -> str:
        """A wide table does not fit a terminal, so each row becomes a line of facts with its meaning below."""
        width = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
        lines = []
        for name, *facts, meaning in section.rows:
            labelled = zip(section.headings[1:], facts, strict=False)
            told = [fact if key == "chinese" else f"{self._word(key)}: {fact}" for key, fact in labelled if fact]
            lines += textwrap.wrap("   ".join([name, *told]), width, subsequent_indent=" " * 8)
            # A Chinese character takes two columns.
            room = width if self._lang == "en" else width // 2
            lines += textwrap.wrap(meaning, room, initial_indent=" " * 4, subsequent_indent=" " * 4)
        return "\n".join(lines)

    def _word(self, key: str) -> str:
        return _WORDS[key].say(self._lang)

    def _lead(self, section: _Section) -> str:
        return _LEADS[section.name].say(self._lang, unit=self._game.length_unit.en)

    def _headings(self, section: _Section) -> list[str]:
        return [self._word(key) for key in section.headings]

    def _title(self) -> str:
        return f"{self._game.title.say(self._lang)} (`{self._game.name}`)"

    def _sections(self) -> list[_Section]:
        data = self.to_dict()
        parameters = [
            [
                row["key"] + " †" * bool(row["ruling"]),
                row["chinese"],
                format_value(row["default"]),
                row["range"],
                row["help"],
            ]
            for row in data["parameters"]
        ]
        rulings = [[f"{row['key']} †", row["ruling"]] for row in data["parameters"] if row["ruling"]]
        presets = [[row["name"], _settings(row["rules"]), row["about"]] for row in data["presets"]]
        metrics, counters = _apart({row["name"]: row["about"] for row in data["metrics"]}, self._game.length_unit.en)
        sections = [
            _Section("parameters", ("key", "chinese", "default", "range", "meaning"), parameters),
            _Section("rulings", ("key", "meaning"), rulings),
            _Section("presets", ("name", "rules", "meaning"), presets),
            _Section("strategies", ("name", "meaning"), [[row["name"], row["about"]] for row in data["strategies"]]),
            _Section("knobs", ("knob", "range", "defaults", "meaning"), _knob_rows(data["strategies"])),
            _Section("metrics", ("name", "meaning"), metrics),
            _Section("counters", ("name", "meaning"), counters),
        ]
        return [section for section in sections if section.rows]

    def _described(self, declared: Parameter) -> Row:
        lang = self._lang
        remarks = [_NEEDS.say(lang, what=need.what) for need in declared.needs]
        remarks += [_MATTERS.say(lang, what=need.what) for need in declared.matters]
        if declared.on is not None and declared.is_number:
            remarks.append(_USUALLY.say(lang, value=format_value(declared.on)))
        if declared.default_if:
            need, value = declared.default_if
            remarks.append(_OTHER_DEFAULT.say(lang, value=format_value(value), what=need.what))
        help = declared.help.say(lang)
        stop = "" if not help or help.endswith((".", "。")) else "." if lang == "en" else "。"
        # A help line may start with a value, which must stay as it is typed.
        is_literal = lang == "zh" or help.startswith(declared.choices)
        span = _SPAN.say(lang, low=declared.low, high=declared.high) if declared.is_number else declared.span
        return {
            "key": declared.key,
            "chinese": declared.chinese,
            "default": declared.default,
            "range": span + "%" * (declared.unit == "percent"),
            "help": " ".join([(help if is_literal else help[:1].upper() + help[1:]) + stop, *remarks]).strip(),
            "ruling": declared.ruling and declared.ruling.say(lang),
        }

    def _strategies(self) -> Iterator[Row]:
        casts: list[tuple[str, Mapping[str, type[Strategy]]]] = [("", self._game.strategies)]
        casts += [(key, role.strategies) for key, role in self._game.roles.items()]
        for role, strategies in casts:
            for name, strategy in strategies.items():
                knobs = [self._described(knob) for knob in parameters_of(strategy).values()]
                yield {
                    "name": f"{role}={name}" if role else name,
                    "about": about(strategy).say(self._lang),
                    "knobs": [
                        {
                            "key": f"{role}.{knob['key']}".lstrip("."),
                            **{k: knob[k] for k in ("default", "range", "help")},
                        }
                        for knob in knobs
                    ],
                }

    def _metrics(self) -> Iterator[Row]:
        seats = self._game.seat_range[0]
        for name, metric in self._game.metrics(resolve(self._game.parameters, {}, seats), seats).items():
            stem, _, number = name.rpartition(".")
            label = metric.label.say(self._lang, **({} if metric.player is None else {"player": self._word("player")}))
            if not (number.isdigit() and (metric.player is not None or name.startswith("seat_"))):
                yield {"name": name, "kind": metric.kind, "about": label}
            elif number == "0":
                label = label if metric.player is not None else re.sub("0", "I", label, count=1)
                yield {"name": f"{stem}.I", "kind": metric.kind, "about": label}


def _as_code(cell: str) -> str:
    name = cell.rstrip(_MARKS)
    return f"`{name}`{cell[len(name) :]}"


def _apart(labels: Mapping[str, str], unit: str) -> tuple[list[list[str]], list[list[str]]]:
    """Rows for the plain metrics, and one row for the two or three metrics of each counter."""
    names = [name.removeprefix(f"per_{unit}.") for name in labels if name.startswith(f"per_{unit}.")]
    names = [name for name in names if f"per_game.{name}" in labels]
    folded = {form for name in names for form in (f"per_game.{name}", f"per_game.{name}.I", f"per_{unit}.{name}")}
    counters = [[name + " *" * (f"per_game.{name}.I" in labels), labels[f"per_game.{name}"]] for name in names]
    return [[name, label] for name, label in labels.items() if name not in folded], counters


def _knob_rows(strategies: Sequence[Row]) -> list[list[str]]:
    """Strategies share most knobs, so each is listed once, with the strategies that have each default."""
    owners: dict[tuple[str, str, str], dict[str, list[str]]] = {}
    for strategy in strategies:
        for knob in strategy["knobs"]:
            by_default = owners.setdefault((knob["key"], knob["range"], knob["help"]), {})
            by_default.setdefault(format_value(knob["default"]), []).append(strategy["name"])
    return [
        [key, span, "; ".join(f"{default} ({', '.join(names)})" for default, names in by_default.items()), help]
        for (key, span, help), by_default in owners.items()
    ]


def _settings(values: Mapping[str, object]) -> str:
    return ", ".join(f"{key}={format_value(value)}" for key, value in values.items())


def _frame(rows: list[Row]) -> "pl.DataFrame":
    import polars as pl

    return pl.DataFrame(rows, schema=dict.fromkeys(rows[0] if rows else (), pl.String))
