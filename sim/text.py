"""Wording in both of Evenhand's languages."""

from typing import Literal, NamedTuple

Language = Literal["en", "zh"]
LANGUAGES: tuple[Language, ...] = ("en", "zh")


class Text(NamedTuple):
    en: str
    zh: str

    def say(self, lang: Language, /, **values: object) -> str:
        """The wording in `lang`, with any `{name}` fields filled in."""
        wording = self.zh if lang == "zh" else self.en
        return wording.format(**values) if values else wording


class Note(str):
    """An English remark that carries its translation, for reports."""

    zh: str

    def __new__(cls, en: str, zh: str = "") -> "Note":
        note = super().__new__(cls, en)
        note.zh = zh or en
        return note


def in_chinese(note: str) -> str:
    return note.zh if isinstance(note, Note) else note


def as_text(wording: "Text | str") -> Text:
    """Users write their help in one language, and it stands for both."""
    return wording if isinstance(wording, Text) else Text(wording, wording)
