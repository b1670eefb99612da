"""Two games written as a user would write them, on one core, beside OpenSpiel's C++ games under its C++ random bots.

Run it with `python benchmarks/own_games.py`. Each pair is timed in turn, several times over, so that a change in the
machine's speed touches both alike; each figure is the best of its rounds.
"""

from collections.abc import Callable
from pathlib import Path

from cases import prepared
from peer import ROUNDS, Speed, open_spiel

from evenhand.sweeps.config.games import load_game

EXAMPLES = Path(__file__).parents[1] / "examples" / "games"
#: Our file and OpenSpiel's name, and the games of one round for each.
PAIRS = (("leduc.py", 3_000_000, "leduc_poker", 50_000), ("hearts.py", 150_000, "hearts", 4_000))


def ours(file: str, games: int) -> Callable[[int], Speed]:
    """Random play, with every metric tallied."""
    match, playable = prepared(load_game(EXAMPLES / file), {}, ["random"] * 2)
    deals = match.deals_for(games)

    def play(round_number: int) -> Speed:
        tally = playable.play(round_number * deals, deals)
        decisions = sum(tally.total(f"offered.{name}") for name in match.players[0].decisions)
        return Speed(tally.games / tally.seconds, decisions / tally.seconds)

    return play


def main() -> None:
    for file, games, name, their_games in PAIRS:
        contenders = ours(file, games), open_spiel(name, their_games)
        rounds = [[play(number).games_per_second for play in contenders] for number in range(ROUNDS)]
        own, theirs = (max(speeds) for speeds in zip(*rounds, strict=True))
        print(f"{file:<10} {own:>12,.0f} games/s   {name:<12} {theirs:>9,.0f} games/s   {own / theirs:.0f} times")


if __name__ == "__main__":
    main()
