"""Structs: classes whose annotated fields lie at fixed offsets in one block of memory.

Compiled code and plain Python read the same block through the same class, so a rule's source runs in both.
"""

import inspect
import math
import struct
import typing
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import Any, ClassVar, Generic, Self, TypeVar

from evenhand.sim.core.errors import InputError
from evenhand.sim.core.text import Text

T = TypeVar("T")
WORD = 8
_MOST_READ_AT_ONCE = 1000


class Codes(IntEnum):
    """Named constants. Compiled code sees them as plain integers."""

    @property
    def key(self) -> str:
        return self.name.lower()


@dataclass(frozen=True, kw_only=True)
class Spec:
    """What a field's annotation cannot say."""

    shape: tuple[int, ...] = ()
    #: One byte per integer, for -128..127, or four per float. Reading widens it.
    small: bool = False
    #: The field holds only the distance to a struct that lies elsewhere in the same memory.
    is_elsewhere: bool = False
    #: Names for the items of a row.
    labels: type[Codes] | None = None
    #: The linker may fix this field's value, and so compile away what it switches off.
    is_switch: bool = False
    #: A plug-in keeps this field between games; all its other fields start each game at zero.
    kept: bool = False
    read_only: bool = False
    #: No game's course or outcome depends on it, so a build that tallies only outcomes need not keep it up.
    is_detail: bool = False
    #: The field beside it that says how many of a row's items are in use. Code sees only those.
    cut_to: str | None = None

    @property
    def traits(self) -> tuple[object, ...]:
        """Whatever else about the field can change how games go."""
        return ()

    def kind(self) -> type | None:
        """The field's type, where the spec implies one and no annotation is needed."""
        return None

    def in_play(self, number: Any) -> Any:
        """A read-only field's number, as interpreted code gets it."""
        return number


def row(*sizes: int | type[Codes], small: bool = False) -> Any:
    """Declares a `Row` field: `hand: Row[int] = row(13)`, `grid: Row[Row[int]] = row(9, 10)`."""
    labels = sizes[0] if isinstance(sizes[0], type) else None
    shape = tuple(size if isinstance(size, int) else max(size) + 1 for size in sizes)
    return Spec(shape=shape, small=small, labels=labels)


def byte() -> Any:
    """Declares an integer field that is stored in one byte."""
    return Spec(small=True)


def elsewhere(*sizes: int) -> Any:
    """Declares a struct, or a row of them, that is too large to hold. Python says where it lies, with `link`."""
    return Spec(shape=sizes, is_elsewhere=True, kept=True)


def detail(declared: Any = None) -> Any:
    """Marks a field that serves only the finer metrics, and that no rule or player reads."""
    return replace(declared or Spec(), is_detail=True)


def switch() -> Any:
    """Declares a field that is constant during a run and that the linker may fix."""
    return Spec(is_switch=True)


def in_ascii(name: str) -> str:
    """A user's name as the linker can hold it: it loses track of a symbol in any other letters."""
    return name if name.isascii() else name.encode().hex()


class ReadOnlyError(TypeError):
    """Plain Python tried a write that compiled code would be refused."""


class BrokenRule(Exception):
    """A user's rules did what cannot be done, such as drawing from an empty pile. Its message is a string literal."""


NOT_WHOLE = Text(
    "this must be a whole number, and is a fraction. Divide with `//`, or use `round(...)`; to keep a fraction in "
    "memory, declare it as `float`"
)
TOO_LARGE = Text(
    "this number does not fit in 64 bits. Keep it under 2**63, as in `(a * b) % 2**32`, or work in fractions"
)
NOT_A_BYTE = Text("a `small` row holds only numbers from -128 to 127. Leave `small` out")


