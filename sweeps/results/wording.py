"""Texts as results store them, and as sentences about results put them together.

A stored text has one of three spellings: `{"en": ..., "zh": ...}`, the keys `title` and `title_zh`, or the columns
`label_en` and `label_zh`. Only this module reads them.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from babel.numbers import format_compact_decimal

from evenhand.sim.core.text import LANGUAGES, Language, Text, as_text, joined


def stored_text(stored: Mapping[str, str] | str) -> Text:
    """A text that has no Chinese reads the same in both languages."""
    if isinstance(stored, str):
        return as_text(stored)
    if not isinstance(stored, Mapping) or not all(isinstance(stored.get(lang), str) for lang in LANGUAGES):
        raise TypeError("expected a text in each language")
    return Text.verbatim(stored["en"], stored["zh"])


def gather_texts(entry: Mapping[str, Any]) -> dict[str, Any]:
    """`entry`, with each text or list of texts that it spreads over two keys as one value."""
    gathered = dict(entry)
    for name in [key.removesuffix("_zh") for key in entry if key.endswith("_zh")]:
        zh, en = gathered.pop(f"{name}_zh"), gathered.pop(f"{name}_en", entry.get(name))
        if isinstance(en, list):
            gathered[name] = [Text.verbatim(*pair) for pair in zip(en, zh or en, strict=True)]
        else:
            gathered[name] = None if en is None else Text.verbatim(en, zh or en)
    return gathered


def flatten_texts(entry: dict[str, Any], *names: str) -> None:
    """Respells each of the named texts, or lists of texts, as the keys `name` and `name_zh`."""
    for name in names:
        stored = entry[name]
        for key, lang in ((name, "en"), (f"{name}_zh", "zh")):
            entry[key] = [one[lang] for one in stored] if isinstance(stored, list) else stored and stored[lang]


def per_language(say: Callable[[Language], str]) -> Text:
    """A text made by a rule that depends on the language."""
    return Text.verbatim(*map(say, LANGUAGES))


def listed(items: Iterable[str], most: int = 6) -> Text:
    """As in "a, b and c". Items beyond the `most` are only counted."""
    every, comma = list(items), Text(", ")
    if len(every) > most:
        return Text("{a} and {n} more", a=joined(comma, every[:most]), n=len(every) - most, total=len(every))
    if len(every) < 2:
        return joined(comma, every)
    return Text.in_context("end of a list", "{a} and {b}", a=joined(comma, every[:-1]), b=every[-1])


def sentence(words: str) -> Text:
    """A headline or a clause, with its full stop."""
    return Text("{words}.", words=words)


def spoken(count: int) -> Text:
    """A large count in the round terms of speech, which begin at a million in English and at 万 in Chinese."""

    def say(lang: Language) -> str:
        if count < {"en": 10**6, "zh": 10**4}[lang]:
            return f"{count:,}"
        return format_compact_decimal(count, format_type="long", locale=lang, fraction_digits=1)

    return per_language(say)


def lineup(players: Sequence[str]) -> Text:
    if len(set(players)) > 1:
        return joined(Text(" against "), map(quoted, players))
    if len(players) == 2:
        return Text("“{a}” against itself", a=players[0])
    return Text("“{a}” in all {n} seats", a=players[0], n=len(players))


def quoted(name: str) -> Text:
    """Players and rules have names like `random` and `capture`, which would melt into an English sentence."""
    return Text("“{name}”", name=name)


def capital(label: Text, names: Iterable[str] = ()) -> Text:
    """A label fit to open a line. If it starts with one of the players' `names`, that keeps its own spelling."""
    if label.startswith(tuple(names)):
        return label
    english = label.removeprefix("the ")
    return Text.verbatim(english[:1].upper() + english[1:], label.zh)
