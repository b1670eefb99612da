"""The sections that say what to do: the rules to play by, the rulings behind them, and how to reproduce it all."""

import tomli_w

from .blocks import Block, Code, Prose, Section, Sheet, Table, Terms
from .saved import Row, Saved


def rules_section(saved: Saved) -> Section:
    blocks: list[Block] = []
    if saved.kind != "sweep":
        return Section("rules", "")
    if saved.tuned:
        blocks.append(_tuned_table(saved))
    if rules := saved.summary.get("rules"):
        text = saved.summary.get("rules_toml") or tomli_w.dumps({"game": saved.summary.get("game", ""), "rules": rules})
        text = "\n".join(line for line in text.splitlines() if not line.startswith("#"))
        blocks.append(
            Code(
                saved.say("To copy: rules.toml, for --rules or extends"),
                text.strip(),
            )
        )
    if sheet := _sheet(saved):
        blocks.append(sheet)
    is_met = saved.summary.get("status") == "met"
    if not saved.changes:
        return Section("rules", saved.say("The rules"), blocks)
    if is_met:
        return Section("rules", saved.say("Recommended rules"), blocks, _smallest(saved))
    lead = saved.say("These came closest. They are not shown to meet every target.")
    return Section("rules", saved.say("Closest rules"), blocks, lead)


def _smallest(saved: Saved) -> str:
    return saved.say(
        "Where several candidates meet the targets, the search prefers the smallest change from your rules."
    )


def values_text(saved: Saved, key: str, span: Row | None) -> str:
    """A `min` to `max`, or a list of `values`."""
    if not span:
        return "–"
    if span.get("values") is not None:
        return saved.listed((saved.rule_value(key, value) for value in span["values"]), 8)
    low, high = (saved.rule_value(key, span[end]) for end in ("min", "max"))
    return saved.say("only {a}", a=low) if low == high else saved.say("{a} to {b}", a=low, b=high)


def _tuned_table(saved: Saved) -> Table:
    columns = [
        saved.say("Rule"),
        saved.variant_name("before"),
        saved.variant_name("after") if saved.changes else saved.say("Best found"),
        saved.say("Also meets the targets"),
        saved.say("Searched"),
    ]
    rows = []
    for one in saved.tuned:
        key = one["key"]
        after = saved.rule_value(key, one["after"])
        idle = saved.say("changed no game") if one.get("changed_no_game") else ""
        if remark := idle or saved.pick(one.get("at_the_table")):
            after = saved.say("{a} ({b})", a=after, b=remark)
        spans = [values_text(saved, key, one.get(name)) for name in ("still_meets", "searched")]
        if idle and one.get("still_meets"):
            spans[0] = saved.say("any value tried")
        rows.append([saved.rule_name(key), saved.rule_value(key, one["before"]), after, *spans])
    if not any(one.get("still_meets") for one in saved.tuned):
        for line in (columns, *rows):
            del line[-2]
    return Table("tuned-rules", columns, rows)


def _sheet(saved: Saved) -> Sheet | None:
    """Changed rules first. Of the rest, those that a table has to know: a number of 0 stands for "none"."""
    changed = {change.key for change in saved.changes}
    named = saved.summary.get("rules") or {}
    rows = [
        row
        for row in saved.rows("parameters")
        if row["key"] in changed
        or (row["in_force"] and (row["key"] in named or row["after"] not in ("0", "false", "none")))
    ]
    rows.sort(key=lambda row: (row["key"] not in changed, row["key"] not in named))
    lines = [
        (
            saved.rule_name(row["key"]),
            saved.rule_value(row["key"], row["after"]),
            saved.rule_value(row["key"], row["before"]) if row["key"] in changed else "",
            saved.say(": ").join(filter(None, (saved.cell(row, "help").rstrip(".。"), saved.cell(row, "table")))),
        )
        for row in rows
    ]
    if saved.is_provisional or (saved.targets and saved.summary.get("status") != "met"):
        footer = saved.say("For trying out: not shown to meet the targets.")
    else:
        footer = saved.say("Simulated: {n}.", n=saved.games(saved.summary.get("games", 0)))
    return Sheet(saved.game_title, saved.title, lines, footer) if lines else None


