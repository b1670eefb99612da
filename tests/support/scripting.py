"""Matches for tests, and games whose chances and answers are dictated. Each game adds only its own notation."""

from collections import Counter
from dataclasses import dataclass, field

from evenhand.sweeps.config.games import load_game
from evenhand.sweeps.config.players import read_player
from evenhand.sweeps.stats.intervals import estimate


def match_of(name, rules, *players, seed=1, house=(), game=None):
    """`game` is the game called `name`, where its house rules are loaded already."""
    game = game or load_game(name, [str(path) for path in house])
    return game.match(rules, [read_player(game, player) for player in players], seed)


def tally_of(match, games, build_for=0):
    (playable,) = match.game.prepare([match], build_for)
    return playable.play(0, match.deals_for(games))


def value(match, tally, name):
    return estimate(match.metrics[name], tally).value


class Puppet:
    """Answers each decision from a script: a value for every time, a list for one time each, or a function of the view.

    Where the script has no answer, `otherwise(decision, view, *details)` may have one; failing that, the strategy does.
    """

    def __init__(self, script, otherwise=None):
        self.script = {name: list(answer) if isinstance(answer, list) else answer for name, answer in script.items()}
        self.asked, self.otherwise = Counter(), otherwise

    @property
    def unused(self):
        return {name: left for name, left in self.script.items() if isinstance(left, list) and left}

    def __getattr__(self, name):
        def answer(view, *details):
            self.asked[name] += 1
            scripted = self.script.get(name)
            if isinstance(scripted, list):
                scripted = scripted.pop(0) if scripted else None
            if scripted is None:
                return self.otherwise and self.otherwise(name, view, *details)
            return scripted(view, *details) if callable(scripted) else scripted

        return answer


@dataclass
class ScriptedGame:
    """Game 0 of a match, with this object as its referee. It deals as `chances` dictates, and keeps every event."""

    match: object
    #: By chance and seat: the outcomes, in order. When they run out, chance decides.
    chances: dict = field(default_factory=dict)
    events: list = field(default_factory=list)
    tally: object = None

    def __post_init__(self):
        self._watch = self.match.game.watch(self.match, 0)
        self.table = self._watch.table

    def rig(self, chance, seat):
        return self.chances[chance, seat].pop(0) if self.chances.get((chance, seat)) else None

    def note(self, *event):
        self.events.append(event)

    def heard(self, event):
        """The seat and the numbers of each such event."""
        return [noted[1:] for noted in self.events if noted[0] == event]

    def play(self, *seated):
        """Each of `seated` is a slot of the table, and the puppet that answers for it."""
        for slot, puppet in ((self.table.run.referee, self), *seated):
            self._watch.stand_in(slot, puppet)
        self.tally = self._watch.play()
        return self
