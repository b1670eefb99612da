"""The game, the rules and the players that an address names. The pages share these fields."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from evenhand.sim.core.errors import InputError
from evenhand.sim.core.game import FIXED, MAX_SEED, ROTATE, Game, Match
from evenhand.sim.core.kinds import spoken
from evenhand.sim.core.parameters import Rules, Value, with_defaults
from evenhand.sim.core.text import Text, as_text
from evenhand.sim.core.values import format_value, read_count
from evenhand.sweeps.config.games import GAME_MODULES, load_game
from evenhand.sweeps.config.match_config import DEFAULT_SEED, read_config
from evenhand.sweeps.config.toml_file import TomlTable

from .folder import Folder
from .form import Control, Form
from .players import Seated, seated
from .visit import Visit

#: The prefix of a field that changes a rule.
SET = "set."
#: What no longer means anything under other rules to start from, and under another game.
OF_THE_RULES = (SET, "count", "tune.", "min.", "max.", "seat")
OF_THE_GAME = (*OF_THE_RULES, "preset", "house.", "player.", "skill.", "knobs.", "target.", "title")
_NAMED_IN_A_MESSAGE = re.compile(r"`([\w.]+)[`=]")


class Unplayable(InputError):
    """The game or its preset cannot be read, so no control can be drawn but these."""

    controls: list[Control]


@dataclass
class Setup:
    form: Form
    folder: Folder
    #: The controls for the game, its house rules and the rules to start from.
    controls: list[Control]
    #: `game`, `extends` and `house_rules`, as a study or a command's function takes them.
    source: dict[str, Any]
    game: Game
    #: The rules that the preset sets, and those that the user has changed.
    base: dict[str, Value]
    changes: dict[str, Value]
    #: How many players are named: two sides, or one for each seat.
    count: int
    unchanged: Rules
    #: With the changes, even if they do not go together.
    rules: Rules

    @property
    def given(self) -> dict[str, Value]:
        return self.base | self.changes

    def players(self) -> list[Seated]:
        return [seated(self.form, self.folder, self.game, number) for number in range(self.count)]

    def check_player(self, one: Seated) -> None:
        """A saved policy cannot play all rules."""
        with self.form.checking(one.controls[0].name):
            if one.player.mind and not self.form.problems:
                one.player.mind.check(self.game, self.rules)

    def match(self, players: list[Seated]) -> Match | None:
        """None, with the fault laid to a control, if these players cannot play the changed rules."""
        for one in players:
            self.check_player(one)
        if self.form.problems:
            return None
        return self.game.match(self.given, [one.player for one in players], is_fixed=self.seating().value == FIXED)

    def arguments(self) -> dict[str, Any]:
        """The unchanged rules with their players, as `evenhand.compare` takes them, but for the game."""
        players, seed = self.players(), self.seed()
        self.match(players)
        keys = {key: value for key, value in self.source.items() if key != "game"}
        return keys | {"players": [one.spec for one in players], "seed": seed, "seating": self.seating().value}

    def seating(self) -> Control:
        options = {ROTATE: Text("Players change seats"), FIXED: Text("Each player keeps a seat")}
        return self.form.select("seating", Text("Seating"), options, ROTATE)

    def seed(self) -> int:
        with self.form.checking("seed"):
            return read_count(self.form.get("seed") or DEFAULT_SEED, 0, MAX_SEED)
        return DEFAULT_SEED

    def count_control(self) -> Iterator[Control]:
        """Nothing, where there is no choice."""
        if len(counts := _counts(self.game, self.base)) > 1:
            yield self.form.select("count", Text("How many play"), counts, "2")

    @property
    def variant(self) -> str:
        """The changes, as `--variant` takes them."""
        return ",".join(f"{key}={format_value(value)}" for key, value in self.changes.items())


def read_setup(visit: Visit) -> Setup:
    form, folder = visit.form, visit.folder
    controls: list[Control] = []
    try:
        source = _read_source(form, folder, controls)
        config = read_config(TomlTable.of_arguments(**source))
        game, base = config.game, config.rules
        count = int(form.one_of("count", _counts(game, base), "2"))
        unchanged = game.rules(base, count)
    except InputError as error:
        form.blame(controls[-1].name, as_text(error.args[0]))
        unplayable = Unplayable(error.args[0])
        unplayable.controls = controls
        raise unplayable from None
    changes = _read_changes(form, game)
    rules = _checked(form, game, base, changes, count) or with_defaults(
        game.parameters, base | changes, unchanged.seats
    )
    changes = {key: value for key, value in changes.items() if value != usual_value(game, key, base, unchanged, rules)}
    return Setup(form, folder, controls, source, game, base, changes, count, unchanged, rules)


def usual_value(game: Game, key: str, base: dict[str, Value], unchanged: Rules, rules: Rules) -> Value:
    """What a rule is if the user leaves it alone. Some follow another rule, which they may have changed."""
    declared = game.parameters[key]
    follows = key not in base and (declared.default_if or declared.seat is not None)
    return declared.default_under(rules) if follows else unchanged[key]


def _read_source(form: Form, folder: Folder, controls: list[Control]) -> dict[str, Any]:
    """Adds each control before reading what it names, so that the last is to blame for any error."""
    games: dict[str, str] = {spec: spec for spec in folder.games} | {
        name: load_game(name).title for name in GAME_MODULES
    }
    chosen = form.select(
        "game", Text.in_context("to pick", "Game"), games, next(iter(games)), clears=OF_THE_GAME, is_pinned=True
    )
    chosen.help = folder.games.get(chosen.value, "")
    controls.append(chosen)
    game = load_game(chosen.value)

    switches = _house_switches(form, folder, game, chosen.value)
    controls += switches.values()
    house_rules = [spec for spec, one in switches.items() if one.value == "true" and one.name not in form.problems]

    presets: dict[str, str] = {name: _preset_label(name, one.about) for name, one in game.presets.items()}
    presets |= {file: file for file in folder.rule_files(game)}
    preset = form.select("preset", Text("Start from"), presets, next(iter(presets)), clears=OF_THE_RULES)
    if preset.value in game.presets and not game.is_users:
        preset.help = Text.verbatim(game.presets[preset.value].about.en, "")
    controls.append(preset)
    return {"game": chosen.value, "extends": preset.value} | ({"house_rules": house_rules} if house_rules else {})


def _house_switches(form: Form, folder: Folder, game: Game, game_spec: str) -> dict[str, Control]:
    """By its spec, a switch for each house rule in the folder. One that is on and cannot be loaded gets the blame."""
    switches = {}
    interface = getattr(game, "house_interface", None)
    for spec, about in folder.extending([interface.__name__] if interface and not game.is_users else []).items():
        switches[spec] = switch = form.switch(f"house.{spec}", spoken(spec.rpartition(":")[2]))
        switch.help, switch.clears = about, OF_THE_RULES
    for spec in form.under("house.").keys() - switches.keys():
        form.one_of(f"house.{spec}", (), "")
    for spec, switch in switches.items():
        if switch.value == "true":
            with form.checking(switch.name):
                load_game(game_spec, [spec])
    return switches


def _preset_label(name: str, about: Text) -> Text:
    """A preset has no Chinese name, so there its line is the label, and not the help."""
    return Text.verbatim(spoken(name), about.zh)


def _counts(game: Game, base: dict[str, Value]) -> dict[str, str]:
    counts: dict[str, str] = {}
    for count in sorted({2, *game.seat_range}):
        with suppress(InputError):
            seats = game.rules(base, count).seats
            counts[str(count)] = str(count) if seats == count else Text("2 sides in {seats} seats", seats=seats)
    return counts or {"2": "2"}


def _read_changes(form: Form, game: Game) -> dict[str, Value]:
    changes = {}
    for key, typed in form.under(SET).items():
        if key not in game.parameters:
            form.blame(SET + key, Text("`{key}` is not a rule of this game. Undo the changes.", key=key[:80]))
        elif typed.strip():
            with form.checking(SET + key):
                changes[key] = game.parameters[key].read_plainly(typed)
    return changes


def _checked(form: Form, game: Game, base: dict[str, Value], changes: dict[str, Value], count: int) -> Rules | None:
    """None if the rules do not go together. That is laid to the rule that the message names, or the last change."""
    try:
        return game.rules(base | changes, count)
    except InputError as error:
        named = [key for key in _NAMED_IN_A_MESSAGE.findall(str(error)) if key in base | changes]
        form.blame(SET + next(iter(named), [*changes][-1]), as_text(error.args[0]))
        return None
