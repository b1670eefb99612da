"""The two players that know nothing about the game: `random`, and the yardstick `threshold`."""

from ...sim.batch import ANY
from ...sim.duel.codes import MAX_CHIPS, PASS, TOTAL, UNSEEN
from ...sim.duel.strategy import DuelStrategy
from ...sim.duel.view import View
from ...sim.parameters import knob
from ...sim.text import Text

NEVER = 99


class Threshold(DuelStrategy):
    ABOUT = Text(
        "The fixed yardstick: random cards, and a few thresholds on the card it has seen",
        "固定的基准：随机出牌，只按看到的牌面做几项阈值判断",
    )

    double_from: int = knob(NEVER, Text("Doubles from this rank", "达到此点数即加倍"), high=NEVER, unit="rank")
    surrender_upto: int = knob(0, Text("Surrenders up to this rank", "不超过此点数即投降"), high=NEVER, unit="rank")
    flip_percent: int = knob(0, Text("Chance of flipping its card", "识破的概率"), unit="percent")
    bet: int = knob(2, Text("Its bet from the vault", "从筹码库下注的数目"), high=MAX_CHIPS, unit="chips")
    bet_from: int = knob(0, Text("Bets from this rank; else the minimum", "达到此点数才下注"), high=NEVER, unit="rank")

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
    ABOUT = Text("Takes any legal choice with equal chance", "在所有合法选择中随机挑选")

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
