"""The sections that say what to do: the rules to play by, the rulings behind them, and how to reproduce it all."""

from collections import defaultdict

from evenhand.reports.document import Block, Code, DataTable, Prose, Replays, Section, Terms, ToldGame
from evenhand.sim.core.text import Text, as_text, joined, sentences
from evenhand.sim.core.values import format_value
from evenhand.sweeps.config.variants import TUNED
from evenhand.sweeps.results.findings.misses import side_effects
from evenhand.sweeps.results.quantity import numeral
from evenhand.sweeps.results.reader import ResultReader
from evenhand.sweeps.results.summary import TunedRule, ValueSpan
from evenhand.sweeps.results.tables import Row
from evenhand.sweeps.results.wording import lineup, listed, per_language, quoted, spoken

from .sheet import table_sheet
from .survey import standings


def rules_section(run: ResultReader) -> Section:
    summary = run.summary
    if summary.kind != "sweep":
        return Section("rules", "")
    blocks: list[Block] = [_tuned_table(run)] if summary.tuned else []
    if summary.rules:
        blocks.append(_to_copy(run))
    if sheet := table_sheet(run):
        blocks.append(sheet)
    if not run.changes:
        return Section("rules", Text("The rules"), blocks, caution_for(run))
    if summary.status != "met":
        return Section("rules", Text("Closest rules"), blocks, sentences(caution_for(run), side_effects(run)))
    lead = Text("Where several candidates meet the targets, the search prefers the smallest change from your rules.")
    return Section("rules", Text("Recommended rules"), blocks, lead)


def caution_for(run: ResultReader) -> str:
    """What must be said wherever rules that do not meet their targets are given."""
    if missed := [quoted(target.label) for target in run.targets if target.verdict == "missed"]:
        return Text("These rules are no recommendation: they miss {targets}.", targets=listed(missed, 3))
    return Text("These rules are not shown to meet every target.") if run.summary.status == "undecided" else ""


def _to_copy(run: ResultReader) -> Code:
    """A caution goes with the text, wherever it is pasted."""
    text = "\n".join(line for line in run.summary.rules_toml.splitlines() if not line.startswith("#")).strip()
    if not (caution := caution_for(run)):
        return Code(text, title=Text("To copy: rules.toml, for --rules or extends"))
    comment = per_language(lambda lang: "# " + " ".join(as_text(caution).say(lang).split()))
    return Code(joined("\n", [comment, text]), title=Text("For trying out only: rules.toml, for --rules or extends"))


def _values_text(run: ResultReader, rule: TunedRule, span: ValueSpan | None) -> str:
    if not span:
        return "–"
    key, among = rule.key, [value for value in rule.searched_values if _holds(span, format_value(value))]
    if values := span.values or (among if among[1:] else []):
        return listed((run.rule_value(key, value) for value in values), 8)
    low, high = run.rule_value(key, span.min), run.rule_value(key, span.max)
    return Text("only {a}", a=low) if low == high else Text("{low} to {high}", low=low, high=high)


def _tuned_table(run: ResultReader) -> DataTable:
    best = run.variant_name(TUNED) if run.changes else Text("Best found")
    columns = [Text("Rule"), Text("Your rules"), best, Text("Also meets the targets"), Text("Too close to call")]
    rows, is_met = [], run.summary.status == "met"
    for rule in run.summary.tuned:
        key, after = rule.key, run.rule_value(rule.key, rule.after)
        if remark := Text("changed no game") if rule.changed_no_game else rule.at_the_table:
            after = Text("{a} ({b})", a=after, b=remark)
        judged = _acceptable(run, rule) if is_met else ()
        rows.append(
            [
                run.rule_name(key),
                run.rule_value(key, rule.before),
                after,
                *judged,
                _values_text(run, rule, rule.searched),
            ]
        )
    note = Text("Each rule was moved alone, with the others as recommended. The charts below have every value played.")
    columns = [*columns[: None if is_met else -2], Text("Searched")]
    return DataTable("tuned-rules", columns, rows, [note] if is_met else [], is_key=True)


def _acceptable(run: ResultReader, rule: TunedRule) -> tuple[str, str]:
    """The values of a rule that meet every target, and those that may."""
    span = rule.still_meets
    if span and rule.changed_no_game:
        return Text("any value tried"), "–"
    others: dict[str, list[str]] = defaultdict(list)
    for setting, standing in standings(run, rule).items():
        if not (span and _holds(span, setting)):
            others[standing].append(run.rule_value(rule.key, setting))
    run_of_values = _values_text(run, rule, span)
    if others["inside"] and span and span.values is None and span.min == span.max:
        run_of_values = run.rule_value(rule.key, span.min)
    return listed([run_of_values, *others["inside"]], 8), listed(others["unclear"], 8) or "–"


def _holds(span: ValueSpan, setting: str) -> bool:
    if span.min is None or span.max is None:
        return setting in map(format_value, span.values or ())
    return float(span.min) <= float(setting) <= float(span.max)


