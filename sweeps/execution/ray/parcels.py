"""Playables packed for another process, apart from the bulky programs that they share."""

import hashlib
import pickle
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from evenhand.sweeps.execution.packing import pack_tally

_KEPT_PROGRAMS = 64
#: The programs that this worker has unpacked, the most recently used last.
_programs: dict[str, Any] = {}


class Parcel(NamedTuple):
    program_key: str
    content: bytes


def pack_program(program: object) -> Parcel:
    content = pickle.dumps(program, pickle.HIGHEST_PROTOCOL)
    return Parcel(hashlib.sha256(content).hexdigest()[:24], content)


def pack(playable: Any, program_key: str) -> Parcel:
    return Parcel(program_key, pickle.dumps((program_key, replace(playable, program=None)), pickle.HIGHEST_PROTOCOL))


def play_parcels(chunks: Sequence[tuple[bytes, int, int]], programs: Mapping[str, bytes]) -> list[bytes]:
    """A packed tally for each chunk, which is a parcel's content, a first deal and a number of deals."""
    tallies = []
    for content, first, deals in chunks:
        key, playable = pickle.loads(content)
        _programs[key] = _programs.pop(key) if key in _programs else pickle.loads(programs[key])
        if len(_programs) > _KEPT_PROGRAMS:
            del _programs[next(iter(_programs))]
        tallies.append(pack_tally(replace(playable, program=_programs[key]).play(first, deals)))
    return tallies
