"""What a finding is, and how a figure becomes one. A claim is made only when its whole interval supports it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import get_args

from evenhand.sim.core.text import Text

from .blocks import Badge, Level
from .figures import Figure, Standing, Zone
from .saved import Saved
from .voice import Voice

#: The size of a finding on the study's own question, which outranks any rule of thumb's.
ASKED_FOR = 10.0
_WORDS: dict[Level, Text] = {
    "problem": Text("Problem"),
    "watch": Text("Worth a look"),
    "fixed": Text("Fixed by the changes"),
    "unclear": Text("Too close to call"),
    "note": Text("Good to know"),
    "fine": Text("Fine"),
}
_LEVELS: dict[Standing, Level] = {"outside": "problem", "unclear": "unclear", "inside": "fine"}


@dataclass(frozen=True)
class Finding:
    topic: str
    level: Level
    headline: str
    detail: str
    #: The section that holds its chart.
    anchor: str
    #: Ranks the findings of one level: roughly, the share of games affected.
    size: float = 0.0


def badge(voice: Voice, level: Level) -> Badge:
    if level == "unclear" and isinstance(voice, Saved) and voice.is_provisional:
        return Badge(level, voice.say("Not confirmed"))
    return Badge(level, _WORDS[level].say(voice.lang))


def ranked(findings: Iterable[Finding]) -> list[Finding]:
    """Problems, then the answers to the study's own questions, then the rest."""

    def rank(one: Finding) -> tuple[bool, bool, int, float]:
        is_answer = one.size >= ASKED_FOR and one.level != "fine"
        return one.level != "problem", not is_answer, get_args(Level).index(one.level), -one.size

    return sorted(findings, key=rank)


@dataclass(frozen=True)
class Judged:
    """One figure under the designer's rules and, if there are changes, under those."""

    zone: Zone
    before: Figure
    after: Figure | None = None

    @property
    def level(self) -> Level:
        """What the designer is left with, once the changes are made."""
        first, last = self.zone.judge(self.before), self.zone.judge(self.after or self.before)
        return "fixed" if (first, last) == ("outside", "inside") else _LEVELS[last]

    @property
    def standing(self) -> Standing:
        """The one that the headline speaks of."""
        return "outside" if self.level == "fixed" else self.zone.judge(self.after or self.before)

    @property
    def telling(self) -> Figure:
        """The figure that the headline speaks of."""
        return self.before if self.level == "fixed" else self.after or self.before

    @property
    def size(self) -> float:
        miss = self.zone.miss(self.telling.value)
        return miss / (abs(self.telling.value) + miss or 1) if self.before.unit == "number" else miss

    def headline(self, voice: Voice, outside: str, unclear: str, inside: str) -> str:
        wording = {"outside": outside, "unclear": unclear, "inside": inside}[self.standing]
        if self.level == "problem" and self.zone.judge(self.before) == "inside":
            return voice.say("{what}, once the changes are made", what=wording)
        return wording

    def sequel(self, saved: Saved) -> str:
        """The sentence that follows the figure for the designer's rules."""
        return saved.say("With the changes: {x}.", x=self.after) if self.after else ""
