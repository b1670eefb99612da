"""Reading a study's `[tune]` table, and the sampler that searches it."""

import itertools
import random
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from evenhand.sim.core.errors import InputError, did_you_mean
from evenhand.sim.core.game import Game
from evenhand.sim.core.parameters import Parameter, Value, find
from evenhand.sim.core.text import Text
from evenhand.sim.core.values import format_value, normalise_key, read_number

from .study import SAMPLERS, Dimension, Sampler, Study
from .toml_file import TomlTable

MAX_DIMENSIONS = 20
MAX_LISTED = 10_000
#: A range of decimals with no `step` is cut into this many steps.
DECIMAL_STEPS = 100
_SAMPLES = 2_000


def read_sampler(value: object) -> Sampler:
    """The name of a built-in sampler, or an instance of `optuna.samplers.BaseSampler`."""
    if isinstance(value, str):
        if (name := normalise_key(value)) in SAMPLERS:
            return name
        raise InputError(
            Text("`{name}` is not a built-in sampler. {hint}", name=value, hint=did_you_mean(name, SAMPLERS))
        )
    from optuna.samplers import BaseSampler

    if isinstance(value, BaseSampler):
        return value
    raise InputError(
        Text(
            "`{value}` is not a sampler. Name one of {names}, or in Python give an instance such as "
            "`optuna.samplers.TPESampler(seed=1)`.",
            value=value,
            names=", ".join(SAMPLERS),
        )
    )


def read_space(game: Game, tune: TomlTable) -> tuple[Dimension, ...]:
    """The rules to tune, each with the values that it may take."""
    if len(tune.entries) > MAX_DIMENSIONS:
        raise tune.error(
            Text(
                "a study tunes at most {most} rules, not {count}. Fix some in [rules].",
                most=MAX_DIMENSIONS,
                count=len(tune.entries),
            )
        )
    dimensions: dict[str, Dimension] = {}
    for key, given in tune.entries.items():
        with tune.at(key):
            declared = find(game.parameters, key, Text("a rule of `{game}`", game=game.name))
            if declared.key in dimensions:
                raise InputError(Text("`{key}` is tuned twice. Keep one.", key=declared.key))
            values = _range(declared, tune.section(key)) if isinstance(given, Mapping) else _listed(declared, given)
        dimensions[declared.key] = Dimension(declared.key, values, declared.is_number)
    return tuple(dimensions.values())


def _listed(declared: Parameter, given: object) -> Sequence[Value]:
    if not isinstance(given, list):
        raise InputError(
            Text(
                "`{value}` is neither a list nor a range. Write [1, 2, 3] or {{ min = 1, max = 3 }}, "
                "or move a fixed value to [rules].",
                value=format_value(given),
            )
        )
    if not 1 <= len(given) <= MAX_LISTED:
        raise InputError(Text("list from 1 to {most:,} values, not {count:,}.", most=MAX_LISTED, count=len(given)))
    values = list(dict.fromkeys(map(declared.read, given)))
    return tuple(sorted(values) if declared.is_number else values)


def _range(declared: Parameter, keys: TomlTable) -> Sequence[Value]:
    keys.allow("min", "max", "step")
    if not declared.is_number:
        raise InputError(Text("it is not a number, so it has no range. List values from: {span}.", span=declared.span))
    low, high = (Decimal(str(keys.need(end, declared.read))) for end in ("min", "max"))
    if low > high:
        raise InputError(Text("`min` ({low}) is above `max` ({high}). Swap them.", low=low, high=high))
    is_whole = isinstance(declared.default, int)
    with keys.at("step"):
        usual = 1 if is_whole or low == high else (high - low) / DECIMAL_STEPS
        step = keys.get("step", read_number, Decimal(usual))
        if is_whole:
            if step <= 0 or step != step.to_integral_value():
                raise InputError(Text("{step} will not do. Use a whole number above 0.", step=step))
            return range(int(low), int(high) + 1, int(step))
        if step <= 0:
            raise InputError(Text("{step} will not do. Use a number above 0.", step=step))
        if (count := int((high - low) / step) + 1) > MAX_LISTED:
            raise InputError(Text("it makes more than {most:,} values. Take a larger step.", most=MAX_LISTED))
    return tuple(float(low + step * number) for number in range(count))


def _check_candidate(study: Study, changes: Mapping[str, Value]) -> None:
    """Refuses a candidate that any of the study's matchups cannot play."""
    for lineup in {len(lineup): lineup for lineup in study.matchups}.values():
        study.match(lineup, changes)
    for term in dict.fromkeys(term for target in study.targets for term in target.terms if term.rules):
        study.match(term.lineup, {**changes, **dict(term.rules)})


def check_space(study: Study, tune: TomlTable) -> None:
    """A few unplayable candidates are skipped later; a rule that can never be changed is a mistake."""
    before = study.rules()
    unmoved = {dimension.key for dimension in study.tune if any(v != before[dimension.key] for v in dimension.values)}
    reasons: dict[str, InputError] = {}
    for changes in _samples(study):
        if not unmoved:
            return
        moved = {key for key in unmoved if changes[key] != before[key]}
        try:
            _check_candidate(study, changes)
            unmoved -= moved
        except InputError as error:
            reasons = dict.fromkeys(moved, error) | reasons
    if unmoved:
        # A rule that its own reason names is the likeliest culprit.
        key = min(unmoved, key=lambda key: (key not in str(reasons.get(key, "")), key))
        raise tune.error(Text("none of its other values can be played. {reason}", reason=reasons.get(key, "")), key)


def _samples(study: Study) -> Iterator[dict[str, Value]]:
    """Each rule moved alone to its ends, then random candidates."""
    before, draws = study.rules(), random.Random(0)
    start = {d.key: before[d.key] if before[d.key] in d.values else d.values[0] for d in study.tune}
    for dimension, end in itertools.product(study.tune, (0, -1)):
        yield start | {dimension.key: dimension.values[end]}
    for _ in range(_SAMPLES):
        yield {d.key: draws.choice(d.values) if draws.random() < 0.7 else start[d.key] for d in study.tune}
