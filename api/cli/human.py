"""`evenhand play --player human`: one game at the terminal, against the bots or other people."""

import io
import os
import shutil
import sys
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from rich.console import Console

from evenhand.commands.arguments import File
from evenhand.sim.backends.containment import let_ctrl_c_end_waits
from evenhand.sim.core.errors import InputError
from evenhand.sim.core.game import Match
from evenhand.sim.core.printable import printable
from evenhand.sim.core.prompts import AUTO, Prompt
from evenhand.sim.core.story import DrawnCard, Zone, drawn
from evenhand.sim.core.text import Language, Text, joined
from evenhand.sweeps.config.match_config import MATCH_KEYS, read_match
from evenhand.sweeps.execution.notes import print_notes
from evenhand.sweeps.replay.live import LiveGame, fresh_seed, human_seats
from evenhand.sweeps.replay.script import replay_command, saved_game
from evenhand.sweeps.results.writing import write_whole

from .streams import show

_QUIT, _HELP = ("quit", "exit", "退出"), ("?", "help", "帮助")
#: Rich has no name for this.
_FORGET_SCROLLED = "\x1b[3J"
#: A prompt with more choices than this lists only a few, and `?` lists the rest.
_MOST_LISTED, _FEW = 24, 6


class _Left(Exception):
    """The player quit, or there is no more input."""


def play_by_hand(arguments: Mapping[str, Any], save: File | None, lang: Language) -> None:
    """`arguments` are those that the command line gave `play`."""
    for name in ("games", "precision", "json", "minutes_each", "ray", "rows", "decisions"):
        if arguments.get(name):
            flag = name.replace("_", "-")
            raise InputError(Text("`--{flag}` is for bots alone: a human plays one game. Leave it out.", flag=flag))
    given = {key: value for key, value in arguments.items() if key in (*MATCH_KEYS, "interpret")}
    # A person gets fresh cards each time, unless they name a seed.
    given.setdefault("seed", fresh_seed())
    match = read_match(**given, allows_human=True)
    path = None if save is None else _checked_path(Path(save))
    print_notes(match.rules.notes, lang)
    if isinstance(sys.stdin, io.TextIOWrapper):
        # Backspacing over a Chinese character can leave half of it behind.
        sys.stdin.reconfigure(errors="replace")
    TerminalGame(match, lang, path).play()


def _checked_path(path: Path) -> Path:
    if os.path.lexists(path):
        raise InputError(Text("`--save`: {path} is there already. Name a new file.", path=path))
    if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise InputError(
            Text("`--save`: {folder} is not a folder that you can write to. Name another place.", folder=path.parent)
        )
    return path


