"""Reading an opponent: what it does when a trick looks good or bad to it, learned during the game."""

from evenhand.sim.authoring.layout import Row, Struct, row
from evenhand.sim.authoring.primitives import clear, copy, scratch, sum_at
from evenhand.sim.core.parameters import knob
from evenhand.sim.core.text import Text
from evenhand.sim.games.duel.codes import MAX_HAND, UNSEEN
from evenhand.sim.games.duel.state import RANKS
from evenhand.sim.games.duel.view import View

from .chances import ANY_RANK, Belief
from .pace import Chances, Pacer

#: An outlook runs from -1 for a sure loss to 1 for a sure win. Outlooks are remembered in this many bands.
_BANDS = 7
#: What one sighting counts for in the bands on either side, and how many the starting belief is worth.
_NEXT_DOOR, _PRIOR_SIGHTINGS = 0.5, 1.2
#: No habit is taken for certain.
_DOUBT = 0.005
#: How often a player whose signals mean nothing is expected to give one.
_IDLE_SIGNALS = 0.25


def clamped(amount: float, least: float, most: float) -> float:
    return min(max(amount, least), most)


def band_of(outlook: float) -> int:
    return min(int((clamped(outlook, -1.0, 1.0) + 1) / 2 * _BANDS), _BANDS - 1)


def keenness(outlook: float) -> float:
    """The chance that an honest player puts chips on a trick: next to none, until it is all but won."""
    good = clamped(outlook, 0.0, 1.0)
    return good * good * good


class Tell(Struct):
    """How much more often than expected the opponent did something, by its outlook."""

    sightings: Row[float] = row(_BANDS)
    surprise: Row[float] = row(_BANDS)
    #: What it adds to the expected chance. It is kept ready, since it is read far more often than it changes.
    excess: Row[float] = row(_BANDS)

    def observe(self, outlook: float, expected: float, happened: bool) -> None:
        band = band_of(outlook)
        for near in range(max(band - 1, 0), min(band + 2, _BANDS)):
            weight = 1.0 if near == band else _NEXT_DOOR
            self.sightings[near] += weight
            self.surprise[near] += weight * (happened - expected)
            self.excess[near] = self.surprise[near] / (self.sightings[near] + _PRIOR_SIGHTINGS)

    def chance(self, outlook: float, expected: float) -> float:
        return clamped(expected + self.excess[band_of(outlook)], _DOUBT, 1 - _DOUBT)


class Reading(Chances):
    """For each rank that the hidden card may have: its chance, and how the trick then looks to the opponent."""

    outlook: Row[float] = row(RANKS)


class Reader(Pacer):
    double_trust: int = knob(
        35, Text("How far it believes a stranger's offer to double, which costs nothing to fake"), unit="percent"
    )

    signals: Tell
    #: The reading of this trick, which its decisions share, and the moment that it is for.
    reading: Reading
    reading_moment: int

    def open_seat(self, view: View) -> int:
        """Whose card I can see."""
        return view.opponent if view.rules.is_blind else view.seat

    def open_card(self, view: View) -> int:
        return self.seen(view, self.open_seat(view), view.slot_of(self.open_seat(view)))

    def can_read(self, view: View) -> bool:
        """A reading is of one opponent, and of one hidden card against one in sight."""
        return view.seats == 2 and self.open_card(view) != UNSEEN

    def payoff(self, view: View, card: int, hidden: int, stake: int) -> float:
        """My winnings when the card in my sight meets a hidden one of this rank."""
        rules = view.rules
        mine, theirs = (hidden, card) if rules.is_blind else (card, hidden)
        outcome = view.outcome(mine, theirs)
        if view.is_reversed and not (rules.is_reversal(mine) or rules.is_reversal(theirs)):
            outcome = -outcome
        winnings = view.winnings(mine, theirs, outcome, stake)
        return winnings + view.house_gain(mine, theirs, stake) + view.house_pot * (winnings > 0)

    def cost_of_surrender(self, view: View, seat: int, card: int, hidden: int, stake: int) -> float:
        """To `seat`, which holds one of the two cards."""
        return float(view.surrender_cost(hidden if seat == self.hidden_seat(view) else card, stake))

    def fill_outlooks(self, view: View, reading: Reading) -> None:
        """The opponent weighs the card that it sees against all that the other may be."""
        rules, seat, pool = view.rules, self.open_seat(view), scratch(Belief)
        if view.is_lit(seat, view.slot_of(seat)):
            pool.cards[view.card_of(seat)] = 1
        else:
            copy(pool.cards, view.unseen_by_rank(seat))
            for slot in range(rules.hand_size):
                if not view.is_spent(seat, slot) and view.card_at(seat, slot) != UNSEEN:
                    pool.cards[view.card_at(seat, slot)] += 1
        cards = max(sum_at(pool.cards, ANY_RANK), 1)
        for rank in range(1, rules.highest_rank + 1):
            edge = (sum_at(pool.cards, view.beats(rank)) - sum_at(pool.cards, view.loses_to(rank))) / cards
            if rules.is_monster(rank):
                edge = self.strength[rank]
            reading.outlook[rank] = -edge if rules.is_blind else edge

    def read(self, view: View, reading: Reading) -> None:
        """The hidden card in play, before any signal is heeded."""
        seat = self.hidden_seat(view)
        rank = self.seen(view, seat, view.slot_of(seat))
        moment = (view.round * MAX_HAND + view.trick) * MAX_HAND + view.slot_of(self.open_seat(view))
        moment = moment * RANKS + rank + 1
        if moment != self.reading_moment:
            self.reading_moment = moment
            clear(self.reading)
            self.fill_outlooks(view, self.reading)
            if rank == UNSEEN:
                self.count_chances(view, self.reading)
            else:
                self.reading.chance[rank] = 1.0
        copy(reading, self.reading)

    def usual_signal(self, view: View, outlook: float) -> float:
        """The chance of a double or an alarm that is expected of a stranger."""
        honesty = (self.trust if view.rules.is_smuggling else self.double_trust) / 100
        return honesty * keenness(outlook) + (1 - honesty) * _IDLE_SIGNALS

    def heed(self, view: View, reading: Reading, has_signalled: bool) -> None:
        """Silence tells as well, from an opponent who signals its good cards."""
        for rank in range(1, view.rules.highest_rank + 1):
            outlook = reading.outlook[rank]
            chance = self.signals.chance(outlook, self.usual_signal(view, outlook))
            reading.chance[rank] *= chance if has_signalled else 1 - chance
        reading.rescale(view)
