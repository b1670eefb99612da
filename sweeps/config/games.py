"""The games, each joined with its strategies. Adding a game is one line here."""

import importlib
from collections.abc import Sequence
from pathlib import Path

from evenhand.sim.authoring.strategy import Strategy
from evenhand.sim.core.errors import InputError, did_you_mean
from evenhand.sim.core.game import Game
from evenhand.sim.core.values import normalise_key

#: Each module has a `GAME`. They are imported only when asked for.
GAME_MODULES = {
    "duel": "evenhand.strategies.duel.game",
    "marshal": "evenhand.strategies.marshal.game",
}


def load_game(name: str, house_rules: Sequence[str] = (), folder: Path | None = None) -> Game:
    """The game called `name`, with any house rules: `file.py` for all in it, or `file.py:name`, from `folder`."""
    if (key := normalise_key(name)) not in GAME_MODULES:
        raise InputError(f"There is no game called `{name}`. {did_you_mean(key, GAME_MODULES)}")
    game: Game = importlib.import_module(GAME_MODULES[key]).GAME
    if not house_rules:
        return game
    from .house import with_house_rules

    return with_house_rules(game, house_rules, folder or Path())


def strategy(game: str, name: str) -> type[Strategy]:
    """A built-in strategy's class, to extend: `class stubborn(evenhand.strategy("duel", "counter"))`."""
    strategies = load_game(game).strategies
    if normalise_key(name) not in strategies:
        raise InputError(f"`{game}` has no strategy called `{name}`. {did_you_mean(name, strategies)}")
    return strategies[normalise_key(name)]
