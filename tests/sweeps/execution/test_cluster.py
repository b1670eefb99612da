"""An existing cluster: a head and two real nodes, each with a cache of its own."""

import importlib.util
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import ray_rig as rig
from places import SUPPORT

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")]
#: Makes a node import a copy of Evenhand, and pass for another architecture.
STRANGER = """
import importlib.machinery, platform, sys

class Copy:
    @staticmethod
    def find_spec(name, path=None, target=None):
        if name.split(".")[0] == "evenhand":
            return importlib.machinery.PathFinder.find_spec(name, path or [{folder!r}])

sys.meta_path.insert(0, Copy)
platform.machine = lambda: "riscv64"
"""
#: It runs where the cluster is, and prints whether a what-if there gives the figures that it gives here.
WHAT_IF = """
import pathlib, sys
from workbench_rig import serving, with_kuhn

folder, figures = with_kuhn(pathlib.Path(sys.argv[1])), []
for flags in (["--ray", sys.argv[2]], ["--workers", "1"]):
    with serving(folder, flags=["--no-browser", *flags]) as served:
        figures.append([served.last("figures", {"set.bet": bet, "games": 2000}) for bet in (2, 3)])
print(figures[0] == figures[1])
"""


class Site:
    def __init__(self, prefix, folder):
        self.prefix, self.folder, self.cluster = prefix, folder, rig.Cluster(prefix)

    def add_node(self, name, **variables):
        return self.cluster.add_node(EVENHAND_CACHE=str(self.folder / name), EVENHAND_PATIENCE="2", **variables)

    def run(self, *words, **variables):
        return rig.evenhand(self.prefix, *words, **self.cluster.variables | variables)

    def run_there(self, *words, **variables):
        return self.run(*words, "--ray", self.cluster.address, **variables)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with rig.isolation() as prefix:
        site = Site(prefix, tmp_path_factory.mktemp("nodes"))
        try:
            site.add_node("first")
            site.add_node("second")
            yield site
        finally:
            site.cluster.close()


def match_of(strategy, games=3_000_000):
    return ["play", "toy", "--player", f"{rig.STRATEGIES}:{strategy}", "--player", "random", "--games", games, "--json"]


def test_a_users_strategy_plays_the_same_on_nodes_that_only_link_it(site):
    before = set(site.folder.glob("*/*.object"))
    with site.run(*match_of("sound"), RAY_ADDRESS=site.cluster.address) as run:
        there = rig.result_of(run)
    with site.run(*match_of("sound"), "--workers", 1) as run:
        assert there == rig.result_of(run)
    linked = set(site.folder.glob("*/*.object")) - before
    assert {path.parent.name for path in linked} == {"first", "second"}
    assert not list(site.folder.glob("*/*.bitcode"))


def test_the_workbench_sends_its_games_to_the_cluster(site, tmp_path):
    before = set(site.folder.glob("*/*.object"))
    command = [*site.prefix, sys.executable, "-c", WHAT_IF, tmp_path / "bench", site.cluster.address]
    variables = os.environ | {name: value for name, value in site.cluster.variables.items() if value}
    done = subprocess.run(command, cwd=SUPPORT, env=variables, capture_output=True, text=True)
    assert done.stdout == "True\n", done.stderr
    assert set(site.folder.glob("*/*.object")) > before


@pytest.mark.parametrize(
    ("strategy", "complaint"), [("illegal", "answered 5000, but skill runs"), ("endless", "did not return")]
)
def test_a_faulty_strategy_is_named_and_leaves_no_worker_spinning(site, strategy, complaint):
    with site.run_there(*match_of(strategy, 100_000), EVENHAND_PATIENCE="2") as run:
        done = rig.finished(run)
    assert done.returncode == 2
    assert f"toy_strategies.py:{strategy}`" in done.stderr and complaint in done.stderr and "--index" in done.stderr
    workers = rig.titled(rig.family(site.cluster.keeper.pid), "ray::")
    rig.until(lambda: not any(map(rig.is_busy, workers)), "the workers to rest", seconds=60)


def test_a_wrong_token_is_explained(site):
    with site.run_there(*match_of("sound"), RAY_AUTH_TOKEN="0" * 64) as run:
        done = rig.finished(run)
    assert done.returncode == 3 and "RAY_AUTH_TOKEN" in done.stderr and not done.stdout


def test_a_killed_node_changes_no_result(site):
    _, raylet = site.add_node("doomed")
    with site.run_there(*rig.LONG_RUN) as run:
        rig.playing_worker(raylet.pid, run)
        for process in [raylet, *rig.family(raylet.pid)]:
            rig.kill(process)
        disturbed = rig.result_of(run)
    with site.run(*rig.LONG_RUN, "--workers", 1) as run:
        assert disturbed == rig.result_of(run)


def test_a_node_with_other_code_or_another_processor_is_refused_by_name(site, tmp_path):
    for name in ("", "commands", "reports", "sim", "strategies", "sweeps"):
        source = importlib.util.find_spec(f"evenhand.{name}".rstrip(".")).submodule_search_locations[0]
        shutil.copytree(source, tmp_path / "evenhand" / name, dirs_exist_ok=True)
    with Path(tmp_path, "evenhand/sim/core/streams.py").open("a") as file:
        file.write("_STEP += 2\n")
    (tmp_path / "sitecustomize.py").write_text(STRANGER.format(folder=str(tmp_path)))
    with site.run_there(*rig.LONG_RUN, "--games", "1e12") as run:
        rig.playing_worker(site.cluster.keeper.pid, run)
        node, raylet = site.add_node("stranger", PYTHONPATH=str(tmp_path))
        try:
            joined_meanwhile = rig.finished(run)
            with site.run_there(*match_of("sound")) as later:
                there_from_the_start = rig.finished(later)
        finally:
            raylet.terminate()
            rig.until(lambda: not rig.survivors([raylet]), "the node to leave")
    for done in (joined_meanwhile, there_from_the_start):
        assert done.returncode == 3 and not done.stdout
        assert done.stderr.count("The Ray node") == 1
        for fact in (socket.gethostname(), node[:8], "Evenhand code", "processor riscv64 there"):
            assert fact in done.stderr
