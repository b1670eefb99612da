import json
import shlex

import pytest
from learning import TINY, course_of
from places import EXAMPLES

import evenhand
from evenhand import InputError
from evenhand.cli import main
from evenhand.sweeps.config.games import load_game
from evenhand.sweeps.config.players import read_player
from evenhand.sweeps.execution.runner import Runner
from evenhand.sweeps.train.policy_file import encode
from evenhand.sweeps.train.training import progress_file, train

DUEL = load_game("duel")
pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("kept")]


def score(first, second, rules=TINY, games=4000, **more):
    return evenhand.play("duel", rules=rules, players=[first, second], games=games, **more).to_dict()["metrics"][
        "score.0"
    ]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("policies") / "my reply, v1.json"
    return evenhand.train("duel", rules=TINY, against=["cautious"], games=10_000, out=path)


def test_a_best_response_beats_its_opponent_and_its_file_plays_as_measured(saved):
    assert saved.scores["cautious"]["low"] > max(score("counter", "cautious")["high"], 0.5)
    assert score(saved.player, "cautious", games=2500) == saved.scores["cautious"]
    assert "reply" not in saved.to_dict() and saved.reply is None


def test_it_says_what_the_player_does_differently(tmp_path):
    # This opponent surrenders every card, so there is nothing to gain by surrendering first.
    quitter = "threshold:surrender_upto=13"
    result = evenhand.train("duel", rules=TINY, against=[quitter], games=4000, out=tmp_path / "p.json")
    habit = result.to_dict()["play"]["habits"][0]
    assert (habit["decision"], habit["theirs"]) == ("surrender", 1) and habit["own"] < 0.6
    assert result.to_dict()["play"]["relies_on"][0]["decision"] == "surrender"
    assert f"of its chances, and “{quitter}” in 100%" in " ".join(str(result).split())


def test_the_file_is_the_same_for_any_number_of_workers(tmp_path):
    for workers in (1, 3):
        evenhand.train("duel", rules=TINY, games=2000, workers=workers, out=tmp_path / f"{workers}.json")
    evenhand.train("duel", rules=TINY, games=2000, seed=2, out=tmp_path / "other.json")
    assert (tmp_path / "1.json").read_bytes() == (tmp_path / "3.json").read_bytes()
    assert (tmp_path / "1.json").read_bytes() != (tmp_path / "other.json").read_bytes()


class Interrupted(Runner):
    def __init__(self, lessons):
        super().__init__(workers=2)
        self.lessons_left = lessons

    def learn(self, lessons):
        self.lessons_left -= 1
        if self.lessons_left < 0:
            raise KeyboardInterrupt
        return super().learn(lessons)


@pytest.mark.parametrize("against", [(), ("counter",)], ids=["expert", "race"])
def test_an_interrupted_training_goes_on_to_the_same_policy(tmp_path, monkeypatch, against):
    monkeypatch.setattr("evenhand.sweeps.train.course._WORTH_A_RACE", 0)
    course = course_of(DUEL, TINY, *against, games=6000)
    with Interrupted(1000) as runner:
        [whole] = train(runner, [course])
    with pytest.raises(KeyboardInterrupt), Interrupted(2) as first:
        train(first, [course], tmp_path)
    with Interrupted(1000) as second:
        [resumed] = train(second, [course], tmp_path)
    assert encode(DUEL, resumed) == encode(DUEL, whole)
    assert first.games_played + second.games_played == runner.games_played == pytest.approx(6000, abs=32)
    with Interrupted(0) as idle:
        assert train(idle, [course], tmp_path) == [whole]


def test_damaged_progress_is_trained_again(tmp_path):
    course = course_of(DUEL, TINY, "counter", games=640)
    with Runner(workers=1) as runner:
        before = train(runner, [course], tmp_path)
        progress_file(course, tmp_path).write_bytes(progress_file(course, tmp_path).read_bytes()[:999])
        assert train(runner, [course], tmp_path) == before and runner.games_played == 2 * 640


def test_a_policy_plays_wherever_a_player_does(saved, tmp_path, capsys):
    barred = evenhand.play("duel", rules=TINY, players=[f"{saved.player}:without=surrender", "counter"], games=500)
    assert barred.to_dict()["metrics"]["per_game.surrender.0"]["value"] == 0
    told = evenhand.replay("duel", rules=TINY, players=[saved.player, "counter"], index=3)
    assert main(shlex.split(told.command)[1:]) == 0 and capsys.readouterr().out.strip() == str(told).strip()
    study = {"game": "duel", "rules": TINY, "players": {"mine": saved.player, "bot": "cautious"}, "games": 400}
    swept = evenhand.sweep(study | {"challenge": False}, out=tmp_path / "out", workers=1)
    assert swept.tables["players"].filter(role="strongest")["name"].item() == "mine"


