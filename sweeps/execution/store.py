"""Games kept on disk. A deterministic procedure resumes by running again, and is handed the games that it had."""

import hashlib
import json
import sqlite3
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from evenhand.sim.backends.digest import source_digest
from evenhand.sim.core.columns import with_payoffs, with_ratios, without_details
from evenhand.sim.core.errors import EvenhandError, InputError
from evenhand.sim.core.game import Match
from evenhand.sim.core.memo import memoized_for_a_command
from evenhand.sim.core.tally import BLOCKS, Tally
from evenhand.sim.core.text import Text, sentences
from evenhand.sweeps.results.identity import in_format_1, match_identity

from .packing import pack_tally, unpack_tally
from .runner import GameSource, Request
from .squeezed import for_batch

if TYPE_CHECKING:
    from evenhand.sweeps.train.lesson import Lesson, Outcome

STORE = "games.db"
#: Format 2 records which source played each tally, and names a user's code in another way.
STORE_VERSION = 2
#: A long request is kept in pieces: the first of this many deals, and later ones an eighth of what came before.
_PIECE, _GROWTH = 1 << 15, 8
#: Games are asked for in waves of about this many seconds, which is what a kill can lose.
_WAVE_SECONDS = 8.0
_FIRST_WAVE = 200_000
_MOST_PIECES_IN_A_WAVE = 4096
_COMMIT_SECONDS = 1.0
#: Processor time for checking stored games in full. After that, each new match has one block in 128 checked.
_THOROUGH_SECONDS = 3.0


