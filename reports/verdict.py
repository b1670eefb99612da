"""The first thing on the page: is the game balanced, and what should change?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import get_args

from evenhand.sim.core.text import Text

from .blocks import Level
from .findings import Finding, ranked
from .findings_balance import balance_findings
from .findings_players import exploit_headline, exploit_level, player_findings, strongest_exploits
from .findings_rules import AUDIT_VERDICTS, compared_variants, rule_findings
from .findings_unseen import unseen_findings
from .saved import Saved


@dataclass(frozen=True)
class Verdict:
    level: Level
    headline: str
    detail: str


def findings_of(saved: Saved) -> list[Finding]:
    return ranked([*rule_findings(saved), *player_findings(saved), *balance_findings(saved), *unseen_findings(saved)])


def verdict_of(saved: Saved, findings: Sequence[Finding]) -> Verdict:
    if saved.is_provisional:
        headline = saved.say("No verdict yet: the run was interrupted")
        return Verdict("unclear", headline, _changes(saved, "Best so far: {changes}.", "目前最好的方案：{changes}。"))
    # One folder may answer several questions. The most pressing answer leads.
    answers = [
        *([_on_targets(saved)] if saved.targets else []),
        *([_on_exploits(saved, findings)] if strongest_exploits(saved) else []),
        *([_on_audit(saved)] if saved.rows("audit") else []),
        *([_on_variants(saved)] if compared_variants(saved) else []),
    ]
    if not answers:
        return _on_balance(saved, findings)
    first, *rest = sorted(answers, key=lambda answer: get_args(Level).index(answer.level))
    detail = saved.joined(first.detail, *(answer.headline + saved.say(".") for answer in rest))
    return _with_other_problems(saved, replace(first, detail=detail), findings)


def _changes(saved: Saved, en: str, zh: str) -> str:
    moves = (saved.say("{c.name} from {c.before} to {c.after}", c=c) for c in saved.changes)
    return saved.say(Text.verbatim(en, zh), changes=saved.listed(moves, 4)) if saved.changes else ""


def _on_targets(saved: Saved) -> Verdict:
    verdicts = [target.verdict for target in saved.targets]
    tally = saved.say("Targets met: {n} of {all}.", n=verdicts.count("met"), all=len(verdicts))
    tally = tally if len(verdicts) > 1 else ""
    closest = _changes(saved, "The closest rules change {changes}.", "最接近的方案：{changes}。")
    if "missed" in verdicts:
        return _on_missed(saved, saved.joined(tally, closest))
    if "undecided" in verdicts:
        advice = saved.say("A figure sits on the edge of its target. Play more games, or widen the tolerance.")
        return Verdict("unclear", saved.say("Too close to call"), saved.joined(tally, closest, advice))
    if not saved.changes:
        headline = saved.say("Your rules meet your targets as they are")
        return Verdict("fine", headline, saved.say("The targets call for no change."))
    count = len(saved.changes)
    remedy = saved.say(
        Text.verbatim("one change meets" if count == 1 else "{n} changes meet", "改 {n} 处即可达标"), n=count
    )
    standings = {target.zone.judge(target.before) if target.before else "unclear" for target in saved.targets}
    if standings == {"inside"}:
        detail = _changes(saved, "So do the rules that change {changes}.", "这个方案同样达标：{changes}。")
        return Verdict("fine", saved.say("Your rules meet your targets as they are"), detail)
    if "outside" in standings:
        headline = saved.say("Off target as it stands, but {a} your targets", a=remedy)
    else:
        headline = saved.say("Not clearly on target as it stands, but {a} your targets", a=remedy)
    detail = saved.joined(
        _changes(saved, "Change {changes}.", "把{changes}。"),
        saved.say("This was confirmed on fresh deals."),
    )
    return Verdict("fixed", headline, detail)


def _on_missed(saved: Saved, detail: str) -> Verdict:
    if not saved.tuned:
        advice = saved.say("List the numbers you would change under [tune], and Evenhand will search them.")
        return Verdict("problem", saved.say("Your rules miss your targets"), saved.joined(detail, advice))
    if saved.summary.get("conflict"):
        headline = saved.say("Your targets pull against each other")
        advice = saved.say("Each was within reach alone. Relax one, or tune another rule.")
    else:
        headline = saved.say("None of the rules tried meets every target")
        advice = saved.say("Widen the ranges, tune another rule, or relax a target.")
    return Verdict("problem", headline, saved.joined(detail, advice))


def _with_other_problems(saved: Saved, verdict: Verdict, findings: Sequence[Finding]) -> Verdict:
    """Good news on the study's own question must not hide a fault that it did not ask about."""
    asked = ("target", "trap", "exploit")
    others = [one.headline for one in findings if one.level == "problem" and not one.topic.startswith(asked)]
    is_broken = any(one.level == "problem" and one.topic.startswith("exploit") for one in findings)
    if others and not is_broken and not saved.targets:
        detail = saved.joined(verdict.headline + saved.say("."), verdict.detail)
        return Verdict("problem", _not_balanced(saved, others), detail)
    warnings = ("variant", "overwhelming")
    others += [one.headline for one in findings if one.level == "watch" and one.topic.startswith(warnings)]
    if not others:
        rest = saved.say("Nothing else measured is clearly out of balance.")
        is_news = saved.rows("metrics") and verdict.level != "problem"
        return replace(verdict, detail=saved.joined(verdict.detail, rest if is_news else ""))
    also = saved.say("Also needs attention: {what}.", what=_run_on(saved, others[:3]))
    level: Level = "problem" if verdict.level == "problem" else "watch"
    return replace(verdict, level=level, detail=saved.joined(verdict.detail, also))


