"""Playing to the score under the sixteen-chip economy: each choice is judged by the chance of winning the game."""

import math

from evenhand.sim.authoring.layout import Struct
from evenhand.sim.authoring.primitives import copy, scratch
from evenhand.sim.core.parameters import knob
from evenhand.sim.core.text import Text
from evenhand.sim.games.duel.chips import percent_of
from evenhand.sim.games.duel.codes import Result
from evenhand.sim.games.duel.view import View

from .betting import Betting
from .perception import squashed
from .tells import Reader, Reading, Tell, clamped

#: What a chip is worth for its own sake, so that a game already won or lost is still played sensibly.
WORTH_OF_A_CHIP = 1e-5
#: How sharply a stranger is expected to go from playing on to surrendering, as its outlook worsens.
_SHARPNESS = 2.0


class Prospects(Struct):
    """My standing after the trick, if I mean to stay in and if I mean to surrender."""

    staying: float
    surrendering: float


class Score(Struct):
    """The chance of winning, as an S-shaped curve of the lead. Leads are in units of the luck still to come."""

    lead: float
    per_chip: float
    #: The curve's height at a lead that cannot be made up, and one over its rise from there to a safe lead.
    lost: float
    scale: float

    def draw_up(self, view: View, swing: float, to_come: float) -> None:
        """For the end of this trick. `to_come` is the lead that the cards still in the decks should bring."""
        rules, tricks = view.rules, view.tricks_left - 1
        # A lead is safe once it takes all their chips, or pays for surrendering every trick that is left.
        safe_lead = min(view.chips + view.their_chips, 2 * percent_of(rules.ante, rules.surrender_loss) * tricks + 1)
        luck = 2 * rules.ante * swing * math.sqrt(tricks) + 1
        self.lead, self.per_chip = (view.chips - view.their_chips + to_come) / luck, 2 / luck
        self.lost = squashed((to_come - safe_lead) / luck)
        self.scale = 1 / (squashed((to_come + safe_lead) / luck) - self.lost)

    def after(self, gain: float) -> float:
        chance = (squashed(self.lead + gain * self.per_chip) - self.lost) * self.scale
        return clamped(chance, 0.0, 1.0) + WORTH_OF_A_CHIP * gain