class Store:
    """A `GameSource` that plays through `runner` only what `folder` does not hold. With no folder it uses memory."""

    def __init__(self, runner: GameSource, folder: Path | None) -> None:
        self._runner, self._path = runner, folder / STORE if folder else None
        self.folder, self.games_played, self.seconds_playing = folder, 0, 0.0
        #: Every game asked for, counted once, whether it was played now or earlier.
        self.games_used = 0
        self._used: set[bytes] = set()
        self._wave_games: float = _FIRST_WAVE
        self._expected: list[tuple[Sequence[Match], int]] = []
        self._opened = self._committed = time.monotonic()
        #: Time that went on linking and on starting workers.
        self.seconds_starting = 0.0
        self._source, self._seconds_to_check = source_digest("sim", "strategies", "sweeps.train"), _THOROUGH_SECONDS
        #: The columns that each match checked so far has now.
        self._columns: dict[Match, tuple[str, ...]] = {}
        with self._explained(), ExitStack() as unless_opened:
            # Windows would not let the user delete a damaged file that is still open.
            self._db = unless_opened.enter_context(closing(sqlite3.connect(self._path or ":memory:")))
            self._migrate()
            self._has_format_1 = bool(self._db.execute("SELECT 1 FROM tallies WHERE source IS NULL").fetchone())
            unless_opened.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        try:
            # A failure to save must not hide the error that is already on its way.
            with suppress(*([EvenhandError] if error else [])), self._explained():
                self._db.commit()
        finally:
            self._db.close()

    @property
    def seconds_working(self) -> float:
        """Since it was opened, without start-up."""
        return time.monotonic() - self._opened - self.seconds_starting

    def stage(self, description: str, games_left: int | None = None) -> None:
        self._runner.stage(description, games_left)

    def aside(self, description: str, games: int) -> AbstractContextManager[None]:
        return self._runner.aside(description, games)

    def expect(self, matches: Sequence[Match], games: int) -> None:
        """Put off until a game has to be played, so that a finished study is never linked again."""
        self._expected.append((matches, games))

    def expect_training(self, games: int, slower: float) -> None:
        self._runner.expect_training(games, slower)

    def play(self, requests: Sequence[Request]) -> list[Tally]:
        keyed = [[(_key(piece), piece) for piece in _pieces(request)] for request in requests]
        pieces = {key: piece for group in keyed for key, piece in group}
        with self._explained():
            stored = ((key, self._read(key, piece)) for key, piece in pieces.items())
            tallies = {key: for_batch(tally, len(pieces)) for key, tally in stored if tally is not None}
        self._use(pieces, tallies)
        missing = [key for key in pieces if key not in tallies]
        while missing:
            count = self._wave([pieces[key] for key in missing[:_MOST_PIECES_IN_A_WAVE]])
            wave, missing = missing[:count], missing[count:]
            played = dict(zip(wave, self._play([pieces[key] for key in wave]), strict=True))
            self._write(played)
            self._use(pieces, played)
            tallies |= {key: for_batch(tally, len(pieces)) for key, tally in played.items()}
        sums = (sum((tallies[key] for key, _ in group[1:]), tallies[group[0][0]]) for group in keyed)
        return [for_batch(tally, len(requests)) for tally in sums]

    def learn(self, lessons: Sequence["Lesson"]) -> list["Outcome"]:
        """A training keeps its own progress, and its games are not counted among those measured."""
        before = self._runner.seconds_playing
        outcomes = self._runner.learn(lessons)
        self.seconds_playing += self._runner.seconds_playing - before
        return outcomes

    def first_reading(self, key: str, value: float) -> float:
        """What was read under `key` the first time: a resumed run then sees the clock as the first run saw it."""
        with self._explained():
            self._db.execute("INSERT OR IGNORE INTO readings VALUES (?, ?)", (key, value))
            return float(self._db.execute("SELECT value FROM readings WHERE key = ?", (key,)).fetchone()[0])

    def _migrate(self) -> None:
        version = self._db.execute("PRAGMA user_version").fetchone()[0]
        if version > STORE_VERSION:
            raise InputError(
                Text("{path} was written by a newer Evenhand. Upgrade Evenhand to resume it.", path=self._path)
            )
        if version < STORE_VERSION:
            self._db.executescript(f"""
                BEGIN;
                CREATE TABLE IF NOT EXISTS tallies (key BLOB PRIMARY KEY, tally BLOB NOT NULL);
                CREATE TABLE IF NOT EXISTS readings (key TEXT PRIMARY KEY, value REAL NOT NULL);
                ALTER TABLE tallies ADD COLUMN source TEXT;
                PRAGMA user_version = {STORE_VERSION};
                COMMIT;
            """)

    def _use(self, pieces: dict[bytes, Request], tallies: dict[bytes, Tally]) -> None:
        self.games_used += sum(pieces[key].games for key in tallies.keys() - self._used)
        self._used.update(tallies)

    def _wave(self, pieces: Sequence[Request]) -> int:
        games = np.cumsum([piece.games for piece in pieces])
        return len(pieces) if games[-1] <= 1.5 * self._wave_games else int(np.searchsorted(games, self._wave_games)) + 1

    def _play(self, wave: Sequence[Request]) -> list[Tally]:
        started, is_starting = time.monotonic(), bool(self._expected) or not self.games_played
        while self._expected:
            self._runner.expect(*self._expected.pop(0))
        before, games = self._runner.seconds_playing, sum(piece.games for piece in wave)
        tallies = self._runner.play(wave)
        seconds = self._runner.seconds_playing - before
        self.seconds_starting += (time.monotonic() - started - seconds) * is_starting
        self.games_played += games
        self.seconds_playing += seconds
        # A short wave is mostly overhead, so it may raise the size of the next and never lowers it.
        fitting = games * _WAVE_SECONDS / max(seconds, 1e-3)
        self._wave_games = fitting if seconds > _WAVE_SECONDS else max(fitting, self._wave_games)
        return tallies

    def _read(self, key: bytes, piece: Request) -> Tally | None:
        """Games that were kept with their details also serve a request for none."""
        tally = self._read_exactly(key, piece)
        if tally is None and not piece.match.has_details:
            whole = replace(piece, match=replace(piece.match, has_details=True))
            tally = self._read_exactly(_key(whole), whole)
            return tally and without_details(tally)
        return tally

    def _read_exactly(self, key: bytes, piece: Request) -> Tally | None:
        if self._has_format_1 and (old_key := _key(piece, is_format_1=True)) != key:
            self._db.execute(
                "INSERT OR IGNORE INTO tallies SELECT ?, tally, source FROM tallies WHERE key = ?", (key, old_key)
            )
        row = self._db.execute("SELECT tally, source FROM tallies WHERE key = ?", (key,)).fetchone()
        if row is None:
            return None
        try:
            tally = with_payoffs(unpack_tally(row[0]))
        except (zlib.error, TypeError):
            # A damaged entry fails its checksum, or is no longer bytes, and is played again.
            return None
        if row[1] == self._source:
            return tally
        is_checked = key in self._used and piece.match in self._columns
        if not (is_checked or self._plays_the_same(piece, tally)):
            raise InputError(
                Text(
                    "{path} holds the games of another study, which differs in Evenhand's own games and strategies: "
                    "played again, they come out otherwise. Name another folder with `--out`, or delete this one.",
                    path=self._path,
                )
            )
        tally = with_ratios(tally, self._columns[piece.match])
        return tally if tally.columns == self._columns[piece.match] else None

    def _plays_the_same(self, request: Request, stored: Tally) -> bool:
        """Plays some games again that other source of Evenhand's played, and compares them."""
        match = request.match
        if match in self._columns and self._seconds_to_check <= 0:
            return True
        (playable,) = match.game.prepare([match], 0)
        fresh = playable.play(request.first_deal, request.deals, blocks=1)
        # Some clocks tick too slowly to time one block.
        if (blocks := min(int(self._seconds_to_check / max(fresh.seconds, 1e-4)), BLOCKS)) > 1:
            fresh = playable.play(request.first_deal, request.deals, blocks=blocks)
        self._seconds_to_check -= fresh.seconds
        self._columns[match] = fresh.columns
        played = fresh["games"] > 0
        shared = set(stored.columns) & set(fresh.columns)
        return all(np.array_equal(stored[column][played], fresh[column][played]) for column in shared)

    def _write(self, tallies: dict[bytes, Tally]) -> None:
        with self._explained():
            rows = [(key, pack_tally(replace(tally, seconds=0.0)), self._source) for key, tally in tallies.items()]
            self._db.executemany("INSERT OR REPLACE INTO tallies VALUES (?, ?, ?)", rows)
            if time.monotonic() - self._committed > _COMMIT_SECONDS:
                self._db.commit()
                self._committed = time.monotonic()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        # SQLite's message may quote a damaged part of the file, which Python then fails to decode.
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            raise EvenhandError(_trouble(self._path, error)) from None


