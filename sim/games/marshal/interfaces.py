"""What players and house rules are asked. Each method's body is what happens when a subclass leaves it out."""

from evenhand.sim.authoring.layout import Row, Struct, row
from evenhand.sim.authoring.plugin import decision
from evenhand.sim.authoring.strategy import Configurable, Strategy
from evenhand.sim.core.decisions import PASS
from evenhand.sim.core.text import Text

from .cards import Cards
from .options import cards_held, enemy_seats, offers_or_pass
from .rules import MOST_SEATS
from .state import Meld, Pile
from .view import View


class MarshalStrategy(Strategy):
    """Throws back what it draws, and lays nothing down. Wins are declared for every player."""

    ROOM = 4096

    @decision(cards_held, Text("`discard` must return a card of `view.hand`"))
    def discard(self, view: View) -> int:
        """Any card of `view.hand`."""
        return view.drawn if view.drawn in view.hand else view.hand[0]

    @decision(offers_or_pass, Text("`claim` must return an index into `view.offers`, or PASS"))
    def claim(self, view: View) -> int:
        """An index into `view.offers`, the chows, pungs and kongs that the last discard would make, or PASS."""
        return PASS

    @decision(offers_or_pass, Text("`declare` must return an index into `view.offers`, or PASS"))
    def declare(self, view: View) -> int:
        """An index into `view.offers`, the kongs and fire attacks open on your turn, or PASS."""
        return PASS

    @decision(offers_or_pass, Text("`link` must return an index into `view.offers`, or PASS"))
    def link(self, view: View) -> int:
        """An index into `view.offers`, the exposed melds that your replacement card could join, or PASS."""
        return PASS

    @decision(enemy_seats, Text("`target` must return an enemy's seat"))
    def target(self, view: View) -> int:
        """The enemy seat that takes a card in your fire attack."""
        return view.seat + 1 if view.seat + 1 < view.seats else 1 - view.colour


class Deal(Struct):
    """The cards as dealt, for a house rule to move about: `deal.hands[0].add(deal.wall.pop())`."""

    seats: int
    hands: Row[Pile] = row(MOST_SEATS)
    wall: Pile


class MarshalRule(Configurable):
    """A house rule. Each hook hears what the rules so far say, and answers what holds instead."""

    ROOM = 4096

    @decision
    def deal(self, deal: Deal) -> None:
        """May move cards between the hands and the wall, before anyone looks."""

    @decision
    def allows(self, view: View, offer: Meld, allowed: bool) -> bool:
        """Whether the seat may lay `offer`. A chow from a seat other than the previous one comes as not allowed."""
        return allowed

    @decision
    def is_formed(self, view: View, hand: Cards, formed: bool) -> bool:
        """Whether the seat would be formed with `hand` as its concealed cards."""
        return formed

    @decision
    def wins(self, view: View, card: int, ending: int) -> int:
        """The Ending by which the seat wins, or NO_WIN, now that it has gained or laid `card` (NO_CARD: the deal)."""
        return ending
