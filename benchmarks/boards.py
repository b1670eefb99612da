"""The boards on one core, beside OpenSpiel's `xiangqi` under its C++ random bots.

Run it with `python benchmarks/boards.py`. The contenders are timed in turn, several times over, so that a change in
the machine's speed touches them alike; each figure is the best of its rounds.

Our xiangqi has no check and OpenSpiel's has, which is more work. So random moves are timed twice: as duels play them,
cards included, and in bare games that strike out every move into check.
"""

import ctypes
import time
from collections.abc import Callable

from cases import prepared
from peer import open_spiel

from evenhand.sim.authoring.layout import Struct
from evenhand.sim.authoring.primitives import scratch
from evenhand.sim.backends.llvm.program import Program
from evenhand.sim.backends.llvm.units import Order
from evenhand.sim.core.streams import Stream
from evenhand.sim.games.duel.boards import xiangqi
from evenhand.sim.games.duel.boards.codes import Status, target_of
from evenhand.sim.games.duel.boards.position import Position
from evenhand.sweeps.config.games import load_game

ROUNDS = 5
#: OpenSpiel calls a game drawn after this many moves.
LONGEST_GAME = 500
Timed = Callable[[int], float]


def their_xiangqi(games: int) -> Timed:
    """Moves a second."""
    play = open_spiel("xiangqi", games)
    return lambda round_number: play(round_number).decisions_per_second


def duels(preset: str, player: str, games: int, counted: str) -> Timed:
    """Of the `counted` column, a second."""
    game = load_game("duel")
    match, playable = prepared(game, game.presets[preset].rules, [player] * 2)
    deals = match.deals_for(games)

    def play(round_number: int) -> float:
        tally = playable.play(round_number * deals, deals)
        return tally.total(counted) / tally.seconds

    return play


class BareGames(Struct):
    games: int
    moves: int
    stream: Stream
    position: Position


def is_into_check(position: Position, seat: int, move: int, replies: xiangqi.Moves) -> bool:
    captured = xiangqi.make(position, move)
    xiangqi.list_moves(position, 1 - seat, replies, True)
    is_taken = False
    for number in range(replies.count):
        is_taken |= target_of(replies.moves[number]) == position.sides[seat].general
    xiangqi.unmake(position, move, captured)
    return is_taken


def play_bare_games(run: BareGames) -> None:
    """Draws again after a move into check, which leaves every legal move the same chance."""
    found, replies = scratch(xiangqi.Moves), scratch(xiangqi.Moves)
    for _ in range(run.games):
        xiangqi.lay_out(run.position, Status.ACTIVE)
        for turn in range(LONGEST_GAME):
            xiangqi.list_moves(run.position, turn % 2, found, False)
            while found.count:
                number = run.stream.below(found.count)
                if not is_into_check(run.position, turn % 2, found.moves[number], replies):
                    xiangqi.make(run.position, found.moves[number])
                    run.moves += 1
                    break
                found.count -= 1
                found.moves[number] = found.moves[found.count]
            if not found.count:
                break


def bare_games(games: int) -> Timed:
    entry = Program(Order(BareGames, (play_bare_games,)).unit(), (), ()).entry("play_bare_games")
    run = BareGames()

    def play(round_number: int) -> float:
        run.games, run.moves = games, 0
        started = time.thread_time()
        entry(ctypes.addressof(ctypes.c_char.from_buffer(run._memory)))
        return run.moves / (time.thread_time() - started)

    return play


def measure() -> dict[str, float]:
    contenders = {
        "open_spiel_moves_per_second": their_xiangqi(40),
        "xiangqi_moves_per_second": duels("sixteen_xiangqi", "random", 20_000, "board_move"),
        "checked_moves_per_second": bare_games(2_000),
        "recruit_games_per_second": duels("recruit", "counter:board=greedy", 1_500, "games"),
    }
    rounds = [{name: play(number) for name, play in contenders.items()} for number in range(ROUNDS)]
    figures = {name: max(speeds[name] for speeds in rounds) for name in contenders}
    figures["xiangqi_ratio"] = figures["xiangqi_moves_per_second"] / figures["open_spiel_moves_per_second"]
    figures["checked_ratio"] = figures["checked_moves_per_second"] / figures["open_spiel_moves_per_second"]
    return figures


def main() -> None:
    figures = measure()
    print(f"OpenSpiel's xiangqi      {figures['open_spiel_moves_per_second']:>12,.0f} random moves/s")
    for name, how in (("xiangqi", "in duels, cards included"), ("checked", "bare, never into check")):
        rate, ratio = figures[f"{name}_moves_per_second"], figures[f"{name}_ratio"]
        print(f"{how:<24} {rate:>12,.0f} random moves/s, {ratio:.0f} times as many")
    print(f"recruit, greedy players  {figures['recruit_games_per_second']:>12,.0f} games/s")


if __name__ == "__main__":
    main()
