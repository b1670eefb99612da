"""A model plays a game and writes it down as a script; the kernel must then ask for exactly the same steps."""

import inspect
import itertools
import os
import random
import zlib
from collections import defaultdict, deque
from dataclasses import dataclass
from functools import cache

from evenhand.sim.authoring.layout import Row, Struct
from evenhand.sim.authoring.plugin import decisions_of
from evenhand.sim.core.decisions import ANY
from evenhand.sim.games.duel.boards.interfaces import BoardPlayer
from evenhand.sim.games.duel.strategy import DuelStrategy
from evenhand.sim.games.marshal.interfaces import MarshalStrategy

#: Multiplies the number of games in every test of a model.
EFFORT = float(os.environ.get("EVENHAND_MODEL_EFFORT") or 1)
#: What a model's view says where the rules give a property no meaning.
UNSPECIFIED = object()
REFEREE = "referee"
_FEW = 16


class Disagreement(AssertionError):
    """The kernel and the model do not play the same game."""


def games(count):
    return range(max(1, round(count * EFFORT)))


@dataclass
class Step:
    #: A viewer's number, or REFEREE for chance and events.
    who: object
    what: str
    arguments: tuple
    #: Empty for a notice.
    legal: object
    answer: object
    #: What the viewer should see, at the steps where that is compared.
    view: dict | None = None
    #: A digest of all that the script's listener has been told before answering.
    heard: int = 0

    #: False for chance, and for the events that a referee hears.
    is_question = property(lambda self: self.who != REFEREE)

    def __str__(self):
        return f"{self.who}: {self.what}{self.arguments} -> {self.answer}"


class Script:
    """Answers a model's questions at random, or as the steps of `following` did wherever that is legal."""

    def __init__(self, seed, *, look=None, share=0.0, following=(), listener=None):
        self.random, self._glances = random.Random(seed), random.Random(f"views {seed}")
        self.steps, self.listener, self._heard, self._look, self._share = [], listener, 0, look, share
        self._earlier = defaultdict(deque)
        for step in following:
            self._earlier[step.who, step.what].append(step.answer)

    def hear(self, fact):
        if self.listener is not None:
            self._heard = zlib.crc32(repr(fact).encode(), self._heard)

    def step(self, who, what, arguments=(), legal=(), choose=None, view=None):
        answer = (choose(self.random) if choose else self.random.choice(legal)) if legal else None
        if self._earlier[who, what] and (earlier := self._earlier[who, what].popleft()) in legal:
            answer = earlier
        seen = self._look(view) if view and self._glances.random() < self._share else None
        self.steps.append(Step(who, what, tuple(arguments), legal, answer, seen, self._heard))
        return answer


class Prompter:
    """Feeds a script to a kernel, and objects to the first question or view that is not the script's."""

    def __init__(self, steps, look, about):
        self.steps, self.done, self._look, self._about = steps, 0, look, about

    def answer(self, who, what, arguments, view=None):
        if self.done == len(self.steps):
            self.fail(f"the model's game is over, but the kernel asks {who}: {what}{arguments}")
        step = self.steps[self.done]
        if (step.who, step.what, step.arguments) != (who, what, arguments):
            self.fail(f"the model expects {step}, but the kernel asks {who}: {what}{arguments}")
        if step.view is not None:
            self.compare(f"at {step}", step.view, self._look(view))
        if step.is_question and step.legal and (step.view is not None or step.what != "move"):
            self.compare_options(step, view)
        self.done += 1
        return step.answer

    def compare_options(self, step, view):
        """The seam lists just the answers that the model allows. Of many, a few are tried."""
        options, legal = options_of(step.what, view), sorted({*map(int, step.legal)} - {ANY})
        stride = len(legal) // _FEW + 1
        found = [options.nth(number) for number in range(0, options.size, stride)]
        is_listed = len(set(found) & set(legal)) == len(found) and options.size == len(legal)
        if not (is_listed and all(map(options.has, legal[::stride]))):
            self.fail(f"at {step}, the model allows {legal}, and the seam has {options.size} options: {found}")

    def finish(self, expected, tally):
        if self.done < len(self.steps):
            self.fail(f"the kernel's game is over, but the model expects {self.steps[self.done]}")
        totals = dict(zip(tally.columns, tally.blocks.sum(axis=0).tolist(), strict=True))
        self.compare(
            "in the tally", expected, totals | {name: bins.tolist() for name, bins in tally.histograms.items()}
        )

    def compare(self, where, expected, found):
        wrong = [
            f"  {key}: model {value}, kernel {found.get(key, 'has none')}"
            for key, value in expected.items()
            if value is not UNSPECIFIED and found.get(key) != value
        ]
        if wrong:
            self.fail("\n".join([where, *wrong[:12]]))

    def fail(self, why):
        recent = "\n".join(f"  {step}" for step in self.steps[max(0, self.done - 25) : self.done])
        raise Disagreement(f"{why}\nin {self._about}, at step {self.done}, after\n{recent}")


def options_of(name, view):
    [decision] = [
        decision
        for interface in (DuelStrategy, BoardPlayer, MarshalStrategy)
        if (decision := decisions_of(interface).get(name)) and isinstance(view, decision.arguments[0])
    ]
    return decision.options(view)


class Deputy:
    """Stands in for a player, and hands every decision to `answer(who, what, arguments, view)`."""

    def __init__(self, who, answer):
        self._who, self._answer = who, answer

    def __getattr__(self, what):
        return lambda view, *arguments: self._answer(self._who, what, arguments, view)


@cache
def members(view_class):
    """Every public name of a view, with the names of its required arguments; None for a property."""
    found = {}
    for name, member in inspect.getmembers(view_class):
        if isinstance(member, property) and not name.startswith("_"):
            found[name] = None
        elif inspect.isfunction(member) and not name.startswith("_"):
            arguments = list(inspect.signature(member).parameters.values())[1:]
            found[name] = tuple(one.name for one in arguments if one.default is one.empty)
    return found


def plain(value):
    """A copy that outlives the kernel's memory."""
    if isinstance(value, Row):
        return [plain(item) for item in value]
    if isinstance(value, Struct):
        return {name: plain(getattr(value, name)) for name in value.FIELDS}
    return value


def snapshot(view, names, domains, copy=plain):
    """Reads each of `names` from a view, calling methods with every mix of their arguments' `domains`."""
    seen = {}
    for name, arguments in names.items():
        member = getattr(view, name)
        if arguments is None:
            seen[name] = copy(member)
        else:
            for values in itertools.product(*(domains[argument] for argument in arguments)):
                seen[name, *(value for value in values if isinstance(value, int))] = copy(member(*values))
    return seen
