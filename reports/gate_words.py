"""A balance check in words and figures, for every format to share."""

import math
from dataclasses import dataclass

from ..sim.text import Language, Text
from ..sweeps.gate.checking import Outcome, Reading, Verdict, Verdicts, update_command

HEADINGS = (
    Text("scenario", "场景"),
    Text("metric", "指标"),
    Text("baseline", "基线"),
    Text("now", "现在"),
    Text("change", "变化"),
    Text("allowed", "允许范围"),
    Text("verdict", "结论"),
)
FIGURE_COLUMNS = (2, 3, 4)
_VERDICTS: dict[Verdict, Text] = {
    "ok": Text("ok", "通过"),
    "accepted": Text("moved; accepted", "已变化，已接受"),
    "moved": Text("MOVED", "超出容差"),
    "outside": Text("OUTSIDE ITS BAND", "超出固定区间"),
    "near_edge": Text("TOO CLOSE TO ITS BAND'S EDGE", "太靠近区间边界"),
    "unmeasured": Text("NEVER CAME UP", "从未出现"),
}
_HEADLINES = {
    (False, True): Text(
        "Balance check passed. Metrics: {metrics}; scenarios: {scenarios}; games: {games:,}.",
        "平衡检查通过：{scenarios} 个场景，{metrics} 项指标，{games:,} 局。",
    ),
    (False, False): Text(
        "Balance check failed: {failed} of {metrics} metrics, in {broken} of {scenarios} scenarios.",
        "平衡检查未通过：{metrics} 项指标中有 {failed} 项不合格，涉及 {scenarios} 个场景中的 {broken} 个。",
    ),
    (True, True): Text(
        "Wrote {baseline}. Metrics: {metrics}; scenarios: {scenarios}; games: {games:,}. Commit it.",
        "已写入 {baseline}：{scenarios} 个场景，{metrics} 项指标，{games:,} 局。请提交该文件。",
    ),
    (True, False): Text(
        "The baseline was not updated: {failed} of {metrics} metrics cannot be accepted.",
        "基线未更新：{metrics} 项指标中有 {failed} 项无法接受。",
    ),
}
_ADVICE: dict[Verdict, Text] = {
    "moved": Text(
        "If the change is meant, run `{update}` and commit the baseline.",
        "如果这是有意的改动，请运行 `{update}` 并提交基线。",
    ),
    "outside": Text(
        "`--update` never accepts a broken band: mend the rules, or change the band in {file}.",
        "`--update` 不会接受超出固定区间的结果：请修改规则，或在 {file} 中修改区间。",
    ),
    "near_edge": Text(
        "So close to a band's edge, chance would decide later checks: widen the band in {file}, "
        "or give the metric a finer `tolerance`.",
        "离区间边界太近，以后的检查会由运气决定：请在 {file} 中放宽区间，或给该指标更小的 `tolerance`。",
    ),
    "unmeasured": Text(
        "No game gave that metric a value: change the rules, or take it out of {file}.",
        "没有任何一局产生该指标：请修改规则，或把它从 {file} 中删去。",
    ),
}
_ONLY_YOURS = Text("Nothing points to a change in Evenhand.", "没有迹象表明 Evenhand 有变化。")
_ONLY_OURS = Text("Your rules, players and files did not change.", "你的规则、玩家和文件都没有变。")
_SAME_GAMES = Text("The games are the baseline's own, so the band changed.", "对局与基线完全相同，变的是区间。")


@dataclass(frozen=True)
class Line:
    reading: Reading
    #: One for each of `HEADINGS`.
    cells: tuple[str, ...]
    label: str


def headline(verdicts: Verdicts, lang: Language) -> str:
    readings = [reading for outcome in verdicts.outcomes for reading in outcome.readings]
    return _HEADLINES[verdicts.is_update, verdicts.passed].say(
        lang,
        metrics=len(readings),
        failed=sum(not reading.passed for reading in readings),
        scenarios=len(verdicts.outcomes),
        broken=sum(not outcome.passed for outcome in verdicts.outcomes),
        games=sum(outcome.games for outcome in verdicts.outcomes),
        baseline=verdicts.gate.baseline_path,
    )


def advice(verdicts: Verdicts, lang: Language) -> list[str]:
    seen = {reading.verdict for outcome in verdicts.outcomes for reading in outcome.readings}
    fields = {"update": update_command(verdicts.gate), "file": verdicts.gate.path}
    return [wording.say(lang, **fields) for verdict, wording in _ADVICE.items() if verdict in seen]


def explanation(verdicts: Verdicts, outcome: Outcome, lang: Language) -> str:
    """Why the scenario's games are not the baseline's. Empty when there is nothing to explain."""
    if not outcome.causes:
        return "" if outcome.passed or verdicts.is_update else _SAME_GAMES.say(lang)
    sides = {cause.is_users for cause in outcome.causes}
    closing = [] if len(sides) == 2 else [_ONLY_YOURS if True in sides else _ONLY_OURS]
    sentences = [*(cause.what for cause in outcome.causes), *closing]
    return Text(" ", "").say(lang).join(sentence.say(lang) for sentence in sentences)


def lines(verdicts: Verdicts, outcome: Outcome, lang: Language) -> list[Line]:
    found = []
    for reading in outcome.readings:
        metric = reading.limit.metric
        verdict = "moved" if reading.verdict == "accepted" and not verdicts.passed else reading.verdict
        cells = (
            outcome.scenario.name,
            metric.name,
            _figure(reading, reading.baseline),
            _figure(reading, reading.measured.value),
            _figure(reading, reading.change, "+", Text(" pts", " 个百分点").say(lang)),
            _allowed(reading, lang),
            _VERDICTS[verdict].say(lang),
        )
        player = "" if metric.player is None else outcome.scenario.inputs.players[metric.player]
        label = metric.label.say(lang, player=player) if player else metric.label.say(lang)
        found.append(Line(reading, cells, label))
    return found


def _figure(reading: Reading, value: float | None, sign: str = "", unit: str = "%") -> str:
    if value is None or not math.isfinite(value):
        return "-"
    is_share = reading.limit.metric.kind == "share"
    scale = 100 if is_share else 1
    # Enough decimals to tell a move that is just too large from one that is just allowed.
    decimals = min(max(2 - math.floor(math.log10(reading.limit.tolerance.around(value) * scale)), 2), 4)
    return f"{value * scale:{sign}z,.{decimals}f}{unit if is_share else ''}"


def _allowed(reading: Reading, lang: Language) -> str:
    limit = reading.limit
    scale, unit, points = (
        (100, "%", Text(" pts", " 个百分点")) if limit.metric.kind == "share" else (1, "", Text("", ""))
    )
    parts = []
    if reading.allowed is not None and math.isfinite(reading.allowed):
        parts.append(f"±{reading.allowed * scale:.3g}{points.say(lang)}")
    if limit.has_band:
        wording = Text("{low} to {high}", "{low} 至 {high}")
        if math.isinf(limit.low) or math.isinf(limit.high):
            wording = (
                Text("at most {high}", "至多 {high}") if math.isinf(limit.low) else Text("at least {low}", "至少 {low}")
            )
        parts.append(wording.say(lang, low=f"{limit.low * scale:g}{unit}", high=f"{limit.high * scale:g}{unit}"))
    return ", ".join(parts)
