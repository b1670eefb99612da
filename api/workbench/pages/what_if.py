"""What if: every rule as a control, and the figures of the changed rules beside those of the unchanged."""

import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from evenhand.reports.pages.what_if import what_if_document
from evenhand.reports.render.html import to_fragment
from evenhand.sim.core.text import Text
from evenhand.sim.core.values import read_count
from evenhand.sweeps.compare.comparing import USUAL_GAMES
from evenhand.sweeps.compare.interim import RunningComparison
from evenhand.sweeps.compare.jobs import compare_job
from evenhand.sweeps.config import rule_files
from evenhand.sweeps.config.overrides import Overrides
from evenhand.sweeps.config.toml_file import TomlTable
from evenhand.sweeps.config.variants import read_variants
from evenhand.sweeps.train.expert import check_notes

from ..form import Form
from ..messages import Fragment, Page, Reply, Status
from ..rule_controls import changes_line, rule_controls
from ..setup import Setup, Unplayable, read_setup
from ..visit import Visit, as_page

MOST_GAMES = 10**9
#: Seconds of play before the first figures, and between later ones.
_FIRST_LOOK, _NEXT_LOOK = 0.04, 0.5
_SO_FAR = Text("{games:,} of {goal:,} games so far. The figures and the findings may still change.")
_ALL = Text("All {goal:,} games are in.")


def read_games(form: Form) -> int:
    with form.checking("games"):
        return read_count(form.get("games") or USUAL_GAMES, 2, MOST_GAMES)
    return USUAL_GAMES


@as_page
def what_if_page(visit: Visit) -> Page:
    try:
        setup = read_setup(visit)
    except Unplayable as error:
        return visit.page("unplayable", page="what_if", controls=error.controls)
    players, form = setup.players(), visit.form
    keys, games = setup.arguments(), read_games(form)
    options = [setup.seating(), form.text("games", Text("Games for each set of rules"), placeholder=f"{USUAL_GAMES:,}")]
    options.append(form.text("seed", Text("Seed of the deals"), placeholder="1"))
    return visit.page(
        "what_if",
        controls=[*setup.controls, *setup.count_control()],
        players=[one.controls for one in players],
        options=options,
        rules=rule_controls(setup),
        has_changes=bool(setup.changes),
        command=_command(setup, keys, games) if setup.changes and not form.problems else "",
    )


def figures(visit: Visit) -> Iterator[Reply]:
    setup = read_setup(visit)
    keys, games = setup.arguments(), read_games(visit.form)
    visit.form.insist()
    study = Overrides(TomlTable.of_arguments(**keys), games=games).laid_over(setup.source["game"])
    variants = read_variants(study, [setup.variant] if setup.changes else [])
    name = changes_line(setup)
    variants[1:] = [replace(variant, name=name.en, chinese=name.zh) for variant in variants[1:]]
    comparison = RunningComparison(study, variants)
    visit.bench.prepare(comparison.matches)
    notes = [*comparison.matches[-1].rules.notes, *check_notes(comparison.matches)]
    next_look = time.perf_counter() + _FIRST_LOOK
    while comparison.games < comparison.goal:
        comparison.play_more(visit.bench.runner)
        counts = {"games": comparison.games, "goal": comparison.goal}
        is_final = comparison.games == comparison.goal
        if is_final or time.perf_counter() >= next_look:
            yield Fragment(to_fragment(what_if_document(comparison.analysis(), notes), visit.lang))
            next_look = time.perf_counter() + _NEXT_LOOK
        yield Status((_ALL if is_final else _SO_FAR).filled(**counts), comparison.games / comparison.goal)


@as_page
def rules_file(visit: Visit) -> Page:
    setup = read_setup(visit)
    visit.form.insist()
    text = rule_files.rules_file(setup.game, setup.given, Text("Rules from the workbench."), Path(), visit.lang)
    return Page(text.encode(errors="replace"), "application/toml", "rules.toml")


def _command(setup: Setup, keys: dict[str, Any], games: int) -> str:
    """What gives the same figures in a terminal."""
    overrides = Overrides(TomlTable.of_arguments(**keys), games=games)
    return compare_job(setup.source["game"], overrides, [setup.variant], audit=False).commands[0]
