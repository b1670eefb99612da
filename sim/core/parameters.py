"""Rule parameters and strategy knobs. Each is declared once, as a field of the struct that compiled code reads.

A rule that is declared `by_seat` may also be set for one seat, as `chips.1`. Such a *seat key* is a rule like any
other when it is looked up, but is listed only once it has a value of its own.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypedDict, Unpack

from evenhand.sim.authoring.layout import Codes, Field, Spec, Struct

from .batch import MAX_SEATS
from .errors import InputError, did_you_mean
from .memo import memoized
from .text import Text, as_text, joined, sentences
from .values import format_value, is_percentage, normalise_key, read_flag, read_number, read_whole

Value = int | bool | float | str
Unit = Literal["", "chips", "percent", "rank"]
#: The bound on a knob that declares none.
WIDEST = 1_000_000
_SEAT_KEY = re.compile(r"(.+)\.([0-9]{1,3})")


def split_seat(key: str) -> tuple[str, int | None]:
    """The shared rule's key, and the seat if the key names one.

    >>> split_seat("chips.1"), split_seat("chips")
    (('chips', 1), ('chips', None))
    """
    parts = _SEAT_KEY.fullmatch(key)
    return (parts[1], int(parts[2])) if parts else (key, None)


def chinese_for_seat(chinese: str, seat: int) -> str:
    """The Chinese name of one seat's rule, if the shared rule has one."""
    return Text("seat {seat}'s {name}", seat=seat, name=chinese).zh if chinese else ""


@dataclass(frozen=True)
class Rules(Mapping[str, Value]):
    """A complete, checked set of rules. It holds a seat key only where that seat differs from the shared rule."""

    values_by_key: Mapping[str, Value]
    seats: int
    #: Settings that are legal but change nothing.
    notes: tuple[str, ...] = field(default=(), compare=False)

    def __getitem__(self, key: str) -> Value:
        return self.values_by_key[key if key in self.values_by_key else split_seat(key)[0]]

    def __iter__(self) -> Iterator[str]:
        return iter(self.values_by_key)

    def __len__(self) -> int:
        return len(self.values_by_key)

    def __hash__(self) -> int:
        return hash((tuple(self.values_by_key.values()), self.seats))

    def number(self, key: str) -> int:
        return int(self[key])

    def by_seat(self, key: str) -> list[int]:
        """Each seat's value of a rule."""
        return [self.number(f"{key}.{seat}") for seat in range(self.seats)]

    @property
    def seat_keys(self) -> list[str]:
        """The rules that are set for one seat."""
        return [key for key in self if "." in key]

    def keys_in_play(self, key: str) -> list[str]:
        """For each value of a rule that some seat plays by, the key that sets it."""
        own = (f"{key}.{seat}" for seat in range(self.seats))
        return list(dict.fromkeys(one if one in self.values_by_key else key for one in own))

    def changes_from(self, before: "Rules") -> dict[str, Value]:
        """What to lay over `before` to get these rules, among those that both have."""
        parted = set(self.seat_keys) - set(before.seat_keys)
        shared = [key for key in dict.fromkeys([*self, *before.seat_keys]) if key in self and key in before]
        return {key: self[key] for key in shared if self[key] != before[key] or key in parted}


@dataclass(frozen=True)
class Need:
    """A condition on the other rules."""

    #: Completes "this needs ...".
    what: Text
    holds: Callable[[Rules], bool]
    #: Rules that would make it hold, where switching on another optional rule is enough.
    remedy: tuple[tuple[str, Value], ...] = ()


def when(key: str, *values: Value, why: Text | None = None) -> Need:
    """`key` has one of `values`."""
    what = joined(Text(" or "), (f"`{key}={format_value(value)}`" for value in values))
    if why:
        what = Text("{what} ({why})", what=what, why=why)
    return Need(what, lambda rules: rules[key] in values, ((key, True),) if values[0] is True else ())


class _NamedValue(int):
    """A number that also equals its name, so that `view.rules.mode == "basic"` means what it does when compiled."""

    key: str

    def __new__(cls, number: int, key: str) -> "_NamedValue":
        value = super().__new__(cls, number)
        value.key = key
        return value

    def __eq__(self, other: object) -> bool:
        return other == (self.key if isinstance(other, str) else int(self))

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = int.__hash__


