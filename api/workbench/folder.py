"""What the workbench's folder holds. A worker works in that folder, so every path here is relative to it."""

import itertools
import os
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, TypeVar

from evenhand.sim.core.errors import InputError
from evenhand.sim.core.game import Game
from evenhand.sim.core.shell import relative_path
from evenhand.sim.core.values import normalise_key, read_text
from evenhand.sweeps.config.games import GAME_MODULES
from evenhand.sweeps.config.rule_files import names_game
from evenhand.sweeps.config.specs import split_file
from evenhand.sweeps.config.toml_file import TomlTable, open_toml
from evenhand.sweeps.config.user_files import is_within_bounds, user_path
from evenhand.sweeps.results.folder import SUMMARY
from evenhand.sweeps.results.writing import allowed_name, write_whole, writing_to
from evenhand.sweeps.train.policy_file import game_of_policy

from .declared import GAME, Declared, classes_of, mentions_a_game, roots_of

T = TypeVar("T")
#: Games in progress. No route gives these files out, since a seed tells every card.
PLAYING = Path(".workbench/playing")
GAMES, PLAYTESTS = Path("games"), Path("playtests")
MOST_DEPTH, MOST_FILES = 3, 5000
_LONGEST_STEM = 60
_NOT_THE_USERS = ("__pycache__", "node_modules")
_STUDY_KEYS = ("players", "matchups", "tune", "targets", "variants", "audit", "exploit")


class Folder:
    """As it is at one request."""

    @cached_property
    def files(self) -> list[str]:
        return list(itertools.islice(_files_in(Path()), MOST_FILES))

    @cached_property
    def games(self) -> dict[str, str]:
        """The spec of each game of the user's, with a line about it."""
        games: dict[str, str] = {}
        for file, classes in self._classes.items():
            own = [one for one in classes if GAME in roots_of(one, file, self._classes)]
            games |= {file if len(own) == 1 else f"{file}:{one.name}": one.about for one in own}
            if not classes and remembered(mentions_a_game, file):
                games[file] = ""
        return games

    def extending(self, roots: Collection[str], *, but: str = "") -> dict[str, str]:
        """The spec of each class that extends one of `roots`, with a line about it. The file `but` is left out."""
        return {
            f"{file}:{one.name}": one.about
            for file, classes in self._classes.items()
            for one in classes
            if file != but and roots_of(one, file, self._classes).intersection(roots)
        }

    def policies(self, game: Game) -> list[str]:
        files = [file for file in self.files if file.endswith((".json", ".policy")) and Path(file).name != SUMMARY]
        return [file for file in files if remembered(game_of_policy, file) == game.name]

    def rule_files(self, game: Game) -> list[str]:
        tables = {file: top for file, top in self._tables.items() if _kind_of(top) == "rules"}
        return [file for file, top in tables.items() if _is_about(top, game)]

    def game_of(self, file: str) -> str | None:
        """The spec of the game that a file of rules names, if both are here."""
        with suppress(InputError, KeyError):
            path, name = split_file(self._tables[file].need("game", read_text))
            if path is None:
                return normalise_key(name) if normalise_key(name) in GAME_MODULES else None
            found = relative_path(Path(file).parent / path)
            return next((spec for spec in (found, f"{found}:{name}") if spec in self.games), None)
        return None

    @property
    def studies(self) -> dict[str, TomlTable]:
        return {file: top for file, top in self._tables.items() if _kind_of(top) == "study"}

    @property
    def saved_games(self) -> list[str]:
        return newest_first([file for file, top in self._tables.items() if _kind_of(top) == "script"])

    @property
    def games_in_progress(self) -> list[str]:
        """By the names of their files."""
        paths = [path.as_posix() for path in PLAYING.glob("*.toml") if is_within_bounds(path)]
        return [Path(path).name for path in newest_first(paths)]

    @property
    def results(self) -> list[str]:
        summaries = newest_first([file for file in self.files if Path(file).name == SUMMARY])
        return [Path(file).parent.as_posix() for file in summaries if is_whole_inside(Path(file).parent)]

    @cached_property
    def _classes(self) -> dict[str, list[Declared]]:
        return {file: remembered(classes_of, file) for file in self.files if file.lower().endswith(".py")}

    @cached_property
    def _tables(self) -> dict[str, TomlTable]:
        return {file: remembered(_table_of, file) for file in self.files if file.lower().endswith(".toml")}


