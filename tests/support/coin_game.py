"""A whole game in a user's file: each seat bids against a hidden coin, of which its view shows only a hint."""

from typing import NamedTuple

from evenhand.sim.authoring.layout import Codes, Observation, Row, Struct, byte, row
from evenhand.sim.authoring.plugin import decision
from evenhand.sim.authoring.primitives import forget, require
from evenhand.sim.authoring.strategy import Configurable, Strategy, open_stream
from evenhand.sim.backends.engine_game import EngineGame
from evenhand.sim.core.batch import MAX_HOUSE_RULES, MAX_SEATS, Referee, Run, total
from evenhand.sim.core.parameters import parameter
from evenhand.sim.core.streams import Stream
from evenhand.sim.core.text import Text


class Ending(Codes):
    OVER = 0


class CoinRules(Struct):
    seats: int = parameter(0, "座位数", Text.verbatim("seats"), high=2)
    top: int = parameter(9, "上限", Text.verbatim("the highest bid"), low=1, high=100)


class Purse(Struct):
    _coin: int
    bids: Row[int] = row(2)

    @property
    def is_high(self) -> bool:
        return self._coin > 4


class State(Struct):
    rules: CoinRules
    purse: Purse


def coin(view):
    """An engine's helper, with the name of one of the view's members."""
    return view._state.purse._coin


class View(Observation):
    _state: State

    @property
    def rules(self):
        return self._state.rules

    @property
    def purse(self):
        return self._state.purse

    @property
    def coin(self):
        """Only whether it is odd."""
        return coin(self) & 1


class Span(NamedTuple):
    low: int
    high: int

    NARROWEST = 1

    @property
    def size(self) -> int:
        return max(self.high - self.low + 1, self.NARROWEST, Span.NARROWEST)

    def has(self, answer: int) -> bool:
        return self.low <= answer <= self.high


def bids(view):
    return Span(0, view._state.rules.top)


class Bidder(Strategy):
    ROOM = 512

    @decision(bids, "a bid runs from 0 to `top`")
    def bid(self, view: View) -> int:
        return 0

    @decision(bids)
    def rebid(self, view: View, own: int, other: int) -> int:
        return own

    @decision
    def doubles(self, view: View) -> bool:
        return False


class CoinRule(Configurable):
    ROOM = 512

    @decision
    def bonus(self, view: View) -> int:
        return 0


class Table(State):
    run: Run
    players: Row[Bidder] = row(MAX_SEATS)
    house: Row[CoinRule] = row(MAX_HOUSE_RULES)
    chance: Stream
    narrow: int = byte()
    ending: Row[int] = total(by=Ending)
    bid_sum: int = total()
    wrapped_sum: int = total()
    doubled: int = total()


def ask(question, view, *numbers):
    answer = question(view, *numbers)
    require(question.player, question.options(view).has(answer), answer, question.rule)
    return answer


def set_up(table):
    pass


def play_deals(table):
    run, purse = table.run, table.purse
    while run.begin_game():
        table.chance.open(run.deal_key, 0, 0, 0)
        purse._coin = table.chance.below(10)
        for seat in range(2):
            player = table.players[seat]
            forget(player)
            open_stream(player, run.deal_key, seat, 0, 1)
            purse.bids[seat] = ask(player.bid, View(table, seat))
            table.doubled += player.doubles(View(table, seat))
        purse.bids[0] = ask(table.players[0].rebid, View(table, 0), purse.bids[0], purse.bids[1])
        for rule in table.house.first(run.house_rules):
            purse.bids[0] += rule.bonus(View(table, 0))
        table.narrow = 100 * purse.bids[0]
        table.wrapped_sum += table.narrow + 128
        table.bid_sum += purse.bids[0] + purse.bids[1]
        lead = abs(purse.bids[1] - purse._coin) - abs(purse.bids[0] - purse._coin)
        table.ending[Ending.OVER] += 1
        run.end_game((lead >= 0) | (lead <= 0) << 1, lead == 0, 1, lead)


class Informed(Bidder):
    """Bids by the hints that the view gives."""

    def bid(self, view):
        return (6 if view.purse.is_high else 2) + view.coin


def any_of(options):
    def answer(self, view, *numbers):
        return (self.random(options(view).size) + len(numbers)) % options(view).size

    return answer


class Uniform(Bidder):
    bid = rebid = any_of(bids)


class Coins(EngineGame):
    name = "coins"
    title = Text.verbatim("Coins")
    version = 1
    length_unit = Text.verbatim("turn")
    seat_range = range(2, 3)
    presets = {}  # noqa: RUF012
    interface = Bidder
    house_interface = CoinRule
    table = Table
    entries = (set_up, play_deals)
    interfaces = (Referee, Bidder, CoinRule)
    endings = {"over": Text.verbatim("the bids")}  # noqa: RUF012

    def tell(self, match, index, *, seat=None, lang="en"):
        raise NotImplementedError


GAME = Coins({"silent": Bidder, "informed": Informed, "uniform": Uniform}, ("informed", "uniform"))
