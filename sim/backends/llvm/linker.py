"""Choosing the build for some tables: which units go into it, and which switches it fixes."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any, cast

from evenhand.sim.authoring.layout import Struct
from evenhand.sim.authoring.plugin import Plugin, interface_of, is_interface, is_ours
from evenhand.sim.backends.kernel import Build, Job
from evenhand.sim.core.columns import Found, fields_in
from evenhand.sim.core.memo import memoized
from evenhand.sim.core.parameters import Parameter

from . import helpers
from .dispatch import BARS, DETAILS, STAND_INS, Dispatch
from .program import Program
from .units import Order, Unit

#: For each table, the classes whose code is run at it.
LineUps = Sequence[Sequence[type[Plugin]]]
#: The unit of each of those classes, and under its table the engine's.
Units = dict[type[Struct], Unit]
_NO_DETAILS = DETAILS, 0
#: The share of a job's time that a specialised build saves, and that one more saves by keeping no details.
_SAVED_BY_SPECIALISING, _SAVED_WITHOUT_DETAILS = 0.7, 0.1
#: A job is timed only between these sizes.
_FEWEST_GAMES, _SURELY_ENOUGH_GAMES = 256, 20_000_000


class Linker:
    """Makes one game's builds, and keeps the specialised ones for any tables that they cover."""

    def __init__(
        self, table: type[Struct], entries: Sequence[Callable[[Any], None]], interfaces: Sequence[type[Plugin]]
    ) -> None:
        self._table, self._entries, self._interfaces = table, entries, interfaces
        self._specialised: list[tuple[set[tuple[str, int]], Units, Build]] = []
        self._paces: dict[Program, float] = {}
        self._seconds_lost: dict[Program, float] = defaultdict(float)

    def general(self, line_ups: LineUps) -> Build:
        """The build with bounds checks and every switch open."""
        return self._link(line_ups, self._units(line_ups), None)

    def fastest(self, line_ups: LineUps, tables: Sequence[Struct], job: Job) -> Build:
        """The best build that is at hand for the tables, or a new specialised one if the job would repay linking it."""
        shared = set.intersection(*map(_switches, tables)) | {("checked", 0), (STAND_INS, 0)}
        if not job.has_bars:
            shared.add((BARS, 0))
        if not job.has_details:
            shared.add(_NO_DETAILS)
        units = self._units(line_ups)
        covering = [
            (fixed, build)
            for fixed, linked, build in self._specialised
            if units.items() <= linked.items() and fixed <= shared
        ]
        if covering:
            fixed, at_hand = max(covering, key=_fitness)
            saving = _SAVED_WITHOUT_DETAILS if _NO_DETAILS in shared - fixed else 0.0
        else:
            at_hand, saving = self._link(line_ups, units, None), _SAVED_BY_SPECIALISING
        if not saving or job.games < _FEWEST_GAMES:
            return at_hand
        wanted = self._link(line_ups, units, tuple(sorted(shared)))
        if not self._repays(cast(Program, wanted.program), job, at_hand, saving):
            return at_hand
        self._specialised.append((shared, units, wanted))
        return wanted

    def _repays(self, wanted: Program, job: Job, at_hand: Build, saving: float) -> bool:
        """Whether the time lost for want of a build, by this job and the earlier ones, is enough to link it."""
        if wanted.is_linked or job.games >= _SURELY_ENOUGH_GAMES:
            return True
        if wanted not in self._paces:
            self._paces[wanted] = job.pace(at_hand)
        self._seconds_lost[wanted] += saving * job.games * self._paces[wanted]
        return self._seconds_lost[wanted] >= wanted.seconds_to_link

    def _units(self, line_ups: LineUps) -> Units:
        seated = list(dict.fromkeys(chain(*line_ups)))
        # A user's code is compiled first, so that a slip in it is reported at once.
        first = [*(Order(cls) for cls in seated if not is_ours(cls)), Order(self._table, tuple(self._entries))]
        ours = [Order(cls) for cls in seated if is_ours(cls)]
        helpers.hand_out(first, sorted({*ours, *map(Order, self._interfaces)}, key=_largest_first))
        return {order.receiver: order.unit() for order in (*first, *ours)}

    def _link(self, line_ups: LineUps, units: Units, fixed: tuple[tuple[str, int], ...] | None) -> Build:
        ordered = sorted(set(chain(*line_ups)), key=lambda cls: units[cls].key)
        kinds: dict[type[Plugin], int] = {}
        dispatches = []
        for interface in self._interfaces:
            own = [cls for cls in ordered if interface_of(cls) is interface]
            linked = tuple(dict.fromkeys([Order(interface).unit(), *(units[cls] for cls in own)]))
            kinds |= {cls: linked.index(units[cls]) for cls in own}
            seated = {kinds[cls] for cls in own}
            # An empty slot holds the defaults, unless every table fills the slots that it uses.
            if any(interface not in map(interface_of, line_up) for line_up in line_ups):
                seated.add(0)
            dispatches.append(Dispatch.of(interface, linked, tuple(sorted(seated))))
        return Build(Program(units[self._table], tuple(dispatches), fixed), kinds)


def _largest_first(order: Order) -> tuple[bool, int]:
    """As a rule, a class that keeps more has more code."""
    return is_interface(order.receiver), -getattr(order.receiver, "USED", 0)


def _fitness(covering: tuple[set[tuple[str, int]], Build]) -> tuple[int, ...]:
    fixed, build = covering
    return _NO_DETAILS in fixed, len(fixed), -len(build.kinds)


@memoized
def _switch_fields(table: type[Struct]) -> list[Found]:
    return [found for found in fields_in(table) if found.field.spec.is_switch]


def _switches(table: Struct) -> set[tuple[str, int]]:
    """The fields that a specialised build of this table could fix, with their values."""
    switches = set()
    for found in _switch_fields(type(table)):
        value, spec = int(found.field.read(table._memory, found.at, ())), found.field.spec
        # A number stays open unless it is off, so that changing it never links again.
        if value == 0 or not (isinstance(spec, Parameter) and spec.is_number):
            switches.add((found.field.tag, value))
    return switches
