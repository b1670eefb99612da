"""How a figure becomes a finding. A claim is made only when its whole interval supports it."""

from dataclasses import dataclass

from evenhand.sim.core.text import Text
from evenhand.sweeps.results.quantity import Quantity
from evenhand.sweeps.results.summary import Level
from evenhand.sweeps.stats.intervals import Band, Standing

#: The size of a finding on the study's own question, which outranks any rule of thumb's.
ASKED_FOR = 10.0
LOWER_BOUND = Text("This is a lower bound: people may find better.")
_LEVELS: dict[Standing, Level] = {"outside": "problem", "unclear": "unclear", "inside": "fine"}


@dataclass(frozen=True)
class Judgement:
    """One figure against its band, under the designer's rules and, if there are changes, under those."""

    band: Band
    before: Quantity
    after: Quantity | None = None

    @property
    def level(self) -> Level:
        """What the designer is left with, once the changes are made."""
        first, last = self.band.judge(self.before), self.band.judge(self.after or self.before)
        return "fixed" if (first, last) == ("outside", "inside") else _LEVELS[last]

    @property
    def telling(self) -> Quantity:
        """The figure that the headline speaks of."""
        return self.before if self.level == "fixed" else self.after or self.before

    @property
    def standing(self) -> Standing:
        return self.band.judge(self.telling)

    @property
    def is_high(self) -> bool:
        return self.telling.value > self.band.high

    @property
    def size(self) -> float:
        miss = self.band.miss(self.telling.value)
        return miss / (abs(self.telling.value) + miss or 1) if self.before.unit == "number" else miss

    def headline(self, *, outside: Text, unclear: Text, inside: Text) -> Text:
        wording = {"outside": outside, "unclear": unclear, "inside": inside}[self.standing]
        if self.level == "problem" and self.band.judge(self.before) == "inside":
            return Text("{what}, once the changes are made", what=wording)
        return wording

    @property
    def sequel(self) -> str:
        """The sentence that follows the figure for the designer's rules."""
        return Text("With the changes: {x}.", x=self.after) if self.after else ""
