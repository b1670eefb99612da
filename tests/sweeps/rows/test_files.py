"""Rows do not depend on how they were played, and their files are whole or absent."""

import json
import os
import threading

import polars as pl
import pytest

import evenhand
from evenhand import cli
from evenhand.sim.core.errors import EvenhandError, InputError
from evenhand.sweeps.execution import in_order
from evenhand.sweeps.execution.runner import Runner
from evenhand.sweeps.rows import listing
from evenhand.sweeps.rows.files import table_files

MATCH = {"rules": {"pushing": True, "turns": 3, "sides": 6}, "players": ["steady:push_percent=30", "random"]}
WORDS = ["play", "toy", "--player", "steady", "--player", "random"]
pytestmark = pytest.mark.usefixtures("toy")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_files_and_frames_are_the_same_for_any_workers_and_chunks(monkeypatch):
    plain = evenhand.play("toy", **MATCH, games=9001, workers=1)
    assert len(plain.rows) == 9002 and len(plain.decisions) == 9002 * 12
    assert plain.rows["deal"].equals(plain.rows["index"] // 2)
    monkeypatch.setattr(in_order, "_BYTES", 500_000)
    for workers, ending, read in ((1, "CSV", pl.read_csv), (4, "parquet", pl.read_parquet)):
        played = evenhand.play("toy", **MATCH, games=9001, workers=workers, rows=f"g.{ending}", decisions=f"d.{ending}")
        assert played._tally == plain._tally
        assert read(f"g.{ending}", schema=plain.rows.schema).equals(plain.rows)
        assert read(f"d.{ending}", schema=plain.decisions.schema).equals(plain.decisions)
    assert sorted(os.listdir()) == ["d.CSV", "d.parquet", "g.CSV", "g.parquet"]


def test_a_specialised_build_gives_the_same_rows(toy, monkeypatch):
    usual = evenhand.play("toy", **MATCH, games=3000)
    rows = usual.rows
    monkeypatch.setattr("evenhand.sim.backends.llvm.linker._SURELY_ENOUGH_GAMES", 1)
    monkeypatch.setattr(toy._linker, "_specialised", [])
    assert evenhand.play("toy", **MATCH, games=3000, rows="g.parquet")._tally == usual._tally
    assert toy._linker._specialised and pl.read_parquet("g.parquet").equals(rows)


def test_a_precision_lists_every_game_that_it_played():
    played = evenhand.play("toy", **MATCH, precision=0.01, rows="g.parquet")
    assert played._tally == evenhand.play("toy", **MATCH, precision=0.01)._tally
    assert played.games > 1024 and pl.read_parquet("g.parquet").equals(played.rows)


def test_few_chunks_are_held_at_once(monkeypatch):
    held, sizes = [], []
    play, deliver = listing._ListedMatch.play, listing._ListedMatch.deliver

    def playing(self, first, deals):
        held.extend([first] if deals else [])
        return play(self, first, deals)

    def delivering(self, tally):
        sizes.append((len(held) - len(sizes), deliver(self, tally)))
        return sizes[-1][1]

    monkeypatch.setattr(in_order, "_BYTES", 100_000)
    monkeypatch.setattr(listing._ListedMatch, "play", playing)
    monkeypatch.setattr(listing._ListedMatch, "deliver", delivering)
    evenhand.play("toy", **MATCH, games=20_000, workers=2, rows="g.csv")
    assert len(sizes) > 30 and all(count <= 4 and size < 110_000 for count, size in sizes)


def test_the_command_says_where_the_rows_are_and_how_to_replay_one(capsys):
    assert cli.main([*WORDS, "--games", "10", "--rows", "g.csv"]) == 0
    command = "evenhand replay toy --player steady --player random --seed 1"
    assert f"g.csv\nTo see a row's game: {command} --index I\n" in capsys.readouterr().out
    assert open("g.csv", "rb").read().startswith(b"index,deal,winner,ending,length,")  # noqa: SIM115
    assert cli.main([*WORDS, "--games", "10", "--decisions", "d.parquet", "--json"]) == 0
    data = json.loads(capsys.readouterr().out)
    assert (data["files"], data["replay"]) == ({"decisions": "d.parquet"}, command)


def test_rows_are_played_here_whatever_cluster_is_named(monkeypatch):
    monkeypatch.setattr("evenhand.sweeps.execution.runner.knock", pytest.fail)
    monkeypatch.setattr("evenhand.sweeps.execution.runner.has_ray", pytest.fail)
    monkeypatch.setattr("evenhand.sweeps.execution.runner.WORTH_RAY", 1)
    played = evenhand.play("toy", **MATCH, games=10, workers=2, ray="auto", rows="g.csv")
    assert "not on the cluster" in played.notes[-1] and len(pl.read_csv("g.csv")) == 10


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"rows": "games.xlsx"}, "`rows`: `games.xlsx` must end in .parquet or .csv"),
        ({"rows": ""}, "must end in"),
        ({"rows": True}, "read the result's `rows`"),
        ({"rows": "g.csv", "decisions": "out/d.csv"}, "`decisions`: there is no folder out"),
        ({"rows": "folder.csv"}, "is not a file"),
        ({"rows": "g.csv", "decisions": "folder.csv/../g.csv"}, "the same file"),
        ({"rows": "locked.csv"}, "you may not write locked.csv"),
        ({"rows": "g" * 300 + ".csv"}, "cannot be written"),
    ],
)
def test_a_bad_place_is_refused_before_any_game(given, message, folder, monkeypatch):
    (folder / "folder.csv").mkdir()
    (folder / "locked.csv").touch()
    monkeypatch.setattr(os, "access", lambda path, mode: os.path.basename(path) != "locked.csv")
    monkeypatch.setattr(Runner, "play", pytest.fail)
    with pytest.raises(EvenhandError, match=message):
        evenhand.play("toy", **MATCH, **given)
    assert sorted(os.listdir()) == ["folder.csv", "locked.csv"]


