"""Real reports in headless Chromium."""

import csv
import json
import re
import shutil
from contextlib import contextmanager

import polars as pl
import pytest
from report_samples import target
from sheet_samples import EVERYTHING, results_with_sheet

import evenhand
from evenhand.reports import write_index, write_report
from evenhand.reports.render.html import MOST_BYTES
from evenhand.sweeps.results.folder import Results
from evenhand.sweeps.results.quantity import Quantity

pytestmark = pytest.mark.slow

DESKTOP, PHONE, HEIGHT = 1280, 375, 760
STUDIES = {
    "duel": {
        "rules": {"mode": "ten_number", "monster_rank": 7},
        "players": {"careful": "threshold:surrender_upto=2", "timid": "threshold:surrender_upto=6"},
        "tune": {"chips": [4, 8, 16], "monster_win_penalty": [50, 100]},
        "targets": [
            {"metric": "score", "players": ["careful", "timid"], "value": 0.8, "tolerance": 0.08},
            {"metric": "length", "players": ["careful", "timid"], "max": 20, "tolerance": 4},
        ],
    },
    "marshal": {
        "players": {"builder": "builder", "eager": "eager"},
        "tune": {"hand_size": [7, 13], "jokers": ["wild", "dead"]},
        "targets": [{"metric": "draw_rate", "players": ["builder", "eager"], "max": 0.2, "tolerance": 0.1}],
    },
}
MANY = {"head_start": [0, 20], "push_gain": [0, 10], "push_cost": [0, 5], "turns": [2, 3]}
TITLE = '</script></title><img src="x" onerror="document.title=1"> {{ 7 * 7 }} {x} & “”'
#: The words of headings that a line break splits, and the tables that scroll sideways.
MISFITS = """() => {
  const found = [];
  for (const heading of document.querySelectorAll("h1, h2, h3, h4, h5, th, dt, .headline, summary")) {
    const texts = document.createTreeWalker(heading, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      for (const word of texts.currentNode.data.matchAll(/[A-Za-z]+/g)) {
        const range = new Range();
        range.setStart(texts.currentNode, word.index);
        range.setEnd(texts.currentNode, word.index + word[0].length);
        if (range.getClientRects().length > 1) found.push(word[0]);
      }
    }
  }
  const wide = [...document.querySelectorAll(".scroll")].filter((box) => box.scrollWidth > box.clientWidth);
  return [...found, ...wide.map((box) => box.textContent)];
}"""
NAMES = ["<b>bold</b>", "=1+1", "</script><!--", "%{x} &lt;", "<a href='x'>a</a>"]


@contextmanager
def opened(browser, path, width=DESKTOP, others=()):
    """The page with its charts drawn. It must log no error, ask for nothing but itself, and fit its window."""
    known = {one.as_uri() for one in (path, *others)}
    with browser.new_context(viewport={"width": width, "height": HEIGHT}, offline=True) as context:
        page, faults = context.new_page(), []
        page.set_default_timeout(120_000)
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", lambda request: request.url.partition("#")[0] in known or faults.append(request.url))
        page.goto(path.as_uri())
        page.wait_for_selector("body[data-drawn]")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        yield page
        assert faults == []


def assert_charts_are_drawn(page):
    marks = ".scatterlayer .js-line, .scatterlayer .point, .barlayer .point, .heatmaplayer image"
    counts = page.eval_on_selector_all(".plot", f"plots => plots.map(plot => plot.querySelectorAll('{marks}').length)")
    assert counts
    assert all(counts)
    assert page.locator(".gauges .dot").first.is_visible()


def assert_fits(page):
    assert page.evaluate(MISFITS) == []
    page.eval_on_selector_all("details", "all => all.forEach(one => one.open = true)")
    page.wait_for_function(f"({MISFITS})().length === 0", timeout=20_000)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.fixture(scope="module", params=STUDIES)
