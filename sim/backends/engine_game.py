"""A game that is played by an engine: packing its table, choosing a backend, and the metrics that all share."""

import contextlib
import math
import statistics
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from evenhand.sim.authoring.layout import Struct
from evenhand.sim.authoring.plugin import SPARE_DECISIONS, Plugin, code_class, decisions_of, interface_of
from evenhand.sim.authoring.strategy import Configurable
from evenhand.sim.core.batch import CounterSpec, Referee
from evenhand.sim.core.chances import Declinable, chance_metrics, chance_terms
from evenhand.sim.core.choices import Choice, choices_of
from evenhand.sim.core.columns import (
    OFFERED,
    TAKEN,
    Collector,
    Found,
    Terms,
    collector,
    counter_metrics,
    counter_name,
    fields_in,
    outcome_metrics,
    seated_metrics,
)
from evenhand.sim.core.errors import PluginError
from evenhand.sim.core.game import Game, Match, Mind, Playable, Player
from evenhand.sim.core.memo import memoized
from evenhand.sim.core.parameters import Parameter, Parameters, Rules, Value, fill, parameters_of
from evenhand.sim.core.situation import Situation
from evenhand.sim.core.tally import POINTS, Metric
from evenhand.sim.core.text import Text

from . import fallback
from .annex import Annex
from .blame import Occupant
from .house_rules import (
    added_switch,
    answering,
    decision_counters,
    house_declinable,
    house_parameters,
    number_decisions,
)
from .interpreter import interpret
from .kernel import Build, Job
from .packed_match import PackedMatch, TableImage, WatchedGame

if TYPE_CHECKING:
    from .llvm.linker import Linker

_MATCHES_TIMED = 8


@dataclass(frozen=True)
class Binding:
    """A plug-in class, the slot that it goes in, and its settings."""

    slot: Plugin
    cls: type[Plugin]
    label: str
    settings: Mapping[str, Value] = field(default_factory=dict)
    without: tuple[str, ...] = ()
    #: For a player: the seat that it plays for, and what it has learned.
    seat: int = 0
    mind: Mind | None = None

    @staticmethod
    def player(slot: Plugin, player: Player, seat: int) -> "Binding":
        label = Text("The strategy `{name}`", name=player.name)
        return Binding(slot, player.strategy, label, dict(player.knobs), player.without, seat, player.mind)


class _Laid(NamedTuple):
    """A table with its rules filled in, and the plug-ins that are to sit at it."""

    table: Any
    bindings: list[Binding]
    annex: Annex


