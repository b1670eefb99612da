"""Playing to the score under the sixteen-chip economy: each choice is judged by the chance of winning the game."""

from evenhand.sim.authoring.layout import Struct
from evenhand.sim.authoring.primitives import copy, scratch
from evenhand.sim.core.parameters import knob
from evenhand.sim.core.text import Text
from evenhand.sim.games.duel.codes import UNSEEN, Result
from evenhand.sim.games.duel.view import View

from .betting import Betting
from .score import Score
from .tells import Reader, Reading, Tell, clamped

#: The share of an edge in the decks that comes to be won, since the losing cards are often surrendered.
_EDGE_KEPT = 0.7
#: How sharply a stranger is expected to go from playing on to surrendering, as its outlook worsens.
_SHARPNESS = 2.0
#: How much worse a stranger's outlook gets on seeing me stay in, and on hearing me offer a double.
_RESPECT_FOR_STAYING, _RESPECT_FOR_AN_OFFER = 0.2, 0.18
#: A card this strong is doubled for value; on any other an offer is a bluff.
_FOR_VALUE = 0.7
#: In stakes: what an offer must gain to be worth making, and the most that one may lose to cover the bluffs.
_WORTH_AN_OFFER, _COST_OF_COVER = 0.05, 0.25


class Prospects(Struct):
    """My chance of winning the game, if I mean to stay in the trick and if I mean to surrender."""

    staying: float
    surrendering: float


