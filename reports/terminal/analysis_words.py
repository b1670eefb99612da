"""The wording of `analysis_text`."""

import math

from evenhand.sim.core.text import Text

GAMES = Text("{games:,} games, seed {seed}.")
REPORT = Text("Report: {path}")
FIGURE = Text("{value} ({low} to {high})")
POINTS = Text(" points")
VERSUS = Text(" against ")
BASELINE = Text("Your rules")
VARIANT = Text("Variant `{name}`")

FORECAST = Text(
    "Up to about {games:,} games: about {time} of play on {workers} core(s), besides compiling and the search itself. "
    "Nothing was saved."
)
#: Below so many seconds, count in units of so many.
TIME_UNITS = (
    (100, 1, Text("{count} s")),
    (6000, 60, Text("{count} minutes")),
    (math.inf, 3600, Text("{count:,} hours")),
)

CHANGED = Text("{count} of {total} figures clearly changed. The main ones:")
UNCHANGED = Text(
    "None of {total} figures clearly changed. The intervals show how large a change could still be hiding."
)
COMPARISON_HEADINGS = (
    Text("figure"),
    Text("your rules"),
    Text("variant"),
    Text("change"),
    Text("verdict"),
)
UP, DOWN, UNCLEAR = Text("higher"), Text("lower"), Text("no clear change")
MULTIPLICITY = Text(
    "All were played on the same deals. The intervals allow for {count} comparisons: the chance of even one false "
    "finding is at most 5%."
)

AUDIT_HEADINGS = (
    Text("rule"),
    Text("verdict"),
    Text("per game"),
    Text("gain from using it"),
    Text("largest effect of switching it on"),
)
VERDICTS = {
    "trap": Text("trap"),
    "decisive": Text("decisive"),
    "undecided": Text("undecided"),
    "minor": Text("minor"),
    "unused": Text("unused"),
}
MEANINGS = {
    "trap": Text("trap: a player loses by using it, and none gains."),
    "decisive": Text("decisive: it moves a result by at least {share} points, or the length by {length}%."),
    "undecided": Text("undecided: these games cannot tell. Play more."),
    "minor": Text("minor: it comes up, but moves no result by {share} points."),
    "unused": Text("unused: with these players it hardly ever comes up."),
}
GAIN = Text("The gain is a player's score above 50% against its twin, who may not use the rule.")
NEEDS = Text("`{rule}` was switched with {needs}.")
ALONE = Text("The gain from `{rule}` was measured without {others}, since a bar on it would bar them too.")
LEFT_OUT = Text("These have no meaning under your rules: {rules}.")
NOTHING_TO_AUDIT = Text("No optional rule applies under these rules.")

STRONGEST = Text("Strongest player found: {spec}")
CONFIRMED = Text(
    "On fresh deals against your players it wins {win_rate} and, with a draw as half, scores {score}. "
    "It does worst against {toughest}: {worst}."
)
LEANS = Text("It leans on `{rule}`: barred from that, it loses {loss}.")
WATCH = Text("Watch it: {command}")
MIX = Text("The mix that none of these players beats: {mix}.")
CYCLE = Text("Each beats the next: {cycle}.")
REPAIRS = {
    "weaker": Text("The best exploit is weaker here: {change}."),
    "stronger": Text("The best exploit is stronger here: {change}."),
    "undecided": Text("The best exploit is not clearly weaker here: {change}."),
}
CARRIED = Text("The strongest player under your rules now scores {score}, a change of {change}.")
ROUND_HEADINGS = (
    Text("round"),
    Text("score against your players"),
    Text("with the earlier replies"),
    Text("best reply"),
)
LOWER_BOUND = Text(
    "This is a lower bound: the search tries only these strategies and their knobs, and a person may do better."
)
