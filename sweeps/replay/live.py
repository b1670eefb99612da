"""One game in which Python answers for some seats, and for chance."""

import secrets
from collections.abc import Callable, Collection, Iterable
from functools import partial
from types import SimpleNamespace
from typing import Any, Protocol

from evenhand.sim.authoring.plugin import Decision, decisions_of, interface_of
from evenhand.sim.backends import fallback
from evenhand.sim.backends.engine_game import EngineGame
from evenhand.sim.core.errors import InputError
from evenhand.sim.core.game import Match
from evenhand.sim.core.prompts import AUTO, Fact, Prompt, prompts_of
from evenhand.sim.core.story import Story
from evenhand.sim.core.tally import Tally
from evenhand.sim.core.text import Language, Text
from evenhand.sweeps.config.players import HUMAN

OUTCOME_KEYS = ("winners", "ending", "length")
#: Hears a seat and a question. None leaves the answer to the seat's strategy, or to chance.
Answerer = Callable[[int, Prompt], int | None]
Listener = Callable[[int, int, int, int, int], None]
_FRESH_SEEDS = 1_000_000


class Reviewer(Protocol):
    """Has each player answer even where Python has, and says which answer stands. A viewer is a seat or a teammate."""

    def hear_question(self, viewer: int) -> None: ...

    def review(self, viewer: int, own: int, dictated: int | None) -> int:
        """`own` is the answer of the viewer's strategy, and `dictated` that of Python, if it gave one."""


def fresh_seed() -> int:
    """For a person, who gets other cards each time."""
    return secrets.randbelow(_FRESH_SEEDS)


def human_seats(match: Match) -> list[int]:
    return [seat for seat, player in enumerate(match.seatings[0]) if match.players[player].name == HUMAN]


class LiveGame:
    """Game 0 of the match's seed, in which the players sit in the order that they were named."""

    def __init__(self, match: Match, lang: Language, *, is_script: bool) -> None:
        if not isinstance(match.game, EngineGame):
            raise InputError(Text("`{game}` cannot be played by hand or from a script.", game=match.game.name))
        fallback.speak(lang)
        kind = prompts_of(match.game)
        self.match, self._watch = match, match.game.watch(match, 0)
        self.prompts = kind(match, self._watch.table, lang, is_script)
        self._tally: Tally | None = None
        self._left_to_bots: set[tuple[int, int, str]] = set()

    def leave_to_bots(self, seat: int, verb: str) -> None:
        """The seat is asked no more questions of this verb in the present trick or turn."""
        self._left_to_bots.add((seat, self.prompts.clock, verb))

    def make_move(self, seat: int, prompt: Prompt, answer: int | None) -> str:
        """A person's answer, as a script writes it. None leaves the rest of such questions to the bots."""
        if answer is None:
            self.leave_to_bots(seat, prompt.verbs[0])
            return f"{seat} {prompt.verbs[0]} {AUTO}"
        return f"{seat} {prompt.written(answer)}"

    def play(
        self,
        seats: Collection[int],
        decide: Answerer,
        listeners: Iterable[Listener],
        rig: Answerer | None = None,
        reviewer: Reviewer | None = None,
    ) -> None:
        """Whatever an answerer or a listener raises ends the game, and is raised again here."""
        heard_by = [self.prompts.note, *listeners]
        dictated: list[int | None] = []

        def note(*event: int) -> None:
            for listener in heard_by:
                listener(*event)

        def asked(seat: int, decision: Decision, view: Any, *details: int) -> int | None:
            assert decision.options
            prompt = self.prompts.decision(decision.name, view, decision.options(view), details)
            is_left = (seat, self.prompts.clock, prompt.verbs[0]) in self._left_to_bots
            answer = None if is_left else decide(seat, prompt)
            if reviewer and view._IS_RECORDED:
                dictated.append(answer)
                return None
            return answer

        def reviewed(viewer: int, decision: int, answer: int, *details: int) -> int:
            assert reviewer
            return reviewer.review(viewer, answer, dictated.pop() if dictated else None)

        def rigged(chance: int, seat: int) -> int | None:
            prompt = rig and self.prompts.chance(seat, chance)
            return rig(seat, prompt) if rig and prompt else None

        run, referee = self._watch.table.run, SimpleNamespace(note=note, rig=rigged)
        if reviewer:
            run.is_recorded, referee.hear_question, referee.hear_answer = True, reviewer.hear_question, reviewed
        self._watch.stand_in(run.referee, referee)
        for seat in seats:
            for slot in self.prompts.slots(seat):
                decisions = decisions_of(interface_of(type(slot))).values()
                answerers = {one.name: partial(asked, seat, one) for one in decisions if one.options}
                self._watch.stand_in(slot, SimpleNamespace(**answerers))
        self._tally = self._watch.play()

    @property
    def is_over(self) -> bool:
        return self._tally is not None

    def with_result(self, story: Story) -> Story:
        return story.ended(self._tally) if self._tally else story

    def outcome(self) -> dict[str, Fact]:
        """Who won, how and when. While the game goes on, no one has, and its ending is `none`."""
        if not self.is_over:
            return {"winners": [], "ending": ["none"], "length": ["none"]}
        result = self.with_result(Story("", ()))
        return {"winners": list(result.winners), "ending": [*filter(None, [result.ending])], "length": [result.length]}
