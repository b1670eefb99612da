"""The player with no plan."""

from ...sim.marshal.events import PASS
from ...sim.marshal.interfaces import MarshalStrategy
from ...sim.marshal.view import View
from ...sim.native.primitives import either
from ...sim.text import Text


class Random(MarshalStrategy):
    ABOUT = Text("Picks evenly among its legal answers, passing included.", "在所有合法选择（含放弃）中等概率随机。")

    def discard(self, view: View) -> int:
        return view.hand[self.random(len(view.hand))]

    def claim(self, view: View) -> int:
        return self.any_offer(view)

    def declare(self, view: View) -> int:
        return self.any_offer(view)

    def link(self, view: View) -> int:
        return self.any_offer(view)

    def target(self, view: View) -> int:
        return 1 - view.colour + 2 * self.random(2)

    def any_offer(self, view: View) -> int:
        number = self.random(len(view.offers) + 1)
        return either(number < len(view.offers), number, PASS)
