"""A game that runs on a compiled kernel: packing its table, choosing a build, and the metrics that all share."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

from evenhand.sim.authoring.layout import Struct
from evenhand.sim.authoring.plugin import Plugin, code_class, decisions_of, interface_of, is_ours, overridden
from evenhand.sim.authoring.strategy import Configurable
from evenhand.sim.core.batch import Counter, Referee
from evenhand.sim.core.columns import Collector, Found, collector, counter_metrics, fields_in, outcome_metrics
from evenhand.sim.core.errors import PluginError
from evenhand.sim.core.game import Game, Match, Playable, Player
from evenhand.sim.core.memo import remembered
from evenhand.sim.core.parameters import Parameter, Rules, Value, parameters_of
from evenhand.sim.core.tally import POINTS, Metric
from evenhand.sim.core.text import Text

from .launch import Launch, Seating, Slot
from .llvm.dispatch import BARS, STAND_INS, Cast
from .llvm.program import Program
from .llvm.units import engine_unit, plugin_unit
from .watching import Watch


@dataclass(frozen=True)
class Seated:
    """A plug-in class, the slot that it goes in, and its settings."""

    slot: Plugin
    cls: type[Plugin]
    label: str
    settings: Mapping[str, Value] = field(default_factory=dict)
    without: tuple[str, ...] = ()

    @staticmethod
    def player(slot: Plugin, player: Player) -> "Seated":
        return Seated(slot, player.strategy, f"The strategy `{player.name}`", dict(player.knobs), player.without)


@dataclass(frozen=True)
class _Build:
    """A program, and the classes that its slots' `_kind` numbers stand for."""

    program: Program
    classes: Mapping[type[Plugin], list[type[Plugin]]]
    seated: frozenset[type[Plugin]]


@dataclass(frozen=True, eq=False)
class CompiledGame(Game):
    #: A struct with `run: Run`, `rules`, `players` (a slot per seat), `house` (slots) and an `ending` total.
    table: ClassVar[type[Struct]]
    #: The kernel's `set_up(table)`, called once per seating, and `play_deals(table)`.
    entries: ClassVar[tuple[Callable[[Any], None], ...]]
    #: Every interface that the kernel asks, the referee included.
    interfaces: ClassVar[tuple[type[Plugin], ...]]
    #: The class that house rules extend.
    house_interface: ClassVar[type[Configurable]]
    #: Each completes "ended by ...".
    endings: ClassVar[Mapping[str, Text]]
    #: From this many games, a specialised build repays its few seconds of linking.
    worth_specialising: ClassVar[int] = 500_000

    #: The user's house rules, by `path/to/file.py:name`.
    house: Mapping[str, type[Configurable]] = field(default_factory=dict)
    _specialised: list[_Build] = field(default_factory=list, init=False, repr=False)

    @property
    def house_files(self) -> tuple[str, ...]:
        return tuple(self.house)

    @cached_property
    def parameters(self) -> Mapping[str, Parameter]:
        declared = parameters_of(self.table.FIELDS["rules"].kind)
        for rule in self.house.values():
            declared |= parameters_of(rule)
        return declared

    @cached_property
    def counters(self) -> list[Found]:
        found = list(fields_in(self.table))
        slots: Any = self.table().house  # type: ignore[attr-defined]
        for slot, rule in zip(slots, self.house.values(), strict=False):
            found += fields_in(rule, slot._at)
        return [one for one in found if isinstance(one.field.spec, Counter)]

    def own_metrics(self, rules: Rules, players: int) -> Iterable[Metric]:
        """The metrics that only this game has."""
        return ()

    def credit(self, own: int, seats: int, is_draw: bool) -> int:
        """The points that the `own` seats earn when `seats` win, or share a draw. Both are sets of bits."""
        return POINTS * (own & seats).bit_count() // seats.bit_count()

    def seated(self, table: Any, rules: Rules, players: Sequence[Player]) -> Iterator[Seated]:
        """Every plug-in of a game in which `players[s]` sits in seat s."""
        yield Seated(table.run.referee, Referee, "The script")
        for slot, player in zip(table.players, players, strict=False):
            yield Seated.player(slot, player)
        for slot, (name, rule) in zip(table.house, self.house.items(), strict=False):
            yield Seated(slot, rule, f"The house rule `{name}`", {key: rules[key] for key in parameters_of(rule)})

    def metrics(self, rules: Rules, players: int) -> Mapping[str, Metric]:
        unit = self.length_unit
        found = [*outcome_metrics(players, rules.seats, self.fair_score(rules.seats), unit, self.endings)]
        found += self.own_metrics(rules, players)
        for one in self.counters:
            if isinstance(spec := one.field.spec, Counter) and spec.label:
                is_shown = all(self._is_in_force(rules, key) for key in spec.rules)
                found += counter_metrics(one.field.name, spec, players, unit, is_shown)
        return {metric.name: metric for metric in found}

    def counters_of(self, key: str) -> tuple[str, ...]:
        return tuple(one.field.name for one in self.counters if key in getattr(one.field.spec, "rules", ()))

    def _is_in_force(self, rules: Rules, key: str) -> bool:
        declared = self.parameters[key]
        if declared.on is None:
            return declared.applies(rules) and rules[key] is not False
        return rules[key] != declared.default

    def prepare(self, matches: Sequence[Match], games: int) -> list[Playable]:
        tables = [[self._laid(match, seating) for seating in match.seatings] for match in matches]
        build = self._build([laid for group in tables for laid in group], games >= self.worth_specialising)
        return [self._launch(match, group, build) for match, group in zip(matches, tables, strict=True)]

    def watch(self, match: Match, index: int) -> Watch:
        tables = [self._laid(match, seating) for seating in match.seatings]
        return Watch(self._launch(match, tables, self._new_build(tables, None)), self.table, index)

    def _laid(self, match: Match, seating: tuple[int, ...]) -> tuple[Any, list[Seated]]:
        table: Any = self.table()
        table.run.seed, table.run.seats, table.run.house_rules = match.seed, len(seating), len(self.house)
        for key in table.rules.FIELDS:
            setattr(table.rules, key, self.parameters[key].stored(match.rules[key]))
        return table, list(self.seated(table, match.rules, [match.players[player] for player in seating]))

    def _build(self, tables: list[tuple[Any, list[Seated]]], specialise: bool) -> _Build:
        switches = [_switches(table, seated) for table, seated in tables]
        shared = set.intersection(*switches)
        classes = {code_class(one.cls) for _, seated in tables for one in seated}
        covering = [b for b in self._specialised if classes <= b.seated and set(b.program.fixed or ()) <= shared]
        if covering:
            return max(covering, key=lambda build: (len(build.program.fixed or ()), -len(build.seated)))
        if not specialise:
            return self._new_build(tables, None)
        self._specialised.append(self._new_build(tables, tuple(sorted(shared))))
        return self._specialised[-1]

    def _new_build(self, tables: list[tuple[Any, list[Seated]]], fixed: tuple[tuple[str, int], ...] | None) -> _Build:
        # A user's code is compiled first, so that a slip in it is reported at once.
        seated = {code_class(one.cls) for _, group in tables for one in group}
        ordered = sorted(sorted(seated, key=is_ours), key=lambda cls: plugin_unit(cls).key)
        classes, casts = {}, []
        for interface in self.interfaces:
            own = [cls for cls in ordered if interface_of(cls) is interface]
            classes[interface] = [interface, *(cls for cls in own if cls is not interface)]
            units = tuple(dict.fromkeys(map(plugin_unit, classes[interface])))
            # An empty slot holds the defaults, unless every table fills the slots that it uses.
            may_be_empty = any(all(interface_of(one.cls) is not interface for one in group) for _, group in tables)
            kinds = {units.index(plugin_unit(cls)) for cls in own} | ({0} if may_be_empty else set())
            casts.append(Cast.of(interface, units, tuple(sorted(kinds))))
        program = Program(engine_unit(self.table, *self.entries), tuple(casts), fixed)
        return _Build(program, classes, frozenset(seated))

    def _launch(self, match: Match, tables: list[tuple[Any, list[Seated]]], build: _Build) -> Launch:
        seatings = []
        for seating, (table, seated) in zip(match.seatings, tables, strict=True):
            for one in seated:
                _install(one, build)
            slots = tuple(Slot(one.slot._at, one.label, not is_ours(one.cls), _places(one.cls)) for one in seated)
            seatings.append(Seating(zlib.compress(table._memory, 1), slots, self._collector(seating)))
        return Launch(build.program, tuple(seatings), self.table.FIELDS["run"].offset, match.command("replay"))

    @remembered
    def _collector(self, seating: tuple[int, ...]) -> Collector:
        return collector(self.counters, self.table.FIELDS["run"].offset, seating, self.credit)


