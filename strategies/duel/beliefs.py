"""What a thinking player believes about the cards that it cannot see."""

import math

from ...sim.duel.codes import NOWHERE, UNSEEN, Mode
from ...sim.duel.state import RANKS
from ...sim.duel.strategy import DuelStrategy
from ...sim.duel.view import View
from ...sim.native.layout import Row, Struct, row
from ...sim.parameters import knob
from ...sim.text import Text

#: A card this strong or better is what an honest double or alarm stands for.
STRONG = 0.45
#: How many observations a starting belief about the opponent is worth.
PRIOR_WEIGHT = 4.0


class Belief(Struct):
    """Relative chances, by rank."""

    weights: Row[float] = row(RANKS)


class Habit(Struct):
    """How often the opponent did something, beside how often chance alone would have."""

    chances: float
    times: float
    times_by_luck: float

    def observe(self, happened: bool, by_luck: float) -> None:
        self.chances += 1
        self.times += happened
        self.times_by_luck += by_luck

    @property
    def rate(self) -> float:
        return max(self.times - self.times_by_luck, 0.0) / (self.chances - self.times_by_luck + PRIOR_WEIGHT)


class Believer(DuelStrategy):
    counts_cards: bool = knob(True, Text("Remembers which cards have gone", "记住已经出过的牌"))
    heeds_shown: bool = knob(True, Text("Uses what an optional rule shows or tells it", "利用附加规则透露的信息"))
    learns: bool = knob(True, Text("Learns how the opponent picks and bluffs", "从对局中学习对手选牌和诈唬的习惯"))
    trust: int = knob(
        90,
        Text(
            "How far it believes that an alarm or a double means strength; 0 is deaf",
            "多大程度上相信警报或加倍代表好牌；0为不理会",
        ),
        unit="percent",
    )

    #: Each rank's average winnings per chip staked, and the ranks from strongest to weakest.
    strength: Row[float] = row(RANKS)
    ranking: Row[int] = row(RANKS, small=True)
    greedy_picks: Habit
    bluffs: Habit

    def size_up_ranks(self, view: View) -> None:
        """Once a game, or once a round under house rules, which may change what wins."""
        if self.ranking[0] != UNSEEN and not (view.has_house_rules and view.trick == 0):
            return
        highest, stake = view.rules.highest_rank, self.usual_stake(view)
        for mine in range(1, highest + 1):
            total = 0.0
            for theirs in range(1, highest + 1):
                total += view.winnings(mine, theirs, view.outcome(mine, theirs), stake)
                total += view.house_gain(mine, theirs, stake)
            self.strength[mine] = total / (highest * stake)
            place = mine - 1
            while place > 0 and self.strength[self.ranking[place - 1]] < self.strength[mine]:
                self.ranking[place] = self.ranking[place - 1]
                place -= 1
            self.ranking[place] = mine

    def usual_stake(self, view: View) -> int:
        return 100 if view.rules.is_smuggling else min(view.rules.ante, view.rules.chips)

    def seen(self, view: View, seat: int, slot: int) -> int:
        """The rank in a slot, unless only an optional rule showed it and this player pays those no heed."""
        is_in_plain_sight = (seat == view.seat) != view.rules.is_blind
        if slot == NOWHERE or not (self.heeds_shown or is_in_plain_sight or view.is_spent(seat, slot)):
            return UNSEEN
        return view.card_at(seat, slot)

    def believe(self, view: View, belief: Belief, seat: int) -> None:
        """The chances for a card of `seat`'s hand that has not been seen."""
        rules, total = view.rules, 0.0
        if (rules.holder_sees or rules.has_teammates) and self.heeds_shown:
            for rank in range(1, rules.highest_rank + 1):
                belief.weights[rank] = view.unplaced(seat, rank)
                total += belief.weights[rank]
            if total > 0:
                return
        for rank in range(1, rules.highest_rank + 1):
            belief.weights[rank] = view.unseen(seat, rank) if self.counts_cards else 1
            total += belief.weights[rank]
        if rules.has_own_decks and self.learns and total > 0:
            greed = self.greedy_picks.rate
            belief.weights[self.greedy_pick(view, seat, UNSEEN)] += total * greed / (1 - greed)
        if self.heeds_shown:
            self.heed_what_was_told(view, belief, seat)

    def greedy_pick(self, view: View, holder: int, just_shown: int) -> int:
        """The rank that a greedy picker would take next for this hand: the best for a friend, else the worst."""
        highest = view.rules.highest_rank
        is_friendly = view.rules.mode == Mode.TEN_NUMBER or view.rules.assistants
        for place in range(highest):
            rank = self.ranking[place if is_friendly else highest - 1 - place]
            if view.unseen(holder, rank) > 0 or rank == just_shown:
                return rank
        return highest

    def heed_what_was_told(self, view: View, belief: Belief, seat: int) -> None:
        rules = view.rules
        if rules.late_mercy and seat == view.seat and view.told_total > 0:
            self.fit_total(view, belief)
        if rules.look_back and view.has_cleared(seat):
            belief.weights[rules.monster_rank] = 0
        elif rules.look_back and seat == view.seat and view.has_looked_back(seat):
            self.fit_count(view, belief, seat, rules.monster_rank, view.monsters)
        if rules.lost_intelligence and seat != view.seat and view.asked_rank > 0:
            self.fit_count(view, belief, seat, view.asked_rank, view.asked_count)

    def fit_count(self, view: View, belief: Belief, seat: int, rank: int, count: int) -> None:
        """The hand is known to hold `count` of `rank`."""
        unseen_slots, others = 0, 0.0
        for slot in range(view.rules.hand_size):
            unseen_slots += view.card_at(seat, slot) == UNSEEN
            count -= view.card_at(seat, slot) == rank
        belief.weights[rank] = 0
        for weight in belief.weights.first(view.rules.highest_rank + 1):
            others += weight
        belief.weights[rank] = max(others, 1.0) * count / max(unseen_slots - count, 0.001)

    def fit_total(self, view: View, belief: Belief) -> None:
        """A rank is as likely as it is that my other unseen cards make up the rest of the total."""
        rest, others, highest = view.told_total, -1, view.rules.highest_rank
        for slot in range(view.rules.hand_size):
            rest -= view.card_in(slot)
            others += view.card_in(slot) == UNSEEN
        variance = max(others * (highest * highest - 1) / 12, 0.05)
        for rank in range(1, highest + 1):
            miss = rest - rank - others * (highest + 1) / 2
            belief.weights[rank] *= math.exp(-miss * miss / (2 * variance))

    def heed_signal(self, view: View, belief: Belief, is_mine: bool) -> None:
        """A double or an alarm says that their card is strong, or, if it is mine that they see, that mine is weak."""
        doubt = 1 - self.trust / 100 * (1 - self.bluffs.rate)
        for rank in range(1, view.rules.highest_rank + 1):
            if (-self.strength[rank] if is_mine else self.strength[rank]) < STRONG:
                belief.weights[rank] *= doubt

    def has_signalled(self, view: View) -> bool:
        return view.alarm if view.rules.is_smuggling else view.they_offered or view.doubles > 0

    def learn_from_cards(self, view: View) -> None:
        """After a trick: was the card that was hidden from me a greedy pick, and was a signal a bluff?"""
        holder = view.seat if view.rules.is_blind else view.opponent
        rank = view.card_of(holder)
        if rank == UNSEEN or not self.learns:
            return
        if view.rules.has_own_decks:
            ranks_left = 0
            for other_rank in range(1, view.rules.highest_rank + 1):
                ranks_left += view.unseen(holder, other_rank) > 0 or other_rank == rank
            self.greedy_picks.observe(rank == self.greedy_pick(view, holder, rank), 1 / ranks_left)
        if self.has_signalled(view):
            self.bluffs.observe((-self.strength[rank] if holder == view.seat else self.strength[rank]) < 0, 0.0)
