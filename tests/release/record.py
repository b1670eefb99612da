"""Makes the fixtures that hold every later version to release 0.1.0 (commit f645792).

With that release installed, on Python 3.11, from the repository's root:

    python -m tests.release.record [stored] [play] [surface]

`stored/` is a designer's folder. Its studies, gate file, Python files and `games/*-script.toml` are inputs, and the
release wrote the rest. `recorded/` holds what the release answered. Never record with a later version: a test here
that fails means that a user's program or files would break.
"""

import contextlib
import json
import os
import shutil
import signal
import sqlite3
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path
from unittest import mock

import evenhand

from . import surface
from .harness import FINISHED, RECORDED, STORED, course_of, output, read_json, run

#: A wrong answer is asked again, so typing these round and round plays a whole game.
DUEL_KEYS = "".join(f"auto\n#{n % 5 + 1}\n{'yn'[n % 3 > 0]}\n{n % 10 + 1}\n" for n in range(1000))
MARSHAL_KEYS = "".join(f"{rank}{suit}\n1\n" for rank in [*range(2, 11), *"JQKA"] for suit in "hsdc") * 100
SAVED = {
    "duel": ("duel --set rounds=2 --house-rule rebate.py --player human --player counter", DUEL_KEYS),
    "smuggling": ("duel --rules ten_number_smuggling --set rounds=2 --player smuggler --player human", DUEL_KEYS),
    "board": ("duel --rules sixteen_xiangqi --set rounds=1 --player human --player threshold", DUEL_KEYS),
    "marshal": ("marshal --rules two_seats --player human --player builder", MARSHAL_KEYS),
    "unfinished": ("duel --player human --player counter", "#1\ny\n\n"),
}
DUEL_PLAYERS = ["counter", "cautious", "aggressive", "bluffer", "smuggler", "alarmist", "threshold", "random"]
MARSHAL_PLAYERS = ["builder", "eager", "concealed", "hunter", "defender", "fire_attacker", "random"]
SHOWING = "opponents_gift free_trade deck_peek hidden_surrender alternate_placing last_adjustment bright_flip fate_swap"
SMUGGLING = "forced_light one_blind_card rigged_deal one_beats_ten self_destruct hurry no_access"
DOCUMENTED = {
    *("has", "size", "nth", "after", "pieces", "sides", "is_ready", "value", "active_value", "general", "prisoners"),
    *("waiting", "count", "count_rank", "jokers", "kind", "cards", "rank", "is_legion", "is_kong", "onto"),
}


def match(game, preset, *players, games=200, **more):
    return {"game": game, "extends": preset, "players": list(players), "games": games, "seed": 3, **more}


def matches():
    """`random` is in every preset, since its play also pins the legal answers and their order."""
    for number, preset in enumerate(evenhand.rules("duel").presets["name"]):
        yield match("duel", preset, DUEL_PLAYERS[number % len(DUEL_PLAYERS)], "random", games=40)
    for number, player in enumerate(MARSHAL_PLAYERS):
        yield match("marshal", evenhand.rules("marshal").presets["name"][number % 4], player, "random", games=40)
    for player in ("random", "greedy", "search"):
        for preset in ("recruit", "recruit_xiangqi", "sixteen_xiangqi"):
            yield match("duel", preset, f"threshold:board={player}", "random", games=10, rules={"rounds": 2})
    showing = dict.fromkeys([*SHOWING.split(), "fortune_swap", "late_mercy"], True)
    yield match("duel", "blind_ten_number", "counter", "random", rules=showing)
    yield match("duel", "basic_smuggling", "alarmist", "random", rules=dict.fromkeys(SMUGGLING.split(), True))
    yield match("duel", "monsters", "counter:greed=80,bluff=0,without=flip+look_back", "threshold", minutes_each=0.5)
    for rule in ("carry_over.py", "mouse_beats_elephant.py", "rebate.py"):
        yield match("duel", "ten_number", "counter", "strategies.py:steady:give_up_below=4", house_rules=[rule])
    yield match("marshal", "standard", "builder", "eager", house_rules=["keep_a_pair.py"], rules={"lowest_pair": 10})
    for preset in ("basic", "blind_ten_number", "ten_number_smuggling"):
        own = {"house_rules": ["duel_reader.py"], "rules": {"truce": True}}
        yield match("duel", preset, "duel_reader.py:reader", "duel_reader.py:stubborn", **own)
    for preset in ("recruit_xiangqi", "sixteen_xiangqi"):
        yield match("duel", preset, "threshold:board=board_reader.py:reader", "threshold", games=20)
    players = ["marshal_reader.py:reader", "marshal_reader.py:never_claims"]
    yield match("marshal", "standard", *players, house_rules=["marshal_reader.py"])


