"""The games, each joined with its strategies. A built-in game is a folder of `strategies` with a `game.py`."""

import importlib
from collections.abc import Sequence
from pathlib import Path

import evenhand.strategies
from evenhand.sim.authoring.strategy import Strategy
from evenhand.sim.core.errors import InputError, did_you_mean
from evenhand.sim.core.game import Game
from evenhand.sim.core.text import Text
from evenhand.sim.core.values import normalise_key
from evenhand.strategies.starter import Starter

from .house import with_house_rules

#: Each module has a `GAME`. They are imported only when asked for.
GAME_MODULES = {
    path.parent.name: f"evenhand.strategies.{path.parent.name}.game"
    for path in sorted(Path(evenhand.strategies.__file__).parent.glob("*/game.py"))
}


def load_game(name: str, house_rules: Sequence[str] = (), folder: Path | None = None) -> Game:
    """The game called `name`, with any house rules: `file.py` for all in it, or `file.py:name`, from `folder`."""
    if (key := normalise_key(name)) not in GAME_MODULES:
        problem = Text("There is no game called `{name}`. {hint}", name=name, hint=did_you_mean(key, GAME_MODULES))
        raise InputError(problem)
    game: Game = importlib.import_module(GAME_MODULES[key]).GAME
    if not house_rules:
        return game
    return with_house_rules(game, house_rules, folder or Path())


def starter_of(game: Game) -> Starter:
    starter: Starter | None = getattr(importlib.import_module(GAME_MODULES[game.name]), "STARTER", None)
    if starter is None:
        raise InputError(Text("`{game}` has no first study to write. Start from a shipped study.", game=game.name))
    return starter


def strategy(game: str, name: str) -> type[Strategy]:
    """A built-in strategy's class, to extend: `class stubborn(evenhand.strategy("duel", "counter"))`."""
    built_in = load_game(game).strategies
    if normalise_key(name) not in built_in:
        problem = Text(
            "`{game}` has no strategy called `{name}`. {hint}", game=game, name=name, hint=did_you_mean(name, built_in)
        )
        raise InputError(problem)
    return built_in[normalise_key(name)]
