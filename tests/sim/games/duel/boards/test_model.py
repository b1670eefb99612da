"""The boards and the handicaps against their model, over random legal rules."""

from collections import Counter
from functools import cache

import pytest
from models.boards import bench, board, game, recruit, xiangqi
from models.boards.bench import BENCH, NUMBERS, OPTIONAL_RULES, random_match, readable, variant
from models.checks import assert_builds_agree, assert_uniform
from models.duel import betting, hands
from models.duel.bench import GAME, match_of
from models.script import games, members

from evenhand.sim.core.decisions import ANY
from evenhand.sim.games.duel.boards.codes import (
    PRISONER,
    WAITING,
    BoardEvent,
    Change,
    Kind,
    Status,
    kind_of,
    make_move,
    point_at,
    seat_of,
    status_of,
    value_of,
)
from evenhand.sim.games.duel.boards.view import BoardView
from evenhand.sim.games.duel.codes import Chance

pytestmark = pytest.mark.slow

BOARD_DECISIONS = {"set_out", "convert", "wake", "sleep", "stake", "drop", "move"}
HANDICAP_DECISIONS = {"ask_rank", "make_reversal", "ban_surrender"}


@cache
def matches():
    return [bench.board_match(given, seed) for seed, given in enumerate(bench.covering_variants())]


def test_every_rule_of_the_boards_is_varied_and_meets_every_other():
    keys = list(GAME.parameters)
    assert {*OPTIONAL_RULES, *NUMBERS} == set(keys[keys.index("board") + 1 :])
    met = set().union(*map(bench.pairs_in, bench.covering_variants()))
    assert not any(map(bench.playing, set(bench.all_pairs()) - met))


def test_the_kernel_plays_the_models_games_move_for_move():
    models = [BENCH.hold_to_model(match) for match in matches() + [random_match(1000 + seed) for seed in games(20)]]
    fired = sum((model.counts for model in models), Counter())
    for key in ("board", "board_size", *OPTIONAL_RULES):
        assert all(fired[name] for name in GAME.counters_of(key)), key
    steps = [step for model in models for step in model.script.steps]
    assert {step.what for step in steps} >= BOARD_DECISIONS | HANDICAP_DECISIONS
    assert {step.arguments[0] for step in steps if step.what == "convert"} == set(Change) - {Change.REMOVED}
    assert {step.arguments[0] for step in steps if step.what == "drop"} >= set(Kind) - {Kind.CHIP, Kind.GENERAL}
    assert {model.rules.endless_darkness for model in models if model.counts["darkness"]} == {"alternate", "solo"}
    assert {model.rules.board for model in models if model.ending == "board"} == set(game.BOARDS)


@pytest.mark.parametrize("preset", [name for name, preset in GAME.presets.items() if "board" in preset.rules])
def test_the_presets_play_as_the_model_does_on_a_full_board(preset):
    BENCH.hold_to_model(match_of({**GAME.presets[preset].rules, "rounds": 2}), views=0.01)


def test_the_model_has_every_part_of_the_view():
    """`move_after` is compared as the set of moves that it lists."""
    assert set(members(BoardView)) - set(members(game.SeenOnBoard)) == {"rules", "move_after"}


def test_what_a_player_cannot_see_never_changes_their_view():
    hidden = set().union(*(BENCH.keep_secrets(random_match(seed), tries=8) for seed in games(30)))
    assert hidden >= {"CARD", "pick", "place", "bet_from_vault"}


def test_illegal_answers_are_refused_by_name():
    def wrong_answers(step):
        if step.what not in BOARD_DECISIONS | HANDICAP_DECISIONS - {"ban_surrender"}:
            return []
        steps = (1, -1, 32, -32, make_move(0, 1), make_move(0, 32), make_move(0, 0, 1))
        near = [answer + change for answer in step.legal[:6] for change in steps]
        return sorted({*near, -3, 0, point_at(30, 0), PRISONER + Kind.GENERAL, WAITING + Kind.HORSE, 2**40} - {ANY})

    tried = Counter()
    for match in matches()[:45]:
        BENCH.refuse_illegal_answers(match, wrong_answers, tried, most=120)
    assert set(tried) == BOARD_DECISIONS | {"ask_rank", "make_reversal"}


