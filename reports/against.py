"""What changed between two runs. Each is taken with the rules that it recommends."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import NormalDist

from ..sweeps.stats import CONFIDENCE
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
    columns = [new.say("What", "项目"), *names]
    sections = [
        Section(
            "settings",
            new.say("What was different", "设置上的不同"),
            [Table("settings", columns, settings)][: len(settings)],
        ),
        Section("verdicts", new.say("Verdicts and findings", "结论与发现"), [_verdicts(new, old, columns)]),
        Section("targets", new.say("Targets", "目标"), list(_targets(new, old, names))),
        Section("figures", new.say("Figures", "各项指标"), _figures(new, moves, names)),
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
        new.say("What differs: {a}.", "不同之处：{a}。", a=changes)
        if changes
        else new.say("The rules, players and versions are the same.", "规则、玩家和版本都相同。"),
        new.say("Each run is taken with the rules it recommends.", "两次运行都按各自推荐的规则比较。"),
    )
    if not moves:
        return Verdict("unclear", new.say("The two runs have no figure in common", "两次运行没有可比的指标"), detail)
    if real:
        wording = "{n} of {all} figures moved by more than chance", "{all} 项指标中有 {n} 项的变化超出偶然"
        return Verdict("note", new.say(*wording, n=real, all=len(moves)), detail)
    if all(move.old == move.new for move in moves):
        return Verdict("fine", new.say("Every figure is the same", "所有指标完全相同"), detail)
    return Verdict("unclear", new.say("No figure moved by more than chance", "没有哪项指标的变化超出偶然"), detail)


def _finding(new: Saved, move: Move) -> Finding:
    way = new.say("up", "上升") if move.gap.value > 0 else new.say("down", "下降")
    detail = new.say("From {a} to {b} ({who}).", "由 {a} 变为 {b}（{who}）。", a=move.old, b=move.new, who=move.who)
    return Finding(move.metric, "note", f"{move.label} — {way}", detail, "figures")


def _described(run: Saved) -> dict[str, str]:
    rules = {row["key"]: row["after"] for row in run.rows("parameters")} | dict(run.summary.get("rules") or {})
    described = {run.rule_name(key): run.rule_value(key, value) for key, value in rules.items()}
    described |= {run.say("Player {a}", "玩家 {a}", a=row["name"]): row["spec"] for row in run.rows("players")}
    return described | {
        run.say("House rules", "自定规则"): ", ".join(run.summary.get("house_rules") or ()) or "–",
        run.say("Seed", "随机种子"): str(run.summary.get("seed", "–")),
        run.say("Game version", "游戏版本"): str(run.summary.get("game_version", "–")),
        run.say("Evenhand version", "Evenhand 版本"): str(run.summary.get("evenhand_version", "–")),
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
    rows = [[new.say("Verdict", "结论"), *verdicts]]
    for topic in now | was:
        if was.get(topic) != now.get(topic) and not topic.startswith("target"):
            rows.append([new.say("Finding", "发现"), was.get(topic, "–"), now.get(topic, "–")])
    return Table("verdicts", columns, rows)


def _targets(new: Saved, old: Saved, names: tuple[str, str]) -> Iterator[Gauges]:
    former = {target.label: target.measured for target in old.targets}
    gauges, rows = [], []
    for target in new.targets:
        figures = former.get(target.label), target.measured
        marks = [Mark(figure, name, name == names[0]) for figure, name in zip(figures, names, strict=True) if figure]
        aim = new.say("Target: {zone}.", "目标：{zone}。", zone=target.zone.text(target.unit, new.lang))
        gauges.append(Gauge(target.label, marks, aim, verdict_badge(new, target.verdict), target.zone))
        rows.append([target.label, *figures])
    reading = new.say(
        "The hollow dot is {a}, the solid dot {b}, and the green zone the target of {b}.",
        "空心点是 {a}，实心点是 {b}，绿色区域是 {b} 的目标。",
        a=names[0],
        b=names[1],
    )
    if gauges:
        yield Gauges(
            "", reading, gauges, Table("targets", [new.say("Target", "目标"), *names], rows), shares_scale=False
        )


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
    columns = [new.say("Figure", "指标"), new.say("Players", "玩家"), *names, new.say("Difference", "差异")]
    rows: list[list[Cell]] = [[move.label, move.who, move.old, move.new, move.gap] for move in moves]
    reading = new.say(
        "Each pair of dots is one figure in the two runs. A difference is called real only if chance, "
        "over this many figures, cannot explain it.",
        "每对圆点是同一指标在两次运行中的值。只有算上比较的项数仍无法用偶然解释，才标为「确有差异」。",
    )
    return [Gauges("", reading, gauges, Table("differences", columns, rows), shares_scale=False)] if gauges else []
