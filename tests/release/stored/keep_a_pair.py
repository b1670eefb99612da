from evenhand import MarshalRule, counter, parameter, rank_of


class keep_a_pair(MarshalRule):
    """A formed hand may keep one pair, as in mahjong."""

    lowest_pair = parameter(2, help="the lowest rank that may be the pair; the ace is 14", low=2, high=14)
    pair_allowed = counter("pairs allowed")

    def is_formed(self, view, hand, formed):
        for one in view.hand:
            for other in view.hand:
                is_pair = one <= other and rank_of(one) == rank_of(other) >= self.lowest_pair
                if not formed and is_pair and view.all_melded(hand, one, other):
                    self.pair_allowed[view.seat] += 1
                    return True
        return formed
