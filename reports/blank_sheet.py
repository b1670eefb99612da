"""The sheet that playtesters fill in, as CSV or as a workbook. `evenhand playtest` reads it back."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path

from evenhand.sim.core.errors import InputError
from evenhand.sim.core.text import Language, Text, joined, sentences
from evenhand.sweeps.playtest.words import DRAW, Vocabulary, seat_names
from evenhand.sweeps.results.writing import writing_to

from .document import Cell, DataTable, in_language
from .play import rules_line
from .render.spreadsheet import to_csv

#: The rows that are numbered in advance, and those in which a workbook offers its choices.
_NUMBERED_ROWS, _READY_ROWS = 30, 1000
_COLUMN_WIDTH, _LINE_HEIGHT = 18, 15
#: Excel takes no longer a list of choices.
_LONGEST_LIST = 255


def write_blank_sheet(path: Path, words: Vocabulary, lang: Language) -> None:
    if (suffix := path.suffix.lower()) not in (".csv", ".xlsx"):
        raise InputError(Text("{path}: a blank sheet is a .csv or an .xlsx file. Name one.", path=path))
    content = blank_sheet_content(suffix, words, lang)
    with writing_to(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            file = path.open("xb")
        except FileExistsError:
            problem = Text("{path} exists already, and may hold results. Name a new file.", path=path)
            raise InputError(problem) from None
        with file:
            file.write(content)


def blank_sheet_content(suffix: str, words: Vocabulary, lang: Language) -> bytes:
    """The bytes of a `.csv` or an `.xlsx` file."""
    lines, columns = in_language(_instructions(words), lang), _columns(words)
    said = {heading.say(lang): in_language(choices, lang) for heading, choices in columns.items()}
    return _as_csv(lines, list(said), lang) if suffix == ".csv" else _as_workbook(lines, said)


def _winners(words: Vocabulary) -> list[Text]:
    return [*seat_names(words.seats), DRAW]


def _endings(words: Vocabulary) -> list[Text]:
    """None where there is nothing to choose between."""
    endings = [Text.verbatim(name, how.zh) for name, how in words.possible_endings.items()]
    return endings if len(endings) > 1 else []


def _columns(words: Vocabulary) -> dict[Text, list[Text]]:
    """Each heading, with the words that may stand below it."""
    columns: dict[Text, list[Text]] = {
        Text.in_context("on a sheet of results", "game"): [],
        Text.in_context("on a sheet of results", "winner"): _winners(words),
        Text.in_context("on a sheet of results", "length ({unit}s)", unit=words.unit): [],
    }
    if endings := _endings(words):
        columns[Text.in_context("on a sheet of results", "ending")] = endings
    columns[Text.in_context("on a sheet of results", "minutes")] = []
    columns[Text.in_context("on a sheet of results", "notes")] = []
    return columns


def _instructions(words: Vocabulary) -> list[Text]:
    game = words.match.game
    winner = Text(
        "Under winner, write the winner's place in the order of play at the start, and not a name: {choices}.",
        choices=joined(Text(", "), _winners(words)),
    )
    if words.seats > 2:
        shared = Text("For a team, write any one of its seats. Join the seats that share a win with +.")
        winner = sentences(winner, shared)
    lines = [
        Text("Playtest: {title}", title=game.title),
        rules_line(game, words.match.rules),
        Text("Fill in a row for every finished game, the dull ones too. Add rows as you need them."),
        winner,
        Text("Under length, write how many {unit}s the whole game had.", unit=words.unit),
    ]
    if endings := _endings(words):
        choices = joined(Text(", "), endings)
        lines.append(Text("Under ending, write for every game or for none: {choices}.", choices=choices))
    return [*lines, Text("Under minutes, write how long the game took, as in 12.5. You may leave it empty.")]


def _as_csv(lines: Sequence[str], headings: Sequence[str], lang: Language) -> bytes:
    rows: list[Sequence[Cell]] = [*([line] for line in lines[1:]), [], headings]
    rows += [[number, *[None] * (len(headings) - 1)] for number in range(1, _NUMBERED_ROWS + 1)]
    # Without the byte-order mark, Excel garbles Chinese.
    return to_csv(DataTable("blank", [lines[0]], rows), lang).encode("utf-8-sig", "backslashreplace")


def _as_workbook(lines: Sequence[str], columns: Mapping[str, Sequence[str]]) -> bytes:
    from xlsxwriter import Workbook

    # A user's title or ending stays text, whatever it starts with.
    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with Workbook(content := io.BytesIO(), options) as workbook:
        sheet, top, last = workbook.add_worksheet(), len(lines) + 1, len(columns) - 1
        sheet.set_column(0, last, _COLUMN_WIDTH)
        sheet.fit_to_pages(1, 0)
        for row, line in enumerate(lines):
            style = workbook.add_format({"bold": row == 0, "text_wrap": True, "valign": "top"})
            sheet.merge_range(row, 0, row, last, line, style)
            # Merged cells do not grow with their text.
            sheet.set_row(row, _LINE_HEIGHT * (1 + len(line.encode()) // (_COLUMN_WIDTH * len(columns))))
        sheet.write_row(top, 0, list(columns), workbook.add_format({"bold": True, "border": 1, "bg_color": "#E8E8E8"}))
        boxed = workbook.add_format({"border": 1, "align": "left"})
        for number in range(1, _NUMBERED_ROWS + 1):
            sheet.write_row(top + number, 0, [number, *[None] * last], boxed)
        for at, choices in enumerate(columns.values()):
            if choices and len(",".join(choices)) <= _LONGEST_LIST:
                offer = {"validate": "list", "source": list(choices), "show_error": False}
                sheet.data_validation(top + 1, at, top + _READY_ROWS, at, offer)
    return content.getvalue()
