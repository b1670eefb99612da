"""Sizing bets under the smuggling economy.

A bet wins nothing for its owner: it only risks chips to move them out of the vault. So each chip in a vault is
given a price, the loss to be expected from moving it later, and a bet is made when it moves chips for less.
"""

import math

from evenhand.sim.authoring.primitives import scratch
from evenhand.sim.core.decisions import ANY, PASS
from evenhand.sim.core.parameters import knob
from evenhand.sim.core.text import Text
from evenhand.sim.games.duel.chips import percent_of
from evenhand.sim.games.duel.codes import HIDDEN, UNSEEN, BoardKind, EndRule, Result
from evenhand.sim.games.duel.view import View

from .betting import Betting
from .perception import squashed
from .score_play import WORTH_OF_A_CHIP, ScorePlay
from .tells import Reading, Tell

#: The weight of the newest trick in the running guesses at the opponent's bets and surrenders.
_RECENCY = 0.25
#: Where those guesses start.
_EVEN = 0.5


class Sizing(ScorePlay):
    patience: int = knob(150, "x", low=1, high=1000)
    haste: int = knob(50, "x", high=300)
    holding: int = knob(70, "x")
    wariness: int = knob(0, "x")
    luck: int = knob(50, "x", high=1000)
    bluff_cost: int = knob(5, "x")
    stalling: int = knob(100, "x", high=3000)
    base_luck: int = knob(3, "x")

    quiet_bets: Tell
    #: Running guesses, less one half: the share of its vault behind an alarm, and how often it surrenders to mine.
    loud_share: float
    loud_surrenders: float
    quiet_surrenders: float
    their_vault_before: int

    bet_by_odds = Betting.own_bet
    change_by_odds = Betting.change_card
    choose_by_odds = Betting.choose_card

    def prices_chips(self, view: View) -> bool:
        """Whether all that matters is to end with an empty vault and the most chips."""
        rules = view.rules
        is_plain = rules.end_rule == EndRule.STANDARD and rules.board == BoardKind.NONE and not rules.self_destruct
        return rules.is_smuggling and is_plain and (rules.is_ordered or not rules.is_blind)

    def vault_of_theirs(self, view: View) -> int:
        return view.vault if view.their_vault == HIDDEN else view.their_vault

    def price(self, view: View, vault: float) -> float:
        """Low while many good cards are still to come, unless a limit on bets calls for most of them."""
        rules = view.rules
        waits = view.tricks_left / (rules.highest_rank * self.patience / 100)
        share_needed = vault / (rules.max_bet * view.tricks_left) if rules.max_bet > 0 else 0.0
        return max(self.haste / 100 / (1 + waits * waits), min(share_needed, 1.0))

    def standing_after(self, view: View, gain: float, moved: float, they_moved: float) -> float:
        """From -1 to 1, once I have gained `gain` chips and each vault has shrunk by so much."""
        theirs = self.vault_of_theirs(view)
        my_price, their_price = self.price(view, 1.0 * view.vault), self.price(view, 1.0 * theirs)
        their_price = min(their_price * self.stalling / 100, 1.0)
        mine_left, theirs_left = max(view.vault - moved, 0.0), max(theirs - they_moved, 0.0)
        lead = view.chips - view.rules.chips + gain - my_price * mine_left + their_price * theirs_left
        luck = self.luck / 100 * (math.sqrt(my_price) * mine_left + math.sqrt(their_price) * theirs_left) + self.base_luck
        return squashed(lead / luck) + WORTH_OF_A_CHIP * lead

    def chance_to_lose(self, view: View, reading: Reading, card: int) -> float:
        chance = 0.0
        for rank in range(1, view.rules.highest_rank + 1):
            chance += reading.chance[rank] * (self.payoff(view, card, rank, 100) < 0)
        return chance

    def risks(self, view: View) -> tuple[float, float]:
        """The chances of losing a quiet bet, and one whose alarm lets the opponent change to its best card."""
        reading, card = scratch(Reading), self.open_card(view)
        if view.rules.is_ordered:
            self.read(view, reading)
            risk = self.chance_to_lose(view, reading, card)
            return risk, risk
        self.count_chances(view, reading)
        to_unseen, total, beats_all = self.chance_to_lose(view, reading, card), 0.0, 1.0
        for slot in range(view.rules.hand_size):
            theirs = self.seen(view, view.opponent, slot)
            if view.is_spent(view.opponent, slot):
                # What is left of a hand is better than chance, if the good cards were held back.
                beats_all *= 1 - to_unseen * self.wariness / 100
                continue
            risk = to_unseen if theirs == UNSEEN else 1.0 * (self.payoff(view, card, theirs, 100) < 0)
            total += risk
            beats_all *= 1 - risk
        cards = view.rules.hand_size - view.trick
        return (total / cards if cards > 1 else 1 - beats_all), 1 - beats_all

    def worth_of_bet(self, view: View, bet: int, quiet_risk: float, loud_risk: float) -> float:
        is_loud = bet > view.rules.alarm_threshold
        risk = loud_risk if is_loud else quiet_risk
        they_go = _EVEN + (self.loud_surrenders if is_loud else self.quiet_surrenders)
        moved = bet - they_go * (bet - percent_of(bet, view.rules.surrender_loss))
        return risk * self.standing_after(view, -1.0 * bet, 1.0 * bet, 0.0) + (1 - risk) * self.standing_after(
            view, 0.0, moved, 0.0
        )

    def own_bet(self, view: View) -> int:
        """The best of no bet, the largest quiet one, and the largest of all halved again and again."""
        self.their_vault_before = self.vault_of_theirs(view)
        if not (self.prices_chips(view) and self.can_read(view)):
            return self.bet_by_odds(view)
        if view.vault == 0 or self.must_empty_now(view):
            return view.vault
        quiet_risk, loud_risk = self.risks(view)
        threshold = view.rules.alarm_threshold
        best, highest = view.min_bet, self.worth_of_bet(view, view.min_bet, quiet_risk, loud_risk)
        bet = view.max_bet
        while bet > view.min_bet:
            worth = self.worth_of_bet(view, bet, quiet_risk, loud_risk)
            if worth > highest:
                best, highest = bet, worth
            bet = max(bet // 2, threshold) if bet > threshold else bet // 2
        if best <= threshold < view.max_bet and self.chance(self.fake_alarm):
            cost = highest - self.worth_of_bet(view, threshold + 1, quiet_risk, loud_risk)
            return threshold + 1 if cost < self.bluff_cost / 100 else best
        return best

    def choose_card(self, view: View) -> int:
        """Mostly keeps its best card back, to meet an alarm with."""
        answer = self.choose_by_odds(view)
        if answer != ANY or not self.prices_chips(view):
            return answer
        best, others = self.playable_slot(view, 1), 0
        if self.vault_of_theirs(view) <= view.rules.alarm_threshold or not self.chance(self.holding):
            return ANY
        for slot in range(view.rules.hand_size):
            if view.can_play(slot) and slot != best:
                others += 1
                answer = slot if self.random(others) == 0 else answer
        return answer

    def usual_quiet_bet(self, outlook: float) -> float:
        good = max(outlook, 0.0)
        return good * good * good

    def guess_their_bet(self, view: View, outlook: float) -> float:
        threshold, vault = view.rules.alarm_threshold, self.vault_of_theirs(view)
        if view.alarm:
            return max(threshold + 1.0, (_EVEN + self.loud_share) * vault)
        chance = self.quiet_bets.chance(outlook, self.usual_quiet_bet(outlook), self.prior / 10)
        return max(chance * min(threshold, vault), 1.0 * view.rules.min_bet)

    def can_strand_their_vault(self, view: View) -> bool:
        """Whether surrendering every trick that is left keeps their vault above mine."""
        vault, tricks = view.their_vault, view.tricks_left
        while vault > view.vault and tricks > 0:
            vault -= percent_of(vault, view.rules.surrender_loss)
            tricks -= 1
        return vault > view.vault

    def surrenders_to_the_price(self, view: View) -> bool:
        if self.can_strand_their_vault(view):
            return True
        if view.my_bet > 0 and self.must_empty_now(view):
            return False
        return self.gain_from_staying(view, self.open_card(view)) < 0

    def change_card(self, view: View) -> int:
        """Meets an alarm with its best card if it would stay in with that, and otherwise throws its worst away."""
        if not (view.alarm and self.prices_chips(view) and self.can_read(view)):
            return self.change_by_odds(view)
        slot = self.playable_slot(view, 1)
        best = view.card_in(slot)
        if view.my_bet == 0 and (best == UNSEEN or self.gain_from_staying(view, best) < 0):
            slot = self.playable_slot(view, -1)
        return PASS if slot == view.slot_of(view.seat) else slot

    def playable_slot(self, view: View, sign: int) -> int:
        """Of the strongest card that I may play, or with a `sign` of -1 the weakest."""
        chosen, highest = ANY, 0.0
        for slot in range(view.rules.hand_size):
            strength = sign * self.strength_in(view, view.seat, slot)
            if view.can_play(slot) and (chosen == ANY or strength > highest):
                chosen, highest = slot, strength
        return chosen

    def gain_from_staying(self, view: View, card: int) -> float:
        rules, mine, reading, gain = view.rules, view.my_bet, scratch(Reading), 0.0
        self.read(view, reading)
        if view.alarm or self.vault_of_theirs(view) > rules.alarm_threshold:
            self.heed(view, reading, view.alarm)
        for rank in range(1, rules.highest_rank + 1):
            theirs, share = self.guess_their_bet(view, reading.outlook[rank]), self.payoff(view, card, rank, 100) / 100
            if share > 0:
                staying = self.standing_after(view, share * theirs, 1.0 * mine, share * theirs)
            else:
                staying = self.standing_after(view, share * mine, -share * mine, theirs * (share < 0))
            cost = self.cost_of_surrender(view, view.seat, rank, mine)
            surrendering = self.standing_after(view, -cost, cost, theirs * rules.surrender_loss / 100)
            gain += reading.chance[rank] * (staying - surrendering)
        return gain

    def learn_betting(self, view: View, outlook: float) -> None:
        threshold, bet = view.rules.alarm_threshold, view.their_bet
        if view.alarm or self.their_vault_before > threshold:
            self.signals.observe(outlook, self.usual_signal(view, outlook), view.alarm)
        if bet != HIDDEN and self.their_vault_before > 0:
            if view.alarm:
                self.loud_share += _RECENCY * (min(bet / self.their_vault_before, 1.0) - _EVEN - self.loud_share)
            else:
                self.quiet_bets.observe(outlook, self.usual_quiet_bet(outlook), bet > 0)
        if view.my_bet > 0 and view.has_won(view.seat):
            has_surrendered = view.result == Result.SURRENDERED
            if view.my_bet > threshold:
                self.loud_surrenders += _RECENCY * (has_surrendered - _EVEN - self.loud_surrenders)
            else:
                self.quiet_surrenders += _RECENCY * (has_surrendered - _EVEN - self.quiet_surrenders)
