"""The duel on one core, beside a hand-written C loop and OpenSpiel's `goofspiel` under its C++ random bots.

Run it with `python benchmarks/duel.py`. All are timed in turn, several times over, so that a change in the machine's
speed touches them alike; each figure is the best of its rounds.
"""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import psutil
from cases import FIRST, SECOND, YARDSTICK, prepared

from evenhand.sweeps.config.games import load_game

HERE = Path(__file__).parent
EXAMPLES = HERE.parent / "examples"
ROUNDS = 5
#: Every optional rule that can be on at once in one mode.
EVERYTHING = {
    "mode": "blind_ten_number",
    "economy": "smuggling",
    "monster_rank": 7,
    "reversal_rank": 8,
} | dict.fromkeys(
    (
        *("forced_light", "one_blind_card", "hidden_surrender", "opponents_gift", "last_adjustment", "bright_flip"),
        *("late_mercy", "alternate_placing", "free_trade", "deck_peek", "imposed_order", "fate_swap", "fortune_swap"),
        *("see_through", "look_back", "one_beats_ten", "self_destruct", "hurry", "no_access"),
    ),
    True,
)


class Speed(NamedTuple):
    games: float
    cards: float


def c_loop(folder: Path) -> Callable[[], Speed]:
    program = folder / "ten_number"
    subprocess.run(
        [os.environ.get("CC", "cc"), "-O3", "-march=native", HERE / "ten_number.c", "-o", program], check=True
    )

    def play() -> Speed:
        figures = json.loads(subprocess.run([program], check=True, capture_output=True).stdout)
        return Speed(figures["games_per_second"], 2 * figures["length"] * figures["games_per_second"])

    return play


def goofspiel(games: int = 20_000, cards: int = 10) -> Callable[[], Speed]:
    """Times only the C++ call that plays a game. Each player plays all ten cards, the forced last one included."""
    import pyspiel

    game = pyspiel.load_game(f"goofspiel(num_cards={cards})")
    bots = [pyspiel.make_uniform_random_bot(player, player + 1) for player in range(2)]

    def play() -> Speed:
        states = [game.new_initial_state() for _ in range(games)]
        started = time.thread_time()
        for seed, state in enumerate(states):
            pyspiel.evaluate_bots(state, bots, seed)
        seconds = time.thread_time() - started
        return Speed(games / seconds, 2 * cards * games / seconds)

    return play


def duel(
    rules: Mapping[str, object],
    players: Sequence[str],
    games: int,
    house: Sequence[str] = (),
    *,
    has_details: bool = True,
) -> Callable[[], Speed]:
    """The build and the call that `evenhand play` uses for a long run; without details, those of a search."""
    match, playable = prepared(load_game("duel", house), rules, players, has_details=has_details)

    def play() -> Speed:
        tally = playable.play(0, match.deals_for(games))
        return Speed(tally.games / tally.seconds, match.rules.seats * tally.total("length") / tally.seconds)

    return play


def memory_after(games: int) -> float:
    """This process's resident megabytes, once it has played so many games."""
    duel(YARDSTICK, (FIRST, SECOND), games)()
    return psutil.Process().memory_info().rss / 1e6


def main() -> None:
    own = f"{EXAMPLES / 'strategies.py'}:steady:double_from=8"
    mouse = [str(EXAMPLES / "mouse_beats_elephant.py")]
    with tempfile.TemporaryDirectory() as folder:
        contenders = {
            "C loop": c_loop(Path(folder)),
            "goofspiel": goofspiel(),
            "yardstick": duel(YARDSTICK, (FIRST, SECOND), 600_000),
            "its outcomes alone": duel(YARDSTICK, (FIRST, SECOND), 600_000, has_details=False),
            "counter in one seat": duel(YARDSTICK, ("counter", SECOND), 200_000),
            "counter in both": duel(YARDSTICK, ("counter", "counter"), 80_000),
            "veteran in both": duel(YARDSTICK, ("veteran", "veteran"), 15_000),
            "a user's strategy": duel(YARDSTICK, (own, SECOND), 400_000),
            "one_beats_ten": duel(YARDSTICK | {"one_beats_ten": True}, (FIRST, SECOND), 400_000),
            "as a house rule": duel(YARDSTICK, (FIRST, SECOND), 400_000, mouse),
        }
        for mode in load_game("duel").parameters["mode"].choices:
            contenders[mode] = duel({"mode": mode}, (FIRST, SECOND), 200_000)
        contenders["smuggling"] = duel({"mode": "ten_number", "economy": "smuggling"}, (FIRST, SECOND), 100_000)
        contenders["everything on"] = duel(EVERYTHING, (FIRST, SECOND), 50_000)
        contenders["everything, random"] = duel(EVERYTHING, ("random", "random"), 50_000)
        rounds = [{name: play() for name, play in contenders.items()} for _ in range(ROUNDS)]
    best = {name: max(speeds[name] for speeds in rounds) for name in contenders}
    print(f"{'':<22}{'games/s':>12}{'cards/s':>14}{'of C':>8}{'of yardstick':>14}")
    for name, speed in best.items():
        of_c, of_yardstick = speed.games / best["C loop"].games, speed.games / best["yardstick"].games
        print(f"{name:<22}{speed.games:>12,.0f}{speed.cards:>14,.0f}{of_c:>8.3f}{of_yardstick:>14.2f}")
    print(f"the yardstick plays {best['yardstick'].cards / best['goofspiel'].cards:.0f} times goofspiel's cards")
    print(f"the house rule runs at {best['as a house rule'].games / best['one_beats_ten'].games:.2f} of the built-in")
    print(
        f"memory: {memory_after(100_000):.0f} MB after 100,000 games, {memory_after(3_000_000):.0f} MB after 3,000,000"
    )


if __name__ == "__main__":
    main()
