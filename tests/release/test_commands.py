"""The release's command lines still do what they did. Flags are run, since any library may parse them."""

import json
import re
from pathlib import Path

import pytest

import evenhand

from . import surface
from .harness import differences, output, read_json, recorded, run

pytestmark = pytest.mark.usefixtures("project")
PAIR = "--player threshold --player random"
PLAY = f"play duel {PAIR} --workers 1"
MATCH = (
    "--rules ten_number --set rounds=2 --set rebate=3 --house-rule rebate.py --house-rule carry_over.py:carry_over "
    "--player threshold:surrender_upto=2,double_from=8 --player random --seed 9"
)
KEYWORDS = {
    "extends": "ten_number",
    "rules": {"rounds": 2, "rebate": 3},
    "house_rules": ["rebate.py", "carry_over.py:carry_over"],
    "players": ["threshold:surrender_upto=2,double_from=8", "random"],
    "seed": 9,
}


@pytest.fixture(params=["--flag value", "--flag=value"])
def command(request):
    """Runs a line in one of the two spellings, and gives what it prints."""
    if "=" in request.param:
        return lambda line: output(re.sub(r"(--[a-z-]+) (?!-)", r"\1=", line))
    return output


def without(data, *keys):
    return {key: value for key, value in data.items() if key not in keys}


def is_chinese(text):
    return len(re.findall("[一-鿿]", text)) > 10


@pytest.mark.parametrize("name", recorded("flags"))
def test_help_lists_the_command_and_its_flags(name, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    assert name in output("--help")
    assert set(recorded("flags")[name]) - {"--help"} <= set(surface.flags_of(name))
    assert output(f"{name} -h") == output(f"help {name}") == output(f"{name} --help")


def test_version_and_overview():
    assert re.fullmatch(r"evenhand \d+\.\d+\S*\n", output("--version"))
    assert output("-h") == output("help") == output("--help")


@pytest.mark.slow
def test_play(command):
    printed = json.loads(command(f"play duel {MATCH} --games 50 --minutes-each 0.5 --workers 1 --json"))
    played = evenhand.play("duel", **KEYWORDS, games=50, minutes_each=0.5, workers=1)
    assert without(printed, "seconds") == without(played.to_dict(), "seconds")
    precise = evenhand.play("duel", players=surface.PAIR, precision=0.05, workers=1).to_dict()
    for precision in ("0.05", "5%"):
        assert json.loads(command(f"{PLAY} --precision {precision} --json"))["metrics"] == precise["metrics"]
    assert is_chinese(command(f"{PLAY} --games 2 --lang zh"))
    assert not is_chinese(command(f"{PLAY} --games 2 --lang en"))


@pytest.mark.parametrize(
    "line",
    [
        f"{PLAY} --games 1e3",
        f"{PLAY} --games 1,000",
        f"{PLAY} --games 5 --games 1000",
        f"play --workers 1 --games 1000 {PAIR} duel",
        "play --player threshold duel --games 1000 --player random --workers 1",
    ],
)
def test_counts_repeats_and_order(line):
    played = json.loads(output(f"{line} --json"))
    assert (played["games"], played["seed"], played["players"]) == (1000, 1, surface.PAIR)


def test_play_by_hand_and_save():
    output("play duel --player human --player counter --seed 7 --save unfinished.toml", "#1\ny\n\n")
    assert output("replay --script unfinished.toml") == output("replay --script games/unfinished.toml")


@pytest.mark.slow
def test_replay(command):
    flags = "--index 2 --where winner=0 --where 'length>5' --games 500 --seat 1 --lang zh --json"
    told = evenhand.replay("duel", **KEYWORDS, index=2, where=["winner=0", "length>5"], games=500, seat=1, lang="zh")
    assert json.loads(command(f"replay duel {MATCH} {flags}")) == told.to_dict()
    assert command("replay --script games/duel.toml").strip() == str(evenhand.replay(script="games/duel.toml"))


def test_rules(command):
    listed = evenhand.rules("duel", house_rules=["rebate.py", "carry_over.py"], lang="zh")
    flags = "--house-rule rebate.py --house-rule carry_over.py --lang zh"
    assert json.loads(command(f"rules duel {flags} --json")) == listed.to_dict()
    assert command(f"rules duel {flags} --markdown").strip() == listed.to_markdown().strip()
    assert {"duel", "marshal"} <= {one["game"] for one in json.loads(command("rules --json"))}


def test_init(command):
    assert command("init").split() == ["study.toml"]
    for flag in ("rules", "preset"):
        command(f"init marshal --{flag} two_seats --out by-{flag}.toml")
        assert 'extends = "two_seats"' in Path(f"by-{flag}.toml").read_text("utf-8")
    assert command("init --ci --source vendor/evenhand").split()[0] == "balance.toml"
    assert "vendor/evenhand" in Path(".github/workflows/balance.yml").read_text("utf-8")
    assert evenhand.init("duel", out="third.toml") == [Path("third.toml")]


@pytest.mark.slow
def test_sweep(command):
    printed = json.loads(command("sweep marshal.toml --precision 0.1 --lang en --require-met --workers 1 --json"))
    assert (printed["lang"], printed["status"]) == ("en", "measured")
    assert Path(printed["folder"]).samefile("results/marshal")
    assert without(printed, "folder") == read_json("results/marshal/summary.json")
    last_line = command("sweep marshal.toml compare.toml --out both --workers 1").splitlines()[-1]
    assert Path(last_line).samefile("both/index.html")
    assert Path("both/compare/report.html").exists()


@pytest.mark.slow
@pytest.mark.parametrize(("name", "own"), [("exploit", "--rounds 1 --trials 8"), ("compare", "")])
def test_exploit_and_compare(name, own, command):
    variants = "--variant 'short: rounds=1,chips=8' --variant house_rule=off"
    line = f"{name} exploit.toml {MATCH} {variants} {own} --games 100 --lang zh --out asked --workers 1 --json"
    printed = json.loads(command(line))
    assert without(printed, "folder") == read_json("asked/summary.json")
    assert (printed["kind"], printed["seed"], printed["lang"], len(printed["house_rules"])) == (name, 9, "zh", 2)
    assert differences({"mode": "ten_number", "rounds": 2, "rebate": 3}, printed["rules"]) == []
    wanted = {"short": {"changes": {"rounds": 1, "chips": 8}}, "house_rule=off": {"house_rules": []}}
    assert differences(wanted, {one["name"]: one for one in printed["variants"]}) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        "sweep interrupted.toml",
        "exploit duel --player threshold --precision 0.05",
        f"compare duel {PAIR} --audit --precision 0.05",
    ],
)
def test_a_dry_run_takes_an_address_and_writes_nothing(line, command):
    estimate = json.loads(command(f"{line} --dry-run --ray local --workers 1 --json"))
    assert estimate["dry_run"] and estimate["games"] > 0
    assert not Path("results").exists()


