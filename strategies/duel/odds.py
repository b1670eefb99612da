"""What a comparison is worth, under the rules in force."""

from evenhand.sim.authoring.layout import Struct
from evenhand.sim.authoring.primitives import clear, scratch
from evenhand.sim.games.duel.chips import percent_of
from evenhand.sim.games.duel.codes import LOSES, MAX_HAND, NOWHERE, UNSEEN, WINS
from evenhand.sim.games.duel.state import RANKS, has
from evenhand.sim.games.duel.view import View

from .beliefs import Believer
from .chances import Belief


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

    def count(self, is_mine_monster: bool, is_theirs_monster: bool, wins: float, loses: float) -> None:
        if is_mine_monster:
            self.monster_wins += wins
            self.monster_loses += loses
        elif is_theirs_monster:
            self.beat_monster += wins
            self.lose_to_monster += loses
        else:
            self.win += wins
            self.lose += loses

    def add_seen(self, view: View, mine: int, theirs: int) -> None:
        rules, outcome = view.rules, view.outcome(mine, theirs)
        if view.is_reversed and not (rules.is_reversal(mine) or rules.is_reversal(theirs)):
            outcome = -outcome
        self.count(rules.is_monster(mine), rules.is_monster(theirs), 1.0 * (outcome == WINS), 1.0 * (outcome == LOSES))
        self.monster += rules.is_monster(mine)
        self.house += view.house_gain(mine, theirs, 1)

    def add_unseen(self, view: View, known: int, belief: Belief, is_mine_known: bool, share: float) -> None:
        """One rank against a belief. This is the hot spot, so ranks that settle alike are weighed together."""
        rules, wins, losses = view.rules, view.beats(known), view.loses_to(known)
        if not is_mine_known:
            wins, losses = losses, wins
        if view.is_reversed and not rules.is_reversal(known):
            turned = (wins | losses) & ~(1 << rules.reversal_rank)
            wins, losses = wins ^ turned, losses ^ turned
        total, ordinary = belief.total, ~(1 << rules.monster_rank)
        scale = share / max(total, 1)
        is_mine_monster = is_mine_known and rules.is_monster(known)
        is_theirs_monster = not is_mine_known and rules.is_monster(known)
        won, lost = scale * belief.weight(wins & ordinary), scale * belief.weight(losses & ordinary)
        self.count(is_mine_monster, is_theirs_monster, won, lost)
        if rules.monster_rank > 0:
            chance = scale * belief.weight_of(rules.monster_rank)
            won, lost = chance * has(wins, rules.monster_rank), chance * has(losses, rules.monster_rank)
            self.count(is_mine_monster or not is_mine_known, True, won, lost)
            self.monster += scale * total * is_mine_monster if is_mine_known else chance
        for rank in range(1, rules.highest_rank + 1 if view.has_house_rules else 0):
            mine, theirs = (known, rank) if is_mine_known else (rank, known)
            self.house += scale * belief.weight_of(rank) * view.house_gain(mine, theirs, 1)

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
        if mine != UNSEEN and theirs != UNSEEN:
            odds.add_seen(view, mine, theirs)
            return
        belief = scratch(Belief)
        self.believe(view, belief, view.seat if mine == UNSEEN else seat, with_signal)
        if mine != UNSEEN or theirs != UNSEEN:
            odds.add_unseen(view, max(mine, theirs), belief, mine != UNSEEN, 1.0)
        else:
            self.reckon_blindly(view, odds, belief, seat, with_signal)

    def reckon_blindly(self, view: View, odds: Odds, mine: Belief, seat: int, with_signal: bool) -> None:
        theirs = scratch(Belief)
        self.believe(view, theirs, seat, with_signal)
        total = max(theirs.total, 1)
        for rank in range(1, view.rules.highest_rank + 1):
            odds.add_unseen(view, rank, mine, False, theirs.weight_of(rank) / total)

    def now(self, view: View) -> Odds:
        """The odds of the cards in play, against the main opponent."""
        opponent, with_signal = view.opponent, self.trust > 0 and self.has_signalled(view)
        my_slot, their_slot = view.slot_of(view.seat), view.slot_of(opponent)
        mine, theirs = self.seen(view, view.seat, my_slot), self.seen(view, opponent, their_slot)
        moment = ((view.round * MAX_HAND + view.trick) * RANKS + mine) * RANKS + theirs + 1
        moment = moment << 2 | with_signal << 1 | view.is_reversed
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
            self.believe(view, belief, view.seat, with_signal)
        else:
            belief.cards[mine] = 1
        clear(self.odds)
        for slot in range(view.rules.hand_size):
            theirs = view.their_card_in(slot)
            if theirs != UNSEEN and not view.is_spent(view.opponent, slot):
                self.odds.add_unseen(view, theirs, belief, False, share)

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
