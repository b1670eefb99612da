"""Playables packed for another process, apart from the bulky programs that they share."""

import hashlib
import io
import pickle
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from evenhand.sim.core.game import Playable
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


def pack(playable: Playable, program_key: str) -> Parcel:
    program = playable.program

    class Packer(pickle.Pickler):
        def persistent_id(self, thing: object) -> str | None:
            return program_key if thing is program else None

    Packer(content := io.BytesIO(), pickle.HIGHEST_PROTOCOL).dump(playable)
    return Parcel(program_key, content.getvalue())


def play_parcels(chunks: Sequence[tuple[bytes, int, int]], programs: Mapping[str, bytes]) -> list[bytes]:
    """A packed tally for each chunk, which is a parcel's content, a first deal and a number of deals."""

    class Unpacker(pickle.Unpickler):
        def persistent_load(self, key: str) -> Any:
            _programs[key] = _programs.pop(key) if key in _programs else pickle.loads(programs[key])
            if len(_programs) > _KEPT_PROGRAMS:
                del _programs[next(iter(_programs))]
            return _programs[key]

    return [pack_tally(Unpacker(io.BytesIO(content)).load().play(first, deals)) for content, first, deals in chunks]