@pytest.mark.slow
def test_atlas():
    index = Path(output("atlas marshal-two_seats --effort 0.01 --out maps --lang zh --workers 1").strip())
    assert index.samefile("maps/index.html")
    assert is_chinese(index.read_text("utf-8"))


def test_report(command):
    assert Path(command("report runs/compare --lang zh").strip()).samefile("runs/compare/report.html")
    assert '<html lang="zh' in Path("runs/compare/report.html").read_text("utf-8")
    assert Path(command("report runs/tuned --against runs/compare").strip()).name == "against-compare.html"


@pytest.mark.slow
def test_check(command):
    command("check gate/balance.toml --junit out.xml --markdown out.md --html out.html --lang zh --workers 1")
    assert "<testcase" in Path("out.xml").read_text("utf-8")
    assert is_chinese(Path("out.md").read_text("utf-8"))
    assert "<html" in Path("out.html").read_text("utf-8")


@pytest.mark.slow
def test_a_moved_balance_exits_1_until_it_is_accepted(monkeypatch):
    monkeypatch.chdir("gate")
    Path("../short.toml").write_text('game = "duel"\n[rules]\nrounds = 6\n')
    assert run("check --workers 1").code == 1
    assert run("check --update --workers 1").code == 0
    assert run("check --workers 1").code == 0


@pytest.mark.slow
def test_a_missed_target_exits_1_only_if_required():
    study = Path("compare.toml").read_text("utf-8")
    Path("missed.toml").write_text(f'{study}\n[[targets]]\nmetric = "length"\nmin = 500\n')
    assert run("sweep missed.toml --workers 1").code == 0
    assert run("sweep missed.toml --workers 1 --require-met").code == 1


def test_a_script_that_is_not_borne_out_exits_1():
    script = Path("games/duel-script.toml")
    script.write_text(script.read_text("utf-8").replace("stake = 4", "stake = 5"), "utf-8")
    assert run(f"replay --script {script.as_posix()}").code == 1


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("", 2),
        ("plya", 2),
        ("play", 2),
        (f"play chess {PAIR}", 2),
        (f"{PLAY} --no-such-flag", 2),
        (f"{PLAY} --games", 2),
        (f"{PLAY} --games many", 2),
        (f"{PLAY} --lang klingon", 2),
        (f"{PLAY} --set chipz=3", 2),
        ("sweep nowhere.toml", 2),
        ("report nowhere", 2),
        ("check nowhere.toml", 2),
        (f"replay duel {PAIR} --where 'length>9999' --games 10", 3),
    ],
)
def test_a_failure_has_its_exit_code_and_a_message(line, code):
    ran = run(line)
    assert (ran.code, ran.out) == (code, "")
    assert ran.err and "Traceback" not in ran.err
