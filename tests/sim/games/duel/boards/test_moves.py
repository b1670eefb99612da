"""The move generators, against published counts, OpenSpiel and plain scans of the board."""

import ctypes
import random
import re

import pyspiel
import pytest
from board_script import LETTERS
from hypothesis import given
from hypothesis import strategies as st

from evenhand.sim.authoring.layout import Struct
from evenhand.sim.authoring.primitives import scratch
from evenhand.sim.backends.llvm.program import Program
from evenhand.sim.backends.llvm.units import Order
from evenhand.sim.games.duel.boards import codes as c
from evenhand.sim.games.duel.boards import stacks, xiangqi
from evenhand.sim.games.duel.boards.codes import Status, target_of
from evenhand.sim.games.duel.boards.position import Points, Position


class Probe(Struct):
    seat: int
    depth: int
    leaves: int
    legal: xiangqi.Moves
    position: Position


def list_legal(position: Position, seat: int, legal: xiangqi.Moves) -> None:
    """The engine's moves, without those that leave the general to be taken."""
    found, replies = scratch(xiangqi.Moves), scratch(xiangqi.Moves)
    xiangqi.list_moves(position, seat, found, False)
    legal.count = 0
    for move in found.moves.first(found.count):
        captured = xiangqi.make(position, move)
        xiangqi.list_moves(position, 1 - seat, replies, True)
        is_safe = True
        for reply in replies.moves.first(replies.count):
            is_safe &= target_of(reply) != position.sides[seat].general
        xiangqi.unmake(position, move, captured)
        legal.add_if(move, is_safe)


def perft(position: Position, seat: int, depth: int) -> int:
    legal, leaves = scratch(xiangqi.Moves), 0
    list_legal(position, seat, legal)
    if depth == 1:
        return legal.count
    for move in legal.moves.first(legal.count):
        captured = xiangqi.make(position, move)
        leaves += perft(position, 1 - seat, depth - 1)
        xiangqi.unmake(position, move, captured)
    return leaves


def examine(probe: Probe) -> None:
    list_legal(probe.position, probe.seat, probe.legal)
    probe.leaves = perft(probe.position, probe.seat, probe.depth)


@pytest.fixture(scope="module")
def run():
    entry = Program(Order(Probe, (examine,)).unit(), ()).entry("examine")
    return lambda probe: entry(ctypes.addressof(ctypes.c_char.from_buffer(probe._memory)))


def opening(depth=1):
    probe = Probe()
    probe.depth = depth
    xiangqi.lay_out(probe.position, Status.ACTIVE)
    return probe


@pytest.mark.slow
@pytest.mark.parametrize(("depth", "leaves"), [(1, 44), (2, 1_920), (3, 79_666), (4, 3_290_240)])
def test_perft_from_the_opening(run, depth, leaves):
    probe = opening(depth)
    run(probe)
    assert probe.leaves == leaves


def as_ours(state, action):
    """OpenSpiel writes `S(6,0)-(5,0)`, with row 0 at the top."""
    a, b, x, y = map(int, re.findall(r"\d", state.action_to_string(action)))
    return c.make_move(c.point_at(9 - a, b), c.point_at(9 - x, y))


def as_text(position):
    def letter(piece):
        return (
            "." if not piece else LETTERS[c.kind_of(piece)].lower() if c.seat_of(piece) else LETTERS[c.kind_of(piece)]
        )

    rows = (
        "".join(letter(position.pieces[c.point_at(row, column)]) for column in range(9)) for row in range(9, -1, -1)
    )
    return "\n".join(rows)


def test_the_legal_moves_are_open_spiels_on_random_positions(run):
    chance, game, positions = random.Random(1), pyspiel.load_game("xiangqi"), 0
    for _ in range(25):
        state, probe = game.new_initial_state(), opening()
        while not state.is_terminal() and state.move_number() < 200:
            probe.seat = state.current_player()
            run(probe)
            theirs = {as_ours(state, action): action for action in state.legal_actions()}
            assert sorted(probe.legal.moves.first(probe.legal.count)) == sorted(theirs), f"\n{state}"
            move = chance.choice(sorted(theirs))
            state.apply_action(theirs[move])
            xiangqi.make(probe.position, move)
            positions += 1
        assert as_text(probe.position) == str(state).strip()
    assert positions > 4000


@st.composite
def grids(draw):
    size, position = draw(st.sampled_from([3, 6, 19, c.MAX_SIZE])), Position()
    position.empty(size, size)
    places = st.builds(c.point_at, st.integers(0, size - 1), st.integers(0, size - 1))
    pieces = st.builds(c.make_piece, st.integers(0, 1), st.sampled_from(Status), st.integers(1, 4))
    for point, piece in draw(st.dictionaries(places, pieces, max_size=40)).items():
        position.put(point, piece)
    return position


def all_points(position):
    return [c.point_at(row, column) for row in range(position.rows) for column in range(position.columns)]


def rook_points(position, point):
    for up, aside in ((0, 1), (1, 0), (0, -1), (-1, 0)):
        row, column = c.row_of(point) + up, c.column_of(point) + aside
        while 0 <= row < position.rows and 0 <= column < position.columns:
            yield c.point_at(row, column)
            if position.pieces[c.point_at(row, column)]:
                break
            row, column = row + up, column + aside


@given(grids())
def test_lines_of_sight_found_at_once_are_those_found_by_walking(position):
    seen, points = Points(), all_points(position)
    stacks.find_in_sight(position, position.sides[1].held, seen)
    watchers = [point for point in points if position.pieces[point] and c.seat_of(position.pieces[point])]
    assert set(filter(seen.has, points)) == {point for watcher in watchers for point in rook_points(position, watcher)}


@given(grids())
def test_the_stacks_that_can_move_are_those_with_a_legal_move(position):
    movers, points = Points(), all_points(position)
    stacks.find_movers(position, 0, movers)
    for source in filter(lambda point: position.pieces[point], points):
        moves = [c.make_move(source, target) for target in rook_points(position, source)]
        assert movers.has(source) == any(stacks.is_legal(position, 0, move) for move in moves)
