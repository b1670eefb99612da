"""Reading a study's `[[targets]]`."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, Literal

from ..sim.errors import InputError, did_you_mean
from ..sim.tally import Metric
from ..sim.text import LANGUAGES, Language, Text
from ..sim.values import plain_key, shown
from .study import EXPLOIT, MINUTES, Lineup, Refit, Study, Target, Term
from .study_keys import LARGEST, amount, at, both_languages, keyed, table, whole, word_list, words

MAX_TARGETS = 50
MAX_REFIT_TRIALS = 10_000
EXPLOIT_TRIALS = 24
#: With no `tolerance`: a point for shares, and this part of the figure asked for otherwise.
USUAL_TOLERANCE = 0.01
USUAL_RELATIVE_TOLERANCE = 0.02
#: Finer than this, confirming a share would take more than ten billion games.
FINEST_TOLERANCE = 1e-4

_TERM_KEYS = ("metric", "players", "rules")
_EXPLOIT_KEYS = ("exploiters", "trials", "knobs")
_KEYS = (*_TERM_KEYS, "value", "min", "max", "tolerance", "minus", "over", "label", "label_zh", *_EXPLOIT_KEYS)
_BEST_REPLY = Metric(EXPLOIT, Text("the best exploit's score", "最强针对打法的得分率"), "")

Kind = Literal["share", "difference", "mean", "ratio"]
#: Turns a list of names into a line-up, and adds any player that is given by its spec to the study.
Seat = Callable[[object], Lineup]


def read_targets(study: Study, given: object, seat: Seat, usual: Lineup | None) -> tuple[Target, ...]:
    """`usual` is the line-up of a target that names none, if that is obvious."""
    listed = [given] if isinstance(given, Mapping) else given
    if not isinstance(listed, list | tuple):
        raise InputError("`targets`: write each target under a [[targets]] heading of its own.")
    if len(listed) > MAX_TARGETS:
        raise InputError(f"`targets`: a study has at most {MAX_TARGETS}, not {len(listed)}. Split it.")
    targets = []
    for number, one in enumerate(listed, start=1):
        with at(f"target {number}"):
            targets.append(_target(study, keyed(one, _KEYS, "a target"), seat, usual))
    return tuple(targets)


def _target(study: Study, keys: Mapping[str, Any], seat: Seat, usual: Lineup | None) -> Target:
    if "metric" not in keys:
        raise InputError('it has no `metric`. Add one, such as `metric = "score"`.')
    if "players" not in keys and usual is None:
        raise InputError(f"it has no `players`. Name its matchup from: {', '.join(study.players)}.")
    if "minus" in keys and "over" in keys:
        raise InputError("it has both `minus` and `over`. Keep one.")
    own = {"players": usual} | {key: keys[key] for key in _TERM_KEYS if key in keys}
    term, metric = _term(study, own, seat)
    label = _label(term, metric)
    kind: Kind = metric.kind
    others: dict[str, Term] = {}
    for key in keys.keys() & {"minus", "over"}:
        with at(f"`{key}`"):
            others[key], other = _term(study, _other(own, keys[key]), seat)
            if others[key] == term:
                raise InputError("it is the target's own figure. Name other players, rules or another metric.")
            if EXPLOIT in (term.metric, other.name):
                raise InputError("an exploit's score cannot be combined with another figure. Make it two targets.")
        kind = "ratio" if key == "over" else "difference" if metric.kind == other.kind == "share" else "mean"
        joint = Text("{a}, over {b}", "{a}与{b}之比") if key == "over" else Text("{a}, less {b}", "{a}减去{b}")
        second = _label(others[key], other)
        label = Text(*(joint.say(lang, a=label.say(lang), b=second.say(lang)) for lang in LANGUAGES))
    floor, ceiling = _limits(kind, metric, bool(others))
    asked, low, high, tolerance = _band(keys, kind, floor, ceiling)
    label = both_languages(keys, "label") or label
    exploit = _exploit(study, keys, term, seat)
    return Target(term, label, kind, low, high, tolerance, asked, others.get("minus"), others.get("over"), exploit)


def _other(own: Mapping[str, Any], given: object) -> dict[str, Any]:
    """The second figure is the first with another metric (a name), other players (a list), or any of the three."""
    if isinstance(given, Mapping):
        keys = keyed(given, _TERM_KEYS, "a second figure")
        with at("`rules`"):
            return {**own, **keys, "more_rules": table(keys.get("rules", {})), "rules": own.get("rules", {})}
    return {**own, "metric" if isinstance(given, str) else "players": given}


def _term(study: Study, keys: Mapping[str, Any], seat: Seat) -> tuple[Term, Metric]:
    with at("`players`"):
        players = seat(keys["players"])
    with at("`rules`"):
        rules = study.game.read_rules(table(keys.get("rules", {}))) | study.game.read_rules(keys.get("more_rules", {}))
    with at("`metric`"):
        name = words(keys["metric"])
    is_exploit = plain_key(name) == EXPLOIT
    with at("`rules`" if rules else "`players`"):
        match = study.match(players[:1] * 2 if is_exploit else players, rules)
    with at("`metric`"):
        metric = _BEST_REPLY if is_exploit else find_metric(study.metrics(match), name, players)
    return Term(metric.name, players, tuple(sorted(rules.items()))), metric


def find_metric(metrics: Mapping[str, Metric], name: str, players: Lineup) -> Metric:
    """`score` is the first player's; `score.1` and `score.timid` are the second's."""
    key = plain_key(name)
    stem, _, last = key.rpartition(".")
    by_name = [f"{stem}.{number}" for number, player in enumerate(players) if plain_key(player) == last]
    for candidate in (key, f"{key}.0", *by_name):
        if candidate in metrics:
            return metrics[candidate]
    if key == MINUTES:
        raise InputError("`minutes` needs the pace of play. Add `minutes_each = 0.5` at the top of the study.")
    known = dict.fromkeys([*(known.removesuffix(".0") for known in metrics), EXPLOIT])
    raise InputError(f"`{name}` is not a metric of this matchup. {did_you_mean(key, known)}")


def _label(term: Term, metric: Metric) -> Text:
    rules = ", ".join(f"{key}={shown(value)}" for key, value in term.rules)

    def worded(lang: Language) -> str:
        if metric.player is None and term.metric != EXPLOIT:
            pattern = Text("{label} when {first} plays {rest}", "{first}对{rest}时的{label}")
            label, first, rest = metric.label.say(lang), term.players[0], term.players[1:]
        elif metric.player is None:
            pattern = Text("{label} against {rest}", "对{rest}时{label}")
            label, first, rest = metric.label.say(lang), "", term.players
        else:
            pattern, first = Text("{label} against {rest}", "{label}（对{rest}）"), term.players[metric.player]
            label = metric.label.say(lang, player=first)
            rest = term.players[: metric.player] + term.players[metric.player + 1 :]
        text = pattern.say(lang, label=label, first=first, rest=Text(", ", "、").say(lang).join(rest))
        return text + (Text(" with {rules}", "（{rules}）").say(lang, rules=rules) if rules else "")

    return Text(*map(worded, LANGUAGES))


def _limits(kind: Kind, metric: Metric, is_combined: bool) -> tuple[float, float]:
    """The values that the figure can take at all."""
    if kind == "share":
        return metric.offset, 1 + metric.offset
    return (-1, 1) if kind == "difference" else (-LARGEST if is_combined else metric.offset, LARGEST)


def _band(
    keys: Mapping[str, Any], kind: Kind, floor: float, ceiling: float
) -> tuple[tuple[tuple[str, float], ...], float, float, float]:
    """What was asked for, the ends of the band, and the tolerance."""
    is_share = kind in ("share", "difference")
    asked: dict[str, float] = {}
    for key in (key for key in ("value", "min", "max") if key in keys):
        with at(f"`{key}`"):
            asked[key] = amount(keys[key], low=floor, high=ceiling, is_share=is_share)
    if not asked:
        raise InputError("it asks for nothing. Add `value`, `min` or `max`.")
    if "value" in asked and len(asked) > 1:
        raise InputError("it has both `value` and a limit. Keep `value`, or `min` and `max`.")
    low, high = asked.get("min", asked.get("value", -math.inf)), asked.get("max", asked.get("value", math.inf))
    if low > high:
        raise InputError(f"`min` ({low:g}) is above `max` ({high:g}). Swap them.")
    if "tolerance" in keys:
        with at("`tolerance`"):
            tolerance = amount(keys["tolerance"], low=FINEST_TOLERANCE, high=LARGEST, is_share=is_share)
            if is_share and tolerance >= 1:
                raise InputError('any share would meet it. For one point, write 0.01 or "1%".')
    else:
        size = max(map(abs, asked.values()))
        tolerance = USUAL_TOLERANCE if is_share or not size else max(size * USUAL_RELATIVE_TOLERANCE, FINEST_TOLERANCE)
        if low < high:
            # Limits with no tolerance hold as written; the tolerance then only sets the precision.
            width = (high - low) / 2
            tolerance = max(width if math.isfinite(width) else tolerance, FINEST_TOLERANCE)
            return tuple(asked.items()), low, high, round(tolerance, 12)
    return tuple(asked.items()), round(low - tolerance, 12), round(high + tolerance, 12), tolerance


def _exploit(study: Study, keys: Mapping[str, Any], term: Term, seat: Seat) -> Refit | None:
    if term.metric != EXPLOIT:
        if stray := [key for key in _EXPLOIT_KEYS if key in keys]:
            raise InputError(f'`{stray[0]}` belongs to `metric = "exploit"`. Leave it out.')
        return None
    with at("`exploiters`"):
        starts = seat(keys["exploiters"]) if "exploiters" in keys else tuple(dict.fromkeys(term.players))
    return read_refit(study, keys, starts, EXPLOIT_TRIALS)


def read_refit(study: Study, keys: Mapping[str, Any], players: Lineup, usual_trials: int) -> Refit:
    refit = Refit(players, whole(keys, "trials", 2, MAX_REFIT_TRIALS) or usual_trials)
    known = dict.fromkeys(knob for name in players for knob in study.players[name].parameters)
    if not known:
        raise InputError(f"`{players[0]}` has no knobs to fit. Name a player whose strategy has some.")
    with at("`knobs`"):
        knobs = tuple(map(plain_key, word_list(keys.get("knobs", []))))
        for knob in (knob for knob in knobs if knob not in known):
            raise InputError(f"`{knob}` is not a knob of {' or '.join(players)}. {did_you_mean(knob, known)}")
    return replace(refit, knobs=knobs)