@dataclass(frozen=True, kw_only=True)
class Parameter(Spec):
    key: str = ""
    default: Value
    #: The rulebook's name for it.
    chinese: str = ""
    help: Text = Text.verbatim("")  # noqa: RUF009
    low: float = 0
    high: float = WIDEST
    codes: type[Codes] | None = None
    #: The rulebook's name for each of its choices, in their order.
    terms: tuple[str, ...] = ()
    unit: Unit = ""
    #: Makes it an optional rule, off at its default: the value that switches it on as the rulebook has it.
    on: Value | None = None
    #: Where we add to the rulebook or depart from it.
    ruling: Text | None = None
    #: Changing it has no meaning unless these hold, and is refused.
    needs: tuple[Need, ...] = ()
    #: Changing it is legal but pointless unless these hold, and earns a note.
    matters: tuple[Need, ...] = ()
    #: Another default, for when the condition holds. It may look only at parameters declared earlier.
    default_if: tuple[Need, Value] | None = None
    #: The decisions that the rule gives players.
    decisions: tuple[str, ...] = ()
    #: Whether one seat may have a value of its own.
    by_seat: bool = False
    #: Set where it is that one seat's value.
    seat: int | None = None
    kept: bool = True
    read_only: bool = True

    def kind(self) -> type:
        return int if self.codes else type(self.default)

    def in_play(self, number: Any) -> Any:
        return _NamedValue(number, self.codes(number).key) if self.codes else number

    @property
    def choices(self) -> tuple[str, ...]:
        return tuple(code.key for code in self.codes) if self.codes else ()

    @property
    def is_number(self) -> bool:
        return not self.codes and not isinstance(self.default, bool)

    def for_seat(self, seat: int) -> "Parameter":
        """The rule for one seat, whose default is the shared rule's value."""
        help = Text("{rule}, for seat {seat}", rule=self.help or self.key, seat=seat)
        chinese = chinese_for_seat(self.chinese, seat)
        return replace(
            self, key=f"{self.key}.{seat}", chinese=chinese, help=help, ruling=None, by_seat=False, seat=seat
        )

    def default_under(self, rules: Rules) -> Value:
        if self.seat is not None:
            return rules[split_seat(self.key)[0]]
        return self.default_if[1] if self.default_if and self.default_if[0].holds(rules) else self.default

    def applies(self, rules: Rules) -> bool:
        """Whether changing it could change a game."""
        return all(need.holds(rules) for need in self.needs + self.matters)

    def stored(self, value: Value) -> Value:
        """The number that compiled code reads."""
        return next(int(code) for code in self.codes if code.key == value) if self.codes else value

    def read(self, value: object) -> Value:
        """Checks a value as a user typed it."""
        try:
            return self.read_plainly(value)
        except InputError as error:
            raise InputError(Text("`{key}`: {problem}", key=self.key, problem=error)) from None

    def read_plainly(self, value: object) -> Value:
        """The same, with errors that do not name the key."""
        if self.codes:
            if (word := normalise_key(str(value))) not in self.choices:
                problem = Text("`{value}` is not one of its values.", value=format_value(value))
                raise InputError(sentences(problem, did_you_mean(word, self.choices)))
            return word
        if isinstance(self.default, bool):
            return read_flag(value)
        if is_percentage(value) and self.unit != "percent":
            raise InputError(Text("it is not a percentage. Write a plain number from {span}.", span=self.span))
        if self.unit == "percent" and 0 < (share := read_number(value)) < 1:
            raise InputError(
                Text(
                    "it is in whole percent. If `{value}` means {percent}%, write {percent}.",
                    value=value,
                    percent=f"{share * 100:.0f}",
                )
            )
        number = float(read_number(value)) if isinstance(self.default, float) else read_whole(value)
        if not self.low <= number <= self.high:
            raise InputError(
                Text("{value} is out of range. Use a value from {span}.", value=format_value(value), span=self.span)
            )
        return number

    @property
    def span(self) -> str:
        """The values that it takes, in words."""
        if self.is_number:
            return Text("{low} to {high}", low=f"{self.low:,}", high=f"{self.high:,}")
        return ", ".join(self.choices or ("true", "false"))


