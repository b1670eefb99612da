"""The what-if page, in a real browser and over HTTP."""

import base64
import csv
import html
import io
import json
import re
import shutil
import tomllib

import pytest
from places import EXAMPLES
from workbench_rig import PHONE, downloaded, field, settled, until, visiting

import evenhand

pytestmark = pytest.mark.slow
KUHN = {"game": "kuhn.py"}
ENDLESS = KUHN | {"games": 10**9, "set.bet": 2}


def figures_in(fragment):
    """The rows of its first download."""
    content = base64.b64decode(re.search(r'href="data:text/csv[^,]*,([^"]+)', fragment)[1])
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))[1:]


def assert_as_compared(fragment, result):
    expected = [row for row in result.summary["comparisons"] if None not in (row["baseline"], row["measured"])]
    rows = [row for row in figures_in(fragment) if row[1] and row[4]]
    assert len(rows) == len(expected) > 3
    for row, compared in zip(rows, expected, strict=True):
        gap = compared["difference"]
        wanted = [compared["baseline"], compared["measured"], gap["value"], gap["low"], gap["high"]]
        assert [float(row[at]) for at in (1, 4, 7, 8, 9)] == pytest.approx(wanted, rel=1e-5, abs=1e-9)
        assert (row[10] == "Real difference") == compared["is_finding"]


def test_moving_a_rule_gives_the_figures_of_compare_and_an_address_that_holds_it(browser, served, monkeypatch):
    monkeypatch.chdir(served.folder)
    with visiting(browser, served) as page:
        assert field(page, "game").input_value() == "kuhn.py"
        assert settled(page, "figures").text_content(".headline") == "The rules as they are"
        assert page.text_content('[id="help-set.bet"]') == "The size of a bet"
        slider = page.get_by_role("slider", name="Bet")
        slider.press("ArrowRight")
        slider.press("ArrowRight")
        settled(page, "figures")
        assert page.evaluate("document.activeElement.id") == "slider-set.bet", "a redrawn page keeps the focus"
        assert field(page, "set.bet").input_value() == "3"
        assert page.text_content(".headline") == "“Bet = 3” plays differently"
        assert page.text_content("#figures .status") == "All 100,000 games are in."
        assert page.locator("#figures .block > h3").all_text_contents()[:2] == ["Unchanged", "With your changes"]
        assert_as_compared(page.inner_html("#figures"), evenhand.compare("kuhn.py", variants=["bet=3"], workers=1))
        name, path = downloaded(page, "Download rules.toml")
        assert (name, tomllib.loads(path.read_text())) == ("rules.toml", KUHN | {"rules": {"bet": 3}})
        page.goto(page.url)
        assert field(settled(page), "set.bet").input_value() == "3"
        page.click("#undo")
        assert settled(page, "figures").text_content(".headline") == "The rules as they are"
        assert "set." not in page.url


def test_the_duels_controls_follow_its_declarations_on_a_phone(browser, served):
    with visiting(browser, served, "/", {"game": "duel", "games": 200}, PHONE) as page:
        assert page.text_content('[for="field-set.chips"]') == "Chips 筹码"
        assert field(page, "set.lit_cards").count() == 1 and field(page, "set.alarm_threshold").count() == 0
        assert "Alarm threshold" in page.text_content("#idle")
        field(page, "set.economy").select_option("smuggling")
        assert field(settled(page), "set.alarm_threshold").is_visible()

        field(page, "set.lit_cards").fill("2")
        field(page, "set.mode").select_option("blind")
        settled(page, "figures")
        assert "needs mode=basic" in page.text_content('[id="control-set.lit_cards"] .problem-note')
        assert page.locator("#download").count() == 0
        page.click('[id="was-set.lit_cards"] button')
        field(page, "set.chips").fill("many")
        assert settled(page).text_content('[id="control-set.chips"] .problem-note') == "many is not a number."
        field(page, "set.chips").fill("１４")
        settled(page, "figures")
        assert page.locator(".problem-note:visible").count() == 0 and field(page, "set.lit_cards").count() == 0
        assert "Chips = 14" in page.text_content("#glance")
        assert page.locator("#glance").bounding_box()["y"] < page.viewport_size["height"]

        field(page, "game").select_option("kuhn.py")
        assert "set." not in settled(page, "figures").url