def rulings_section(run: ResultReader) -> Section:
    """Rulings on the rules in force, and on those that the study switches."""
    summary = run.summary
    switched = {*(row.rule for row in summary.audit), *(rule.key for rule in summary.tuned)}
    switched |= {key for target in summary.targets for key in target.rules}
    switched |= {key for variant in summary.variants for key in variant.changes}
    rows = [row for row in run.rows("parameters") if _is_at_work(run, row) or row["key"] in switched]
    blocks: list[Block] = []
    if entries := [(_setting(run, row), row["ruling"]) for row in rows if row["ruling"]]:
        blocks.append(Terms(entries, title=Text("Our rulings, where the rulebook is silent or unplayable")))
    if house := [*summary.house_rules, *(spec for variant in summary.variants for spec in variant.house_rules)]:
        line = Text(
            "In force: {rules}. The built-in players see what a house rule does to comparing cards and settling "
            "chips, and nothing else. They do not plan for its other effects, and all but `random` and the learners "
            "decline its choices, so people may get more out of it than these figures show.",
            rules=listed(dict.fromkeys(house), 20),
        )
        blocks.append(Prose([line], title=Text("What the players cannot see of your house rules")))
    if summary.notes:
        blocks.append(Prose(summary.notes, title=Text("Notes on the rules")))
    if players := [(row["name"], _about(row)) for row in run.rows("players")]:
        blocks.append(Terms(players, title=Text("The simulated players")))
    lead = Text(
        "If your table reads a rule another way, or plays in a way that none of these players does, "
        "the figures may differ."
    )
    return Section("rulings", Text("What this rests on"), blocks, lead)


def _is_at_work(run: ResultReader, row: Row) -> bool:
    """A ruling on `seats` is about tables of more than two."""
    if row["key"] == "seats":
        sizes = [len(players) for players in run.distinct("metrics", "players")]
        return max([run.summary.seats, *sizes]) > 2
    return bool(row["in_force"]) and not row["after"] == row["default"] == "none"


def _setting(run: ResultReader, row: Row) -> str:
    key, value = row["key"], row["after"]
    is_plain = value in ("true", "false") or key == "seats" or not row["in_force"]
    return run.rule_name(key) if is_plain else run.rules_text({key: value})


def _about(player: Row) -> Text:
    spec = f"`{player['spec']}`" if player["spec"] != player["name"] else ""
    return joined("\n", filter(None, [player["about"], spec]))


def replays_section(run: ResultReader) -> Section:
    is_varied = len({run.variant_name(variant) for variant in run.distinct("stories", "variant")}) > 1
    games = []
    for row in run.rows("stories"):
        title = [row["why"], run.variant_name(row["variant"]) if is_varied else "", lineup(row["players"])]
        # A story calls players by their specs. The rest of the report uses the study's names for them.
        names = [
            (spec, name)
            for spec, name in zip(row["specs"] or (), row["players"], strict=False)
            if spec != name or isinstance(name, Text)
        ]
        games.append(ToldGame(joined(" · ", filter(None, title)), row["replay"] or "", row["story"], names))
    lead = Text("Check that the players play like people, and that we read the rules as you do. Every card is shown.")
    return Section("replays", Text("Watch a game"), [Replays(games)] if games else [], lead)


def reproduce_section(run: ResultReader) -> Section:
    summary = run.summary
    line = Text(
        "{games} games of {game} (version {version}) from seed {seed}, with Evenhand {evenhand}. "
        "The same seed plays the same games on any number of cores.",
        games=numeral(summary.games),
        game=summary.game_title,
        version=summary.game_version,
        seed=summary.seed,
        evenhand=summary.evenhand_version,
    )
    blocks: list[Block] = [Prose([line, *search_lines(run)])]
    if summary.commands:
        blocks.append(Code("\n".join(summary.commands), title=Text("Run it again")))
    if checks := dict.fromkeys(target.command for target in summary.targets if target.command):
        blocks.append(Code("\n".join(checks), title=Text("Play each target's matchup"), is_folded=True))
    if summary.study.text:
        title = Text("The study: {file}", file=summary.study.file or "study.toml")
        blocks.append(Code(summary.study.text.strip(), title=title, is_folded=True))
    return Section("reproduce", Text("How to reproduce"), blocks)


def search_lines(run: ResultReader) -> list[Text]:
    if not (search := run.summary.search):
        return []
    if search.exhaustive:
        lines = [Text("The search tried all {n} playable candidates.", n=numeral(search.trials))]
    else:
        lines = [Text("The search tried {n} of {all} candidates.", n=numeral(search.trials), all=spoken(search.space))]
    if search.sampler not in (None, "surrogate"):
        lines.append(Text("Its sampler was `{name}`.", name=search.sampler))
    if search.skipped:
        lines.append(Text("Skipped as unplayable: {n}.", n=search.skipped))
        lines += [joined(" × ", [one.count, one.reason]) for one in search.skip_reasons[:3]]
    return lines
