"""A thinking player's choices about cards: picking, ordering, playing, showing and swapping them."""

from typing import Any

from evenhand.sim.authoring.primitives import scratch
from evenhand.sim.core.decisions import ANY, PASS
from evenhand.sim.core.parameters import knob
from evenhand.sim.core.text import Text
from evenhand.sim.games.duel.codes import NOWHERE, TOTAL, UNSEEN
from evenhand.sim.games.duel.view import View

from .chances import Belief
from .odds import Odds, Reckoner

_WORST, _BEST = -1000.0, 1000.0
#: Differences in worth below this are noise, and a player who acted on them would only be predictable.
_WORTH_A_MOVE = 0.05


def urge(action: Text, default: int = 0) -> Any:
    """A knob for an optional action."""
    help = Text("Urge to {action}: -100 never, 0 when it pays, 100 always", action=action)
    return knob(default, help, low=-100, high=100)


class CardPlay(Reckoner):
    greed: int = knob(
        35, Text("Chance of picking the best card for itself, or the worst for the other"), unit="percent"
    )
    matching: int = knob(
        100, Text("Chance of matching its cards against those that it knows are coming"), unit="percent"
    )
    shedding: int = knob(100, Text("Chance of giving away its worst card, not a random one"), unit="percent")
    showing: int = knob(55, Text("Which card it lights or shows: 0 the weakest, 100 the strongest"), unit="percent")
    telling: int = knob(0, Text("Chance of telling the total instead, in mercy"), unit="percent")
    fortune_urge: int = urge(Text("swap fortunes"))
    handicap_urge: int = urge(Text("use a board handicap"))

    def pick(self, view: View) -> int:
        self.size_up_ranks(view)
        return self.greedy_pick(view, view.subject) if self.chance(self.greed) else ANY

    def strength_in(self, view: View, seat: int, slot: int) -> float:
        """An unseen card counts as average."""
        return self.strength[view.card_at(seat, slot)]

    def weakest_slot(self, view: View, may_be_fixed: bool) -> int:
        self.size_up_ranks(view)
        if not self.chance(self.shedding):
            return ANY
        weakest, lowest = ANY, _BEST
        for slot in range(view.rules.hand_size):
            is_allowed = may_be_fixed or not view.is_fixed(view.seat, slot)
            if is_allowed and self.strength_in(view, view.seat, slot) < lowest:
                weakest, lowest = slot, self.strength_in(view, view.seat, slot)
        return weakest

    def give(self, view: View) -> int:
        return self.weakest_slot(view, False)

    def swap_fate(self, view: View) -> int:
        return self.weakest_slot(view, True)

    def telling_value(self, view: View, seat: int, slot: int) -> float:
        """A middling card is what a player would have guessed anyway, so showing it tells them least."""
        return abs(self.strength_in(view, seat, slot) - (self.showing / 50 - 1))

    def light(self, view: View) -> int:
        self.size_up_ranks(view)
        chosen, least = ANY, _BEST
        for slot in range(view.rules.hand_size):
            if not view.is_lit(view.seat, slot) and self.telling_value(view, view.seat, slot) < least:
                chosen, least = slot, self.telling_value(view, view.seat, slot)
        return chosen

    def slot_to_show(self, view: View, is_gift: bool) -> int:
        """A card that they know already, if there is one; else the one that tells least."""
        self.size_up_ranks(view)
        chosen, least = ANY, _BEST
        for slot in range(view.rules.hand_size):
            if is_gift and not view.can_gift(slot):
                continue
            is_known = not view.rules.is_blind and view.their_card_in(slot) == UNSEEN
            if is_known or view.is_lit(view.opponent, slot):
                return slot
            if self.telling_value(view, view.opponent, slot) < least:
                chosen, least = slot, self.telling_value(view, view.opponent, slot)
        return chosen

    def gift(self, view: View) -> int:
        return self.slot_to_show(view, True)

    def show_mercy(self, view: View) -> int:
        return TOTAL if self.chance(self.telling) and view.knows_their_hand else self.slot_to_show(view, False)

    def fit(self, view: View, slot: int, theirs: int) -> float:
        """How much better my card in `slot` does against this rank than it would on average."""
        mine = self.seen(view, view.seat, slot)
        return self.worth(view, mine, theirs) - self.worth_against_hand(view, mine)

    def worth_against_hand(self, view: View, mine: int) -> float:
        total, cards = 0.0, 0
        for slot in range(view.rules.hand_size):
            if not view.is_spent(view.opponent, slot):
                total += self.worth(view, mine, self.seen(view, view.opponent, slot))
                cards += 1
        return total / cards

    def best_fit(self, view: View, theirs: int, is_placing: bool) -> int:
        if theirs == UNSEEN or not self.chance(self.matching):
            return ANY
        best, highest, lowest = ANY, _WORST, _BEST
        for slot in range(view.rules.hand_size):
            if view.can_place(slot) if is_placing else view.can_play(slot):
                fit = self.fit(view, slot, theirs)
                lowest = min(lowest, fit)
                if fit > highest:
                    best, highest = slot, fit
        return best if highest - lowest > _WORTH_A_MOVE else ANY

    def place(self, view: View, trick: int) -> int:
        if view.subject != view.seat:
            return self.weakest_first(view)
        if not view.is_settled_in(view.opponent, trick):
            return ANY
        self.size_up_ranks(view)
        return self.best_fit(view, self.seen(view, view.opponent, trick), True)

    def weakest_first(self, view: View) -> int:
        """Ordering the enemy's hand: early losses leave a short stack, and may end the game."""
        self.size_up_ranks(view)
        if not self.chance(self.greed):
            return ANY
        weakest, lowest = ANY, _BEST
        for slot in range(view.rules.hand_size):
            if view.can_place(slot) and self.strength_in(view, view.subject, slot) < lowest:
                weakest, lowest = slot, self.strength_in(view, view.subject, slot)
        return weakest

    def place_traded(self, view: View, slot: int) -> int:
        """Opposite a card of theirs that is already fixed, if that is a good match."""
        for target in range(view.rules.hand_size):
            theirs = self.seen(view, view.opponent, target)
            is_open = view.is_fixed(view.opponent, target) and not view.is_fixed(view.seat, target)
            if is_open and theirs != UNSEEN and self.chance(self.matching) and self.fit(view, slot, theirs) > 0:
                return target
        return ANY

    def choose_card(self, view: View) -> int:
        if not view.is_fixed(view.opponent, view.trick):
            return ANY
        return self.best_fit(view, self.seen(view, view.opponent, view.trick), False)

    def gain_from_swapping(self, view: View, slot: int, partner: int) -> float:
        mine, my_other = self.seen(view, view.seat, slot), self.seen(view, view.seat, partner)
        theirs, their_other = self.seen(view, view.opponent, slot), self.seen(view, view.opponent, partner)
        if (
            mine == my_other
            or theirs == their_other
            or view.is_fixed(view.seat, slot)
            or view.is_fixed(view.seat, partner)
        ):
            return 0.0
        before = self.worth(view, mine, theirs) + self.worth(view, my_other, their_other)
        return self.worth(view, my_other, theirs) + self.worth(view, mine, their_other) - before

    #: The second slot of the swap that `adjust` chose.
    adjusting_with: int

    def adjust(self, view: View) -> int:
        self.size_up_ranks(view)
        best, highest = PASS, _WORTH_A_MOVE
        for slot in range(view.rules.hand_size if self.chance(self.matching) else 0):
            for partner in range(slot):
                gain = self.gain_from_swapping(view, slot, partner)
                if gain > highest:
                    best, self.adjusting_with, highest = slot, partner, gain
        return best

    def adjust_with(self, view: View, slot: int) -> int:
        return self.adjusting_with

    def swap_fortune(self, view: View) -> bool:
        """Pays when the other side's chips and cards together are worth more than mine."""
        self.size_up_ranks(view)
        if view.rules.is_smuggling:
            is_known = not view.rules.no_access
            return self.leaning(
                self.fortune_urge, is_known and view.their_safe > view.safe and view.their_vault <= view.vault
            )
        odds, stake, gain = scratch(Odds), self.usual_stake(view), 0.0
        for slot in range(view.rules.hand_size):
            mine, theirs = self.seen(view, view.seat, slot), self.seen(view, view.opponent, slot)
            self.reckon(view, odds, mine, view.opponent, theirs, False)
            gain += odds.gain(view, stake)
        # A gain moves the lead twice over, but surrenders take back about half of it.
        return self.leaning(self.fortune_urge, view.chips - view.their_chips + gain < 0)

    def ask_rank(self, view: View) -> int:
        """The rank that they most likely hold; among equals, the strongest."""
        self.size_up_ranks(view)
        belief, likeliest = scratch(Belief), self.ranking[0]
        self.believe(view, belief, view.opponent, False)
        for rank in self.ranking.first(view.rules.highest_rank):
            if belief.weight_of(rank) > belief.weight_of(likeliest):
                likeliest = rank
        return likeliest if self.leaning(self.handicap_urge, True) else PASS

    def make_reversal(self, view: View) -> int:
        """The card most likely to lose me its trick: my weakest, or in a blind mode their strongest."""
        self.size_up_ranks(view)
        seat = view.opponent if view.rules.is_blind else view.seat
        chosen, worst = NOWHERE, _BEST
        for slot in range(view.rules.hand_size):
            worth = self.strength_in(view, seat, slot) * (1 if seat == view.seat else -1)
            if (
                worth < worst
                and not view.is_reversal(seat, slot)
                and not view.rules.is_monster(view.card_at(seat, slot))
            ):
                chosen, worst = slot, worth
        if chosen == NOWHERE or not self.leaning(self.handicap_urge, worst < 0):
            return PASS
        return chosen if seat == view.seat else view.rules.hand_size + chosen
