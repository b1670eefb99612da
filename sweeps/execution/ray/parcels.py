"""Playables packed for another process, apart from the bulky programs that they share, and tallies packed to return."""

import hashlib
import io
import pickle
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.core.game import Playable
from evenhand.sim.core.tally import Tally

_KEPT_PROGRAMS = 64
#: The programs that this worker has unpacked, the most recently used last.
_programs: dict[str, Any] = {}


class Parcel(NamedTuple):
    program_key: str
    content: bytes


@dataclass(frozen=True)
class Slim:
    """A tally without its columns of zeros, in narrow integers. Ray passes small answers far more cheaply."""

    rest: Tally
    is_kept: NDArray[np.bool_]

    @staticmethod
    def of(tally: Tally) -> "Slim":
        is_kept = np.asarray(tally.blocks.any(axis=0))
        kept = tally.blocks[:, is_kept]
        narrow: NDArray[Any] = kept.astype(np.int32)
        return Slim(replace(tally, blocks=narrow if np.array_equal(narrow, kept) else kept), is_kept)

    def whole(self) -> Tally:
        blocks = np.zeros((len(self.rest.blocks), len(self.is_kept)), np.int64)
        blocks[:, self.is_kept] = self.rest.blocks
        # Copies, since what Ray delivers is read-only and holds its buffer in the object store.
        return replace(
            self.rest, blocks=blocks, spreads={name: bins.copy() for name, bins in self.rest.spreads.items()}
        )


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


def play_parcels(pieces: Sequence[tuple[bytes, int, int]], programs: Mapping[str, bytes]) -> list[Slim]:
    """Each piece is a parcel's content, a first deal and a number of deals."""

    class Unpacker(pickle.Unpickler):
        def persistent_load(self, key: str) -> Any:
            _programs[key] = _programs.pop(key) if key in _programs else pickle.loads(programs[key])
            if len(_programs) > _KEPT_PROGRAMS:
                del _programs[next(iter(_programs))]
            return _programs[key]

    return [Slim.of(Unpacker(io.BytesIO(content)).load().play(first, deals)) for content, first, deals in pieces]
