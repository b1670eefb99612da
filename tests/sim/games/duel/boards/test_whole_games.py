"""What holds of every game with a board: the chip count, the ending, the metrics, and what is refused."""

import pytest
from board_script import DUEL, match_of, with_house
from hypothesis import given, settings
from hypothesis import strategies as st
from scripting import tally_of, value

from evenhand.sim.core.decisions import PASS
from evenhand.sim.core.errors import InputError
from evenhand.sim.games.duel.boards.codes import KINDS, BoardEvent, Status, point_at, seat_of, status_of, value_of
from evenhand.sim.games.duel.boards.interfaces import Board, BoardPlayer
from evenhand.sim.games.duel.boards.view import BoardView
from evenhand.sim.games.duel.codes import Event

BOARDS = ("recruit", "recruit_xiangqi", "sixteen_xiangqi")
PLAYERS = ("random", "counter", "aggressive:board=search", "random:board=greedy", "threshold:bet=3,board=random")
#: Rules that move chips between tricks, or in unusual directions.
CHIP_RULES = (
    {},
    {"mode": "blind_ten_number", "deck_peek": True, "fortune_swap": True},
    {"mode": "blind_ten_number", "monster_rank": 7, "see_through": True, "look_back": True, "monster_win_penalty": 150},
)
SMUGGLING_RULES = (
    {},
    {"hurry": True, "hurry_fee": 2, "self_destruct": True, "self_destruct_min": 1},
    {"end_rule": "framing"},
)
SIEGES = ({}, {"rapid_siege": True, "siege_moves": 3}, {"rapid_siege": True, "siege_simultaneous": True})
SIZES = {"recruit": {"board_size": 4, "chips": 8}, "recruit_xiangqi": {"chips": 30, "chips_per_piece": 4}}


@st.composite
def matches(draw, comeback):
    board = draw(st.sampled_from(BOARDS))
    rules = {"rounds": 3, "comeback": comeback} | SIZES.get(board, {})
    for choices in (CHIP_RULES, SIEGES, SMUGGLING_RULES if board != "sixteen_xiangqi" else ({},)):
        rules |= draw(st.sampled_from(choices))
    if board == "recruit_xiangqi":
        rules["general_always_awake"] = draw(st.booleans())
    house = draw(st.sampled_from([None, None, "jackpot", "wages"]))
    players = draw(st.tuples(st.sampled_from(PLAYERS), st.sampled_from(PLAYERS)))
    return match_of(board, players, with_house(house) if house else DUEL, draw(st.integers(0, 1000)), **rules)


class Auditor:
    """Counts the board point by point, trusting none of its running totals."""

    def __init__(self, match, table):
        self.rules, self.table, self.audits = match.rules, table, 0
        self.chips = None

    def counted(self, seat):
        position, piles = self.table.position, [0, 0]
        for point in (point_at(row, column) for row in range(position.rows) for column in range(position.columns)):
            if (piece := position.pieces[point]) and seat_of(piece) == seat:
                piles[status_of(piece) == Status.ACTIVE] += value_of(piece)
        side = position.sides[seat]
        assert (side.value, side.active_value) == (sum(piles), piles[1])
        return piles[0], piles[1] + sum(side.prisoners[kind] + side.waiting[kind] for kind in range(KINDS))

    def purses(self):
        return [(seat.vault, seat.safe) for seat in self.table.seats.first(2)]

    def note(self, event, *_):
        board, is_tied = self.rules["board"], not self.rules["comeback"]
        if event == BoardEvent.MATCHED:
            self.chips = self.purses()
        if event == BoardEvent.RECOUNTED and (not is_tied or board == "recruit_xiangqi"):
            assert self.purses() == self.chips
        if event not in (BoardEvent.MATCHED, BoardEvent.MOVED, BoardEvent.RECOUNTED, Event.TRICK):
            return
        self.audits += 1
        counted = [self.counted(seat) for seat in range(2)]
        if board == "recruit_xiangqi":
            for (asleep, awake), (_, safe) in zip(counted, self.purses(), strict=True):
                earned = safe // self.rules["chips_per_piece"] + self.rules["general_always_awake"]
                assert awake == min(earned, asleep + awake) if event == BoardEvent.MATCHED else awake <= earned
        elif is_tied and event == BoardEvent.MOVED:
            assert sum(map(sum, counted)) == sum(map(sum, self.purses()))
        elif is_tied:
            assert counted == self.purses()


def audit(match):
    watch = match.game.watch(match, 0)
    auditor = Auditor(match, watch.table)
    watch.stand_in(watch.table.run.referee, auditor)
    assert watch.play().games == 1
    assert auditor.audits > 2


@pytest.mark.slow
@given(matches(comeback=False))
def test_the_board_is_worth_the_chips_after_every_step(match):
    audit(match)