@pytest.mark.parametrize(
    ("game", "rules", "message"),
    [
        ("duel", {"mode": "blind"}, "cannot play `mode=blind`, because it was trained with `mode=basic`"),
        ("duel", {"economy": "smuggling"}, "cannot play `economy=smuggling`"),
        ("duel", {"forced_light": True}, "cannot play `forced_light=true`"),
        ("duel", {"seats": 3}, "trained for 2 seats, not 3"),
        ("marshal", {}, "it plays `duel`, not `marshal`"),
    ],
)
def test_a_policy_refuses_rules_that_it_cannot_play(saved, game, rules, message):
    with pytest.raises(InputError, match=message):
        evenhand.play(game, rules=(TINY if game == "duel" else {}) | rules, players=[saved.player, "random"], games=2)


def test_other_numbers_earn_a_note(saved):
    result = evenhand.play("duel", rules=TINY | {"chips": 9}, players=[saved.player, "random"], games=2)
    assert result.notes == ("A learned player was trained with `chips=8`, and may play these rules less well.",)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data | {"format_version": 2}, "newer Evenhand"),
        (lambda data: data | {"tutor": "bot.py:evil"}, "newer Evenhand"),
        (lambda data: data | {"weights": {"bias": "AAAA"}}, "damaged"),
        (lambda data: data | {"weights": {"bias": "/" * 171 + "="}}, "damaged"),
        (lambda data: data | {"ranged": {"chips": ["many"]}}, "`chips`"),
        (lambda data: {"game": "duel"}, "not a policy"),
        (lambda data: [data], "not a policy"),
    ],
)
def test_a_bad_file_is_explained(saved, tmp_path, change, message):
    with open(saved.player, "rb") as file:
        (tmp_path / "bad.json").write_text(json.dumps(change(json.load(file))))
    with pytest.raises(InputError, match=rf"bad\.json: .*{message}"):
        read_player(DUEL, str(tmp_path / "bad.json"))


def test_a_file_that_an_editor_saved_again_still_plays(saved, tmp_path):
    with open(saved.player, encoding="utf-8") as file:
        text = file.read().replace("\n", "\r\n")
    for encoding in ("utf-8-sig", "utf-16"):
        (tmp_path / "edited.json").write_bytes(text.encode(encoding))
        assert read_player(DUEL, str(tmp_path / "edited.json")).mind == read_player(DUEL, saved.player).mind


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("missing.json", "cannot read this file"),
        ("expret", "Did you mean `expert`"),
        ("expert:skill=11", "out of range"),
        ("expert:games=3", "`games`"),
        ("learned", "give its id"),
        ("learned:id=../x", "keeps no learned player"),
    ],
)
def test_a_bad_spec_is_explained(spec, message):
    with pytest.raises(InputError, match=message):
        read_player(DUEL, spec)


def test_training_never_replaces_another_kind_of_file(tmp_path):
    (study := tmp_path / "study.toml").write_text('game = "duel"')
    for out, message in (
        (study, "something other than a policy"),
        (tmp_path, "own file"),
        (study / "p", "cannot write"),
    ):
        with pytest.raises(InputError, match=message):
            evenhand.train("duel", out=out)
    assert study.read_text() == 'game = "duel"'


def test_the_command_prints_json_whose_player_can_be_seated(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    flags = ["--set", "rounds=1,hand_size=2,chips=8", "--games", "2000", "--json"]
    assert main(["train", "duel", *flags, "--out", "counter"]) == 0
    data = json.loads(capsys.readouterr().out)
    assert set(data["scores"]) == set(DUEL.strategies) and data["reply"]["low"] < data["reply"]["high"]
    assert score(data["player"], "counter", games=1000) == data["scores"]["counter"]


def test_it_learns_a_house_rule_with_three_seats_and_a_users_opponent(tmp_path):
    more = {"house_rules": [EXAMPLES / "rebate.py"], "rules": TINY | {"seats": 3}}
    opponent = f"{EXAMPLES / 'strategies.py'}:steady"
    result = evenhand.train("duel", against=[opponent], games=4000, out=tmp_path / "p.json", **more)
    assert result.scores[opponent]["low"] > 0.5


def test_it_learns_marshal(tmp_path):
    rules = {"hand_size": 5, "decks": 1}
    result = evenhand.train("marshal", rules=rules, against=["random"], games=2000, out=tmp_path / "p.json")
    assert result.scores["random"]["low"] > 0.6
