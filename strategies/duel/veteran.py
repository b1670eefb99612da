"""A player that is hard to take advantage of."""

import math

from evenhand.sim.authoring.primitives import scratch
from evenhand.sim.core.decisions import ANY
from evenhand.sim.core.parameters import knob
from evenhand.sim.core.text import Text
from evenhand.sim.games.duel.codes import UNSEEN, Mode
from evenhand.sim.games.duel.view import View

from .betting import Betting
from .pace import FASTEST, Chances, Paces
from .sizing import Sizing
from .tells import Reading

#: A chance is drawn in this many steps.
_STEPS = 1 << 20
#: Monsters are dealt out before a deck is down to this many hands, when counting would show where they are.
_COUNTABLE_HANDS = 2


class Veteran(Sizing):
    ABOUT = Text("Plays to the score, varies its picks, spreads its monsters, and sizes and bluffs its bets")
    greed = 0
    trust = 95
    double_edge = 55
    bluff = 60

    eagerness: int = knob(
        -40,
        Text("How early it makes its best picks: 0 draws at random, 100 takes the better of two, -100 the worse"),
        low=-100 * FASTEST,
        high=100 * FASTEST,
    )
    keeping_up: int = knob(
        15, Text("Eagerness that it adds for each top card that the opponent has spent more"), high=100
    )
    monster_liking: int = knob(
        150, Text("How readily it deals the opponent a monster, in percent of a random draw"), high=1000
    )
    spreading: int = knob(
        40, Text("Percent by which each monster in a hand lowers the chance of another"), unit="percent"
    )

    end_trick_by_odds = Betting.end_trick

    def picks_for_a_friend(self, view: View) -> bool:
        return view.rules.mode == Mode.TEN_NUMBER or view.rules.assistants

    def pace(self, view: View) -> int:
        """Patient, but never so far behind a hasty opponent as to go bankrupt with the better deck."""
        if view.rules.is_smuggling:
            return 0
        other = view.opponent if view.subject == view.seat else view.seat
        sign = 1 if self.picks_for_a_friend(view) else -1
        saved = sign * (self.deck_strength(view, view.subject) - self.deck_strength(view, other))
        # A fraction of a pace is rounded up or down at random.
        pace = math.floor((self.eagerness + self.keeping_up * saved + self.random(100)) / 100)
        return sign * max(min(pace, FASTEST), -FASTEST)

    def liking_for_a_monster(self, view: View) -> float:
        """A holder who can guess where its monsters are sees through them, so they must not bunch or be left over."""
        rules, holder = view.rules, view.subject
        if self.picks_for_a_friend(view):
            return 1.0
        cards = self.deck_size(view, holder)
        liking = self.monster_liking / 100 * cards / max(cards - _COUNTABLE_HANDS * rules.hand_size, 1)
        for slot in range(view.picked):
            if rules.is_monster(view.card_at(holder, slot)):
                liking *= 1 - self.spreading / 100
        return liking

    def pick(self, view: View) -> int:
        self.size_up_ranks(view)
        if self.chance(self.greed):
            return self.greedy_pick(view, view.subject)
        deck, paces, picks = scratch(Chances), scratch(Paces), scratch(Chances)
        for rank in range(1, view.rules.highest_rank + 1):
            deck.chance[rank] = view.unseen(view.subject, rank)
        deck.rescale(view)
        paces.weight[FASTEST + self.pace(view)] = 1.0
        self.pick_chances(view, deck, paces, self.liking_for_a_monster(view), picks)
        return self.draw_rank(view, picks)

    def draw_rank(self, view: View, picks: Chances) -> int:
        left = self.random(_STEPS) / _STEPS
        for rank in range(1, view.rules.highest_rank + 1):
            left -= picks.chance[rank]
            if left < 0:
                return rank
        return ANY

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
            if self.prices_chips(view):
                self.learn_betting(view, reading.outlook[rank])
            elif not view.rules.is_smuggling:
                self.learn_doubling(view, reading.outlook[rank])
        self.could_offer = False
