"""The evidence on ways of playing: who beats whom, the Nash mix, and the exploit search."""

from collections.abc import Iterator

from . import charts
from .blocks import Badge, Block, Chart, Code, Gauge, Gauges, Mark, Prose, Section, Table
from .figures import Figure
from .findings_players import NOT_EXPLOITED, circle, scores
from .saved import Row, Saved

#: The score furthest from even gets the strongest colour, if it is at least this far.
_FULL_SHADE = 0.2


def matchups_section(saved: Saved) -> Section:
    variants = saved.variants("matchups")
    blocks: list[Block] = [_matrix(saved, variant, variants) for variant in variants if scores(saved, variant)]
    for variant in variants[-1:]:
        blocks += _mix(saved, variant)
        if cycles := [row for row in saved.rows("cycles", variant=variant) if (row["low"] or 0) > 0]:
            lines = [
                saved.say(
                    "{circle}. In the closest of these, wins exceed losses by {x}.",
                    "{circle}。其中最接近的一组，胜率比负率高 {x}。",
                    circle=circle(saved, row["players"]),
                    x=Figure.read(row, "points"),
                )
                for row in cycles[:3]
            ]
            blocks.append(Prose(lines, saved.say("Rock, paper, scissors", "循环相克")))
    return Section("matchups", saved.say("Who beats whom", "谁克谁"), blocks)


def _matrix(saved: Saved, variant: str, variants: list[str]) -> Chart:
    pairs, last = scores(saved, variant), scores(saved, variants[-1])
    # Strongest first, and in one order for every variant.
    names = sorted(
        dict.fromkeys(name for name, _ in pairs),
        key=lambda name: -round(sum(score.value for (row, _), score in last.items() if row == name), 9),
    )
    cells = [[pairs.get((row, column)) for column in names] for row in names]

    widest = max(_FULL_SHADE, *(abs(score.value - 0.5) for one in variants for score in scores(saved, one).values()))

    def text(cell: Figure | None, unit: str) -> str:
        if not cell:
            return ""
        number = ">99" if 0.995 <= cell.value < 1 else "<1" if 0 < cell.value <= 0.005 else f"{cell.value * 100:.0f}"
        return f"{number}{unit}{'?' if cell.low <= 0.5 <= cell.high else ''}"

    grid = charts.Grid(
        names,
        names,
        cells,
        [[round((cell.value - 0.5) / widest, 3) if cell else None for cell in line] for line in cells],
        [[text(cell, "%") for cell in line] for line in cells],
        [[text(cell, "") for cell in line] for line in cells],
    )
    reading = saved.say(
        "The row's score against the column: blue wins, orange loses, and ? is too close to call.",
        "每格是该行玩家对该列玩家的得分率：蓝色占优，橙色吃亏，? 表示难分高下。",
    )
    columns = [saved.say("Player", "玩家"), saved.say("Opponent", "对手"), saved.say("Score", "得分率")]
    table = Table(f"matchups-{variant}", columns, [[row, column, score] for (row, column), score in pairs.items()])
    plot = charts.heatmap(grid, "", "", saved.lang, is_matrix=True)
    title = saved.variant_name(variant) if len(variants) > 1 else saved.say("Head to head", "两两对阵")
    return Chart(title, reading, plot, table, is_wide=len(names) > 6)


