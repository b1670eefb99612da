"""Playing a script through the engine, and comparing what happens with what it expects."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from evenhand.sim.core.errors import InputError, did_you_mean
from evenhand.sim.core.game import Match
from evenhand.sim.core.prompts import AUTO, Prompt
from evenhand.sim.core.story import Story
from evenhand.sim.core.text import Language, Text
from evenhand.sim.core.values import format_value
from evenhand.sweeps.config.toml_file import placed

from .live import OUTCOME_KEYS, LiveGame, Reviewer, human_seats
from .script import Entry, Script

#: With no seed given, the cards that a script leaves open come from the first of so many seeds that fits it.
SEEDS_TRIED = 200
#: In a move, leaves one card to chance or one answer to the seat's strategy.
OPEN = "?"
_NOTHING = Text("nothing")
_IMPOSSIBLE = Text("in {unit} {clock}, `{move}` cannot happen for seat {seat}. What can happen: {choices}.")
_ILLEGAL = Text("in {unit} {clock}, `{move}` is not legal for seat {seat}. What is legal: {choices}.")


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


class Stop(Exception):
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
            return Actor(script, replace(script.match, seed=seed), seat, lang).perform()
        except _Unlucky as unlucky:
            failures.append(unlucky)
    raise max(failures, key=lambda failure: failure.progress).error


class Actor:
    """One attempt at a script. Unless it `knows_all`, a move can name only the cards that its seat has seen."""

    def __init__(
        self, script: Script, match: Match, seat: int | None, lang: Language, *, knows_all: bool = True
    ) -> None:
        self._script, self._game = script, LiveGame(match, lang, is_script=knows_all)
        self._prompts, self._unit, self._humans = self._game.prompts, match.game.length_unit, human_seats(match)
        self._narrator = self._prompts.narrator(seat)
        self._steps = list(script.steps)
        self._moves = {step.clock: [self._parsed(entry) for entry in step.moves] for step in script.steps}
        self._expected = [*(entry for step in script.steps for entry in step.expected), *script.expected]
        known = [*OUTCOME_KEYS, *self._prompts.facts()]
        for entry in self._expected:
            if entry.key not in known:
                hint = did_you_mean(entry.key, known)
                raise entry.error(Text("this is not something that a script can expect. {hint}", hint=hint))
        self._mismatches: list[str] = []
        self._answered, self._has_left_to_chance = 0, False

    @property
    def has_moves_left(self) -> bool:
        return any(self._moves.values())

    def perform(self, reviewer: Reviewer | None = None) -> Performance:
        script, match = self._script, self._game.match
        seats = {*self._humans, *(move.seat for moves in self._moves.values() for move in moves)}
        with suppress(Stop):
            listeners = [lambda *event: self._keep_time(), self._narrator.note]
            self._game.play(seats, self.decide, listeners, self._rig, reviewer)
        if self._game.is_over:
            [length] = self._game.outcome()["length"]
            if late := [step for step in self._steps if step.clock > max(int(str(length)), 1)]:
                raise late[0].section.error(
                    Text(
                        "the game is over before this {unit}, after {length}. Remove the step.",
                        unit=self._unit,
                        length=length,
                    )
                )
        while self._steps:
            self._close_step()
        self._compare(script.expected)
        title = script.title or self._prompts.say(
            "{game}: the script {name}", game=match.game.title, name=script.path.name
        )
        story = self._game.with_result(self._narrator.story(title))
        notes = [] if self._game.is_over else [Text("the script stops before the end of the game.")]
        if count := len(self._expected):
            held = count - len(self._mismatches)
            notes.append(Text("expectations that hold: {held} of {count}.", held=held, count=count))
        return Performance(match, story, tuple(notes), tuple(self._mismatches))

    def _parsed(self, entry: Entry) -> _Move:
        words, seats = self._prompts.words(entry.text), [str(seat) for seat in range(self._game.match.rules.seats)]
        words = words[1:] if words[:1] == ["seat"] else words
        if len(words) < 2 or words[0] not in seats:
            raise entry.error(
                Text(
                    "`{move}` is not a move. Write a seat from 0 to {last}, then what it does.",
                    move=entry.text,
                    last=seats[-1],
                )
            )
        if (verb := self._prompts.verb(words[1])) is None:
            hint = did_you_mean(words[1], self._prompts.verbs)
            raise entry.error(Text("`{verb}` is not a verb of a script. {hint}", verb=words[1], hint=hint))
        return _Move(entry, int(words[0]), verb, words[2:])

    def _keep_time(self) -> None:
        while self._steps and self._steps[0].clock < self._prompts.clock:
            self._close_step()
        if not (self._steps or self._script.expected or self._script.is_unfinished):
            raise Stop

    def _close_step(self) -> None:
        step = self._steps.pop(0)
        if unplayed := self._moves[step.clock]:
            move = unplayed[0]
            problem = Text(
                "in {unit} {clock}, seat {seat} has no chance to `{move}`. "
                "Check the {unit}, the seat and the rules in force."
            )
            said = " ".join([move.verb, *move.words])
            raise move.entry.error(problem.filled(unit=self._unit, clock=step.clock, seat=move.seat, move=said))
        self._compare(step.expected)

    def _compare(self, expected: Sequence[Entry]) -> None:
        facts = self._prompts.facts() | self._game.outcome() if expected else {}
        for entry in expected:
            fact = facts[entry.key]
            values = sorted(fact.elements()) if isinstance(fact, Counter) else fact
            wanted, found = self._prompts.words(entry.text), self._prompts.words(" ".join(map(format_value, values)))
            is_unordered = isinstance(fact, Counter) or entry.key == "winners"
            if sorted(wanted) != sorted(found) if is_unordered else wanted != found:
                problem = Text(
                    "expected {wanted}, but the engine has {found}.",
                    wanted=entry.text or _NOTHING,
                    found=" ".join(found) or _NOTHING,
                )
                self._mismatches.append(entry.error(problem).args[0])

    def _rig(self, seat: int, prompt: Prompt) -> int | None:
        self._keep_time()
        try:
            answer = self._scripted(seat, prompt, _IMPOSSIBLE)
        except InputError as error:
            raise (_Unlucky(error, self._answered) if self._has_left_to_chance else error) from None
        self._has_left_to_chance |= answer is None
        return answer

    def decide(self, seat: int, prompt: Prompt) -> int | None:
        """The script's answer to a question, or None to leave it to the seat's strategy."""
        self._keep_time()
        answered = self._answered
        answer = self._scripted(seat, prompt, _ILLEGAL)
        if self._answered > answered or seat not in self._humans or prompt.is_delegated:
            return answer
        if prompt.only_answer is not None:
            return prompt.only_answer
        if self._script.is_unfinished and not self.has_moves_left:
            raise Stop
        if prompt.passive is not None:
            return prompt.passive
        clock = self._prompts.clock
        problem = Text(
            "in {unit} {clock}, seat {seat} must `{verb}`, and no move says how. "
            "Add one, or name a strategy for the seat under `players`. What is legal: {choices}."
        ).filled(unit=self._unit, clock=clock, seat=seat, verb=prompt.verbs[0], choices=prompt.choices)
        if self._steps and self._steps[0].clock == clock:
            raise self._steps[0].section.error(problem)
        raise InputError(placed(problem, self._script.path, None))

    def _scripted(self, seat: int, prompt: Prompt, refusal: Text) -> int | None:
        moves = self._moves.get(self._prompts.clock, [])
        if (move := next((one for one in moves if one.seat == seat and one.verb in prompt.verbs), None)) is None:
            return None
        answer: int | None = None
        if list(move.words[:1]) == [OPEN]:
            move.words = move.words[1:]
        elif list(move.words) == [AUTO] and prompt.allows_auto:
            self._game.leave_to_bots(seat, move.verb)
            move.words = ()
        elif found := prompt.read(move.verb, move.words):
            answer, move.words = found
        else:
            said = " ".join([move.verb, *(move.words if prompt.is_menu or prompt.allows_auto else move.words[:1])])
            when = {"unit": self._unit, "clock": self._prompts.clock}
            raise move.entry.error(refusal.filled(**when, move=said, seat=seat, choices=prompt.choices))
        if not move.words:
            moves.remove(move)
        self._answered += 1
        return answer
