"""Stored games are reused exactly when they would be played the same again."""

import importlib
import json
import shutil
import sqlite3
import sys
from contextlib import closing

import pytest
from places import ROOT, SUPPORT
from toy_game import GAME, Steady, ToyStrategy

from evenhand import InputError
from evenhand.sim.backends.digest import behaviour_digest, file_digest
from evenhand.sim.core import streams
from evenhand.sim.core.game import Player
from evenhand.sweeps.config.study_file import load_study
from evenhand.sweeps.config.user_files import load_module
from evenhand.sweeps.execution import store
from evenhand.sweeps.execution.runner import Request, Runner
from evenhand.sweeps.results.claiming import IDENTITY, IDENTITY_VERSION, claim
from evenhand.sweeps.results.identity import identity_of, match_identity

SOURCE = '''"""A strategy."""
import functools
import numpy as np
import toy_game
from evenhand import Row, row
from evenhand.sim.authoring.layout import Codes

EDGE = 3
STEPS = np.array([1, 2])
PLAIN = {"a": [5]}
UNUSED = 1

class Mood(Codes):
    BOLD = 2

@functools.cache
def doubled(number, by=2):
    """Twice as much."""
    return number * by + 0

class mine(toy_game.Steady):
    """Plays well."""
    edge = 4
    seen: Row[int] = row(6)

    def skill(self, view):
        # The usual.
        return doubled(EDGE) + STEPS[1] + Mood.BOLD + PLAIN["a"][0] + self.spare

    @property
    def spare(self):
        return (lambda: 7)()
'''


def digest(folder, source):
    folder.mkdir(exist_ok=True)
    (folder / "mine.py").write_bytes(source.encode())
    return behaviour_digest(load_module(folder / "mine.py").mine)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("# The usual.", "# Something\n\n        # else."),
        ("Twice as much.", "Double."),
        ('    """Twice as much."""\n', ""),
        ("Plays well.", "Plays badly."),
        ("\n", "\r\n"),
        ("number * by", "(number*by)"),
    ],
)
def test_wording_and_layout_are_no_change(tmp_path, old, new):
    edited = SOURCE.replace(old, new)
    assert edited != SOURCE
    assert digest(tmp_path / "here", SOURCE) == digest(tmp_path / "there", edited)
    assert file_digest(SOURCE.encode()) == file_digest(edited.encode())


def test_what_the_class_cannot_reach_is_no_change(tmp_path):
    assert digest(tmp_path, SOURCE) == digest(tmp_path, SOURCE.replace("UNUSED = 1", "UNUSED = 2"))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("EDGE = 3", "EDGE = 4"),
        ("[1, 2]", "[1, 3]"),
        ("[5]", "[6]"),
        ("BOLD = 2", "BOLD = 1"),
        ("by=2", "by=3"),
        ("* by", "+ by"),
        ("by + 0", "by + False"),
        ("edge = 4", "edge = 5"),
        ("row(6)", "row(6, small=True)"),
        ("lambda: 7", "lambda: 8"),
        ("toy_game.Steady", "toy_game.Pusher"),
    ],
)
def test_anything_that_could_change_a_game_is_a_change(tmp_path, old, new):
    assert digest(tmp_path, SOURCE) != digest(tmp_path, SOURCE.replace(old, new))
    assert file_digest(SOURCE.encode()) != file_digest(SOURCE.replace(old, new).encode())


def test_a_digest_is_the_same_in_every_python(tmp_path):
    source = "import evenhand\nLOW = (2, 3.5)\nclass mine(evenhand.DuelStrategy):\n    n = 1\n"
    source += "    def surrender(self, view):\n        return view.card in [low for low in LOW if f'{low}']\n"
    assert digest(tmp_path, source) == "676da4ed35c44ee660046d7d"


def test_code_counts_as_it_was_loaded_and_not_as_its_file_now_reads(tmp_path):
    (tmp_path / "mine.py").write_text(SOURCE)
    loaded = load_module(tmp_path / "mine.py").mine
    assert digest(tmp_path, SOURCE.replace("* by", "+ by")) != behaviour_digest(loaded)


def test_a_users_engine_counts_by_what_it_says(tmp_path):
    def identity(old, new):
        (tmp_path / "coins.py").write_text((SUPPORT / "coin_game.py").read_text("utf-8").replace(old, new), "utf-8")
        game = load_module(tmp_path / "coins.py").GAME
        return match_identity(game.match({}, [Player("silent", game.interface)] * 2))

    assert identity("Only whether it is odd.", "Its parity.") == identity("", "") != identity("below(10)", "below(9)")


def stored(folder, deals=300):
    """The tally, and how many games were played for it."""
    match = GAME.interpreted().match({}, [Player("steady", Steady), Player("random", ToyStrategy)])
    with Runner(workers=1) as runner, store.Store(runner, folder) as games:
        return games.play([Request(match, deals)])[0], games.games_played


@pytest.fixture
def edit_evenhand(monkeypatch):
    return lambda: monkeypatch.setattr(store, "source_digest", lambda *packages: "edited")


def test_an_edit_to_evenhand_that_changes_no_game_keeps_the_games(tmp_path, edit_evenhand):
    first, _ = stored(tmp_path)
    edit_evenhand()
    assert stored(tmp_path) == (first, 0)


@pytest.mark.parametrize(("seconds", "changed"), [(3.0, {277}), (0.0, set(range(300)))])
def test_an_edit_that_changes_games_never_reuses_them(tmp_path, monkeypatch, edit_evenhand, seconds, changed):
    first, _ = stored(tmp_path)
    edit_evenhand()
    with monkeypatch.context() as patch:
        patch.setattr(store, "_THOROUGH_SECONDS", seconds)
        patch.setattr(
            importlib.import_module("evenhand.sim.core.batch"),
            "key_of_deal",
            lambda seed, deal: streams.key_of_deal(seed + (deal in changed), deal),
        )
        with pytest.raises(InputError, match=r"differs in Evenhand's own games.*--out"):
            stored(tmp_path)
    assert stored(tmp_path) == (first, 0)


def test_a_store_of_a_later_format_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / store.STORE)) as db:
        db.execute(f"PRAGMA user_version = {store.STORE_VERSION + 1}")
    with pytest.raises(InputError, match="newer Evenhand"):
        stored(tmp_path)


@pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="format 1 names code by the bytecode of Python 3.11")
def test_a_folder_in_format_1_is_migrated_only_for_the_same_code(tmp_path):
    project = shutil.copytree(ROOT / "tests" / "release" / "stored", tmp_path / "project")
    folder, strategies = project / "runs" / "tuned", project / "strategies.py"
    source = strategies.read_text("utf-8")

    def claimed(text):
        strategies.write_text(text, "utf-8")
        with claim(folder, identity_of(load_study(project / "tuned.toml"), "sweep")):
            return json.loads((folder / IDENTITY).read_bytes())["format_version"]

    with pytest.raises(InputError, match=r"differs in the players or their files\."):
        claimed(source.replace("return ", "return not "))
    assert claimed(source) == IDENTITY_VERSION
    assert claimed(source.replace("view):\n", 'view):\n        """Now with a docstring."""\n')) == IDENTITY_VERSION
