"""Single values, as people type them."""

import re
import unicodedata
from decimal import Decimal

from .errors import InputError

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?", re.ASCII)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,_ ]\d{3})+(\.\d+)?", re.ASCII)
_YES = ("true", "yes", "on", "1", "是", "开")
_NO = ("false", "no", "off", "0", "否", "关")
_QUOTES = "\"'“”‘’"


def plain(text: str) -> str:
    """`text` with full-width characters made ASCII, and without spaces or quotes around it."""
    return unicodedata.normalize("NFKC", text).strip().strip(_QUOTES).strip()


def plain_key(text: str) -> str:
    """A key or a name, whatever its letter case and whether it has hyphens, spaces or underscores."""
    return re.sub(r"[-\s]+", "_", plain(text).lower())


def is_percentage(value: object) -> bool:
    return isinstance(value, str) and plain(value).endswith("%")


def read_number(value: object) -> Decimal:
    """Reads 12, "1e6", "1,000,000" and "55%" (as 55: ask `is_percentage` what it means)."""
    text = plain(str(value)).lower().removesuffix("%").strip().replace("−", "-")
    if _GROUPED.fullmatch(text):
        text = re.sub("[,_ ]", "", text)
    if isinstance(value, bool) or not _NUMBER.fullmatch(text):
        hint = " Write decimals with a point, as in 0.5." if re.fullmatch(r"\d+,\d+", text) else ""
        raise InputError(f"`{shown(value)}` is not a number.{hint}")
    return Decimal(text)


def read_whole(value: object) -> int:
    number = read_number(value)
    if number != number.to_integral_value():
        raise InputError(f"`{shown(value)}` is not a whole number.")
    return int(number)


def read_flag(value: object) -> bool:
    word = plain_key(str(value))
    if word not in _YES + _NO:
        raise InputError(f"`{shown(value)}` is not true or false.")
    return word in _YES


def shown(value: object) -> str:
    """A value as it is written on the command line."""
    return str(value).lower() if isinstance(value, bool) else str(value)
