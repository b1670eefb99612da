"""A seat at the table: playing by clicks, what the browser is sent, and the review afterwards."""

import json
import re

import pytest
from workbench_rig import PHONE, downloaded, field, serving, settled, visiting, with_kuhn

import evenhand

pytestmark = pytest.mark.slow
#: Pairs of deals that differ only in what seat 0 has not seen: the head of a script, its first moves, and the two.
TWINS = {
    "basic": ('game = "duel"', ["0 deal 2 3 4 5 6", "0 lit #1", "1 lit #1"], "1 deal 7 8 9 10 J", "1 deal 7 K K Q Q"),
    "blind": ('game = "duel"\nextends = "blind"', ["1 deal 2 3 4 5 6"], "0 deal 7 8 9 10 J", "0 deal K K Q Q A"),
    "marshal": (
        'game = "marshal"\nrules = { hand_size = 4 }',
        ["0 deal 2h 5s 9c Kd", "0 draw Qs"],
        "1 deal 3c 7d 8h Js",
        "1 deal 4d 6c 10s Ah",
    ),
    "kuhn": ('game = "../../kuhn.py"', ["0 card.is 2"], "0 card.is 1", "0 card.is 3"),
}


def sit_down(page):
    page.get_by_role("button", name="Sit down").click()
    page.wait_for_url("**playing=*")
    return settled(page, "table")


def test_a_duel_is_played_by_mouse_and_keyboard_and_then_stepped_through(browser, served):
    with visiting(browser, served, "/play", {"game": "duel", "set.rounds": 1, "deal": 7}) as page:
        field(page, "player.1").select_option("threshold")
        sit_down(settled(page))
        hand, theirs = (page.locator(".zone").nth(seat).locator(".card") for seat in range(2))
        assert hand.all_text_contents() == [
            label.split("=")[-1] for label in page.locator(".answer.card").all_text_contents()
        ]
        assert theirs.all_text_contents().count("?") == 4 and page.locator(".chip").count() == 32
        hand.nth(1).click()
        assert "active" in settled(page, "table").locator(".zone .card").nth(1).get_attribute("class")
        question = page.text_content("#question")
        page.reload()
        assert settled(page, "table").text_content("#question") == question
        page.locator(".answer").last.click()
        while not settled(page, "table").locator("#outcome").count():
            page.keyboard.press("Tab")
            page.keyboard.press("Enter")
        outcome = page.text_content("#outcome")
        _, copy = downloaded(page, "Save a copy")
        told = evenhand.replay(script=copy)
        assert outcome == {0: "You win.", 1: "You lose.", None: "The game is drawn."}[told.winner]
        assert told.mismatches == () and told.length == 5

        page.get_by_role("link", name="Step through the game").click()
        page.wait_for_url("**/review?*")
        settled(page, "review").keyboard.press("ArrowRight")
        assert page.locator(".step-lines li").last.text_content() == "Seat 0 is asked: “Play which card?”"
        dealt = told.to_dict()["steps"][0]["zones"]
        faces = [card["face"] for zone in dealt for _, cards in zone["cards"] for card in cards]
        assert page.locator(".zones .card").all_text_contents() == faces and "" not in faces


