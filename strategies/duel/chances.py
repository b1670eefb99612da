"""The chances of each rank for one card that has not been seen. Sets of ranks are bits."""

from evenhand.sim.authoring.layout import Row, Struct, row
from evenhand.sim.authoring.primitives import LANES, either, sum_at
from evenhand.sim.games.duel.state import has

ANY_RANK = -1
#: The weight of one card. Weights are whole numbers because those add up several times faster.
ONE_CARD = 1 << 16
#: What a signal multiplies the weights of the ranks that it stands for by.
SURE = 256


class Belief(Struct):
    """Cards that are all as likely, and three things that tilt them. Any set of ranks is weighed without a loop."""

    #: By rank.
    cards: Row[int] = row(LANES, small=True)
    #: A rank that a greedy picker would have taken, and the weight that this adds.
    suspect: int
    suspicion: int
    #: A rank whose count in the hand is known, and its weight.
    counted: int
    counted_weight: int
    #: The ranks that a signal stands for, and what it multiplies the others by. With no signal that is 0.
    meant: int
    doubt: int

    def weight(self, ranks: int) -> int:
        weight = self.before_signal(ranks)
        if self.doubt == 0:
            return weight
        return self.doubt * weight + (SURE - self.doubt) * self.before_signal(ranks & self.meant)

    def weight_of(self, rank: int) -> int:
        weight = ONE_CARD * self.cards[rank] + self.tilt(1 << rank)
        return weight if self.doubt == 0 else weight * either(has(self.meant, rank), SURE, self.doubt)

    @property
    def total(self) -> int:
        return self.weight(ANY_RANK)

    def before_signal(self, ranks: int) -> int:
        return ONE_CARD * sum_at(self.cards, ranks) + self.tilt(ranks)

    def tilt(self, ranks: int) -> int:
        suspicion = either(has(ranks, self.suspect), self.suspicion, 0)
        return suspicion + either(has(ranks, self.counted), self.counted_weight, 0)

    def rule_out(self, rank: int) -> None:
        self.cards[rank] = 0
        self.suspicion = either(rank == self.suspect, 0, self.suspicion)
