"""Plays a short duel with a board, in which every trick, bet and board answer is dictated."""

from collections import defaultdict, deque
from dataclasses import dataclass, field
from pathlib import Path

from evenhand.sim.games.duel.boards import codes as c
from evenhand.sim.games.duel.boards.codes import BoardEvent, Status, point_name, point_named
from evenhand.sim.games.duel.codes import NOWHERE, PASS, Event
from evenhand.sweeps.config.games import load_game
from evenhand.sweeps.config.house import with_house_rules
from evenhand.sweeps.config.players import read_player

DUEL = load_game("duel")
LETTERS = "*GAEHRCS"
_MARKS = {Status.DORMANT: "z", Status.BUBBLE: "o", Status.ACTIVE: ""}


def with_house(name):
    return with_house_rules(DUEL, [f"board_house.py:{name}"], Path(__file__).parent)


def match_of(preset, players=("random", "random"), game=DUEL, seed=1, **rules):
    return game.match({**DUEL.presets[preset].rules, **rules}, [read_player(game, spec) for spec in players], seed)


def played(match, games):
    return match.game.prepare([match], games)[0].play(0, match.deals_for(games))


def value(match, tally, name):
    metric = match.metrics[name]
    return tally.total(metric.numerator) / metric.scale / tally.total(metric.denominator)


def answer_of(word):
    """`a1` is a point, `a1-a3` a move, `a1-a3:2` a shot."""
    if not isinstance(word, str):
        return word
    if word == "pass":
        return PASS
    line, _, part = word.partition(":")
    points = [point_named(name) for name in line.split("-")]
    return points[0] if len(points) == 1 else c.make_move(*points, int(part or 0))


def pieces_of(position, seat):
    """Points and what stands there: a stack's value or a piece's letter, with `z` if dormant and `o` if a bubble."""
    found = {}
    for line in range(position.rows):
        for column in range(position.columns):
            piece = position.pieces[c.point_at(line, column)]
            if piece and c.seat_of(piece) == seat:
                face = LETTERS[c.kind_of(piece)] if c.kind_of(piece) else c.value_of(piece)
                found[point_name(c.point_at(line, column))] = f"{face}{_MARKS[c.status_of(piece)]}"
    return found


@dataclass
class Trick:
    """`winner` None is a tie. A bet is from the vault, or a pair from vault and safe."""

    winner: int | None
    bets: tuple = (0, 0)
    self_destructs: int | None = None


class CardPlayer:
    def __init__(self, seat, tricks, habits):
        self.seat, self.tricks = seat, tricks
        for name, answer in habits.items():
            setattr(self, name, answer if callable(answer) else lambda *_, answer=answer: answer)

    def _trick(self, view, number):
        return self.tricks[view.round * view.rules.hand_size + number]

    def _bet(self, view):
        bet = self._trick(view, view.trick).bets[self.seat]
        return bet if isinstance(bet, tuple) else (bet, 0)

    def pick(self, view):
        return 9 if self._trick(view, view.picked).winner == view.subject else 2

    def place(self, view, trick):
        return trick

    def bet_from_vault(self, view):
        return self._bet(view)[0]

    def bet_from_safe(self, view, from_vault):
        return self._bet(view)[1]

    def self_destruct(self, view):
        return self._trick(view, view.trick).self_destructs == self.seat


class BoardDeputy:
    """Gives the dictated answers in order. When they run out it passes, or takes the first legal point."""

    def __init__(self, answers, asked):
        self.answers = {
            name: deque(words.split() if isinstance(words, str) else words) for name, words in answers.items()
        }
        self.asked = asked

    def __getattr__(self, name):
        def decide(view, *_):
            points, point = [], view.choices.after(NOWHERE)
            while point != NOWHERE and name != "move":
                points.append(point_name(point))
                point = view.choices.after(point)
            self.asked[name].append((view.seat, points))
            if self.answers.get(name):
                return answer_of(self.answers[name].popleft())
            return PASS if name == "move" else view.choices.after(NOWHERE)

        return decide


@dataclass
class Outcome:
    table: object
    tally: object = None
    events: list = field(default_factory=list)
    #: By decision: the seat asked, and the legal points.
    asked: dict = field(default_factory=lambda: defaultdict(list))
    coins: deque = field(default_factory=deque)

    def note(self, event, seat, *numbers):
        self.events.append((event, seat, *numbers))

    def rig(self, chance, seat):
        return self.coins.popleft() if self.coins else None

    def heard(self, event):
        return [rest for code, *rest in self.events if code == event]

    def pieces(self, seat):
        return pieces_of(self.table.position, seat)

    def chips(self, seat):
        return self.table.seats[seat].vault, self.table.seats[seat].safe

    @property
    def movers(self):
        """The seat behind each move and pass."""
        return [seat for code, seat, *_ in self.events if code in (BoardEvent.MOVED, BoardEvent.PASSED)]

    @property
    def result(self):
        """The winning seats as bits, and the `Ending`."""
        _, winners, _, ending = self.heard(Event.ENDED)[0]
        return winners, ending


def script(preset, tricks, first=None, second=None, *, game=DUEL, habits=({}, {}), coins=(), **rules):
    """`first` and `second` hold each seat's board answers, by decision. Unless `hand_size` is set, it is one round."""
    hand_size = rules.pop("hand_size", len(tricks))
    sizes = {"hand_size": hand_size, "rounds": len(tricks) // hand_size, "copies": 20}
    watch = game.watch(match_of(preset, ("threshold", "threshold"), game, **sizes, **rules), 0)
    table, outcome = watch.table, Outcome(watch.table, coins=deque(coins))
    deputies = [BoardDeputy(answers or {}, outcome.asked) for answers in (first, second)]
    watch.stand_in(table.run.referee, outcome)
    for seat in range(2):
        watch.stand_in(table.players[seat], CardPlayer(seat, tricks, habits[seat]))
        watch.stand_in(table.board_players[seat], deputies[seat])
    outcome.tally = watch.play()
    unused = {name: list(left) for deputy in deputies for name, left in deputy.answers.items() if left}
    assert not unused, f"never asked for {unused}"
    return outcome