def _not_balanced(saved: Saved, problems: Sequence[str]) -> str:
    return saved.say("Not balanced: {what}", what=_run_on(saved, problems[:2]))


def _run_on(saved: Saved, headlines: Sequence[str]) -> str:
    return saved.say("; ").join(headline[:1].lower() + headline[1:] for headline in headlines)


def _on_exploits(saved: Saved, findings: Sequence[Finding]) -> Verdict:
    row = strongest_exploits(saved)[0]
    level = exploit_level(row)
    if level == "unclear":
        meaning = saved.say("Its score is near the limit. More games would tell.")
    elif level == "fine":
        meaning = saved.say("A search can miss one, so this is no proof of safety.")
    elif row["leans_on"]:
        meaning = saved.say("Consider limiting that rule, or making it cost more.")
    else:
        meaning = saved.say("It rests on no single rule. Watch its game: it may be a loophole, or simply better play.")
    tried = [one for one in findings if one.topic.startswith("exploit ") and level in ("problem", "watch")]
    best = next((one for one in tried if one.level == "fixed"), tried[0] if tried else None)
    repair = saved.say("{a}, as far as the search can tell.", a=best.headline) if best else ""
    return Verdict(level, exploit_headline(saved, row), repair or meaning)


def _on_audit(saved: Saved) -> Verdict:
    verdicts = [row["verdict"] for row in saved.rows("audit")]
    counts = [
        saved.say("{word}: {n}.", word=word.say(saved.lang), n=verdicts.count(verdict))
        for verdict, (_, word, _) in AUDIT_VERDICTS.items()
        if verdict in verdicts
    ]
    detail = saved.joined(*counts)
    if weak := verdicts.count("trap") + verdicts.count("unused"):
        wording = "{n} of {all} optional rules " + ("needs" if weak == 1 else "need") + " a second look"
        headline = saved.say(
            Text.verbatim(wording, "{all} 条附加规则中有 {n} 条需要重新考虑"), n=weak, all=len(verdicts)
        )
        return Verdict("problem" if "trap" in verdicts else "watch", headline, detail)
    if "undecided" in verdicts:
        return Verdict("unclear", saved.say("Some rules are too close to call"), detail)
    return Verdict("fine", saved.say("No optional rule is dead or a trap"), detail)


def _on_variants(saved: Saved) -> Verdict:
    names = compared_variants(saved)
    real = [name for name in names if saved.rows("comparisons", variant=name, is_finding=True)]
    method = saved.say("Every variant played the same deals as your rules.")
    if not real:
        return Verdict("unclear", saved.say("No variant differs clearly from your rules"), method)
    wording = "{names} " + ("changes" if len(real) == 1 else "change") + " the game"
    return Verdict(
        "note",
        saved.say(Text.verbatim(wording, "{names} 确实改变了对局"), names=saved.listed(map(saved.quoted, real), 3)),
        method,
    )


def _on_balance(saved: Saved, findings: Sequence[Finding]) -> Verdict:
    def headlines(*levels: Level) -> list[str]:
        return [one.headline for one in findings if one.level in levels]

    basis = saved.say("The study sets no targets, so this goes by rules of thumb, for the players tried.")
    if problems := headlines("problem"):
        advice = saved.say("To find a fix, add [[targets]] and [tune].")
        return Verdict("problem", _not_balanced(saved, problems), saved.joined(basis, advice))
    if headlines("unclear") or not headlines("fine"):
        advice = saved.say("More games would settle it.")
        return Verdict("unclear", saved.say("Too close to call"), saved.joined(basis, advice))
    if headlines("watch"):
        return Verdict(
            "watch",
            saved.say("No clear imbalance, but some things are worth a look"),
            basis,
        )
    return Verdict("fine", saved.say("Balanced, as far as was measured"), basis)
