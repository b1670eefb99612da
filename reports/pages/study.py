"""The report on one result folder."""

from dataclasses import replace

from evenhand.reports.document import Claim, Document, Panel, Setting, badge
from evenhand.reports.sections import (
    advice,
    cards,
    choices,
    learning,
    play,
    players,
    rules,
    sliders,
    survey,
    suspense,
    tuning,
)
from evenhand.sim.core.text import Text, joined, sentences
from evenhand.sweeps.results.reader import ResultReader
from evenhand.sweeps.results.summary import Summary
from evenhand.sweeps.results.wording import spoken
from evenhand.sweeps.stats.intervals import CONFIDENCE

#: In the order of the page.
SECTIONS = (
    advice.rules_section,
    players.exploits_section,
    rules.audit_section,
    rules.variants_section,
    advice.rulings_section,
    tuning.targets_section,
    sliders.sliders_section,
    learning.experts_section,
    learning.challenge_section,
    tuning.adapting_section,
    choices.choices_section,
    suspense.suspense_section,
    suspense.skill_section,
    play.fairness_section,
    players.matchups_section,
    cards.cards_section,
    play.course_section,
    play.length_section,
    survey.effects_section,
    survey.map_section,
    tuning.tradeoff_section,
    play.actions_section,
    advice.replays_section,
    advice.reproduce_section,
)
PROVISIONAL = Text(
    "Provisional. The run was interrupted, so these figures are unconfirmed and may flatter. "
    "Run the same command again to finish."
)
FOOTER = Text("Drawn by Evenhand from saved results. In downloads, percentages and points are fractions of 1.")
_MOST_PLAYERS = 5


def study_document(run: ResultReader) -> Document:
    return replace(first_screen(run), sections=[section(run) for section in SECTIONS], footer=[FOOTER])


def first_screen(run: ResultReader) -> Document:
    """The verdict and the findings are the summary's own, word for word."""
    summary, verdict = run.summary, run.summary.verdict
    assert verdict
    game = summary.game_title if summary.game_title != summary.title else ""
    return Document(
        summary.title,
        [summary.question] if summary.question else [],
        eyebrow=joined(" · ", filter(None, [_kind(summary), game, Text("{n} games", n=spoken(summary.games))])),
        warning=PROVISIONAL if summary.provisional else "",
        verdict=Claim(badge(verdict.level), verdict.headline, verdict.detail),
        findings_title=Text("Findings, most pressing first"),
        findings=[
            Claim(tuning.finding_badge(run, one), one.headline, one.detail, one.anchor) for one in summary.findings
        ],
        panels=[_changes(run) if run.changes else _tested(run), *_cast(run), reading_the_numbers(run)],
    )


def reading_the_numbers(run: ResultReader) -> Panel:
    chance = Text("± and ranges show how far chance could have moved a figure (a 95% interval).")
    if any(target.stored.confidence > CONFIDENCE for target in run.targets):
        later = Text("The answer was not the first to be tested, so the intervals of its targets' games are 99%.")
        chance = sentences(chance, later)
    score = Text("A score counts a draw as half a win. A point is one game in a hundred.")
    if run.summary.is_paid:
        score = Text("A score is a share of the winnings. A point is a hundredth of them.")
    lines = [chance, score, Text("The players are programs; people may play differently.")]
    link = ("rulings", Text("What this rests on"))
    return Panel(Text("Reading the numbers"), remarks=[("", line) for line in lines], link=link)


def _kind(summary: Summary) -> Text:
    if summary.kind == "examine":
        return Text("Examination")
    if summary.kind == "exploit":
        return Text("Audit and exploit search") if summary.audit else Text("Exploit search")
    if summary.kind == "compare":
        return Text("Rule audit") if summary.audit else Text("Variants")
    return Text("Tuning") if summary.tuned else Text("Measurement")


def _changes(run: ResultReader) -> Panel:
    settings = []
    for rule in run.changes:
        after, before = run.rule_value(rule.key, rule.after), run.rule_value(rule.key, rule.before)
        help = next(iter(run.distinct("parameters", "help", key=rule.key)), "")
        settings.append(Setting(run.rule_name(rule.key), after, before, rule.at_the_table or help))
    titles = {"met": Text("Change these numbers"), "missed": Text("The closest rules, which miss your targets")}
    title = titles.get(run.summary.status, Text("The closest rules, not confirmed"))
    return Panel(title, settings, link=("rules", Text("Copy or print the rules")))


def _tested(run: ResultReader) -> Panel:
    settings = [Setting(run.rule_name(key), run.rule_value(key, value)) for key, value in run.summary.rules.items()]
    return Panel(Text("The rules tested"), settings or [Setting(Text("The game's default rules"), "")])


def _cast(run: ResultReader) -> list[Panel]:
    """The players that the findings rest on, each with a line about it."""
    named = {name for names in run.distinct("metrics", "players") for name in names}
    rows = [row for row in run.rows("players") if row["name"] in named and not run.is_random(row["name"])]
    remarks = []
    for row in sorted(rows, key=lambda row: ":" in row["spec"])[:_MOST_PLAYERS]:
        # A player with other knobs than its strategy's is best told, in so little room, by its spec.
        is_plain = row["about"] and ":" not in row["spec"]
        remarks.append((row["name"], row["about"] if is_plain else f"`{row['spec']}`"))
    return [Panel(Text("Who played"), remarks=remarks)] if remarks else []