class ScorePlay(Reader):
    swing: int = knob(100, Text("Luck that it expects of a trick, in percent of the ante; more heeds the score less"), low=1, high=1000)
    prior2: int = knob(15, "x")
    respect: int = knob(30, "x")
    offer_edge: int = knob(3, "x", low=-300, high=300)
    accept_prior: int = knob(100, "x")
    value_offer: int = knob(50, "x")
    flip_edge: int = knob(0, "x", low=-300, high=300)

    accepts: Tell
    surrenders_first: Tell
    surrenders_second: Tell
    first_shift: int = knob(0, "x", low=-100)
    second_shift: int = knob(20, "x", low=-100)
    surrenders_to_signal: Tell
    #: Whether the opponent has had a chance to offer a double in this trick.
    could_offer: bool
    score: Score
    reserves: int = knob(70, "x", high=300)

    offer_by_odds = Betting.offer_double
    accept_by_odds = Betting.accept_double
    flip_by_odds = Betting.flip

    def standing(self, view: View, gain: float) -> float:
        """From 0 for a lost game to 1 for a won one, once this trick has brought me `gain` chips."""
        return 2 * self.score.after(gain)

    def at_stake(self, view: View) -> float:
        """What one stake is worth to my standing just now."""
        return (self.standing(view, 1.0 * view.stake) - self.standing(view, -1.0 * view.stake)) / 2

    def usual_surrender(self, view: View, outlook: float, have_i_signalled: bool) -> float:
        """A stranger surrenders when that is cheaper than playing on, and sooner after my signal."""
        shortfall = -view.rules.surrender_loss / 100 - outlook + have_i_signalled * self.respect / 100
        shortfall += (self.second_shift if view.has_initiative else self.first_shift) / 100
        return clamped(0.5 + _SHARPNESS * shortfall, 0.0, 1.0)

    def surrender_tell(self, view: View, have_i_offered: bool) -> Tell:
        if have_i_offered:
            return self.surrenders_to_signal
        return self.surrenders_second if view.has_initiative else self.surrenders_first

    def surrender_chance(self, view: View, outlook: float, have_i_signalled: bool) -> float:
        tell = self.surrender_tell(view, have_i_signalled)
        return tell.chance(outlook, self.usual_surrender(view, outlook, have_i_signalled), self.prior2 / 10)

    def usual_acceptance(self, view: View, outlook: float) -> float:
        if view.rules.refusal_surrenders:
            return 1 - self.usual_surrender(view, outlook, True)
        return clamped(outlook * self.accept_prior / 100, 0.0, 1.0)

    def cost_of_surrender(self, view: View, seat: int, hidden: int, stake: int) -> float:
        return 1.0 * view.surrender_cost(hidden if seat == self.hidden_seat(view) else self.open_card(view), stake)

    def foresee(self, view: View, reading: Reading, stake: int, have_i_offered: bool, prospects: Prospects) -> None:
        card = self.open_card(view)
        for rank in range(1, view.rules.highest_rank + 1):
            chance = reading.chance[rank]
            if chance == 0:
                continue
            they_go = self.surrender_chance(view, reading.outlook[rank], have_i_offered)
            if_they_go = self.standing(view, self.cost_of_surrender(view, view.opponent, rank, stake))
            if_i_go = self.standing(view, -self.cost_of_surrender(view, view.seat, rank, stake))
            if_compared = self.standing(view, self.payoff(view, card, rank, stake))
            prospects.staying += chance * (they_go * if_they_go + (1 - they_go) * if_compared)
            they_go_first = 0.0 if view.has_initiative else they_go
            prospects.surrendering += chance * (they_go_first * if_they_go + (1 - they_go_first) * if_i_go)

    def best_prospect(self, view: View, reading: Reading, stake: int, have_i_offered: bool) -> float:
        prospects = scratch(Prospects)
        self.foresee(view, reading, stake, have_i_offered, prospects)
        return max(prospects.staying, prospects.surrendering)

    def read_doubling(self, view: View, reading: Reading) -> None:
        self.score.draw_up(view, self.swing / 100, 2 * view.rules.ante * self.reserve(view) * self.reserves / 100)
        self.read(view, reading)
        if self.could_offer:
            self.heed(view, reading, view.they_offered)

    def keep_those_who(self, view: View, reading: Reading, accept: bool) -> None:
        """Leaves the chance of each rank together with this reply to my offer."""
        for rank in range(1, view.rules.highest_rank + 1):
            outlook = reading.outlook[rank]
            chance = self.accepts.chance(outlook, self.usual_acceptance(view, outlook), self.prior2 / 10)
            reading.chance[rank] *= chance if accept else 1 - chance

    def prospect_of_offering(self, view: View, reading: Reading) -> float:
        accepted, refused = scratch(Reading), scratch(Reading)
        copy(accepted, reading)
        copy(refused, reading)
        self.keep_those_who(view, accepted, True)
        self.keep_those_who(view, refused, False)
        prospect = self.best_prospect(view, accepted, 2 * view.stake, True)
        if not view.rules.refusal_surrenders:
            return prospect + self.best_prospect(view, refused, view.stake, True)
        for rank in range(1, view.rules.highest_rank + 1):
            gain = self.cost_of_surrender(view, view.opponent, rank, view.stake)
            prospect += refused.chance[rank] * self.standing(view, gain)
        return prospect

    def offer_double(self, view: View) -> bool:
        """For value or as a bluff, whichever this opponent's replies have been rewarding."""
        self.could_offer |= not view.has_initiative
        if not self.can_read(view):
            return self.offer_by_odds(view)
        if self.bluff == 0 and self.value_offer == 0:
            self.could_offer = True
            return False
        reading = scratch(Reading)
        self.read_doubling(view, reading)
        gain = self.prospect_of_offering(view, reading) - self.best_prospect(view, reading, view.stake, False)
        is_offering = gain > self.offer_edge / 100 * self.at_stake(view)
        if self.strength[self.open_card(view)] * (1 - 2 * view.rules.is_blind) > 0.7:
            is_offering = is_offering or self.chance(self.value_offer)
        else:
            is_offering = is_offering and self.chance(self.bluff)
        self.could_offer |= not is_offering
        return is_offering

    def accept_double(self, view: View) -> bool:
        self.could_offer = True
        if not self.can_read(view):
            return self.accept_by_odds(view)
        reading, refused = scratch(Reading), scratch(Prospects)
        self.read_doubling(view, reading)
        accepting = self.best_prospect(view, reading, 2 * view.stake, False)
        if view.rules.refusal_surrenders:
            return accepting > self.standing(view, -self.now(view).surrender_cost(view, view.stake))
        self.foresee(view, reading, view.stake, False, refused)
        gain = accepting - max(refused.staying, refused.surrendering)
        return gain > self.double_edge / 100 * self.at_stake(view)

    def surrenders_to_the_score(self, view: View) -> bool:
        reading, prospects, have_i_offered = scratch(Reading), scratch(Prospects), view.has_offered(view.seat)
        self.read_doubling(view, reading)
        if have_i_offered:
            self.keep_those_who(view, reading, not view.they_refused)
            reading.rescale()
        self.foresee(view, reading, view.stake, have_i_offered, prospects)
        return prospects.staying < prospects.surrendering + self.caution / 100 * self.at_stake(view)

    def flip(self, view: View) -> bool:
        rules = view.rules
        if rules.is_smuggling or view.is_void or not self.can_read(view):
            return self.flip_by_odds(view)
        reading, fee = scratch(Reading), 1.0 * rules.see_through_fee
        self.read_doubling(view, reading)
        monster = reading.chance[rules.monster_rank] if rules.is_blind else 1.0 * rules.is_monster(view.card)
        flipping = monster * self.standing(view, fee) + (1 - monster) * self.standing(view, -fee)
        playing = self.standing(view, 0.0) if view.they_flipped else self.best_prospect(view, reading, view.stake, False)
        return self.leaning(self.flip_urge, flipping > playing + self.flip_edge / 100 * self.at_stake(view))

    def learn_surrenders(self, view: View, outlook: float, have_i_signalled: bool) -> None:
        has_surrendered = view.result == Result.SURRENDERED and view.has_won(view.seat)
        has_stayed = view.result == Result.COMPARED or (view.result == Result.SURRENDERED and not view.has_initiative)
        if has_surrendered or has_stayed:
            tell = self.surrender_tell(view, have_i_signalled)
            tell.observe(outlook, self.usual_surrender(view, outlook, have_i_signalled), has_surrendered)

    def learn_doubling(self, view: View, outlook: float) -> None:
        have_i_offered = view.has_offered(view.seat)
        if self.could_offer:
            self.signals.observe(outlook, self.usual_signal(view, outlook), view.they_offered)
        if have_i_offered:
            self.accepts.observe(outlook, self.usual_acceptance(view, outlook), not view.they_refused)
        if not (view.rules.refusal_surrenders and view.they_refused):
            self.learn_surrenders(view, outlook, have_i_offered)
