"""Claiming a result folder, so that no run overwrites or mixes with another study's results."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from evenhand.sim.core.errors import InputError
from evenhand.sweeps.execution.store import STORE, holds_games

from .folder import FORMAT_VERSION, SUMMARY
from .identity import HOUSE_RULES, PLAYERS
from .writing import write_whole

IDENTITY = "identity.json"
#: Where results go when no folder is named.
USUAL_ROOT = Path("results")
_LOCK = ".lock"
_RESULT_FILES = (SUMMARY, "report.html", "rules.toml", STORE, "*.parquet")
#: Given a folder of the same study, a reason to leave it alone all the same.
Objection = Callable[[Path], str | None]


@contextmanager
def claim(
    folder: Path, identity: Mapping[str, Any], *, may_move: bool = False, objection: Objection | None = None
) -> Iterator[Path]:
    """Holds `folder` against other runs, if it is new or has the same `identity`.

    Another study's folder is refused; with `may_move`, `folder-2` is tried instead, then `folder-3`, and so on.
    """
    wanted = json.loads(json.dumps(identity))
    for number in count(1):
        place = folder if number == 1 else folder.with_name(f"{folder.name}-{number}")
        if not (reason := _reason_against(place, wanted, objection)):
            with _locked(place):
                # Another run may have taken it since the first look.
                if not (reason := _reason_against(place, wanted, objection)):
                    record = {"format_version": FORMAT_VERSION, "depends_on": wanted}
                    write_whole(place / IDENTITY, json.dumps(record, indent=1).encode())
                    yield place
                    return
        if not may_move:
            raise InputError(f"{place} {reason}. Nothing in it was changed. Name another folder with `--out`.")


def _reason_against(folder: Path, wanted: Mapping[str, Any], objection: Objection | None) -> str | None:
    try:
        if folder.exists() and not folder.is_dir():
            return "is a file, not a folder"
        if not (folder / IDENTITY).exists():
            found = [path.name for pattern in _RESULT_FILES for path in sorted(folder.glob(pattern))]
            return f"already holds {found[0]}, from something else" if found else None
        record = json.loads((folder / IDENTITY).read_bytes())
        if record["format_version"] > FORMAT_VERSION:
            return "was written by a newer Evenhand"
        held = dict(record["depends_on"])
    except OSError as error:
        raise InputError(f"{folder}: cannot read this folder ({error.strerror}). Name another with `--out`.") from None
    except (ValueError, KeyError, TypeError):
        return f"has an unreadable {IDENTITY}"
    differing = [key for key in {**wanted, **held} if wanted.get(key) != held.get(key)]
    # A run that a user's code stopped leaves no results, and its games are kept under that code's name. So the
    # mended code may have the folder.
    if differing and not (folder / SUMMARY).exists():
        differing = [key for key in differing if key not in (PLAYERS, HOUSE_RULES)] if holds_games(folder) else []
    if differing:
        return f"holds the results of another study, which differs in {', '.join(differing)}"
    return objection(folder) if objection else None


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """The system lets go of the lock when its process dies, so a killed run never blocks the next."""
    lock = FileLock(folder / _LOCK, timeout=0)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise InputError(f"{folder} is in use by another run. Wait for it, or name another with `--out`.") from None
    except (PermissionError, NotADirectoryError, FileExistsError, FileNotFoundError) as error:
        raise InputError(f"{folder}: cannot write there ({error.strerror}). Name another with `--out`.") from None
    try:
        yield
    finally:
        lock.release()