@settings(max_examples=25)
@given(matches(comeback=True))
def test_under_comeback_no_move_changes_a_chip(match):
    audit(match)


@pytest.mark.slow
@given(st.booleans().flatmap(matches))
def test_every_game_ends_by_the_round_limit_and_is_decided_somewhere(match):
    tally = tally_of(match, 40)
    assert len(tally.histograms["lengths"]) <= 3 * 5 + 1
    assert tally.total("decided_by_board") + tally.total("decided_by_cards") + tally.total("draws") == tally.games == 40
    assert tally.total("ending.board") == 0 or not match.rules["comeback"]


@pytest.mark.parametrize("preset", [*BOARDS, "comeback"])
def test_a_game_does_not_depend_on_those_played_before_it(preset):
    match = match_of(preset, ("counter:board=search", "random"), rounds=2, rapid_siege=True, siege_simultaneous=True)
    (playable,) = DUEL.prepare([match], 0)
    assert playable.play(0, 140) == playable.play(0, 128) + playable.play(128, 12)


@pytest.mark.parametrize("preset", BOARDS)
def test_the_view_lists_exactly_the_legal_moves(preset):
    class Lister:
        def move(self, view: BoardView):
            listed, move = set(), view.move_after(PASS)
            while move != PASS:
                listed.add(move)
                move = view.move_after(move)
            points = [point_at(r, c) for r in range(view.position.rows) for c in range(view.position.columns)]
            sources = [point for point in points if view.position.is_ready(view.seat, point)][:2]
            for move in (source | target << 10 for source in sources for target in points):
                assert view.is_legal(move) == (move in listed)
            counts.append(len(listed))

    counts, watch = [], DUEL.watch(match_of(preset, rounds=1, hand_size=3, board_turns=1, **SIZES.get(preset, {})), 0)
    for seat in range(2):
        watch.stand_in(watch.table.board_players[seat], Lister())
    watch.play()
    assert any(counts)


def test_with_no_board_moves_the_cards_play_as_they_do_alone():
    players = ("counter", "cautious")
    alone, beside = (
        tally_of(match_of("ten_number", players, **more), 200)
        for more in ({}, {"board": "sixteen_xiangqi", "board_turns": 0})
    )
    assert alone.total("fingerprint") == beside.total("fingerprint")
    assert beside.total("decided_by_board") == 0


def test_a_duel_without_a_board_compiles_no_board_and_no_board_player():
    (playable,) = DUEL.prepare([match_of("ten_number", ("counter:board=search", "random"))], 0)
    units = {dispatch.interface: dispatch.units for dispatch in playable.program.dispatches}
    assert len(units[Board.__name__]) == len(units[BoardPlayer.__name__]) == 1


def test_a_game_of_one_trick_goes_to_that_tricks_winner():
    match = match_of("sixteen_xiangqi", ("threshold", "threshold"), rounds=1, hand_size=1, board_turns=0)
    assert value(match, tally_of(match, 100), "first_trick_score") == 1


def test_board_metrics_are_listed_only_with_a_board():
    names = ("decided_by.board", "first_trick_score", "board_score.0", "per_game.capture")
    assert all(match_of("recruit").metrics[name].is_shown for name in names)
    assert not any(match_of("ten_number").metrics[name].is_shown for name in names)


@pytest.mark.parametrize(
    ("preset", "rules", "words"),
    [
        ("recruit", {"chips": 172}, "set `board_size=20`"),
        ("recruit", {"chips": 301}, "the largest board holds 300"),
        ("recruit", {"board_size": 9}, "halves have 36 points"),
        ("recruit", {"board_size": 26}, "out of range"),
        ("recruit", {"economy": "sixteen"}, "needs `economy=smuggling`"),
        ("sixteen_xiangqi", {"chips": 20}, "16 pieces"),
        ("sixteen_xiangqi", {"general_always_awake": True}, "needs `board=recruit_xiangqi`"),
        ("sixteen_xiangqi", {"seats": 3}, "two players"),
        ("recruit", {"siege_simultaneous": True}, "needs `rapid_siege=true`"),
        ("ten_number", {"rapid_siege": True}, "needs a board"),
    ],
)
def test_rules_that_a_board_cannot_hold_are_refused(preset, rules, words):
    with pytest.raises(InputError, match=words):
        match_of(preset, **rules)


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ({"teams": True}, "never look"),
        ({"no_access": True}, "The board is public"),
        ({"board_turns": 0}, "no piece ever moves"),
        ({"chips_per_piece": 301}, "wakes no piece"),
        ({"board_size": 9}, "changes nothing"),
        ({"board_turns": 2, "rapid_siege": True}, "changes nothing"),
    ],
)
def test_pointless_settings_earn_a_note(rules, words):
    (note,) = match_of("recruit_xiangqi", **rules).rules.notes
    assert words in note
