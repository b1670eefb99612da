"""From a study file, or a mapping of the same shape, to a checked `Study`. No game is played here."""

import json
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomli_w

from ..sim.errors import InputError, did_you_mean
from ..sim.game import MAX_SEED, Game, Player
from ..sim.parameters import Value
from ..sim.text import LANGUAGES, Language, Text
from ..sim.values import plain, plain_key, read_flag
from ..strategies.games import GAME_MODULES, load_game
from ..strategies.players import read_player
from .reading import base_rules, read_toml
from .study import EXPLOIT, Budget, Lineup, Refit, Study
from .study_keys import at, both_languages, keyed, positive, read_precision, table, whole, word_list, words
from .study_space import check_space, read_space
from .study_targets import read_refit, read_targets

StudySource = str | os.PathLike[str] | Mapping[str, Any] | Study
SHIPPED = Path(__file__).parent / "studies"
MAX_PLAYERS = 64
MAX_TRIALS = 100_000
MAX_GAMES = 10**12
MAX_MINUTES = 100_000
ADAPT_TRIALS = 16

#: Sections that other commands read for themselves.
SECTIONS = ("exploit", "variants", "audit")
_KEYS = (
    *("title", "title_zh", "question", "question_zh", "lang", "game", "seed", "extends", "house_rules", "rules"),
    *("players", "matchups", "tune", "targets", "budget", "adapt", "games", "precision", "minutes_each", *SECTIONS),
)


def shipped_studies() -> dict[str, Path]:
    return {path.stem: path for path in sorted(SHIPPED.glob("*.toml"))}


def find_study(name: str | os.PathLike[str]) -> Path:
    """A file, or else the shipped study of that name."""
    path, shipped = Path(name).expanduser(), shipped_studies()
    if os.path.lexists(path) and not (path.is_dir() and path.name in shipped):
        return path
    if path.parent != Path():
        return path
    if found := {plain_key(stem): file for stem, file in shipped.items()}.get(plain_key(path.stem)):
        return found
    nearby = [*(file.name for file in sorted(Path().glob("*.toml"))), *shipped]
    raise InputError(f"{path}: there is no such file or shipped study. {did_you_mean(path.name, nearby)}")


def load_study(source: StudySource) -> Study:
    """`source` is a file, the name of a shipped study, or a mapping with a study's keys."""
    if isinstance(source, Study):
        return source
    path = None if isinstance(source, Mapping) else find_study(source)
    given = source if isinstance(source, Mapping) else read_toml(path or Path())
    with at(str(path or "study")):
        study = _read(keyed(given, _KEYS, "a study"), path)
    return replace(study, text=_text(path, given))


def _read(keys: Mapping[str, Any], path: Path | None) -> Study:
    folder = path.parent if path else Path()
    game = _game(keys, folder)
    cast = _Cast(game, folder, keys.get("players"))
    name = path.stem if path else game.title.en
    study = Study(
        game=game,
        path=path,
        title=both_languages(keys, "title") or Text(name, name),
        question=both_languages(keys, "question"),
        lang=_language(keys.get("lang", "en")),
        seed=seed if (seed := whole(keys, "seed", 0, MAX_SEED)) is not None else 1,
        given=_rules(game, keys, folder),
        players=cast.players,
        matchups=(),
        budget=_budget(keys.get("budget", {})),
        games=whole(keys, "games", 2, MAX_GAMES),
        precision=read_precision(keys["precision"]) if "precision" in keys else None,
        minutes_each=positive(keys, "minutes_each", 0.001, 1_000),
        sections={key: keys[key] for key in SECTIONS if key in keys},
    )
    if study.games and study.precision:
        raise InputError("it has both `games` and `precision`. Keep one.")
    with at("`matchups`"):
        listed = _listed_matchups(keys.get("matchups", []), cast)
    with at("[rules]"):
        # Checked before the targets, so that a clash among these rules is not blamed on one of them.
        game.rules(study.given)
    usual = listed[0] if len(listed) == 1 else cast.obvious_lineup
    targets = read_targets(study, keys.get("targets", []), cast.seat, usual)
    terms = [term for target in targets for term in target.terms if term.metric != EXPLOIT]
    matchups = tuple(dict.fromkeys([*listed, *(term.players for term in terms)])) or (cast.first_pair,)
    with at("[rules]"):
        for lineup in matchups:
            study.match(lineup)
    study = replace(study, targets=targets, matchups=matchups)
    with at("[tune]"):
        study = replace(study, tune=read_space(game, keys.get("tune", {})))
        if study.tune and not targets:
            raise InputError("there is nothing to tune toward. Add a [[targets]] table, or leave [tune] out.")
        check_space(study)
    with at("`adapt`"):
        return replace(study, adapt=_adapt(study, keys.get("adapt", False), cast))


