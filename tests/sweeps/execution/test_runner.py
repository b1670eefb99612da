import pickle
import socket

import numpy as np
import pytest
import ray_rig as rig

from evenhand.sim.core.errors import EvenhandError, InputError, PluginError
from evenhand.sim.core.tally import BLOCKS, Tally
from evenhand.sim.core.text import Text
from evenhand.sweeps.config.players import read_player
from evenhand.sweeps.execution.packing import pack_tally, unpack_tally
from evenhand.sweeps.execution.progress import Progress
from evenhand.sweeps.execution.ray import parcels, session
from evenhand.sweeps.execution.ray.addresses import read_address
from evenhand.sweeps.execution.runner import MAX_GAMES, WORTH_RAY, Request, Runner
from evenhand.sweeps.execution.schedule import Chunk
from evenhand.sweeps.execution.threads import play_shared


@pytest.fixture(autouse=True)
def no_cluster(monkeypatch):
    monkeypatch.delenv("RAY_ADDRESS", raising=False)


def match_of(toy, first="steady:edge=3", **rules):
    return toy.match(rules, [read_player(toy, first), read_player(toy, "random")], seed=5)


@pytest.mark.slow
@pytest.mark.parametrize(("workers", "task_seconds"), [(1, None), (2, None), (3, 0.0005), (4, 10)])
def test_results_equal_one_undivided_run(toy, workers, task_seconds):
    requests = [
        Request(match_of(toy), 5_001, 17),
        Request(match_of(toy, turns=7, pushing=True), 1),
        Request(match_of(toy, "pusher", sides=6), 0),
        Request(match_of(toy), 129, 10**12),
    ]
    with Runner(workers=workers, task_seconds=task_seconds) as runner:
        assert runner.play([]) == []
        tallies, again = runner.play(requests), runner.play(requests[::-1])
    whole = [toy.prepare([r.match], 0)[0].play(r.first_deal, r.deals) for r in requests]
    assert tallies == whole == again[::-1]
    assert runner.games_played == 2 * sum(tally.games for tally in whole) and runner.seconds_playing > 0


def test_a_parcel_leaves_its_program_out_and_plays_the_same(toy):
    [packed] = toy.prepare([match_of(toy)], 0)
    key, program = parcels.pack_program(packed.program)
    content = parcels.pack(packed, key).content
    assert packed.program.engine.bitcode in pickle.dumps(packed) and packed.program.engine.bitcode not in content
    [answer] = parcels.play_parcels([(content, 3, 500)], {key: program})
    assert unpack_tally(answer) == packed.play(3, 500)


@pytest.mark.parametrize("threads", [2, 3, 16])
def test_a_task_that_several_cores_share_gives_the_same_tallies(toy, threads):
    playables = toy.prepare([match_of(toy), match_of(toy, turns=7)], 0)
    task = (Chunk(0, 5, 3001), Chunk(1, 0, 0), Chunk(1, 130, 100), Chunk(0, 5, 1))
    assert play_shared(task, playables, threads) == play_shared(task, playables, 1)


@pytest.mark.slow
def test_wide_tasks_on_ray_give_the_same_tallies(toy):
    requests = [Request(match_of(toy), 5_001, 17), Request(match_of(toy, turns=7), 3)]
    with Runner(workers=4, address="local", task_width=2) as runner:
        tallies = runner.play(requests)
    assert runner.driver_seconds > 0
    assert tallies == [toy.prepare([r.match], 0)[0].play(r.first_deal, r.deals) for r in requests]


@pytest.mark.parametrize("largest", [0, 2**31 - 1, 2**31, -(2**31) - 1, 2**62])
def test_a_packed_tally_loses_nothing(largest):
    blocks = np.resize([[0, largest, 1], [0, 0, -1]], (BLOCKS, 3))
    tally = Tally(("a", "b", "c"), blocks, {"lengths": np.array([0, 2])}, seconds=1.5)
    for compress in (True, False):
        unpacked = unpack_tally(pack_tally(tally, compress=compress))
        assert (unpacked, unpacked.seconds) == (tally, 1.5)


@pytest.mark.parametrize(
    ("options", "is_on_ray"),
    [
        ({"workers": 2}, False),
        ({"workers": 2, "prefer_ray": True}, True),
        ({"workers": 1, "prefer_ray": True}, False),
        ({"workers": 2, "expected_games": WORTH_RAY}, True),
        ({"workers": 1, "address": "local"}, True),
    ],
)
def test_when_ray_is_started(toy, monkeypatch, options, is_on_ray):
    def refuse(*arguments):
        raise EvenhandError("no Ray in this test")

    monkeypatch.setattr(session, "Session", refuse)
    with Runner(**options) as runner:
        if is_on_ray:
            with pytest.raises(EvenhandError, match="no Ray"):
                runner.play([Request(match_of(toy), 10)])
        else:
            assert runner.play([Request(match_of(toy), 10)])[0].deals == 10


def test_limits(toy, capsys):
    for workers in (0, -1, 10_001, 1.5, "many"):
        with pytest.raises(InputError, match="`workers`"):
            Runner(workers=workers)
    with pytest.raises(InputError, match="limit is 1,000,000,000,000"):
        Runner(workers=1).play([Request(match_of(toy), MAX_GAMES)])
    Runner(workers=10_000, show_progress=True)
    assert "workers will play" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("strategy", "complaint"),
    [
        ("uncompilable", r"(?s)toy_strategies.py, line 13.*no_such_thing"),
        ("raising", r"toy_strategies.py:raising` raised ValueError \(out of ideas\) at .*, line 19"),
        ("bottomless", r"toy_strategies.py:bottomless`.* raised RecursionError \(`dive` went 1,000 calls deep"),
        ("illegal", r"(?s)toy_strategies.py:illegal`.* answered 5000.*evenhand replay toy .* --index \d+"),
    ],
)
def test_a_faulty_strategy_is_named_and_the_runner_plays_on(toy, strategy, complaint):
    with Runner(workers=2) as runner:
        with pytest.raises(PluginError, match=complaint):
            runner.play([Request(match_of(toy, f"{rig.STRATEGIES}:{strategy}"), 100_000)])
        assert runner.play([Request(match_of(toy), 10)])[0].games == 20


