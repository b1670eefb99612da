"""The player with no plan."""

from typing import Any

from evenhand.sim.authoring.strategy import GenericStrategy
from evenhand.sim.core.decisions import Question


class Uniform(GenericStrategy):
    """Takes each legal answer with equal chance."""

    def choose(self, view: Any, question: Question) -> int:
        return question.options.nth(self.random(question.options.size))
