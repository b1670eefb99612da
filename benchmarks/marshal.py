"""`marshal` on one core, beside OpenSpiel's `gin_rummy` under its C++ random bots.

Run it with `python benchmarks/marshal.py`. The three are timed in turn, several times over, so that a change in the
machine's speed touches them alike; each figure is the best of its rounds.
"""

from collections.abc import Callable

from cases import prepared
from peer import ROUNDS, Speed, open_spiel

from evenhand.sweeps.config.games import load_game

SEATS = 4


def marshal(strategy: str, games: int) -> Callable[[int], Speed]:
    """Default rules. Only a question with two or more legal answers counts as a decision."""
    match, playable = prepared(load_game("marshal"), {}, [strategy] * SEATS)
    deals = match.deals_for(games)

    def play(round_number: int) -> Speed:
        tally = playable.play(round_number * deals, deals)
        return Speed(tally.games / tally.seconds, tally.total("decision") / tally.seconds)

    return play


def measure() -> dict[str, float]:
    contenders = {
        "gin_rummy": open_spiel("gin_rummy", 300),
        "random": marshal("random", 60_000),
        "builder": marshal("builder", 12_000),
    }
    rounds = [{name: play(number) for name, play in contenders.items()} for number in range(ROUNDS)]
    figures = {}
    for name in contenders:
        figures[f"{name}_games_per_second"] = max(speeds[name].games_per_second for speeds in rounds)
        figures[f"{name}_decisions_per_second"] = max(speeds[name].decisions_per_second for speeds in rounds)
    figures["decisions_ratio"] = figures["random_decisions_per_second"] / figures["gin_rummy_decisions_per_second"]
    figures["games_ratio"] = figures["builder_games_per_second"] / figures["gin_rummy_games_per_second"]
    return figures


def main() -> None:
    figures = measure()
    for name in ("gin_rummy", "random", "builder"):
        games, decisions = figures[f"{name}_games_per_second"], figures[f"{name}_decisions_per_second"]
        print(f"{name:<10} {games:>10,.0f} games/s {decisions:>12,.0f} decisions/s")
    print(f"random makes {figures['decisions_ratio']:.0f} times gin_rummy's decisions")
    print(f"four builders finish {figures['games_ratio']:.0f} times its games")


if __name__ == "__main__":
    main()
