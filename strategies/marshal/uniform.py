"""The player with no plan."""

from evenhand.sim.core.text import Text
from evenhand.sim.games.marshal.interfaces import MarshalStrategy
from evenhand.sim.games.marshal.view import View
from evenhand.strategies.generic.uniform import Uniform


class Random(Uniform, MarshalStrategy):
    ABOUT = Text("Picks evenly among its legal answers, passing included.")

    def discard(self, view: View) -> int:
        """As a hand would: a card that it holds twice is twice as likely to go."""
        return view.hand[self.random(len(view.hand))]