def record_stored():
    with contextlib.chdir(STORED):
        shutil.rmtree("runs", ignore_errors=True)
        for name, command in FINISHED.items():
            output(f"{command} {name}.toml --out runs/{name} --workers 1")
        interrupt("sweep interrupted.toml --out runs/interrupted --workers 1", writes=3)
        for path in [*Path("runs").glob("*/*.html"), *Path("runs").glob("*/.lock")]:
            path.unlink()
        # These are the two largest files, and the other folders pin the format.
        for name in ("audit", "exploit"):
            Path(f"runs/{name}/games.db").unlink()
        Path("gate/balance.baseline.toml").unlink(missing_ok=True)
        output("check gate/balance.toml --update --workers 1")
        for name, (flags, typed) in SAVED.items():
            Path(f"games/{name}.toml").unlink(missing_ok=True)
            output(f"play {flags} --seed 7 --save games/{name}.toml", typed)
        games = sorted(Path("games").glob("*.toml"))
        write("saved_games", {path.name: course_of(evenhand.replay(script=path).to_dict()) for path in games})


def interrupt(line, writes):
    """Sends Ctrl-C's signal after so many writes of games, so that the sweep stops at one place on any machine."""
    connect, left = sqlite3.connect, [writes]

    class Counting(sqlite3.Connection):
        def executemany(self, *arguments):
            cursor = super().executemany(*arguments)
            left[0] -= 1
            if left[0] == 0:
                signal.raise_signal(signal.SIGINT)
            return cursor

    with mock.patch("sqlite3.connect", lambda *args, **more: connect(*args, **more, factory=Counting)):
        assert run(line).code == 3
    assert read_json("runs/interrupted/summary.json")["provisional"]
    assert Path("runs/interrupted/optuna.log").exists()


def record_play():
    entries = {}
    with contextlib.chdir(STORED):
        for arguments in matches():
            own = [*arguments.get("house_rules", []), *list(arguments.get("rules", {}))[:1]]
            name = " ".join([arguments["extends"], *arguments["players"], *own])
            assert name not in entries, name
            entries[name] = {"arguments": arguments, **surface.play_of(arguments)}
    write("play", entries)


def record_surface():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(shutil.copytree(STORED, Path(folder, "project"))):
        write("results", {name: surface.result_of(call()) for name, call in surface.CALLS.items()})
    write("exports", {name: surface.described(getattr(evenhand, name)) for name in evenhand.__all__})
    write("handed", promised(surface.handed_to_plug_ins()))
    write("games", {game: surface.settings_of(game) for game in ("duel", "marshal")})
    write("flags", {command: surface.flags_of(command) for command in surface.COMMANDS})


def promised(handed):
    """Views and tables whole. The things inside them also serve the engine, so only their documented members."""
    parameters = {key for game in ("duel", "marshal") for key in evenhand.rules(game).parameters["key"]}
    kept = {}
    for path, members in handed.items():
        wanted = parameters if path.endswith(".rules") else DOCUMENTED
        if path.endswith((" view", " table", " deal")):
            wanted = members
        elif "deal." in path:
            wanted = {"cards", "size", "add", "pop", "remove"}
        kept[path] = {name: member for name, member in members.items() if name in wanted}
    del kept["BoardPlayer view.position.moved"]
    return kept


def write(name, entries):
    """One entry a line."""
    lines = [f"{json.dumps(key)}: {json.dumps(entry, ensure_ascii=False)}" for key, entry in entries.items()]
    (RECORDED / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


if __name__ == "__main__":
    if version("evenhand") != "0.1.0":
        sys.exit("Install release 0.1.0 first: these fixtures are a record of it.")
    os.environ.pop("RAY_ADDRESS", None)
    steps = {"stored": record_stored, "play": record_play, "surface": record_surface}
    for step in sys.argv[1:] or steps:
        steps[step]()
