"""The one reader of `game`, `house_rules`, `extends`, `rules`, `players` and `seed`.

Flags, Python arguments, studies, variants, gates and scripts all arrive here as tables, so that each key takes the same
forms wherever it is written.
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from evenhand.sim.core.errors import InputError
from evenhand.sim.core.game import MAX_SEED, Game, Match, Player
from evenhand.sim.core.parameters import Value
from evenhand.sim.core.text import Text
from evenhand.sim.core.values import about, read_count, read_text

from .games import GAME_MODULES, load_game
from .house import read_house_specs
from .players import read_player
from .rule_files import read_extends, read_rules
from .toml_file import TomlTable

MATCH_KEYS = ("game", "house_rules", "extends", "rules", "players", "seed")
DEFAULT_SEED = 1
PlayerReader = Callable[[Game, Any, Path], Player]


class NamedPlayer(NamedTuple):
    #: Its key in a table of players; in a list, its spec.
    name: str
    #: As typed.
    spec: str
    player: Player


@dataclass(frozen=True)
class MatchConfig:
    """What the keys say. Each is checked on its own; `match` checks that they go together."""

    game: Game
    #: The preset that `extends` comes down to, if any, and the user's own rules over it.
    preset: str = ""
    own_rules: Mapping[str, Value] = field(default_factory=dict)
    players: tuple[NamedPlayer, ...] = ()
    seed: int = DEFAULT_SEED

    @property
    def rules(self) -> dict[str, Value]:
        """Every rule that was set, the preset's included."""
        preset_rules = self.game.presets[self.preset].rules if self.preset else {}
        return {**preset_rules, **self.own_rules}

    def match(self) -> Match:
        return self.game.match(self.rules, [named.player for named in self.players], self.seed)


def read_config(
    *tables: TomlTable,
    base: MatchConfig | None = None,
    player_reader: PlayerReader = read_player,
    interpret: bool = False,
) -> MatchConfig:
    """Each key comes from the last table that has it, or else from `base`; only `rules` add up.

    `extends` starts the rules afresh, so it replaces those of `base`.
    """
    game = read_game(*tables, base=base.game if base else None)
    if interpret or (base and base.game.is_interpreted):
        game = game.interpreted()
    config = base or MatchConfig(game)
    # The rules of a house rule go with it when it is switched off.
    preset, rules = config.preset, {key: value for key, value in config.own_rules.items() if key in game.parameters}
    if "extends" in (table := holder_of("extends", *tables)):
        preset, rules = read_extends(table, game)
    for table in tables:
        rules |= read_rules(table, game)
    players = config.players
    if "players" in (table := holder_of("players", *tables)):
        players = _read_players(table, game, player_reader)
    seed = holder_of("seed", *tables).get("seed", _read_seed, config.seed)
    return MatchConfig(game, preset, rules, players, seed)


def read_game(*tables: TomlTable, base: Game | None = None) -> Game:
    """Only `game` and `house_rules`."""
    example = json.dumps(next(iter(GAME_MODULES)))
    game = base or holder_of("game", *tables).need("game", lambda name: load_game(read_text(name)), example)
    table = holder_of("house_rules", *tables)
    return table.get("house_rules", lambda given: load_game(game.name, read_house_specs(given), table.folder), game)


def holder_of(key: str, *tables: TomlTable) -> TomlTable:
    """The last table that has `key`. If none has, the last of all, which is where to add it."""
    return next((table for table in reversed(tables) if key in table), tables[-1])


def _read_players(table: TomlTable, game: Game, player_reader: PlayerReader) -> tuple[NamedPlayer, ...]:
    """One spec, a list of them, or a table that names each."""
    given = table.need("players", lambda value: value)
    if isinstance(given, Mapping):
        listed = table.section("players")
        specs = list(given.items())
    else:
        specs = [(str(spec), spec) for spec in (given if isinstance(given, list | tuple) else [given])]
        listed = replace(table, entries=dict(specs), place=(*table.place, "players"))
    players = []
    for name, spec in specs:
        with listed.at(name):
            if not str(name).strip() and isinstance(given, Mapping):
                raise InputError(Text("a player needs a name. Write one before the `=`."))
            player = player_reader(game, spec, table.folder)
        players.append(NamedPlayer(name, spec.strip() if isinstance(spec, str) else player.spec, player))
    return tuple(players)


def _read_seed(value: object) -> int:
    with about("seed"):
        return read_count(value, 0, MAX_SEED)