def remembered(read: Callable[[Path], T], file: str) -> T:
    """What `read` makes of a file, which is read again only once it has changed."""
    stamp = None
    with suppress(OSError):
        stamp = (status := os.stat(file)).st_mtime_ns, status.st_size
    found: T = _read_once(read, file, stamp)
    return found


@lru_cache(maxsize=2 * MOST_FILES)
def _read_once(read: Callable[[Path], Any], file: str, stamp: object) -> Any:
    return read(Path(file))


def newest_first(files: list[str]) -> list[str]:
    def age(file: str) -> float:
        with suppress(OSError):
            return -os.path.getmtime(file)
        return 0

    return sorted(files, key=age)


def is_whole_inside(folder: Path) -> bool:
    """Whether no link leads out of the workbench from a result folder, whose files are opened by their names."""
    return is_within_bounds(folder) and all(map(is_within_bounds, folder.glob("*")))


def stem_for(words: str, usual: str) -> str:
    """A file's name, from whatever a user typed."""
    return allowed_name(re.sub(r"\W+", "-", words.lower())[:_LONGEST_STEM].strip("-") or usual)


def keep_new(path: Path, content: bytes) -> Path:
    """Writes a file, and replaces none: a name that holds something else gets a number. Returns where it is."""
    for number in itertools.count(1):
        free = path if number == 1 else path.with_stem(f"{path.stem}-{number}")
        if not os.path.lexists(free):
            write_inside(free, content)
            break
        if is_within_bounds(free) and free.is_file() and free.read_bytes() == content:
            break
    return free


def write_inside(path: Path, content: bytes) -> None:
    """Replaces a file, unless a link would put it outside the folder."""
    user_path(path.as_posix(), Path())
    with writing_to(path):
        path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, content)


def _files_in(folder: Path, depth: int = 0) -> Iterator[str]:
    """Those nearest the top come first. Hidden folders, environments and links that lead out are passed over."""
    entries: list[os.DirEntry[str]] = []
    with suppress(OSError), os.scandir(folder) as listing:
        entries = sorted(listing, key=lambda entry: entry.name)
    if depth and any(entry.name == "pyvenv.cfg" for entry in entries):
        return
    # A name that is not valid Unicode could not be put in an address.
    entries = [one for one in entries if one.name.isprintable() and not one.name.startswith(".")]
    entries = [one for one in entries if not one.is_symlink() or is_within_bounds(Path(one.path))]
    yield from ((folder / entry.name).as_posix() for entry in entries if entry.is_file())
    for entry in entries if depth < MOST_DEPTH else ():
        if entry.is_dir(follow_symlinks=False) and entry.name not in _NOT_THE_USERS:
            yield from _files_in(folder / entry.name, depth + 1)


def _table_of(path: Path) -> TomlTable:
    """A file with a slip in it is taken for a study, so that running it shows the slip."""
    with suppress(InputError):
        return open_toml(path)
    return TomlTable({"game": "", "targets": []}, path)


def _kind_of(top: TomlTable) -> str:
    keys = set(map(normalise_key, top.entries))
    if keys & {"steps", "unfinished", "expect"}:
        return "script" if "game" in keys else ""
    if keys.intersection(_STUDY_KEYS) and "scenarios" not in keys:
        return "study" if "game" in keys else ""
    return "rules" if keys & {"rules", "extends"} and "scenarios" not in keys else ""


def _is_about(top: TomlTable, game: Game) -> bool:
    """A file of rules need not name its game."""
    with suppress(InputError):
        return names_game(top.get("game", read_text, game.name), game)
    return False
