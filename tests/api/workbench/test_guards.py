"""Nobody else gets in, nothing outside the folder is touched, and a user's failing code harms nothing."""

import os
import shutil
import socket
import subprocess
import sys

import psutil
import pytest
from places import ROOT
from workbench_rig import assert_gone, serving, until, with_kuhn

from evenhand.cli import main
from evenhand.workbench.guard import MOST_ADDRESS_BYTES
from evenhand.workbench.routes import MOST_UPLOAD_BYTES, PAGES, QUESTIONS, RUNS

pytestmark = pytest.mark.slow
ROUTES = [("GET", path) for path in (*PAGES, "/nowhere")]
ROUTES += [("POST", f"/ask/{task}") for task in (*QUESTIONS, *RUNS, "stop", "resume")]
#: Leaves a mark if it is ever run.
TELLTALE = "import evenhand\nopen({mark!r}, 'w').close()\nclass x(evenhand.DuelStrategy): pass\n"
FAILING = """
from kuhn import Kuhn

class divides(Kuhn.Strategy):
    def opens(self, view):
        return 1 // (view.card - view.card) > 0

class spins(Kuhn.Strategy):
    def opens(self, view):
        while view.card > 0:
            self.random(2)
        return True
"""


def status_of(served, method, address, body=None, **headers):
    with served.response(method, address, body, headers) as response:
        return response.status


def test_it_listens_on_loopback_only_and_prints_its_address_first(served):
    assert served.first_line == f"http://127.0.0.1:{served.port}/?token={served.token}" and len(served.token) >= 32
    processes = [psutil.Process(served.process.pid), *served.family()]
    sockets = [one for process in processes for one in process.net_connections() if one.status == "LISTEN"]
    assert [tuple(one.laddr) for one in sockets] == [("127.0.0.1", served.port)]


def test_every_route_needs_the_token_its_own_host_and_its_own_origin(served):
    for method, path in ROUTES:
        for address in (path, f"{path}?token=", f"{path}?token={served.token[:-1]}", f"{path}?token=%E4%BB%A4%FF"):
            assert status_of(served, method, address) == 403
        for host in ("example.test", f"example.test:{served.port}", f"127.0.0.1:{served.port + 1}", ""):
            assert status_of(served, method, served.address(path), Host=host) == 403
        for origin in ("http://example.test", "null", f"http://127.0.0.1:{served.port + 1}", f"{served.origin}.test"):
            assert status_of(served, method, served.address(path), Origin=origin) == 403
    assert not (served.folder / "results").exists()
    own = f"localhost:{served.port}"
    with served.response("GET", served.address(), headers={"Host": own, "Origin": f"http://{own}"}) as response:
        assert response.status == 200 and response.headers["Set-Cookie"] is None
        assert response.headers["Content-Security-Policy"] == "frame-ancestors 'none'"
    assert status_of(served, "GET", served.address("/ask/sweep")) == 405


def test_the_browser_is_opened_on_an_address_that_works_once(tmp_path):
    (fake := tmp_path / "browser").write_text(
        f'#!/bin/sh\necho "$1" > {tmp_path}/new && mv {tmp_path}/new {tmp_path}/opened\n'
    )
    fake.chmod(0o755)
    with serving(tmp_path / "new folder", environment={"BROWSER": str(fake)}, flags=()) as served:
        until((tmp_path / "opened").exists)
        address = (tmp_path / "opened").read_text().strip().removeprefix(served.origin)
        assert served.token not in address
        with served.response("GET", address) as response:
            assert response.headers["Location"] == served.first_line
        assert status_of(served, "GET", address) == 403
        assert 'value="duel" selected' in served.get()


def test_requests_have_size_limits(served):
    assert status_of(served, "GET", served.address("/", {"title": "x" * MOST_ADDRESS_BYTES})) == 414
    upload = served.address("/ask/playtest", {"name": "a.csv"})
    assert status_of(served, "POST", upload, **{"Content-Length": str(MOST_UPLOAD_BYTES + 1)}) == 413
    assert "out of range" in served.problems("/", {"games": 10**9 + 1})["games"]
    assert not (served.folder / "playtests").exists()


