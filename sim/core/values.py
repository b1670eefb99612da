"""Single values, as people type them."""

import math
import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal

from .errors import InputError, did_you_mean
from .text import LANGUAGES, Language, Text, sentences

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?", re.ASCII)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,_ '’]\d{3})+(\.\d+)?", re.ASCII)
_MULTIPLES = {"万": 10**4, "亿": 10**8}
_INVISIBLE = re.compile("[\u200b-\u200f\u2060\ufeff]")
MAX_DIGITS = 40
MAX_TEXT = 1000
_YES = ("true", "yes", "on", "1", "是", "开")
_NO = ("false", "no", "off", "0", "否", "关")
_QUOTES = "\"'“”‘’"


def normalise(text: str) -> str:
    """`text` with full-width characters made ASCII, and without spaces or quotes around it."""
    return _INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).strip().strip(_QUOTES).strip()


def normalise_key(text: str) -> str:
    """A key or a name, whatever its letter case and whether it has hyphens, spaces or underscores."""
    return re.sub(r"[-‐–—−\s]+", "_", normalise(text).lower())


def is_percentage(value: object) -> bool:
    return isinstance(value, str) and normalise(value).endswith("%")


def read_number(value: object) -> Decimal:
    """Reads 12, "1e6", "1,000,000", "100万" and "55%" (as 55: ask `is_percentage` what it means)."""
    text = re.sub("[−–]", "-", normalise(format_value(value)).lower().removesuffix("%").strip()).replace("。", ".")
    multiple = _MULTIPLES.get(text[-1:], 1)
    text = text[:-1].strip() if multiple > 1 else text
    if _GROUPED.fullmatch(text):
        text = re.sub("[,_ '’]", "", text)
    if not _NUMBER.fullmatch(text):
        problem = Text("`{value}` is not a number.", value=format_value(value))
        if re.fullmatch(r"[+-]?[\d.]+,\d+", text):
            problem = sentences(problem, Text("Write decimals with a point, as in 0.5."))
        raise InputError(problem)
    if len(text) > MAX_DIGITS or Decimal(text).adjusted() > MAX_DIGITS:
        raise InputError(
            Text("`{value}` has over {most} digits. Use a shorter number.", value=text[:MAX_DIGITS], most=MAX_DIGITS)
        )
    return Decimal(text) * multiple


def read_whole(value: object) -> int:
    number = read_number(value)
    if isinstance(value, str) and re.fullmatch(r"[1-9]\d{0,2}\.000", normalise(value)):
        problem = Text(
            "`{value}` could mean {number:.0f} or {thousands:.0f}. Write one of those.",
            value=value,
            number=number,
            thousands=number * 1000,
        )
        raise InputError(problem)
    if number != number.to_integral_value():
        raise InputError(Text("`{value}` is not a whole number.", value=format_value(value)))
    return int(number)


def read_count(value: object, low: float = 1, high: float = 10**12) -> int:
    """A whole number of things, such as games or trials."""
    if is_percentage(value):
        raise InputError(Text("`{value}` is a percentage, and this is a count. Write a whole number.", value=value))
    if not low <= (count := read_whole(value)) <= high:
        problem = Text(
            "{value} is out of range. Use a whole number from {low:,} to {high:,}.",
            value=format_value(value),
            low=low,
            high=high,
        )
        raise InputError(problem)
    return count


def read_argument(name: str, value: object, low: int, high: int) -> int | None:
    """A count that a function was given as `name`, if it was given at all."""
    with about(name):
        return None if value is None else read_count(value, low, high)


def read_share(value: object, low: float = 0.0) -> float:
    """A rate from `low` to 1, written 0.55 or "55%". A bare 55 could be a slip for either, and is refused."""
    number = read_number(value)
    if is_percentage(value):
        number /= 100
    elif 1 < abs(number) <= 100 and number >= 100 * low:
        problem = Text(
            '`{value}` is ambiguous for a rate. Write "{value}%" or {share}.',
            value=value,
            share=(number / 100).normalize(),
        )
        raise InputError(problem)
    if not low <= number <= 1:
        problem = Text(
            '{value} is out of range. Use a rate from {low:g} to 1, such as 0.55 or "55%".',
            value=format_value(value),
            low=low,
        )
        raise InputError(problem)
    return float(number)


def read_amount(value: object, low: float = -math.inf, high: float = math.inf) -> float:
    """A plain quantity, such as a length in tricks."""
    if is_percentage(value):
        raise InputError(Text("`{value}` is a percentage, and this is not a rate. Write a plain number.", value=value))
    if not low <= (amount := float(read_number(value))) <= high:
        problem = Text(
            "{value:g} is out of range. Use a number from {low} to {high:,}.", value=amount, low=low, high=high
        )
        raise InputError(problem)
    return amount


def read_text(value: object) -> str:
    """A title or a name, letter for letter."""
    if isinstance(value, list | dict):
        raise InputError(Text('this should be one piece of text, in quotes: "like this".'))
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    if len(text := format_value(value).strip()) > MAX_TEXT:
        problem = Text("this text has {length:,} characters. Keep it to {most:,}.", length=len(text), most=MAX_TEXT)
        raise InputError(problem)
    return text


def read_texts(value: object) -> list[str]:
    """A list of names. One on its own needs no brackets."""
    return [read_text(member) for member in (value if isinstance(value, list | tuple) else [value])]


def read_flag(value: object) -> bool:
    word = normalise_key(format_value(value))
    if word not in _YES + _NO:
        raise InputError(Text("`{value}` is not true or false.", value=format_value(value)))
    return word in _YES


def read_language(lang: object) -> Language:
    for known in LANGUAGES:
        if known == normalise_key(str(lang or "en")):
            return known
    problem = Text(
        "`lang`: `{lang}` is not a language of Evenhand's. {hint}", lang=lang, hint=did_you_mean(str(lang), LANGUAGES)
    )
    raise InputError(problem)


@contextmanager
def about(key: str) -> Iterator[None]:
    """Names `key` in any InputError raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(Text("`{key}`: {error}", key=key, error=error)) from None


def format_value(value: object) -> str:
    """A value as it is written on the command line."""
    if isinstance(value, int) and value.bit_length() > 1000:
        raise InputError(Text("this number has over {most} digits. Use a shorter one.", most=MAX_DIGITS))
    return str(value).lower() if isinstance(value, bool) else str(value)
