"""Picking a player: one of the game's, the expert at some level of skill, or a class or a policy in the folder."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from evenhand.sim.authoring.strategy import about
from evenhand.sim.core.errors import InputError
from evenhand.sim.core.game import Game, Player
from evenhand.sim.core.text import Text
from evenhand.sim.core.values import format_value, normalise
from evenhand.strategies.generic.learner import TOP_SKILL
from evenhand.sweeps.config.learned_players import EXPERT
from evenhand.sweeps.config.players import HUMAN, read_player
from evenhand.sweeps.config.specs import split_file
from evenhand.sweeps.config.study import GENERIC_CHINESE_NAMES
from evenhand.sweeps.results.wording import listed

from .folder import Folder
from .form import Control, Form

#: A knob can name a teammate's file, and a request may name no file but by picking it.
_NAMES_A_FILE = re.compile(r"[/\\:]|\.py", re.IGNORECASE)
_EXPERT_ABOUT = Text("It learns each set of rules when it first meets them, which takes from seconds to minutes.")
_KNOBS_SHOWN = 12


@dataclass
class Seated:
    #: The player, any skill, and last its knobs.
    controls: list[Control]
    spec: str
    player: Player


def seated(form: Form, folder: Folder, game: Game, number: int) -> Seated:
    """The player that the fields with this number name; if they are wrong, the game's usual one."""
    lines = _known(game, folder)
    labels = {name: name_of(game, name) for name in lines}
    usual, others = game.usual_players[0], [f"skill.{number}", f"knobs.{number}"]
    picked = form.select(f"player.{number}", Text("Player {n}", n=number + 1), labels, usual, clears=others)
    picked.help, controls = lines[picked.value], [picked]
    spec, player = usual, read_player(game, usual)
    with form.checking(picked.name):
        spec, player = picked.value, read_player(game, picked.value)
    settings = []
    if player.mind:
        controls.append(skill := form.select(others[0], Text("Skill"), _skills(), str(TOP_SKILL)))
        settings += [f"skill={skill.value}"] if skill.value != str(TOP_SKILL) else []
    controls.append(knobs := form.text(others[1], Text("Knobs of player {n}", n=number + 1)))
    knobs.help = _knobs_help(player)
    with form.checking(knobs.name):
        if _NAMES_A_FILE.search(typed := normalise(knobs.value)):
            raise InputError(Text("A knob here takes a number or a word, and no file. Write KNOB=VALUE,KNOB=VALUE."))
        if settings := [*settings, *filter(None, [typed])]:
            turned = f"{spec}:{','.join(settings)}"
            spec, player = turned, read_player(game, turned)
    return Seated(controls, spec, player)


def name_of(game: Game, spec: str) -> Text:
    """What a page calls a player. A built-in one has a Chinese name too."""
    name, colon, knobs = spec.partition(":")
    chinese = {**GENERIC_CHINESE_NAMES, **game.chinese_names, HUMAN: Text("the person").zh}.get(name, name)
    return Text.verbatim(spec, chinese + colon + knobs)


def _known(game: Game, folder: Folder) -> Mapping[str, str]:
    """Each player's spec, with a line about it."""
    known: dict[str, str] = {name: about(strategy) for name, strategy in game.strategies.items()}
    known |= {EXPERT: _EXPERT_ABOUT} if game.learner else {}
    own_file = split_file(game.spec)[0]
    rulebook = getattr(game, "rulebook", None)
    roots = [f"strategy:{game.spec}", f"{rulebook.__name__}.Strategy" if rulebook else game.interface.__name__]
    roots += [] if rulebook else [strategy.__name__ for strategy in game.strategies.values()]
    known |= folder.extending(roots, but=own_file or "")
    return known | dict.fromkeys(
        folder.policies(game) if game.learner else (), Text("A player that was trained earlier")
    )


def _skills() -> dict[str, str]:
    ends = {0: Text("0, a novice"), TOP_SKILL: Text("{top}, its best", top=TOP_SKILL)}
    return {str(skill): ends.get(skill, str(skill)) for skill in range(TOP_SKILL + 1)}


def _knobs_help(player: Player) -> str:
    if player.name == EXPERT:
        return Text("`games=20000` trains it on so many games: sooner ready, and weaker.")
    usual = [f"`{key}={format_value(value)}`" for key, value in player.settings.items()]
    return Text("As it is now: {knobs}.", knobs=listed(usual, _KNOBS_SHOWN)) if usual else Text("It has no knobs.")