@dataclass(frozen=True)
class Field:
    """A struct's field, and the descriptor through which plain Python reads it."""

    name: str
    #: `int`, `bool`, `float` or a Struct class; of the items, for a row.
    kind: type
    spec: Spec
    #: The class that declared it.
    owner: str
    offset: int = 0
    #: Evenhand's own fields keep the low bits of a number that is too large. A user's refuse it.
    wraps: bool = False

    @property
    def tag(self) -> str:
        return in_ascii(f"{self.owner}.{self.name}")

    @property
    def is_detail(self) -> bool:
        """A user's code may read its own counters, so they are always kept up."""
        return self.spec.is_detail and self.wraps

    @cached_property
    def item_size(self) -> int:
        if issubclass(self.kind, Struct):
            return WORD if self.spec.is_elsewhere else self.kind.SIZE
        if self.kind is float and self.spec.small:
            return WORD // 2
        return 1 if self.kind is bool or self.spec.small else WORD

    @property
    def size(self) -> int:
        return self.item_size * math.prod(self.spec.shape)

    @cached_property
    def format(self) -> Any:
        """The `struct` module's letter for its items; empty if they are structs."""
        if issubclass(self.kind, Struct):
            return ""
        return ({float: "f", int: "b"} if self.spec.small else {float: "d", int: "q"}).get(self.kind, "?")

    @cached_property
    def _codec(self) -> struct.Struct | None:
        """None unless the field is one number."""
        return struct.Struct(self.format) if self.format and not self.spec.shape else None

    def read(self, memory: memoryview, at: int, shape: tuple[int, ...]) -> Any:
        """What lies at `at`: a row of this shape, or with no shape one item."""
        if not shape and self.spec.is_elsewhere:
            return self.kind(memory, at + struct.unpack_from("q", memory, at)[0])
        if not shape:
            return struct.unpack_from(self.format, memory, at)[0] if self.format else self.kind(memory, at)
        stride = self.item_size * math.prod(shape[1:])
        stop = at + shape[0] * stride
        if self.format and len(shape) == 1:
            return Row(self, memory, at, stride, memory[at:stop].cast(self.format))
        items = _Unread(range(shape[0]), lambda index: self.read(memory, at + index * stride, shape[1:]))
        return Row(self, memory, at, stride, items if shape[0] > _MOST_READ_AT_ONCE else list(items))

    def fitted(self, memory: memoryview, value: Any) -> Any:
        """A value that `memory` did not take, as the whole number that the field is to hold."""
        if memory.readonly:
            raise ReadOnlyError(Text("`{name}` is read-only", name=self.name)) from None
        if self.kind is not int or isinstance(value, str):
            raise TypeError(f"`{self.name}` cannot hold {value!r}") from None
        if isinstance(value, float) and not value.is_integer():
            raise BrokenRule(NOT_WHOLE.en) from None
        half = 1 << 8 * self.item_size - 1
        if not (self.wraps or -half <= value < half):
            raise BrokenRule(NOT_A_BYTE.en if self.spec.small else TOO_LARGE.en) from None
        return (int(value) + half) % (2 * half) - half

    def __get__(self, instance: "Struct | None", owner: type) -> Any:
        if instance is None:
            return self
        if codec := self._codec:
            value = codec.unpack_from(instance._memory, instance._at + self.offset)[0]
            if not (self.spec.read_only and instance._memory.readonly):
                return value
            value = self.spec.in_play(value)
        else:
            memory = instance._memory.toreadonly() if self.spec.read_only else instance._memory
            value = self.read(memory, instance._at + self.offset, self.spec.shape)
            if self.spec.cut_to:
                value = value.first(getattr(instance, self.spec.cut_to))
        # A row, a struct or a rule in play is read only once: from now on Python finds it in the instance.
        instance.__dict__[self.name] = value
        return value

    def write(self, instance: "Struct", value: Any) -> None:
        if not (codec := self._codec):
            raise ReadOnlyError(Text("`{name}` cannot be assigned whole; set its items", name=self.name))
        try:
            codec.pack_into(instance._memory, instance._at + self.offset, value)
        except (struct.error, TypeError):
            codec.pack_into(instance._memory, instance._at + self.offset, self.fitted(instance._memory, value))