@dataclass(frozen=True, eq=False)
class EngineGame(Game):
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

    #: The user's house rules, by `path/to/file.py:name`.
    house: Mapping[str, type[Configurable]] = field(default_factory=dict)

    @property
    def house_files(self) -> tuple[str, ...]:
        return tuple(self.house)

    @cached_property
    def house_choices(self) -> Mapping[str, Choice]:
        return {name: choice for rule in self.house.values() for name, choice in choices_of(rule).items()}

    @property
    def engine_code(self) -> tuple[Any, ...]:
        return self.table, self.entries, self.interfaces, type(self).credit, type(self).bindings

    @cached_property
    def parameters(self) -> Mapping[str, Parameter]:
        declared = parameters_of(self.table.FIELDS["rules"].kind)
        for rule in self.house.values():
            declared |= house_parameters(rule)
        return Parameters(declared)

    @cached_property
    def counters(self) -> list[Found]:
        found = list(fields_in(self.table))
        slots: Any = self.table().house  # type: ignore[attr-defined]
        for slot, rule in zip(slots, self.house.values(), strict=False):
            found += fields_in(rule, slot._at)
        if self.house_choices:
            asked = self.table().house_decisions  # type: ignore[attr-defined]
            found += decision_counters(asked, self.house_choices, self.parameters)
        return [one for one in found if isinstance(one.field.spec, CounterSpec)]

    def own_metrics(self, rules: Rules, players: int) -> Iterable[Metric]:
        """The metrics that only this game has."""
        return ()

    def own_declinable(self, seats: int) -> Iterable[Declinable]:
        """The decisions of this game that a player may decline."""
        return ()

    def _declinable(self, seats: int) -> list[Declinable]:
        return [*self.own_declinable(seats), *house_declinable(self.house_choices, self.parameters, self._is_in_force)]

    def own_terms(self, seating: tuple[int, ...]) -> Terms:
        """The tally's columns that only this game has, or that it works out in its own way."""
        return {}

    def lay(self, table: Any, rules: Rules) -> None:
        """Readies a new table, whose rules are filled in, in any way that only this game needs."""

    @property
    def situation(self) -> Situation | None:
        """What a table of decisions shows of each seat's view."""
        return None

    @property
    def rules_place(self) -> tuple[str, int] | None:
        """The file and line of its rules, if a user wrote them."""
        return None

    def credit(self, own: int, seats: int, is_draw: bool) -> int:
        """The points that the `own` seats earn when `seats` win, or share a draw. Both are sets of bits."""
        return POINTS * (own & seats).bit_count() // seats.bit_count()

    def bindings(self, table: Any, rules: Rules, players: Sequence[Player]) -> Iterator[Binding]:
        """Every plug-in of a game in which `players[s]` sits in seat s."""
        yield Binding(table.run.referee, Referee, Text("The script"))
        for seat, player in enumerate(players):
            yield Binding.player(table.players[seat], player, seat)
        for slot, (name, rule) in zip(table.house, self.house.items(), strict=False):
            is_off = (switch := added_switch(rule)) and not rules[switch]
            hooks = tuple(decisions_of(self.house_interface)) if is_off else ()
            yield Binding(slot, rule, Text("The house rule `{name}`", name=name), rules, without=hooks)

    def metrics(self, rules: Rules, players: int) -> Mapping[str, Metric]:
        unit = self.length_unit
        found = [*outcome_metrics(players, rules.seats, self.fair_score(rules.seats), unit, self.endings)]
        found += seated_metrics(players, rules.seats)
        found += self.own_metrics(rules, players)
        for one in self.counters:
            if isinstance(spec := one.field.spec, CounterSpec) and spec.label:
                is_shown = all(self._is_in_force(rules, key) for key in spec.rules)
                found += counter_metrics(one.field.name, spec, players, unit, is_shown)
        for choice in self._declinable(rules.seats):
            columns = TAKEN + choice.name, OFFERED + choice.name
            found += chance_metrics(choice.name, choice.events, *columns, players, choice.is_offered(rules))
        return {metric.name: metric for metric in found}

    def counters_of(self, key: str) -> tuple[str, ...]:
        own = [one.field for one in self.counters if key in getattr(one.field.spec, "rules", ())]
        return tuple(counter_name(field.name) for field in own)

    def _is_in_force(self, rules: Rules, key: str) -> bool:
        declared = self.parameters[key]
        if declared.on is None:
            return declared.applies(rules) and rules[key] is not False
        return rules[key] != declared.default

    def prepare(self, matches: Sequence[Match], games: int) -> list[Playable]:
        tables = [[self._laid(match, seating) for seating in match.seatings] for match in matches]
        build = self._build(list(zip(matches, tables, strict=True)), games)
        packed = [(match, self._packed(match, group, build)) for match, group in zip(matches, tables, strict=True)]
        return [match.probe.playable(match, one) if match.probe else one for match, one in packed]

    def watch(self, match: Match, index: int) -> WatchedGame:
        """Game `index`, set up for Python to look on or to stand in."""
        match = replace(match, probe=None)
        tables = [self._laid(match, seating) for seating in match.seatings]
        return WatchedGame(self._packed(match, tables, self._build([(match, tables)], None)), self.table, index)

    def _laid(self, match: Match, seating: tuple[int, ...]) -> _Laid:
        annex = Annex(self.table, self.interface, has_slots=any(player.mind for player in match.players))
        table = annex.table
        table.run.seed, table.run.seats, table.run.house_rules = match.seed, len(seating), len(self.house)
        fill(table.rules, match.rules)
        self.lay(table, match.rules)
        bindings = list(self.bindings(table, match.rules, [match.players[player] for player in seating]))
        bindings += [more for one in bindings if one.mind for more in one.mind.equip(one, annex, match)]
        if self.house_choices:
            number_decisions(table.house_decisions, self.house.values())
            bindings = [self._answering(one) if issubclass(one.cls, self.interface) else one for one in bindings]
        if match.probe:
            bindings.append(match.probe.equip(annex, bindings))
        # A later binding takes an earlier one's slot, as a coach takes the referee's.
        return _Laid(table, list({one.slot._at: one for one in bindings}.values()), annex)

    def _answering(self, player: Binding) -> Binding:
        """The player, with its methods and its bars for the house rules' decisions under their spare names."""
        spares = dict(zip(self.house_choices, SPARE_DECISIONS, strict=False))
        without = tuple(spares.get(name, name) for name in player.without)
        return replace(player, cls=answering(player.cls, tuple(spares)), without=without)

    def _build(self, matches: Sequence[tuple[Match, list[_Laid]]], games: int | None) -> Build:
        """Code for these matches. With no number of `games`, it is the general build, which takes stand-ins."""
        tables = [laid for _, group in matches for laid in group]
        classes = [[code_class(one.cls) for one in laid.bindings] for laid in tables]
        if not (self.is_interpreted or fallback.obstacle()):
            # Numba is imported only to compile something new, so that is when it may turn out to be broken.
            with contextlib.suppress(fallback.CannotCompile):
                if games is None:
                    return self._linker.general(classes)
                job = Job(
                    games * max(match.work_per_deal // match.games_per_deal for match, _ in matches),
                    partial(self._pace, matches),
                    has_bars=any(one.without for laid in tables for one in laid.bindings),
                    has_details=any(match.has_details for match, _ in matches),
                )
                return self._linker.fastest(classes, [laid.table for laid in tables], job)
        if not self.is_interpreted:
            fallback.announce()
        return interpret(self.table, self.entries, [cls for group in classes for cls in group])

    def _pace(self, matches: Sequence[tuple[Match, list[_Laid]]], build: Build) -> float:
        """The seconds that a game takes, in a sample of the matches."""
        sample = matches[:: math.ceil(len(matches) / _MATCHES_TIMED)]
        return statistics.fmean(self._packed(match, tables, build).pace() for match, tables in sample)

    @cached_property
    def _linker(self) -> "Linker":
        from .llvm.linker import Linker

        return Linker(self.table, self.entries, self.interfaces)

    def _packed(self, match: Match, tables: list[_Laid], build: Build) -> PackedMatch:
        images = []
        for seating, (table, bindings, annex) in zip(match.seatings, tables, strict=True):
            for one in bindings:
                _install(one, build)
            occupants = tuple(Occupant.of(one.slot, one.cls, one.label) for one in bindings)
            compressed = zlib.compress(table._memory, 1)
            images.append(TableImage(compressed, occupants, self._collector(seating, match.has_details), annex.plan))
        replay = match.command("replay") + (" --interpret" if self.is_interpreted else "")
        return PackedMatch(build.program, tuple(images), self.table.FIELDS["run"].offset, replay, self.rules_place)

    @memoized
    def _collector(self, seating: tuple[int, ...], has_details: bool) -> Collector:
        terms = chance_terms(self._declinable(len(seating)), self.counters, seating) | self.own_terms(seating)
        run_at = self.table.FIELDS["run"].offset
        return collector(self.counters, run_at, seating, self.credit, terms, has_details=has_details)


def _install(one: Binding, build: Build) -> None:
    interface = interface_of(one.cls)
    if one.cls.USED > interface.SIZE:
        raise PluginError(
            Text(
                "{who} keeps {used:,} bytes of settings and memory, and there is room for {room:,}. "
                "Make its rows shorter.",
                who=one.label,
                used=one.cls.USED,
                room=interface.SIZE,
            )
        )
    plugin, choices = one.cls.over(one.slot), decisions_of(interface)
    barred = sum(1 << choices[name].number for name in one.without if name in choices)
    plugin._install(build.kinds[code_class(one.cls)], barred)
    fill(plugin, one.settings)
