"""Tables and figures for a terminal. Cells are plain text: nothing in them is read as markup."""

import io
import json
import math
import shutil
import sys
from collections.abc import Collection, Iterable, Sequence

from evenhand.sim.core.text import Language, Text
from evenhand.sweeps.stats.intervals import Estimate

#: Piped output is wrapped no narrower than this, so that a row stays on one line for grep.
_UNWRAPPED = 10_000
_MOST_DECIMALS = 6
_INTERVAL = Text("{low} to {high}")


def table(headings: Sequence[str], rows: Iterable[Sequence[str]], *, right: Collection[int] = ()) -> str:
    """Columns numbered in `right` are aligned right. Only the last column wraps, while it has room to."""
    from rich.cells import cell_len
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text as Cell

    body = [list(row) for row in rows]
    widths = [max(cell_len(row[column]) for row in (headings, *body)) for column in range(len(headings))]
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else _UNWRAPPED
    is_cramped = sum(widths[:-1]) + 2 * len(widths) + min(widths[-1], 24) > width
    grid = Table(box=None, pad_edge=False)
    for column, heading in enumerate(headings):
        is_fixed = column == 0 or (not is_cramped and column < len(headings) - 1)
        grid.add_column(
            Cell(heading), justify="right" if column in right else "left", no_wrap=is_fixed, overflow="fold"
        )
    for row in [["-" * cell_len(heading) for heading in headings], *body]:
        grid.add_row(*map(Cell, row))
    Console(file=(drawn := io.StringIO()), width=width, color_system=None, force_jupyter=False).print(grid)
    return "\n".join(line.rstrip() for line in drawn.getvalue().splitlines())


def figures(estimate: Estimate, *, is_share: bool, lang: Language = "en") -> tuple[str, str]:
    """A value and its interval, with as many decimals as the interval earns."""
    if math.isnan(estimate.value):
        return "-", ""
    scale, unit = (100, "%") if is_share else (1, "")
    width = estimate.half_width * scale
    decimals = min(max(-math.floor(math.log10(width)), 1), _MOST_DECIMALS) if 0 < width < math.inf else 1
    step = 10**decimals
    # Bounds are rounded outward, so that the printed interval still covers.
    low, high = (
        f"{outward(round(bound * scale * step, 6)) / step:,.{decimals}f}{unit}" if math.isfinite(bound) else "?"
        for outward, bound in ((math.floor, estimate.low), (math.ceil, estimate.high))
    )
    return f"{estimate.value * scale:z,.{decimals}f}{unit}", _INTERVAL.say(lang, low=low, high=high)


def print_json(data: object) -> None:
    is_unicode = (sys.stdout.encoding or "").lower().replace("-", "") == "utf8"
    print(json.dumps(data, indent=2, ensure_ascii=not is_unicode, allow_nan=False))


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"Note: {note}", file=sys.stderr)
