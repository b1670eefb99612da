"""Pace: how fast a picker spends the good cards of a deck, or the bad ones."""

from evenhand.sim.authoring.layout import Row, Struct, row
from evenhand.sim.authoring.primitives import clear, scratch, sum_at
from evenhand.sim.core.parameters import knob
from evenhand.sim.games.duel.codes import MAX_HAND, Mode
from evenhand.sim.games.duel.state import RANKS
from evenhand.sim.games.duel.view import View

from .beliefs import PRIOR_WEIGHT
from .betting import Betting
from .chances import ANY_RANK, Belief

#: Paces run from -FASTEST to FASTEST. Pace 0 draws at random, and pace n takes the strongest of 2**n random cards;
#: a negative pace takes the weakest.
FASTEST = 3
_PACES = 2 * FASTEST + 1
#: The variance of strength in a whole deck, where it runs evenly from -1 to 1.
_STRENGTH_VARIANCE = 1 / 3
#: The least that any habit can scale a rank's chance by.
_LEAST_TILT = 0.1


class Chances(Struct):
    chance: Row[float] = row(RANKS)

    def rescale(self) -> None:
        total = 0.0
        for chance in self.chance:
            total += chance
        scale = 1 / total if total > 0 else 0.0
        for rank in range(RANKS):
            self.chance[rank] *= scale


class Paces(Struct):
    """A weight for each pace, slowest first."""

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
    tilt: int = knob(0, "x")
    forget: int = knob(5, "x")
    forget_round: int = knob(40, "x")
    calm: int = knob(30, "x", high=1000)
    monster_prior: int = knob(5, "x")
    monster_keep: int = knob(90, "x")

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

    def picks_for_a_friend(self, view: View) -> bool:
        return view.rules.mode == Mode.TEN_NUMBER or view.rules.assistants

    def deck_strength(self, view: View, seat: int) -> float:
        """Of all the cards that I have not seen leave this seat's deck."""
        total = 0.0
        for rank in range(1, view.rules.highest_rank + 1):
            total += view.unseen(seat, rank) * self.strength[rank]
        return total

    def deck_size(self, view: View, seat: int) -> int:
        return sum_at(view.unseen_by_rank(seat), ANY_RANK)

    def pick_chances(self, view: View, deck: Chances, paces: Paces, picks: Chances) -> None:
        """The chances of a pick from `deck`. Monsters are a choice apart, and are left out."""
        ordinary, share, reached = 1 - deck.chance[view.rules.monster_rank], 0.0, 0.0
        for place in range(view.rules.highest_rank):
            rank = self.ranking[view.rules.highest_rank - 1 - place]
            if deck.chance[rank] > 0 and not view.rules.is_monster(rank):
                share = min(share + deck.chance[rank] / ordinary, 1.0)
                below = paces.below(share)
                picks.chance[rank] = ordinary * max(below - reached, 0.0)
                reached = below

    def guess_pace(self, paces: Paces) -> None:
        open_share = 1.0
        for fit in self.pace_fits.weight:
            open_share -= fit
        calm = self.calm / 10
        open_share /= calm + _PACES - 1
        for place in range(_PACES):
            paces.weight[place] = self.pace_fits.weight[place] + open_share * (calm if place == FASTEST else 1.0)

    def count_chances(self, view: View, chances: Chances) -> None:
        """The hidden card: the cards that are left, weighed by how the opponent has been picking and ordering."""
        rules, seat, belief = view.rules, self.hidden_seat(view), scratch(Belief)
        self.believe(view, belief, seat, False)
        belief.suspicion = 0
        for rank in range(1, rules.highest_rank + 1):
            chances.chance[rank] = belief.weight_of(rank)
        chances.rescale()
        if rules.has_own_decks and not (rules.holder_sees or rules.has_teammates):
            self.weigh_by_pace(view, chances)
        average = self.deck_strength(view, seat) / max(self.deck_size(view, seat), 1)
        slope = self.excess_by_trick[view.trick] / (view.round + 2 * PRIOR_WEIGHT) / _STRENGTH_VARIANCE * self.tilt / 100
        for rank in range(1, rules.highest_rank + 1):
            chances.chance[rank] *= max(1 + slope * (self.strength[rank] - average), _LEAST_TILT)
        chances.rescale()

    def weigh_by_pace(self, view: View, deck: Chances) -> None:
        rules, seat, picks = view.rules, self.hidden_seat(view), scratch(Chances)
        paces = scratch(Paces)
        self.guess_pace(paces)
        self.pick_chances(view, deck, paces, picks)
        prior = self.monster_prior / 10
        liking = (self.monsters_met + prior) / (self.monsters_due + prior)
        picks.chance[rules.monster_rank] = deck.chance[rules.monster_rank] * liking
        picks.rescale()
        # The nearer the hand comes to being the whole deck, the less choice the picker had.
        forced = min((rules.hand_size - view.trick) / max(self.deck_size(view, seat), 1), 1.0)
        for rank in range(1, rules.highest_rank + 1):
            deck.chance[rank] += (1 - forced) * (min(picks.chance[rank], deck.chance[rank] / forced) - deck.chance[rank])

    def learn_pace(self, view: View, rank: int) -> None:
        """From the hidden card, now shown."""
        rules, seat = view.rules, self.hidden_seat(view)
        cards = self.deck_size(view, seat)
        self.excess_by_trick[view.trick] += self.strength[rank] - self.deck_strength(view, seat) / max(cards, 1)
        if not rules.has_own_decks:
            return
        monsters = view.unseen(seat, rules.monster_rank) if rules.monster_rank > 0 else 0
        due = (monsters + rules.is_monster(rank)) / (cards + 1)
        self.monsters_met = self.monster_keep / 100 * self.monsters_met + rules.is_monster(rank)
        self.monsters_due = self.monster_keep / 100 * self.monsters_due + due
        if rules.is_monster(rank):
            return
        stronger = 0
        for other in self.ranking.first(rules.highest_rank):
            if other == rank:
                break
            stronger += 0 if rules.is_monster(other) else view.unseen(seat, other)
        ordinary = cards + 1 - monsters
        self.fit_paces(view, 1 - (stronger + view.unseen(seat, rank) + 1) / ordinary, 1 - stronger / ordinary)

    def fit_paces(self, view: View, low: float, high: float) -> None:
        """A card was picked from between these shares of the deck. Bayes' rule, with some forgetting."""
        guess, pure = scratch(Paces), scratch(Paces)
        self.guess_pace(guess)
        total = guess.below(high) - guess.below(low)
        kept = 1 - (self.forget_round if view.trick + 1 == view.rules.hand_size else self.forget) / 100
        for place in range(_PACES if total > 0 else 0):
            pure.weight[place] = guess.weight[place]
            self.pace_fits.weight[place] = kept * (pure.below(high) - pure.below(low)) / total
            pure.weight[place] = 0.0

    def reserve(self, view: View) -> float:
        """How much stronger my cards still to come are than the opponent's, in stakes."""
        rules, total = view.rules, 0.0
        if not rules.has_own_decks:
            return 0.0
        for seat in (view.seat, view.opponent):
            strength = self.deck_strength(view, seat)
            for slot in range(rules.hand_size):
                if not view.is_spent(seat, slot):
                    strength += self.strength[view.card_at(seat, slot)]
            total += strength if seat == view.seat else -strength
        return total * min(view.tricks_left / max(self.deck_size(view, self.hidden_seat(view)), 1), 1.0)
