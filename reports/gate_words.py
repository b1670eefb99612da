"""A balance check in words and figures, for every format to share."""

import math
from dataclasses import dataclass

from evenhand.sim.core.text import Language, Text
from evenhand.sweeps.gate.checking import Outcome, Reading, Verdict, Verdicts, update_command

HEADINGS = (
    Text("scenario"),
    Text("metric"),
    Text("baseline"),
    Text("now"),
    Text("change"),
    Text("allowed"),
    Text("verdict"),
)
FIGURE_COLUMNS = (2, 3, 4)
_VERDICTS: dict[Verdict, Text] = {
    "ok": Text("ok"),
    "accepted": Text("moved; accepted"),
    "moved": Text("MOVED"),
    "outside": Text("OUTSIDE ITS BAND"),
    "near_edge": Text("TOO CLOSE TO ITS BAND'S EDGE"),
    "unmeasured": Text("NEVER CAME UP"),
}
_HEADLINES = {
    (False, True): Text("Balance check passed. Metrics: {metrics}; scenarios: {scenarios}; games: {games:,}."),
    (False, False): Text("Balance check failed: {failed} of {metrics} metrics, in {broken} of {scenarios} scenarios."),
    (True, True): Text("Wrote {baseline}. Metrics: {metrics}; scenarios: {scenarios}; games: {games:,}. Commit it."),
    (True, False): Text("The baseline was not updated: {failed} of {metrics} metrics cannot be accepted."),
}
_ADVICE: dict[Verdict, Text] = {
    "moved": Text("If the change is meant, run `{update}` and commit the baseline."),
    "outside": Text("`--update` never accepts a broken band: mend the rules, or change the band in {file}."),
    "near_edge": Text(
        "So close to a band's edge, chance would decide later checks: widen the band in {file}, "
        "or give the metric a finer `tolerance`."
    ),
    "unmeasured": Text("No game gave that metric a value: change the rules, or take it out of {file}."),
}
_ONLY_YOURS = Text("Nothing points to a change in Evenhand.")
_ONLY_OURS = Text("Your rules, players and files did not change.")
_SAME_GAMES = Text("The games are the baseline's own, so the band changed.")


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
    return Text.verbatim(" ", "").say(lang).join(sentence.say(lang) for sentence in sentences)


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
            _figure(reading, reading.change, "+", Text(" pts").say(lang)),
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
    scale, unit, points = (100, "%", Text(" pts")) if limit.metric.kind == "share" else (1, "", Text.verbatim("", ""))
    parts = []
    if reading.allowed is not None and math.isfinite(reading.allowed):
        parts.append(f"±{reading.allowed * scale:.3g}{points.say(lang)}")
    if limit.has_band:
        wording = Text("{low} to {high}")
        if math.isinf(limit.low) or math.isinf(limit.high):
            wording = Text("at most {high}") if math.isinf(limit.low) else Text("at least {low}")
        parts.append(wording.say(lang, low=f"{limit.low * scale:g}{unit}", high=f"{limit.high * scale:g}{unit}"))
    return ", ".join(parts)
