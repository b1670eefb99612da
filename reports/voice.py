"""Wording in the reader's language."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from evenhand.sim.core.text import Language, Text

from .figures import Figure


@dataclass(frozen=True)
class Voice:
    """Each sentence is written beside its translation, so none can lack one."""

    lang: Language

    def say(self, message: str, /, **values: object) -> str:
        worded = {name: value.text(self.lang) if isinstance(value, Figure) else value for name, value in values.items()}
        return (message if isinstance(message, Text) else Text(message)).say(self.lang, **worded)

    def pick(self, text: Mapping[str, str] | str | None) -> str:
        """From a summary's `{"en", "zh"}`."""
        return (text.get(self.lang) or text.get("en") or "") if isinstance(text, Mapping) else text or ""

    def cell(self, row: Mapping[str, Any], name: str) -> str:
        """From a table's `name_en` and `name_zh`."""
        return str(row.get(f"{name}_{self.lang}") or row.get(f"{name}_en") or "")

    def listed(self, names: Iterable[str], most: int = 6) -> str:
        items = list(names)
        if len(items) > most:
            first = self.say(", ").join(items[:most])
            return self.say("{a} and {n} more", a=first, n=len(items) - most, total=len(items))
        if self.lang == "zh" or len(items) < 2:
            return "、".join(items)
        return f"{', '.join(items[:-1])} and {items[-1]}"

    def joined(self, *sentences: str) -> str:
        return self.say(Text.verbatim(" ", "")).join(filter(None, sentences))

    def count(self, number: int) -> str:
        """A large count, in the round terms of speech."""
        for size, en, zh in ((10**9, "billion", ""), (10**8, "", "亿"), (10**6, "million", ""), (10**4, "", "万")):
            if number >= size and (word := self.say(Text.verbatim(en, zh))):
                return f"{number / size:,.1f}".removesuffix(".0") + f" {word}"
        return f"{number:,}"

    def games(self, number: int) -> str:
        count = self.count(number)
        return self.say(Text.verbatim("{n} games", "{n} 局" if count.isascii() else "{n}局"), n=count)

    def quoted(self, name: str) -> str:
        """Players and rules have names like `random` and `capture`, which would melt into an English sentence."""
        return self.say("“{name}”", name=name)

    def lineup(self, players: Sequence[str]) -> str:
        if len(set(players)) > 1:
            return self.say(" against ").join(map(self.quoted, players))
        if len(players) == 2:
            return self.say("“{a}” against itself", a=players[0])
        return self.say("“{a}” in all {n} seats", a=players[0], n=len(players))


def capital(label: str, names: Iterable[str] = ()) -> str:
    """A label fit to open a line. A player's name keeps its own spelling."""
    if any(label.startswith(name) for name in names):
        return label
    label = label.removeprefix("the ")
    return label[:1].upper() + label[1:]
