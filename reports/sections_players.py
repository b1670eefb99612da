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
                    circle=circle(saved, row["players"]),
                    x=Figure.read(row, "points"),
                )
                for row in cycles[:3]
            ]
            blocks.append(Prose(lines, saved.say("Rock, paper, scissors")))
    return Section("matchups", saved.say("Who beats whom"), blocks)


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
    reading = saved.say("The row's score against the column: blue wins, orange loses, and ? is too close to call.")
    columns = [saved.say("Player"), saved.say("Opponent"), saved.say("Score")]
    table = Table(f"matchups-{variant}", columns, [[row, column, score] for (row, column), score in pairs.items()])
    plot = charts.heatmap(grid, "", "", saved.lang, is_matrix=True)
    title = saved.variant_name(variant) if len(variants) > 1 else saved.say("Head to head")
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
            saved.say("Wins minus losses against the mix: {x}.", x=rating) if rating and rating.value < 0 else "",
            saved.say("Outclassed by {a}.", a=rivals) if rivals else "",
        )
        gauges.append(Gauge(row["player"], [Mark(weight)] if weight else [], note, line=0))
        cells.append([row["player"], weight, rating, rivals])
    columns = [saved.say("Player"), saved.say("Share of the mix")]
    columns += [
        saved.say("Wins minus losses against the mix"),
        saved.say("Outclassed by"),
    ]
    title = saved.say("What a shrewd table would play (the Nash mix)")
    reading = saved.say(
        "How often to pick each style so that none of these can beat you. One style at 100% leaves no real choice."
    )
    if len(saved.variants("nash")) > 1:
        title = f"{title} · {saved.variant_name(variant)}"
    yield Gauges(title, reading, gauges, Table("nash", columns, cells))


def exploits_section(saved: Saved) -> Section:
    variants = saved.distinct("exploits", "variant")
    blocks = [block for variant in variants for block in _search(saved, variant, len(variants) > 1)]
    lead = saved.say(
        "Each round searches the strategies' settings for the best reply to the field, then adds it to the field. "
        "What it finds is a lower bound: a clever person may do better."
    )
    return Section("exploits", saved.say("Can it be broken?"), blocks, lead)


def _search(saved: Saved, variant: str, is_named: bool) -> Iterator[Block]:
    rows = saved.rows("exploits", variant=variant)
    columns = [saved.say("Round"), saved.say("Player"), saved.say("Score")]
    columns += [saved.say("Win rate"), saved.say("Against the toughest")]
    cells = [
        [row["round"], row["spec"], *(Figure.read(row, "percent", name) for name in ("score", "win_rate", "worst"))]
        for row in rows
    ]
    reading = saved.say(
        "Scores on fresh deals; 50% is even. A solid dot past the green zone beats even the toughest of your players."
    )
    best = [row for row in rows if row["is_strongest"]]
    title = saved.variant_title(variant) if is_named else saved.say("The strongest player found")
    yield Prose([saved.cell(row, "description") for row in best], title)
    yield Gauges("", reading, [_reply(saved, row) for row in rows], Table("exploits", columns, cells))
    for row in best:
        yield Code(saved.say("This player, to use in a study"), row["spec"], True)


def _reply(saved: Saved, row: Row) -> Gauge:
    names = {"score": saved.say("Your players"), "worst": saved.say("The toughest")}
    marks = [Mark(x, name, key == "score") for key, name in names.items() if (x := Figure.read(row, "percent", key))]
    if not row["round"]:
        label = saved.say("The strongest under your rules, tried here")
        return Gauge(label, marks, zone=NOT_EXPLOITED, line=0.5)
    label = saved.say("Round {n}: {name}", n=row["round"], name=row["name"])
    badge = Badge("note", saved.say("Strongest")) if row["is_strongest"] else None
    return Gauge(label, marks, "" if row["is_strongest"] else f"`{row['spec']}`", badge, NOT_EXPLOITED, 0.5)
