"""Playing a script through the engine, and comparing what happens with what it expects."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from evenhand.sim.core.errors import InputError, did_you_mean
from evenhand.sim.core.game import Match
from evenhand.sim.core.prompts import AUTO, Fact, Question
from evenhand.sim.core.story import Story
from evenhand.sim.core.text import Language, Text
from evenhand.sim.core.values import format_value

from .live import OUTCOME_KEYS, LiveGame, human_seats
from .script import Entry, Script

#: With no seed given, the cards that a script leaves open come from the first of so many seeds that fits it.
SEEDS_TRIED = 200
#: In a move, leaves one card to chance or one answer to the seat's strategy.
OPEN = "?"
_TITLE = Text("{game}: the script {name}")


@dataclass(frozen=True)
class Performance:
    match: Match
    story: Story
    notes: tuple[str, ...]
    #: Each expectation that the engine did not bear out, with its place.
    mismatches: tuple[str, ...]


@dataclass
class _Move:
    entry: Entry
    seat: int
    verb: str
    #: What is still to be used.
    words: Sequence[str]


class _Stop(Exception):
    """The script has said all that it has to say."""


class _Unlucky(Exception):
    """A card that the script names had gone elsewhere, perhaps by chance."""

    def __init__(self, error: InputError, progress: int) -> None:
        self.error, self.progress = error, progress


def perform(script: Script, seat: int | None, lang: Language) -> Performance:
    """Tells the scripted game as `seat` saw it. An impossible deal or an illegal move is an InputError."""
    failures = []
    for seed in [script.match.seed] if script.has_seed else range(1, SEEDS_TRIED + 1):
        try:
            return _Actor(script, replace(script.match, seed=seed), seat, lang).perform()
        except _Unlucky as unlucky:
            failures.append(unlucky)
    raise max(failures, key=lambda failure: failure.progress).error


class _Actor:
    def __init__(self, script: Script, match: Match, seat: int | None, lang: Language) -> None:
        self._script, self._game, self._lang = script, LiveGame(match, lang, is_script=True), lang
        self._prompts, self._unit, self._humans = self._game.prompts, match.game.length_unit.en, human_seats(match)
        self._narrator = self._prompts.narrator(seat)
        self._steps = list(script.steps)
        self._moves = {step.clock: [self._parsed(entry) for entry in step.moves] for step in script.steps}
        self._expected = [*(entry for step in script.steps for entry in step.expected), *script.expected]
        known = [*OUTCOME_KEYS, *self._prompts.facts()]
        for entry in (entry for entry in self._expected if entry.key not in known):
            raise entry.error(f"this is not something that a script can expect. {did_you_mean(entry.key, known)}")
        self._mismatches: list[str] = []
        self._left_to_bots: set[tuple[int, int, str]] = set()
        self._answered, self._has_left_to_chance = 0, False

    def perform(self) -> Performance:
        script, match = self._script, self._game.match
        seats = {*self._humans, *(move.seat for moves in self._moves.values() for move in moves)}
        with suppress(_Stop):
            self._game.play(seats, self._decide, [lambda *event: self._keep_time(), self._narrator.note], self._rig)
        if self._game.is_over:
            [length] = self._game.outcome()["length"]
            for step in (step for step in self._steps if step.clock > max(int(str(length)), 1)):
                raise step.section.error(f"the game is over before this {self._unit}, after {length}. Remove the step.")
        while self._steps:
            self._close_step()
        self._compare(script.expected)
        title = script.title or _TITLE.say(self._lang, game=match.game.title.say(self._lang), name=script.path.name)
        story = Story(title, self._narrator.steps())
        notes = [] if self._game.is_over else ["the script stops before the end of the game."]
        if count := len(self._expected):
            notes.append(f"expectations that hold: {count - len(self._mismatches)} of {count}.")
        return Performance(match, story, tuple(notes), tuple(self._mismatches))

    def _parsed(self, entry: Entry) -> _Move:
        words, seats = self._prompts.words(entry.text), [str(seat) for seat in range(self._game.match.rules.seats)]
        words = words[1:] if words[:1] == ["seat"] else words
        if len(words) < 2 or words[0] not in seats:
            raise entry.error(f"`{entry.text}` is not a move. Write a seat from 0 to {seats[-1]}, then what it does.")
        if (verb := self._prompts.verb(words[1])) is None:
            raise entry.error(f"`{words[1]}` is not a verb of a script. {did_you_mean(words[1], self._prompts.VERBS)}")
        return _Move(entry, int(words[0]), verb, words[2:])

    def _keep_time(self) -> None:
        while self._steps and self._steps[0].clock < self._prompts.clock:
            self._close_step()
        if not (self._steps or self._script.expected or self._script.is_unfinished):
            raise _Stop

    def _close_step(self) -> None:
        step = self._steps.pop(0)
        for move in self._moves[step.clock]:
            raise move.entry.error(
                f"in {self._unit} {step.clock}, seat {move.seat} has no chance to "
                f"`{' '.join([move.verb, *move.words])}`. Check the {self._unit}, the seat and the rules in force."
            )
        self._compare(step.expected)

    def _compare(self, expected: Sequence[Entry]) -> None:
        facts = self._prompts.facts() | self._game.outcome() if expected else {}
        for entry in expected:
            wanted, found = self._prompts.words(entry.text), self._spelled(facts[entry.key])
            is_unordered = isinstance(facts[entry.key], Counter) or entry.key == "winners"
            if sorted(wanted) != sorted(found) if is_unordered else wanted != found:
                problem = f"expected {entry.text or 'nothing'}, but the engine has {' '.join(found) or 'nothing'}."
                self._mismatches.append(str(entry.error(problem)))

    def _spelled(self, fact: Fact) -> list[str]:
        return self._prompts.words(
            " ".join(map(format_value, sorted(fact.elements()) if isinstance(fact, Counter) else fact))
        )

    def _rig(self, seat: int, question: Question) -> int | None:
        self._keep_time()
        try:
            answer = self._scripted(seat, question, "cannot happen", "What can happen")
        except InputError as error:
            raise (_Unlucky(error, self._answered) if self._has_left_to_chance else error) from None
        self._has_left_to_chance |= answer is None
        return answer

    def _decide(self, seat: int, question: Question) -> int | None:
        self._keep_time()
        if (seat, self._prompts.clock, question.verbs[0]) in self._left_to_bots:
            return None
        answered = self._answered
        answer = self._scripted(seat, question, "is not legal", "What is legal")
        if self._answered > answered or seat not in self._humans or question.is_delegated:
            return answer
        if question.only_answer is not None:
            return question.only_answer
        if self._script.is_unfinished and not any(self._moves.values()):
            raise _Stop
        if question.passive is not None:
            return question.passive
        clock = self._prompts.clock
        problem = f"in {self._unit} {clock}, seat {seat} must `{question.verbs[0]}`, and no move says how."
        fix = f"Add one, or name a strategy for the seat under `players`. What is legal: {question.choices}."
        if self._steps and self._steps[0].clock == clock:
            raise self._steps[0].section.error(f"{problem} {fix}")
        raise InputError(f"{self._script.path}: {problem} {fix}")

    def _scripted(self, seat: int, question: Question, complaint: str, offer: str) -> int | None:
        moves = self._moves.get(self._prompts.clock, [])
        if (move := next((one for one in moves if one.seat == seat and one.verb in question.verbs), None)) is None:
            return None
        answer: int | None = None
        if list(move.words[:1]) == [OPEN]:
            move.words = move.words[1:]
        elif list(move.words) == [AUTO] and question.allows_auto:
            self._left_to_bots.add((seat, self._prompts.clock, move.verb))
            move.words = ()
        elif found := question.read(move.verb, move.words):
            answer, move.words = found
        else:
            said = " ".join([move.verb, *(move.words if question.is_menu or question.allows_auto else move.words[:1])])
            raise move.entry.error(
                f"in {self._unit} {self._prompts.clock}, `{said}` {complaint} for seat {seat}. "
                f"{offer}: {question.choices}."
            )
        if not move.words:
            moves.remove(move)
        self._answered += 1
        return answer
