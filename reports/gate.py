"""A balance check as JUnit XML, as Markdown for a pull request, and as an HTML diff. Users' text stays text."""

import math
import re
from collections.abc import Sequence
from xml.etree import ElementTree

from evenhand.sim.core.text import Language, Text
from evenhand.sweeps.gate.checking import Reading, Verdicts

from .gate_words import FIGURE_COLUMNS, HEADINGS, advice, explanation, headline, lines

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CODE_SPAN = re.compile(r"`([^`|\n]+)`")
#: The allowed range fills this part of a gauge, in percent from its left.
_GAUGE_ZONE = (35.0, 65.0)
_WORDS = {
    "every": Text("Every metric"),
    "games": Text("games"),
    "gauge": Text("position"),
    "how": Text("The shaded zone is what is allowed, the tick is the baseline, and the marker is the figure now."),
    "passed": Text("passed"),
    "failed": Text("failed"),
}


def as_junit(verdicts: Verdicts, lang: Language = "en") -> str:
    """A suite for each scenario, and a case for each metric."""

    def element(parent: ElementTree.Element, tag: str, text: str = "", **attributes: object) -> ElementTree.Element:
        child = ElementTree.SubElement(parent, tag, {key: _legal(str(value)) for key, value in attributes.items()})
        child.text = _legal(text) or None
        return child

    passes = [reading.passed for outcome in verdicts.outcomes for reading in outcome.readings]
    counts = {"tests": len(passes), "failures": passes.count(False), "errors": 0}
    root = element(ElementTree.Element(""), "testsuites", "", name=verdicts.gate.title, **counts)
    for outcome in verdicts.outcomes:
        name, own = outcome.scenario.name, [reading.passed for reading in outcome.readings]
        counts = {"tests": len(own), "failures": own.count(False), "errors": 0}
        suite = element(root, "testsuite", "", name=name, time=f"{outcome.seconds:.3f}", **counts)
        for line in lines(verdicts, outcome, lang):
            case = element(suite, "testcase", classname=name, name=line.reading.limit.metric.name)
            figures = "; ".join(f"{h.say(lang)}: {cell}" for h, cell in zip(HEADINGS[2:], line.cells[2:], strict=True))
            if line.reading.passed:
                element(case, "system-out", figures)
            else:
                details = "\n".join([line.label, explanation(verdicts, outcome, lang), *advice(verdicts, lang)])
                element(case, "failure", details, message=figures, type=line.reading.verdict)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _legal(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)


def as_markdown(verdicts: Verdicts, lang: Language = "en") -> str:
    every = [line for outcome in verdicts.outcomes for line in lines(verdicts, outcome, lang)]
    parts = [f"### {'✅' if verdicts.passed else '❌'} {_inert(verdicts.gate.title)}", _inert(headline(verdicts, lang))]
    if notable := [line.cells for line in every if line.reading.verdict != "ok"]:
        parts.append(_markdown_table(notable, lang))
    whys = [(outcome.scenario.name, explanation(verdicts, outcome, lang)) for outcome in verdicts.outcomes]
    parts.append("\n".join(f"- **{_inert(name)}**: {_inert(why)}" for name, why in whys if why))
    parts += map(_inert, advice(verdicts, lang))
    parts.append(f"<details><summary>{_WORDS['every'].say(lang)}</summary>")
    parts += [_markdown_table([line.cells for line in every], lang), "</details>"]
    return "\n\n".join(filter(None, parts)) + "\n"


def _markdown_table(rows: Sequence[Sequence[str]], lang: Language) -> str:
    rule = ["---:" if column in FIGURE_COLUMNS else "---" for column in range(len(HEADINGS))]
    body = [[heading.say(lang) for heading in HEADINGS], rule, *([*map(_inert, row)] for row in rows)]
    return "\n".join(f"| {' | '.join(row)} |" for row in body)


def _inert(text: str) -> str:
    """Keeps code spans, which show their content as it is. All else that could be markup, a link or a mention goes."""
    pieces = _CODE_SPAN.split(" ".join(_legal(text).split()))
    return "".join(f"`{piece}`" if number % 2 else _escaped(piece) for number, piece in enumerate(pieces))


def _escaped(text: str) -> str:
    # GitHub links addresses and mentions even when they are escaped, so a joiner of no width breaks them up.
    text = re.sub(r"[\\`*_\[\]<>|&~$#!]", r"\\\g<0>", text)
    return re.sub(r"@|:(?=\S)|(?<=www)\.|#(?=\d)", "\\g<0>\u2060", text, flags=re.IGNORECASE)


def as_html(verdicts: Verdicts, lang: Language = "en") -> str:
    """One file, with no script and no outside request. Failed scenarios come first."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("evenhand.reports"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    scenarios = [
        {
            "outcome": outcome,
            "why": explanation(verdicts, outcome, lang),
            "rows": [(line, _gauge(line.reading)) for line in lines(verdicts, outcome, lang)],
            "command": outcome.scenario.match.command("play"),
        }
        for outcome in sorted(verdicts.outcomes, key=lambda outcome: (outcome.passed, not outcome.causes))
    ]
    page = environment.get_template("gate.html").render(
        lang=lang,
        verdicts=verdicts,
        headline=headline(verdicts, lang),
        advice=advice(verdicts, lang),
        scenarios=scenarios,
        headings=[heading.say(lang) for heading in HEADINGS],
        words={key: wording.say(lang) for key, wording in _WORDS.items()},
    )
    return _legal(page)


def _gauge(reading: Reading) -> dict[str, float] | None:
    """Where the allowed zone, the baseline and the present figure lie along a bar, in percent."""
    limit, value = reading.limit, reading.measured.value
    if not math.isfinite(value):
        return None
    baseline = value if reading.baseline is None else reading.baseline
    reach = reading.allowed or math.inf
    low, high = max(limit.low, baseline - reach), min(limit.high, baseline + reach)
    if low > high:
        low, high = limit.low, limit.high
    # An open end runs off the bar; the scale comes from the other end.
    span = high - low if math.isfinite(high - low) else 2 * abs(baseline - min(low, high, key=abs))
    span = max(span, limit.tolerance.around(baseline))
    start = low if math.isfinite(low) else high - span

    def along(figure: float) -> float:
        return round(min(max(_GAUGE_ZONE[0] + (figure - start) / span * (_GAUGE_ZONE[1] - _GAUGE_ZONE[0]), 0), 100), 1)

    return {"low": along(low), "high": along(high), "baseline": along(baseline), "now": along(value)}