class _Details(TypedDict, total=False):
    low: float
    high: float
    unit: Unit
    terms: tuple[str, ...]
    on: Value
    ruling: Text
    needs: tuple[Need, ...]
    matters: tuple[Need, ...]
    default_if: tuple[Need, Value]
    decisions: tuple[str, ...]


def parameter(
    default: Value | Codes,
    chinese: str = "",
    help: Text | str = "",
    *,
    by_seat: bool = False,
    **details: Unpack[_Details],
) -> Any:
    """Declares a rule parameter. A flag that is off by default is an optional rule.

    A number that is declared `by_seat` may be set for one seat, as `stack.1=5`, and is read as `self.stack[seat]`.
    """
    if by_seat and (isinstance(default, bool | str | Codes) or "on" in details):
        raise InputError(
            Text(
                "only a plain number can be set `by_seat`. For a rule that one seat may lack, write "
                "`parameter(0, high=1, by_seat=True)`, and take 1 for yes."
            )
        )
    if default is False:
        details.setdefault("on", True)
    codes = type(default) if isinstance(default, Codes) else None
    return Parameter(
        default=default.key if isinstance(default, Codes) else default,
        chinese=chinese,
        help=as_text(help),
        codes=codes,
        is_switch=bool(codes) or isinstance(default, bool) or "on" in details,
        by_seat=by_seat,
        shape=(MAX_SEATS,) if by_seat else (),
        **details,
    )


@dataclass(frozen=True, kw_only=True)
class _SeatValues(Spec):
    key: str


def each_seats(key: str) -> Any:
    """Declares a row with each seat's value of the parameter `key`, whose own field stays the one shared number."""
    return _SeatValues(key=key, shape=(MAX_SEATS,), read_only=True)


class Parameters(dict[str, Parameter]):
    """A game's parameters by key. It lists the shared ones, and also finds a seat key."""

    def __missing__(self, key: str) -> Parameter:
        shared, seat = split_seat(key)
        if seat is None or shared not in self or not self[shared].by_seat:
            raise KeyError(key)
        return self[shared].for_seat(seat)

    def __contains__(self, key: object) -> bool:
        shared, seat = split_seat(str(key))
        return super().__contains__(shared) and (seat is None or self[shared].by_seat)


def knob(default: Value, help: Text | str = "", *, low: float = 0, high: float | None = None, unit: Unit = "") -> Any:
    """Declares a strategy's knob. Searches for the best player cover `low` to `high`, so let them reach extremes."""
    high = high if high is not None else 100 if unit == "percent" else WIDEST
    return Parameter(default=default, help=as_text(help), low=low, high=high, unit=unit)


def parameters_of(cls: type[Struct]) -> dict[str, Parameter]:
    found = {name: replace(f.spec, key=name) for name, f in cls.FIELDS.items() if isinstance(f.spec, Parameter)}
    rows = [f.spec.key for f in cls.FIELDS.values() if isinstance(f.spec, _SeatValues)]
    return found | {key: replace(found[key], by_seat=True) for key in rows}


@memoized
def _settings_of(cls: type[Struct]) -> list[tuple[Field, Parameter]]:
    """Each field that holds a parameter, or the seats' values of one."""
    declared = parameters_of(cls)
    keys = {name: f.spec.key if isinstance(f.spec, _SeatValues) else name for name, f in cls.FIELDS.items()}
    return [(cls.FIELDS[name], declared[key]) for name, key in keys.items() if key in declared]


def fill(struct: Struct, values: Mapping[str, Value]) -> None:
    """Writes a struct's parameters, which its own code may only read. Those not in `values` get their defaults."""
    for held, declared in _settings_of(type(struct)):
        shared = values.get(declared.key, declared.default)
        if not held.spec.shape:
            held.write(struct, declared.stored(shared))
            continue
        row = held.read(struct._memory, struct._at + held.offset, held.spec.shape)
        for seat in range(len(row)):
            row[seat] = values.get(f"{declared.key}.{seat}", shared)


def spread_seats(given: Mapping[str, Any]) -> dict[str, Any]:
    """TOML reads an unquoted `chips.1` as a table called `chips`. This gives each of its seats a key again.

    >>> spread_seats({"chips": {"1": 20}, "rounds": {"min": 3}})
    {'chips.1': 20, 'rounds': {'min': 3}}
    """
    spread: dict[str, Any] = {}
    for key, value in given.items():
        is_by_seat = isinstance(value, Mapping) and value and all(str(seat).isdecimal() for seat in value)
        for typed, one in ((f"{key}.{seat}", value[seat]) for seat in value) if is_by_seat else [(key, value)]:
            if typed in spread:
                raise InputError(Text("`{key}` is set twice. Keep one.", key=typed))
            spread[typed] = one
    return spread


