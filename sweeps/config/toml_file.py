"""Reading the TOML files that users write: studies, rule files, gates and scripts."""

import re
import tomllib
import warnings
from collections.abc import Callable, Iterator, Mapping, Sized
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from evenhand.sim.core.errors import InputError, did_you_mean
from evenhand.sim.core.game import Game
from evenhand.sim.core.parameters import Value, spread_seats
from evenhand.sim.core.text import Language, Text, Worded, as_text, joined, sentences
from evenhand.sim.core.values import normalise_key

from .toml_repair import Place, TypingError, repair

T = TypeVar("T")
D = TypeVar("D")
MAX_BYTES = 1_000_000
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb18030", "cp1252"]
#: Everyday Chinese in GBK that is also valid UTF-8. Nothing else overrules UTF-8: the library finds `A→B` messy.
_GBK_PASSING_FOR_UTF_8 = re.compile(rb"(?:[\x00-\x7f]|[\xc4-\xdf][\xa1-\xbf])*+")
#: Text copied from a chat or a manual may bring its code fence along.
_FENCED = re.compile(r"\A(\s*+)```\w*+ *+(\n.*\n)```\s*\Z", re.DOTALL)
#: TOML cannot hold both `chips` and an unquoted `chips.1`.
_UNQUOTED_SEAT_KEY = re.compile(r"^ *((\w+)\.[0-9]) *=", re.MULTILINE)


class PlacedError(InputError):
    """Already names its file and key."""

    #: The keys that lead to the mistake, and what is wrong there, for a form to show beside the right control.
    place: Place = ()
    problem: Worded | None = None


@dataclass(frozen=True)
class _WithoutKey:
    """A problem that may begin by naming its key, which the place names already."""

    problem: Worded
    key: str

    def say(self, lang: Language, /) -> str:
        return self.problem.say(lang).removeprefix(f"`{self.key}`: ").removeprefix(f"`{self.key}`：")


@dataclass(frozen=True)
class TomlTable:
    """One table of a user's file. Keys match in any letter case, and errors name the file, the line and the key."""

    #: As typed, in the file's order.
    entries: Mapping[str, Any]
    #: None for flags and Python arguments, whose errors need no place.
    file: Path | None
    place: Place = ()
    lines: Mapping[Place, int] = field(default_factory=dict, repr=False)

    @classmethod
    def of_arguments(cls, **arguments: object) -> "TomlTable":
        """A function's arguments, without those that are None or empty."""
        empty = [key for key, value in arguments.items() if isinstance(value, Sized | None) and not value]
        return cls({key: value for key, value in arguments.items() if key not in empty}, None)

    @property
    def folder(self) -> Path:
        """Where its relative paths start."""
        return self.file.parent if self.file else Path()

    def __contains__(self, key: str) -> bool:
        return self._typed(key) is not None

    def allow(self, *keys: str) -> "TomlTable":
        """Refuses any other key."""
        for typed in self.entries:
            if normalise_key(typed) not in keys:
                problem = Text("this key is not known here. {hint}", hint=did_you_mean(normalise_key(typed), keys))
                raise self.error(problem, typed)
        return self

    def get(self, key: str, read: Callable[[Any], T], default: D) -> T | D:
        return self.need(key, read) if key in self else default

    def need(self, key: str, read: Callable[[Any], T], example: str = "...") -> T:
        if (typed := self._typed(key)) is None:
            raise self.missing(key, example)
        with self.at(typed):
            return read(self.entries[typed])

    def missing(self, key: str, example: str) -> InputError:
        return self.error(Text("`{key}` is missing. Add `{key} = {example}`.", key=key, example=example))

    def below(self, key: str | int, entries: Mapping[str, Any] | None = None) -> "TomlTable":
        """A table of `entries` whose errors point at `key`, or at that position in a list."""
        typed = key if isinstance(key, int) or key in self.entries else self._typed(key) or key
        return replace(self, entries=entries or {}, place=(*self.place, typed))

    def section(self, key: str) -> "TomlTable":
        """The table under `key`, which is empty if there is none."""
        if not isinstance(entries := self.entries.get(self._typed(key) or key, {}), Mapping):
            raise self.error(
                Text("this should be a table. Write `{key} = {{ key = value }}`, or a `[{key}]` heading.", key=key), key
            )
        return self.below(key, entries)

    def sections(self, key: str) -> list["TomlTable"]:
        """The tables under `[[key]]` headings. A lone `[key]` counts as one."""
        if isinstance(tables := self.entries.get(self._typed(key) or key, []), Mapping):
            return [self.section(key)]
        if not isinstance(tables, list) or not all(isinstance(table, Mapping) for table in tables):
            problem = Text("this should be a list of tables. Put a `[[{key}]]` heading above each.", key=key)
            raise self.error(problem, key)
        return [self.below(key).below(number, table) for number, table in enumerate(tables)]

    def as_rules(self, game: Game) -> dict[str, Value]:
        """Each entry as a rule of `game`, under its proper key."""
        table = self.with_seats_spread()
        for key, value in table.entries.items():
            with table.at(key):
                game.read_rules({key: value})
        with table.at():
            return game.read_rules(table.entries)

    def with_seats_spread(self) -> "TomlTable":
        """With an unquoted `chips.1` as the one key that it stands for, on its own line."""
        with self.at():
            entries = spread_seats(self.entries)
        depth, lines = len(self.place), dict(self.lines)
        for place, line in self.lines.items():
            if place[:depth] == self.place and (key := ".".join(map(str, place[depth : depth + 2]))) in entries:
                lines.setdefault((*self.place, key, *place[depth + 2 :]), line)
        return replace(self, entries=entries, lines=lines)

    @contextmanager
    def at(self, key: str | None = None) -> Iterator[None]:
        """Adds this place to any InputError raised inside."""
        try:
            yield
        except PlacedError:
            raise
        except InputError as error:
            if self.file is None:
                raise
            raise self.error(error, key) from None

    def error(self, problem: str | Worded, key: str | None = None) -> InputError:
        """`problem`, placed at this table or at one of its keys."""
        said = as_text(problem) if isinstance(problem, str) else problem
        if self.file is None:
            return PlacedError(joined("", [said]))
        place = self.place
        if key is not None:
            place, said = self.below(key).place, _WithoutKey(said, normalise_key(key))
        bare = said
        if name := "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in place):
            said = Text("`{key}`: {error}", key=name.removeprefix("."), error=said)
        line = next(filter(None, (self.lines.get(place[:length]) for length in range(len(place), 0, -1))), None)
        error = PlacedError(placed(said, self.file, line))
        error.place, error.problem = place, bare
        return error

    def _typed(self, key: str) -> str | None:
        if key in self.entries and key != normalise_key(key):
            return key
        found = [typed for typed in self.entries if normalise_key(typed) == normalise_key(key)]
        if len(found) > 1:
            problem = Text("this is set twice, the other time as `{other}`. Keep one.", other=found[0])
            raise self.error(problem, found[1])
        return found[0] if found else None


