"""What a folder's results depend on, in a form that is the same from any working directory.

It follows behaviour. A user's code counts by what it says, without comments or layout. Evenhand's own counts by the
game's version, and the store plays some games again when that code has been edited.
"""

from dataclasses import asdict
from typing import Any, Self

from evenhand.sim.authoring.plugin import is_ours
from evenhand.sim.backends.digest import behaviour_digest
from evenhand.sim.core.game import FIXED, Game, Match, Player
from evenhand.sim.core.memo import memoized_for_a_command
from evenhand.sim.core.parameters import parameters_of
from evenhand.sim.core.text import Text
from evenhand.sweeps.config.study import Dimension, Study, Target

from .identity_v1 import v1_name

HOUSE_RULES, PLAYERS, ENGINE = Text("the house rules"), Text("the players or their files"), Text("the game's file")
#: The parts that stand for a user's code.
USERS_CODE = (HOUSE_RULES, PLAYERS, ENGINE)


class CodeName(str):
    """A user's class, by its name and a digest of all that it can reach, wherever its file is kept."""

    cls: type

    def __new__(cls, users_class: type) -> Self:
        name = super().__new__(cls, f"{users_class.__qualname__}@{behaviour_digest(users_class)}")
        name.cls = users_class
        return name


def identity_of(study: Study, kind: str) -> dict[str, Any]:
    """Each key completes "it differs in ...". Wording, tolerances, precision and the budget are left out."""
    return {
        Text("the command"): kind,
        Text("the game"): [study.game.name, study.game.version],
        ENGINE: engine_identity(study.game),
        HOUSE_RULES: house_identity(study.game),
        Text("the seed"): study.seed,
        Text("the rules"): dict(study.rules()),
        PLAYERS: {name: player_identity(player) for name, player in study.players.items()},
        Text("the matchups"): study.matchups,
        Text("the rules to tune"): [_dimension(dimension) for dimension in study.tune],
        Text("the targets"): [_target(target) for target in study.targets],
        "`adapt`": study.adapt and asdict(study.adapt),
        "`minutes_each`": study.minutes_each,
        "`seating`": FIXED if study.is_fixed else None,
    }


def match_identity(match: Match) -> list[Any]:
    """What its games depend on, within one version of the game."""
    game = [match.game.name, *engine_identity(match.game), *house_identity(match.game)]
    players = [player_identity(player) for player in match.players]
    marks = [*([FIXED] if match.is_fixed else []), *(match.probe.topics if match.probe else ())]
    marks += [] if match.has_details else ["outcomes"]
    return [game, dict(match.rules), match.rules.seats, players, match.seed, *marks]


def player_identity(player: Player) -> list[Any]:
    parts = [[role, player_identity(part)] for role, part in player.parts]
    strategy: Any = player.strategy
    defaults = _defaults(strategy)
    knobs = [[key, value] for key, value in player.knobs if value != defaults[key]]
    return [_code_name(strategy), knobs, list(player.without), parts, *([player.mind.identity] if player.mind else [])]


def house_identity(game: Game) -> list[str]:
    return [_code_name(rule) for rule in getattr(game, "house", {}).values()]


def in_format_1(identity: Any) -> Any:
    """An identity, or any part of one, as the first release wrote it."""
    if isinstance(identity, dict):
        return {key: in_format_1(part) for key, part in identity.items()}
    if isinstance(identity, list | tuple):
        return [in_format_1(part) for part in identity]
    return v1_name(identity.cls) if isinstance(identity, CodeName) else identity


@memoized_for_a_command
def _defaults(cls: type[Any]) -> dict[str, Any]:
    return {key: knob.default for key, knob in parameters_of(cls).items()}


@memoized_for_a_command
def _code_name(cls: Any) -> str:
    return cls.__qualname__ if is_ours(cls) else CodeName(cls)


@memoized_for_a_command
def engine_identity(game: Game) -> tuple[str, ...]:
    return (behaviour_digest(*game.users_code),) if game.users_code else ()


def _dimension(dimension: Dimension) -> list[Any]:
    values = dimension.values
    return [dimension.key, repr(values) if isinstance(values, range) else list(values)]


def _target(target: Target) -> list[Any]:
    figures = (target.term, target.minus, target.over, target.exploit)
    return [target.asked, *(figure and asdict(figure) for figure in figures)]