def find(parameters: Mapping[str, Parameter], key: str, noun: str) -> Parameter:
    """A parameter by its key or its Chinese name, however it was typed."""
    if "." not in key and key in parameters:
        return parameters[key]
    wanted = normalise_key(key)
    if found := _named(parameters.values(), wanted):
        return found
    by_seat = [one for one in parameters.values() if one.by_seat]
    if found := _named((one.for_seat(seat) for one in by_seat for seat in range(MAX_SEATS)), wanted):
        return found
    name, seat = split_seat(wanted)
    if seat is not None and (found := _named(parameters.values(), name)):
        if found.by_seat:
            return found.for_seat(seat)
        keys = ", ".join(f"`{one.key}`" for one in by_seat)
        hint = Text("These can: {keys}.", keys=keys) if keys else Text("Only one declared with `by_seat=True` can.")
        raise InputError(sentences(Text("`{key}` cannot be set for one seat.", key=found.key), hint))
    names = [*parameters] if wanted.isascii() else [p.chinese for p in parameters.values() if p.chinese]
    raise InputError(Text("`{key}` is not {noun}. {hint}", key=key, noun=noun, hint=did_you_mean(wanted, names)))


def _named(parameters: Iterable[Parameter], wanted: str) -> Parameter | None:
    return next((one for one in parameters if wanted and wanted in (one.key.lower(), normalise_key(one.chinese))), None)


def read_all(parameters: Mapping[str, Parameter], given: Mapping[str, object], noun: str) -> dict[str, Value]:
    """Checks each of `given` on its own, and returns them under their proper keys."""
    values: dict[str, Value] = {}
    for key, value in spread_seats(given).items():
        found = find(parameters, str(key), noun)
        if found.key in values:
            raise InputError(
                Text("`{key}` is set twice, the second time as `{typed}`. Keep one.", key=found.key, typed=key)
            )
        values[found.key] = found.read(value)
    return values


def with_defaults(parameters: Mapping[str, Parameter], given: Mapping[str, Value], seats: int) -> Rules:
    """Every rule's value, whether or not they go together."""
    values: dict[str, Value] = {}
    rules = Rules(values, seats)
    for key, declared in parameters.items():
        values[key] = given[key] if key in given else declared.default_under(rules)
        own = [f"{key}.{seat}" for seat in range(seats)] if declared.by_seat else []
        values |= {one: given[one] for one in own if given.get(one, values[key]) != values[key]}
    return rules


def resolve(parameters: Mapping[str, Parameter], given: Mapping[str, Value], seats: int) -> Rules:
    """Fills in defaults, refuses combinations with no meaning, and notes pointless ones."""
    rules = with_defaults(parameters, given, seats)
    values = rules.values_by_key
    for key in sorted(given.keys() - values.keys()):
        if (seat := split_seat(key)[1]) is not None and seat >= seats:
            problem = Text(
                "`{key}` is for a seat that does not exist: this table has seats 0 to {last}. Name one of those, "
                "or set `seats` for a larger table.",
                key=key,
                last=seats - 1,
            )
            raise InputError(problem)
    notes = []
    for key in values:
        shared, seat = split_seat(key) if "." in key else (key, None)
        declared = parameters[shared] if seat is None else parameters[shared].for_seat(seat)
        if values[key] == declared.default_under(rules):
            continue
        setting = f"`{key}={format_value(values[key])}`"
        for need in declared.needs:
            if not need.holds(rules):
                raise InputError(
                    Text(
                        "{setting} needs {what}. Change that, or leave `{key}` out.",
                        setting=setting,
                        what=need.what,
                        key=key,
                    )
                )
        # Chinese readers know a rule by its rulebook name.
        named = Text.verbatim(setting, f"{declared.chinese} {setting}".strip())
        for need in declared.matters:
            if not need.holds(rules):
                notes.append(Text("{setting} changes nothing without {what}.", setting=named, what=need.what))
    return Rules(values, seats, tuple(notes))
