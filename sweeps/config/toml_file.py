"""Reading the TOML files that users write: studies, rule files, gates and scripts."""

import codecs
import difflib
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from evenhand.sim.core.errors import InputError, did_you_mean
from evenhand.sim.core.game import Game
from evenhand.sim.core.parameters import Value
from evenhand.sim.core.values import normalise_key, read_text, read_texts

from .toml_repair import Place, TypingError, repair

T = TypeVar("T")
D = TypeVar("D")
MAX_BYTES = 1_000_000
MAX_EXTENDS = 16
# UTF-32 comes first, since its little-endian mark begins with UTF-16's.
_MARKS = {
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
    "utf-8-sig": (codecs.BOM_UTF8,),
}
#: Text copied from a chat or a manual may bring its code fence along.
_FENCED = re.compile(r"\A(\s*+)```\w*+ *+(\n.*\n)```\s*\Z", re.DOTALL)
_ABOUT_RULES = ("format_version", "title", "game", "extends", "house_rules", "rules")


class _PlacedError(InputError):
    """Already names its file and key."""


@dataclass(frozen=True)
class Section:
    """One table of a user's file. Keys match in any letter case, and errors name the file, the line and the key."""

    #: As typed, in the file's order.
    entries: Mapping[str, Any]
    file: Path
    place: Place = ()
    lines: Mapping[Place, int] = field(default_factory=dict, repr=False)

    def __contains__(self, key: str) -> bool:
        return self._typed(key) is not None

    def allow(self, *keys: str) -> "Section":
        """Refuses any other key."""
        for typed in self.entries:
            if normalise_key(typed) not in keys:
                raise self.error(f"this key is not known here. {did_you_mean(normalise_key(typed), keys)}", typed)
        return self

    def get(self, key: str, read: Callable[[Any], T], default: D) -> T | D:
        return self.need(key, read) if key in self else default

    def need(self, key: str, read: Callable[[Any], T], example: str = "...") -> T:
        if (typed := self._typed(key)) is None:
            raise self.error(f"`{key}` is missing. Add `{key} = {example}`.")
        with self.at(typed):
            return read(self.entries[typed])

    def section(self, key: str) -> "Section":
        """The table under `key`, which is empty if there is none."""
        typed = self._typed(key) or key
        if not isinstance(entries := self.entries.get(typed, {}), Mapping):
            raise self.error(f"this should be a table. Write `{key} = {{ key = value }}`, or a `[{key}]` heading.", key)
        return replace(self, entries=entries, place=(*self.place, typed))

    def sections(self, key: str) -> list["Section"]:
        """The tables under `[[key]]` headings. A lone `[key]` counts as one."""
        typed = self._typed(key) or key
        if isinstance(tables := self.entries.get(typed, []), Mapping):
            return [self.section(key)]
        if not isinstance(tables, list) or not all(isinstance(table, Mapping) for table in tables):
            raise self.error(f"this should be a list of tables. Put a `[[{key}]]` heading above each.", key)
        return [replace(self, entries=table, place=(*self.place, typed, n)) for n, table in enumerate(tables)]

    def as_rules(self, game: Game) -> dict[str, Value]:
        """Each entry as a rule of `game`, under its proper key."""
        for key, value in self.entries.items():
            with self.at(key):
                game.read_rules({key: value})
        with self.at():
            return game.read_rules(self.entries)

    @contextmanager
    def at(self, key: str | None = None) -> Iterator[None]:
        """Adds this place to any InputError raised inside."""
        try:
            yield
        except _PlacedError:
            raise
        except InputError as error:
            raise self.error(str(error), key) from None

    def error(self, problem: str, key: str | None = None) -> InputError:
        typed = key if key is None or key in self.entries else self._typed(key) or key
        place = self.place if typed is None else (*self.place, typed)
        line = next(filter(None, (self.lines.get(place[:length]) for length in range(len(place), 0, -1))), None)
        name = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in place).removeprefix(".")
        if typed is not None:
            problem = problem.removeprefix(f"`{normalise_key(typed)}`: ")
        where = f"{self.file}, line {line}" if line else str(self.file)
        return _PlacedError(f"{where}: `{name}`: {problem}" if name else f"{where}: {problem}")

    def _typed(self, key: str) -> str | None:
        if key in self.entries and key != normalise_key(key):
            return key
        found = [typed for typed in self.entries if normalise_key(typed) == normalise_key(key)]
        if len(found) > 1:
            raise self.error(f"this is set twice, the other time as `{found[0]}`. Keep one.", found[1])
        return found[0] if found else None


def open_toml(path: Path) -> Section:
    """The top table of the file."""
    text = _FENCED.sub(r"\1\2", read_file(path))
    try:
        strict, lines = repair(text)
        return Section(tomllib.loads(strict), path, (), lines)
    except TypingError as error:
        raise _PlacedError(f"{path}, line {error.line}: {error}") from None
    except tomllib.TOMLDecodeError as error:
        found = re.search(r"at line (\d+)", str(error))
        line = int(found[1]) if found else strict.count("\n") + 1
        typed = text.split("\n")[line - 1].strip()[:60]
        raise _PlacedError(
            f"{path}, line {line}: `{typed}` repeats a key or a heading that is already set. Keep one; "
            "a heading that may repeat has double brackets, as in `[[targets]]`."
        ) from None


