"""What `play` returns: as data, as tables and as text."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from evenhand.sim.core.game import Match
from evenhand.sim.core.tally import Metric, Tally
from evenhand.sim.core.text import Language, Text
from evenhand.sim.core.values import format_value
from evenhand.sweeps.stats.intervals import Estimate, estimate, share_of

from .result import CommandResult
from .terminal.tables import figures, table

if TYPE_CHECKING:
    import polars as pl

FORMAT_VERSION = 1
_HISTOGRAM_ROWS, _BAR_WIDTH = 12, 30
#: The rarest games at each end join the first or the last bar.
_TAIL = 0.001
_HEADLINE = Text("{title}: {games:,} games in {seconds:.2f} s, seed {seed}")
_RULES, _DEFAULTS = Text("Rules: {rules}"), Text("the defaults")
_PLAYER, _LINE_UP = Text("player {i}"), Text("Player {i}: {spec}")
_HEADINGS = (Text("metric"), Text("value"), Text("95% interval"), Text("meaning"))
_LENGTH, _SHARE = Text.in_context("column heading", "{unit}s"), Text.in_context("share of games", "games")


class PlayResult(CommandResult):
    """The outcome of `evenhand.play`. Every `low` and `high` bounds a 95% interval."""

    def __init__(
        self,
        match: Match,
        tally: Tally,
        metrics: Mapping[str, Metric],
        seconds: float,
        notes: tuple[str, ...],
        lang: Language = "en",
    ) -> None:
        self._match, self._tally, self._declared = match, tally, metrics
        self._estimates = {name: estimate(metric, tally) for name, metric in metrics.items()}
        self.games = tally.games
        #: Time spent playing, without start-up or compiling.
        self.seconds = seconds
        self.notes, self._lang = notes, lang

    def to_dict(self) -> dict[str, Any]:
        """What `evenhand play --json` prints."""
        match = self._match
        return {
            "format_version": FORMAT_VERSION,
            "game": match.game.name,
            "game_version": match.game.version,
            "rules": dict(match.rules),
            "house_rules": list(match.game.house_files),
            "players": [player.spec for player in match.players],
            "seed": match.seed,
            "games": self.games,
            "seconds": self.seconds,
            "metrics": {name: found.to_dict() for name, found in self._estimates.items()},
            "lengths": self._lengths(),
            "notes": list(self.notes),
        }

    @property
    def metrics(self) -> "pl.DataFrame":
        """One row per metric: `metric`, `value`, `low`, `high`."""
        import polars as pl

        rows = [{"metric": name, **found.to_dict()} for name, found in self._estimates.items()]
        return pl.DataFrame(rows, schema={"metric": str, "value": float, "low": float, "high": float})

    @property
    def lengths(self) -> "pl.DataFrame":
        """One row per length seen: `length`, `games`, and their share as `value`, `low`, `high`."""
        import polars as pl

        return pl.DataFrame(self._lengths())

    def _text(self, lang: Language) -> str:
        return "\n\n".join([self._heading(lang), self._metric_table(lang), self._histogram(lang)])

    def _share(self, games: int) -> Estimate:
        return share_of(games, self.games, len(self._match.players))

    def _lengths(self) -> list[dict[str, Any]]:
        bins = enumerate(self._tally.spreads["lengths"].tolist())
        return [{"length": length, "games": games, **self._share(games).to_dict()} for length, games in bins if games]

    def _heading(self, lang: Language) -> str:
        match, game = self._match, self._match.game
        changes = [f"{key}={format_value(value)}" for key, value in game.changed(match.rules).items()]
        lines = [
            _HEADLINE.say(lang, title=game.title.say(lang), games=self.games, seconds=self.seconds, seed=match.seed),
            _RULES.say(lang, rules=", ".join([*changes, *game.house_files]) or _DEFAULTS.say(lang)),
            *(_LINE_UP.say(lang, i=i, spec=player.spec) for i, player in enumerate(match.players)),
        ]
        return "\n".join(lines)

    def _metric_table(self, lang: Language) -> str:
        rows = []
        for name, metric in self._declared.items():
            who = {} if metric.player is None else {"player": _PLAYER.say(lang, i=metric.player)}
            value, interval = figures(self._estimates[name], is_share=metric.kind == "share", lang=lang)
            rows.append([name, value, interval, metric.label.say(lang, **who)])
        return table([heading.say(lang) for heading in _HEADINGS], rows, right={1, 2})

    def _histogram(self, lang: Language) -> str:
        bins = self._tally.spreads["lengths"]
        seen = np.flatnonzero(bins)
        first, last = np.searchsorted(np.cumsum(bins), [self.games * _TAIL, self.games * (1 - _TAIL)]).tolist()
        starts = list(range(first, last + 1, -(-(last + 1 - first) // _HISTOGRAM_ROWS)))
        spans = list(zip([int(seen[0]), *starts[1:]], [*starts[1:], int(seen[-1]) + 1], strict=True))
        counts = [int(bins[start:stop].sum()) for start, stop in spans]
        rows = [
            [
                str(start) if stop == start + 1 else f"{start}-{stop - 1}",
                f"{count / self.games:.1%}",
                "#" * round(_BAR_WIDTH * count / max(counts)),
            ]
            for (start, stop), count in zip(spans, counts, strict=True)
        ]
        unit = self._match.game.length_unit.say(lang)
        return table([_LENGTH.say(lang, unit=unit), _SHARE.say(lang), ""], rows, right={0, 1})
