"""A player that is hard to take advantage of."""

import math

from evenhand.sim.authoring.primitives import scratch, sum_at
from evenhand.sim.core.decisions import ANY
from evenhand.sim.core.parameters import knob
from evenhand.sim.core.text import Text
from evenhand.sim.games.duel.codes import UNSEEN, Mode
from evenhand.sim.games.duel.view import View

from .betting import Betting
from .chances import ANY_RANK
from .pace import FASTEST, Chances, Paces
from .sizing import Sizing
from .tells import Reading

#: A chance is drawn in this many steps.
_STEPS = 1 << 20


class Veteran(Sizing):
    ABOUT = Text("Plays to the score, varies its picks, reads the opponent, and sizes and bluffs its bets")
    greed = 0
    trust = 95
    double_edge = 55
    bluff = 100
    fake_alarm = 3

    eagerness: int = knob(-40, "x", low=-300, high=300)
    spite: int = knob(-40, "x", low=-300, high=300)
    keeping_up: int = knob(15, "x", low=-300, high=300)
    chasing: int = knob(0, "x", low=-300, high=300)
    spreading: int = knob(200, "x", high=1000)
    second: int = knob(60, "x", high=1000)
    monster_urge: int = knob(150, "x", high=1000)

    end_trick_by_odds = Betting.end_trick

    def pace(self, view: View) -> int:
        rules, holder = view.rules, view.subject
        other = view.opponent if holder == view.seat else view.seat
        sign = 1 if self.picks_for_a_friend(view) else -1
        ahead = self.deck_strength(view, holder) - self.deck_strength(view, other)
        wanted = (self.eagerness if sign > 0 else self.spite) + self.keeping_up * sign * ahead
        wanted += self.chasing * (rules.chips - view.chips) / rules.chips
        if rules.is_smuggling:
            wanted = 0.0
        pace = math.floor((wanted + self.random(100)) / 100)
        return sign * max(min(pace, FASTEST), -FASTEST)

    def monster_weight(self, view: View) -> float:
        rules, holder = view.rules, view.subject
        cards = sum_at(view.unseen_by_rank(holder), ANY_RANK)
        weight = self.monster_urge / 100 * cards / max(cards - rules.hand_size * self.spreading / 100, 1.0)
        for slot in range(view.picked):
            if rules.is_monster(view.card_at(holder, slot)):
                weight *= self.second / 100
        return weight

    def pick(self, view: View) -> int:
        self.size_up_ranks(view)
        if self.chance(self.greed):
            return self.greedy_pick(view, view.subject)
        rules, deck, picks = view.rules, scratch(Chances), scratch(Chances)
        for rank in range(1, rules.highest_rank + 1):
            deck.chance[rank] = view.unseen(view.subject, rank)
        deck.rescale()
        paces = scratch(Paces)
        paces.weight[FASTEST + self.pace(view)] = 1.0
        self.pick_chances(view, deck, paces, picks)
        weight = 1.0 if self.picks_for_a_friend(view) else self.monster_weight(view)
        picks.chance[rules.monster_rank] = deck.chance[rules.monster_rank] * weight
        total, chosen = 0.0, ANY
        for rank in range(1, rules.highest_rank + 1):
            weight = picks.chance[rank]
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