@remembered
def _switch_fields(table: type[Struct]) -> list[Found]:
    return [found for found in fields_in(table) if found.field.spec.is_switch]


def _switches(table: Struct, seated: list[Seated]) -> set[tuple[str, int]]:
    """The switches that a specialised build of this table could fix, with their values."""
    switches = {("checked", 0), (STAND_INS, 0)} | (set() if any(one.without for one in seated) else {(BARS, 0)})
    for found in _switch_fields(type(table)):
        value, spec = int(found.field.read(table._memory, found.at, ())), found.field.spec
        # A number stays open unless it is off, so that changing it never links again.
        if value == 0 or not (isinstance(spec, Parameter) and spec.is_number):
            switches.add((found.field.tag, value))
    return switches


def _install(one: Seated, build: _Build) -> None:
    interface = interface_of(one.cls)
    if one.cls.USED > interface.SIZE:
        raise PluginError(
            f"{one.label} keeps {one.cls.USED:,} bytes of settings and memory, and there is room for "
            f"{interface.SIZE:,}. Make its rows shorter."
        )
    plugin, choices = one.cls.over(one.slot), decisions_of(interface)
    units = list(dict.fromkeys(map(plugin_unit, build.classes[interface])))
    barred = sum(1 << choices[name].number for name in one.without if name in choices)
    plugin._install(units.index(plugin_unit(code_class(one.cls))), barred)
    for key, declared in _settings_of(one.cls).items():
        setattr(plugin, key, declared.stored(one.settings.get(key, declared.default)))


def _places(cls: type[Plugin]) -> tuple[tuple[int, str], ...]:
    methods = {} if is_ours(cls) else {choice.number: getattr(cls, choice.name) for choice in overridden(cls)}
    codes = {number: method.__code__ for number, method in methods.items() if not is_ours(method)}
    return tuple((number, f"{code.co_filename}, line {code.co_firstlineno}") for number, code in codes.items())


_settings_of = remembered(parameters_of)
