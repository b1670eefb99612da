"""The report on one result folder."""

from .page import render
from .replays import replays_section
from .saved import Saved
from .sections_advice import reproduce_section, rules_section, rulings_section
from .sections_play import actions_section, course_section, fairness_section, length_section
from .sections_players import exploits_section, matchups_section
from .sections_rules import audit_section, variants_section
from .sections_tuning import adapting_section, effects_section, map_section, targets_section, tradeoff_section
from .verdict import findings_of, verdict_of

#: In the order of the page. One that has nothing to show is left out.
SECTIONS = (
    rules_section,
    exploits_section,
    audit_section,
    variants_section,
    rulings_section,
    targets_section,
    adapting_section,
    fairness_section,
    matchups_section,
    course_section,
    length_section,
    effects_section,
    map_section,
    tradeoff_section,
    actions_section,
    replays_section,
    reproduce_section,
)


def study_page(saved: Saved) -> str:
    findings = findings_of(saved)
    sections = [section(saved) for section in SECTIONS]
    return render("study.html", saved, sections, saved=saved, findings=findings, verdict=verdict_of(saved, findings))