class _Unread:
    """The items of a long row of structs, each read when it is wanted."""

    def __init__(self, places: range, read: Callable[[int], Any]) -> None:
        self._places, self._read = places, read

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, index: int | slice) -> Any:
        place = self._places[index]
        return _Unread(place, self._read) if isinstance(place, range) else self._read(place)

    def __iter__(self) -> Iterator[Any]:
        return map(self._read, self._places)


class Row(Generic[T]):
    """A fixed-size array inside a struct. Indices run from 0; a negative one is an error."""

    __slots__ = ("_at", "_field", "_items", "_memory", "_stride")

    def __init__(self, field: Field, memory: memoryview, at: int, stride: int, items: Any) -> None:
        self._field, self._memory, self._at, self._stride = field, memory, at, stride
        #: Numbers are a typed view of the memory; rows and structs are a list.
        self._items = items

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, index: int) -> T:
        if 0 <= index < len(self._items):
            return self._items[index]  # type: ignore[no-any-return]
        raise self._outside(index)

    def __setitem__(self, index: int, value: T) -> None:
        if not 0 <= index < len(self._items):
            raise self._outside(index)
        if not isinstance(self._items, memoryview):
            raise ReadOnlyError(
                Text("an item of `{name}` cannot be assigned whole; set its parts", name=self._field.name)
            )
        try:
            self._items[index] = value
        except (TypeError, ValueError):
            self._items[index] = self._field.fitted(self._memory, value)

    def __iter__(self) -> Iterator[T]:
        return iter(self._items)  # type: ignore[no-any-return]

    def __repr__(self) -> str:
        return repr(list(self))

    def first(self, count: int) -> "Row[T]":
        """The same row, cut to its first `count` items."""
        if not 0 <= count <= len(self._items):
            raise self._outside(count)
        return Row(self._field, self._memory, self._at, self._stride, self._items[:count])

    def index(self, value: T) -> int:
        """The place of the first item that equals `value`."""
        for place, item in enumerate(self):
            if item == value:
                return place
        raise ValueError("the row does not hold that value")

    def count(self, value: T) -> int:
        """How many items equal `value`."""
        found = 0
        for item in self:
            found += item == value
        return found

    def _outside(self, index: int) -> IndexError:
        return IndexError(f"index {index} is outside `{self._field.name}`")


