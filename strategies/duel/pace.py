"""Pace: how fast a picker spends the good cards of a deck, or the bad ones, and what that says of a hidden card."""

from evenhand.sim.authoring.layout import Row, Struct, row
from evenhand.sim.authoring.primitives import scratch, sum_at
from evenhand.sim.games.duel.codes import MAX_HAND
from evenhand.sim.games.duel.state import RANKS
from evenhand.sim.games.duel.view import View

from .beliefs import PRIOR_WEIGHT
from .betting import Betting
from .chances import ANY_RANK, Belief

#: Paces run from -FASTEST to FASTEST. Pace 0 draws at random, and pace n takes the strongest of 2**n random cards;
#: a negative pace takes the weakest.
FASTEST = 3
_PACES = 2 * FASTEST + 1
#: How many times likelier a stranger is to draw at random than to have any other one pace.
_RANDOM_ODDS = 3.0
#: How much of what was learned of the pace lasts to the next card, and to the next hand.
_KEPT_FOR_A_CARD, _KEPT_FOR_A_HAND = 0.95, 0.6
#: The same for a liking for monsters, and how many monsters the starting belief about that is worth.
_KEPT_OF_MONSTERS, _PRIOR_MONSTERS = 0.9, 0.5
#: How many rounds the starting belief is worth that a hand is played in no particular order.
_PRIOR_ROUNDS = 2 * PRIOR_WEIGHT
#: The variance of strength in a whole deck, where it runs evenly from -1 to 1.
_STRENGTH_VARIANCE = 1 / 3
#: The least that a habit of ordering can scale a rank's chance by.
_LEAST_TILT = 0.1


class Chances(Struct):
    """By rank."""

    chance: Row[float] = row(RANKS)

    def rescale(self, view: View) -> None:
        """Makes them add up to 1."""
        total = 0.0
        for rank in range(1, view.rules.highest_rank + 1):
            total += self.chance[rank]
        scale = 1 / total if total > 0 else 0.0
        for rank in range(1, view.rules.highest_rank + 1):
            self.chance[rank] *= scale


class Paces(Struct):
    """A weight for each pace, from -FASTEST up."""

    weight: Row[float] = row(_PACES)

    def below(self, share: float) -> float:
        """The chance that a pick, at this mixture of paces, comes from the weakest `share` of the deck."""
        chance, all_below, all_above = self.weight[FASTEST] * share, share, 1 - share
        for pace in range(1, FASTEST + 1):
            all_below *= all_below
            all_above *= all_above
            chance += self.weight[FASTEST + pace] * all_below + self.weight[FASTEST - pace] * (1 - all_above)
        return chance