def _game(keys: Mapping[str, Any], folder: Path) -> Game:
    if "game" not in keys:
        raise InputError(f'it has no `game`. Add `game = "{next(iter(GAME_MODULES))}"` at the top.')
    with at("`game`"):
        game = load_game(name := words(keys["game"]))
    with at("`house_rules`"):
        return load_game(name, word_list(keys["house_rules"]), folder) if "house_rules" in keys else game


def _rules(game: Game, keys: Mapping[str, Any], folder: Path) -> dict[str, Value]:
    rules: dict[str, Value] = {}
    with at("`extends`"):
        for source in word_list(keys.get("extends", [])):
            rules |= base_rules(game, source, folder)
    with at("[rules]"):
        return rules | game.read_rules(table(keys.get("rules", {})))


def _language(value: object) -> Language:
    for lang in LANGUAGES:
        if plain_key(str(value)) == lang:
            return lang
    raise InputError(f"`lang`: `{value}` is not a language of the reports. Choose from: {', '.join(LANGUAGES)}.")


def _budget(given: object) -> Budget:
    with at("[budget]"):
        keys = keyed(given, ("trials", "games", "minutes"), "the budget")
        trials, games = whole(keys, "trials", 1, MAX_TRIALS), whole(keys, "games", 2, MAX_GAMES)
        return Budget(trials, games, positive(keys, "minutes", 0.001, MAX_MINUTES))


class _Cast:
    """The study's players by name. A line-up may also give a player by its spec, who then joins them."""

    def __init__(self, game: Game, folder: Path, given: object) -> None:
        self._game, self._folder, self._is_usual = game, folder, given is None
        self.players: dict[str, Player] = {}
        with at("[players]"):
            specs = game.usual_players if given is None else given
            named = {str(spec): spec for spec in specs} if isinstance(specs, list | tuple) else table(specs)
            if not 1 <= len(named) <= MAX_PLAYERS:
                raise InputError(f'name from 1 to {MAX_PLAYERS} players, as in `plain = "random"`, not {len(named)}.')
            for name, spec in named.items():
                with at(f"`{name}`"):
                    self.players[words(name)] = read_player(game, spec, folder)
        names = list(self.players)
        self.first_pair: Lineup = (names[0], names[min(1, len(names) - 1)])
        self.obvious_lineup = (names[0],) * 2 if self._is_usual else self.first_pair if len(names) <= 2 else None

    def seat(self, given: object) -> Lineup:
        if not (names := word_list(given)):
            raise InputError(f"the list is empty. Name players from: {', '.join(self.players)}.")
        return tuple(map(self._name, names))

    def _name(self, typed: str) -> str:
        if typed in self.players:
            return typed
        if alike := [name for name in self.players if plain_key(name) == plain_key(typed)]:
            return alike[0]
        if ":" not in plain(typed) and plain_key(typed) not in self._game.strategies:
            known = dict.fromkeys([*self.players, *self._game.strategies])
            raise InputError(f"`{typed}` is not under [players]. {did_you_mean(typed, known)}")
        self.players[typed] = read_player(self._game, typed, self._folder)
        return typed


def _listed_matchups(given: object, cast: _Cast) -> list[Lineup]:
    if not isinstance(given, list | tuple) or not all(isinstance(lineup, list | tuple) for lineup in given):
        raise InputError('write a list of line-ups, as in [["careful", "timid"], ["timid", "timid"]].')
    return [cast.seat(lineup) for lineup in given]


def _adapt(study: Study, given: object, cast: _Cast) -> Refit | None:
    """True, a list of players, or a table with `players`, `trials` and `knobs`."""
    if isinstance(given, list | tuple):
        given = {"players": given}
    if not isinstance(given, Mapping) and not read_flag(given):
        return None
    keys = keyed(given, ("players", "trials", "knobs"), "`adapt`") if isinstance(given, Mapping) else {}
    terms = [term for target in study.targets for term in target.terms if term.metric != EXPLOIT]
    playing = tuple(dict.fromkeys(name for term in terms for name in term.players))
    if not playing:
        raise InputError("players adapt within the matchups of targets, and there are none. Add a [[targets]] table.")
    players = cast.seat(keys["players"]) if "players" in keys else playing
    for name in (name for name in players if name not in playing):
        raise InputError(f"`{name}` plays in no target. Choose from: {', '.join(playing)}.")
    return read_refit(study, keys, players, ADAPT_TRIALS)


def _text(path: Path | None, given: Mapping[str, Any]) -> str:
    """The file as its author wrote it, comments and all, where it is UTF-8; else the same keys, written afresh."""
    try:
        if path and "\0" not in (text := path.read_text("utf-8-sig")):
            return text
    except (OSError, ValueError):
        pass
    return tomli_w.dumps(json.loads(json.dumps(given, default=_as_data)))


def _as_data(value: object) -> object:
    if isinstance(value, Mapping | range):
        return dict(value) if isinstance(value, Mapping) else list(value)
    return value.spec if isinstance(value, Player) else getattr(value, "__name__", str(value))
