"""What every game's kernel shares: the loop over deals, the outcome tallies and the referee.

A kernel knows only seats. Python seats the players, and turns seats' tallies into players'.
"""

from dataclasses import dataclass
from typing import Any

from evenhand.sim.authoring.layout import Codes, Row, Spec, Struct, switch
from evenhand.sim.authoring.plugin import Plugin, decision
from evenhand.sim.authoring.primitives import either, shift_right, wrapping_add

from .decisions import ANY
from .streams import Stream, key_of_deal, mix
from .text import Text, as_text

MAX_SEATS = 6
MAX_HOUSE_RULES = 4
#: Longer games share the last bin of the length distribution.
MAX_LENGTH = 4096
#: Payoffs, where only winning counts.
WIN, LOSS = 1, -1
_FINGERPRINT_BITS = 20


@dataclass(frozen=True, kw_only=True)
class CounterSpec(Spec):
    """An integer that the kernel only adds to, and that Python collects."""

    #: What is counted, as a plural noun. With one, the counter is published as metrics.
    label: Text | None = None
    #: The parameters that it reports on. It is shown only where they apply, and are on.
    rules: tuple[str, ...] = ()
    #: The first index is a seat.
    by_seat: bool = False
    #: A distribution or a curve, kept for the whole run and not per block.
    is_histogram: bool = False
    kept: bool = True


def counter(label: Text | str, *rules: str, by_seat: bool = True) -> Any:
    """Declares how often something happens: `flip: Row[int] = counter("flips")`, indexed by seat."""
    shape = (MAX_SEATS,) if by_seat else ()
    return CounterSpec(label=as_text(label), rules=rules, by_seat=by_seat, shape=shape, is_detail=True)


def total(*, by_seat: bool = False, by: type[Codes] | None = None) -> Any:
    """Declares a sum that a game's own metrics are made of."""
    return CounterSpec(by_seat=by_seat, labels=by, shape=(MAX_SEATS,) if by_seat else (len(by),) if by else ())


def histogram(bins: int, *, by_seat: bool = False) -> Any:
    return CounterSpec(
        is_histogram=True, by_seat=by_seat, shape=(MAX_SEATS, bins) if by_seat else (bins,), is_detail=True
    )


class Referee(Plugin):
    """Replays, tests and scripted games stand in here from Python. A learner's coach or a recorder sits here.

    While it is empty, it costs a specialised build nothing.
    """

    ROOM = 1024

    @decision
    def note(self, event: int, seat: int, first: int, second: int, third: int) -> None:
        """Hears of each event. The game's `Event` says what the numbers mean."""

    @decision
    def rig(self, chance: int, seat: int) -> int:
        """May dictate the outcome of a chance event. The game's `Chance` says what the answer means."""
        return ANY

    @decision
    def hear_payoff(self, seat: int, payoff: int) -> None:
        """Hears what each seat is paid, as a game ends."""

    # The rest are heard only in a run that `is_recorded`.

    @decision
    def hear_deal(self, deal: int) -> None:
        """Hears that a game of this deal is about to begin, unless the run is over."""

    @decision
    def hear_question(self, viewer: int) -> None:
        """Hears that a player is about to be asked. A viewer is a seat, or past the seats a seat's teammate."""

    @decision
    def hear_answer(self, viewer: int, decision: int, answer: int, options: int, may_pass: bool, elapsed: int) -> int:
        """Hears the player's answer, one of so many legal `options`, and returns the answer that is to stand.

        `elapsed` is how many tricks or turns are over.
        """
        return answer

    @decision
    def hear_draw(self, card: int) -> None:
        """Hears that chance has chosen a card."""

    @decision
    def hear_card(self, seat: int, card: int) -> None:
        """Hears that a seat has this card, or with -1 that the table has. If it was just drawn, it has been dealt."""

    @decision
    def hear_trick(self, seat: int, card: int, has_won: bool, chips: int) -> None:
        """Hears what came of the card that a seat played to a trick, and the chips that the seat gained in it."""

    @decision
    def hear_result(self, seats: int, is_draw: bool, length: int) -> None:
        """Hears how a game ended. `seats` has a bit for each seat that won, or that shares the draw."""


class Deals(Struct):
    """Which game is being played, and where its chances come from."""

    seed: int
    #: The kernel plays deals `deal`, `deal + stride`, ... below `stop`.
    deal: int
    stride: int
    stop: int
    #: The keys of the game's random streams, and of the players'. Only a recorder makes them differ.
    deal_key: int
    choice_key: int
    #: Set where a recorder has changed the rest of the game's luck. Cards shuffled earlier are then drawn by `luck`.
    has_new_luck: bool
    luck: Stream

    def open_deal(self) -> None:
        self.deal_key = self.choice_key = key_of_deal(self.seed, self.deal)


class Run(Deals):
    seats: int = switch()
    house_rules: int = switch()
    is_recorded: bool = switch()
    referee: Referee
    #: Games by the set of seats that won them, or that shared a draw: one bit per seat.
    won: Row[int] = CounterSpec(shape=(1 << MAX_SEATS,))  # type: ignore[assignment]
    drawn: Row[int] = CounterSpec(shape=(1 << MAX_SEATS,))  # type: ignore[assignment]
    #: By seat: the sum of its payoffs.
    payoffs: Row[int] = CounterSpec(shape=(MAX_SEATS,))  # type: ignore[assignment]
    length: int = total()
    #: Equal sums mean that the same games were played, all but certainly.
    fingerprint: int = total()
    lengths: Row[int] = histogram(MAX_LENGTH)

    def begin_game(self) -> bool:
        self.open_deal()
        if self.is_recorded:
            self.referee.hear_deal(self.deal)
        return self.deal < self.stop

    def end_game(self, seats: int, is_draw: bool, length: int, final_state: int) -> None:
        """`seats` has a bit for each seat that won, or that shares the draw; `final_state` is any digest of it.

        Each seat's payoff follows from the result: a win pays 1, a loss -1, and a draw pays nobody anything.
        """
        for seat in range(self.seats):
            self.pay(seat, either(is_draw, 0, either(seats >> seat & 1 != 0, WIN, LOSS)))
        self.record(seats, is_draw, length, final_state)

    def pay(self, seat: int, payoff: int) -> None:
        self.payoffs[seat] += payoff
        self.referee.hear_payoff(seat, payoff)

    def record(self, seats: int, is_draw: bool, length: int, final_state: int) -> None:
        """Ends a game whose seats have each been paid."""
        self.drawn[seats] += is_draw
        self.won[seats] += not is_draw
        self.length += length
        self.lengths[min(length, MAX_LENGTH - 1)] += 1
        outcome = (length << MAX_SEATS | seats) << 1 | is_draw
        digest = mix(wrapping_add(mix(self.deal_key ^ final_state), outcome))
        self.fingerprint += shift_right(digest, 64 - _FINGERPRINT_BITS)
        self.deal += self.stride
        if self.is_recorded:
            self.referee.hear_result(seats, is_draw, length)
