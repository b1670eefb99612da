"""A control for each rule, made from its declaration."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from evenhand.sim.core.kinds import spoken
from evenhand.sim.core.parameters import Parameter, Value
from evenhand.sim.core.text import Text, joined
from evenhand.sim.core.values import format_value

from .form import Control
from .setup import SET, Setup, usual_value

#: A slider reaches so many times the unchanged value, or so many steps past it. The box beside it takes any value.
_SLIDER_TIMES, _SLIDER_STEPS = 3, 10
_DECIMAL_STEPS = 100


@dataclass
class RuleControls:
    main: list[Control] = field(default_factory=list)
    optional: list[Control] = field(default_factory=list)
    for_one_seat: list[Control] = field(default_factory=list)
    #: The name of each rule that has no meaning here, and what would give it one.
    idle: list[tuple[str, str]] = field(default_factory=list)


def rule_controls(setup: Setup) -> RuleControls:
    controls = RuleControls()
    for declared in _movable(setup):
        if is_in_sight(setup, declared):
            (controls.optional if is_optional(declared) else controls.main).append(_control(setup, declared))
        else:
            unmet = [need.what for need in declared.needs + declared.matters if not need.holds(setup.rules)]
            controls.idle.append((rule_name(declared), Text("Needs {what}.", what=unmet[0])))
    controls.for_one_seat = [_control(setup, declared) for declared in seat_rules(setup)]
    return controls


def rules_in_sight(setup: Setup) -> list[Parameter]:
    return [declared for declared in _movable(setup) if is_in_sight(setup, declared)]


def seat_rules(setup: Setup) -> Iterator[Parameter]:
    """The rules that can be set for one seat, and any that are set for a seat that has gone."""
    shared = [declared for declared in rules_in_sight(setup) if declared.by_seat]
    keys = [f"{declared.key}.{seat}" for declared in shared for seat in range(setup.rules.seats)]
    typed = [key for key in setup.form.under(SET) if "." in key and key in setup.game.parameters]
    return (setup.game.parameters[key] for key in dict.fromkeys([*keys, *typed]))


def is_in_sight(setup: Setup, declared: Parameter) -> bool:
    """A rule that has lost its meaning stays for as long as it is changed or at fault, so that it can be undone."""
    return declared.applies(setup.rules) or declared.key in setup.changes or SET + declared.key in setup.form.problems


def is_optional(declared: Parameter) -> bool:
    """Whether it is an optional rule, or one of the numbers of one."""
    return declared.on is not None or any(need.remedy for need in declared.needs + declared.matters)


def rule_name(declared: Parameter) -> Text:
    shared, _, seat = declared.key.partition(".")
    name = Text("{rule}, for seat {seat}", rule=spoken(shared), seat=seat) if seat else spoken(shared)
    chinese = declared.chinese or (Text("Seats").zh if shared == "seats" else name.zh)
    return Text.verbatim(name[:1].upper() + name[1:], chinese)


def value_label(declared: Parameter, value: Value) -> str:
    if isinstance(value, bool):
        return Text("on") if value else Text("off")
    if isinstance(value, str):
        return spoken(value, dict(zip(declared.choices, declared.terms, strict=False)).get(value, ""))
    return format_value(value) + ("%" if declared.unit == "percent" else "")


def changes_line(setup: Setup) -> Text:
    """Each changed rule with its value."""
    changed = [(setup.game.parameters[key], value) for key, value in setup.changes.items()]
    settings = [joined(" = ", [rule_name(declared), value_label(declared, value)]) for declared, value in changed]
    return joined(Text.in_context("between clauses", ", "), settings)


def described(control: Control, declared: Parameter) -> Control:
    """With the rule's other name and its help."""
    control.term = Text.verbatim(declared.chinese, declared.key if declared.chinese else "")
    control.help = declared.help
    return control


def _movable(setup: Setup) -> list[Parameter]:
    return [one for one in setup.game.parameters.values() if not (one.is_number and one.low == one.high)]


def _control(setup: Setup, declared: Parameter) -> Control:
    key, name = declared.key, SET + declared.key
    usual = usual_value(setup.game, key, setup.base, setup.unchanged, setup.rules)
    value = setup.changes.get(key, usual)
    control = Control(name=name, label=rule_name(declared), kind="switch", value=format_value(value))
    described(control, declared).usual = format_value(usual)
    if name in setup.form.fields and (key in setup.changes or name in setup.form.problems):
        control.former = value_label(declared, usual)
    if declared.codes:
        control.kind = "select"
        control.options = [(choice, value_label(declared, choice)) for choice in declared.choices]
    elif declared.is_number:
        control.kind, control.value = "text", setup.form.get(name, control.value)
        control.slider = _slider(declared, float(usual), float(value))
        control.unit = "%" if declared.unit == "percent" else ""
        if declared.on is not None and str(declared.on) not in declared.help:
            hint = Text("{off} is off, and the rulebook has {on}.", off=declared.default, on=declared.on)
            control.help = joined(Text.in_context("between sentences", ". "), filter(None, [declared.help, hint]))
    return control


def _slider(declared: Parameter, usual: float, value: float) -> list[float]:
    """Its ends do not follow the value, unless that is typed beyond them, so that they stay put under a drag."""
    centre = max(abs(usual), abs(float(declared.on or 0)))
    is_whole = isinstance(declared.default, int)
    reach = max(centre * _SLIDER_TIMES, centre + _SLIDER_STEPS * is_whole, 100 if declared.unit == "percent" else 1)
    low, high = max(declared.low, min(-reach, value)), min(declared.high, max(reach, value))
    return [int(low), int(high), 1] if is_whole else [low, high, (high - low) / _DECIMAL_STEPS]