def test_no_request_runs_or_reads_a_file_outside_the_folder(served):
    folder, outside = served.folder, served.folder.parent
    (outside / "out.py").write_text(TELLTALE.format(mark=str(mark := outside / "mark")))
    (outside / "out.toml").write_text('game = "duel"\nunfinished = true\n# private\n')
    (folder / "script.py").write_text(f"open({str(mark)!r}, 'w').close()\nclass Game: pass\nclass Mine(Game): pass\n")
    for name in ("out.py", "out.toml"):
        (folder / f"linked-{name}").symlink_to(outside / name)
    for file in ("../out.py", str(outside / "out.py"), "linked-out.py", "script.py"):
        attempts = {"game": file, "player.0": f"{file}:x", f"house.{file}:x": "true", "knobs.0": f"board={file}:x"}
        for name, value in [*attempts.items(), ("preset", file.replace(".py", ".toml"))]:
            assert name in served.problems("/", {"game": "duel", name: value})
            assert "problem" in served.ask("figures", {"game": "duel", name: value})[-1]
    for file in ("../out.toml", str(outside / "out.toml"), "linked-out.toml", "kuhn.py", ".."):
        for path, name in (("/saved", "saved"), ("/report", "result"), ("/against", "old")):
            assert "private" not in served.get(path, {name: file}, status=400)
        assert "is not in the workbench's folder" in served.last("table", {"playing": file}, "problem")
    for name in ("a.py", "a.toml", "a.csv.html"):
        assert "not a sheet" in served.ask("playtest", {"name": name}, b"import os")[-1]["problem"]

    # A file in the folder may not lead out of it either.
    (folder / "leads.toml").write_text('game = "duel"\nplayers = ["../out.py:x"]\n')
    (folder / "leads-rules.toml").write_text('game = "duel"\nextends = "../out.toml"\n')
    assert (
        "outside the workbench's folder"
        in served.problems("/", {"game": "duel", "preset": "leads-rules.toml"})["preset"]
    )
    served.ask("sweep", {"study": "leads.toml"})
    until(lambda: served.run_state() == "failed")
    assert "outside the workbench" in served.get("/results")
    assert not mark.exists()


def test_nothing_is_written_through_a_link(tmp_path):
    folder, outside = with_kuhn(tmp_path / "bench"), tmp_path / "outside"
    outside.mkdir()
    for name in ("results", ".workbench", "playtests"):
        (folder / name).symlink_to(outside)
    with serving(folder) as served:
        assert "outside the workbench" in served.last("sit_down", {}, "problem")
        assert "outside the workbench" in served.ask("playtest", {"name": "a.csv"}, b"winner")[-1]["problem"]
        served.ask("sweep", {"title": "../../up"})
        until(lambda: served.run_state() == "failed")
    assert list(outside.iterdir()) == [] and (folder / "up.toml").exists()


def test_failing_code_is_named_and_its_process_is_replaced(tmp_path):
    folder = with_kuhn(tmp_path / "bench")
    (folder / "bots.py").write_text(FAILING)
    (folder / "slip.py").write_text("import evenhand\nclass Slip(evenhand.Game):\n  seats = = 2\n")
    (folder / "quits.py").write_text("import evenhand, sys\nprint('hello')\nsys.exit()\nclass Q(evenhand.Game): pass\n")
    fields = {"game": "kuhn.py", "games": 100}
    with serving(folder, environment={"EVENHAND_PATIENCE": "1"}) as served:
        assert "slip.py, line 3" in served.problems("/", {"game": "slip.py"})["game"]
        assert "quits.py, line 3" in served.problems("/", {"game": "quits.py"})["game"]
        assert "line 6" in served.last("figures", fields | {"player.1": "bots.py:divides"}, "problem")
        assert served.last("figures", fields, "done") == 1
        before = set(served.family())
        assert "did not return" in served.last("figures", fields | {"player.1": "bots.py:spins"}, "problem")
        assert served.last("figures", fields, "done") == 1
        [spun] = before - set(served.family())
        assert_gone([spun])

        for process in (family := served.family()):
            process.kill()
        assert_gone(family)
        until(lambda: served.ask("figures", fields)[-1].get("done") == 1)
        assert served.problems("/", fields) == {}


def test_a_busy_port_a_file_and_a_bad_number_are_refused(tmp_path, capsys):
    (tmp_path / "file").touch()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        cases = [([tmp_path, "--port", taken.getsockname()[1]], "Name another with `--port`")]
        cases += [([tmp_path / "file"], "is a file"), ([tmp_path, "--port", 70_000], "out of range")]
        for words, message in [*cases, ([tmp_path, "--workers", 0], "out of range")]:
            assert main(["serve", "--no-browser", *map(str, words)]) == 2
            assert message in capsys.readouterr().err


def test_it_runs_from_an_installed_wheel(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for name in ("api", "reports", "sim", "strategies", "sweeps"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, source]
    subprocess.run(build, check=True, capture_output=True)
    shutil.rmtree(source)
    install = ["install", "--no-index", "--no-deps", "--no-compile", "--target", site, *tmp_path.glob("*.whl")]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True, capture_output=True)
    folder = with_kuhn(tmp_path / "bench")
    with (folder / "kuhn.py").open("a") as game:
        game.write("print(evenhand.__file__, flush=True)\n")
    with serving(folder, environment={"PYTHONPATH": str(site)}) as served:
        assert all("function morph(" in served.get(path) for path in ("/", "/tune", "/play", "/results"))
        assert "原规则" in served.last("figures", {"set.bet": 2, "games": 100, "lang": "zh"})
        assert f"{site}{os.sep}evenhand" in served.stderr
