"""A player that is hard to take advantage of."""

from evenhand.sim.authoring.primitives import scratch, sum_at
from evenhand.sim.core.decisions import ANY
from evenhand.sim.core.parameters import knob
from evenhand.sim.core.text import Text
from evenhand.sim.games.duel.codes import UNSEEN, Mode
from evenhand.sim.games.duel.view import View

from .betting import Betting
from .chances import ANY_RANK
from .sizing import Sizing
from .tells import Reading

#: A chance is drawn in this many steps.
_STEPS = 1 << 20


class Veteran(Sizing):
    ABOUT = Text("Plays to the score, varies its picks, reads the opponent, and sizes and bluffs its bets")
    greed = 0
    trust = 60
    double_edge = 30
    bluff = 100
    fake_alarm = 3

    eagerness: int = knob(0, "x", low=-100, high=100)
    spreading: int = knob(100, "x", high=1000)
    second: int = knob(30, "x", high=1000)

    end_trick_by_odds = Betting.end_trick

    def pick_weight(self, view: View, rank: int) -> float:
        rules, holder = view.rules, view.subject
        is_friendly = rules.mode == Mode.TEN_NUMBER or rules.assistants
        if rules.is_monster(rank) and not is_friendly:
            return view.unseen(holder, rank) * self.monster_weight(view)
        liking = self.strength[rank] if is_friendly else -self.strength[rank]
        return view.unseen(holder, rank) * max(1 + liking * self.eagerness / 100, 0.01)

    def monster_weight(self, view: View) -> float:
        rules, holder = view.rules, view.subject
        cards = sum_at(view.unseen_by_rank(holder), ANY_RANK)
        weight = cards / max(cards - rules.hand_size * self.spreading / 100, 1.0)
        for slot in range(view.picked):
            if rules.is_monster(view.card_at(holder, slot)):
                weight *= self.second / 100
        return weight

    def pick(self, view: View) -> int:
        self.size_up_ranks(view)
        if self.chance(self.greed):
            return self.greedy_pick(view, view.subject)
        total, chosen = 0.0, ANY
        for rank in range(1, view.rules.highest_rank + 1):
            weight = self.pick_weight(view, rank)
            total += weight
            if self.random(_STEPS) * total < weight * _STEPS:
                chosen = rank
        return chosen

    def surrender(self, view: View) -> bool:
        is_ordinary = self.can_read(view) and not view.has_free_surrender
        if view.rules.is_smuggling:
            is_priced = is_ordinary and self.prices_chips(view)
            return self.surrenders_to_the_price(view) if is_priced else self.surrenders_bet(view)
        return self.surrenders_to_the_score(view) if is_ordinary else self.surrenders_stake(view)

    def end_trick(self, view: View) -> None:
        self.end_trick_by_odds(view)
        rank = view.card_of(self.hidden_seat(view))
        if self.learns and rank != UNSEEN and self.can_read(view):
            reading = scratch(Reading)
            self.fill_outlooks(view, reading)
            self.learn_pace(view, rank)
            if view.rules.is_smuggling:
                self.learn_betting(view, reading.outlook[rank])
            else:
                self.learn_doubling(view, reading.outlook[rank])
        self.could_offer = False
