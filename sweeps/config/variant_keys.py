"""Reading rule variants: a study's `[variants.NAME]` tables, and the text of `--variant`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from evenhand.sim.core.errors import InputError
from evenhand.sim.core.game import Game
from evenhand.sim.core.values import format_value, normalise, normalise_key, read_texts

from .games import load_game
from .study import Study
from .toml_file import Section, base_rules
from .variants import BASELINE, TUNED, Variant

MAX_VARIANTS = 64
_HOUSE_KEYS = ("house_rules", "house_rule")
_OWN_KEYS = ("extends", "rules", *_HOUSE_KEYS)
_NO_HOUSE_RULES = ("off", "none", "false")
# A comma starts the next rule unless it groups the digits of a number.
_NEXT_RULE = re.compile(r"[,;、](?!\d{3}(?:\D|$))")
_NAMED = re.compile(r"(?P<name>[^=:]+):\s+(?P<rules>.*)", re.DOTALL)


def baseline_of(study: Study) -> Variant:
    return Variant(
        BASELINE, study.game, study.given, study.players, study.seed, len(study.matchups[0]), study.minutes_each
    )


def without_house_rules(study: Study) -> Study:
    game = load_game(study.game.name)
    return replace(study, game=game, given={key: value for key, value in study.given.items() if key in game.parameters})


def read_variants(study: Study, given: Mapping[str, object] | Sequence[str] = ()) -> list[Variant]:
    """The study's own rules, and then `given`, or else the study's variants. Each is checked with every matchup."""
    if not given:
        tables, folder = study.file.section("variants"), study.folder
    elif isinstance(given, Mapping):
        tables, folder = Section({str(name): keys for name, keys in given.items()}, Path("variants")), Path()
    else:
        tables, folder = Section(_typed_tables([given] if isinstance(given, str) else given), Path("--variant")), Path()
    if (count := len(tables.entries)) > MAX_VARIANTS:
        raise tables.error(f"{count} variants are too many. Keep {MAX_VARIANTS}, or tune the rule with a sweep.")
    variants = [baseline_of(study)]
    for name, keys in tables.entries.items():
        if name.strip() in ("", BASELINE, TUNED):
            raise tables.error(f"a variant needs a name other than `{BASELINE}` and `{TUNED}`. Pick another.", name)
        if not isinstance(keys, Mapping):
            raise tables.error("a variant is a table of rules. Write them under a heading like [variants.NAME].", name)
        variants.append(_variant(study, name, replace(tables, entries=keys, place=(*tables.place, name)), folder))
    return variants


def _variant(study: Study, name: str, keys: Section, folder: Path) -> Variant:
    game = study.game
    for key in _HOUSE_KEYS:
        game = keys.get(key, lambda files: _with_house_rules(study.game, files, folder), game)
    rules = {} if "extends" in keys else {key: value for key, value in study.given.items() if key in game.parameters}
    with keys.at("extends"):
        for source in keys.get("extends", read_texts, ()):
            rules |= base_rules(game, source, folder)
    own = {key: value for key, value in keys.entries.items() if normalise_key(key) not in _OWN_KEYS}
    rules |= replace(keys, entries=own).as_rules(game) | keys.section("rules").as_rules(game)
    variant = replace(baseline_of(study), name=name, game=game, given=rules)
    with keys.at():
        for lineup in study.matchups:
            variant.match(lineup)
    return variant


def _with_house_rules(game: Game, given: object, folder: Path) -> Game:
    is_none = normalise_key(format_value(given)) in _NO_HOUSE_RULES
    return load_game(game.name, () if is_none else read_texts(given), folder)


def _typed_tables(texts: Sequence[str]) -> dict[str, object]:
    """Each text is `key=value,key=value`, a preset or a rules file, and may start with `name: `."""
    tables: dict[str, object] = {}
    for text in texts:
        named = _NAMED.fullmatch(typed := normalise(str(text).replace("：", ": ")))
        name, rules = (named["name"].strip(), named["rules"]) if named else (typed, typed)
        try:
            if not rules:
                raise InputError("it is empty. Write `key=value,key=value`, or name a preset.")
            if name in tables:
                raise InputError("it is given twice. Keep one.")
            tables[name] = _typed_table(rules)
        except InputError as error:
            raise InputError(f"--variant: `{text}`: {error}") from None
    return tables


def _typed_table(text: str) -> dict[str, object]:
    keys: dict[str, object] = {}
    for number, setting in enumerate(filter(str.strip, _NEXT_RULE.split(text))):
        key, equals, value = (part.strip() for part in setting.partition("="))
        if number == 0 and not equals:
            key, value = "extends", key
        if not (key and value) or "=" in value:
            raise InputError(f"`{setting.strip()}` is not one rule. Write `key=value,key=value`.")
        if key in keys:
            raise InputError(f"`{key}` is set twice. Keep one.")
        keys[key] = value.split("+") if normalise_key(key) in _HOUSE_KEYS and ".py" in value else value
    return keys
