"""Reading the keys of a study, so that every error names the file, the key and the fix."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from ..sim.errors import InputError, did_you_mean
from ..sim.text import Text
from ..sim.values import is_percentage, plain_key, read_number, read_whole, shown

#: Beyond any metric, and far inside what a float holds.
LARGEST = 1e12


@contextmanager
def at(place: str) -> Iterator[None]:
    """Puts `place` in front of any input error raised inside."""
    try:
        yield
    except InputError as error:
        message = str(error)
        raise type(error)(message if message.startswith(f"{place}: ") else f"{place}: {message}") from None


def table(value: object) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise InputError(f"`{shown(value)}` is not a table. Write `key = value` lines under a [heading], or in braces.")
    return {str(key): item for key, item in value.items()}


def keyed(value: object, known: Sequence[str], noun: str) -> dict[str, Any]:
    """A table whose keys are all among `known`, however they were typed."""
    found: dict[str, Any] = {}
    for typed, item in table(value).items():
        if (key := plain_key(typed)) not in known:
            raise InputError(f"`{typed}` is not a key of {noun}. {did_you_mean(key, known)}")
        if key in found:
            raise InputError(f"`{key}` is set twice, the second time as `{typed}`. Keep one.")
        found[key] = item
    return found


def words(value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise InputError(f"`{shown(value)}` is not text. Write some words in quotes.")
    return value.strip()


def word_list(value: object) -> tuple[str, ...]:
    """A list of names; a lone name stands for a list of one."""
    return tuple(map(words, value if isinstance(value, list | tuple) else [value]))


def both_languages(keys: Mapping[str, Any], key: str) -> Text | None:
    """`key` and `key_zh`. Either stands in for the other."""
    given = []
    for name in (key, f"{key}_zh"):
        with at(f"`{name}`"):
            given += [words(keys[name])] if name in keys else []
    return Text(given[0], given[-1]) if given else None


def whole(keys: Mapping[str, Any], key: str, low: int, high: int) -> int | None:
    if key not in keys:
        return None
    with at(f"`{key}`"):
        if is_percentage(keys[key]) or not low <= (number := read_whole(keys[key])) <= high:
            raise InputError(f"{shown(keys[key])} is out of range. Use a whole number from {low:,} to {high:,}.")
        return number


def positive(keys: Mapping[str, Any], key: str, low: float, high: float) -> float | None:
    if key not in keys:
        return None
    with at(f"`{key}`"):
        if is_percentage(keys[key]) or not low <= (number := float(read_number(keys[key]))) <= high:
            raise InputError(f"{shown(keys[key])} is out of range. Use a number from {low:g} to {high:,.0f}.")
        return number


def amount(value: object, *, low: float = -LARGEST, high: float = LARGEST, is_share: bool) -> float:
    """A metric's value. A share is written 0.55 or "55%"; a bare 55 could be a slip for either, so it is refused."""
    exact = read_number(value)
    if is_percentage(value) and not is_share:
        raise InputError(f"`{shown(value)}` is a percentage, and this metric is not a share. Write a plain number.")
    number = float(exact / 100 if is_percentage(value) else exact)
    if is_share and not is_percentage(value) and 1 < abs(number) <= 100:
        raise InputError(f'a share runs from 0 to 1. If {exact} means {exact}%, write {number / 100:g} or "{exact}%".')
    if not low <= number <= high:
        raise InputError(f"{shown(value)} is out of range. Use a value from {low:g} to {high:g}.")
    return number


def read_precision(value: object) -> float:
    """A half-width for scores, as the study key and the flag give it."""
    with at("`precision`"):
        return amount(value, low=1e-5, high=0.5, is_share=True)
