"""The tables of a result folder. A report is drawn from these and `summary.json` alone; any may be absent."""

from collections.abc import Iterable, Mapping
from typing import Any

import polars as pl

_TEXT, _NUMBER, _WHOLE, _FLAG, _NAMES = pl.String(), pl.Float64(), pl.Int64(), pl.Boolean(), pl.List(pl.String)


def _estimate(prefix: str = "") -> dict[str, pl.DataType]:
    return {prefix or "value": _NUMBER, **{f"{prefix}_{end}".lstrip("_"): _NUMBER for end in ("low", "high")}}


def _texts(*names: str) -> dict[str, pl.DataType]:
    return {f"{name}_{lang}": _TEXT for name in names for lang in ("en", "zh")}


#: `variant` is `before` (the designer's rules), `after` (the recommendation) or a compared variant's name.
SCHEMAS: dict[str, dict[str, pl.DataType]] = {
    # One row per rule parameter. Values are text; `table` is what the recommended value comes to in play.
    "parameters": {
        **dict.fromkeys(("key", "chinese", "unit", "default", "before", "after"), _TEXT),
        **dict.fromkeys(("in_force", "tuned", "changed_no_game"), _FLAG),
        **_texts("help", "ruling", "table"),
        # The values of a rule that is a choice, and the rulebook's name for each.
        **dict.fromkeys(("choices", "terms"), _NAMES),
    },
    # `role` is `strongest` for the one who plays the mirror match, and `random` for the yardstick of luck.
    "players": {"name": _TEXT, "spec": _TEXT, "role": _TEXT, **_texts("about")},
    # Every listed metric of every matchup. Labels have the players' names filled in.
    "metrics": {
        "variant": _TEXT,
        "players": _NAMES,
        "metric": _TEXT,
        "kind": _TEXT,
        **_texts("label"),
        **_estimate(),
        "games": _WHOLE,
    },
    # Both orders of every pair. `edge` is the row player's wins minus losses, as a share of games.
    "matchups": {"variant": _TEXT, "row": _TEXT, "column": _TEXT, **_estimate("score"), **_estimate("edge")},
    "nash": {"variant": _TEXT, "player": _TEXT, **_estimate("weight"), **_estimate("rating"), "dominated_by": _NAMES},
    # Each player beats the next, and the last beats the first; the estimate is the weakest link's edge.
    "cycles": {"variant": _TEXT, "players": _NAMES, **_estimate()},
    "lengths": {"variant": _TEXT, "players": _NAMES, "length": _WHOLE, **_estimate()},
    # Lines of the game's own charts. `line` names the player, or is null for a chart with one line.
    "curves": {
        "variant": _TEXT,
        "players": _NAMES,
        "chart": _TEXT,
        "line": _TEXT,
        "kind": _TEXT,
        **_texts("title", "x", "y", "reading"),
        "x": _NUMBER,
        **_estimate(),
    },
    # One tuned parameter moved while the others stay as recommended. `target` indexes the summary's targets.
    "effects": {"parameter": _TEXT, "setting": _TEXT, "x": _NUMBER, "target": _WHOLE, **_estimate()},
    "maps": {
        **dict.fromkeys(("x_parameter", "y_parameter", "x", "y"), _TEXT),
        "target": _WHOLE,
        **_estimate(),
    },
    # Every candidate against every target; those on the front are beaten on all targets by no other.
    "tradeoffs": {"trial": _WHOLE, "rules": _TEXT, "target": _WHOLE, **_estimate(), "on_front": _FLAG},
    # A variant minus the baseline, paired, with intervals that allow for the number of comparisons.
    "comparisons": {
        "variant": _TEXT,
        "players": _NAMES,
        "metric": _TEXT,
        "kind": _TEXT,
        **_texts("label"),
        "baseline": _NUMBER,
        "measured": _NUMBER,
        **_estimate("difference"),
        "is_finding": _FLAG,
        "games": _WHOLE,
    },
    # `verdict` is decisive, minor, unused, trap or undecided. `effect` is the largest shift that switching the
    # rule makes, in `metric` among `players`; `gain` is `user`'s score above one half against its twin barred from
    # the rule's actions. `needs` lists the other rules that were changed so that it could be switched.
    "audit": {
        **dict.fromkeys(("rule", "chinese", "verdict", "metric", "kind", "user", "needs"), _TEXT),
        "is_in_force": _FLAG,
        "players": _NAMES,
        # Rules that share its decisions, and so were off while the gain was measured.
        "gain_without": _NAMES,
        "games": _WHOLE,
        **_texts("label", "help"),
        **_estimate("effect"),
        **_estimate("gain"),
        "fired_per_game": _NUMBER,
    },
    # One row per player found, measured on fresh deals. `score` and `win_rate` are against the study's players,
    # `worst` against the `toughest` of them, and `field_score` against those and the earlier rounds' replies.
    # Round 0 is the baseline's strongest under another variant. `lean` is the score lost when barred from `leans_on`.
    "exploits": {
        "variant": _TEXT,
        "round": _WHOLE,
        **dict.fromkeys(("name", "spec", "toughest", "leans_on"), _TEXT),
        **_estimate("score"),
        **_estimate("win_rate"),
        **_estimate("worst"),
        **_estimate("field_score"),
        **_estimate("lean"),
        **_texts("description"),
        "replay": _TEXT,
        "is_strongest": _FLAG,
    },
    # Games to step through. `story` is a `Story` as JSON.
    "stories": {"variant": _TEXT, "players": _NAMES, "index": _WHOLE, "replay": _TEXT, **_texts("why", "story")},
}


def frame(name: str, rows: Iterable[Mapping[str, Any]]) -> pl.DataFrame:
    """The table `name`. A column that a row leaves out is null, and so is a number that is not finite."""
    table = pl.DataFrame(list(rows), schema=SCHEMAS[name])
    numbers = pl.col(pl.Float64)
    return table.with_columns(pl.when(numbers.is_finite()).then(numbers).name.keep())
