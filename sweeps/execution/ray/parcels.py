"""Playables packed for another process, apart from the bulky programs that they share."""

import hashlib
import pickle
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from evenhand.sweeps.execution.packing import pack_tally
from evenhand.sweeps.execution.schedule import Chunk
from evenhand.sweeps.execution.threads import play_shared

_KEPT_PROGRAMS = 64
#: The programs that this worker has unpacked, the most recently used last.
_programs: dict[str, Any] = {}


class Parcel(NamedTuple):
    program_key: str
    content: bytes


def pack_program(program: object) -> Parcel:
    from .porting import pickled

    content = pickled(program)
    return Parcel(hashlib.sha256(content).hexdigest()[:24], content)


def pack(playable: Any, program_key: str) -> Parcel:
    return Parcel(program_key, pickle.dumps((program_key, replace(playable, program=None)), pickle.HIGHEST_PROTOCOL))


def play_parcels(
    chunks: Sequence[tuple[bytes, int, int]], programs: Mapping[str, bytes], threads: int = 1
) -> list[bytes]:
    """A packed tally for each chunk, which is a parcel's content, a first deal and a number of deals."""
    playables = []
    for content, _, _ in chunks:
        key, playable = pickle.loads(content)
        playables.append(replace(playable, program=_program(key, programs)))
    task = tuple(Chunk(number, first, deals) for number, (_, first, deals) in enumerate(chunks))
    return [pack_tally(tally) for tally in play_shared(task, playables, threads)]


def pack_lesson(lesson: Any, program_key: str) -> Parcel:
    bare = replace(lesson, bouts=tuple(replace(bout, program=None) for bout in lesson.bouts))
    return Parcel(program_key, pickle.dumps((program_key, bare), pickle.HIGHEST_PROTOCOL))


def teach_parcel(content: bytes, threads: int, programs: Mapping[str, bytes]) -> bytes:
    """The pickled outcome of a lesson."""
    from evenhand.sweeps.execution.classroom import teach

    key, lesson = pickle.loads(content)
    bouts = tuple(replace(bout, program=_program(key, programs)) for bout in lesson.bouts)
    [outcome] = teach([replace(lesson, bouts=bouts)], threads, lambda games: None)
    return pickle.dumps(outcome, pickle.HIGHEST_PROTOCOL)


def _program(key: str, programs: Mapping[str, bytes]) -> Any:
    _programs[key] = _programs.pop(key) if key in _programs else pickle.loads(programs[key])
    if len(_programs) > _KEPT_PROGRAMS:
        del _programs[next(iter(_programs))]
    return _programs[key]
