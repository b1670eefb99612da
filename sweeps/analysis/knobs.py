"""The values that a search tries for each knob, and its moves from one player to the next."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from ...sim.game import Player
from ...sim.parameters import WIDEST, Parameter, Value

#: A knob, and a value for it.
Move = tuple[str, Value]
_EVEN_STEPS = 20
_RANDOM_STARTS = 8
#: Small amounts matter however wide a knob is.
_ROUND_NUMBERS = (0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 75, 100, 150, 200, 300, 500, 1000, 10_000)


def ladder(knob: Parameter, current: Value) -> tuple[Value, ...]:
    """A few dozen round values in order, from one extreme to the other."""
    if not knob.is_number:
        return knob.choices or (False, True)
    # A knob that declares no range is searched around its default.
    reach = max(1.0 if isinstance(knob.default, float) else 100, 5 * abs(float(knob.default)))
    low = -min(reach, WIDEST) if knob.low <= -WIDEST else knob.low
    high = min(max(reach, low), WIDEST) if knob.high == WIDEST else knob.high
    values = [low + (high - low) * step / _EVEN_STEPS for step in range(1, _EVEN_STEPS)]
    if knob.unit != "percent":
        values += [sign * number for number in _ROUND_NUMBERS for sign in (1, -1) if low < sign * number < high]
    digits = 6 if isinstance(knob.default, float) else None
    rounded = {round(value, digits) for value in values} | {low, high, float(current)}
    return tuple(sorted({type(knob.default)(value) for value in rounded}))


def ladders(player: Player) -> dict[str, tuple[Value, ...]]:
    settings = player.settings
    return {key: ladder(knob, settings[key]) for key, knob in player.parameters.items()}


def extremes(player: Player) -> Iterator[Move]:
    """Each knob at each of its ends, or each of its choices."""
    settings, knobs = player.settings, player.parameters
    for key, values in ladders(player).items():
        ends = (values[-1], values[0]) if knobs[key].is_number else values
        yield from ((key, value) for value in dict.fromkeys(ends) if value != settings[key])


def changes(player: Player, start: Player) -> dict[str, Value]:
    before = start.settings
    return {key: value for key, value in player.settings.items() if value != before[key]}


class KnobSampler:
    """Optuna's TPE over ladders of values, asked and told in batches."""

    def __init__(self, steps: Mapping[str, Sequence[Value]], seed: int) -> None:
        self._steps = steps
        self._asked: list[Any] = []
        with _quiet_optuna() as optuna:
            # A rung is drawn as a real number and rounded, which TPE does several times faster than whole numbers.
            self._space = {k: optuna.distributions.FloatDistribution(-0.49, len(v) - 0.51) for k, v in steps.items()}
            sampler = optuna.samplers.TPESampler(seed=seed % 2**32, n_startup_trials=_RANDOM_STARTS, multivariate=True)
            self._study = optuna.create_study(direction="maximize", sampler=sampler)

    def recall(self, settings: Mapping[str, Value], score: float) -> None:
        rungs = {key: float(values.index(settings[key])) for key, values in self._steps.items()}
        with _quiet_optuna() as optuna:
            self._study.add_trial(optuna.trial.create_trial(params=rungs, distributions=self._space, value=score))

    def ask(self, count: int) -> list[dict[str, Value]]:
        with _quiet_optuna():
            self._asked = [self._study.ask(self._space) for _ in range(count)]
        return [{key: self._steps[key][round(rung)] for key, rung in trial.params.items()} for trial in self._asked]

    def tell(self, scores: Sequence[float]) -> None:
        with _quiet_optuna():
            for trial, score in zip(self._asked, scores, strict=True):
                self._study.tell(trial, score)


@contextmanager
def _quiet_optuna() -> Iterator[Any]:
    import optuna

    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        yield optuna
    finally:
        optuna.logging.set_verbosity(verbosity)
