"""What `sweep` returns, and how a terminal tells it."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from evenhand.sim.core.text import Language, Text
from evenhand.sim.core.values import format_value
from evenhand.sweeps.execution.progress import duration
from evenhand.sweeps.stats.intervals import Estimate

from .tables import figures, table

_STATUS = {
    "met": Text("Every target is met."),
    "missed": Text("A target is missed."),
    "undecided": Text("A target is too close to call."),
    "measured": Text("The rules were measured as they are."),
}
_VERDICTS = {"met": Text("met"), "missed": Text("missed"), "undecided": Text("undecided")}
_CLOSEST = Text(" These rules came closest.")
_CONFLICT = Text(" Each target can be reached, but no candidate reached all.")
_RULE_HEADINGS = Text("rule|before|after|still meets|")
_TARGET_HEADINGS = Text("verdict|wanted|before|measured|interval|target")
_IDLE = Text("changed no game")
_SPAN, _AT_LEAST, _AT_MOST = Text("{} to {}"), Text("{} or more"), Text("{} or less")
_REACHABLE = Text("{label}: the candidates ran from {low} to {high}.")
_EXPLOITER = Text("The best exploit found: {spec}. A stronger may exist.")
_ADAPTED = Text("{name} adapted, and plays as {spec}.")
_FIXED = Text("Against fixed players the answer would be: {rules}.")
_FIXED_TARGET = Text("  {label}: {measured} ({verdict}), and {adapting} ({adapting_verdict}) once they adapt.")
_SEARCHED = Text("Candidates tried: {trials:,}. ")
_SKIPPED = Text("Skipped as unplayable: {skipped:,}. ")
_GAMES = Text("{games:,} games with seed {seed}. The report:")
_FORECAST = Text("{title}: about {games:,} games, in about {time} on {workers} cores after start-up.")
_FORECAST_PARTS = Text(
    "  up to {trials:,} trials: {searching:,}; confirming: {confirming:,}; effects: {surveying:,}; tables: {tables:,}"
)
Entry = Mapping[str, Any]


def told(result: Any, language: Language) -> str:
    summary = result.summary
    title = summary["title_zh" if language == "zh" else "title"]
    if summary.get("dry_run"):
        about = {**summary, "title": title, "time": duration(max(summary["seconds"], 1))}
        return f"{_FORECAST.say(language, **about)}\n{_FORECAST_PARTS.say(language, **summary['parts'])}"
    parts = [f"{title}\n{_verdict(summary, language)}", *_tables(summary, language)]
    parts += ["\n".join(_remarks(summary, language)), f"{_closing(summary, language)}\n{result.report}"]
    return "\n\n".join(filter(None, parts))


def _verdict(summary: Entry, lang: Language) -> str:
    remarks = [_CONFLICT] * summary["conflict"] + [_CLOSEST] * bool(summary["status"] == "missed" and summary["tuned"])
    return "".join(text.say(lang) for text in (_STATUS[summary["status"]], *remarks))


def _tables(summary: Entry, lang: Language) -> Iterator[str]:
    if summary["tuned"]:
        yield table(_RULE_HEADINGS.say(lang).split("|"), (_rule_row(rule, lang) for rule in summary["tuned"]))
    if summary["targets"]:
        rows = (_target_row(target, lang) for target in summary["targets"])
        yield table(_TARGET_HEADINGS.say(lang).split("|"), rows, right=(2, 3))


def _rule_row(rule: Entry, lang: Language) -> list[str]:
    run = rule["still_meets"] or {"values": ["-"]}
    values = run.get("values") or list(dict.fromkeys([run["min"], run["max"]]))
    span = (
        ", ".join(map(format_value, values)) if "values" in run or len(values) == 1 else _SPAN.say(lang).format(*values)
    )
    remark = _IDLE.say(lang) if rule["changed_no_game"] else (rule["at_the_table"] or {}).get(lang, "")
    return [rule["key"], format_value(rule["before"]), format_value(rule["after"]), span, remark]


def _target_row(target: Entry, lang: Language) -> list[str]:
    low, high = target["band"]["low"], target["band"]["high"]
    ends = [_number(target, end, ".6g") for end in (low, high) if end is not None]
    wanted = (_AT_MOST if low is None else _AT_LEAST if high is None else _SPAN).say(lang).format(*ends)
    before, measured = _figures(target, target["before"]), _figures(target, target["measured"], lang)
    return [_VERDICTS[target["verdict"]].say(lang), wanted, before[0], *measured, target["label"][lang]]


def _remarks(summary: Entry, lang: Language) -> Iterator[str]:
    for target in summary["targets"]:
        if target["verdict"] == "missed" and (reach := target["reachable"]) and reach["low"] is not None:
            ends = {end: _number(target, reach[end], ".3g") for end in reach}
            yield _REACHABLE.say(lang, label=target["label"][lang], **ends)
        if target["exploiter"]:
            yield _EXPLOITER.say(lang, spec=target["exploiter"])
    yield from (_ADAPTED.say(lang, **entry) for entry in summary["adapted"] if entry["spec"] != entry["spec_before"])
    if fixed := summary["fixed_players"]:
        keys = [rule["key"] for rule in summary["tuned"]]
        yield _FIXED.say(lang, rules=", ".join(f"{key}={format_value(fixed['rules'][key])}" for key in keys))
        for target, entry in zip(summary["targets"], fixed["targets"], strict=True):
            cells = {key: _figures(target, entry[key])[0] for key in ("measured", "adapting")}
            cells |= {key: _VERDICTS[entry[key]].say(lang) for key in ("verdict", "adapting_verdict")}
            yield _FIXED_TARGET.say(lang, label=target["label"][lang], **cells)


def _closing(summary: Entry, lang: Language) -> str:
    search = summary["search"] or {}
    texts = [_SEARCHED] * bool(search) + [_SKIPPED] * bool(search.get("skipped")) + [_GAMES]
    return "".join(text.say(lang, **(search | {"games": summary["games"], "seed": summary["seed"]})) for text in texts)


def _is_share(target: Entry) -> bool:
    return target["kind"] in ("share", "difference")


def _number(target: Entry, number: float, style: str) -> str:
    rounded = float(format(number * (100 if _is_share(target) else 1), style))
    return f"{rounded:g}{'%' * _is_share(target)}"


def _figures(target: Entry, entry: Entry, lang: Language = "en") -> tuple[str, str]:
    numbers = (math.nan if entry[name] is None else entry[name] for name in ("value", "low", "high"))
    return figures(Estimate(*numbers), is_share=_is_share(target), lang=lang)
