"""A designer's own duel strategy: `--player examples/strategies.py:steady:give_up_below=3`."""

from evenhand import UNSEEN, DuelStrategy, knob


class steady(DuelStrategy):
    """Doubles on a high card, and gives up a low one."""

    double_from = knob(9, "Doubles from this rank", high=14)
    give_up_below = knob(3, "Surrenders below this rank", high=14)

    def offer_double(self, view):
        return view.card >= self.double_from

    accept_double = offer_double

    def surrender(self, view):
        return UNSEEN < view.card < self.give_up_below
