"""Running Ray in tests: a network with no way out, clusters of several nodes, and watching processes."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import psutil
import toy_cli

from evenhand.sweeps.execution.ray import local as embedding

STRATEGIES = Path(__file__).with_name("toy_strategies.py")
#: Long enough that there is time to kill something in the middle.
LONG_RUN = ["play", "toy", "--player", "steady:edge=3", "--player", "random", "--games", "150000000", "--json"]


@contextlib.contextmanager
def isolation():
    """Yields the words that put a command in a network of loopback only, or none where the system forbids that."""
    if not all(map(shutil.which, ("unshare", "nsenter", "ip"))):
        yield []
        return
    script = "ip link set lo up && echo ready && cat"
    with subprocess.Popen(
        ["unshare", "-rn", "sh", "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as holder:
        is_ready = holder.stdout.readline().strip() == b"ready"
        yield ["nsenter", "-t", str(holder.pid), "-U", "-n", "--preserve-credentials"] if is_ready else []


@contextlib.contextmanager
def evenhand(prefix, *words, **variables):
    """The command line, started. Variables set to None are removed."""
    environment = {name: value for name, value in (os.environ | {"RAY_ADDRESS": None} | variables).items() if value}
    command = [*prefix, *toy_cli.COMMAND, *map(str, words)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True, env=environment, start_new_session=True) as run:
        try:
            yield run
        finally:
            if run.poll() is None:
                embedding.end_family(run.pid)


def finished(run):
    out, err = run.communicate(timeout=300)
    assert "Traceback" not in err
    return subprocess.CompletedProcess(run.args, run.returncode, out, err)


def result_of(run):
    """What a `play --json` printed, less its timing."""
    done = finished(run)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout) | {"seconds": None}


def until(find, what, seconds=200):
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return found


def family(pid):
    try:
        return psutil.Process(pid).children(recursive=True)
    except psutil.Error:
        return []


def titled(processes, title):
    found = []
    for process in processes:
        with contextlib.suppress(psutil.Error):
            found += [process] if title in " ".join(process.cmdline()) else []
    return found


def playing_worker(pid, run):
    """A worker under process `pid` that is in the middle of a task."""

    def find():
        assert run.poll() is None, run.stderr.read()
        return titled(family(pid), "ray::play_task")

    return until(find, "a worker to play")[0]


def kill(process):
    with contextlib.suppress(psutil.Error):
        process.kill()


def is_busy(process):
    try:
        return any(
            Path(f"/proc/{process.pid}/task/{thread.id}/stat").read_text().rsplit(") ")[-1][0] == "R"
            for thread in process.threads()
        )
    except (psutil.Error, OSError):
        return False


def survivors(processes):
    alive = []
    for process in processes:
        with contextlib.suppress(psutil.Error):
            alive += [process] if process.is_running() and process.status() != psutil.STATUS_ZOMBIE else []
    return alive


class Cluster:
    """A head with no cores, kept by a process of its own, to which nodes can be added."""

    def __init__(self, prefix):
        self.folder = embedding.private_folder()
        environment = embedding.private_environment(self.folder)
        # A cluster started by hand reports once that it will not report; this URL has nowhere to go.
        environment["RAY_USAGE_STATS_REPORT_URL"] = "nowhere:"
        self.variables = {name: environment[name] for name in ("RAY_AUTH_TOKEN", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER")}
        pipe = subprocess.PIPE
        self.keeper = subprocess.Popen(
            [*prefix, sys.executable, __file__],
            stdin=pipe,
            stdout=pipe,
            text=True,
            env=environment,
            start_new_session=True,
        )
        self.address = self._answer()

    def add_node(self, **variables):
        """A node of one core with a cache of its own. Returns its id and its raylet's process."""
        print(json.dumps(variables), file=self.keeper.stdin, flush=True)
        node, raylet = self._answer()
        return node, psutil.Process(raylet)

    def close(self):
        embedding.clear_up(self.keeper.pid, self.folder)
        self.keeper.communicate()

    def _answer(self):
        return json.loads(next(line for line in self.keeper.stdout if line.startswith("answer ")).split(" ", 1)[1])


def _keep_cluster():
    from ray.cluster_utils import Cluster

    hasty = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 500, "health_check_failure_threshold": 4}
    head = {"num_cpus": 0, "include_dashboard": False, "_system_config": hasty}
    cluster = Cluster(initialize_head=True, head_node_args=head)
    print("answer", json.dumps(cluster.address), flush=True)
    usual = dict(os.environ)
    for line in sys.stdin:
        os.environ.clear()
        os.environ.update(usual | json.loads(line))
        node = cluster.add_node(num_cpus=1)
        print("answer", json.dumps([node.node_id, node.all_processes["raylet"][0].process.pid]), flush=True)


if __name__ == "__main__":
    _keep_cluster()