def real_folder(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    study = {"title": "A study", "game": request.param, "games": 400, **STUDIES[request.param]}
    evenhand.sweep(study, out=folder, workers=1)
    return folder


@pytest.mark.parametrize(("lang", "width", "forward"), [("en", DESKTOP, "Next"), ("zh", PHONE, "下一步")])
def test_a_real_report_draws_its_charts_and_steps_through_a_game(browser, real_folder, lang, width, forward):
    path = evenhand.report(real_folder, lang=lang)
    assert path.stat().st_size < MOST_BYTES
    stories = [json.loads(story) for story in pl.read_parquet(real_folder / "stories.parquet")[f"story_{lang}"]]
    with opened(browser, path, width) as page:

        def assert_at(story, number):
            step = story["steps"][number]
            assert page.text_content(".step-heading") == step["heading"]
            # The page puts its own names for the players in place of their specs.
            for shown, line in zip(page.locator(".step-lines li").all_text_contents(), step["lines"], strict=True):
                assert re.fullmatch(".+".join(map(re.escape, re.split("builder|eager", line))), shown)
                assert lang == "en" or not re.search("[a-z]", shown)
            faces = [card["face"] or "?" for zone in step["zones"] for _, cards in zone["cards"] for card in cards]
            chips = [str(count) for zone in step["zones"] for _, count in zone["chips"]]
            if step["zones"]:
                assert page.locator(".card").all_text_contents() == faces
                assert page.locator(".chips b").all_text_contents() == chips

        assert page.locator("#verdict").bounding_box()["y"] < 200
        assert_charts_are_drawn(page)
        assert_at(stories[0], 0)
        page.get_by_role("button", name=forward).click()
        assert_at(stories[0], 1)
        assert page.locator(".card").first.is_visible()
        page.click(".last")
        assert_at(stories[0], -1)
        page.keyboard.press("ArrowLeft")
        assert_at(stories[0], -2)
        page.select_option(".game-choice", index=len(stories) - 1)
        assert_at(stories[-1], 0)


def test_on_a_phone_nothing_breaks_and_a_replay_fits_one_screen_and_takes_the_keys(browser, real_folder):
    with opened(browser, evenhand.report(real_folder, lang="en"), PHONE) as page:
        page.keyboard.press("ArrowRight")
        assert page.text_content(".position").startswith("1 /"), "a replay that is out of sight stays as it is"
        page.evaluate("document.querySelector('.controls').scrollIntoView()")
        for key in ("ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft", "Shift+ArrowRight"):
            page.keyboard.press(key)
        assert page.text_content(".position").startswith("3 /")
        page.focus(".game-choice")
        page.keyboard.press("ArrowRight")
        assert page.text_content(".position").startswith("4 /")
        assert page.input_value(".game-choice") == "0"

        page.click(".last")
        page.evaluate("document.querySelector('.controls').scrollIntoView()")
        boxes = [part.bounding_box() for part in page.locator(".next, .zone, .step-heading").all()]
        assert all(0 <= box["y"] <= HEIGHT - box["height"] for box in boxes)
        looks = page.eval_on_selector_all(".card", "cards => cards.flatMap(card => [...card.classList])")
        explained = page.eval_on_selector_all(".card-key li:visible", "all => all.map(one => one.dataset.look)")
        assert set() < set(looks) - {"card", "black"} <= set(explained)
        assert "unseen" not in explained
        assert_fits(page)


def test_a_board_is_drawn_and_follows_the_steps(browser, tmp_path):
    study = {"game": "duel", "extends": "sixteen_xiangqi", "games": 8, "players": {"a": "threshold", "b": "random"}}
    evenhand.sweep(study, out=tmp_path, workers=1)
    story = json.loads(pl.read_parquet(tmp_path / "stories.parquet")["story_en"][0])
    last = [step["board"] for step in story["steps"] if step["board"]][-1]
    with opened(browser, tmp_path / "report.html", PHONE) as page:
        page.click(".last")
        assert page.locator(".piece text").all_text_contents() == [piece["face"] for piece in last["pieces"]]
        assert page.locator(".piece").first.is_visible()


@pytest.mark.parametrize("kind", ["adapting", "exploit", "audit"])
def test_the_other_kinds_of_report_open_on_a_phone(browser, toy_folders, kind):
    with opened(browser, evenhand.report(toy_folders[kind]), PHONE) as page:
        assert_charts_are_drawn(page)
        assert_fits(page)


@pytest.fixture(scope="module")
def many_charts(play_toy):
    return play_toy("sweep", {"tune": MANY})


def test_many_charts_are_shown_one_target_at_a_time(browser, many_charts):
    with opened(browser, many_charts / "report.html") as page:
        assert_charts_are_drawn(page)
        for label in page.locator("#effects option").all_text_contents():
            page.select_option("#effects select", label=label)
            assert page.locator("#effects .caption:visible").all_text_contents() == [label] * len(MANY)
        page.emulate_media(media="print")
        assert page.locator("#effects .plot:visible").count() == 2 * len(MANY)


def test_after_back_and_forward_the_pickers_name_what_is_shown(browser, many_charts, tmp_path):
    report = shutil.copytree(many_charts, tmp_path / "a 研究") / "report.html"
    index = evenhand.report(tmp_path)
    with opened(browser, report, others=[index]) as page:

        def assert_agree():
            page.wait_for_selector("body[data-drawn]")
            picked = page.input_value("#effects select")
            assert set(
                page.eval_on_selector_all("#effects figure:visible", "all => all.map(one => one.dataset.group)")
            ) == {picked}
            game = json.loads(page.text_content("#page-data"))["replays"][int(page.input_value(".game-choice"))]
            assert page.text_content(".replays code") == game["command"]
            assert page.text_content(".position").startswith(f"{int(page.input_value('.slider')) + 1} /")

        page.click("nav a[href='#effects']")
        page.select_option("#effects select", index=1)
        page.select_option(".game-choice", index=1)
        page.click(".next")
        page.go_back()
        assert_agree()
        page.go_forward()
        assert_agree()
        page.click(".home")
        page.wait_for_url(index.as_uri())
        page.go_back()
        assert_agree()

    with opened(browser, index, PHONE) as page:
        assert_fits(page)
    with opened(browser, shutil.copy(report, tmp_path / "sent.html")) as page:
        assert not page.is_visible(".home")


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("rules", [{}, EVERYTHING], ids=["plain", "everything"])
def test_a_sheet_fits_one_printed_page(browser, tmp_path, rules, lang):
    targets = [target("missed", 0.9)] * 6
    saved = results_with_sheet("duel", rules, before={"chips": 99, "rounds": 3}, targets=targets, status="missed")
    saved.save(tmp_path)
    with opened(browser, write_report(saved, lang)) as page:
        for paper in ("A4", "Letter"):
            page.evaluate("document.body.classList.add('sheet-only')")
            assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1


def test_a_chinese_page_has_no_english_in_its_controls(browser, toy_folders):
    with opened(browser, evenhand.report(toy_folders["sweep"], lang="zh")) as page:
        page.locator(".plot").first.hover()
        assert page.locator(".modebar").count() == 0
        named = "button, summary, .csv, .card-key, .picker, nav"
        labels = page.eval_on_selector_all(":not(.plot)[aria-label]", "all => all.map(one => one.ariaLabel)")
        words = " ".join([*labels, *page.locator(named).all_text_contents()])
        assert set(re.findall("[A-Za-z]+", words)) <= {"CSV", "study", "toml"}


def test_a_title_or_a_name_stays_text(browser, play_toy, toy_folders, tmp_path):
    players = {name: f"steady:edge={edge}" for edge, name in enumerate(NAMES)}
    target = {"metric": "score", "players": NAMES[1::-1], "min": 0.4, "tolerance": 0.05}
    folder = play_toy("sweep", {"title": TITLE, "players": players, "targets": [target]})
    with opened(browser, folder / "report.html") as page:
        assert page.title() == f"{TITLE} · Evenhand"
        assert page.text_content("h1") == TITLE
        assert page.locator("main img, main a[href='x'], .plot a").count() == 0
        assert page.locator("#rulings dt").all_text_contents()[: len(NAMES)] == NAMES
        ticks = page.locator("#matchups .plot").first.locator(".ytick text").all_text_contents()
        assert sorted(tick.replace(" ", "") for tick in ticks) == sorted(name.replace(" ", "") for name in NAMES)
        with page.expect_download() as download:
            page.locator("#matchups .csv").first.click()
        with download.value.path().open(encoding="utf-8-sig", newline="") as file:
            assert {row["Player"] for row in csv.DictReader(file)} == {"'=1+1", *NAMES} - {"=1+1"}

    index = write_index([folder, *toy_folders.values()], tmp_path, "en")
    for path in (index, evenhand.report(folder, against=toy_folders["sweep"])):
        with opened(browser, path, PHONE) as page:
            assert TITLE in page.text_content("main")
            assert page.locator("main img").count() == 0


def test_the_rules_copy_and_the_sheet_prints_alone(browser, toy_folders):
    with opened(browser, evenhand.report(toy_folders["sweep"])) as page:
        page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        page.click("#rules .copy")
        page.get_by_text("Copied").wait_for()
        copied = page.evaluate("navigator.clipboard.readText()")
        assert "head_start = 0" in copied
        assert copied in (toy_folders["sweep"] / "rules.toml").read_text("utf-8")

        page.evaluate("window.print = () => {}; 0")
        page.click(".print-sheet")
        page.emulate_media(media="print")
        assert page.inner_text("main").strip() == page.inner_text(".sheet").strip()
        page.evaluate("dispatchEvent(new Event('afterprint'))")
        assert page.is_visible("#verdict")


def test_a_mailed_reports_sliders_show_the_candidates_that_were_played(browser, toy_folders, tmp_path):
    folder = toy_folders["sweep"]
    run = Results.load(folder).reader()
    keys, answer = [rule.key for rule in run.summary.tuned], [str(rule.after) for rule in run.summary.tuned]
    with opened(browser, shutil.copy(evenhand.report(folder), tmp_path / "mailed.html"), PHONE) as page:

        def shown():
            figures = page.locator("#what-if .mark:not(.former) .value > :last-child").all_text_contents()
            return page.locator(".dials b").all_text_contents(), figures

        assert shown() == (answer, [target.measured.say("en") for target in run.targets])
        assert "confirmed figures" in page.text_content(".trust") and "Rough" not in page.text_content(".trust")
        slider, dot = (
            page.get_by_role("slider", name="head_start"),
            page.locator("#what-if .mark:not(.former) .dot").first,
        )
        start = dot.bounding_box()["x"]
        slider.press("ArrowRight")
        settings, figures = shown()
        assert settings == ["10", *answer[1:]] and keys[0] == "head_start"
        rows = run.rows("effects", parameter="head_start", setting="10")
        assert figures == [Quantity.of(row["estimate"], run.targets[row["target"]].unit).say("en") for row in rows]
        assert page.text_content(".trust").startswith("Rough figures")
        assert page.locator("#what-if .badge").first.text_content().strip() == "Off target"
        assert dot.bounding_box()["x"] > start

        # Wherever the sliders are put, they come to rest on rules that were played.
        stops = json.loads(page.text_content("#what-if script"))
        played = [[values[at] for values, at in zip(stops["values"], stop[0], strict=True)] for stop in stops["stops"]]
        assert {tuple(str(row[key]) for key in keys) for row in run.rows("trials")} <= set(map(tuple, played))
        for one in page.locator(".dials input").all():
            for key in ("End", "Home", "ArrowRight"):
                one.press(key)
                assert shown()[0] in played
