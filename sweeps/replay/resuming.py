"""A person's game, taken up again from its saved moves. Nothing else is kept between one move and the next."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from evenhand.sim.core.errors import InputError
from evenhand.sim.core.prompts import AUTO, Prompt
from evenhand.sim.core.story import Step, Story
from evenhand.sim.core.text import Language, Text

from .acting import Actor, Stop
from .live import human_seats
from .script import Script, saved_game


@dataclass(frozen=True)
class SeatView:
    """All that the person's seat has seen, and what it is asked now."""

    #: The steps so far, without their pictures. Its title is empty, since the seed would give the cards away.
    story: Story
    #: The present table, with the lines since the last question.
    now: Step
    reminders: Sequence[str]
    #: None once the game is over.
    prompt: Prompt | None
    #: How many moves have been made, which tells one question from the next.
    moves: int


class ResumedGame(Actor):
    """A saved game with one person in it. `names` are what to call the seats' players."""

    def __init__(self, script: Script, names: Sequence[str], lang: Language) -> None:
        self._seat = human_seats(script.match)[0]
        super().__init__(script, script.match, self._seat, lang, knows_all=False)
        self._narrator.names, self._narrator.keeps_pictures = list(names), False
        self._made = script.moves
        self._typed: str | None = None
        self._asked: Prompt | None = None

    def play_on(self, typed: str | None = None, *, after: int = 0) -> SeatView:
        """Plays to the next question. `typed` answers the first that is open, if just so many moves came before it."""
        self._typed = typed if after == len(self._made) else None
        story, narrator = self.perform().story, self._narrator
        lines = tuple(filter(None, narrator.take_lines()))
        now = Step(narrator.heading, lines, narrator.zones(), self._prompts.board(self._seat))
        reminders = self._prompts.reminders(self._seat) if self._asked else []
        return SeatView(replace(story, title=""), now, reminders, self._asked, len(self._made))

    def saved(self, folder: Path) -> str:
        """The script of the game as it now stands, to be kept in `folder`."""
        outcome = self._game.outcome() if self._game.is_over else None
        return saved_game(self._game.match, self._made, outcome, folder)

    def decide(self, seat: int, prompt: Prompt) -> int | None:
        if prompt.is_delegated or seat != self._seat:
            return super().decide(seat, prompt)
        if self.has_moves_left:
            if prompt.only_answer is None:
                self._narrator.take_lines()
            return super().decide(seat, prompt)
        answer = prompt.only_answer
        if answer is None and self._typed is None:
            self._asked = prompt
            raise Stop
        if answer is None:
            answer, self._typed = self._read(prompt, self._typed or ""), None
            self._narrator.take_lines()
        self._made.append((self._prompts.clock, self._game.make_move(seat, prompt, answer)))
        return answer

    def _read(self, prompt: Prompt, typed: str) -> int | None:
        """`typed` is a verb and its words, as a script has them."""
        verb, *words = self._prompts.words(typed) or [""]
        if words == [AUTO] and prompt.allows_auto:
            return None
        found = prompt.read(verb, words) if verb in prompt.verbs else None
        if found is None or found[1]:
            raise IllegalMove(Text("`{typed}` is not one of the choices.", typed=" ".join(words)))
        return found[0]


class IllegalMove(InputError):
    """The game stands as it did."""
