"""The built-in `one_beats_ten`, written as a house rule."""

from evenhand import DuelRule


class mouse_beats_elephant(DuelRule):
    def compare(self, mine, theirs, outcome):
        return 1 if mine == 1 and theirs == 10 else outcome
