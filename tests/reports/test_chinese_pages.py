"""A Chinese page of a built-in game has no English, bar what the user typed and code to copy."""

import html
import json
import re

import pytest

import evenhand
from evenhand import InputError
from evenhand.sweeps.config.study_file import extra_studies, load_study, shipped_studies

#: Names of the product, of files and of flags.
ALLOWED = {"Evenhand", "CSV", "rules", "toml", "extends", "study"}
SHOWN_IN_CHARTS = ("text", "name", "hovertext", "ticktext")
SLIDERS = r'<script type="application/json">(.*?)</script>'
DUEL = {
    "game": "duel",
    "lang": "zh",
    "games": 200,
    "rules": {"mode": "ten_number", "rounds": 2},
    "players": {"threshold": "threshold", "timid": "threshold:surrender_upto=5", "cautious": "cautious"},
    "players_zh": {"timid": "胆小的玩家"},
}
TUNING = {
    "tune": {"mode": ["basic", "ten_number"], "ante": [1, 2]},
    "targets": [
        {"metric": "score", "players": ["threshold", "timid"], "min": 0.99, "tolerance": 0.005},
        {"metric": "draw_rate", "players": ["cautious", "random"], "max": 0.5, "tolerance": 0.1},
    ],
}
RICH = {"variants": {"rich": {"name_zh": "多筹码", "chips": 30, "mode": "basic"}}}
MARSHAL = {"game": "marshal", "lang": "zh", "games": 40, "players": ["builder", "eager"], "challenge": False}


def strings(data, is_shown=False):
    if isinstance(data, dict):
        return [one for key, value in data.items() for one in strings(value, key in SHOWN_IN_CHARTS)]
    if isinstance(data, list):
        return [one for value in data for one in strings(value, is_shown)]
    return [data] if is_shown and isinstance(data, str) else []


def english_in(result):
    page = result.report.read_text("utf-8")
    body = re.sub(r"(?s)<(code|pre)\b.*?</\1>", "", page[page.index("<main>") : page.index("</main>")])
    data = json.loads(re.search(r'id="page-data">(.*?)</script>', page)[1])
    stories = [one["story"] for one in data["replays"]]
    told = [text for story in stories for text in (story["title"], *(zone[0] for zone in story["zones"]))]
    # The sliders' data is shown too, but for its keys and the level that colours each badge.
    for sliders in map(json.loads, re.findall(SLIDERS, body)):
        told += [value for values in sliders["values"] for value in values]
        told += [text for _, note, marks in sliders["stops"] for mark in marks for text in (note, *mark[1:3])]
    body = re.sub(SLIDERS, "", body)
    told += [line for story in stories for step in story["steps"] for line in (step[0], *step[1])]
    words = html.unescape(re.sub("<[^>]*>", " ", " ".join([body, *strings(data["charts"]), *told])))
    assert stories and data["charts"]
    return set(re.findall(r"[A-Za-z_]{3,}", words)) - ALLOWED


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "study"),
    [
        ("sweep", DUEL | TUNING | {"challenge": 2000}),
        (
            "exploit",
            DUEL | RICH | {"exploit": {"strategies": ["threshold"], "rounds": 2, "trials": 4, "learning": 2000}},
        ),
        ("compare", DUEL | RICH),
        ("sweep", MARSHAL),
    ],
)
def test_no_english_is_left(tmp_path, command, study):
    assert english_in(getattr(evenhand, command)(study, out=tmp_path, workers=1)) == set()


@pytest.mark.parametrize("name", [*shipped_studies(), *extra_studies()])
def test_every_shipped_player_has_a_chinese_name(name):
    study = load_study(name)
    assert {player: title.zh.isascii() for player, title in study.titles().items() if player in study.players} == (
        dict.fromkeys(study.players, False)
    )


def test_a_name_that_the_study_gives_another_meaning_is_not_translated():
    study = load_study({"game": "duel", "players": {"expert": "counter", "counter": "counter"}})
    assert "expert" not in study.titles() and study.titles()["counter"].zh == "记牌玩家"
    with pytest.raises(InputError, match="`timd` is not under"):
        load_study(DUEL | {"players_zh": {"timd": "胆小"}})


@pytest.mark.usefixtures("toy", "no_report")
def test_a_command_notes_the_parts_of_a_study_that_it_leaves_to_others(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    study = {"game": "toy", "games": 100, "variants": {"long": {"turns": 2}}, "exploit": {"rounds": 1}}
    assert evenhand.sweep(study, workers=1).notes == (
        "`evenhand sweep` does not use the study's `exploit` and `variants`.",
    )
    assert evenhand.compare(study, workers=1).notes == ("`evenhand compare` does not use the study's `exploit`.",)