def _trouble(path: Path | None, error: Exception) -> Text:
    # The low byte is the kind of error, and the rest is its detail.
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        fix = Text("Free some space on the disk, then run the same command again.")
    elif code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        fix = Text("Close any program that has it open, then run the same command again.")
    elif code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM):
        fix = Text("Check that you may write there, and that the disk has room, then run the same command again.")
    else:
        return Text("{path} is damaged ({error}). Delete it to play its games again.", path=path, error=error)
    return sentences(
        Text("{path}: cannot save games ({error}). Those saved so far are safe.", path=path, error=error), fix
    )


def holds_games(folder: Path) -> bool:
    if not (folder / STORE).exists():
        return False
    try:
        with closing(sqlite3.connect(folder / STORE, timeout=0)) as db:
            return db.execute("SELECT 1 FROM tallies LIMIT 1").fetchone() is not None
    except (sqlite3.Error, UnicodeDecodeError):
        return True


def _pieces(request: Request) -> Iterator[Request]:
    done = 0
    while True:
        deals = min(max(_PIECE, done // _GROWTH), request.deals - done)
        yield Request(request.match, deals, request.first_deal + done)
        if (done := done + deals) >= request.deals:
            return


def _key(request: Request, *, is_format_1: bool = False) -> bytes:
    match = _match_key(request.match, is_format_1)
    return hashlib.sha256(f"{match} {request.first_deal} {request.deals}".encode()).digest()[:16]


@memoized_for_a_command
def _match_key(match: Match, is_format_1: bool) -> str:
    identity = match_identity(match)
    return json.dumps(in_format_1(identity) if is_format_1 else identity)
