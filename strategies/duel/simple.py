"""The two players that know nothing about the game: `random`, and the yardstick `threshold`."""

from evenhand.sim.core.batch import ANY
from evenhand.sim.core.parameters import knob
from evenhand.sim.core.text import Text
from evenhand.sim.games.duel.codes import MAX_CHIPS, PASS, TOTAL, UNSEEN
from evenhand.sim.games.duel.strategy import DuelStrategy
from evenhand.sim.games.duel.view import View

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


class Random(DuelStrategy):
    ABOUT = Text("Takes any legal choice with equal chance")

    def coin(self, view: View) -> bool:
        return self.random(2) == 0

    hurry = peek = swap_fortune = look_back = clear_monsters = flip = coin
    offer_double = accept_double = self_destruct = ban_surrender = surrender = coin

    def any_or_pass(self, view: View) -> int:
        return ANY if self.coin(view) else PASS

    adjust = ask_rank = make_reversal = any_or_pass

    def show_mercy(self, view: View) -> int:
        return TOTAL if view.knows_their_hand and self.random(view.rules.hand_size + 1) == 0 else ANY

    def bet_from_vault(self, view: View) -> int:
        return view.min_bet + self.random(view.max_bet - view.min_bet + 1)

    def bet_from_safe(self, view: View, from_vault: int) -> int:
        least = view.min_from_safe(from_vault)
        return least + self.random(view.max_from_safe(from_vault) - least + 1)
