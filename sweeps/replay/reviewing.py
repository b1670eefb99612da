"""A saved game with every card shown, and what an expert would have answered to each of the person's questions.

The expert sits in the person's seat and is asked every question, so it knows just what they knew. Their own answer
then takes the place of its one.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from evenhand.sim.core.game import Match, Player
from evenhand.sim.core.prompts import Prompt
from evenhand.sim.core.story import Story
from evenhand.sim.core.text import Language, Text
from evenhand.sweeps.config.learned_players import any_expert
from evenhand.sweeps.config.players import HUMAN
from evenhand.sweeps.train.expert import Expert

from .acting import Actor, perform
from .script import Script


@dataclass(frozen=True)
class ReviewedChoice:
    """One question that the person answered."""

    #: The step of the story that ends with it.
    step: int
    question: str
    answer: int
    #: What each listed answer is called. Any other is a plain number.
    labels: Mapping[int, str]
    #: How often the expert gives each answer that it weighs. Empty if no expert was asked, or it had no opinion.
    chances: Mapping[int, float] = field(default_factory=dict)

    def label(self, answer: int) -> str:
        return self.labels.get(answer, str(answer))


@dataclass(frozen=True)
class Review:
    story: Story
    choices: Sequence[ReviewedChoice]


def with_expert(match: Match) -> Match:
    """The match with an expert in each person's seat: the one that they played against, or else the usual one."""
    met = [player for player in match.players if isinstance(player.mind, Expert)]
    expert = Player(HUMAN, met[0].strategy, mind=met[0].mind) if met else replace(any_expert(match.game), name=HUMAN)
    return replace(match, players=tuple(expert if player.name == HUMAN else player for player in match.players))


def review(script: Script, lang: Language, *, asks_expert: bool) -> Review:
    """An expert that has not been trained for these rules is trained first."""
    match = script.match if script.has_seed else perform(script, None, lang).match
    played = _Reviewing(script, match, lang)
    story = played.perform(played).story
    if not asks_expert:
        return Review(story, played.choices)
    judged = _Reviewing(script, with_expert(match), lang, played.answers)
    judged.perform(judged)
    return Review(story, judged.choices)


class _Reviewing(Actor):
    """`earlier` is every answer of an earlier performance, to which an expert's teammate must keep as well."""

    def __init__(self, script: Script, match: Match, lang: Language, earlier: Sequence[int] | None = None) -> None:
        super().__init__(script, match, None, lang)
        self.answers: list[int] = []
        self.choices: list[ReviewedChoice] = []
        self._earlier, self._lang = earlier, lang
        self._asked: Prompt | None = None

    def decide(self, seat: int, prompt: Prompt) -> int | None:
        is_a_choice = seat in self._humans and not prompt.is_delegated and prompt.only_answer is None
        self._asked = prompt if is_a_choice else None
        return super().decide(seat, prompt)

    def hear_question(self, viewer: int) -> None:
        self._asked = None
        if self._has_expert(viewer):
            self._notebook(viewer).wipe()

    def review(self, viewer: int, own: int, dictated: int | None) -> int:
        if self._earlier is not None:
            answer = self._earlier[len(self.answers)]
        else:
            answer = own if dictated is None else dictated
        self.answers.append(answer)
        if prompt := self._asked:
            chances = self._chances(viewer) if self._has_expert(viewer) else {}
            step = self._end_step(viewer, prompt)
            self.choices.append(ReviewedChoice(step, prompt.text, answer, prompt.labels(self._lang), chances))
        return answer

    def _end_step(self, seat: int, prompt: Prompt) -> int:
        """So that the story shows the table as it stood at the question. Returns the step's number."""
        narrator = self._narrator
        narrator.tell(Text("{who:is} asked: “{question}”"), who=narrator.who(seat), question=prompt.text)
        narrator.take_picture()
        narrator.begin_step(Text.verbatim(narrator.heading))
        return len(narrator.steps()) - 1

    def _has_expert(self, viewer: int) -> bool:
        return self._earlier is not None and viewer in self._humans

    def _notebook(self, seat: int) -> Any:
        learner: Any = self._game.match.game.learner
        return learner.over(self._prompts.table.players[seat]).notebook

    def _chances(self, seat: int) -> dict[int, float]:
        notebook = self._notebook(seat)
        if not notebook.step_count:
            return {}
        step = notebook.steps[notebook.step_count - 1]
        weighed = (notebook.choices[place] for place in range(step.first_choice, step.choices_stop))
        return {int(choice.answer): float(choice.chance) for choice in weighed}
