"""Reading the TOML files that users write: studies, rule files and gates."""

import tomllib
from pathlib import Path
from typing import Any

from ..sim.errors import InputError, did_you_mean
from ..sim.game import Game
from ..sim.parameters import Value
from ..sim.values import plain_key


def read_toml(path: Path) -> dict[str, Any]:
    """Errors name the file."""
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise InputError(f"{path}: cannot read this file ({error.strerror}). Check the path.") from None
    except ValueError as error:
        raise InputError(f"{path}: this is not valid TOML: {error}.") from None


def base_rules(game: Game, source: str, folder: Path) -> dict[str, Value]:
    """What `--rules` and `extends` name: a preset, or a file with a `[rules]` table, found from `folder`."""
    if plain_key(source) in game.presets:
        return dict(game.presets[plain_key(source)].rules)
    if not (folder / source).is_file():
        raise InputError(f"`{source}` is neither a file nor a preset. {did_you_mean(source, game.presets)}")
    return game.read_rules(read_toml(folder / source).get("rules", {}))
