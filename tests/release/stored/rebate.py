"""The trailing player gets a rebate from the bank at the start of each round."""

from evenhand import NOBODY, DuelRule, counter, parameter


class trailer_rebate(DuelRule):
    USES_BANK = True
    rebate = parameter(1, "补贴", "Chips that the trailer gets each round", high=100, unit="chips")
    rebates = counter("rebates")

    def start_round(self, table):
        if table.trailer != NOBODY and self.rebate > 0:
            self.rebates[table.trailer] += 1
            table.add_chips(table.trailer, self.rebate)