def test_recursion_within_the_limit_works_on_every_thread(toy):
    with Runner(workers=2, task_seconds=0.002) as runner:
        deep, plain = runner.play(
            [Request(match_of(toy, spec), 500) for spec in (f"{rig.STRATEGIES}:deep", "steady:edge=5")]
        )
    assert deep == plain


@pytest.mark.slow
def test_a_strategy_that_never_returns_is_named_and_the_process_ends():
    words = ["play", "toy", "--player", f"{rig.STRATEGIES}:endless", "--player", "random", "--workers", "2"]
    with rig.evenhand([], *words, EVENHAND_PATIENCE="0.5") as run:
        done = rig.finished(run)
    assert done.returncode == 2 and "toy_strategies.py:endless`" in done.stderr and "did not return" in done.stderr


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("head", "head:6379"),
        (" Head：7000 ", "head:7000"),
        ("ray://head", "ray://head:10001"),
        ("[::1]:6379", "[::1]:6379"),
        ("AUTO", "auto"),
        ("", None),
    ],
)
def test_addresses_as_typed(typed, meant):
    assert read_address(typed) == meant


@pytest.mark.parametrize("typed", ["head:port", "head:99999", "a b:1", ":6379", "redis://head:1", "http://head:8265"])
def test_a_malformed_address_is_bad_input_that_names_its_source(typed, monkeypatch):
    with pytest.raises(InputError, match="`ray`"):
        read_address(typed)
    monkeypatch.setenv("RAY_ADDRESS", typed)
    with pytest.raises(InputError, match="`RAY_ADDRESS`"):
        read_address(None)
    assert read_address("local") == "local"


def test_a_dead_address_fails_before_anything_starts():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(EvenhandError, match=f"No Ray cluster answers at {address}"), Runner(address=address):
            pytest.fail("the address was accepted")


def test_a_port_that_is_not_rays_fails_too(monkeypatch):
    monkeypatch.setattr("evenhand.sweeps.execution.ray.addresses._KNOCK_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as mute:
        address = f"127.0.0.1:{mute.getsockname()[1]}"
        with pytest.raises(EvenhandError, match="though the port is open"), Runner(address=address):
            pytest.fail("the address was accepted")


def test_a_cluster_that_never_takes_the_run_is_given_up_on(toy, monkeypatch):
    monkeypatch.setattr(session, "_JOINING_TIME", 0.5)
    monkeypatch.setenv("RAY_AUTH_TOKEN", "0" * 64)
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    with socket.create_server(("127.0.0.1", 0)) as mute, pytest.raises(EvenhandError, match="did not take this run"):
        # Outside a `with`, a runner does not knock first.
        Runner(address=f"127.0.0.1:{mute.getsockname()[1]}").play([Request(match_of(toy), 10)])


def test_progress_gives_speed_and_time_left_without_counting_waits(monkeypatch):
    now = [0.0]
    monkeypatch.setattr("time.monotonic", lambda: now[0])
    progress = Progress(400_000_000, is_shown=False)
    progress.wait_for("compiling")
    now[0] += 50
    assert progress.line() == "Playing: compiling"
    progress.wait_for("")
    now[0] += 5
    progress.advance(10_000_000)
    assert progress.line() == "Playing: 10.0M of 400.0M games, 2.0M games/s, about 3 min 15 s left"
    progress.stage("Confirming", 4_000_000)
    assert progress.line() == "Confirming: 10.0M of 14.0M games, 2.0M games/s, about 2 s left"


def test_the_slow_games_of_a_training_do_not_set_the_time_left_for_the_job(monkeypatch):
    now = [0.0]
    monkeypatch.setattr("time.monotonic", lambda: now[0])
    progress = Progress(1_000_000, is_shown=False)

    def play_for_five_seconds(games):
        now[0] += 5
        progress.advance(games)

    play_for_five_seconds(500_000)
    with progress.aside("Training", 20_000):
        play_for_five_seconds(5_000)
        assert progress.line() == "Training: 5,000 of 20,000 games, 1,000 games/s, about 15 s left"
    play_for_five_seconds(250_000)
    assert progress.line().endswith("50,000 games/s, about 5 s left")


def test_a_log_gets_plain_lines_on_stderr(toy, monkeypatch, capsys):
    monkeypatch.setattr("evenhand.sweeps.execution.progress._LOG_DELAY", 0)
    with Runner(workers=1, show_progress=True) as runner:
        runner.stage("Searching [red]", 1000)
        runner.play([Request(match_of(toy), 500)])
    out, err = capsys.readouterr()
    assert not out and "\r" not in err and "\x1b" not in err
    assert err.startswith("Searching [red]") and "Played 1,000 games in" in err and "games/s" in err


def test_progress_is_said_in_chinese():
    progress = Progress(400_000_000, is_shown=False, lang="zh")
    progress.advance(20_000)
    progress.wait_for(Text("compiling"))
    assert progress.line() == "对局中：2.0万 / 4.0亿局，正在编译"
