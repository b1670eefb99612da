"""Which bets a seat may set under smuggling."""

import math


class BetLimits:
    def __init__(self, t, setter):
        rules, owner = t.rules, 1 - setter if t.is_framing else setter
        is_hidden = t.is_framing and rules.no_access
        self.vault = max(2 * rules.chips - t.chips(setter), rules.min_bet) if is_hidden else t.vault[owner]
        self.safe = 0 if t.is_framing else t.safe[owner]
        self.is_capped = len(t.seats) == 2 and t.leads(1 - owner, "last_card_lost", "last_card_lead")
        self.most = rules.max_bet or math.inf
        self.most_with_vault = min(self.most, rules.last_card_cap) if self.is_capped else self.most
        self.most_from_vault = min(self.vault, self.most_with_vault)
        self.least = min(rules.min_bet, self.vault + self.safe, self.most_with_vault)

    def from_safe(self, from_vault):
        most = self.most_with_vault if from_vault else self.most
        return range(max(0, self.least - from_vault), min(self.safe, most - from_vault) + 1)
