"""A policy as a file: JSON, with each row of weights under the name of its feature. It holds no code."""

import json
import os
import re
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta, Struct

from evenhand.sim.authoring.vectors import WIDTH
from evenhand.sim.backends.llvm import cache
from evenhand.sim.core.errors import InputError
from evenhand.sim.core.game import Game, Player
from evenhand.sim.core.house_decisions import MAX_HOUSE_DECISIONS
from evenhand.sim.core.parameters import Value
from evenhand.sim.core.text import Text
from evenhand.strategies.generic.policy import Figure, Policy, Syllabus, no_weights
from evenhand.strategies.generic.vocabulary import MAX_RANGED
from evenhand.sweeps.results.writing import write_whole, writing_to

FORMAT, FORMAT_VERSION = "evenhand policy", 1
#: The folder of policies, in the cache and in a result folder.
POLICIES = "policies"
#: No network fills a tenth of this.
MOST_BYTES = 4_000_000
_HALF = np.dtype("<f2")
_ID_LENGTH = 12
_Row = Annotated[bytes, Meta(min_length=WIDTH * _HALF.itemsize, max_length=WIDTH * _HALF.itemsize)]


class _Heading(Struct):
    format: str
    format_version: int
    game: str


class _Stored(_Heading, kw_only=True):
    game_version: int
    seats: int
    rules: dict[str, Value]
    ranged: Annotated[dict[str, Annotated[list[Value], Meta(min_length=1)]], Meta(max_length=MAX_RANGED)]
    house_rules: list[str]
    house_decisions: Annotated[list[str], Meta(max_length=MAX_HOUSE_DECISIONS)] = []
    #: A built-in strategy, with its knobs.
    tutor: str
    tutor_knobs: dict[str, Value]
    decisions: list[str]
    lean: Annotated[float, Meta(ge=-100, le=100)]
    #: An expert's check: each is a value with the ends of its interval.
    reply: Figure | None
    scores: dict[str, Figure]
    weights: dict[str, _Row]
    #: Of the weights, which would still play if they were damaged, only worse.
    checksum: int | None = None


def _row_names(game: Game, decisions: Sequence[str]) -> dict[int, str]:
    learner: Any = game.learner
    return dict(learner.VOCABULARY.row_names(decisions))


def encode(game: Game, policy: Policy) -> bytes:
    syllabus, tutor = policy.syllabus, policy.tutor
    rows = {name: policy.weights[number] for number, name in _row_names(game, policy.decision_names).items()}
    stored = _Stored(
        FORMAT,
        FORMAT_VERSION,
        game.name,
        game_version=game.version,
        seats=syllabus.seats,
        rules=dict(syllabus.rules),
        ranged={key: list(values) for key, values in syllabus.ranged.items()},
        house_rules=list(syllabus.house_rules),
        house_decisions=list(syllabus.house_decisions),
        tutor=next(name for name, strategy in game.strategies.items() if strategy is tutor.strategy),
        tutor_knobs=dict(tutor.knobs),
        decisions=list(policy.decisions),
        lean=policy.lean,
        reply=policy.reply,
        scores=dict(policy.scores),
        weights={name: row.astype(_HALF).tobytes() for name, row in rows.items() if row.any()},
    )
    stored.checksum = _checksum(stored)
    return msgspec.json.format(msgspec.json.encode(stored), indent=1) + b"\n"


def _checksum(stored: _Stored) -> int:
    return zlib.crc32(b"".join(name.encode() + row for name, row in sorted(stored.weights.items())))


