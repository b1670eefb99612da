"""Each form of each key means the same at every entrance."""

import json
from pathlib import Path

import pytest
import tomli_w

import evenhand
from evenhand import InputError
from evenhand.cli.parsing import parse
from evenhand.cli.signature import Command
from evenhand.sweeps.config.match_config import read_match
from evenhand.sweeps.config.overrides import Overrides
from evenhand.sweeps.config.specs import read_pairs, split_file
from evenhand.sweeps.config.study_file import load_study
from evenhand.sweeps.config.toml_file import TomlTable
from evenhand.sweeps.config.variants import as_typed, read_variants
from evenhand.sweeps.gate.scenarios import load_gate
from evenhand.sweeps.replay.script import load_script

MINE = """
from evenhand import parameter
import toy_game

class toll(toy_game.ToyRule):
    toll_fee: int = parameter(1, high=9)

class tax(toy_game.ToyRule):
    tax_rate: int = parameter(1, high=9)

class 稳健(toy_game.ToyStrategy):
    pass
"""
USUAL = {"game": "toy", "players": ["steady", "random"]}
FLAGS = {"house_rules": "--house-rule", "extends": "--rules", "rules": "--set", "players": "--player", "seed": "--seed"}


@pytest.fixture(autouse=True)
def scratch(toy, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(MINE, "utf-8")
    Path("a.toml").write_text("[rules]\nturns = 3\nsides = 6")
    Path("b+.toml").write_text("sides = 9")
    Path("b.toml").write_text("sides = 8")


def saved(keys):
    (path := Path("entrance.toml")).write_text(tomli_w.dumps(keys), "utf-8")
    return path


def first_match(study):
    return study.match(study.matchups[0])


def by_arguments(keys):
    return read_match(**USUAL | keys)


def by_flags(keys):
    words = ["toy"]
    for key, given in ({"players": USUAL["players"]} | keys).items():
        if isinstance(given, dict):
            given = list(given.values()) if key == "players" else [f"{name}={one}" for name, one in given.items()]
        words += [f"{FLAGS[key]}={one}" for one in (given if isinstance(given, list) else [given])]
    return read_match(**parse(Command.named("play"), words))


def by_overrides(keys):
    return first_match(Overrides(TomlTable.of_arguments(**keys)).laid_over(USUAL))


def by_study(keys):
    return first_match(load_study(saved(USUAL | keys)))


def by_scenario(keys):
    return load_gate(saved(USUAL | {"scenarios": [keys]})).scenarios[0].match


def by_top_of_gate(keys):
    scenario = load_gate(saved(USUAL | keys | {"scenarios": [{"name": "one"}]})).scenarios[0]
    # This is what a baseline keeps.
    assert scenario.inputs.match(Path()) == scenario.match
    return scenario.match


def by_script(keys):
    return load_script(saved(USUAL | keys | {"unfinished": True})).match


def by_variant_table(keys):
    study = load_study(saved(USUAL | {"variants": {"other": keys}}))
    return read_variants(study)[1].match(study.matchups[0])


def by_variant_flag(keys):
    study = load_study(USUAL)
    return read_variants(study, as_typed({"other": keys}))[1].match(study.matchups[0])


WITH_PLAYERS = [by_arguments, by_flags, by_overrides, by_study, by_scenario, by_top_of_gate, by_script]
ENTRANCES = [*WITH_PLAYERS, by_variant_table, by_variant_flag]


@pytest.mark.parametrize("entrance", ENTRANCES)
@pytest.mark.parametrize(
    ("keys", "changed"),
    [
        ({"extends": "Pushy"}, {"pushing": True}),
        ({"extends": "b+.toml"}, {"sides": 9}),
        ({"extends": "a.toml"}, {"turns": 3, "sides": 6}),
        ({"extends": ["pushy", "a.toml", "b.toml"]}, {"pushing": True, "turns": 3, "sides": 8}),
        ({"extends": ["b.toml", "a.toml"], "rules": {"turns": 2}}, {"turns": 2, "sides": 6}),
        ({"rules": {"骰面": "1,000"}}, {"sides": 1000}),
        ({"rules": "sides=1,000,turns=2"}, {"sides": 1000, "turns": 2}),
        ({"rules": ["sides＝６；turns=2", "Head-Start = 1"]}, {"sides": 6, "turns": 2, "head_start": 1}),
    ],
    ids=json.dumps,
)
def test_rules(entrance, keys, changed):
    match = entrance(keys)
    assert match.game.changed(match.rules) == changed


@pytest.mark.parametrize("entrance", ENTRANCES)
@pytest.mark.parametrize(
    ("given", "names"),
    [
        ("mine.py", ["toll", "tax"]),
        ("mine.py:tax", ["tax"]),
        ("mine.py：tax", ["tax"]),
        (["mine.py:tax", "mine.py：toll"], ["tax", "toll"]),
        ("off", []),
    ],
    ids=json.dumps,
)
def test_house_rules(entrance, given, names):
    assert entrance({"house_rules": given}).game.house_files == tuple(f"mine.py:{name}" for name in names)


@pytest.mark.parametrize("entrance", WITH_PLAYERS)
@pytest.mark.parametrize("form", [list, lambda specs: dict(zip("ab", specs, strict=True))], ids=["list", "table"])
def test_players_and_seed(entrance, form):
    match = entrance({"players": form(["mine.py：稳健", "Steady：edge＝1,000"]), "seed": "1e3"})
    assert ([player.spec for player in match.players], match.seed) == (["mine.py:稳健", "steady:edge=1000"], 1000)


@pytest.mark.parametrize("entrance", ENTRANCES)
@pytest.mark.parametrize(
    ("keys", "english", "chinese"),
    [
        ({"extends": ["pushy", "pushi"]}, "Did you mean `pushy`?", "既不是文件，也不是预设"),
        ({"rules": "sides=6,sides=8"}, "`sides` is set twice", "`sides` 设置了两次"),
        ({"rules": "sides=6 turns=2"}, "is not one rule", "不是一条带取值的规则"),
        ({"house_rules": "mine.py：tol"}, "Did you mean `toll`?", "是不是 `toll`？"),
    ],
    ids=lambda value: json.dumps(value)[:30],
)
def test_a_mistake_is_refused_alike_in_both_languages(entrance, keys, english, chinese):
    with pytest.raises(InputError) as raised:
        entrance(keys)
    assert english in str(raised.value) and chinese in raised.value.say("zh")


def test_a_variant_that_is_no_table_is_refused_before_its_flag_is_written():
    for command in (evenhand.compare, evenhand.exploit):
        with pytest.raises(InputError, match="a variant is a table"):
            command("toy", variants={"short": 2})


def test_overrides_keep_a_studys_house_rules_and_their_flags_read_back():
    study = USUAL | {"house_rules": "mine.py:toll", "rules": {"toll_fee": 2}, "seed": 5}
    overrides = Overrides(TomlTable.of_arguments(house_rules=Path("mine.py:tax"), rules="tax_rate=3,turns=2"))
    laid = overrides.laid_over(study)
    assert (laid.given, laid.seed) == ({"toll_fee": 2, "tax_rate": 3, "turns": 2}, 5)
    assert overrides.flags(laid) == ["--house-rule", "mine.py:tax", "--set", "tax_rate=3", "--set", "turns=2"]


@pytest.mark.parametrize(
    ("spec", "parts"),
    [
        ("counter:caution=3", (None, "counter:caution=3")),
        ("counter:board=mine.py:deep", (None, "counter:board=mine.py:deep")),
        (r"C:\bots\Mine.PY：deep:edge=1", (r"C:\bots\Mine.PY", "deep:edge=1")),
        (" a.py.d/b.py ", ("a.py.d/b.py", "")),
    ],
)
def test_a_file_is_split_from_its_name(spec, parts):
    assert split_file(spec) == parts


def test_a_teammates_path_may_hold_an_equals_sign():
    assert read_pairs(["board=odds=1/a.py:deep,edge=2"]) == {"board": "odds=1/a.py:deep", "edge": "2"}
