"""The player with no plan."""

from evenhand.sim.authoring.primitives import either
from evenhand.sim.core.text import Text
from evenhand.sim.games.marshal.events import PASS
from evenhand.sim.games.marshal.interfaces import MarshalStrategy
from evenhand.sim.games.marshal.view import View


class Random(MarshalStrategy):
    ABOUT = Text("Picks evenly among its legal answers, passing included.")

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
