"""House rules that move chips where no piece can follow directly."""

import evenhand


class jackpot(evenhand.DuelRule):
    """Each tie costs both sides two chips, which the next winner collects."""

    def settle(self, table):
        if table.is_tie:
            table.to_pot(0, 2)
            table.to_pot(1, 2)
        elif table.winner >= 0:
            table.from_pot(table.winner, table.pot)


class wages(evenhand.DuelRule):
    """The bank pays both sides two chips a trick."""

    USES_BANK = True

    def settle(self, table):
        table.add_chips(0, 2)
        table.add_chips(1, 2)
