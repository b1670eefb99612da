"""A game's decisions and chances as questions in words, for a person at a terminal or for a script to answer."""

import importlib.util
import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, ClassVar

from evenhand.sim.authoring.plugin import SPARE_DECISIONS, Plugin

from .decisions import Options
from .errors import InputError
from .game import Game, Match
from .narrator import Narrator
from .story import DrawnBoard
from .text import Language, Text, joined
from .values import normalise, read_whole

YES, NO, AUTO = "yes", "no", "auto"
#: Something that a script may expect: words in order, or in any order.
Fact = Sequence[object] | Counter[str]
_SYNONYMS = {
    **dict.fromkeys(("y", "true", "是", "要", "好"), YES),
    **dict.fromkeys(("n", "false", "pass", "否", "不", "不要", "过"), NO),
    "自动": AUTO,
}
_MOST_LISTED = 30
_YES_OR_NO = {YES: Text("yes"), NO: Text("no")}


@dataclass(frozen=True)
class Option:
    answer: int
    #: A verb and what follows it: the option as a script writes it.
    words: tuple[str, ...]
    label: str = ""


@dataclass(frozen=True)
class Prompt:
    """A question in words, with the ways to type each legal answer."""

    text: str
    #: The verbs of a script that answer it. The first is understood where none is typed.
    verbs: tuple[str, ...]
    #: Of several that give one answer, the first is the one shown and written.
    options: Sequence[Option] = ()
    #: Numbers that stand for themselves, such as bets.
    numbers: range = range(0)
    #: The answer that does nothing, where there is one.
    passive: int | None = None
    #: Its options are listed one to a line, and picked by number.
    is_menu: bool = False
    #: It is asked several times running, so that a person may type all the answers on one line.
    repeats: bool = False
    #: Unless a script answers it, it is left to a bot, even in a person's seat.
    is_delegated: bool = False
    #: `AUTO` leaves it to a bot, with all the others of its verb in this trick or turn.
    allows_auto: bool = False
    #: A number may follow an option's words, as the chips of a shot follow a move.
    takes_amount: bool = False

    @property
    def only_answer(self) -> int | None:
        answers = {*(option.answer for option in self.options), *self.numbers[:2]}
        return answers.pop() if len(answers) == 1 else None

    @property
    def listed(self) -> list[Option]:
        firsts: dict[int, Option] = {}
        for option in self.options:
            firsts.setdefault(option.answer, option)
        return list(firsts.values())

    @property
    def choices(self) -> str:
        """The legal moves, as a script writes them."""
        listed = [" ".join(option.words) for option in self.listed[:_MOST_LISTED]]
        if len(self.listed) > _MOST_LISTED:
            listed.append("...")
        if self.numbers:
            listed.append(
                Text("{verb} {low} to {high}", verb=self.verbs[0], low=self.numbers[0], high=self.numbers[-1])
            )
        if self.allows_auto:
            listed.append(f"{self.verbs[0]} {AUTO}")
        return joined(", ", listed)

    def labels(self, lang: Language) -> dict[int, str]:
        """What a person is shown for each listed answer."""

        def label(words: Sequence[str]) -> str:
            return " ".join(_YES_OR_NO[word].say(lang) if word in _YES_OR_NO else word for word in words)

        labels = {option.answer: option.label or label(option.words[1:]) for option in self.listed}
        for option in self.options if lang == "zh" else ():
            # An answer that can be typed in Chinese too is offered in Chinese.
            if labels[option.answer].isascii() and not (words := " ".join(option.words[1:])).isascii():
                labels[option.answer] = words
        return labels

    def written(self, answer: int) -> str:
        words = next((option.words for option in self.options if option.answer == answer), (self.verbs[0], str(answer)))
        return " ".join(words)

    def read(self, verb: str, words: Sequence[str]) -> tuple[int, Sequence[str]] | None:
        """The answer that a move means, and any words left for the next such question. None if it is not legal."""
        own = [(option.answer, list(option.words[1:])) for option in self.options if option.words[0] == verb]
        for answer, wanted in own:
            if sorted(words) == sorted(wanted) if self.is_menu else list(words[: len(wanted)]) == wanted:
                return answer, words[len(wanted) :]
        with suppress(InputError):
            if words and verb == self.verbs[0] and (number := read_whole(words[0])) in self.numbers:
                return number, words[1:]
        # An action may be named by any part of it that fits no other: "pung", "double".
        fitting = [answer for answer, wanted in own if answer != self.passive and Counter(words) <= Counter(wanted)]
        return (fitting[0], ()) if len(fitting) == 1 and (self.is_menu or self.passive is not None) else None


