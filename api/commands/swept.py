"""What `sweep` returns, and how a terminal tells it."""

import copy
import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ..reports import REPORT
from ..sim.parameters import Value
from ..sim.text import Language, Text
from ..sim.values import shown
from ..sweeps.results import Results
from ..sweeps.running.progress import duration
from ..sweeps.stats import Estimate
from . import options
from .terminal import figures, table

_STATUS = {
    "met": Text("Every target is met.", "全部目标均已达成。"),
    "missed": Text("A target is missed.", "有目标未能达成。"),
    "undecided": Text("A target is too close to call.", "有目标尚无法判定。"),
    "measured": Text("The rules were measured as they are.", "已按现有规则测量。"),
}
_VERDICTS = {"met": Text("met", "达成"), "missed": Text("missed", "未达成"), "undecided": Text("undecided", "未定")}
_CLOSEST = Text(" These rules came closest.", "以下规则最为接近。")
_CONFLICT = Text(
    " Each target can be reached, but no candidate reached all.", "各目标可分别达成，但没有候选能同时达成。"
)
_RULE_HEADINGS = Text("rule|before|after|still meets|", "规则|调整前|调整后|仍可达标|")
_TARGET_HEADINGS = Text("verdict|wanted|before|measured|interval|target", "结论|目标值|调整前|实测|区间|目标")
_IDLE = Text("changed no game", "不影响任何一局")
_SPAN, _AT_LEAST, _AT_MOST = Text("{} to {}", "{}至{}"), Text("{} or more", "至少{}"), Text("{} or less", "至多{}")
_REACHABLE = Text("{label}: the candidates ran from {low} to {high}.", "{label}：各候选介于{low}与{high}之间。")
_EXPLOITER = Text(
    "The best exploit found: {spec}. A stronger may exist.", "找到的最强针对打法：{spec}。可能还有更强的。"
)
_ADAPTED = Text("{name} adapted, and plays as {spec}.", "{name}调整为{spec}。")
_FIXED = Text("Against fixed players the answer would be: {rules}.", "若玩家不作调整，答案为：{rules}。")
_FIXED_TARGET = Text(
    "  {label}: {measured} ({verdict}), and {adapting} ({adapting_verdict}) once they adapt.",
    "  {label}：{measured}（{verdict}），玩家调整后为{adapting}（{adapting_verdict}）。",
)
_SEARCHED = Text("Candidates tried: {trials:,}. ", "试过{trials:,}个候选；")
_SKIPPED = Text("Skipped as unplayable: {skipped:,}. ", "{skipped:,}个因规则不合法而跳过；")
_GAMES = Text("{games:,} games with seed {seed}. The report:", "共{games:,}局，随机种子{seed}。报告：")
_FORECAST = Text(
    "{title}: about {games:,} games, in about {time} on {workers} cores after start-up.",
    "{title}：约{games:,}局，启动后在{workers}个核心上约需{time}。",
)
_FORECAST_PARTS = Text(
    "  up to {trials:,} trials: {searching:,}; confirming: {confirming:,}; effects: {surveying:,}; tables: {tables:,}",
    "  至多{trials:,}次试验：{searching:,}；确认：{confirming:,}；参数影响：{surveying:,}；对阵表：{tables:,}",
)
Entry = Mapping[str, Any]


class Swept(Results):
    """`summary` is `summary.json`, `tables` holds Polars frames by name, and `folder` is where they were saved."""

    @property
    def status(self) -> str:
        """`met`, `missed`, `undecided`, or `measured` for a study with no targets."""
        return str(self.summary["status"])

    @property
    def rules(self) -> dict[str, Value]:
        """The recommendation, ready for `evenhand.play(rules=...)`."""
        return dict(self.summary["rules"])

    @property
    def report(self) -> Path | None:
        return self.folder and self.folder / REPORT

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return copy.deepcopy(self.summary) | {"folder": self.folder and str(self.folder)}

    def to_text(self, lang: str | None = None) -> str:
        summary, language = self.summary, options.read_language(lang or self.summary["lang"])
        title = summary["title_zh" if language == "zh" else "title"]
        if summary.get("dry_run"):
            about = {**summary, "title": title, "time": duration(max(summary["seconds"], 1))}
            return f"{_FORECAST.say(language, **about)}\n{_FORECAST_PARTS.say(language, **summary['parts'])}"
        parts = [f"{title}\n{_verdict(summary, language)}", *_tables(summary, language)]
        parts += ["\n".join(_remarks(summary, language)), f"{_closing(summary, language)}\n{self.report}"]
        return "\n\n".join(filter(None, parts))

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return f"<Swept {self.summary['title']!r}: {self.status}>"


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
    span = ", ".join(map(shown, values)) if "values" in run or len(values) == 1 else _SPAN.say(lang).format(*values)
    remark = _IDLE.say(lang) if rule["changed_no_game"] else (rule["at_the_table"] or {}).get(lang, "")
    return [rule["key"], shown(rule["before"]), shown(rule["after"]), span, remark]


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
        yield _FIXED.say(lang, rules=", ".join(f"{key}={shown(fixed['rules'][key])}" for key in keys))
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
