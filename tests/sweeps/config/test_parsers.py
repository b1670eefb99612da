"""Whatever is typed, the study, gate and player parsers give a result or an InputError."""

import copy
import os

import pytest
import tomli_w
import toy_game
from hypothesis import example, given, settings
from hypothesis import strategies as st

from evenhand import InputError
from evenhand.sweeps.config import games
from evenhand.sweeps.config.players import read_player
from evenhand.sweeps.config.study_file import load_study
from evenhand.sweeps.gate.scenarios import load_gate

EXAMPLES = int(os.environ.get("EVENHAND_EXAMPLES", 250))
GAME = toy_game.GAME
STUDY = {
    "title": "A study",
    "game": "toy",
    "seed": 1,
    "extends": "pushy",
    "house_rules": [],
    "games": 1000,
    "minutes_each": 0.5,
    "lang": "en",
    "rules": {"sides": 20, "pushing": True},
    "players": {"careful": "steady:edge=2", "plain": "random"},
    "matchups": [["careful", "plain"]],
    "tune": {"head_start": {"min": 0, "max": 8, "step": 2}, "push_gain": [5, 10]},
    "targets": [
        {"metric": "score", "players": ["careful", "plain"], "value": 0.6, "tolerance": 0.01, "rules": {"turns": 2}},
        {"metric": "length", "players": ["plain", "plain"], "min": 1, "max": 2, "minus": {"metric": "draw_rate"}},
    ],
    "adapt": {"players": ["careful"], "trials": 4, "knobs": ["edge"]},
    "budget": {"trials": 10, "games": 100000, "minutes": 1},
}
GATE = {
    "title": "A gate",
    "game": "toy",
    "tolerance": "1%",
    "scenarios": [
        {
            **{key: STUDY[key] for key in ("seed", "extends", "house_rules", "rules")},
            "name": "one",
            "players": ["steady", "random"],
            "metrics": {"length": {"min": 1, "max": 2, "tolerance": 0.1}, "score": {"tolerance": "2%"}},
        }
    ],
}
AWKWARD = [
    *(0, -1, 55, 0.5, 10**18, 10**400, 1e308, 1e-320, float("nan"), float("inf"), True),
    *("", " ", "55%", "1e999", "1e-999", "-0", "1,5", "{}", "{x}", "\0", "~nobody/a.py:b", "x" * 5000, "筹码"),
    *("a" * 300 + ".py:b", "\0.py:a", ".", "/", "exploit", "minutes", "careful", "steady:edge", "human"),
    *([], [[]], [{}], {}, {"": 1}, {"min": 5}, [1, "a"], ["plain"] * 7),
]
values = st.sampled_from(AWKWARD) | st.text(max_size=8) | st.integers() | st.dates()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(games.GAME_MODULES, "toy", "toy_game")
        yield tmp_path_factory.mktemp("我的 studies")


def places(node, place=()):
    members = node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ()
    for key, member in members:
        yield (*place, key)
        yield from places(member, (*place, key))


def spoilt(document):
    """`document` with one value replaced, one key renamed, or one entry left out."""

    def spoil(place, how, value):
        node = changed = copy.deepcopy(document)
        for key in place[:-1]:
            node = node[key]
        if how == "replace":
            node[place[-1]] = value
        elif how == "rename" and isinstance(node, dict):
            node[str(value)] = node.pop(place[-1])
        else:
            del node[place[-1]]
        return changed

    hows = st.sampled_from(["replace", "replace", "replace", "rename", "remove"])
    return st.builds(spoil, st.sampled_from(list(places(document))), hows, values)


def saved(folder, document):
    (path := folder / "my file.toml").write_text(tomli_w.dumps(document), "utf-8")
    return path


def test_the_samples_are_sound(folder):
    assert len(load_study(saved(folder, STUDY)).targets) == 2
    assert len(load_gate(saved(folder, GATE)).scenarios[0].limits) == 2


@pytest.mark.slow
@settings(max_examples=EXAMPLES)
@given(st.tuples(st.just(load_study), spoilt(STUDY)) | st.tuples(st.just(load_gate), spoilt(GATE)))
def test_a_spoilt_file_is_read_or_refused_by_name(folder, case):
    load, document = case
    try:
        assert load(saved(folder, document)).title
    except InputError as error:
        assert "my file.toml" in str(error)


pieces = ["steady", "random", "edge", "push-percent", "without", "push", "a.py", "1", "000", "%", "~x", "\0", "筹"]


@settings(max_examples=EXAMPLES)
@given(st.lists(st.sampled_from([*pieces, *":::===,,+. ：，＝“/"]), max_size=9).map("".join) | st.text())
@example("steady:edge=1,000,without=push")
@example("\0.py:a")
@example("~no_such_user/a.py:a")
def test_any_spec_is_read_or_refused(spec):
    try:
        player = read_player(GAME, spec)
    except InputError as error:
        assert spec in str(error)
    else:
        assert read_player(GAME, player.spec) == player


@given(st.integers(0, 1000), st.integers(0, 100), st.sets(st.sampled_from(["push", "skill"]), min_size=1))
def test_specs_round_trip_however_they_are_typed(edge, percent, barred):
    player = read_player(GAME, "steady").with_knobs({"edge": edge, "push_percent": percent}).barred_from(*barred)
    typed = f" Steady： EDGE ＝ {edge:,}，Push-Percent={percent}％；without={' + '.join(barred)}，"
    assert read_player(GAME, typed) == read_player(GAME, player.spec) == player


@pytest.mark.parametrize("place", ["我的 策略", "a,b", "（新）", "odds=1"])
def test_chinese_names_and_awkward_paths(folder, place):
    (folder / place).mkdir()
    source = "from toy_game import ToyStrategy\nclass 稳健(ToyStrategy):\n    edge = 1\n"
    (folder / place / "my bots.py").write_text(source, "utf-8")
    text = f"""
        title = “先手，该加多少？（第２版）”
        game = "toy"
        [players]
        老王 = "{place}/my bots.py：稳健：edge＝3"
        小 李 = '{place}\\my bots.py:稳健'
        [[targets]]
        metric = "score"
        players = [“小 李”，“老王”]
        value = 55％
    """
    (path := folder / "先手 研究.toml").write_bytes(text.replace("\n", "\r\n").encode("gbk"))
    study = load_study(path)
    assert study.title.en == "先手，该加多少？（第２版）"
    assert {name: player.settings["edge"] for name, player in study.players.items()} == {"老王": 3, "小 李": 1}
    assert study.targets[0].term.players == ("小 李", "老王")
    assert read_player(GAME, study.players["老王"].spec) == study.players["老王"]
