"""A script of deals and moves, written by hand or saved from a game at the terminal."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import tomli_w

from evenhand.sim.core import shell
from evenhand.sim.core.errors import InputError
from evenhand.sim.core.game import Game, Match, Player
from evenhand.sim.core.text import Text
from evenhand.sim.core.values import normalise_key, read_count, read_flag, read_text, read_texts
from evenhand.sweeps.config.learned_players import EXPERT, LEARNED
from evenhand.sweeps.config.match_config import MATCH_KEYS, read_config, read_game
from evenhand.sweeps.config.players import HUMAN
from evenhand.sweeps.config.specs import from_folder
from evenhand.sweeps.config.toml_file import TomlTable, open_toml

FORMAT_VERSION = 1
MAX_CLOCK = 100_000
_KEYS = ("format_version", "title", "game_version", *MATCH_KEYS, "unfinished", "steps", "expect")
_HEADER = "# A saved game of Evenhand. To see it again: evenhand replay --script THIS_FILE\n"


@dataclass(frozen=True)
class Entry:
    """A move or an expectation, as typed."""

    key: str
    text: str
    section: TomlTable

    def error(self, problem: str) -> InputError:
        return self.section.error(problem)


@dataclass(frozen=True)
class ScriptStep:
    #: The trick or turn.
    clock: int
    moves: tuple[Entry, ...]
    expected: tuple[Entry, ...]
    section: TomlTable


@dataclass(frozen=True)
class Script:
    path: Path
    title: str
    match: Match
    has_seed: bool
    steps: tuple[ScriptStep, ...]
    #: Of the end of the game. With any, the game is played out; with none it stops after the last step.
    expected: tuple[Entry, ...]
    #: The game was left at the first question that the script does not answer.
    is_unfinished: bool

    @property
    def moves(self) -> list[tuple[int, str]]:
        """Each with its trick or turn, as `saved_game` takes them."""
        return [(step.clock, move.text) for step in self.steps for move in step.moves]


def load_script(path: Path, *, interpret: bool = False) -> Script:
    top = open_toml(path)
    if top.get("format_version", read_count, 1) > FORMAT_VERSION:
        raise InputError(Text("{path} was written by a newer Evenhand. Upgrade Evenhand to read it.", path=path))
    top.allow(*_KEYS)
    game = read_game(top)
    if (version := top.get("game_version", read_count, game.version)) != game.version:
        raise top.error(
            Text(
                "this game was played in version {version} of `{game}`, and this is version {current}, in which "
                "the cards may fall differently. To try it, remove the line.",
                version=version,
                game=game.name,
                current=game.version,
            ),
            "game_version",
        )
    config = read_config(TomlTable.of_arguments(players=[HUMAN, HUMAN]), top, allows_human=True, interpret=interpret)
    with top.at():
        match = config.match()
    steps, expected = tuple(_steps(top, game)), tuple(_expected(top.section("expect")))
    is_unfinished = top.get("unfinished", read_flag, False)
    if not (steps or expected or is_unfinished):
        raise top.error(Text("it has no moves and expects nothing. Add a `[[steps]]` table."))
    return Script(path, top.get("title", read_text, ""), match, "seed" in top, steps, expected, is_unfinished)


def _steps(top: TomlTable, game: Game) -> Iterator[ScriptStep]:
    unit, clock = game.length_unit.en, 0
    for step in top.sections("steps"):
        step.allow(unit, "moves", "expect")
        last, clock = clock, step.get(unit, lambda typed: read_count(typed, 1, MAX_CLOCK), clock + 1)
        if clock <= last:
            raise step.error(
                Text("this comes after {unit} {last}. Give each {unit} one step, in order.", unit=unit, last=last), unit
            )
        texts = enumerate(step.get("moves", read_texts, ()))
        moves = tuple(Entry("", text, step.below("moves").below(number)) for number, text in texts)
        yield ScriptStep(clock, moves, tuple(_expected(step.section("expect"))), step)


def _expected(table: TomlTable, prefix: str = "") -> Iterator[Entry]:
    for key, value in table.entries.items():
        if isinstance(value, Mapping):
            yield from _expected(table.section(key), f"{prefix}{key}.")
        else:
            text = " ".join(table.need(key, read_texts))
            yield Entry(normalise_key(prefix + key), text, table.below(key))


def replay_command(path: Path) -> str:
    return shell.join(["evenhand", "replay", "--script", path])


def saved_game(match: Match, moves: Sequence[tuple[int, str]], outcome: Mapping[str, Any] | None, folder: Path) -> str:
    """The script of a game: the seed gives the cards and the bots' play, and `moves` the rest, each with its clock."""
    game = match.game
    saved: dict[str, Any] = {
        "format_version": FORMAT_VERSION,
        "game": from_folder(game.spec, folder),
        "game_version": game.version,
    }
    if game.house_files:
        saved["house_rules"] = [from_folder(name, folder) for name in game.house_files]
    saved |= {"seed": match.seed, "players": [_moved(player, folder).spec for player in match.players]}
    saved |= {"unfinished": True} if outcome is None else {}
    parts = [_HEADER + tomli_w.dumps(saved), tomli_w.dumps({"rules": game.changed(match.rules)})]
    for clock in dict.fromkeys(clock for clock, _ in moves):
        step = {game.length_unit.en: clock, "moves": [move for when, move in moves if when == clock]}
        parts.append(f"[[steps]]\n{tomli_w.dumps(step)}")
    if outcome is not None:
        plain = {
            key: words if key == "winners" else words[0] for key, words in outcome.items() if words or key == "winners"
        }
        parts.append(tomli_w.dumps({"expect": plain}))
    return "\n".join(parts)


def _moved(player: Player, folder: Path) -> Player:
    parts = tuple((role, _moved(part, folder)) for role, part in player.parts)
    if player.mind and player.name not in (EXPERT, LEARNED):
        # It is named by its policy's file.
        way = shell.relative_path(Path(player.name).resolve(), folder.resolve())
        return replace(player, name=way if "/" in way else f"./{way}", parts=parts)
    return replace(player, name=from_folder(player.name, folder), parts=parts)
