"""Reading a study's `[[targets]]`."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Literal

from evenhand.sim.core.errors import InputError, did_you_mean
from evenhand.sim.core.tally import Metric
from evenhand.sim.core.text import LANGUAGES, Language, Text
from evenhand.sim.core.values import (
    format_value,
    normalise_key,
    read_amount,
    read_count,
    read_share,
    read_text,
    read_texts,
)
from evenhand.sweeps.exploit.best_response import contenders

from .study import EXPLOIT, Lineup, Refit, Study, Target, Term
from .table_time import MINUTES
from .toml_file import Section

MAX_TARGETS = 50
MAX_REFIT_TRIALS = 10_000
MAX_REFIT_GAMES = 10**9
EXPLOIT_TRIALS = 32
REFIT_GAMES = 2_000
#: With no `tolerance`: a point for shares, and this part of the figure asked for otherwise.
USUAL_TOLERANCE = 0.01
USUAL_RELATIVE_TOLERANCE = 0.02
#: Confirming a share to this tolerance already takes over a billion games.
FINEST_TOLERANCE = 1e-4
#: Beyond any metric.
LARGEST = 1e12

REFIT_KEYS = ("trials", "games", "knobs")
_TERM_KEYS = ("metric", "players", "rules")
_EXPLOIT_KEYS = ("exploiters", *REFIT_KEYS)
_KEYS = (*_TERM_KEYS, "value", "min", "max", "tolerance", "minus", "over", "label", "label_zh", *_EXPLOIT_KEYS)
_BEST_REPLY = Metric(EXPLOIT, Text("the best exploit's score"), "")
_JOINTS = {"minus": Text("{a}, less {b}"), "over": Text("{a}, divided by {b}")}

Kind = Literal["share", "difference", "mean", "ratio"]
#: Turns a list of names into a line-up, and adds any player that is given by its spec to the study.
Seat = Callable[[object], Lineup]


def read_targets(study: Study, seat: Seat, usual: Lineup | None) -> tuple[Target, ...]:
    """`usual` is the line-up of a target that names none, if that is obvious."""
    listed = study.file.sections("targets")
    if len(listed) > MAX_TARGETS:
        raise study.file.error(f"a study has at most {MAX_TARGETS}, not {len(listed)}. Split it.", "targets")
    return tuple(_target(study, keys.allow(*_KEYS), seat, usual) for keys in listed)


def both_languages(keys: Section, key: str) -> Text | None:
    """`key` and `key_zh`. Either stands in for the other."""
    given = [text for name in (key, f"{key}_zh") if (text := keys.get(name, read_text, ""))]
    return Text.verbatim(given[0], given[-1]) if given else None


def _target(study: Study, keys: Section, seat: Seat, usual: Lineup | None) -> Target:
    name = keys.need("metric", read_text, '"score"')
    if not (players := keys.get("players", seat, usual)):
        raise keys.error(f"`players` is missing. Name its matchup from: {', '.join(study.players)}.")
    if "minus" in keys and "over" in keys:
        raise keys.error("it has both `minus` and `over`. Keep one.")
    typed = _laid_over(study, Term(name, players), keys)
    term, metric = _checked(study, typed, keys)
    label = _label(term, metric)
    kind: Kind = metric.kind
    others: dict[str, Term] = {}
    for key in (key for key in _JOINTS if key in keys):
        others[key], other = _second(study, typed, keys, key, seat)
        if others[key] == term:
            raise keys.error("this is the target's own figure. Name other players, rules or another metric.", key)
        if EXPLOIT in (metric.name, other.name):
            raise keys.error("an exploit's score cannot be combined with another figure. Make it two targets.", key)
        kind = "ratio" if key == "over" else "difference" if metric.kind == other.kind == "share" else "mean"
        second = _label(others[key], other)
        label = Text.verbatim(*(_JOINTS[key].say(lang, a=label.say(lang), b=second.say(lang)) for lang in LANGUAGES))
    asked, low, high, tolerance = _band(keys, kind, *_limits(kind, metric, bool(others)))
    label = both_languages(keys, "label") or label
    exploit = _exploit(study, keys, term, seat)
    return Target(term, label, kind, low, high, tolerance, asked, others.get("minus"), others.get("over"), exploit)


def _laid_over(study: Study, term: Term, keys: Section) -> Term:
    rules = dict(term.rules) | keys.section("rules").as_rules(study.game)
    return replace(term, rules=tuple(sorted(rules.items())))


def _second(study: Study, first: Term, keys: Section, key: str, seat: Seat) -> tuple[Term, Metric]:
    """The first figure with another metric (a name), other players (a list), or any of the three (a table)."""
    given = keys.need(key, lambda value: value)
    if not isinstance(given, Mapping):
        keys = replace(keys, entries={"metric" if isinstance(given, str) else "players": given})
        keys = replace(keys, place=(*keys.place, key))
    else:
        keys = keys.section(key).allow(*_TERM_KEYS)
    term = Term(keys.get("metric", read_text, first.metric), keys.get("players", seat, first.players), first.rules)
    return _checked(study, _laid_over(study, term, keys), keys)


def _checked(study: Study, typed: Term, keys: Section) -> tuple[Term, Metric]:
    is_exploit = normalise_key(typed.metric) == EXPLOIT
    term = replace(typed, metric=EXPLOIT) if is_exploit else typed
    with keys.at("rules" if "rules" in keys else "players"):
        match = study.match(term.lineup, dict(term.rules))
    with keys.at("metric"):
        metric = _BEST_REPLY if is_exploit else find_metric(study.metrics(match), term.metric, term.players)
    return replace(term, metric=metric.name), metric


def find_metric(metrics: Mapping[str, Metric], name: str, players: Lineup) -> Metric:
    """`score` is the first player's; `score.1` and `score.timid` are the second's."""
    key = normalise_key(name)
    stem, _, last = key.rpartition(".")
    by_name = [f"{stem}.{number}" for number, player in enumerate(players) if normalise_key(player) == last]
    for candidate in (key, f"{key}.0", *by_name):
        if candidate in metrics:
            return metrics[candidate]
    if key == MINUTES:
        raise InputError("`minutes` needs the pace of play. Add `minutes_each = 0.5` at the top of the study.")
    known = dict.fromkeys([*(known.removesuffix(".0") for known in metrics), EXPLOIT])
    raise InputError(f"`{name}` is not a metric of this matchup. {did_you_mean(key, known)}")


def _label(term: Term, metric: Metric) -> Text:
    rules = ", ".join(f"{key}={format_value(value)}" for key, value in term.rules)

    def worded(lang: Language) -> str:
        if metric.player is None and term.metric != EXPLOIT:
            pattern = Text("{label} when {first} plays {rest}")
            label, first, rest = metric.label.say(lang), term.players[0], term.players[1:]
        elif metric.player is None:
            pattern = Text("{label} against {rest}")
            label, first, rest = metric.label.say(lang), "", term.players
        else:
            pattern, first = Text.in_context("in brackets", "{label} against {rest}"), term.players[metric.player]
            label = metric.label.say(lang, player=first)
            rest = term.players[: metric.player] + term.players[metric.player + 1 :]
        text = pattern.say(lang, label=label, first=first, rest=Text(", ").say(lang).join(rest))
        return text + (Text(" with {rules}").say(lang, rules=rules) if rules else "")

    return Text.verbatim(*map(worded, LANGUAGES))


def _limits(kind: Kind, metric: Metric, is_combined: bool) -> tuple[float, float]:
    """The values that the figure can take at all."""
    if kind == "share":
        return metric.offset, 1 + metric.offset
    return (-1, 1) if kind == "difference" else (-LARGEST if is_combined else metric.offset, LARGEST)


def _band(
    keys: Section, kind: Kind, floor: float, ceiling: float
) -> tuple[tuple[tuple[str, float], ...], float, float, float]:
    """What was asked for, the ends of the band, and the tolerance."""
    is_share = kind in ("share", "difference")

    def figure(value: object, low: float = floor, high: float = ceiling) -> float:
        number = read_share(value, -1) if is_share else read_amount(value)
        if not low <= number <= high:
            raise InputError(f"{format_value(value)} is out of range. Use a value from {low:g} to {high:g}.")
        return number

    asked = {key: keys.need(key, figure) for key in ("value", "min", "max") if key in keys}
    if not asked:
        raise keys.error("it asks for nothing. Add `value`, `min` or `max`.")
    if "value" in asked and len(asked) > 1:
        raise keys.error("it has both `value` and a limit. Keep `value`, or `min` and `max`.")
    low, high = asked.get("min", asked.get("value", -math.inf)), asked.get("max", asked.get("value", math.inf))
    if low > high:
        raise keys.error(f"`min` ({low:g}) is above `max` ({high:g}). Swap them.")
    if "tolerance" in keys:
        tolerance = keys.need("tolerance", lambda value: figure(value, FINEST_TOLERANCE, LARGEST))
        if is_share and tolerance >= 1:
            raise keys.error('any rate would meet this. For one point, write 0.01 or "1%".', "tolerance")
    else:
        size = max(map(abs, asked.values()))
        tolerance = USUAL_TOLERANCE if is_share or not size else max(size * USUAL_RELATIVE_TOLERANCE, FINEST_TOLERANCE)
        if low < high:
            # Limits with no tolerance hold as written; the tolerance then only sets the precision.
            tolerance = max(min(tolerance, (high - low) / 2), FINEST_TOLERANCE)
            return tuple(asked.items()), low, high, round(tolerance, 12)
    return tuple(asked.items()), round(low - tolerance, 12), round(high + tolerance, 12), round(tolerance, 12)


def _exploit(study: Study, keys: Section, term: Term, seat: Seat) -> Refit | None:
    if term.metric == EXPLOIT:
        return read_refit(study, keys, keys.get("exploiters", seat, ()), EXPLOIT_TRIALS)
    for key in (key for key in _EXPLOIT_KEYS if key in keys):
        raise keys.error('this belongs to `metric = "exploit"`. Leave it out.', key)
    return None


def read_refit(study: Study, keys: Section, players: Lineup, usual_trials: int) -> Refit:
    """With no `players`, any strategy of the game may be fitted."""
    game, rules = study.game, study.game.rules(study.given)
    fitted = [study.players[name] for name in players] or contenders(game, (), rules)
    known = dict.fromkeys(knob for player in fitted for knob in game.in_full(player, rules).parameters)
    if players and not known:
        raise keys.error(f"`{players[0]}` has no knobs to fit. Name a player whose strategy has some.")
    knobs = tuple(map(normalise_key, keys.get("knobs", read_texts, ())))
    for knob in (knob for knob in knobs if knob not in known):
        whose = " or ".join(players) or "any strategy"
        raise keys.error(f"`{knob}` is not a knob of {whose}. {did_you_mean(knob, known)}", "knobs")
    trials = keys.get("trials", lambda value: read_count(value, 2, MAX_REFIT_TRIALS), usual_trials)
    games = keys.get("games", lambda value: read_count(value, 100, MAX_REFIT_GAMES), REFIT_GAMES)
    return Refit(players, trials, games, knobs)
