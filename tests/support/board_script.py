"""Plays a short duel with a board, in which every trick, bet and board answer is dictated."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import scripting
from scripting import Puppet, ScriptedGame

from evenhand.sim.core.decisions import PASS, listed
from evenhand.sim.games.duel.boards import codes as c
from evenhand.sim.games.duel.boards.codes import BoardEvent, Status, point_name, point_named
from evenhand.sim.games.duel.boards.options import open_points
from evenhand.sim.games.duel.codes import NOWHERE, Chance, Event
from evenhand.sweeps.config.games import load_game, with_house_rules

DUEL = load_game("duel")
LETTERS = "*GAEHRCS"
_MARKS = {Status.DORMANT: "z", Status.BUBBLE: "o", Status.ACTIVE: ""}


def with_house(name):
    return with_house_rules(DUEL, [f"board_house.py:{name}"], Path(__file__).parent)


def match_of(preset, players=("random", "random"), game=DUEL, seed=1, **rules):
    return scripting.match_of("duel", {**DUEL.presets[preset].rules, **rules}, *players, game=game, seed=seed)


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


def card_player(seat, tricks, habits):
    def trick_at(view, number):
        return tricks[view.round * view.rules.hand_size + number]

    def bet(view):
        amount = trick_at(view, view.trick).bets[seat]
        return amount if isinstance(amount, tuple) else (amount, 0)

    script = {
        "pick": lambda view: 9 if trick_at(view, view.picked).winner == view.subject else 2,
        "place": lambda view, trick: trick,
        "bet_from_vault": lambda view: bet(view)[0],
        "bet_from_safe": lambda view, from_vault: bet(view)[1],
        "self_destruct": lambda view: trick_at(view, view.trick).self_destructs == seat,
    }
    return Puppet(script | habits)


def board_player(answers):
    """Gives the dictated answers in order. When they run out it passes, or takes the first legal point."""
    words_of = {name: words.split() if isinstance(words, str) else words for name, words in (answers or {}).items()}
    return Puppet(
        {name: [*map(answer_of, words)] for name, words in words_of.items()},
        lambda name, view, *details: PASS if name == "move" else view.choices.after(NOWHERE),
    )


class ScriptedBoard(ScriptedGame):
    def noting_points(self, puppet):
        """The same puppet, which first adds the seat and the legal points of each decision to `asked`."""

        def answer(name, view, *details):
            points = [] if name == "move" else listed(open_points(view))
            self.asked[name].append((view.seat, [*map(point_name, points)]))
            return getattr(puppet, name)(view, *details)

        return Puppet({}, answer)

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
    match = match_of(preset, ("threshold", "threshold"), game, **sizes, **rules)
    duel, puppets = ScriptedBoard(match, {(Chance.SIEGE_MOVER, 0): list(coins)}), [*map(board_player, (first, second))]
    duel.asked = defaultdict(list)
    duel.play(
        *((duel.table.players[seat], card_player(seat, tricks, habits[seat])) for seat in range(2)),
        *zip(duel.table.board_players, map(duel.noting_points, puppets), strict=True),
    )
    assert [puppet.unused for puppet in puppets] == [{}, {}], "never asked for"
    return duel
