import tomllib

import pytest
import tomli_w
from hypothesis import given
from hypothesis import strategies as st

from evenhand import InputError
from evenhand.sim.core.values import read_count, read_share, read_text
from evenhand.sweeps.config.match_config import MatchConfig, read_config
from evenhand.sweeps.config.toml_file import MAX_BYTES, TomlTable, open_toml
from evenhand.sweeps.config.toml_repair import repair

CLEAN = """\
title = "怪物该罚多少，“一半”＝５０％？"  # 注释
[rules]
"筹码" = 16
[tune]
chips = { min = 4, max = 40 }
[[targets]]
players = ["稳健", "b"]
value = 0.9
"""
FULL_WIDTH = """\
title　＝　“怪物该罚多少，“一半”＝５０％？”　＃ 注释
【rules】
筹码：１６
［tune］
chips ＝ ｛ min ＝ 4，max ＝ ４０， ｝
【【targets】】
players = ［“稳健”、‘b’］
value = ０．９
"""


def read_toml(path):
    return open_toml(path).entries


def base_rules(game, name, folder):
    return read_config(TomlTable.of_arguments(extends=folder / name), base=MatchConfig(game)).rules


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("typed") / "我的 study.toml"

    def save(content, encoding="utf-8"):
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gbk"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("text", [CLEAN, FULL_WIDTH], ids=["clean", "full-width"])
def test_any_editor_gives_the_clean_result(saved, text, encoding, line_end):
    assert read_toml(saved(text.replace("\n", line_end), encoding)) == tomllib.loads(CLEAN)


def test_a_code_fence_is_dropped(saved):
    assert read_toml(saved(f"```toml\n{CLEAN}```\n")) == tomllib.loads(CLEAN)