def test_a_person_gets_no_rows(capsys):
    assert cli.main(["play", "duel", "--player", "human", "--player", "random", "--rows", "g.csv"]) == 2
    assert "`--rows` is for bots alone" in capsys.readouterr().err


@pytest.mark.parametrize("failure", [KeyboardInterrupt, InputError])
@pytest.mark.parametrize("after", [0, 500])
def test_a_run_that_fails_leaves_the_old_files(failure, after, folder, monkeypatch):
    play = listing._ListedMatch.play

    def failing(self, first, deals):
        if first >= after:
            raise failure("stopped")
        return play(self, first, deals)

    monkeypatch.setattr(listing._ListedMatch, "play", failing)
    (folder / "g.parquet").write_text("old")
    with pytest.raises(failure):
        evenhand.play("toy", **MATCH, games=50_000, workers=1, rows="g.parquet", decisions="d.csv")
    assert os.listdir() == ["g.parquet"] and (folder / "g.parquet").read_text() == "old"
    assert "evenhand-writer" not in [thread.name for thread in threading.enumerate()]


@pytest.mark.parametrize("name", ["g.csv", "g.parquet"])
def test_a_full_disk_is_explained(name, folder):
    resource = pytest.importorskip("resource")
    evenhand.play("toy", **MATCH, games=2, rows=name)
    old, limits = (folder / name).read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, limits[1]))
    try:
        with pytest.raises(EvenhandError, match=f"{name}: cannot be written .* Free some space"):
            evenhand.play("toy", **MATCH, games=300_000, workers=1, rows=name)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert os.listdir() == [name] and (folder / name).read_bytes() == old


def test_text_stays_text_in_a_spreadsheet(folder):
    texts = ["=1+1", " @x", "＝A1", "-3 4", "?", "0+2", "", None, 'a,"b"']
    with table_files({"rows": folder / "t.csv"}, {}, []) as keeps:
        keeps["rows"](pl.DataFrame({"said": texts, "answer": -2}))
    read = pl.read_csv("t.csv")
    assert read["said"].to_list() == [*(f"'{text}" for text in texts[:4]), *texts[4:]] and set(read["answer"]) == {-2}


def test_a_frame_of_games_that_have_changed_is_refused(toy):
    played = evenhand.play("toy", **MATCH, games=10)
    played._match = toy.match({}, played._match.players)
    played._declared = {}
    with pytest.raises(EvenhandError, match="no longer go as they did"):
        _ = played.rows
