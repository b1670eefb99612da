"""A tie carries the pot over: both stakes stay on the table for the next trick's winner."""

from evenhand import NOBODY, DuelRule, counter


class carry_over(DuelRule):
    carried = counter("pots carried over", by_seat=False)

    def settle(self, table):
        if table.is_tie:
            for seat in range(table.seats):
                table.to_pot(seat, table.stake(seat))
            self.carried += 1
        elif table.winner != NOBODY:
            table.from_pot(table.winner, table.pot)
