"""Adding a user's house rules to a game."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from evenhand.sim.authoring.strategy import Configurable
from evenhand.sim.backends.compiled import CompiledGame
from evenhand.sim.core.batch import MAX_HOUSE_RULES
from evenhand.sim.core.errors import InputError
from evenhand.sim.core.game import Game
from evenhand.sim.core.memo import remembered

from .user_files import classes_in, load_class, user_path

_NAMED = re.compile(r"(?P<path>.+\.py)[:：](?P<name>\w+)", re.IGNORECASE)


def with_house_rules(game: Game, specs: Sequence[str], folder: Path) -> Game:
    if not isinstance(game, CompiledGame):
        raise InputError(f"`{game.name}` takes no house rules.")
    rules: dict[str, type[Configurable]] = {}
    for spec in specs:
        named = _NAMED.fullmatch(spec.strip())
        path = user_path(named["path"] if named else spec.strip(), folder)
        names = [named["name"]] if named else list(classes_in(path, game.house_interface))
        if not names:
            raise InputError(
                f"{path} has no house rule for `{game.name}`. "
                f"Write `class my_rule(evenhand.{game.house_interface.__name__}):`."
            )
        rules |= {f"{path}:{name}": load_class(path, name, game.house_interface) for name in names}
    if len(rules) > MAX_HOUSE_RULES:
        raise InputError(f"A game takes at most {MAX_HOUSE_RULES} house rules, not {len(rules)}. Merge some.")
    return _extended(game, tuple(rules.items()))


@remembered
def _extended(game: CompiledGame, rules: tuple[tuple[str, type[Configurable]], ...]) -> Game:
    taken = {*game.parameters, *(found.field.name for found in game.counters)}
    for label, rule in rules:
        own = {name for name, field in rule.FIELDS.items() if field.spec.kept} - set(game.house_interface.FIELDS)
        if clashes := sorted(own & taken):
            raise InputError(f"{label}: `{clashes[0]}` is already a rule or a counter. Give it another name.")
        taken |= own
    return replace(game, house=dict(rules))
