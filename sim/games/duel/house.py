"""What a designer's own rule can see and do."""

from typing import ClassVar

from evenhand.sim.authoring.layout import Observation
from evenhand.sim.authoring.plugin import decision, header
from evenhand.sim.authoring.strategy import Configurable

from .chips import pay, take
from .codes import NOBODY, NOWHERE, UNSEEN, Result
from .rules import DuelRules
from .state import State


class HouseTable(Observation):
    """The whole table, with no secrets. Under smuggling, chips leave the safe first and arrive in the safe."""

    IS_WRITABLE = True
    _state: State

    @property
    def rules(self) -> DuelRules:
        return self._state.rules

    @property
    def seats(self) -> int:
        return self._state.seat_count

    @property
    def round(self) -> int:
        """From 0."""
        return self._state.round

    @property
    def trick(self) -> int:
        """Within the round, from 0."""
        return self._state.trick_number

    @property
    def result(self) -> int:
        """How the trick ended, as a `Result`."""
        return self._state.trick.result

    @property
    def winner(self) -> int:
        """The one seat that won the trick's comparison or was left in by a surrender; else NOBODY (-1)."""
        for seat in range(self.seats):
            if self._state.trick.winners == 1 << seat:
                return seat
        return NOBODY

    @property
    def is_tie(self) -> bool:
        return self.result == Result.COMPARED and self.winner == NOBODY

    @property
    def trailer(self) -> int:
        """The one playing seat with the fewest chips; else NOBODY (-1)."""
        poorest, is_alone = NOBODY, False
        for seat in range(self.seats):
            if self._state.is_playing(seat):
                if poorest == NOBODY or self.chips(seat) < self.chips(poorest):
                    poorest, is_alone = seat, True
                elif self.chips(seat) == self.chips(poorest):
                    is_alone = False
        return poorest if is_alone else NOBODY

    @property
    def pot(self) -> int:
        """Chips that `to_pot` has set aside. Any left when the game ends count for nobody."""
        return self._state.house_pot

    def chips(self, seat: int) -> int:
        return self._state.seats.first(self.seats)[seat].chips

    def vault(self, seat: int) -> int:
        return self._state.seats.first(self.seats)[seat].vault

    def safe(self, seat: int) -> int:
        return self._state.seats.first(self.seats)[seat].safe

    def card(self, seat: int) -> int:
        """The rank that the seat played in this trick, or 0."""
        place = self._state.seats.first(self.seats)[seat]
        return UNSEEN if place.slot == NOWHERE else place.card.rank

    def stake(self, seat: int) -> int:
        if not self._state.is_playing(seat):
            return 0
        return self._state.seats.first(self.seats)[seat].bet if self.rules.is_smuggling else self._state.trick.stake

    def pay(self, payer: int, payee: int, chips: int) -> int:
        """Moves chips, as far as the payer's go. Returns how many moved."""
        return pay(self._state, self._checked(payer), self._checked(payee), max(chips, 0))

    def to_pot(self, seat: int, chips: int) -> None:
        self._state.house_pot += take(self._state, self._state.seats[self._checked(seat)], max(chips, 0))

    def from_pot(self, seat: int, chips: int) -> None:
        chips = min(max(chips, 0), self.pot)
        self._state.house_pot -= chips
        self._state.seats[self._checked(seat)].safe += chips

    def add_chips(self, seat: int, chips: int) -> None:
        """Creates chips, or destroys them if negative. Unless that evens out, the rule must set `USES_BANK`."""
        place = self._state.seats[self._checked(seat)]
        place.safe += max(chips, 0)
        take(self._state, place, max(-chips, 0))

    def _checked(self, seat: int) -> int:
        if not 0 <= seat < self.seats:
            raise IndexError("there is no such seat; `winner` and `trailer` are -1 when there is none")
        return seat


class DuelRule(Configurable):
    """A house rule. It overrides any of the hooks, and may declare parameters, counters and memory."""

    ROOM = 2048
    #: Set this in a rule that creates or destroys chips.
    USES_BANK: ClassVar[bool] = False

    _uses_bank: bool = header()

    def _install(self, kind: int, barred: int = 0) -> None:
        super()._install(kind, barred)
        self._uses_bank = self.USES_BANK

    @decision
    def start_round(self, table: HouseTable) -> None:
        """Before anything else in a round."""

    @decision
    def compare(self, mine: int, theirs: int, outcome: int) -> int:
        """How rank `mine` fares against `theirs`, given the `outcome` so far: 1 wins, 0 ties, -1 loses.

        It comes after `one_beats_ten` and before any reversal. It is asked both ways round, and whichever answer
        differs from `outcome` stands, so one direction is enough.
        """
        return outcome

    @decision
    def settle(self, table: HouseTable) -> None:
        """After the usual settlement of each trick."""

    @decision
    def winner(self, table: HouseTable, winner: int) -> int:
        """After each trick: the game's winning seat, DRAW (-2) or UNDECIDED (-1), given what the rules say."""
        return winner
