"""What `check` returns."""

import math
from typing import TYPE_CHECKING, Any

from evenhand.sim.core.text import Language
from evenhand.sweeps.gate import checking

from .gate import as_html, as_junit, as_markdown
from .gate_words import FIGURE_COLUMNS, HEADINGS, advice, explanation, headline, lines
from .result import CommandResult
from .terminal.tables import table

if TYPE_CHECKING:
    import polars as pl


class CheckResult(CommandResult):
    """The outcome of `evenhand.check`. Print it to read what moved."""

    def __init__(self, verdicts: checking.Verdicts, lang: Language) -> None:
        self._verdicts, self._lang = verdicts, lang
        self.passed = verdicts.passed
        self.notes = verdicts.notes

    @property
    def table(self) -> "pl.DataFrame":
        """A row for each metric of each scenario. `changed_by` is `user`, `evenhand`, `both` or null."""
        import polars as pl

        rows = []
        for outcome in self._verdicts.outcomes:
            sides = {"user" if cause.is_users else "evenhand" for cause in outcome.causes}
            changed_by = "both" if len(sides) == 2 else next(iter(sides), None)
            for one in outcome.readings:
                figures = (one.baseline, one.measured.value, one.change, one.allowed, one.limit.low, one.limit.high)
                known = (figure if figure is not None and math.isfinite(figure) else None for figure in figures)
                rows.append((outcome.scenario.name, one.limit.metric.name, one.verdict, changed_by, *known))
        schema = dict.fromkeys(("scenario", "metric", "verdict", "changed_by"), pl.String())
        numbers = dict.fromkeys(("baseline", "value", "change", "tolerance", "min", "max"), pl.Float64())
        return pl.DataFrame(rows, schema={**schema, **numbers}, orient="row")

    def _text(self, lang: Language) -> str:
        verdicts = self._verdicts
        every = [line for outcome in verdicts.outcomes for line in lines(verdicts, outcome, lang)]
        parts = []
        if notable := [line.cells for line in every if line.reading.verdict != "ok"]:
            parts.append(table([heading.say(lang) for heading in HEADINGS], notable, right=FIGURE_COLUMNS))
        # One change in the engine touches many scenarios, and is told once.
        names_by_cause: dict[str, list[str]] = {}
        for outcome in verdicts.outcomes:
            if why := explanation(verdicts, outcome, lang):
                names_by_cause.setdefault(why, []).append(outcome.scenario.name)
        parts.append("\n".join(f"{', '.join(names)}: {why}" for why, names in names_by_cause.items()))
        parts.append("\n".join([headline(verdicts, lang), *advice(verdicts, lang)]))
        return "\n\n".join(filter(None, parts))

    def to_dict(self) -> dict[str, Any]:
        return {"format_version": 1, "passed": self.passed, "metrics": self.table.to_dicts()}

    def to_junit(self) -> str:
        return as_junit(self._verdicts, self._lang)

    def to_markdown(self) -> str:
        return as_markdown(self._verdicts, self._lang)

    def to_html(self) -> str:
        return as_html(self._verdicts, self._lang)
