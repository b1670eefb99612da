"""The results of `exploit` and `compare`, in plain words for a terminal."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from evenhand.sim.core.text import Language, Text
from evenhand.sim.core.values import format_value
from evenhand.sweeps.config.variants import BASELINE

from . import analysis_words as words
from .tables import table

Row = Mapping[str, Any]
#: These are shown even when they have not clearly changed.
_MAIN_METRICS = ("score.0", "seat_advantage", "draw_rate", "length")
_VERDICT_ORDER = ("trap", "decisive", "undecided", "minor", "unused")
_MOST_DECIMALS = 5


def told(results: Any, lang: Language) -> str:
    summary, teller = results.summary, _Teller(results, lang)
    if summary.get("dry_run"):
        return teller.forecast()
    parts = [summary["title_zh" if lang == "zh" else "title"]]
    parts += teller.exploits() if "exploits" in summary else []
    parts += teller.comparisons() if "comparisons" in summary else []
    parts += teller.audit() if "audit" in summary else []
    closing = [teller.say(words.GAMES, games=summary["games"], seed=summary["seed"])]
    closing += [teller.say(words.REPORT, path=results.folder / "report.html")] if results.folder else []
    return "\n\n".join([*parts, "\n".join(closing)])


@dataclass(frozen=True)
class _Teller:
    results: Any
    lang: Language

    def say(self, text: Text, **values: object) -> str:
        return text.say(self.lang, **values)

    def _table(self, headings: Sequence[Text], rows: Sequence[Sequence[str]], right: Sequence[int] = ()) -> str:
        return table([self.say(heading) for heading in headings], rows, right=right)

    def _figure(self, estimate: Row, kind: str = "share", *, is_change: bool = False) -> str:
        """A value with its interval. A change in a share is in points."""
        if estimate["value"] is None:
            return "-"
        scale, sign = (100 if kind == "share" else 1), ("+z" if is_change else "z")
        decimals = _decimals(estimate, scale)

        def number(end: str, rounding: Any) -> str:
            if estimate[end] is None:
                return "?"
            return f"{rounding(round(estimate[end] * scale * 10**decimals, 6)) / 10**decimals:{sign},.{decimals}f}"

        unit = "" if kind != "share" else self.say(words.POINTS) if is_change else "%"
        ends = {"low": number("low", math.floor), "high": number("high", math.ceil)}
        return self.say(words.FIGURE, value=number("value", round) + unit, **ends)

    def _variant(self, name: str) -> str:
        if name == BASELINE:
            return self.say(words.BASELINE)
        [variant] = [variant for variant in self.results.summary["variants"] if variant["name"] == name]
        changes = ", ".join(f"{key}={format_value(value)}" for key, value in variant["changes"].items())
        is_told = not changes or changes.replace(" ", "") == name.replace(" ", "")
        return self.say(words.VARIANT, name=name) + ("" if is_told else f" ({changes})")

    def forecast(self) -> str:
        summary = self.results.summary
        seconds = summary["seconds"]
        size, unit = next((size, unit) for limit, size, unit in words.TIME_UNITS if seconds < limit)
        time = self.say(unit, count=max(round(seconds / size), 1))
        return self.say(words.FORECAST, games=summary["games"], time=time, workers=summary["workers"])

    def comparisons(self) -> Iterator[str]:
        groups: dict[tuple[str, tuple[str, ...]], list[Row]] = {}
        for row in self.results.summary["comparisons"]:
            groups.setdefault((row["variant"], tuple(row["players"])), []).append(row)
        for (variant, players), rows in groups.items():
            heading = f"{self._variant(variant)}: {self.say(words.VERSUS).join(players)}"
            count = sum(row["is_finding"] for row in rows)
            verdict = self.say(words.CHANGED if count else words.UNCHANGED, count=count, total=len(rows))
            found = {row["metric"] for row in rows if row["is_finding"]}
            # Where a whole count has changed, each player's part of it is left to the report.
            listed = {name for name in found if name.rpartition(".")[0] not in found}.union(_MAIN_METRICS)
            lines = [self._comparison(row) for row in rows if row["metric"] in listed]
            yield "\n".join([heading, verdict, self._table(words.COMPARISON_HEADINGS, lines, (1, 2))])
        yield self.say(words.MULTIPLICITY, count=self.results.summary["multiplicity"]["comparisons"])

    def _comparison(self, row: Row) -> list[str]:
        scale, unit = (100, "%") if row["kind"] == "share" else (1, "")
        decimals = _decimals(row["difference"], scale)
        values = ["-" if v is None else f"{v * scale:z,.{decimals}f}{unit}" for v in (row["baseline"], row["measured"])]
        direction = (
            words.UNCLEAR if not row["is_finding"] else words.UP if row["difference"]["value"] > 0 else words.DOWN
        )
        change = self._figure(row["difference"], row["kind"], is_change=True)
        return [row["label"][self.lang], *values, change, self.say(direction)]

    def audit(self) -> Iterator[str]:
        summary = self.results.summary
        rows = sorted(summary["audit"], key=lambda row: _VERDICT_ORDER.index(row["verdict"]))
        if not rows:
            yield self.say(words.NOTHING_TO_AUDIT)
            return
        yield self._table(words.AUDIT_HEADINGS, [self._audited(row) for row in rows], (2,))
        bars = {key: round(100 * bar) for key, bar in summary["decisive_from"].items()}
        notes = [self.say(words.MEANINGS[v], **bars) for v in dict.fromkeys(row["verdict"] for row in rows)]
        notes += [self.say(words.GAIN)] if any(row["user"] for row in rows) else []
        notes += [self.say(words.NEEDS, rule=row["rule"], needs=row["needs"]) for row in rows if row["needs"]]
        shared = {row["rule"]: ", ".join(row["gain_without"]) for row in rows if row["gain_without"]}
        notes += [self.say(words.ALONE, rule=rule, others=others) for rule, others in shared.items()]
        notes += [self.say(words.LEFT_OUT, rules=", ".join(summary["not_audited"]))] if summary["not_audited"] else []
        yield "\n".join(notes)

    def _audited(self, row: Row) -> list[str]:
        name = f"{row['chinese']} {row['rule']}".strip() if self.lang == "zh" else row["rule"]
        fired = "-" if row["fired_per_game"] is None else f"{row['fired_per_game']:.3g}"
        effect = f"{row['label'][self.lang]} {self._figure(row['effect'], row['kind'], is_change=True)}"
        gain = self._figure(row["gain"], is_change=True)
        return [name, self.say(words.VERDICTS[row["verdict"]]), fired, gain, effect]

    def exploits(self) -> Iterator[str]:
        summary = self.results.summary
        repairs = {repair["variant"]: repair for repair in summary["repairs"]}
        for variant in dict.fromkeys(row["variant"] for row in summary["exploits"]):
            rows = [row for row in summary["exploits"] if row["variant"] == variant]
            lines = [self._variant(variant), *(f"  {line}" for line in self._strongest(rows, repairs.get(variant)))]
            yield "\n".join(lines)
            if len(found := [row for row in rows if row["round"]]) > 1:
                cells = [
                    [str(r["round"]), self._figure(r["score"]), self._figure(r["field_score"]), r["spec"]]
                    for r in found
                ]
                yield self._table(words.ROUND_HEADINGS, cells)
        yield self.say(words.LOWER_BOUND)

    def _strongest(self, rows: Sequence[Row], repair: Row | None) -> Iterator[str]:
        [row] = [row for row in rows if row["is_strongest"]]
        if repair:
            old, best = (self._figure(repair[f"{k}_exploit_change"], is_change=True) for k in ("old", "best"))
            yield self.say(words.REPAIRS[repair["verdict"]], change=best)
            yield self.say(words.CARRIED, score=self._figure(rows[0]["score"]), change=old)
        yield self.say(words.STRONGEST, spec=row["spec"])
        figures = {name: self._figure(row[name]) for name in ("score", "win_rate", "worst")}
        yield self.say(words.CONFIRMED, toughest=row["toughest"], **figures)
        yield row["description"][self.lang]
        if row["leans_on"]:
            loss = self._figure(row["lean"], is_change=True).replace("+", "")
            yield self.say(words.LEANS, rule=row["leans_on"], loss=loss)
        yield from self._styles(row["variant"])
        yield self.say(words.WATCH, command=row["replay"])

    def _styles(self, variant: str) -> Iterator[str]:
        tables = {name: self.results.tables[name].filter(variant=variant).to_dicts() for name in ("nash", "cycles")}
        mix = sorted((row for row in tables["nash"] if row["weight"] > 0), key=lambda row: -row["weight"])
        if mix:
            shares = [f"{r['player']} {r['weight']:.0%} ({r['weight_low']:.0%}-{r['weight_high']:.0%})" for r in mix]
            yield self.say(words.MIX, mix=", ".join(shares))
        for row in tables["cycles"][:1]:
            yield self.say(words.CYCLE, cycle=" > ".join([*row["players"], row["players"][0]]))


def _decimals(estimate: Row, scale: int) -> int:
    """As many as the interval earns."""
    if estimate["low"] is None or estimate["high"] is None or estimate["high"] <= estimate["low"]:
        return 1
    width = (estimate["high"] - estimate["low"]) / 2 * scale
    # An interval that leaves out zero must not seem to reach it.
    nearest = max(estimate["low"], -estimate["high"]) * scale
    return min(max(-math.floor(math.log10(min(width, nearest) if nearest > 0 else width)), 1), _MOST_DECIMALS)
