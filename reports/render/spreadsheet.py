"""A table as CSV, where a figure becomes three columns."""

import csv
import io
import math
import unicodedata

from evenhand.reports.document import Cell, DataTable, Number, in_language
from evenhand.sim.core.text import Language, Text
from evenhand.sweeps.results.quantity import Quantity

_FORMULA_STARTS = ("=", "+", "-", "@")


def to_csv(table: DataTable, lang: Language) -> str:
    table, ends = in_language(table, lang), [Text("low").say(lang), Text("high").say(lang)]
    measured = {at for row in table.rows for at, cell in enumerate(row) if isinstance(cell, Quantity)}
    header: list[str | float | None] = []
    for at, name in enumerate(table.columns):
        header += [name, *(f"{name} ({end})" for end in ends if at in measured)]
    rows = [[value for at, cell in enumerate(row) for value in _spread(cell, at in measured)] for row in table.rows]
    csv.writer(out := io.StringIO()).writerows([_written(value) for value in row] for row in [header, *rows])
    return out.getvalue()


def _spread(cell: Cell, is_measured: bool) -> list[str | float | None]:
    if isinstance(cell, Quantity):
        return [cell.value, cell.low, cell.high]
    value = cell.value if isinstance(cell, Number) else cell
    return [value, None, None] if is_measured else [value]


def _written(value: str | float | None) -> str:
    if isinstance(value, str):
        # A leading quote keeps a spreadsheet from taking text for a formula.
        start = unicodedata.normalize("NFKC", value).lstrip()
        return f"'{value}" if start.startswith(_FORMULA_STARTS) or value.startswith(("\t", "\r", "\n")) else value
    if value is None or not math.isfinite(value):
        return ""
    return str(value) if isinstance(value, int) else f"{value:.6g}"
