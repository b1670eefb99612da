"""What a folder's results depend on, in a form that is the same from any working directory."""

import hashlib
import inspect
import sys
from collections.abc import Iterator
from dataclasses import asdict
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from evenhand.sim.authoring.plugin import is_ours
from evenhand.sim.backends.reach import is_compiled_here, names_in, plain_function
from evenhand.sim.core.game import Game, Player
from evenhand.sim.core.parameters import parameters_of
from evenhand.sweeps.config.study import Dimension, Study, Target

HOUSE_RULES, PLAYERS = "the house rules", "the players or their files"
_ENGINE_PACKAGES = ("sim", "strategies")


def identity_of(study: Study, kind: str) -> dict[str, Any]:
    """Each key completes "it differs in ...". Wording, tolerances, precision and the budget are left out."""
    return {
        "the command": kind,
        "the game": [study.game.name, study.game.version],
        "Evenhand's own games and strategies": _engine_digest(),
        HOUSE_RULES: house_identity(study.game),
        "the seed": study.seed,
        "the rules": dict(study.rules()),
        PLAYERS: {name: player_identity(player) for name, player in study.players.items()},
        "the matchups": study.matchups,
        "the rules to tune": [_dimension(dimension) for dimension in study.tune],
        "the targets": [_target(target) for target in study.targets],
        "`adapt`": study.adapt and asdict(study.adapt),
        "`minutes_each`": study.minutes_each,
    }


def player_identity(player: Player) -> list[Any]:
    parts = [[role, player_identity(part)] for role, part in player.parts]
    strategy: Any = player.strategy
    defaults = _defaults(strategy)
    knobs = [[key, value] for key, value in player.knobs if value != defaults[key]]
    return [code_name(strategy), knobs, list(player.without), parts]


@cache
def _defaults(cls: type[Any]) -> dict[str, Any]:
    return {key: knob.default for key, knob in parameters_of(cls).items()}


@cache
def code_name(cls: Any) -> str:
    """A class by name; a user's also by its code and all that the code names, wherever the file is kept."""
    if is_ours(cls):
        return str(cls.__qualname__)
    facts = [_defaults(cls), *_facts(cls, set())]
    return f"{cls.__qualname__}@{hashlib.sha256(repr(facts).encode()).hexdigest()[:16]}"


def _facts(thing: Any, seen: set[int]) -> Iterator[object]:
    thing = plain_function(thing.fget if isinstance(thing, property) else getattr(thing, "__func__", thing))
    if isinstance(thing, np.ndarray):
        yield thing.tolist()
    elif isinstance(thing, tuple):
        yield [list(_facts(item, seen)) for item in thing]
    elif inspect.iscode(thing):
        yield thing.co_code, thing.co_names, list(_facts(thing.co_consts, seen))
    elif isinstance(thing, frozenset):
        yield sorted(map(repr, thing))
    elif isinstance(thing, int | float | str | bytes | np.generic | None):
        yield thing
    elif isinstance(thing, type | FunctionType):
        yield thing.__qualname__
        if id(thing) not in seen and not is_ours(thing):
            seen.add(id(thing))
            for part in _parts(thing):
                yield from _facts(part, seen)


def _parts(thing: type | FunctionType) -> Iterator[Any]:
    if isinstance(thing, type):
        yield from thing.__bases__
        yield from ((name, member) for name, member in vars(thing).items() if not name.startswith("__"))
    elif is_compiled_here(thing):
        yield from (thing.__code__, thing.__defaults__, *(cell.cell_contents for cell in thing.__closure__ or ()))
        names, scopes = sorted(set(names_in(thing.__code__))), [thing.__globals__]
        for scope in scopes:
            for value in (scope[name] for name in names if name in scope):
                if not isinstance(value, ModuleType):
                    yield value
                elif is_compiled_here(value) and not is_ours(value) and all(vars(value) is not s for s in scopes):
                    scopes.append(vars(value))


def house_identity(game: Game) -> list[str]:
    return [code_name(rule) for rule in getattr(game, "house", {}).values()]


@cache
def _engine_digest() -> str:
    """A game's version should change with its behaviour; this also covers an edit that has not raised it yet."""
    digest, package = hashlib.sha256(), __name__.split(".")[0]
    for name in _ENGINE_PACKAGES:
        for path in sorted(Path(sys.modules[f"{package}.{name}"].__path__[0]).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def _dimension(dimension: Dimension) -> list[Any]:
    values = dimension.values
    return [dimension.key, repr(values) if isinstance(values, range) else list(values)]


def _target(target: Target) -> list[Any]:
    figures = (target.term, target.minus, target.over, target.exploit)
    return [target.asked, *(figure and asdict(figure) for figure in figures)]