def placed(problem: Worded, file: str | Path, line: int | None) -> Text:
    if line is None:
        return Text("{file}: {problem}", file=file, problem=problem)
    return Text("{file}, line {line}: {problem}", file=file, line=line, problem=problem)


def open_toml(path: Path) -> TomlTable:
    """The top table of the file."""
    text = _FENCED.sub(r"\1\2", read_file(path))
    try:
        strict, lines = repair(text)
        return TomlTable(tomllib.loads(strict), path, (), lines)
    except TypingError as error:
        raise PlacedError(placed(error, path, error.line)) from None
    except tomllib.TOMLDecodeError as error:
        found = re.search(r"at line (\d+)", str(error))
        line = int(found[1]) if found else strict.count("\n") + 1
        typed = text.split("\n")[line - 1].strip()[:60]
        problem = Text(
            "`{typed}` repeats a key or a heading that is already set. Keep one; "
            "a heading that may repeat has double brackets, as in `[[targets]]`.",
            typed=typed,
        )
        if seat_key := _UNQUOTED_SEAT_KEY.search(text):
            fix = Text(
                'Beside `{rule}` itself, put a rule for one seat in quotes: `"{key}"`.',
                rule=seat_key[2],
                key=seat_key[1],
            )
            problem = sentences(problem, fix) if typed.startswith(seat_key[2]) else problem
        raise PlacedError(placed(problem, path, line)) from None


def read_file(path: Path, limit: int = MAX_BYTES) -> str:
    """The text of a file from any common editor, with plain line ends."""
    from charset_normalizer import from_bytes

    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        problem = Text("{path}: cannot read this file ({reason}). Check the path.", path=path, reason=reason)
        raise InputError(problem) from None
    if len(content) > limit:
        problem = Text(
            "{path}: this file is over the limit of {limit:,} bytes. Check that it is the right one.",
            path=path,
            limit=limit,
        )
        raise PlacedError(problem)
    # TOML is full of punctuation and English keys, which mislead the usual threshold and any guess at the language.
    readings = from_bytes(
        content, cp_isolation=_ENCODINGS, threshold=1.0, language_threshold=1.1, preemptive_behaviour=False
    )
    if (decoded := readings.best()) is None:
        raise PlacedError(
            Text("{path}: this is not a text file in a known encoding. Save it as plain text in UTF-8.", path=path)
        )
    utf_8 = next((reading for reading in readings if reading.encoding == "utf_8"), decoded)
    if not _GBK_PASSING_FOR_UTF_8.fullmatch(content):
        decoded = utf_8
    elif utf_8 is not decoded:
        doubt = Text(
            "{path} could be in UTF-8 or in {encoding}, and was read as {encoding}. "
            "If its text looks wrong, save it as UTF-8 with a byte-order mark (BOM)."
        )
        warnings.warn(doubt.filled(path=path, encoding=decoded.encoding), UnicodeWarning, stacklevel=1)
    return re.sub(r"\r+\n|\r", "\n", str(decoded)).removesuffix("\x1a")
