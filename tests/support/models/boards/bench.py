"""Sets the boards' kernel beside their model, and makes random legal rules for them."""

import random
from functools import cache
from itertools import combinations

from evenhand.sim.core.decisions import PASS
from evenhand.sim.games.duel.boards.codes import KINDS, make_move, point_at
from evenhand.sim.games.duel.boards.position import Points, Position
from evenhand.sim.games.duel.boards.view import BoardView

from ..duel import variants
from ..duel.bench import GAME, DuelBench, match_of
from ..script import Deputy, members, plain, snapshot
from .game import BOARD_PLAYERS, BOARDS, BoardDuel, SeenOnBoard

_KEYS = list(GAME.parameters)[list(GAME.parameters).index("board") + 1 :]
OPTIONAL_RULES = [key for key in _KEYS if GAME.parameters[key].on is not None]
NUMBERS = {
    "board_size": (3, 4, 4, 5, 6, 7),
    "board_turns": (0, 1, 2, 3, 3, 8),
    "chips_per_piece": (1, 1, 2, 3, 10),
    "siege_moves": (1, 2, 4, 10),
    "setback_payment": (0, 1, 5),
    "setback_return": (0, 2, 10),
    "last_card_cap": (0, 1, 3, 20),
    "endless_darkness": ("alternate", "solo"),
    **dict.fromkeys(("free_surrenders", "surrender_bans"), (0, 1, 1, 2)),
    "sovereign_cards": (1, 2, 2, 7),
    **dict.fromkeys([key for key in _KEYS if key.endswith("_lead")], (1, 1, 1, 2)),
}


def variant(seed):
    chance, board = random.Random(f"board {seed}"), list(BOARDS)[seed % 3]
    given = {"board": board, "mode": chance.choice(variants.MODES), "economy": "sixteen"}
    if board != "sixteen_xiangqi":
        end_rule = chance.choice(["standard"] * 5 + ["sudden_death", "slow_death", "framing"])
        given |= {"economy": "smuggling", "end_rule": end_rule, "chips": chance.choice((3, 5, 8, 12, 20))}
    cards = list(variants.optional_rules(GAME))
    keys = chance.sample(cards, chance.choice((0, 4, 12, len(cards))))
    for key in keys + [key for key in OPTIONAL_RULES if chance.random() < (0.4 if "siege" in key else 0.7)]:
        given = variants.with_rules(GAME, given, 2, [key]) or given
    return with_numbers(given, chance)


def with_numbers(given, chance):
    numbers = {key: values for key, values in variants.NUMBERS.items() if key != "chips"}
    numbers |= {"hand_size": (1, 2, 3, 4), "rounds": (2, 4, 6), **NUMBERS}
    return variants.with_numbers(
        GAME, given | ({"board_size": 7} if given["board"] == "recruit" else {}), 2, chance, numbers
    )


def pairs_in(given):
    on = [key for key, value in given.items() if GAME.parameters[key].on is not None and value]
    return {frozenset(pair) for pair in combinations([*on, given["board"]], 2)}


def all_pairs():
    """Each board, and each of the boards' optional rules, with every other optional rule."""
    rules = [*OPTIONAL_RULES, *variants.optional_rules(GAME)]
    return [frozenset((one, other)) for one in (*BOARDS, *OPTIONAL_RULES) for other in rules if one != other]


def playing(pair):
    """Some rules that have the pair on, or None if there are none."""
    for board in [name for name in BOARDS if name in pair] or BOARDS:
        for mode in variants.MODES:
            given = {"board": board, "mode": mode, "comeback": True, "teams": True, "rapid_siege": True}
            given |= {} if board == "sixteen_xiangqi" else {"economy": "smuggling", "chips": 8}
            if given := variants.with_rules(GAME, given, 2, sorted(pair - {board})):
                return given
    return None


@cache
def covering_variants():
    """Random rules, and then as many more as it takes for every pair that can be played to meet."""
    found, chance = [variant(seed) for seed in range(100)], random.Random("pairs")
    met = set().union(*map(pairs_in, found))
    for pair in all_pairs():
        if pair not in met and (given := playing(pair)):
            for key in OPTIONAL_RULES:
                given = variants.with_rules(GAME, given, 2, [key]) or given
            found.append(with_numbers(given, chance))
            met |= pairs_in(found[-1])
    return found


def board_match(given, seed):
    return match_of(given, seed=seed, players=("random:board=greedy", "threshold:board=random"))


@cache
def random_match(seed):
    return board_match(variant(seed), seed)


def readable(value):
    """Like `plain`, but a position and a set of points take the model's form."""
    if isinstance(value, Points):
        return [
            point_at(row, column) for row, bits in enumerate(value.rows) for column in range(25) if bits >> column & 1
        ]
    if not isinstance(value, Position):
        return plain(value)
    points = [point_at(row, column) for row in range(value.rows) for column in range(value.columns)]
    row, sides = value.pieces, list(value.sides)
    pieces = {point: piece for point in points if (piece := row[point])}
    ready = [[point for point in pieces if value.is_ready(seat, point)] for seat in (0, 1)]
    off_board = [side.prisoners for side in sides] + [side.waiting for side in sides]
    off_board = [[kind for kind in range(KINDS) for _ in range(counts[kind])] for counts in off_board]
    return pieces, ready, [side.value for side in sides], off_board


def whole_moves(view):
    moves = [PASS]
    while (move := view.move_after(moves[-1])) != PASS:
        moves.append(move)
    return sorted(moves[1:])


class BoardBench(DuelBench):
    def model(self, match, script):
        return BoardDuel(match.rules, script).play()

    def stand_in(self, watch, rules, answer):
        super().stand_in(watch, rules, answer)
        for seat, viewer in enumerate(BOARD_PLAYERS):
            watch.stand_in(watch.table.board_players[seat], Deputy(viewer, answer))

    def name_of(self, match, viewer):
        player = self.player_of(match, viewer)
        return dict(player.parts)["board"].name if viewer in BOARD_PLAYERS else player.name

    def reader(self, match, *, whole=False):
        cards = super().reader(match, whole=whole)
        names = {name: args for name, args in members(BoardView).items() if whole or name in members(SeenOnBoard)}
        size = match.rules["board_size"]
        rows, columns = (size, size) if match.rules["board"] == "recruit" else (10, 9)
        points = [point_at(row, column) for row in range(rows) for column in range(columns)]

        def look(view):
            if not isinstance(view, BoardView | SeenOnBoard):
                return cards(view)
            # `is_legal` is tried on every target of one piece, whole and in parts.
            _, ready, *_ = readable(view.position)
            source = ready[view.seat][view.safe % len(ready[view.seat])] if ready[view.seat] else 0
            moves = [] if whole else [make_move(source, target, part) for target in points for part in range(3)]
            domains = {"seat": (0, 1), "slot": range(match.rules["hand_size"]), "move": moves}
            listed = whole_moves(view) if isinstance(view, BoardView) else view.whole_moves()
            return snapshot(view, names, domains, plain if whole else readable) | {"whole_moves": listed}

        return look


BENCH = BoardBench()