def read_toml(path: Path) -> dict[str, Any]:
    """The file's keys and values as typed. Errors name the file and the line."""
    return dict(open_toml(path).entries)


def read_file(path: Path, limit: int = MAX_BYTES) -> str:
    """The text of a file from any common editor, with plain line ends."""
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise InputError(f"{path}: cannot read this file ({reason}). Check the path.") from None
    if len(content) > limit:
        raise _PlacedError(f"{path}: this file is over the limit of {limit:,} bytes. Check that it is the right one.")
    with suppress(UnicodeDecodeError):
        if "\0" not in (text := content.decode(_encoding(content))):
            return re.sub(r"\r+\n|\r", "\n", text).removesuffix("\x1a")
    raise _PlacedError(f"{path}: this is not a text file in a known encoding. Save it as plain text in UTF-8.")


def _encoding(content: bytes) -> str:
    for encoding, marks in _MARKS.items():
        if content.startswith(marks):
            return encoding
    if b"\0" in content:
        return "utf-16-le" if content[1::2].count(0) > content[::2].count(0) else "utf-16-be"
    as_utf8 = content.decode("utf-8", "surrogateescape")
    broken = len(re.findall("[\udc80-\udcff]", as_utf8))
    if not broken or len(re.findall("[\u0800-\ud7ff]", as_utf8)) > broken:
        return "utf-8"
    # Western text has its accents one at a time; Chinese in GBK has its high bytes mostly in runs.
    runs = [len(run) for run in re.findall(rb"[\x80-\xff]+", content)]
    if sum(length for length in runs if length > 1) >= runs.count(1):
        with suppress(UnicodeDecodeError):
            content.decode("gb18030")
            return "gb18030"
    return "cp1252"


def base_rules(game: Game, source: str, folder: Path) -> dict[str, Value]:
    """What `--rules` and `extends` name: a preset, or a file of rules found from `folder`, which may extend another."""
    preset, own = base_layers(game, source, folder)
    return {**(game.presets[preset].rules if preset else {}), **own}


def base_layers(game: Game, source: str, folder: Path, chain: tuple[Path, ...] = ()) -> tuple[str, dict[str, Value]]:
    """The preset that `source` comes down to, if any, and the rules that the user's files lay over it."""
    if normalise_key(source) in game.presets:
        return normalise_key(source), {}
    if (path := _file_named(source, folder)) is None:
        hint = f"There is no file {folder / source}." if re.search(r"[./\\]", source) else ""
        raise InputError(f"`{source}` is neither a file nor a preset. {hint or did_you_mean(source, game.presets)}")
    if path.resolve() in chain:
        raise InputError(f"{path} extends itself, by way of this file. Remove one `extends`.")
    if len(chain) == MAX_EXTENDS:
        raise InputError(f"more than {MAX_EXTENDS} files extend one another. Merge some.")
    top = open_toml(path)
    if (name := top.get("game", read_text, game.name)) and normalise_key(name) != game.name:
        raise top.error(f"these are rules for `{name}`, not for `{game.name}`. Name another file.", "game")
    if not top.entries:
        raise top.error("this file is empty. Write the rules under a `[rules]` heading.")
    _check_house_rules(top, game)
    further = (*chain, path.resolve())
    preset, base = "", dict[str, Value]()
    for named in top.get("extends", read_texts, ()):
        with top.at("extends"):
            next_preset, own = base_layers(game, named, path.parent, further)
        if next_preset and (preset or base):
            base |= game.presets[next_preset].rules
        else:
            preset = preset or next_preset
        base |= own
    return preset, base | _own_rules(top, game)


def _check_house_rules(top: Section, game: Game) -> None:
    """Rules that were written for a house rule would mean something else without it."""

    def file_name(spec: str) -> str:
        return re.split(r"[/\\]", re.sub(r"(?i)(?<=\.py)[:：]\w+$", "", spec))[-1]

    for spec in top.get("house_rules", read_texts, ()):
        if file_name(spec) not in map(file_name, game.house_files):
            fix = "Name it too, with `--house-rule` or `house_rules`."
            raise top.error(f"these rules go with the house rule `{spec}`. {fix}", "house_rules")


def _own_rules(top: Section, game: Game) -> dict[str, Value]:
    """A file of rules has them under `[rules]` or at its top. A study's other keys are not our business here."""
    others = {key: value for key, value in top.entries.items() if normalise_key(key) not in _ABOUT_RULES}
    for key, value in others.items():
        if isinstance(value, Mapping) and difflib.get_close_matches(normalise_key(key), ["rules"], cutoff=0.75):
            raise top.error("this heading is not known. Did you mean `[rules]`?", key)
    if "rules" not in top and not any(isinstance(value, Mapping | list) for value in others.values()):
        return replace(top, entries=others).as_rules(game)
    names = {normalise_key(name) for found in game.parameters.values() for name in (found.key, found.chinese) if name}
    for key, value in others.items():
        if normalise_key(key) in names and not isinstance(value, Mapping | list):
            raise top.error("this rule stands outside `[rules]`. Move it under that heading.", key)
    return top.section("rules").as_rules(game)


def _file_named(source: str, folder: Path) -> Path | None:
    for spelling in (source, source.strip().replace("\\", "/")):
        with suppress(OSError, ValueError, RuntimeError):
            if (path := folder / Path(spelling).expanduser()).is_file():
                return path
    return None
