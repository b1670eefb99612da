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
from .toml_file import Section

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


def read_space(game: Game, tune: Section) -> tuple[Dimension, ...]:
    if len(tune.entries) > MAX_DIMENSIONS:
        raise tune.error(f"a study tunes at most {MAX_DIMENSIONS} rules, not {len(tune.entries)}. Fix some in [rules].")
    dimensions: dict[str, Dimension] = {}
    for key, given in tune.entries.items():
        with tune.at(key):
            declared = find(game.parameters, key, f"a rule of `{game.name}`")
            if declared.key in dimensions:
                raise InputError(f"`{declared.key}` is tuned twice. Keep one.")
            values = _range(declared, tune.section(key)) if isinstance(given, Mapping) else _listed(declared, given)
        dimensions[declared.key] = Dimension(declared.key, values, declared.is_number)
    return tuple(dimensions.values())


def _listed(declared: Parameter, given: object) -> Sequence[Value]:
    if not isinstance(given, list):
        raise InputError(
            f"`{format_value(given)}` is neither a list nor a range. Write [1, 2, 3] or {{ min = 1, max = 3 }}, "
            "or move a fixed value to [rules]."
        )
    if not 1 <= len(given) <= MAX_LISTED:
        raise InputError(f"list from 1 to {MAX_LISTED:,} values, not {len(given):,}.")
    values = list(dict.fromkeys(map(declared.read, given)))
    return tuple(sorted(values) if declared.is_number else values)


def _range(declared: Parameter, keys: Section) -> Sequence[Value]:
    keys.allow("min", "max", "step")
    if not declared.is_number:
        raise InputError(f"it is not a number, so it has no range. List values from: {declared.span}.")
    low, high = (Decimal(str(keys.need(end, declared.read))) for end in ("min", "max"))
    if low > high:
        raise InputError(f"`min` ({low}) is above `max` ({high}). Swap them.")
    is_whole = isinstance(declared.default, int)
    with keys.at("step"):
        usual = 1 if is_whole or low == high else (high - low) / DECIMAL_STEPS
        step = keys.get("step", read_number, Decimal(usual))
        if step <= 0 or (is_whole and step != step.to_integral_value()):
            raise InputError(f"{step} will not do. Use a {'whole ' * is_whole}number above 0.")
        if is_whole:
            return range(int(low), int(high) + 1, int(step))
        if (count := int((high - low) / step) + 1) > MAX_LISTED:
            raise InputError(f"it makes more than {MAX_LISTED:,} values. Take a larger step.")
    return tuple(float(low + step * number) for number in range(count))


def check_candidate(study: Study, changes: Mapping[str, Value]) -> None:
    """Refuses a candidate that any of the study's matchups cannot play."""
    for lineup in {len(lineup): lineup for lineup in study.matchups}.values():
        study.match(lineup, changes)
    for term in dict.fromkeys(term for target in study.targets for term in target.terms if term.rules):
        study.match(term.lineup, {**changes, **dict(term.rules)})


def check_space(study: Study, tune: Section) -> None:
    """A few unplayable candidates are skipped later; a rule that can never be changed is a mistake."""
    before = study.rules()
    unmoved = {dimension.key for dimension in study.tune if any(v != before[dimension.key] for v in dimension.values)}
    reasons: dict[str, str] = {}
    for changes in _samples(study):
        if not unmoved:
            return
        moved = {key for key in unmoved if changes[key] != before[key]}
        try:
            check_candidate(study, changes)
            unmoved -= moved
        except InputError as error:
            reasons = dict.fromkeys(moved, str(error)) | reasons
    for key in sorted(unmoved, key=lambda key: (key not in reasons.get(key, ""), key))[:1]:
        raise tune.error(f"none of its other values can be played. {reasons.get(key, '')}", key)


def _samples(study: Study) -> Iterator[dict[str, Value]]:
    """Each rule moved alone to its ends, then random candidates."""
    before, draws = study.rules(), random.Random(0)
    start = {d.key: before[d.key] if before[d.key] in d.values else d.values[0] for d in study.tune}
    for dimension, end in itertools.product(study.tune, (0, -1)):
        yield start | {dimension.key: dimension.values[end]}
    for _ in range(_SAMPLES):
        yield {d.key: draws.choice(d.values) if draws.random() < 0.7 else start[d.key] for d in study.tune}
