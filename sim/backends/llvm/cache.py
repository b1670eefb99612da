"""Compiled code on disk. An entry is named by a digest of its sources, so it is never stale."""

import atexit
import contextlib
import hashlib
import os
import shutil
import sys
import sysconfig
import tempfile
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from pathlib import Path

import platformdirs

from evenhand.sim.backends.digest import digest_of, source_digest

_CHECKSUM_SIZE = hashlib.sha256().digest_size


def named_folder() -> Path:
    """`EVENHAND_CACHE`, or else the user's cache folder. It is read even where it cannot be written."""
    return Path(os.environ.get("EVENHAND_CACHE") or platformdirs.user_cache_dir("evenhand"))


@cache
def folder() -> Path:
    """Where new entries go: the named folder, or a temporary one when that cannot be written."""
    path = named_folder()
    with contextlib.suppress(OSError):
        path.mkdir(parents=True, exist_ok=True)
        if os.access(path, os.W_OK):
            return path
    path = Path(tempfile.mkdtemp(prefix="evenhand-"))
    atexit.register(shutil.rmtree, path, ignore_errors=True)
    return path


def entry_key(*facts: object) -> str:
    """Names what this compiler makes of the facts."""
    return digest_of(_compiler(), facts)


@cache
def _compiler() -> tuple[str, ...]:
    sources = source_digest("sim.backends", "sim.authoring")
    return sources, sys.version, sysconfig.get_platform(), version("numba"), version("llvmlite")


def holds(name: str) -> bool:
    """Whether the entry seems to be there. It may yet turn out to be torn."""
    return any(os.path.exists(place / name) for place in (folder(), named_folder()))


def read(name: str) -> bytes | None:
    """None unless the entry is there, and whole."""
    for place in dict.fromkeys([folder(), named_folder()]):
        with contextlib.suppress(OSError):
            stored = (place / name).read_bytes()
            checksum, content = stored[:_CHECKSUM_SIZE], stored[_CHECKSUM_SIZE:]
            if hashlib.sha256(content).digest() == checksum:
                return content
    return None


def cached(name: str, make: Callable[[], bytes]) -> bytes:
    """The entry `name`. One process on the machine makes it, while any others wait."""
    if (content := read(name)) is not None:
        return content
    from filelock import FileLock

    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError):
            stack.enter_context(FileLock(folder() / f"{name}.lock"))
        if (content := read(name)) is None:
            content = make()
            # A full disk costs only the next compile, and the checksum catches a torn file.
            with contextlib.suppress(OSError):
                (folder() / name).write_bytes(hashlib.sha256(content).digest() + content)
    return content