class Pacer(Betting):
    #: How well each pace explains the hidden cards so far. What is left of 1 is spread as for a stranger.
    pace_fits: Paces
    #: The hidden monsters of late, and how many a random draw would have brought.
    monsters_met: float
    monsters_due: float
    #: How much stronger than its deck the hidden card has been in all, by trick of the round.
    excess_by_trick: Row[float] = row(MAX_HAND)

    def hidden_seat(self, view: View) -> int:
        """Whose card I cannot see, though the opponent can."""
        return view.seat if view.rules.is_blind else view.opponent

    def deck_strength(self, view: View, seat: int) -> float:
        """Of all the cards that I have not seen leave this seat's deck."""
        total = 0.0
        for rank in range(1, view.rules.highest_rank + 1):
            total += view.unseen(seat, rank) * self.strength[rank]
        return total

    def deck_size(self, view: View, seat: int) -> int:
        return sum_at(view.unseen_by_rank(seat), ANY_RANK)

    def average_strength(self, view: View, seat: int) -> float:
        return self.deck_strength(view, seat) / max(self.deck_size(view, seat), 1)

    def pick_chances(self, view: View, deck: Chances, paces: Paces, monster_liking: float, picks: Chances) -> None:
        """The chances of a pick from `deck`. Monsters are a choice apart, scaled by the picker's liking for them."""
        rules = view.rules
        ordinary, share, reached = 1 - deck.chance[rules.monster_rank], 0.0, 0.0
        for place in range(rules.highest_rank):
            rank = self.ranking[rules.highest_rank - 1 - place]
            if rules.is_monster(rank):
                picks.chance[rank] = deck.chance[rank] * monster_liking
            elif deck.chance[rank] > 0 and ordinary > 0:
                share = min(share + deck.chance[rank] / ordinary, 1.0)
                below = paces.below(share)
                picks.chance[rank] = ordinary * max(below - reached, 0.0)
                reached = below
        picks.rescale(view)

    def guess_pace(self, paces: Paces) -> None:
        open_share = 1.0
        for fit in self.pace_fits.weight:
            open_share -= fit
        for place in range(_PACES):
            odds = _RANDOM_ODDS if place == FASTEST else 1.0
            paces.weight[place] = self.pace_fits.weight[place] + open_share * odds / (_RANDOM_ODDS + _PACES - 1)

    def count_chances(self, view: View, chances: Chances) -> None:
        """The hidden card: the cards that are left, weighed by how the opponent has been picking and ordering."""
        rules, seat, belief = view.rules, self.hidden_seat(view), scratch(Belief)
        self.believe(view, belief, seat, False)
        # The pace covers a greedy picker too.
        belief.suspicion = 0
        for rank in range(1, rules.highest_rank + 1):
            chances.chance[rank] = belief.weight_of(rank)
        chances.rescale(view)
        if rules.has_own_decks and not (rules.holder_sees or rules.has_teammates):
            self.weigh_by_pace(view, chances)
        average, excess = self.average_strength(view, seat), self.excess_by_trick[view.trick]
        slope = excess / (view.round + _PRIOR_ROUNDS) / _STRENGTH_VARIANCE
        for rank in range(1, rules.highest_rank + 1):
            chances.chance[rank] *= max(1 + slope * (self.strength[rank] - average), _LEAST_TILT)
        chances.rescale(view)

    def weigh_by_pace(self, view: View, deck: Chances) -> None:
        rules, paces, picks = view.rules, scratch(Paces), scratch(Chances)
        self.guess_pace(paces)
        liking = (self.monsters_met + _PRIOR_MONSTERS) / (self.monsters_due + _PRIOR_MONSTERS)
        self.pick_chances(view, deck, paces, liking, picks)
        # The nearer the hand comes to being the whole deck, the less choice the picker had.
        forced = min((rules.hand_size - view.trick) / max(self.deck_size(view, self.hidden_seat(view)), 1), 1.0)
        for rank in range(1, rules.highest_rank + 1):
            chosen = min(picks.chance[rank], deck.chance[rank] / forced)
            deck.chance[rank] = forced * deck.chance[rank] + (1 - forced) * chosen

    def learn_pace(self, view: View, rank: int) -> None:
        """From the hidden card, now shown and so no longer counted in its deck."""
        rules, seat = view.rules, self.hidden_seat(view)
        self.excess_by_trick[view.trick] += self.strength[rank] - self.average_strength(view, seat)
        if not rules.has_own_decks:
            return
        cards = self.deck_size(view, seat) + 1
        monsters = view.unseen(seat, rules.monster_rank) + rules.is_monster(rank) if rules.monster_rank > 0 else 0
        self.monsters_met = _KEPT_OF_MONSTERS * self.monsters_met + rules.is_monster(rank)
        self.monsters_due = _KEPT_OF_MONSTERS * self.monsters_due + monsters / cards
        if rules.is_monster(rank):
            return
        ordinary = no_stronger = cards - monsters
        for other in self.ranking.first(rules.highest_rank):
            if other == rank:
                break
            no_stronger -= 0 if rules.is_monster(other) else view.unseen(seat, other)
        weaker = no_stronger - view.unseen(seat, rank) - 1
        self.fit_paces(view, weaker / ordinary, no_stronger / ordinary)

    def fit_paces(self, view: View, low: float, high: float) -> None:
        """A card was picked from between these shares of the deck. Bayes' rule, with some forgetting."""
        guess, alone = scratch(Paces), scratch(Paces)
        self.guess_pace(guess)
        total = guess.below(high) - guess.below(low)
        kept = _KEPT_FOR_A_HAND if view.trick + 1 == view.rules.hand_size else _KEPT_FOR_A_CARD
        for place in range(_PACES if total > 0 else 0):
            alone.weight[place] = guess.weight[place]
            self.pace_fits.weight[place] = kept * (alone.below(high) - alone.below(low)) / total
            alone.weight[place] = 0.0

    def strength_to_come(self, view: View, seat: int) -> float:
        total = self.deck_strength(view, seat)
        for slot in range(view.rules.hand_size):
            if not view.is_spent(seat, slot):
                total += self.strength_in(view, seat, slot)
        return total

    def reserve(self, view: View) -> float:
        """How much stronger my cards for the later tricks are than the opponent's, in stakes."""
        if not view.rules.has_own_decks:
            return 0.0
        share_played = min((view.tricks_left - 1) / max(self.deck_size(view, self.hidden_seat(view)), 1), 1.0)
        return share_played * (self.strength_to_come(view, view.seat) - self.strength_to_come(view, view.opponent))