@pytest.mark.parametrize(
    ("title", "encoding"), [("Règles préférées", "cp1252"), ("Größe", "cp1252"), ("元帅之战", "gbk")]
)
@pytest.mark.parametrize("form", ["title = “{}”", 'title = "{}"\ngame = "duel"\n'])
def test_a_short_title_in_a_windows_code_page_is_read_rightly(saved, form, title, encoding):
    assert read_toml(saved(form.format(title), encoding))["title"] == title


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("55%", "55%"),
        ("1,000,000", "1,000,000"),
        ("True", True),
        ("ten_number # the mode", "ten_number"),
        (r'"C:\Users\new\rules.toml"', r"C:\Users\new\rules.toml"),
        ("{ min = 1,000, max = 2,000 }", {"min": "1,000", "max": "2,000"}),
        ('"half curly”', "half curly"),
        ("[\n 1, # one\n 2,\n]", [1, 2]),
    ],
)
def test_values_as_typed(saved, typed, value):
    assert read_toml(saved(f"key = {typed}\n")) == {"key": value}


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("a = 1\nb = [1,000, 2,000]", "line 2: in a list"),
        ('a = 1\n\nb = "open', "line 3: the quotes"),
        ("a = [\n1,\n2]\nb = 1\nb = 2\nc = 3", "line 5: `b = 2` repeats"),
        ("a = 1\na = 2", "line 2: `a = 2` repeats"),
        ("[rules\n", "line 1: this heading"),
        ("a = [1, 2\nb = 1", "line 1: a comma"),
        ("\nchips 16", "line 2: `chips 16` has no `=`"),
        ("a =\n", "line 1: a value is missing"),
        ("a = " + "[" * 5000, "nested"),
        ("#" * (MAX_BYTES + 1), "over the limit"),
        (b"PK\3\4\0\0\0\0\xff", "not a text file"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_errors_name_the_file_and_line(saved, text, complaint):
    with pytest.raises(InputError, match=f"我的 study.toml.*{complaint}"):
        read_toml(saved(text))


scalars = st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text() | st.dates() | st.datetimes()
nested = st.recursive(scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=8)


@given(st.dictionaries(st.text(), nested, max_size=4), st.booleans())
def test_strict_toml_keeps_its_meaning(document, multiline):
    text = tomli_w.dumps(document, multiline_strings=multiline)
    assert tomllib.loads(repair(text)[0]) == tomllib.loads(text)


A_STUDY = """game = "duel"
extends = "basic"
players = ["counter", "random"]
[tune]
chips = { min = 4, max = 40 }
"""


@pytest.mark.parametrize(
    "title", ["元帅之战", "Größe", "Привет", "😀", "胜率≥55%", "€5", "Größe×2", "A→B", "A×B", "Δp"]
)
def test_utf_8_is_read_without_doubt(saved, title, recwarn):
    assert read_toml(saved(f'title = "{title}"\n{A_STUDY}'))["title"] == title
    assert not recwarn


@pytest.mark.parametrize("padding", [0, 40])
def test_gbk_that_is_also_valid_utf_8_is_read_as_gbk_with_a_warning(saved, padding):
    text = f'title = "元帅之战"\n{A_STUDY}' + "# A comment in plain English.\n" * padding
    with pytest.warns(UnicodeWarning, match="could be in UTF-8 or in gb18030"):
        assert read_toml(saved(text, "gbk"))["title"] == "元帅之战"


@given(st.text(st.characters(categories=["L", "N", "S"], min_codepoint=0x800) | st.sampled_from("aB5 ×é"), max_size=9))
def test_any_utf_8_title_keeps_its_meaning(saved, title):
    assert read_toml(saved(f'title = "{title}"\n{A_STUDY}'))["title"] == title


def test_a_mark_settles_the_doubt(saved, recwarn):
    twin = "元帅之战".encode("gbk").decode("utf-8")
    assert read_toml(saved(f'title = "{twin}"\n{A_STUDY}', "utf-8-sig"))["title"] == twin
    assert not recwarn


@given(st.text("ab1.,=[]{}\"'#\\ \n“”＝【】筹\t\x01", max_size=30) | st.binary(max_size=30))
def test_any_input_is_read_or_refused(saved, content):
    try:
        assert isinstance(read_toml(saved(content)), dict)
    except InputError as error:
        assert "study.toml" in str(error)


def test_sections_match_keys_loosely_and_place_their_errors(saved):
    top = open_toml(saved("Title = 'x'\n[[Targets]]\nValue = '55%'\n[[Targets]]\nvalue = 55\ntolerence = 1\n"))
    first, second = top.allow("title", "targets").sections("targets")
    assert (top.need("title", read_text), first.need("value", read_share)) == ("x", 0.55)
    with pytest.raises(InputError, match=r'line 5: `Targets\[2\].value`: `55` is ambiguous.*"55%" or 0.55'):
        second.need("value", read_share)
    with pytest.raises(InputError, match=r"line 6: .*Did you mean `tolerance`"):
        second.allow("value", "tolerance")
    with pytest.raises(InputError, match="set twice"):
        open_toml(saved("seed = 1\nSeed = 2")).get("seed", read_count, 1)


@pytest.mark.parametrize("typed", [1e6, "1e6", "1,000,000", "1 000 000", "１，０００，０００", "100万"])
def test_counts(typed):
    assert read_count(typed) == 1_000_000


@pytest.mark.parametrize("typed", ["1,5", "1.000", "5%", 0, 1.5, True, "1e999", float("nan"), [1], "9" * 5000])
def test_doubtful_counts_are_refused(typed):
    with pytest.raises(InputError):
        read_count(typed)


def test_rule_files_extend_each_other(toy, tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub/base.toml").write_text('extends = "Pushy"\nturns = 3\nsides = 6')
    (tmp_path / "top.toml").write_text('game = "toy"\nextends = "sub\\\\base.toml"\n[rules]\n"骰面" = 8', "utf-8")
    assert base_rules(toy, "top.toml", tmp_path) == {"pushing": True, "turns": 3, "sides": 8}


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('extends = "a.toml"', "extends itself"),
        ("", "empty"),
        ('house_rules = ["pot.py"]', "go with the house rule `pot.py`"),
        ('game = "duel"', "not for `toy`"),
        ("[rule]\nturns = 2", r"Did you mean `\[rules\]`"),
        ("turns = 2\n[rules]\nsides = 6", "outside"),
        ("[rules]\n\nturn = 2", "line 3: .*Did you mean `turns`"),
    ],
)
def test_no_rule_is_silently_dropped(toy, tmp_path, text, complaint):
    (tmp_path / "a.toml").write_text(text)
    with pytest.raises(InputError, match=complaint):
        base_rules(toy, "a.toml", tmp_path)
