"""The two players that know nothing about the game: `random`, and the yardstick `threshold`."""

from evenhand.sim.core.decisions import ANY, PASS, Question
from evenhand.sim.core.parameters import knob
from evenhand.sim.core.text import Text
from evenhand.sim.games.duel.codes import MAX_CHIPS, TOTAL, UNSEEN
from evenhand.sim.games.duel.options import to_show_mercy
from evenhand.sim.games.duel.strategy import DuelStrategy
from evenhand.sim.games.duel.view import View
from evenhand.strategies.generic.uniform import Uniform

NEVER = 99


class Threshold(DuelStrategy):
    ABOUT = Text("The fixed yardstick: random cards, and a few thresholds on the card it has seen")

    double_from: int = knob(NEVER, Text("Doubles from this rank"), high=NEVER, unit="rank")
    surrender_upto: int = knob(0, Text("Surrenders up to this rank"), high=NEVER, unit="rank")
    flip_percent: int = knob(0, Text("Chance of flipping its card"), unit="percent")
    bet: int = knob(2, Text("Its bet from the vault"), high=MAX_CHIPS, unit="chips")
    bet_from: int = knob(0, Text("Bets from this rank; else the minimum"), high=NEVER, unit="rank")

    def offer_double(self, view: View) -> bool:
        return (view.card != UNSEEN) & (view.card >= self.double_from)

    def accept_double(self, view: View) -> bool:
        return self.offer_double(view)

    def surrender(self, view: View) -> bool:
        return (view.card != UNSEEN) & (view.card <= self.surrender_upto)

    def flip(self, view: View) -> bool:
        return self.chance(self.flip_percent)

    def bet_from_vault(self, view: View) -> int:
        return max(min(self.bet, view.max_bet), view.min_bet) if view.card >= self.bet_from else view.min_bet


class Random(Uniform, DuelStrategy):
    ABOUT = Text("Takes any legal choice with equal chance")

    def choose(self, view: View, question: Question) -> int:
        """It leaves a card or a rank to chance, after tossing a coin where it may also pass."""
        if not question.options.takes_any:
            return Uniform.choose(self, view, question)
        return PASS if question.options.has(PASS) and self.random(2) == 1 else ANY

    def show_mercy(self, view: View) -> int:
        return TOTAL if to_show_mercy(view).has(TOTAL) and self.random(view.rules.hand_size + 1) == 0 else ANY

    def bet_from_vault(self, view: View) -> int:
        """It never counts on its safe to make up the minimum."""
        return view.min_bet + self.random(view.max_bet - view.min_bet + 1)

    def change_card(self, view: View) -> int:
        """Its card was drawn at random already."""
        return PASS
