"""Tuning from the form, the other long jobs, and their results."""

import io
import json
import re
import signal
import sqlite3
import tomllib
import zipfile
from contextlib import closing

import pytest
from workbench_rig import assert_gone, downloaded, field, serving, settled, until, visiting, with_kuhn

import evenhand

pytestmark = pytest.mark.slow
ENDLESS = 'title = "For ever"\ngame = "kuhn.py"\ngames = 1e11\nchallenge = false\nplayers = ["random"]\n'
TARGET = {"game": "duel", "target.0.metric": "draw_rate", "target.0.first": 5}


def games_kept(folder):
    if not (path := folder / "results/endless/games.db").exists():
        return 0
    with closing(sqlite3.connect(path)) as store:
        has_table = store.execute("SELECT 1 FROM sqlite_master WHERE name = 'tallies'").fetchone()
        return store.execute("SELECT count(*) FROM tallies").fetchone()[0] if has_table else 0


def test_a_study_is_made_in_plain_terms_and_lands_in_an_ordinary_folder(browser, served, monkeypatch):
    with visiting(browser, served, "/tune") as page:
        field(page, "tune.bet").check()
        assert "Add a target" in settled(page).text_content("#targets .problem-note")
        assert page.is_disabled("#ask-sweep")
        field(page, "max.bet").fill("4")
        field(page, "target.0.metric").select_option(label="First seat's advantage")
        field(page, "target.0.aim").select_option(label="between")
        field(page, "target.0.first").fill("3.2")
        field(page, "target.0.second").fill("4")
        field(page, "title").fill("A <b>fair</b> bet")
        settled(page, "estimate")
        assert page.text_content("#targets .remark") == "This counts as met: +3.2 to +4 points."
        assert re.match(r"This will take about \d", page.text_content("#estimate .status"))
        page.click("#ask-sweep")
        page.wait_for_selector("#run:is([data-state=done], [data-state=failed])")
        assert page.text_content("#results h3") == "A <b>fair</b> bet"
        name, path = downloaded(page, "Download it, to mail")
        assert name == "a-b-fair-b-bet.html" and served.token not in path.read_text("utf-8")
        page.get_by_role("link", name="Try its rules").click()
        # Between random players its advantage is 1 / (16 + 6 * bet), which is 3.6 points for a bet of 2.
        assert field(settled(page), "set.bet").input_value() == "2"
        page.go_back()
        page.get_by_role("link", name="Open the report").click()
        assert "bet from 1 to 2" in settled(page).text_content("#verdict")

    monkeypatch.chdir(served.folder)
    study = tomllib.loads((served.folder / "a-b-fair-b-bet.toml").read_text("utf-8"))
    assert study["tune"] == {"bet": {"min": 1, "max": 4}}
    again = evenhand.sweep("a-b-fair-b-bet.toml", workers=1)
    assert (again.folder.as_posix(), again.summary["timing"]["games_played"]) == ("results/a-b-fair-b-bet", 0)


