"""The values that a search tries for each knob, and its moves from one player to the next."""

from collections.abc import Iterator

from ...sim.game import Player
from ...sim.parameters import WIDEST, Parameter, Value

_EVEN_STEPS = 20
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


def extremes(player: Player) -> Iterator[tuple[str, Value]]:
    """Each knob at each of its ends, or each of its choices."""
    settings, knobs = player.settings, player.parameters
    for key, values in ladders(player).items():
        ends = (values[-1], values[0]) if knobs[key].is_number else values
        yield from ((key, value) for value in dict.fromkeys(ends) if value != settings[key])


def changes(player: Player, start: Player) -> dict[str, Value]:
    before = start.settings
    return {key: value for key, value in player.settings.items() if value != before[key]}
