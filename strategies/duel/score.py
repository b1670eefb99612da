"""The chance of winning a sixteen-chip game from a given lead."""

import math

from evenhand.sim.authoring.layout import Row, Struct, row
from evenhand.sim.games.duel.chips import percent_of
from evenhand.sim.games.duel.state import has
from evenhand.sim.games.duel.view import View

from .perception import squashed
from .tells import clamped

#: What a chip is worth for its own sake, so that a game already won or lost is still played sensibly.
WORTH_OF_A_CHIP = 1e-5
#: Far out on the curve, rounding can leave no rise at all.
_LEAST_RISE = 1e-12
#: The curve's height is remembered for whole gains from minus this many chips up to as many.
_REMEMBERED = 31


class Score(Struct):
    """An S-shaped curve, so that a leader shuns a gamble and a trailer seeks one.

    Leads are measured against the luck still to come. A chip won moves the lead by two.
    """

    lead: float
    per_chip: float
    #: The curve's height at a lead that cannot be made up, and one over its rise from there to a safe lead.
    lost: float
    scale: float
    #: A trick can end in only a few ways, each of which is weighed many times. `known` has a bit for each height.
    heights: Row[float] = row(2 * _REMEMBERED + 1)
    known: int

    def draw_up(self, view: View, swing: float, chips_to_come: float) -> None:
        """For the end of this trick. `chips_to_come` is what the cards still in the decks should win me."""
        rules, tricks, lead_to_come = view.rules, view.tricks_left - 1, 2 * chips_to_come
        # A lead is safe once it takes all their chips, or pays for surrendering every trick that is left.
        safe_lead = min(view.chips + view.their_chips, 2 * percent_of(rules.ante, rules.surrender_loss) * tricks + 1)
        luck = 2 * rules.ante * swing * math.sqrt(tricks) + 1
        lead, per_chip = (view.chips - view.their_chips + lead_to_come) / luck, 2 / luck
        lost = squashed((lead_to_come - safe_lead) / luck)
        scale = 1 / max(squashed((lead_to_come + safe_lead) / luck) - lost, _LEAST_RISE)
        if lead != self.lead or per_chip != self.per_chip or lost != self.lost or scale != self.scale:
            self.lead, self.per_chip, self.lost, self.scale, self.known = lead, per_chip, lost, scale, 0

    def after(self, gain: float) -> float:
        """The chance of winning, once this trick has brought me `gain` chips."""
        place = int(gain) + _REMEMBERED
        if gain != int(gain) or not 0 <= place <= 2 * _REMEMBERED:
            return self.height(gain)
        if not has(self.known, place):
            self.heights[place] = self.height(gain)
            self.known |= 1 << place
        return self.heights[place]

    def height(self, gain: float) -> float:
        chance = (squashed(self.lead + gain * self.per_chip) - self.lost) * self.scale
        return clamped(chance, 0.0, 1.0) + WORTH_OF_A_CHIP * gain

    def worth_of(self, chips: float) -> float:
        """What so many chips, won or lost, do to that chance just now."""
        return (self.after(chips) - self.after(-chips)) / 2