class TerminalGame:
    """Shows each person their own side of the table, and asks them for their seat's decisions."""

    def __init__(self, match: Match, lang: Language, path: Path | None) -> None:
        self._game, self._lang, self._path = LiveGame(match, lang, is_script=False), lang, path
        self._prompts, self._seats = self._game.prompts, human_seats(match)
        self._narrators = {seat: self._prompts.narrator(seat) for seat in self._seats}
        self._moves: list[tuple[int, str]] = []
        #: Who is at the keyboard, and the table as they last saw it.
        self._seat, self._shown = self._seats[0], list[str]()
        #: Answers typed ahead, by seat, clock and verb.
        self._ahead: dict[tuple[int, int, str], Sequence[str]] = {}

    def play(self) -> None:
        match = self._game.match
        welcome = Text("{game}, seed {seed}. You play seat {seats}. Type ? to see the table again, or quit to leave.")
        show(welcome.say(self._lang, game=match.game.title, seed=match.seed, seats=joined(Text(" and "), self._seats)))
        show(self._prompts.HELP.say(self._lang))
        try:
            self._game.play(self._seats, self._decide, [narrator.note for narrator in self._narrators.values()])
            self._catch_up()
        except (_Left, KeyboardInterrupt):
            show("\n" + self._prompts.say("You left the game."))
        finally:
            self._save()
        if self._path:
            show(self._prompts.say("Saved. To see every card: {command}", command=replay_command(self._path)))

    def _save(self) -> None:
        if self._path:
            outcome = self._game.outcome() if self._game.is_over else None
            write_whole(self._path, saved_game(self._game.match, self._moves, outcome, self._path.parent).encode())

    def _decide(self, seat: int, prompt: Prompt) -> int | None:
        if prompt.is_delegated:
            return None
        moment = (seat, clock := self._prompts.clock, verb := prompt.verbs[0])
        ahead = self._ahead.pop(moment, ())
        found = prompt.read(verb, ahead) if ahead else None
        if found is None and prompt.only_answer is not None:
            found = prompt.only_answer, ()
        elif found is None and ahead:
            self._refuse(ahead[0])
        answer, self._ahead[moment] = found or self._ask(seat, prompt)
        self._moves.append((clock, self._game.make_move(seat, prompt, answer)))
        return answer

    def _ask(self, seat: int, prompt: Prompt) -> tuple[int | None, Sequence[str]]:
        self._save()
        if seat != self._seat:
            self._hand_over(seat)
        self._catch_up()
        self._show_table()
        while True:
            words = self._prompts.words(typed := self._read(self._worded(prompt)))
            if words and words[0] in _HELP:
                show(self._prompts.HELP.say(self._lang))
                self._show_table(again=True)
                if len(prompt.listed) > _MOST_LISTED:
                    show(textwrap.fill(" / ".join(prompt.labels(self._lang).values()), _width()))
            elif words == [AUTO] and prompt.allows_auto:
                return None, ()
            elif found := self._understood(prompt, words):
                return found
            elif words:
                self._refuse(typed)

    def _understood(self, prompt: Prompt, words: list[str]) -> tuple[int, Sequence[str]] | None:
        if not words:
            return None if prompt.passive is None else (prompt.passive, ())
        numbered = {str(number): option.answer for number, option in enumerate(prompt.options)}
        if prompt.is_menu and len(words) == 1 and words[0] in numbered:
            return numbered[words[0]], ()
        if (verb := self._prompts.verb(words[0])) in prompt.verbs:
            found = prompt.read(verb, words[1:])
        else:
            found = prompt.read(prompt.verbs[0], words)
        # Only a question that comes several times running takes several answers at once.
        return None if found and found[1] and not prompt.repeats else found

    def _worded(self, prompt: Prompt) -> str:
        if prompt.is_menu:
            lines = [f"  {number}) {option.label}" for number, option in enumerate(prompt.options)]
            choices = [self._span(range(len(lines)))]
            usual = next((str(n) for n, option in enumerate(prompt.options) if option.answer == prompt.passive), "")
        else:
            labels = prompt.labels(self._lang)
            lines, listed = [], [*labels.values()]
            choices = listed if len(listed) <= _MOST_LISTED else [*listed[:_FEW], "..."]
            if prompt.numbers:
                choices.append(self._span(prompt.numbers))
            usual = "" if prompt.passive is None else labels.get(prompt.passive, str(prompt.passive))
        hint = " / ".join(choices)
        if usual:
            hint += "; " + self._prompts.say("Enter: {word}", word=usual)
        if prompt.allows_auto:
            hint += "; " + self._prompts.say("auto: a bot does the rest of these")
        separator = "\n" if lines or len(hint) > 30 else " "
        return separator.join([prompt.text, *lines, f"[{hint}] > "])

    def _read(self, prompt: str) -> str:
        print(printable(prompt), end="", flush=True)
        let_ctrl_c_end_waits()
        line = sys.stdin.readline() if sys.stdin else ""
        if not (sys.stdin and sys.stdin.isatty()):
            show(line.rstrip("\n"))
        if not line or line.strip().lower() in _QUIT:
            raise _Left
        return line

    def _hand_over(self, seat: int) -> None:
        """People who share a keyboard must not see each other's cards."""
        if sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
            warning = self._prompts.say("Seat {seat} is next. Press Enter when no one else is looking.", seat=seat)
            hide_screen(Console())
            self._read(warning)
        self._seat, self._shown = seat, []

    def _catch_up(self) -> None:
        if lines := self._narrators[self._seat].take_lines():
            show("\n" + "\n".join(lines).strip("\n"))

    def _show_table(self, again: bool = False) -> None:
        board = self._prompts.board(self._seat)
        lines = [line for zone in self._narrators[self._seat].zones() for line in _zone_lines(zone, self._lang)]
        for reminder in self._prompts.reminders(self._seat):
            lines += textwrap.wrap(reminder, _width(), subsequent_indent="    ")
        lines += drawn(board) if board else []
        if again or lines != self._shown:
            heading = [self._narrators[self._seat].heading] if again else []
            show("\n".join(["", *heading, *(f"  | {line}" for line in lines)]))
        self._shown = lines

    def _refuse(self, typed: str) -> None:
        shown = "".join(filter(str.isprintable, typed.strip()))[:40]
        show(self._prompts.say("`{typed}` is not one of the choices.", typed=shown))

    def _span(self, numbers: range) -> str:
        return self._prompts.say("{low} to {high}", low=numbers[0], high=numbers[-1])


def hide_screen(console: Console) -> None:
    """Puts all that has been printed out of sight."""
    if console.legacy_windows or console.is_dumb_terminal:
        # Rich cannot clear these, so what they show is scrolled away.
        console.line(console.height)
    else:
        console.clear()
        console.file.write(_FORGET_SCROLLED)


def _width() -> int:
    return max(shutil.get_terminal_size().columns - 6, 30)


def _zone_lines(zone: Zone, lang: Language) -> Iterator[str]:
    colon, comma = Text(": ").say(lang), Text(", ").say(lang)
    chips = comma.join(f"{name} {'?' if count is None else count}" for name, count in zone.chips)
    yield f"{zone.label}{colon}{chips}" if chips else zone.label
    for name, cards in zone.cards:
        if cards:
            line = f"{name}{colon}{' '.join(map(_face, cards))}"
            yield from textwrap.wrap(line, _width(), initial_indent="  ", subsequent_indent="    ")


def _face(card: DrawnCard) -> str:
    face = card.face or "?"
    return f"[{face}]" if "active" in card.marks else f"({face})" if "spent" in card.marks else face
