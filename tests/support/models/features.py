"""What a game's learner notices in a view, worked out in plain Python."""

from functools import cache

from evenhand.sim.authoring.layout import link
from evenhand.sim.authoring.plugin import decisions_of
from evenhand.sim.core.decisions import Question
from evenhand.strategies.generic.network import Notebook


@cache
def _learner(cls):
    learner = cls(memoryview(bytearray(cls.SIZE + Notebook.SIZE)))
    link(learner, "notebook", cls.SIZE)
    return learner


def noticed(game, what, arguments, view):
    """Every answer that it would weigh, every trait and feature, and its margin. None if it is not asked."""
    declared = decisions_of(game.interface).get(what)
    if not (declared and declared.options and isinstance(view, declared.arguments[0])):
        return None
    learner, detail = _learner(game.learner), (*arguments, 0)[0]
    notebook, options = learner.notebook, declared.options(view)
    learner.new_step(declared.number)
    if declared.answer is int:
        learner.list_choices(view, Question(declared.number, options, (detail,)), options.nth(0))
    margin = learner.describe(view, declared.number, detail)
    answers = [choice.answer for choice in notebook.choices.first(notebook.choice_count)]
    return answers, [(term.row, term.amount) for term in notebook.terms.first(notebook.term_count)], margin
