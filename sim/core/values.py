"""Single values, as people type them."""

import re
import unicodedata
from decimal import Decimal

from .errors import InputError, did_you_mean
from .text import LANGUAGES, Language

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
        hint = " Write decimals with a point, as in 0.5." if re.fullmatch(r"[+-]?[\d.]+,\d+", text) else ""
        raise InputError(f"`{format_value(value)}` is not a number.{hint}")
    if len(text) > MAX_DIGITS or Decimal(text).adjusted() > MAX_DIGITS:
        raise InputError(f"`{text[:MAX_DIGITS]}` has over {MAX_DIGITS} digits. Use a shorter number.")
    return Decimal(text) * multiple


def read_whole(value: object) -> int:
    number = read_number(value)
    if isinstance(value, str) and re.fullmatch(r"[1-9]\d{0,2}\.000", normalise(value)):
        raise InputError(f"`{value}` could mean {number:.0f} or {number * 1000:.0f}. Write one of those.")
    if number != number.to_integral_value():
        raise InputError(f"`{format_value(value)}` is not a whole number.")
    return int(number)


def read_count(value: object, low: int = 1, high: int = 10**12) -> int:
    """A whole number of things, such as games or trials."""
    if is_percentage(value):
        raise InputError(f"`{value}` is a percentage, and this is a count. Write a whole number.")
    if not low <= (count := read_whole(value)) <= high:
        raise InputError(f"{format_value(value)} is out of range. Use a whole number from {low:,} to {high:,}.")
    return count


def read_share(value: object, low: float = 0.0) -> float:
    """A rate from `low` to 1, written 0.55 or "55%". A bare 55 could be a slip for either, and is refused."""
    number = read_number(value)
    if is_percentage(value):
        number /= 100
    elif 1 < abs(number) <= 100 and number >= 100 * low:
        raise InputError(f'`{value}` is ambiguous for a rate. Write "{value}%" or {(number / 100).normalize()}.')
    if not low <= number <= 1:
        raise InputError(f'{format_value(value)} is out of range. Use a rate from {low:g} to 1, such as 0.55 or "55%".')
    return float(number)


def read_amount(value: object) -> float:
    """A plain quantity, such as a length in tricks."""
    if is_percentage(value):
        raise InputError(f"`{value}` is a percentage, and this is not a rate. Write a plain number.")
    return float(read_number(value))


def read_text(value: object) -> str:
    """A title or a name, letter for letter."""
    if isinstance(value, list | dict):
        raise InputError('this should be one piece of text, in quotes: "like this".')
    if len(text := format_value(value).strip()) > MAX_TEXT:
        raise InputError(f"this text has {len(text):,} characters. Keep it to {MAX_TEXT:,}.")
    return text


def read_texts(value: object) -> list[str]:
    """A list of names. One on its own needs no brackets."""
    return [read_text(member) for member in (value if isinstance(value, list | tuple) else [value])]


def read_flag(value: object) -> bool:
    word = normalise_key(format_value(value))
    if word not in _YES + _NO:
        raise InputError(f"`{format_value(value)}` is not true or false.")
    return word in _YES


def read_language(lang: str | None) -> Language:
    for known in LANGUAGES:
        if known == normalise_key(lang or "en"):
            return known
    raise InputError(f"`lang`: `{lang}` is not a language of Evenhand's. {did_you_mean(str(lang), LANGUAGES)}")


def format_value(value: object) -> str:
    """A value as it is written on the command line."""
    if isinstance(value, int) and value.bit_length() > 1000:
        raise InputError(f"this number has over {MAX_DIGITS} digits. Use a shorter one.")
    return str(value).lower() if isinstance(value, bool) else str(value)
