"""Flags, or a function's arguments, laid over a study."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from evenhand.sim.core.values import format_value, normalise_key, read_language, read_texts

from .games import GAME_MODULES
from .how_long import read_how_long
from .match_config import MatchConfig, read_config
from .rule_files import read_settings
from .study import Study
from .study_file import StudySource, load_study
from .toml_file import TomlTable


@dataclass(frozen=True, kw_only=True)
class Overrides:
    """Each is as the user typed it, and None or empty leaves the study's own."""

    rules: object = None
    extends: object = None
    #: These join the study's own.
    house_rules: object = None
    players: object = None
    games: int | None = None
    precision: float | str | None = None
    seed: int | None = None
    lang: str | None = None
    interpret: bool = False

    def laid_over(self, source: StudySource, *, is_lineup: bool = True) -> Study:
        """`source` may also be a game's name. `players` sit down together if `is_lineup`; else each is met alone."""
        study = load_study({"game": source} if is_game(source) else source)
        config = self._config(study)
        study = replace(study, game=config.game, given=config.rules, seed=config.seed)
        if config.players:
            players = [named.player for named in config.players]
            names = tuple(player.spec for player in players)
            lineup = names if is_lineup and len(names) > 1 else (names * 2)[:2]
            study = replace(study, players=dict(zip(names, players, strict=True)), matchups=(lineup,))
        for lineup in study.matchups:
            study.match(lineup)
        games, precision = read_how_long(self.games, self.precision, fewest=2)
        if games or precision:
            study = replace(study, games=games, precision=precision)
        return replace(study, lang=read_language(self.lang or study.lang))

    def flags(self, study: Study, variants: Sequence[str] = ()) -> list[str]:
        """The same on the command line. `study` is what `laid_over` gave."""
        flags = [("--rules", source) for source in read_texts(self.extends or ())]
        flags += [("--house-rule", spec) for spec in read_texts(self.house_rules or ())]
        flags += [("--set", f"{key}={format_value(value)}") for key, value in read_settings(self.rules or {}).items()]
        named = read_config(TomlTable.of_arguments(players=self.players), base=MatchConfig(study.game)).players
        flags += [("--player", one.spec) for one in named]
        flags += [("--variant", text) for text in variants]
        others = {"--games": self.games, "--precision": self.precision, "--seed": self.seed, "--lang": self.lang}
        flags += [(flag, str(value)) for flag, value in others.items() if value is not None]
        return [word for flag in flags for word in flag]

    def _config(self, study: Study) -> MatchConfig:
        house_rules = [*study.game.house_files, *read_texts(self.house_rules)] if self.house_rules else None
        given = TomlTable.of_arguments(
            house_rules=house_rules, extends=self.extends, rules=self.rules, players=self.players, seed=self.seed
        )
        base = MatchConfig(study.game, own_rules=study.given, seed=study.seed)
        return read_config(given, base=base, interpret=self.interpret)


def is_game(source: StudySource) -> bool:
    return isinstance(source, str) and normalise_key(source) in GAME_MODULES
