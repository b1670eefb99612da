"""A duel with a board beside it."""

from evenhand.sim.games.duel.boards.codes import make_piece, part_of, point_at
from evenhand.sim.games.duel.codes import UNSEEN

from ..duel.game import Duel, best_of
from ..duel.view import Seen
from ..script import UNSPECIFIED
from .recruit import Recruit
from .xiangqi import RecruitXiangqi, SixteenXiangqi

BOARDS = {"recruit": Recruit, "recruit_xiangqi": RecruitXiangqi, "sixteen_xiangqi": SixteenXiangqi}
#: Board players are numbered after the two card players and their teammates.
BOARD_PLAYERS = (4, 5)


class BoardDuel(Duel):
    def ask_board_player(self, seat, what, legal, *arguments, choose=None):
        viewer = BOARD_PLAYERS[seat]
        self.tell(self.in_sight(viewer if self.rules.teams else seat), to=[viewer])
        self.tell(what, arguments)
        answer = self.script.step(viewer, what, arguments, legal, choose, SeenOnBoard(self, seat, what))
        self.tell(answer)
        return answer

    def before_the_game(self):
        self.board, self.board_wins, self.defeated = BOARDS[self.rules.board](self), [0, 0], []
        self.first_trick_winners, self.is_ended_by_a_capture = None, False
        #: What captures and setbacks have added to the two vaults and the two safes.
        self.spoils = [0, 0, 0, 0]
        self.board.set_up()

    def before_the_round(self):
        self.board_lead = [self.board_wins[seat] - self.board_wins[1 - seat] for seat in (0, 1)]
        self.tell(self.board_lead)
        super().before_the_round()
        self.board.first_mover = self.initiative
        self.board.follow_chips()

    def between_tricks(self):
        board, winners = self.board, self.trick.winners if len(self.trick.winners) == 1 else []
        if self.first_trick_winners is None:
            self.first_trick_winners = winners
        board.first_mover = 1 - winners[0] if winners else self.initiative
        board.follow_chips()
        was_defeated = board.defeated()
        board.play()
        before = self.vault + self.safe
        if not self.rules.comeback:
            board.recount()
            self.defeated = board.defeated()
            self.is_ended_by_a_capture = self.defeated != was_defeated
        elif losers := board.defeated():
            for loser in losers:
                self.score_defeat(loser)
            board.set_up()
        for pile, chips in enumerate(self.vault + self.safe):
            self.spoils[pile] += chips - before[pile]

    def score_defeat(self, loser):
        self.board_wins[1 - loser] += 1
        self.count("board_win", 1 - loser)
        if self.rules.front_setback:
            self.pay(loser, 1 - loser, 0, min(self.rules.setback_payment, self.safe[loser]))
            self.send_back(loser, min(self.rules.setback_return, self.safe[loser]))
            self.count("setback", loser)

    def test_for_the_end(self):
        if self.defeated:
            self.end("board")
            self.best = [1 - self.defeated[0]]
            self.count("board_win", self.best[0])
        else:
            super().test_for_the_end()

    def tally(self, seating, columns):
        expected = super().tally(seating, columns)
        if self.first_trick_winners:
            expected["had_first_trick_winner"] = 1
            expected["first_trick_points"] = 2 // len(self.best) * (self.first_trick_winners[0] in self.best)
        if len(self.best) == 1:
            expected["decided_by_board" if self.is_decided_by_board() else "decided_by_cards"] = 1
        return expected

    def is_decided_by_board(self):
        by_cards = [chips - spoils for chips, spoils in zip(self.vault + self.safe, self.spoils, strict=True)]
        vault, safe = by_cards[:2], by_cards[2:]
        totals = [vault[seat] + safe[seat] for seat in (0, 1)]
        scores = totals if self.ending == "board" else self.scores(self.ending, vault, safe)
        return self.is_ended_by_a_capture or best_of(scores) != self.best


class SeenOnBoard:
    """What a board player knows, under the names that their view has."""

    def __init__(self, duel, seat, what):
        self._duel, self._board, self._seat, self._what = duel, duel.board, seat, what

    seat = property(lambda self: self._seat)
    opponent = property(lambda self: 1 - self.seat)
    vault = property(lambda self: self._duel.vault[self.seat])
    safe = property(lambda self: self._duel.safe[self.seat])
    choices = property(lambda self: UNSPECIFIED if self._what == "move" else self._board.choices)

    @property
    def position(self):
        board = self._board
        pieces = {point_at(*at): make_piece(p.seat, p.status, p.value, p.kind) for at, p in board.pieces.items()}
        ready = [[point_at(*point) for point in board.ready(seat)] for seat in (0, 1)]
        values = [sum(board.pieces[point].value for point in board.held(seat)) for seat in (0, 1)]
        return pieces, ready, values, [sorted(kinds) for kinds in (*board.prisoners, *board.waiting)]

    def moves_left(self, seat):
        return self._board.moves_left[seat] if self._what == "move" and seat == self.seat else UNSPECIFIED

    def is_legal(self, move):
        return move in self._board.moves if self._what == "move" else UNSPECIFIED

    def whole_moves(self):
        """What a view lists through `move_after`."""
        return sorted(move for move in self._board.moves if not part_of(move)) if self._what == "move" else UNSPECIFIED

    def card_in(self, slot):
        return UNSEEN if self._duel.rules.teams else Seen(self._duel, self.seat).card_in(slot)