def is_policy_file(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return FORMAT.encode() in file.read(200)
    return False


def game_of_policy(path: Path) -> str | None:
    """The name of the game that the file is a policy for; None if it is no policy."""
    with suppress(OSError, ValueError, RecursionError), path.open("rb") as file:
        heading = msgspec.json.decode(file.read(MOST_BYTES), type=_Heading)
        return heading.game if heading.format == FORMAT else None
    return None


def read_policy(game: Game, path: Path) -> Policy:
    again = Text("Name a file that `evenhand train` wrote.")
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
        if len(content) > MOST_BYTES:
            raise InputError(Text("it is too large for a policy. {advice}", advice=again))
        return _policy(game, json.loads(content))
    except OSError as error:
        problem = Text("cannot read this file ({reason}). Check the path.", reason=error.strerror)
    except InputError as error:
        problem = error.args[0]
    except (ValueError, RecursionError) as error:
        advice = Text("Name a file that `evenhand train` wrote, or run the command that wrote this one again.")
        problem = Text("it is not a policy, or it is damaged ({error}). {advice}", error=error, advice=advice)
    raise InputError(Text("{path}: {problem}", path=path, problem=problem))


def _policy(game: Game, data: object) -> Policy:
    heading = msgspec.convert(data, _Heading)
    if heading.format != FORMAT:
        raise ValueError(f"format: {heading.format}")
    newer = InputError(Text("it was written by a newer Evenhand. Upgrade Evenhand to play it."))
    if heading.format_version > FORMAT_VERSION:
        raise newer
    if heading.game != game.name:
        raise InputError(
            Text("it plays `{own}`, not `{game}`. Train one for this game.", own=heading.game, game=game.name)
        )
    stored = msgspec.convert(data, _Stored)
    if stored.tutor not in game.strategies:
        raise newer
    tutor = Player(stored.tutor, game.strategies[stored.tutor]).with_knobs(stored.tutor_knobs)
    decisions = (*tutor.decisions, *stored.house_decisions)
    numbers = {name: number for number, name in _row_names(game, decisions).items()}
    if stored.weights.keys() - numbers.keys() or set(stored.decisions) - set(decisions):
        raise newer
    weights = no_weights()
    for name, row in stored.weights.items():
        weights[numbers[name]] = np.frombuffer(row, _HALF)
    if not np.isfinite(weights).all():
        raise ValueError("weights: NaN")
    if stored.checksum not in (None, _checksum(stored)):
        raise ValueError("weights: CRC-32")
    for key in [key for key in stored.ranged if key in game.parameters]:
        stored.ranged[key] = [game.parameters[key].read(value) for value in stored.ranged[key]]
    ranged = {key: tuple(values) for key, values in stored.ranged.items()}
    return Policy(
        syllabus=Syllabus(
            game.name, stored.seats, stored.rules, ranged, tuple(stored.house_rules), tuple(stored.house_decisions)
        ),
        weights=weights,
        tutor=tutor,
        decisions=tuple(stored.decisions),
        lean=stored.lean,
        reply=stored.reply,
        scores=stored.scores,
    )


def kept_folder() -> Path:
    """Where this machine keeps experts, and the players that jobs have learned."""
    return cache.folder() / POLICIES


def kept_file(name: str) -> Path:
    """Where to read a kept policy. A cache that cannot be written may still hold it."""
    path = kept_folder() / name
    return path if os.path.exists(path) else cache.named_folder() / POLICIES / name


def publish(game: Game, policy: Policy, folder: Path | None) -> str:
    """Saves a job's learned player in the cache and in its result folder, and returns the id that finds it."""
    name, content = policy.identity[:_ID_LENGTH], encode(game, policy)
    for place in (kept_folder(), *([folder / POLICIES] if folder else [])):
        with writing_to(place):
            place.mkdir(parents=True, exist_ok=True)
        write_whole(place / f"{name}.json", content)
    return name


def published(game: Game, name: str) -> Policy:
    path = kept_file(f"{name}.json")
    if not (re.fullmatch(r"[0-9a-f]+", name) and os.path.exists(path)):
        problem = Text(
            "this machine keeps no learned player with that id. Name its file instead, which is `{file}` in the "
            "folder of the results that gave the id.",
            file=f"{POLICIES}/{name}.json",
        )
        raise InputError(problem)
    return read_policy(game, path)
