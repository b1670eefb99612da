"""Real results of the toy game, played once for all the report tests."""

import pytest

import evenhand
from evenhand.sweeps.config import games

STUDY = {
    "title": "Is the head start fair?",
    "title_zh": "先手加成公平吗？",
    "game": "toy",
    "games": 4000,
    "minutes_each": 2,
    "rules": {"head_start": 20, "turns": 3, "pushing": True},
    "players": {"ann": "pusher", "bob": "steady", "cy": "steady:edge=4"},
    "tune": {"head_start": [0, 10, 20], "push_gain": [0, 5, 10, 20], "paint": [0, 1]},
    "targets": [
        {"metric": "seat_advantage", "players": ["ann", "ann"], "value": 0, "tolerance": 0.04},
        {"metric": "score", "players": ["ann", "bob"], "value": 0.66, "tolerance": 0.04},
    ],
}


@pytest.fixture(scope="package")
def play_toy(tmp_path_factory):
    """Runs a command on the study above, with some keys replaced, and returns the result folder."""

    def play(command, keys=(), **options):
        folder = tmp_path_factory.mktemp(command) / command
        with pytest.MonkeyPatch.context() as patch:
            patch.setitem(games.GAME_MODULES, "toy", "toy_game")
            getattr(evenhand, command)(STUDY | dict(keys), out=folder, workers=1, **options)
        return folder

    return play


@pytest.fixture(scope="package")
def toy_folders(play_toy):
    adapting = {"adapt": {"players": ["bob"], "knobs": ["push_percent"], "trials": 4}, "tune": {"push_gain": [0, 10]}}
    return {
        "sweep": play_toy("sweep"),
        "adapting": play_toy("sweep", adapting | {"targets": STUDY["targets"][1:]}),
        "exploit": play_toy("exploit", variants=["push_gain=0"], rounds=1, trials=8),
        "audit": play_toy("compare", variants=["head_start=0"], audit=True),
    }