def test_presets_players_and_handicaps_give_the_figures_of_compare(served):
    players = {"player.0": "counter", "player.1": "threshold", "knobs.1": "surrender_upto=4", "seating": "fixed"}
    fields = {
        "game": "duel",
        "preset": "monsters",
        "set.chips.1": 20,
        "set.look_back": "false",
        "games": 1001,
        "seed": 5,
    }
    result = evenhand.compare(
        "duel",
        extends="monsters",
        variants=["chips.1=20,look_back=false"],
        players=["counter", "threshold:surrender_upto=4"],
        seating="fixed",
        games=1001,
        seed=5,
        workers=1,
    )
    assert_as_compared(served.last("figures", fields | players), result)
    assert result.summary["commands"][0] in html.unescape(served.get("/", fields | players))


def test_the_figures_tighten_until_a_newer_change_takes_over(served):
    def half_width(fragment):
        low, high = map(float, figures_in(fragment)[0][8:10])
        return high - low

    with served.response("POST", served.address("/ask/figures", ENDLESS)) as older:
        looks = (reply["html"] for reply in map(json.loads, older) if "html" in reply)
        first = half_width(next(looks))
        assert any(half_width(look) < first / 2 for look in looks)
        assert served.last("figures", KUHN | {"set.bet": 4, "games": 100}, "done") == 1
        assert all(reply.get("done") != 1 for reply in map(json.loads, older))


def test_a_closed_tab_stops_its_games(served):
    def seconds_used():
        return sum(sum(process.cpu_times()[:2]) for process in served.family())

    with served.response("POST", served.address("/ask/figures", ENDLESS)) as response:
        next(line for line in response if b"html" in line)
        response.close()
    readings = []
    until(lambda: readings.append(seconds_used()) or (len(readings) > 10 and readings[-1] - readings[-10] < 0.03))


def test_the_folders_strategies_house_rules_and_rule_files_are_on_offer(served):
    for name in ("strategies.py", "redraw.py"):
        shutil.copy(EXAMPLES / name, served.folder)
    (served.folder / "short.toml").write_text('game = "duel"\n[rules]\nrounds = 2\n')
    page = served.get("/", {"game": "duel", "preset": "short.toml", "house.redraw.py:paid_redraw": "true"})
    assert 'value="strategies.py:steady"' in page and "Chips that a redraw costs" in page
    assert re.search(r'id="field-set.rounds"[^>]* value="2"', page)
    elsewhere = served.get("/", {"game": "marshal"})
    assert not re.search("steady|redraw.py|short.toml", elsewhere)


@pytest.mark.parametrize("path", ["/", "/tune", "/play", "/results"])
@pytest.mark.parametrize("game", ["duel", "marshal"])
def test_a_chinese_page_has_no_english(served, path, game):
    target = {"target.0.metric": "draw_rate", "target.0.first": 5, "tune.hand_size": "true"}
    fields = {"game": game, "lang": "zh", "set.decks": 3, "games": 40} | target
    page = served.get(path, fields)
    body = page[page.index("<main") : page.index("</main>")] + (served.last("figures", fields) if path == "/" else "")
    words = html.unescape(re.sub(r"(?s)<(code|pre)\b.*?</\1>|<[^>]*>", " ", body))
    users_own = re.sub(r"\S+\.(py|toml)\S*|paid redraw|Once a round.*", "", words)
    assert set(re.findall("[A-Za-z]{2,}", users_own)) <= {"Evenhand", "English", "CSV"}