def _mix(saved: Saved, variant: str) -> Iterator[Gauges]:
    rows = sorted(
        saved.rows("nash", variant=variant), key=lambda row: (-round(row["weight"] or 0, 6), -(row["rating"] or 0))
    )
    if len(rows) < 3:
        return
    gauges, cells = [], []
    for row in rows:
        weight, rating = Figure.read(row, "percent", "weight"), Figure.read(row, "points", "rating")
        rivals = saved.listed(row["dominated_by"] or ())
        note = saved.joined(
            saved.say("Wins minus losses against the mix: {x}.", "对这个组合的净胜率：{x}。", x=rating)
            if rating and rating.value < 0
            else "",
            saved.say("Outclassed by {a}.", "全面不如 {a}。", a=rivals) if rivals else "",
        )
        gauges.append(Gauge(row["player"], [Mark(weight)] if weight else [], note, line=0))
        cells.append([row["player"], weight, rating, rivals])
    columns = [saved.say("Player", "玩家"), saved.say("Share of the mix", "在组合中的比例")]
    columns += [
        saved.say("Wins minus losses against the mix", "对组合的净胜率"),
        saved.say("Outclassed by", "全面不如"),
    ]
    title = saved.say("What a shrewd table would play (the Nash mix)", "精明的玩家会怎么选（纳什均衡组合）")
    reading = saved.say(
        "How often to pick each style so that none of these can beat you. One style at 100% leaves no real choice.",
        "按这个比例选用各种打法，这里的任何打法都赢不了你。某一种占到 100%，就意味着没得选。",
    )
    if len(saved.variants("nash")) > 1:
        title = f"{title} · {saved.variant_name(variant)}"
    yield Gauges(title, reading, gauges, Table("nash", columns, cells))


def exploits_section(saved: Saved) -> Section:
    variants = saved.distinct("exploits", "variant")
    blocks = [block for variant in variants for block in _search(saved, variant, len(variants) > 1)]
    lead = saved.say(
        "Each round searches the strategies' settings for the best reply to the field, then adds it to the field. "
        "What it finds is a lower bound: a clever person may do better.",
        "每一轮都在各种打法的参数里搜索对付全场的最佳办法，再把它加入场内。搜到的只是下限：聪明的真人可能做得更好。",
    )
    return Section("exploits", saved.say("Can it be broken?", "规则能被钻空子吗？"), blocks, lead)


def _search(saved: Saved, variant: str, is_named: bool) -> Iterator[Block]:
    rows = saved.rows("exploits", variant=variant)
    columns = [saved.say("Round", "轮次"), saved.say("Player", "玩家"), saved.say("Score", "得分率")]
    columns += [saved.say("Win rate", "胜率"), saved.say("Against the toughest", "对最难缠的对手")]
    cells = [
        [row["round"], row["spec"], *(Figure.read(row, "percent", name) for name in ("score", "win_rate", "worst"))]
        for row in rows
    ]
    reading = saved.say(
        "Scores on fresh deals; 50% is even. A solid dot past the green zone beats even the toughest of your players.",
        "全新牌局上的得分率，50% 是势均力敌。实心点超出绿色区域，说明连你最强的玩家也挡不住它。",
    )
    best = [row for row in rows if row["is_strongest"]]
    title = saved.variant_title(variant) if is_named else saved.say("The strongest player found", "搜到的最强打法")
    yield Prose([saved.cell(row, "description") for row in best], title)
    yield Gauges("", reading, [_reply(saved, row) for row in rows], Table("exploits", columns, cells))
    for row in best:
        yield Code(saved.say("This player, to use in a study", "这种打法，可写进研究文件"), row["spec"], True)


def _reply(saved: Saved, row: Row) -> Gauge:
    names = {"score": saved.say("Your players", "对所有玩家"), "worst": saved.say("The toughest", "对最强玩家")}
    marks = [Mark(x, name, key == "score") for key, name in names.items() if (x := Figure.read(row, "percent", key))]
    if not row["round"]:
        label = saved.say("The strongest under your rules, tried here", "现有规则下的最强打法，在此重试")
        return Gauge(label, marks, zone=NOT_EXPLOITED, line=0.5)
    label = saved.say("Round {n}: {name}", "第 {n} 轮：{name}", n=row["round"], name=row["name"])
    badge = Badge("note", saved.say("Strongest", "最强")) if row["is_strongest"] else None
    return Gauge(label, marks, "" if row["is_strongest"] else f"`{row['spec']}`", badge, NOT_EXPLOITED, 0.5)
