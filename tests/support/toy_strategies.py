"""A user's file of strategies for the toy game: one that is sound, and one for each way to go wrong."""

from toy_game import ToyStrategy


class sound(ToyStrategy):
    def skill(self, view):
        return self.random(9)


class uncompilable(ToyStrategy):
    def skill(self, view):
        return view.no_such_thing


class raising(ToyStrategy):
    def skill(self, view):
        if self.random(5000) == 0:
            raise ValueError("out of ideas")
        return 0


class illegal(ToyStrategy):
    def skill(self, view):
        return 5000 if self.random(5000) == 0 else 0


class endless(ToyStrategy):
    def skill(self, view):
        while self.random(2) < 2:
            pass
        return 0


def dive(depth) -> int:
    return 0 if depth == 0 else (dive(depth - 1) + 1) % 7


class deep(ToyStrategy):
    def skill(self, view):
        return dive(999)


class bottomless(ToyStrategy):
    def skill(self, view):
        return dive(-1)
