"""What changed between two runs. Each is taken with the rules that it recommends."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import NormalDist

from evenhand.sim.core.text import Text
from evenhand.sweeps.stats.intervals import CONFIDENCE

from .blocks import Block, Cell, Gauge, Gauges, Mark, Section, Table
from .figures import Figure
from .findings import Finding, badge
from .findings_rules import is_outcome
from .page import render
from .saved import Lineup, Saved, metric_figure
from .sections_rules import difference_badge, is_repeat
from .sections_tuning import verdict_badge
from .verdict import Verdict, findings_of, verdict_of
from .voice import capital

_MOST_FINDINGS = 5
_MOST_GAUGES = 12


@dataclass(frozen=True)
class Move:
    metric: str
    label: str
    who: str
    old: Figure
    new: Figure
    #: With an interval that allows for the number of figures compared.
    gap: Figure

    @property
    def is_real(self) -> bool:
        return self.gap.low > 0 or self.gap.high < 0

    @property
    def size(self) -> float:
        scale = max(abs(self.old.value), abs(self.new.value)) if self.old.unit == "number" else 1
        return abs(self.gap.value) / (scale or 1)


def against_page(new: Saved, old: Saved, names: tuple[str, str]) -> str:
    """`names` are what to call the old run and the new."""
    moves = moves_between(new, old)
    settings = list(_settings(new, old))
    columns = [new.say("What"), *names]
    sections = [
        Section(
            "settings",
            new.say("What was different"),
            [Table("settings", columns, settings)][: len(settings)],
        ),
        Section("verdicts", new.say("Verdicts and findings"), [_verdicts(new, old, columns)]),
        Section("targets", new.say("Targets"), list(_targets(new, old, names))),
        Section("figures", new.say("Figures"), _figures(new, moves, names)),
    ]
    largest = {move.metric: move for move in reversed(moves) if move.is_real}
    findings = [_finding(new, move) for move in moves if largest.get(move.metric) is move][:_MOST_FINDINGS]
    values = {"new": new, "old": old, "names": names, "findings": findings}
    return render("against.html", new, sections, verdict=_verdict(new, moves, settings), **values)


def _paired_lineups(new: Saved, old: Saved) -> list[tuple[Lineup, Lineup]]:
    """Line-ups of the same names, and the two mirror matches even if their strongest players differ."""
    ours, theirs = (run.distinct("metrics", "players", variant=run.variants("metrics")[-1]) for run in (new, old))
    pairs = [(players, players) for players in ours if players in theirs]
    if ours[0] != theirs[0] and len(set(ours[0])) == len(set(theirs[0])) == 1:
        pairs.insert(0, (ours[0], theirs[0]))
    return pairs


def moves_between(new: Saved, old: Saved) -> list[Move]:
    """Real differences first, and among those the ones in how games come out."""
    if not new.rows("metrics") or not old.rows("metrics"):
        return []
    found = []
    for ours, theirs in _paired_lineups(new, old):
        who = " → ".join(dict.fromkeys(map(new.lineup, (theirs, ours))))
        for row in new.rows("metrics", variant=new.variants("metrics")[-1], players=ours):
            was, now = old.metric(old.variants("metrics")[-1], theirs, row["metric"]), metric_figure(row)
            if was and now and not is_repeat(row):
                found.append((row["metric"], capital(new.cell(row, "label"), ours), who, was, now))
    # Bonferroni's correction: the chance of any false difference stays at 5% or less.
    quantile, risk = NormalDist().inv_cdf, (1 - CONFIDENCE) / 2
    widening = quantile(1 - risk / max(len(found), 1)) / quantile(1 - risk)
    moves = [Move(metric, label, who, was, now, now.minus(was, widening)) for metric, label, who, was, now in found]
    return sorted(
        moves, key=lambda move: (not move.is_real, not is_outcome(move.metric), move.old.unit == "number", -move.size)
    )


def _verdict(new: Saved, moves: Sequence[Move], settings: Sequence[Sequence[str]]) -> Verdict:
    real = sum(move.is_real for move in moves)
    changes = new.listed((f"{name} {was} → {now}" for name, was, now in settings), 4)
    detail = new.joined(
        new.say("What differs: {a}.", a=changes)
        if changes
        else new.say("The rules, players and versions are the same."),
        new.say("Each run is taken with the rules it recommends."),
    )
    if not moves:
        return Verdict("unclear", new.say("The two runs have no figure in common"), detail)
    if real:
        wording = "{n} of {all} figures moved by more than chance", "{all} 项指标中有 {n} 项的变化超出偶然"
        return Verdict("note", new.say(Text.verbatim(*wording), n=real, all=len(moves)), detail)
    if all(move.old == move.new for move in moves):
        return Verdict("fine", new.say("Every figure is the same"), detail)
    return Verdict("unclear", new.say("No figure moved by more than chance"), detail)


def _finding(new: Saved, move: Move) -> Finding:
    way = new.say("up") if move.gap.value > 0 else new.say("down")
    detail = new.say("From {a} to {b} ({who}).", a=move.old, b=move.new, who=move.who)
    return Finding(move.metric, "note", f"{move.label} — {way}", detail, "figures")


def _described(run: Saved) -> dict[str, str]:
    rules = {row["key"]: row["after"] for row in run.rows("parameters")} | dict(run.summary.get("rules") or {})
    described = {run.rule_name(key): run.rule_value(key, value) for key, value in rules.items()}
    described |= {run.say("Player {a}", a=row["name"]): row["spec"] for row in run.rows("players")}
    return described | {
        run.say("House rules"): ", ".join(run.summary.get("house_rules") or ()) or "–",
        run.say("Seed"): str(run.summary.get("seed", "–")),
        run.say("Game version"): str(run.summary.get("game_version", "–")),
        run.say("Evenhand version"): str(run.summary.get("evenhand_version", "–")),
    }


def _settings(new: Saved, old: Saved) -> Iterator[list[str]]:
    was, now = _described(old), _described(new)
    for name in now | was:
        if was.get(name) != now.get(name):
            yield [name, was.get(name, "–"), now.get(name, "–")]


def _verdicts(new: Saved, old: Saved, columns: Sequence[str]) -> Table:
    """The two verdicts, and each finding that reads differently."""
    findings = [findings_of(run) for run in (old, new)]
    verdicts = [verdict_of(run, found).headline for run, found in zip((old, new), findings, strict=True)]
    was, now = ({one.topic: f"{one.headline} · {badge(new, one.level).word}" for one in found} for found in findings)
    rows = [[new.say("Verdict"), *verdicts]]
    for topic in now | was:
        if was.get(topic) != now.get(topic) and not topic.startswith("target"):
            rows.append([new.say("Finding"), was.get(topic, "–"), now.get(topic, "–")])
    return Table("verdicts", columns, rows)


def _targets(new: Saved, old: Saved, names: tuple[str, str]) -> Iterator[Gauges]:
    former = {target.label: target.measured for target in old.targets}
    gauges, rows = [], []
    for target in new.targets:
        figures = former.get(target.label), target.measured
        marks = [Mark(figure, name, name == names[0]) for figure, name in zip(figures, names, strict=True) if figure]
        aim = new.say("Target: {zone}.", zone=target.zone.text(target.unit, new.lang))
        gauges.append(Gauge(target.label, marks, aim, verdict_badge(new, target.verdict), target.zone))
        rows.append([target.label, *figures])
    reading = new.say(
        "The hollow dot is {a}, the solid dot {b}, and the green zone the target of {b}.", a=names[0], b=names[1]
    )
    if gauges:
        yield Gauges("", reading, gauges, Table("targets", [new.say("Target"), *names], rows), shares_scale=False)


def _figures(new: Saved, moves: Sequence[Move], names: tuple[str, str]) -> list[Block]:
    gauges = [
        Gauge(
            move.label,
            [Mark(move.old, names[0], True), Mark(move.new, names[1])],
            move.who,
            difference_badge(new, move.is_real),
        )
        for move in [move for move in moves if move.is_real or is_outcome(move.metric)][:_MOST_GAUGES]
    ]
    columns = [new.say("Figure"), new.say("Players"), *names, new.say("Difference")]
    rows: list[list[Cell]] = [[move.label, move.who, move.old, move.new, move.gap] for move in moves]
    reading = new.say(
        "Each pair of dots is one figure in the two runs. A difference is called real only if chance, "
        "over this many figures, cannot explain it."
    )
    return [Gauges("", reading, gauges, Table("differences", columns, rows), shares_scale=False)] if gauges else []
