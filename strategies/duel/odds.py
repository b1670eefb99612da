"""What a comparison is worth, under the rules in force."""

from ...sim.duel.chips import percent_of
from ...sim.duel.codes import LOSES, NOWHERE, UNSEEN, WINS
from ...sim.duel.view import View
from ...sim.native.layout import Struct
from ...sim.native.primitives import clear, scratch
from .beliefs import Belief, Believer


class Odds(Struct):
    """The chance of each way that a comparison can settle. Ties settle nothing, so they are left out."""

    win: float
    lose: float
    beat_monster: float
    lose_to_monster: float
    monster_wins: float
    monster_loses: float
    #: That my card is a monster, whatever happens.
    monster: float
    #: What house rules add, per chip staked.
    house: float

    def add(self, view: View, mine: int, theirs: int, is_reversed: bool, chance: float) -> None:
        rules = view.rules
        outcome = view.outcome(mine, theirs)
        if is_reversed and not (rules.is_reversal(mine) or rules.is_reversal(theirs)):
            outcome = -outcome
        wins, loses = chance * (outcome == WINS), chance * (outcome == LOSES)
        if rules.is_monster(mine):
            self.monster += chance
            self.monster_wins += wins
            self.monster_loses += loses
        elif rules.is_monster(theirs):
            self.beat_monster += wins
            self.lose_to_monster += loses
        else:
            self.win += wins
            self.lose += loses
        if view.has_house_rules:
            self.house += chance * view.house_gain(mine, theirs, 1)

    def gain(self, view: View, stake: int) -> float:
        """Expected chips from a comparison, with equal stakes."""
        plain = (self.win - self.lose + self.house) * stake + self.win * view.house_pot
        if view.rules.monster_rank == 0:
            return plain
        win_penalty = percent_of(stake, view.rules.monster_win_penalty)
        loss_penalty = percent_of(stake, view.rules.monster_loss_penalty)
        return (
            plain
            + (self.lose_to_monster - self.monster_wins) * win_penalty
            + (self.beat_monster - self.monster_loses) * loss_penalty
        )

    def surrender_cost(self, view: View, stake: int) -> float:
        usual = percent_of(stake, view.rules.surrender_loss)
        return usual + self.monster * (percent_of(stake, view.rules.monster_loss_penalty) - usual)


class Reckoner(Believer):
    odds: Odds
    #: Says which moment `odds` is for, so that several decisions of one trick share the work.
    odds_moment: int

    def reckon(self, view: View, odds: Odds, mine: int, seat: int, theirs: int, with_signal: bool) -> None:
        """The odds of rank `mine` against `seat`'s rank `theirs`. Either may be UNSEEN."""
        clear(odds)
        is_reversed, highest = view.is_reversed, view.rules.highest_rank
        if mine != UNSEEN and theirs != UNSEEN:
            odds.add(view, mine, theirs, is_reversed, 1.0)
            return
        belief = scratch(Belief)
        self.chances_for(view, belief, view.seat if mine == UNSEEN else seat, with_signal)
        if mine != UNSEEN:
            for rank in range(1, highest + 1):
                odds.add(view, mine, rank, is_reversed, belief.weights[rank])
        elif theirs != UNSEEN:
            for rank in range(1, highest + 1):
                odds.add(view, rank, theirs, is_reversed, belief.weights[rank])
        else:
            their_belief = scratch(Belief)
            self.chances_for(view, their_belief, seat, with_signal)
            for rank in range(1, highest + 1):
                for against in range(1, highest + 1):
                    odds.add(view, rank, against, is_reversed, belief.weights[rank] * their_belief.weights[against])

    def chances_for(self, view: View, belief: Belief, seat: int, with_signal: bool) -> None:
        """A belief whose weights add up to one."""
        self.believe(view, belief, seat)
        if with_signal:
            self.heed_signal(view, belief, seat == view.seat)
        total = 0.0
        for weight in belief.weights.first(view.rules.highest_rank + 1):
            total += weight
        scale = 1 / total if total > 0 else 0.0
        for rank in range(1, view.rules.highest_rank + 1):
            belief.weights[rank] *= scale

    def now(self, view: View) -> Odds:
        """The odds of the cards in play, against the main opponent."""
        opponent, with_signal = view.opponent, self.trust > 0 and self.has_signalled(view)
        my_slot, their_slot = view.slot_of(view.seat), view.slot_of(opponent)
        mine, theirs = self.seen(view, view.seat, my_slot), self.seen(view, opponent, their_slot)
        moment = (view.tricks_left << 8 | mine) << 8 | theirs
        moment = (moment << 8 | view.round) << 2 | with_signal << 1 | view.is_reversed
        if moment != self.odds_moment:
            self.odds_moment = moment
            if their_slot == NOWHERE and view.rules.is_blind:
                self.reckon_against_hand(view, mine, with_signal)
            else:
                self.reckon(view, self.odds, mine, opponent, theirs, with_signal)
        return self.odds

    def reckon_against_hand(self, view: View, mine: int, with_signal: bool) -> None:
        """The opponent's cards are in sight, but not which they will play."""
        belief, share = scratch(Belief), 1 / (view.rules.hand_size - view.trick)
        if mine == UNSEEN:
            self.chances_for(view, belief, view.seat, with_signal)
        else:
            belief.weights[mine] = 1
        clear(self.odds)
        for slot in range(view.rules.hand_size):
            theirs = view.their_card_in(slot)
            if theirs != UNSEEN and not view.is_spent(view.opponent, slot):
                for rank in range(1, view.rules.highest_rank + 1):
                    self.odds.add(view, rank, theirs, view.is_reversed, belief.weights[rank] * share)

    def expected_gain(self, view: View, stake: int) -> float:
        """From playing the trick out, against everyone still in it."""
        odds = self.now(view)
        if view.seats == 2 or odds.monster > 0.5:
            return odds.gain(view, stake)
        mine, pair = self.seen(view, view.seat, view.slot_of(view.seat)), scratch(Odds)
        beats_all, rivals = 1.0, 0
        for seat in range(view.seats):
            if seat != view.seat and view.is_in_trick(seat):
                theirs = self.seen(view, seat, view.slot_of(seat))
                self.reckon(view, pair, mine, seat, theirs, view.has_offered(seat) and self.trust > 0)
                beats_all *= min(max((1 + pair.gain(view, stake) / max(stake, 1)) / 2, 0.0), 1.0)
                rivals += 1
        return beats_all * ((rivals + 1) * stake + view.pot) - stake

    def edge(self, view: View) -> float:
        """Expected gain, in percent of the stake."""
        stake = self.usual_stake(view) if view.rules.is_smuggling else max(view.stake, 1)
        return 100 * self.expected_gain(view, stake) / stake

    def worth(self, view: View, mine: int, theirs: int) -> float:
        """Per chip staked, of one rank against another, where a bad one can be surrendered."""
        odds, stake = scratch(Odds), self.usual_stake(view)
        self.reckon(view, odds, mine, view.opponent, theirs, False)
        return max(odds.gain(view, stake), -odds.surrender_cost(view, stake)) / stake

    def leaning(self, urge: int, is_sound: bool) -> bool:
        """An optional action: taken when sound at urge 0, never at -100, and always at 100."""
        return self.chance(urge) or (is_sound and not self.chance(-urge))
