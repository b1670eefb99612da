"""The wording of `analysis_text`."""

import math

from ..sim.text import Text

GAMES = Text("{games:,} games, seed {seed}.", "共 {games:,} 局，种子 {seed}。")
REPORT = Text("Report: {path}", "报告：{path}")
FIGURE = Text("{value} ({low} to {high})", "{value}（{low} 至 {high}）")
POINTS = Text(" points", " 个百分点")
VERSUS = Text(" against ", " 对 ")
BASELINE = Text("Your rules", "现有规则")
VARIANT = Text("Variant `{name}`", "变体 `{name}`")

FORECAST = Text(
    "Up to about {games:,} games: about {time} of play on {workers} core(s), besides compiling and the search itself. "
    "Nothing was saved.",
    "最多约 {games:,} 局：用 {workers} 个核心约需 {time}（不含编译和搜索本身的时间）。未保存任何文件。",
)
#: Below so many seconds, count in units of so many.
TIME_UNITS = (
    (100, 1, Text("{count} s", "{count} 秒")),
    (6000, 60, Text("{count} minutes", "{count} 分钟")),
    (math.inf, 3600, Text("{count:,} hours", "{count:,} 小时")),
)

CHANGED = Text(
    "{count} of {total} figures clearly changed. The main ones:", "{total} 项指标中有 {count} 项明显变化。主要指标："
)
UNCHANGED = Text(
    "None of {total} figures clearly changed. The intervals show how large a change could still be hiding.",
    "{total} 项指标都没有明显变化。区间给出了仍可能存在的变化幅度。",
)
COMPARISON_HEADINGS = (
    Text("figure", "指标"),
    Text("your rules", "现有规则"),
    Text("variant", "变体"),
    Text("change", "变化"),
    Text("verdict", "结论"),
)
UP, DOWN, UNCLEAR = Text("higher", "升高"), Text("lower", "降低"), Text("no clear change", "无明显变化")
MULTIPLICITY = Text(
    "All were played on the same deals. The intervals allow for {count} comparisons: the chance of even one false "
    "finding is at most 5%.",
    "各方案使用相同的发牌。区间已按 {count} 项比较校正：出现任何一项误报的概率不超过 5%。",
)

AUDIT_HEADINGS = (
    Text("rule", "规则"),
    Text("verdict", "结论"),
    Text("per game", "每局次数"),
    Text("gain from using it", "使用它的收益"),
    Text("largest effect of switching it on", "启用后的最大影响"),
)
VERDICTS = {
    "trap": Text("trap", "陷阱"),
    "decisive": Text("decisive", "关键"),
    "undecided": Text("undecided", "尚无定论"),
    "minor": Text("minor", "次要"),
    "unused": Text("unused", "未被使用"),
}
MEANINGS = {
    "trap": Text("trap: a player loses by using it, and none gains.", "陷阱：有玩家因使用它而吃亏，且无人因此获益。"),
    "decisive": Text(
        "decisive: it moves a result by at least {share} points, or the length by {length}%.",
        "关键：它使某项结果至少变动 {share} 个百分点，或使对局长度变动 {length}%。",
    ),
    "undecided": Text("undecided: these games cannot tell. Play more.", "尚无定论：局数不足以判断，请增加局数。"),
    "minor": Text(
        "minor: it comes up, but moves no result by {share} points.",
        "次要：它会出现，但各项结果的变动都不到 {share} 个百分点。",
    ),
    "unused": Text("unused: with these players it hardly ever comes up.", "未被使用：在这些玩家的对局中几乎从不出现。"),
}
GAIN = Text(
    "The gain is a player's score above 50% against its twin, who may not use the rule.",
    "收益是指一名玩家对阵“不得使用该规则的自己”时，得分率高出 50% 的部分。",
)
NEEDS = Text("`{rule}` was switched with {needs}.", "审查 `{rule}` 时同时设置了 {needs}。")
ALONE = Text(
    "The gain from `{rule}` was measured without {others}, since a bar on it would bar them too.",
    "测量 `{rule}` 的收益时关闭了 {others}，因为禁用它会连带禁用这些规则。",
)
LEFT_OUT = Text("These have no meaning under your rules: {rules}.", "以下规则在现有规则下没有意义：{rules}。")
NOTHING_TO_AUDIT = Text("No optional rule applies under these rules.", "现有规则下没有可审查的可选规则。")

STRONGEST = Text("Strongest player found: {spec}", "找到的最强打法：{spec}")
CONFIRMED = Text(
    "On fresh deals against your players it wins {win_rate} and, with a draw as half, scores {score}. "
    "It does worst against {toughest}: {worst}.",
    "在全新的发牌上对阵你的各位玩家，它的胜率为 {win_rate}，得分率（平局算一半）为 {score}。"
    "对 {toughest} 时最低：{worst}。",
)
LEANS = Text(
    "It leans on `{rule}`: barred from that, it loses {loss}.",
    "它依赖 `{rule}`：禁止它使用这条规则，得分率下降 {loss}。",
)
WATCH = Text("Watch it: {command}", "观看回放：{command}")
MIX = Text("The mix that none of these players beats: {mix}.", "这些玩家都无法战胜的混合打法：{mix}。")
CYCLE = Text("Each beats the next: {cycle}.", "循环克制：{cycle}。")
REPAIRS = {
    "weaker": Text("The best exploit is weaker here: {change}.", "此变体下的最强打法变弱了：{change}。"),
    "stronger": Text("The best exploit is stronger here: {change}.", "此变体下的最强打法更强了：{change}。"),
    "undecided": Text(
        "The best exploit is not clearly weaker here: {change}.", "此变体下的最强打法没有明显变弱：{change}。"
    ),
}
CARRIED = Text(
    "The strongest player under your rules now scores {score}, a change of {change}.",
    "现有规则下的最强打法在这里的得分率为 {score}，变化 {change}。",
)
ROUND_HEADINGS = (
    Text("round", "轮次"),
    Text("score against your players", "对你的玩家的得分率"),
    Text("with the earlier replies", "加入此前的打法后"),
    Text("best reply", "最佳应对"),
)
LOWER_BOUND = Text(
    "This is a lower bound: the search tries only these strategies and their knobs, and a person may do better.",
    "这只是下限：搜索只尝试现有策略及其参数，真人可能找到更强的打法。",
)