def test_the_other_questions_are_a_button_each_and_results_can_be_compared(browser, served):
    (served.folder / "small.toml").write_text(
        'game = "kuhn.py"\ngames = 400\n[exploit]\nrounds = 1\ntrials = 2\nlearning = 2000\n'
    )
    with visiting(browser, served, "/tune", {"game": "kuhn.py", "set.ranks": 5}) as page:
        name, path = downloaded(page, "Download a playtest sheet")
        with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as workbook:
            assert name == "playtest.xlsx" and b"ranks=5" in workbook.read("xl/sharedStrings.xml")
        sheet = "winner,length\n" + "second,9\n" * 20
        page.set_input_files("#sheet", {"name": "../Our night.csv", "mimeType": "text/csv", "buffer": sheet.encode()})
        # This asks for a new estimate, which must not cancel the sheet.
        field(page, "title").fill("Meanwhile")
        assert "problem" in settled(page, "asked").get_attribute("#asked .verdict", "class")
        assert (served.folder / "playtests/our-night.csv").read_text() == sheet

        page.click("#ask-audit")
        page.wait_for_selector("#run[data-state=done]")
        page.click('[id="ask-exploit-small.toml"]')
        page.wait_for_selector("#run[data-state=done]:has-text('exploits')")
        audit, exploit = (
            served.folder / "results" / name / "summary.json" for name in ("kuhn-compare", "small-exploit")
        )
        assert json.loads(audit.read_bytes())["rules"] == {"ranks": 5} and "audit" in json.loads(audit.read_bytes())
        assert json.loads(exploit.read_bytes())["exploits"]
        field(page, "new").select_option("results/small-exploit")
        settled(page)
        field(page, "old").select_option("results/kuhn-compare")
        settled(page).get_by_role("link", name="Show what changed").click()
        page.wait_for_url("**/against?*")
        assert "ranks" in settled(page).text_content("main")


def test_a_run_stops_resumes_outlives_its_tab_and_loses_nothing_when_the_server_is_killed(browser, tmp_path):
    folder = with_kuhn(tmp_path / "bench")
    (folder / "endless.toml").write_text(ENDLESS)
    with serving(folder) as served:
        with visiting(browser, served, "/results") as page:
            page.get_by_role("button", name="Run or resume").click()
            page.wait_for_selector("#run [role=status]:has-text(' games')")
            until(lambda: games_kept(folder))
            assert "Another run" in served.last("audit", {"game": "kuhn.py"}, "problem")
            page.get_by_role("button", name="Stop").click()
            page.wait_for_selector("#run[data-state=stopped]")
            assert "interrupted" in page.text_content("#results .outcome")
            at_the_stop = games_kept(folder)
            page.get_by_role("button", name="Resume", exact=True).click()
            page.wait_for_selector("#run[data-state=running]")
        at_the_kill = until(lambda: (kept := games_kept(folder)) > at_the_stop and kept)
        assert served.run_state() == "running"
        family = served.family()
        served.process.send_signal(signal.SIGKILL)
        assert_gone(family)
    with serving(folder) as served:
        served.ask("sweep", {"study": "endless.toml"})
        until(lambda: games_kept(folder) > at_the_kill)
    assert served.process.returncode == 0
    assert [path.name for path in (folder / "results").iterdir()] == ["endless"]


@pytest.mark.parametrize(
    ("fields", "control", "message"),
    [
        ({"target.0.first": ""}, "target.0.first", "Type the figure"),
        ({"target.0.first": "most"}, "target.0.first", "not a number"),
        ({"target.0.first": "150"}, "target.0.first", "out of range"),
        ({"target.0.within": "0"}, "target.0.within", "out of range"),
        ({"target.0.aim": "between", "target.0.second": "2"}, "target.0.second", "Swap them"),
        ({"target.0.metric": "luck"}, "target.0.metric", "not one of the choices"),
        ({"tune.chips": "true", "min.chips": "20", "max.chips": "10"}, "max.chips", "Swap them"),
        ({"tune.chips": "true", "min.chips": "2.5"}, "min.chips", "not a whole number"),
        ({"tune.seats": "true", "min.seats": "1", "max.seats": "1"}, "tune.seats", "none of its other values"),
        ({"trials": "1e9"}, "trials", "out of range"),
        ({"minutes": "-1"}, "minutes", "out of range"),
        ({"seed": "x"}, "seed", "not a number"),
        ({"knobs.1": "wits=3"}, "knobs.1", "is not a knob"),
        ({"set.chips": "0"}, "set.chips", "out of range"),
    ],
)
def test_bad_input_gets_a_message_beside_its_control(served, fields, control, message):
    assert served.problems("/tune", TARGET) == {}
    problems = served.problems("/tune", TARGET | fields)
    assert list(problems) == [control] and message in problems[control]
