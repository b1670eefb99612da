"""Made-up results, for testing what a report says about figures that are known."""

from evenhand.sweeps.results.folder import Results
from evenhand.sweeps.results.migration import migrate
from evenhand.sweeps.results.summary import AuditedRule, Exploit, Summary
from evenhand.sweeps.results.tables import frame, rows_of

MIRROR = ["ann", "ann"]


def estimate(value, reach=0.002, prefix=""):
    names = (prefix, f"{prefix}_low", f"{prefix}_high") if prefix else ("value", "low", "high")
    return dict(zip(names, (value, value - reach, value + reach), strict=True))


def metric(name, value, reach=0.002, variant="before", players=MIRROR):
    kind = "mean" if name == "length" or name.startswith("per_") else "share"
    about = {"variant": variant, "players": players, "metric": name, "kind": kind, "games": 10_000}
    return about | {"label_en": name, "label_zh": name} | estimate(value, reach)


def game(variant="before", *, seat=0.5, draws=0.01, comebacks=0.25, length=30, reach=0.002, players=MIRROR):
    """The metrics of a mirror match, healthy unless told otherwise."""
    values = {"seat_score.0": seat, "seat_score.1": 1 - seat, "seat_advantage": seat - 0.5, "draw_rate": draws}
    values |= {"comeback_rate": comebacks, "length": length}
    return [metric(name, value, reach, variant, players) for name, value in values.items()]


def matchups(scores, reach=0.002):
    """From `{(a, b): a's score}`."""
    both = scores | {(b, a): 1 - score for (a, b), score in scores.items()}
    return [{"variant": "before", "row": a, "column": b, **estimate(x, reach, "score")} for (a, b), x in both.items()]


def target(verdict, measured, before=None, *, name="score.0", band=(0.58, 0.62), players=("ann", "bob"), **more):
    return {
        "label": {"en": "the aim", "zh": "目标"},
        "metric": name,
        "players": list(players),
        "kind": "share",
        "band": dict(zip(("low", "high"), band, strict=True)),
        "before": estimate(measured if before is None else before),
        "measured": estimate(measured),
        "verdict": verdict,
        **more,
    }


def tuned(key="chips", before=16, after=20, **more):
    return {"key": key, "chinese": "筹码数", "before": before, "after": after, **more}


def results(summary=(), **tables):
    """Results as format 1 stored them, so that a sample need not spell out what later formats add."""
    basics = {"format_version": 1, "kind": "sweep", "title": "A study", "games": 10_000, "seed": 1, "seats": 2}
    basics |= {"game": "toy", "game_version": 1, "game_title": "Toy", "length_unit": "turn", "evenhand_version": "1"}
    stored, frames = basics | dict(summary), {name: frame(name, rows) for name, rows in tables.items()}
    migrate(stored, frames)
    made = Summary.from_dict(stored)
    # The summary repeats these two tables.
    made.exploits = [Exploit(**row) for row in rows_of(frame("exploits", tables.get("exploits", [])))]
    made.audit = [AuditedRule(**row) for row in rows_of(frame("audit", tables.get("audit", [])))]
    return Results(made, frames)


def read(summary=(), **tables):
    """The verdict, and the findings by topic in their order."""
    made = results(summary, **tables).reader().summary
    return made.verdict, {finding.topic: finding for finding in made.findings}