def test_the_expert_gives_its_view_of_each_choice(browser, served):
    fields = {"game": "kuhn.py", "player.1": "expert", "knobs.1": "games=20000", "seat": 0, "deal": 3}
    with visiting(browser, served, "/play", fields, PHONE) as page:
        field(page, "skill.1").select_option("2")
        assert "skill=2" in sit_down(settled(page)).locator(".zone h5").nth(1).text_content()
    # With the lowest card, calling a bet can only lose.
    (served.folder / "blunder.toml").write_text(
        'game = "kuhn.py"\nplayers = ["human", "expert:games=20000"]\nseed = 1\n'
        '[[steps]]\nmoves = ["0 card.is 1", "0 card.is 3", "0 opens no"]\n'
        '[[steps]]\nmoves = ["1 opens yes"]\n[[steps]]\nmoves = ["0 calls yes"]\n[expect]\nwinners = [1]\n'
    )
    with visiting(browser, served, "/review", {"saved": "blunder.toml"}, PHONE) as page:
        rows = settled(page, "review").locator("#choices tbody tr")
        step, question, chosen, share, favourite, _, verdict = rows.last.locator("td").all_text_contents()
        assert rows.count() == 2 and (question, chosen, favourite) == ("Call the bet?", "yes", "no")
        assert int(share.rstrip("%")) < 5 and verdict == "Worth a look"
        assert "its check" in page.text_content("#choices")
        page.locator(".slider").fill(str(int(step) - 1))
        assert page.locator(".opinion .given span").all_text_contents() == ["yes", "", "", share]


def test_a_move_on_the_board_is_two_clicks(browser, served):
    fields = {"game": "duel", "preset": "sixteen_xiangqi", "player.1": "threshold", "deal": 1}
    with visiting(browser, served, "/play", fields) as page:
        sit_down(page)
        while not settled(page, "table").text_content("#question").startswith("Move from"):
            page.locator(".answer:visible").last.click()
        source = page.locator(".ring").first.get_attribute("aria-label")
        page.locator(".ring").first.click()
        target = page.locator(".ring:not(.picked)").first.get_attribute("aria-label")
        page.locator(".ring:not(.picked)").first.press("Enter")
        settled(page, "table")
        name = re.search(r"playing=([^&]+)", page.url)[1]
        assert f"0 move {source} {target}" in (served.folder / ".workbench/playing" / name).read_text()


@pytest.mark.parametrize("twins", TWINS)
def test_what_is_sent_does_not_depend_on_a_hidden_card_or_the_seed(served, twins):
    head, shared, *hidden = TWINS[twins]
    (playing := served.folder / ".workbench/playing").mkdir(parents=True, exist_ok=True)
    sent, reviewed = [], []
    for seed, move in zip((731_904, 550_217), hidden, strict=True):
        steps = f"[[steps]]\nmoves = {json.dumps([*shared, move])}"
        script = f'{head}\nplayers = ["human", "random"]\nseed = {seed}\nunfinished = true\n{steps}'
        (playing / "twin.toml").write_text(script)
        fields = {"playing": "twin.toml"}
        sent.append([served.get("/play", fields), served.last("table", fields), served.last("table", fields)])
        for path in ("/saved", "/review"):
            served.get(path, {"saved": ".workbench/playing/twin.toml"}, status=400)
        assert "problem" in served.ask("review", {"saved": ".workbench/playing/twin.toml"})[-1]
        kept = re.search("saved=games%2F([^&]+)", served.last("leave", fields, "go"))[1]
        reviewed.append(re.search(r'"zones":.*"boards"', served.last("review", {"saved": f"games/{kept}"}))[0])
        assert "You left the game." in served.last("table", {"playing": kept, "at": 2, "move": "play #1"})
    assert sent[0] == sent[1] and 'id="question"' in sent[0][1]
    assert reviewed[0] != reviewed[1], "the two deals do differ"


def test_a_game_outlasts_a_restart_and_a_stale_or_illegal_move_changes_nothing(tmp_path):
    folder = with_kuhn(tmp_path / "bench")
    with serving(folder) as served:
        address = served.last("sit_down", {"game": "duel", "player.1": "random", "deal": 1}, "go")
        game = {"playing": re.search("playing=([^&]+)", address)[1]}
        assert "is not one of the choices" in served.last("table", game | {"at": 0, "move": "play #9"})
        table = served.last("table", game | {"at": 0, "move": "play #1"})
        assert 'data-at="1"' in table
        assert served.last("table", game | {"at": 0, "move": "play #1"}) == table
        token = served.token
    with serving(folder) as served:
        assert game["playing"] in served.get("/play")
        assert served.last("table", game) == table.replace(token, served.token)
