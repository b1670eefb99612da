"""Structs: classes whose annotated fields lie at fixed offsets in one block of memory.

Compiled code and plain Python read the same block through the same class, so a rule's source runs in both.
"""

import inspect
import math
import struct
import typing
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import Any, ClassVar, Generic, Self, TypeVar

T = TypeVar("T")
WORD = 8


class Codes(IntEnum):
    """Named constants. Compiled code sees them as plain integers."""

    @property
    def key(self) -> str:
        return self.name.lower()


@dataclass(frozen=True, kw_only=True)
class Spec:
    """What a field's annotation cannot say."""

    shape: tuple[int, ...] = ()
    #: One byte per integer, for -128..127. Reading widens it.
    small: bool = False
    #: Names for the items of a row.
    labels: type[Codes] | None = None
    #: The linker may fix this field's value, and so compile away what it switches off.
    is_switch: bool = False
    #: A plug-in keeps this field between games; all its other fields start each game at zero.
    kept: bool = False
    read_only: bool = False

    def kind(self) -> type | None:
        """The field's type, where the spec implies one and no annotation is needed."""
        return None


def row(*sizes: int | type[Codes], small: bool = False) -> Any:
    """Declares a `Row` field: `hand: Row[int] = row(13)`, `grid: Row[Row[int]] = row(9, 10)`."""
    labels = sizes[0] if isinstance(sizes[0], type) else None
    shape = tuple(size if isinstance(size, int) else max(size) + 1 for size in sizes)
    return Spec(shape=shape, small=small, labels=labels)


def byte() -> Any:
    """Declares an integer field that is stored in one byte."""
    return Spec(small=True)


def switch() -> Any:
    """Declares a field that is constant during a run and that the linker may fix."""
    return Spec(is_switch=True)


@dataclass(frozen=True)
class Field:
    name: str
    #: `int`, `bool`, `float` or a Struct class; of the items, for a row.
    kind: type
    spec: Spec
    #: The class that declared it.
    owner: str
    offset: int = 0

    @property
    def tag(self) -> str:
        return f"{self.owner}.{self.name}"

    @cached_property
    def item_size(self) -> int:
        if issubclass(self.kind, Struct):
            return self.kind.SIZE
        return 1 if self.kind is bool or self.spec.small else WORD

    @property
    def size(self) -> int:
        return self.item_size * math.prod(self.spec.shape)

    def read(self, memory: memoryview, at: int, shape: tuple[int, ...]) -> Any:
        if shape:
            return Row(self, memory, at, shape)
        return struct.unpack_from(self._format, memory, at)[0] if self._format else self.kind(memory, at)

    def write(self, memory: memoryview, at: int, value: Any) -> None:
        struct.pack_into(self._format, memory, at, value)

    @cached_property
    def _format(self) -> str:
        """Empty for a struct."""
        if issubclass(self.kind, Struct):
            return ""
        return "?" if self.kind is bool else "d" if self.kind is float else "b" if self.spec.small else "q"

    def __get__(self, instance: "Struct | None", owner: type) -> Any:
        if instance is None:
            return self
        return self.read(instance._memory, instance._at + self.offset, self.spec.shape)

    def __set__(self, instance: "Struct", value: Any) -> None:
        self.write(instance._memory, instance._at + self.offset, value)


class Row(Generic[T]):
    """A fixed-size array inside a struct. Indices run from 0; a negative one is an error."""

    def __init__(self, field: Field, memory: memoryview, at: int, shape: tuple[int, ...]) -> None:
        self._field, self._memory, self._at, self._shape = field, memory, at, shape

    def _address(self, index: int) -> int:
        if not 0 <= index < len(self):
            raise IndexError(f"index {index} is outside `{self._field.name}`")
        return self._at + index * self._field.item_size * math.prod(self._shape[1:])

    def __len__(self) -> int:
        return self._shape[0]

    def __getitem__(self, index: int) -> T:
        return typing.cast(T, self._field.read(self._memory, self._address(index), self._shape[1:]))

    def __setitem__(self, index: int, value: T) -> None:
        self._field.write(self._memory, self._address(index), value)

    def __iter__(self) -> Iterator[T]:
        return (self[index] for index in range(len(self)))

    def __repr__(self) -> str:
        return repr(list(self))

    def first(self, count: int) -> "Row[T]":
        """The same row, cut to its first `count` items."""
        return Row(self._field, self._memory, self._at, (count, *self._shape[1:]))


class Struct:
    """Fields are `int`, `bool`, `float`, other structs, and rows of these. Methods and properties compile too.

    A subclass appends its fields, so it can be passed wherever its parent is read.
    """

    FIELDS: ClassVar[dict[str, Field]] = {}
    SIZE: ClassVar[int] = 0

    def __init__(self, memory: memoryview | None = None, at: int = 0) -> None:
        self._memory = memoryview(bytearray(self.SIZE)) if memory is None else memory
        self._at = at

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
                raise TypeError(f"`{cls.__name__}.{name}` must be an int, a bool, a float or a row of them")
            fields[name] = Field(name, kind, spec, fields[name].owner if name in fields else cls.__name__)
        return fields

    @classmethod
    def _arrange(cls, fields: dict[str, Field]) -> list[Field]:
        return list(fields.values())

    @classmethod
    def over(cls, other: "Struct") -> Self:
        """This class laid over the memory of `other`."""
        return cls(other._memory, other._at)


class Observation:
    """One seat's read-only window on a game. A subclass annotates `_state` and says what shows through.

    Compiled code outside `evenhand.sim` cannot read a name that starts with an underscore.
    """

    #: Lets the window's own methods change the game, as a house rule's does.
    IS_WRITABLE: ClassVar[bool] = False

    def __init__(self, state: Any, seat: int) -> None:
        self._state = state
        self._seat = seat

    @classmethod
    def _state_class(cls) -> type[Struct]:
        return typing.cast(type[Struct], typing.get_type_hints(cls)["_state"])


def _item_kind(hint: Any) -> Any:
    while typing.get_origin(hint) is Row:
        (hint,) = typing.get_args(hint)
    return hint


def _round_up(size: int, multiple: int) -> int:
    return -(-size // multiple) * multiple
