"""A game that is replayed from its file before every move, and reviewed by an expert afterwards."""

import random

import pytest
from learning import scatterbrain
from places import EXAMPLES

from evenhand.sweeps.config.match_config import read_match
from evenhand.sweeps.replay import reviewing
from evenhand.sweeps.replay.acting import perform
from evenhand.sweeps.replay.resuming import ResumedGame
from evenhand.sweeps.replay.script import load_script, saved_game
from evenhand.sweeps.train.policy_file import encode

pytestmark = pytest.mark.slow
SHORT = {"rounds": 1, "hand_size": 3}
MATCHES = {
    "monsters": ("duel", {"extends": "monsters", "rules": SHORT}),
    "smuggling": ("duel", {"extends": "ten_number_smuggling", "rules": SHORT}),
    "assistants": ("duel", {"extends": "assistants", "rules": SHORT}),
    "board": ("duel", {"extends": "sixteen_xiangqi", "rules": SHORT}),
    "marshal": ("marshal", {"rules": {"hand_size": 4, "decks": 1}}),
    "leduc": (EXAMPLES / "games/leduc.py", {}),
}


def played_out(match, path):
    """Random legal moves, each from a fresh reading of the file. Returns how many questions were put."""
    path.write_text(saved_game(match, [], None, path.parent))
    picks, move, after = random.Random(1), None, 0
    for asked in range(1000):
        game = ResumedGame(load_script(path), ["one", "other"], "en")
        view = game.play_on(move, after=after)
        path.write_text(game.saved(path.parent))
        if not (prompt := view.prompt):
            return asked
        answers = [*(option.answer for option in prompt.listed), *prompt.numbers[:3]]
        move, after = prompt.written(picks.choice(answers)), view.moves
        if prompt.allows_auto and picks.random() < 0.5:
            move = f"{prompt.verbs[0]} auto"
    raise AssertionError("the game did not end")


@pytest.mark.parametrize("name", MATCHES)
def test_a_resumed_game_replays_and_an_expert_in_the_seat_changes_nothing(name, tmp_path, monkeypatch):
    game, keys = MATCHES[name]
    match = read_match(game, players=["random", "human"], seed=4, allows_human=True, **keys)
    asked = played_out(match, tmp_path / "game.toml")
    script = load_script(tmp_path / "game.toml")
    told = perform(script, None, "en")
    assert told.mismatches == () and told.story.length and not script.is_unfinished

    learner = scatterbrain(match.game, match.game.changed(match.rules))
    monkeypatch.setattr(reviewing, "any_expert", lambda game: learner)
    review = reviewing.review(script, "en", asks_expert=True)
    lines = [[line for step in story.steps for line in step.lines] for story in (told.story, review.story)]
    assert [line for line in lines[1] if " is asked: " not in line] == lines[0]
    assert len(review.choices) == asked or (name == "board" and 0 < len(review.choices) < asked)
    judged = [choice for choice in review.choices if choice.chances]
    assert judged and all(sum(choice.chances.values()) == pytest.approx(1) for choice in judged)
    for choice in review.choices:
        assert review.story.steps[choice.step].lines[-1].endswith(f"“{choice.question}”")
        assert name == "smuggling" or choice.chances.keys() <= choice.labels.keys()


def test_a_game_against_a_policy_can_be_saved_in_another_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    game = read_match("duel", players=["random"] * 2).game
    (tmp_path / "mine.json").write_bytes(encode(game, scatterbrain(game, SHORT).mind))
    (tmp_path / "games").mkdir()
    match = read_match("duel", rules=SHORT, players=["human", "mine.json:skill=3"], allows_human=True)
    assert played_out(match, tmp_path / "games/game.toml")
