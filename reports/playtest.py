"""What `playtest` returns: as data, as a table, as text and as a page."""

import math
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from evenhand.sim.core.text import Language

from .play import match_data
from .render.terminal import to_text
from .result import CommandResult

if TYPE_CHECKING:
    import polars as pl

    from evenhand.sweeps.playtest.checks import Check
    from evenhand.sweeps.playtest.command import Playtest
    from evenhand.sweeps.playtest.levels import Level

    from .document import Document

FORMAT_VERSION = 1


class PlaytestResult(CommandResult):
    """The outcome of `evenhand.playtest`. Print it to read the answer."""

    def __init__(self, playtest: "Playtest", lang: Language = "en") -> None:
        self._playtest, self._lang, self.notes = playtest, lang, playtest.notes
        #: The games in the sheet.
        self.games = len(playtest.sheet.games)
        #: Whether no check differs.
        self.is_consistent = playtest.is_consistent
        #: The spec of the level that the sheet is most like, or None if it differs from them all.
        self.resembles = playtest.closest.player.spec if playtest.closest.fits else None
        #: The minutes that a trick or a turn took, if any game was timed.
        self.minutes_each = playtest.pace.minutes_each.value if playtest.pace else None

    @property
    def checks(self) -> "pl.DataFrame":
        """One row per check: `metric`, `verdict`, `observed`, its `low` and `high`, `expected` and `p_value`."""
        import polars as pl

        rows = [self._check_data(check) | {"expected": check.expected.value} for check in self._playtest.checks]
        numbers = dict.fromkeys(("observed", "low", "high", "expected", "p_value"), pl.Float64())
        return pl.DataFrame(rows, schema={"metric": pl.String(), "verdict": pl.String(), **numbers})

    def to_dict(self) -> dict[str, Any]:
        playtest, match, pace = self._playtest, self._playtest.match, self._playtest.pace
        doubts = [playtest.more_games(check) for check in playtest.checks if check.is_doubtful]
        return {
            "format_version": FORMAT_VERSION,
            **match_data(match),
            "games": self.games,
            "independent_games": playtest.sheet.independent_games,
            "simulated_games": playtest.simulation.played.games,
            "verdict": _verdict(self.is_consistent),
            "checks": [self._check_data(check) for check in playtest.checks],
            "more_games": max(filter(None, doubts), default=None),
            "resembles": self.resembles,
            "levels": [self._level_data(level) for level in playtest.levels],
            "minutes_each": pace and {**pace.minutes_each.to_dict(), "games": pace.games},
            "notes": [str(note) for note in self.notes],
        }

    def to_html(self) -> str:
        """One file, with no script and no outside request."""
        from .render.html import to_html

        return to_html(self._document(is_page=True), self._lang, has_scripts=False)

    def to_fragment(self) -> str:
        """The same as markup, to put into a page that has the reports' styles."""
        from .render.html import to_fragment

        return to_fragment(self._document(is_page=True), self._lang)

    def _text(self, lang: Language) -> str:
        return to_text(self._document(is_page=False), lang)

    def _document(self, *, is_page: bool) -> "Document":
        from .pages.playtest import playtest_document

        return playtest_document(self._playtest, has_notes=is_page)

    def _check_data(self, check: "Check") -> dict[str, Any]:
        observed = check.observed
        return {
            "metric": check.metric.name,
            "verdict": _verdict(not check.differs),
            "observed": observed.value,
            "low": observed.low,
            "high": observed.high if math.isfinite(observed.high) else None,
            "expected": check.expected.to_dict(),
            "p_value": check.p_value,
            "chance_range": asdict(check.usual),
            "could_hide": asdict(check.hidden),
            "is_doubtful": check.is_doubtful,
            "more_games": self._playtest.more_games(check),
            "never_simulated": len(check.unseen),
        }

    def _level_data(self, level: "Level") -> dict[str, Any]:
        is_rival = level.fits and level is not self._playtest.closest
        return {
            "player": level.player.spec,
            "verdict": _verdict(level.fits),
            "differs_in": [check.metric.name for check in level.checks if check.differs],
            "metrics": {check.metric.name: check.expected.to_dict() for check in level.checks},
            "more_games": self._playtest.more_games_to_rule_out(level) if is_rival else None,
        }


def _verdict(is_consistent: bool) -> str:
    return "consistent" if is_consistent else "differs"
