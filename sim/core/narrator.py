"""Telling one game as it is played. Each game's narrator adds its own sentences and pictures."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, Self

from .batch import CounterSpec
from .errors import InputError
from .game import Match
from .kinds import PlayingCard
from .person import OPPONENT, YOU, Person, by_number
from .story import DrawnBoard, Step, Story, Zone
from .text import Language, Text


class Narrator(ABC):
    """Hears the events of game `index`, and tells what `watcher` sees of them: a seat, or None for a spectator.

    `table` is the kernel's live memory.
    """

    def __init__(self, match: Match, index: int, table: Any, watcher: int | None, lang: Language) -> None:
        self.match, self.index, self.table, self.watcher, self.lang = match, index, table, watcher, lang
        #: The seat that is called "you".
        self.reader: int | None = None
        #: By seat: who sits there.
        self.names = [match.players[player].spec for player in match.seatings[index % match.games_per_deal]]
        #: Drawing the table after every event is most of the work, and a game in progress shows only the present one.
        self.keeps_pictures = True
        self._steps: list[Step] = []
        self._heading = ""
        self._lines: list[str] = []
        self._untaken: list[str] = []
        self._picture: tuple[tuple[Zone, ...], DrawnBoard | None] = (), None
        self._counted: dict[tuple[str, int | None], int] = {}

    @classmethod
    def story_of(cls, match: Match, index: int, watcher: int | None, lang: Language) -> Story:
        """Plays the game, and tells all of it."""
        if watcher is not None and watcher not in range(seats := match.rules.seats):
            raise InputError(Text("There is no seat {seat}. The seats are 0 to {last}.", seat=watcher, last=seats - 1))
        watch = match.game.watch(match, index)  # type: ignore[attr-defined]
        narrator = cls(match, index, watch.table, watcher, lang)
        watch.stand_in(watch.table.run.referee, narrator)
        tally = watch.play()
        return narrator.story(narrator.title().say(lang)).ended(tally)

    @abstractmethod
    def title(self) -> Text: ...

    @abstractmethod
    def note(self, event: int, seat: int, first: int, second: int, third: int) -> None:
        """Hears an event, as the referee does."""

    @abstractmethod
    def zones(self) -> tuple[Zone, ...]:
        """The table as the watcher sees it now."""

    def seat_name(self, seat: int) -> Text:
        """What a spectator calls the seat."""
        return by_number(seat).name

    def addressing_watcher(self) -> Self:
        """Makes the story speak to the watcher, who is a person at the table."""
        self.reader = self.watcher
        return self

    def who(self, seat: int) -> Person:
        """What the story calls the seat: "you" if it is the reader's, and "the opponent" if it is the only other."""
        if seat == self.reader:
            return YOU
        return OPPONENT if self.reader is not None and self.match.rules.seats == 2 else Person(self.seat_name(seat))

    def tagged(self, label: Text, seat: int) -> Text:
        """A seat's label, with what the story calls that seat if it does not go by its number."""
        who = self.who(seat)
        return Text("{a} ({b})", a=label, b=who) if who in (YOU, OPPONENT) else label

    def special(self) -> Text:
        """What a card that is marked `special` is."""
        return Text.verbatim("")

    def story(self, title: str) -> Story:
        """The game so far."""
        return Story(title, self.steps(), self.special().say(self.lang))

    @property
    def heading(self) -> str:
        """Where the game has got to."""
        return self._heading

    def board(self) -> DrawnBoard | None:
        return None

    def steps(self) -> tuple[Step, ...]:
        return (
            (*self._steps, Step(self._heading, tuple(self._lines), *self._picture)) if self._lines else (*self._steps,)
        )

    def take_lines(self) -> list[str]:
        """The headings and the indented lines since the last call, for telling a game as it is played."""
        lines, self._untaken = self._untaken, []
        return lines

    def begin_step(self, heading: Text) -> None:
        self._steps = list(self.steps())
        self._heading, self._lines = heading.say(self.lang), []
        self._untaken += ["", self._heading]

    def tell(self, sentence: Text, **values: object) -> None:
        line = sentence.say(self.lang, **values)
        self._lines.append(line[:1].upper() + line[1:] if self.lang == "en" else line)
        self._untaken.append(f"  {self._lines[-1]}")

    def take_picture(self) -> None:
        """A step's picture is kept as it goes, since the next has begun by the time that it is known to be over."""
        if self.keeps_pictures:
            self._picture = self.zones(), self.board()

    def tell_house_answer(self, who: Person, number: int, answer: int, card: str = "") -> None:
        """Tells an answer to the house rules' decision of this number. `card` is its wording, if it is a card."""
        choice = list(self.match.game.house_choices.values())[number]
        said = card if card and choice.kind is PlayingCard else choice.said(answer)
        self.tell(Text("{who:answers} {answer} to “{decision}”."), who=who, answer=said, decision=choice.label)

    def newly_counted(self) -> Iterator[tuple[str, Text, int | None, int]]:
        """For each house rule's counter that has moved: the rule's name, the label, any seat, and by how much."""
        for (spec, cls), slot in zip(getattr(self.match.game, "house", {}).items(), self.table.house, strict=False):
            for key, field in cls.FIELDS.items():
                if isinstance(field.spec, CounterSpec) and field.spec.label:
                    counts = getattr(cls.over(slot), key)
                    for seat, count in enumerate(counts) if field.spec.by_seat else [(None, counts)]:
                        if more := count - self._counted.get((key, seat), 0):
                            self._counted[key, seat] = count
                            yield spec.rpartition(":")[2], field.spec.label, seat, more
