"""The page that sets several studies side by side."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from evenhand.sim.core.errors import InputError
from evenhand.sim.core.text import Language
from evenhand.sweeps.results.folder import Results

from .blocks import Cell, Section, Table
from .findings import Finding
from .findings_balance import COMEBACKS
from .findings_players import against_random
from .page import render
from .saved import AFTER, Saved
from .verdict import Verdict, findings_of, verdict_of
from .voice import Voice

_MOST_FINDINGS = 3


@dataclass(frozen=True)
class Entry:
    saved: Saved
    #: With its folder's name, if another study has the same.
    title: str
    address: str
    verdict: Verdict
    findings: Sequence[Finding]


def index_page(folders: Sequence[Path], home: Path, lang: Language) -> str:
    """`home` is the folder that the page goes in. A folder that cannot be read is listed as such."""
    voice, loaded, unread = Voice(lang), {}, []
    for folder in folders:
        try:
            loaded[folder] = Saved(lang, Results.load(folder))
        except InputError:
            unread.append(folder.name)
    titles = [saved.title for saved in loaded.values()]
    entries = [_entry(saved, folder, home, titles.count(saved.title) > 1) for folder, saved in loaded.items()]
    table = _side_by_side(voice, entries)
    lead = voice.say("Each study's strongest player against itself, and against random play for skill.")
    section = Section("figures", voice.say("Side by side"), [table] if table.rows else [], lead)
    games = sum(entry.saved.summary.get("games", 0) for entry in entries)
    return render("index.html", voice, [section], entries=entries, unread=unread, games=voice.games(games))


def _entry(saved: Saved, folder: Path, home: Path, shares_title: bool) -> Entry:
    findings = findings_of(saved)
    verdict = verdict_of(saved, findings)
    pressing = [
        one for one in findings if one.level in ("problem", "fixed", "watch") and one.headline != verdict.headline
    ]
    title = f"{saved.title} · {folder.resolve().name}" if shares_title else saved.title
    return Entry(saved, title, link(folder / "report.html", home), verdict, pressing[:_MOST_FINDINGS])


def link(path: Path, home: Path) -> str:
    """Relative, so that a set of reports can be moved or published together."""
    try:
        return quote(os.fsencode(Path(os.path.relpath(path.resolve(), home.resolve())).as_posix()))
    except ValueError:  # on another Windows drive
        return path.resolve().as_uri()


def _side_by_side(voice: Voice, entries: Sequence[Entry]) -> Table:
    rows: list[list[Cell]] = []
    for entry in entries:
        saved = entry.saved
        for variant in saved.variants("metrics"):
            players = saved.fair_lineups("metrics")[0]
            figures = [
                saved.metric(variant, players, name) for name in ("seat_advantage", "draw_rate", COMEBACKS, "length")
            ]
            skill = max(against_random(saved, variant).values(), key=lambda score: score.value, default=None)
            name = (
                f"{entry.title} → {saved.variant_name(variant)}" if variant == AFTER and saved.changes else entry.title
            )
            rows.append([name, *figures, skill])
    columns = [
        voice.say("Study"),
        voice.say("First seat's advantage"),
        voice.say("Draws"),
    ]
    columns += [voice.say("Comebacks"), voice.say("Length"), voice.say("Skill")]
    return Table("studies", columns, rows)