def yes_no_prompt(verb: str, text: str) -> Prompt:
    return Prompt(text, (verb,), (Option(1, (verb, YES)), Option(0, (verb, NO))), passive=0)


def prompt_for_one_of(verb: str, text: str, answers: Mapping[str, int], passive: int | None = None) -> Prompt:
    """`answers` are by the word that is typed."""
    return Prompt(text, (verb,), [Option(answer, (verb, word)) for word, answer in answers.items()], passive=passive)


class Prompts(ABC):
    """One game in progress, in words. Each game has a subclass, `PROMPTS`, in a `prompts` module beside its class."""

    #: Each verb of a script, with its Chinese name.
    VERBS: ClassVar[Mapping[str, str]]
    NARRATOR: ClassVar[type[Narrator]]
    #: How to type this game's answers.
    HELP: ClassVar[Text]

    def __init__(self, match: Match, table: Any, lang: Language, is_script: bool) -> None:
        self.match, self.table, self.lang, self.is_script = match, table, lang, is_script

    @property
    @abstractmethod
    def clock(self) -> int:
        """The trick or turn being played, from 1. What comes before one belongs to it."""

    def narrator(self, seat: int | None) -> Narrator:
        return self.NARRATOR(self.match, 0, self.table, seat, self.lang).addressing_watcher()

    @abstractmethod
    def decision(self, name: str, view: Any, options: Options, details: Sequence[int]) -> Prompt:
        """The decision `name`, put into words from the seat's own view alone.

        `options` are its legal answers, and `details` its arguments after the view.
        """

    @abstractmethod
    def chance(self, seat: int, chance: int) -> Prompt | None:
        """The outcomes that are still possible. None where a script has no say."""

    @abstractmethod
    def facts(self) -> dict[str, Fact]:
        """What a script may expect of the table as it stands."""

    def note(self, event: int, seat: int, first: int, second: int, third: int) -> None:  # noqa: B027
        """Hears each event before anyone else."""

    def slots(self, seat: int) -> list[Plugin]:
        """Where the seat's decisions are asked."""
        return [self.table.players[seat]]

    def board(self, seat: int) -> DrawnBoard | None:
        return self.narrator(seat).board()

    def reminders(self, seat: int) -> list[str]:
        """What a person at a real table would keep track of, and the picture of the table does not show."""
        return []

    def spelled(self, word: str) -> str:
        """A word in lower case, as the options spell it."""
        return word

    def words(self, typed: str) -> list[str]:
        found = re.findall(r"[^\s,、;:]+", normalise(typed).lower().replace("\ufe0f", "").rstrip("。."))
        return [_SYNONYMS.get(word) or self.spelled(word) for word in found]

    def verb(self, word: str) -> str | None:
        word = word.replace("-", "_")
        return next((verb for verb, chinese in self.verbs.items() if word in (verb, chinese)), None)

    @property
    def verbs(self) -> Mapping[str, str]:
        """`VERBS`, and the name of each decision that a house rule declares."""
        return {**self.VERBS, **{name.lower(): one.chinese for name, one in self.match.game.house_choices.items()}}

    def house_choice(self, name: str) -> Any:
        """The house rule's `Choice` that the decision `name` stands for; None for one of the game's own."""
        return dict(zip(SPARE_DECISIONS, self.match.game.house_choices.values(), strict=False)).get(name)

    def say(self, message: str, /, **values: object) -> str:
        return Text(message).say(self.lang, **values)


def prompts_of(game: Game) -> type[Prompts]:
    package = type(game).__module__.rpartition(".")[0]
    if not package or importlib.util.find_spec(f"{package}.prompts") is None:
        raise InputError(Text("`{game}` cannot be played by hand or from a script.", game=game.name))
    prompts: type[Prompts] = importlib.import_module(f"{package}.prompts").PROMPTS
    return prompts
