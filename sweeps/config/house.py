"""Adding a user's house rules to a game."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from evenhand.sim.authoring.strategy import Configurable
from evenhand.sim.backends.compiled import CompiledGame
from evenhand.sim.core.batch import MAX_HOUSE_RULES
from evenhand.sim.core.errors import InputError
from evenhand.sim.core.game import Game
from evenhand.sim.core.memo import remembered
from evenhand.sim.core.text import Text
from evenhand.sim.core.values import normalise_key, read_texts

from .specs import split_file
from .user_files import classes_in, load_class, user_path

_NONE = ("off", "none", "false")


def read_house_specs(given: object) -> list[str]:
    """`file.py` or `file.py:name`, a list of them, or `off` for none."""
    return [spec for spec in read_texts(given) if normalise_key(spec) not in _NONE]


def with_house_rules(game: Game, specs: Sequence[str], folder: Path) -> Game:
    if not isinstance(game, CompiledGame):
        raise InputError(Text("`{game}` takes no house rules.", game=game.name))
    rules: dict[str, type[Configurable]] = {}
    for spec in specs:
        file, name = split_file(spec)
        path = user_path(file or name, folder)
        names = [name] if file and name else list(classes_in(path, game.house_interface))
        if not names:
            problem = Text(
                "{path} has no house rule for `{game}`. Write `class my_rule(evenhand.{interface}):`.",
                path=path,
                game=game.name,
                interface=game.house_interface.__name__,
            )
            raise InputError(problem)
        rules |= {f"{path}:{name}": load_class(path, name, game.house_interface) for name in names}
    if len(rules) > MAX_HOUSE_RULES:
        problem = Text(
            "A game takes at most {most} house rules, not {count}. Merge some.", most=MAX_HOUSE_RULES, count=len(rules)
        )
        raise InputError(problem)
    return _extended(game, tuple(rules.items()))


@remembered
def _extended(game: CompiledGame, rules: tuple[tuple[str, type[Configurable]], ...]) -> Game:
    taken = {*game.parameters, *(found.field.name for found in game.counters)}
    for label, rule in rules:
        own = {name for name, field in rule.FIELDS.items() if field.spec.kept} - set(game.house_interface.FIELDS)
        if clashes := sorted(own & taken):
            problem = Text(
                "{label}: `{name}` is already a rule or a counter. Give it another name.", label=label, name=clashes[0]
            )
            raise InputError(problem)
        taken |= own
    return replace(game, house=dict(rules))