class ScorePlay(Reader):
    swing: int = knob(
        100, Text("Luck that it expects of a trick, in percent of the ante; more heeds the score less"), high=1000
    )
    cover: int = knob(50, Text("Chance of offering to double on a strong card, to hide its bluffs"), unit="percent")

    score: Score
    accepts: Tell
    surrenders_first: Tell
    surrenders_second: Tell
    surrenders_to_offer: Tell
    #: Whether the opponent has had a chance to offer a double in this trick.
    could_offer: bool

    # Compiled code has no `super()`, so the decisions to fall back on get second names.
    offer_by_odds = Betting.offer_double
    accept_by_odds = Betting.accept_double
    flip_by_odds = Betting.flip

    def usual_surrender(self, view: View, outlook: float, have_i_offered: bool) -> float:
        """A stranger is in two minds where playing on costs as much as a surrender."""
        outlook -= view.has_initiative * _RESPECT_FOR_STAYING + have_i_offered * _RESPECT_FOR_AN_OFFER
        return clamped(1 / 2 - _SHARPNESS * (outlook + view.rules.surrender_loss / 100), 0.0, 1.0)

    def surrender_tell(self, view: View, have_i_offered: bool) -> Tell:
        if have_i_offered:
            return self.surrenders_to_offer
        return self.surrenders_second if view.has_initiative else self.surrenders_first

    def usual_acceptance(self, view: View, outlook: float) -> float:
        if view.rules.refusal_surrenders:
            return 1 - self.usual_surrender(view, outlook, True)
        return clamped(outlook, 0.0, 1.0)

    def size_up_trick(self, view: View, reading: Reading) -> None:
        self.score.draw_up(view, self.swing / 100, _EDGE_KEPT * view.rules.ante * self.reserve(view))
        self.read(view, reading)
        if self.could_offer:
            self.heed(view, reading, view.they_offered)

    def in_stakes(self, view: View, stakes: float) -> float:
        """So many stakes, as a chance of winning the game."""
        return stakes * self.score.worth_of(float(view.stake))

    def foresee(self, view: View, reading: Reading, stake: int, have_i_offered: bool, prospects: Prospects) -> None:
        card, tell, score = self.open_card(view), self.surrender_tell(view, have_i_offered), self.score
        # What a surrender costs depends only on whether its card is a monster.
        usually = self.after_surrenders(view, card, UNSEEN, stake)
        for rank in range(1, view.rules.highest_rank + 1):
            chance, outlook = reading.chance[rank], reading.outlook[rank]
            if chance == 0:
                continue
            they_go = tell.chance(outlook, self.usual_surrender(view, outlook, have_i_offered))
            is_monster = view.rules.is_monster(rank)
            if_they_go, if_i_go = self.after_surrenders(view, card, rank, stake) if is_monster else usually
            if_compared = score.after(self.payoff(view, card, rank, stake))
            prospects.staying += chance * (they_go * if_they_go + (1 - they_go) * if_compared)
            they_go_first = 0.0 if view.has_initiative else they_go
            prospects.surrendering += chance * (they_go_first * if_they_go + (1 - they_go_first) * if_i_go)

    def after_surrenders(self, view: View, card: int, hidden: int, stake: int) -> tuple[float, float]:
        """My chance of winning the game if the opponent surrenders, and if I do."""
        theirs = self.cost_of_surrender(view, view.opponent, card, hidden, stake)
        mine = self.cost_of_surrender(view, view.seat, card, hidden, stake)
        return self.score.after(theirs), self.score.after(-mine)

    def best_prospect(self, view: View, reading: Reading, stake: int, have_i_offered: bool) -> float:
        prospects = scratch(Prospects)
        self.foresee(view, reading, stake, have_i_offered, prospects)
        return max(prospects.staying, prospects.surrendering)

    def weigh_by_reply(self, view: View, reading: Reading, is_accepted: bool) -> None:
        """Leaves the chance of each rank together with this reply to my offer."""
        for rank in range(1, view.rules.highest_rank + 1):
            outlook = reading.outlook[rank]
            chance = self.accepts.chance(outlook, self.usual_acceptance(view, outlook))
            reading.chance[rank] *= chance if is_accepted else 1 - chance

    def prospect_of_offering(self, view: View, reading: Reading) -> float:
        accepted, refused = scratch(Reading), scratch(Reading)
        copy(accepted, reading)
        copy(refused, reading)
        self.weigh_by_reply(view, accepted, True)
        self.weigh_by_reply(view, refused, False)
        prospect = self.best_prospect(view, accepted, 2 * view.stake, True)
        if not view.rules.refusal_surrenders:
            return prospect + self.best_prospect(view, refused, view.stake, True)
        for rank in range(1, view.rules.highest_rank + 1):
            gain = self.cost_of_surrender(view, view.opponent, self.open_card(view), rank, view.stake)
            prospect += refused.chance[rank] * self.score.after(gain)
        return prospect

    def wants_to_offer(self, view: View) -> bool:
        """For value or as a bluff, whichever this opponent's replies have been rewarding."""
        reading, strength = scratch(Reading), self.strength[self.open_card(view)]
        self.size_up_trick(view, reading)
        gain = self.prospect_of_offering(view, reading) - self.best_prospect(view, reading, view.stake, False)
        does_pay = gain > self.in_stakes(view, _WORTH_AN_OFFER)
        if (-strength if view.rules.is_blind else strength) < _FOR_VALUE:
            return does_pay and self.chance(self.bluff)
        return does_pay or (gain > -self.in_stakes(view, _COST_OF_COVER) and self.chance(self.cover))

    def offer_double(self, view: View) -> bool:
        self.could_offer |= not view.has_initiative
        is_offering = self.wants_to_offer(view) if self.can_read(view) else self.offer_by_odds(view)
        self.could_offer |= not is_offering
        return is_offering

    def accept_double(self, view: View) -> bool:
        self.could_offer = True
        if not self.can_read(view):
            return self.accept_by_odds(view)
        reading = scratch(Reading)
        self.size_up_trick(view, reading)
        accepting = self.best_prospect(view, reading, 2 * view.stake, False)
        if view.rules.refusal_surrenders:
            return accepting > self.score.after(-self.now(view).surrender_cost(view, view.stake))
        refusing = self.best_prospect(view, reading, view.stake, False)
        return accepting > refusing + self.in_stakes(view, self.double_edge / 100)

    def surrenders_to_the_score(self, view: View) -> bool:
        reading, prospects, have_i_offered = scratch(Reading), scratch(Prospects), view.has_offered(view.seat)
        self.size_up_trick(view, reading)
        if have_i_offered:
            self.weigh_by_reply(view, reading, not view.they_refused)
            reading.rescale(view)
        self.foresee(view, reading, view.stake, have_i_offered, prospects)
        return prospects.staying < prospects.surrendering + self.in_stakes(view, self.caution / 100)

    def flip(self, view: View) -> bool:
        rules = view.rules
        if rules.is_smuggling or view.is_void or not self.can_read(view):
            return self.flip_by_odds(view)
        reading, score, fee = scratch(Reading), self.score, float(rules.see_through_fee_of[view.seat])
        self.size_up_trick(view, reading)
        monster = reading.chance[rules.monster_rank] if rules.is_blind else 1.0 * rules.is_monster(view.card)
        flipping = monster * score.after(fee) + (1 - monster) * score.after(-fee)
        playing = score.after(0.0) if view.they_flipped else self.best_prospect(view, reading, view.stake, False)
        return self.leaning(self.flip_urge, flipping > playing)

    def learn_doubling(self, view: View, outlook: float) -> None:
        have_i_offered, is_surrendered = view.has_offered(view.seat), view.result == Result.SURRENDERED
        if self.could_offer:
            self.signals.observe(outlook, self.usual_signal(view, outlook), view.they_offered)
        if have_i_offered:
            self.accepts.observe(outlook, self.usual_acceptance(view, outlook), not view.they_refused)
        they_went = is_surrendered and view.has_won(view.seat)
        were_asked = they_went or view.result == Result.COMPARED or (is_surrendered and not view.has_initiative)
        if were_asked and not (view.rules.refusal_surrenders and view.they_refused):
            expected = self.usual_surrender(view, outlook, have_i_offered)
            self.surrender_tell(view, have_i_offered).observe(outlook, expected, they_went)
