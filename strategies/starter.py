"""The first study that `evenhand init` writes for a game. Each `game.py` has one, as `STARTER`."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Starter:
    """A question that makes sense under every preset of a game."""

    title: str
    parameter: str
    #: The range to search, as parts of the value in force.
    span: tuple[float, float]
    metric: str
    meaning: str
    players: tuple[str, str]
    #: The metric's target.
    value: str