def rulings_section(saved: Saved) -> Section:
    """Rulings on the rules in force, and on those that the study switches."""
    switched = {*saved.distinct("audit", "rule"), *(one["key"] for one in saved.tuned)}
    switched |= {key for target in saved.targets for key in target.entry.get("rules") or ()}
    switched |= {key for variant in saved.summary.get("variants") or () for key in variant.get("changes") or ()}
    rows = [row for row in saved.rows("parameters") if _is_at_work(saved, row) or row["key"] in switched]
    entries = [(_setting(saved, row), ruling) for row in rows if (ruling := saved.cell(row, "ruling"))]
    blocks: list[Block] = []
    if entries:
        blocks.append(
            Terms(
                saved.say("Our rulings, where the rulebook is silent or unplayable"),
                entries,
            )
        )
    owners = [saved.summary, *(saved.summary.get("variants") or ())]
    if house := list(dict.fromkeys(spec for owner in owners for spec in owner.get("house_rules") or ())):
        lines = [
            saved.say(
                "In force: {rules}. The built-in players see what a house rule does to comparing cards and settling "
                "chips, and nothing else. They do not plan for what it does at the start of a round, at the end of "
                "the game, or to its own state, so people may get more out of it than these figures show.",
                rules=saved.listed(house, 20),
            )
        ]
        blocks.append(Prose(lines, saved.say("What the players cannot see of your house rules")))
    if notes := saved.summary.get(f"notes_{saved.lang}") or saved.summary.get("notes"):
        blocks.append(Prose(notes, saved.say("Notes on the rules")))
    players = [
        (row["name"], "\n".join(filter(None, (saved.cell(row, "about"), _spec(row))))) for row in saved.rows("players")
    ]
    if players:
        blocks.append(Terms(saved.say("The simulated players"), players))
    lead = saved.say(
        "If your table reads a rule another way, or plays in a way that none of these players does, "
        "the figures may differ."
    )
    return Section("rulings", saved.say("What this rests on"), blocks, lead)


def _is_at_work(saved: Saved, row: Row) -> bool:
    """A ruling on `seats` is about tables of more than two."""
    if row["key"] == "seats":
        sizes = [len(players) for players in saved.distinct("metrics", "players")]
        return bool(max([saved.summary.get("seats") or 0, *sizes]) > 2)
    return bool(row["in_force"]) and not row["after"] == row["default"] == "none"


def _setting(saved: Saved, row: Row) -> str:
    key, value = row["key"], row["after"]
    is_plain = value in ("true", "false") or key == "seats" or not row["in_force"]
    return saved.rule_name(key) if is_plain else saved.rules_text({key: value})


def _spec(row: Row) -> str:
    return f"`{row['spec']}`" if row["spec"] != row["name"] else ""


def reproduce_section(saved: Saved) -> Section:
    summary = saved.summary
    lines = [
        saved.say(
            "{games} games of {game} (version {version}) from seed {seed}, with Evenhand {evenhand}. "
            "The same seed plays the same games on any number of cores.",
            games=f"{summary.get('games', 0):,}",
            game=saved.game_title,
            version=summary.get("game_version", "?"),
            seed=summary.get("seed", "?"),
            evenhand=summary.get("evenhand_version", "?"),
        ),
        *_search_lines(saved),
    ]
    blocks: list[Block] = [Prose(lines)]
    if commands := summary.get("commands"):
        blocks.append(Code(saved.say("Run it again"), "\n".join(commands)))
    if checks := list(dict.fromkeys(filter(None, (target.entry.get("command") for target in saved.targets)))):
        blocks.append(Code(saved.say("Play each target's matchup"), "\n".join(checks), is_folded=True))
    if text := (study := summary.get("study") or {}).get("text"):
        title = saved.say("The study: {file}", file=study.get("file") or "study.toml")
        blocks.append(Code(title, text.strip(), is_folded=True))
    return Section("reproduce", saved.say("How to reproduce"), blocks)


def _search_lines(saved: Saved) -> list[str]:
    search = saved.summary.get("search")
    if not search or not saved.tuned:
        return []
    counts = {"n": f"{search.get('trials', 0):,}", "all": saved.count(search.get("space") or 0)}
    if search.get("exhaustive"):
        lines = [saved.say("The search tried all {n} playable candidates.", **counts)]
    else:
        lines = [saved.say("The search tried {n} of {all} candidates.", **counts)]
    if skipped := search.get("skipped"):
        lines.append(saved.say("Skipped as unplayable: {n}.", n=skipped))
        lines += [f"{one['count']} × {one['reason']}" for one in (search.get("skip_reasons") or [])[:3]]
    return lines