MUTATIONS = {
    "the winner moves first": (game.BoardDuel.between_tricks, "1 - winners[0]", "winners[0]"),
    "a capture takes the whole stack": (recruit.Recruit.move, "min(mover.value, defender.value)", "defender.value"),
    "bubbles capture": (recruit.Recruit.moves_from, "(is_active and other.seat", "(other.seat"),
    "a cannon needs no screen": (xiangqi.Xiangqi.reaches, "screens = 1", "screens = 0"),
    "a siege moves a piece twice": (board.Board.take_turn, "= self.rules.rapid_siege", "= False"),
    "the cap binds the safe too": (betting.BetLimits.from_safe, "if from_vault else", "if True else"),
    "the trailer places first": (hands.orderer_for, "trick % 2 == 0", "trick % 2 == 1"),
}


@pytest.mark.parametrize("mutation", MUTATIONS)
def test_a_wrong_rule_in_the_model_is_noticed(monkeypatch, mutation):
    BENCH.notice_mutation(monkeypatch, matches(), *MUTATIONS[mutation])


def test_specialised_builds_give_the_general_builds_tallies():
    chosen = [match_of(GAME.presets[name].rules, players=["random"]) for name in ("comeback", "sixteen_xiangqi")]
    assert_builds_agree(chosen, 20)


class Auditor:
    """A referee who checks that the pieces are worth the chips, wherever the rules tie them."""

    def __init__(self, table, rules):
        self.table, self.rules, self.audits = table, rules, 0

    def note(self, event, *numbers):
        if event not in (BoardEvent.MATCHED, BoardEvent.RECOUNTED):
            return
        pieces, _, _, off_board = readable(self.table.position)
        purses = [(seat.vault, seat.safe) for seat in self.table.seats.first(2)]
        assert sum(map(sum, purses)) == 2 * self.rules["chips"] and min(map(min, purses)) >= 0
        for seat, (vault, safe) in enumerate(purses):
            own = [piece for piece in pieces.values() if seat_of(piece) == seat]
            active = [piece for piece in own if status_of(piece) == Status.ACTIVE]
            if self.rules["board"] == "recruit_xiangqi" and event == BoardEvent.MATCHED:
                free = self.rules["general_always_awake"] and Kind.GENERAL in map(kind_of, own)
                assert len(active) == min(safe // self.rules["chips_per_piece"] + free, len(own))
            elif self.rules["board"] == "recruit" and not self.rules["comeback"]:
                assert (sum(map(value_of, own)), sum(map(value_of, active))) == (vault + safe, safe)
            elif self.rules["board"] == "sixteen_xiangqi" and not self.rules["comeback"]:
                assert len(own) + len(off_board[seat]) + len(off_board[2 + seat]) == safe
        if self.rules["board"] != "recruit_xiangqi":
            assert sum(map(value_of, pieces.values())) + sum(map(len, off_board)) == 2 * self.rules["chips"]
        self.audits += 1


def test_pieces_and_chips_are_conserved_and_every_game_ends():
    names = list(GAME.roles["board"].strategies)
    for seed in games(90):
        players = [
            f"{cards}:board={names[(seed // 3 + n) % len(names)]}" for n, cards in enumerate(("random", "counter"))
        ]
        match = match_of(variant(seed), seed=seed, players=players)
        watch = GAME.watch(match, seed)
        auditor = Auditor(watch.table, match.rules)
        watch.stand_in(watch.table.run.referee, auditor)
        length = watch.play().total("length")
        assert 1 <= length <= min(match.rules["rounds"] * match.rules["hand_size"], auditor.audits)
        assert GAME.prepare([match], games=1)[0].play(0, 5).deals == 5


def test_a_random_set_up_and_the_sieges_coin_are_uniform():
    class Onlooker:
        is_tossing = False

        def rig(self, chance, seat):
            self.is_tossing = chance == Chance.SIEGE_MOVER

        def note(self, event, seat, point, second, third):
            if event == BoardEvent.SET_OUT and seat == 0:
                points[point] += 1
            elif event in (BoardEvent.MOVED, BoardEvent.PASSED) and self.is_tossing:
                movers[seat] += 1
                self.is_tossing = False

    points, movers = Counter(), Counter()
    given = {"board": "recruit", "economy": "smuggling", "board_size": 6, "chips": 5, "rounds": 1, "max_bet": 1}
    match = match_of(given | {"rapid_siege": True, "siege_simultaneous": True}, players=["random:board=random"])
    for deal in range(200):
        watch = GAME.watch(match, 2 * deal)
        watch.stand_in(watch.table.run.referee, Onlooker())
        watch.play()
    assert_uniform(points, [point_at(row, column) for row in range(3) for column in range(6)])
    assert_uniform(movers, (0, 1))