def _round_up(size: int, multiple: int) -> int:
    return -(-size // multiple) * multiple


class Struct:
    """Fields are `int`, `bool`, `float`, other structs, and rows of these. Methods and properties compile too.

    A subclass appends its fields, so it can be passed wherever its parent is read.
    """

    FIELDS: ClassVar[dict[str, Field]] = {}
    SIZE: ClassVar[int] = 0
    #: Whether the compiler refuses, in its code, what is only likely to be a slip, such as any loop over a set.
    IS_STRICT: ClassVar[bool] = False

    def __init__(self, memory: memoryview | None = None, at: int = 0) -> None:
        self.__dict__.update(_memory=memoryview(bytearray(self.SIZE)) if memory is None else memory, _at=at)

    if typing.TYPE_CHECKING:
        _memory: memoryview
        _at: int
    else:

        def __setattr__(self, name: str, value: Any) -> None:
            if field := self.FIELDS.get(name):
                field.write(self, value)
            else:
                object.__setattr__(self, name, value)

    def __init_subclass__(cls) -> None:
        offset = 0
        fields = {}
        for field in cls._arrange(cls._declared_fields()):
            offset = _round_up(offset, min(field.item_size, WORD) or 1)
            fields[field.name] = replace(field, offset=offset)
            setattr(cls, field.name, fields[field.name])
            offset += field.size
        cls.FIELDS, cls.SIZE = fields, _round_up(offset, WORD)

    @classmethod
    def _declared_fields(cls) -> dict[str, Field]:
        fields: dict[str, Field] = {}
        for base in cls.__bases__:
            fields |= {name: field for name, field in getattr(base, "FIELDS", {}).items() if name not in fields}
        hints = inspect.get_annotations(cls, eval_str=True)
        specs = {name: value for name, value in vars(cls).items() if isinstance(value, Spec)}
        for name in dict.fromkeys([*hints, *specs]):
            if typing.get_origin(hints.get(name)) is ClassVar or name.isupper():
                continue
            spec = specs.get(name) or (fields[name].spec if name in fields else Spec())
            kind = _item_kind(hints.get(name) or spec.kind() or int)
            if not (kind in (int, bool, float) or (isinstance(kind, type) and issubclass(kind, Struct))):
                problem = Text(
                    "`{name}` must be an int, a bool, a float or a row of them. In place of a list, write "
                    "`{name}: Row[int] = row(14)`; for fixed text, leave the annotation out.",
                    name=name,
                )
                raise InputError(problem)
            owner = fields[name].owner if name in fields else cls.__name__
            fields[name] = Field(name, kind, spec, owner, wraps=cls.__module__.startswith("evenhand."))
        return fields

    @classmethod
    def _arrange(cls, fields: dict[str, Field]) -> list[Field]:
        return list(fields.values())

    @classmethod
    def _why_missing(cls, name: str) -> Text | None:
        """What to write in place of a member that it lacks, where there is more to say than the nearest name."""
        return None

    @classmethod
    def _why_not_set(cls, name: str) -> Text:
        """For a name that is no field, or a read-only one."""
        if name in cls.FIELDS:
            return Text("`{name}` is a setting, so it is read-only; declare memory as `{name}: int`", name=name)
        return Text("it has no `{name}`; declare memory as `{name}: int`", name=name)

    @classmethod
    def over(cls, other: "Struct") -> Self:
        """This class laid over the memory of `other`."""
        return cls(other._memory, other._at)


class Sequence(Struct):
    """A struct of whole numbers, on which `len`, `in`, `[]` and `for` work by its special methods.

    A loop goes through the items as they were when it began, so its body may change them.
    """

    def _before_loop(self) -> None:
        """Puts the items in their order, if they have none yet."""

    def __len__(self) -> int:
        raise NotImplementedError

    def __getitem__(self, place: int) -> int:
        raise NotImplementedError

    def __iter__(self) -> Iterator[int]:
        self._before_loop()
        return iter([self[place] for place in range(len(self))])

    def __repr__(self) -> str:
        return repr(list(self))


class Bits:
    """A value that is one word and never changes. A subclass gives it methods, and the special ones of a sequence."""

    def __init__(self, bits: int) -> None:
        self.bits = int(bits)

    if typing.TYPE_CHECKING:

        def __iter__(self) -> Iterator[int]: ...


#: The special methods that compiled code calls.
SPECIAL_METHODS = ("__len__", "__bool__", "__contains__", "__getitem__", "__eq__", "__or__", "__and__", "__sub__")


class Observation:
    """What one seat may see of a game, read-only. A subclass annotates `_state` and says what shows through.

    Names that start with an underscore, here and in a game's structs, are closed to players and house rules.
    """

    #: Lets the observation's own methods change the game, as a house rule's does.
    IS_WRITABLE: ClassVar[bool] = False
    #: Whether a recorder hears the decisions that are made from it.
    _IS_RECORDED: ClassVar[bool] = True

    def __init__(self, state: Any, seat: int) -> None:
        self._state = state
        self._seat = seat

    @property
    def _elapsed(self) -> int:
        """How many of the units that the game's length is counted in are over."""
        return 0

    @classmethod
    def _state_class(cls) -> type[Struct]:
        return typing.cast(type[Struct], typing.get_type_hints(cls)["_state"])


def link(owner: Struct, name: str, at: int, index: int = 0) -> None:
    """Says where in the memory a field that was declared `elsewhere` lies, or item `index` of such a row."""
    own = owner._at + owner.FIELDS[name].offset + index * WORD
    struct.pack_into("q", owner._memory, own, at - own)


def _item_kind(hint: Any) -> Any:
    while typing.get_origin(hint) is Row:
        (hint,) = typing.get_args(hint)
    return hint
