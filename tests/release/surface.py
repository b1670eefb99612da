"""Describes the installed Evenhand as plain data, so that it can be compared with the release."""

import enum
import inspect
import re
import typing
from pathlib import PurePath

import polars as pl

import evenhand

from .harness import course_of, output

COMMANDS = ["rules", "play", "replay", "sweep", "exploit", "compare", "atlas", "report", "check", "init"]
PLUG_INS = ["DuelStrategy", "DuelRule", "BoardPlayer", "MarshalStrategy", "MarshalRule"]
#: How a class lies in memory, which is the compiler's business.
LAYOUT = {"FIELDS", "SIZE", "ROOM", "USED", "IS_WRITABLE", "over"}
PAIR = ["threshold", "random"]
#: Each kind of result, made in a copy of `stored/`.
CALLS = {
    "play": lambda: evenhand.play("duel", players=PAIR, games=100, minutes_each=1, workers=1),
    "replay duel": lambda: evenhand.replay("duel", players=PAIR),
    "replay board": lambda: evenhand.replay(script="games/board.toml"),
    "replay marshal": lambda: evenhand.replay("marshal", players=["builder", "eager"]),
    "rules duel": lambda: evenhand.rules("duel"),
    "rules marshal": lambda: evenhand.rules("marshal"),
    "sweep tuned": lambda: evenhand.sweep("tuned.toml", out="new/tuned", workers=1),
    "sweep adapting": lambda: evenhand.sweep("adapting.toml", out="new/adapting", workers=1),
    "sweep targets": lambda: evenhand.sweep("targets.toml", out="new/targets", workers=1),
    "sweep marshal": lambda: evenhand.sweep("marshal.toml", out="new/marshal", workers=1),
    "sweep dry": lambda: evenhand.sweep("interrupted.toml", dry_run=True, workers=1),
    "exploit": lambda: evenhand.exploit("exploit.toml", out="new/exploit", workers=1),
    "exploit dry": lambda: evenhand.exploit("exploit.toml", dry_run=True, workers=1),
    "compare": lambda: evenhand.compare("compare.toml", out="new/compare", workers=1),
    "compare audit": lambda: evenhand.compare("audit.toml", workers=1),
    "compare dry": lambda: evenhand.compare("compare.toml", dry_run=True, workers=1),
    "check": lambda: evenhand.check("gate/balance.toml", workers=1),
}


def signature_of(function):
    parameters = {}
    for place, one in enumerate(inspect.signature(function).parameters.values()):
        if one.name == "self":
            continue
        entry = parameters[one.name] = {}
        if one.kind in (one.VAR_POSITIONAL, one.VAR_KEYWORD):
            entry["gathers"] = one.kind.name
        if one.kind in (one.POSITIONAL_ONLY, one.POSITIONAL_OR_KEYWORD):
            entry["position"] = place
        if one.kind in (one.POSITIONAL_OR_KEYWORD, one.KEYWORD_ONLY):
            entry["by_keyword"] = True
        if one.default is not one.empty:
            entry["default"] = _plain(one.default)
    required = [name for name, entry in parameters.items() if not {"default", "gathers"} & entry.keys()]
    return {"parameters": parameters, "required": required}


def _plain(value):
    if isinstance(value, PurePath):
        return value.as_posix()
    return list(value) if isinstance(value, tuple) else value


def described(thing):
    if isinstance(thing, int):
        return {"value": int(thing)}
    if not isinstance(thing, type):
        return signature_of(thing)
    if issubclass(thing, enum.Enum):
        return {"values": {name: int(member) for name, member in thing.__members__.items()}}
    if issubclass(thing, BaseException):
        bases = (Exception, ValueError, evenhand.EvenhandError)
        return {"caught_as": {base.__name__: True for base in bases if issubclass(thing, base)}}
    if thing is evenhand.MarshalBuilder:
        # Its decisions and knobs are the interface. Its helpers and memory are not.
        return {"is_a_strategy": issubclass(thing, evenhand.MarshalStrategy)}
    return {"members": _members(thing)}


def _names(thing):
    fields = [name for base in getattr(thing, "__mro__", ()) for name in inspect.get_annotations(base)]
    return sorted(name for name in {*dir(thing), *fields} - LAYOUT if not name.startswith("_"))


def _members(cls):
    found = {name: getattr(cls, name, None) for name in _names(cls)}
    return {name: signature_of(one) if inspect.isfunction(one) else "attribute" for name, one in found.items()}


def handed_to_plug_ins():
    """The views, tables and piles that decisions are given. They are not exported, so annotations lead to them."""
    handed = {}
    for name in PLUG_INS:
        cls = getattr(evenhand, name)
        for decision in filter(inspect.isfunction, (getattr(cls, member, None) for member in _names(cls))):
            for argument, hint in typing.get_type_hints(decision).items():
                _follow(f"{name} {argument}", hint, handed, depth=3)
    return handed


def _follow(path, hint, handed, depth):
    while typing.get_args(hint):
        hint = typing.get_args(hint)[0]
    if path in handed or not depth or not isinstance(hint, type) or not hint.__module__.startswith("evenhand"):
        return
    handed[path] = _members(hint)
    fields = typing.get_type_hints(hint)
    for name in handed[path]:
        member = getattr(hint, name, None)
        function = member.fget if isinstance(member, property) else member
        inner = typing.get_type_hints(function).get("return") if inspect.isfunction(function) else fields.get(name)
        _follow(f"{path}.{name}", inner, handed, depth - 1)


def result_of(result):
    members = {}
    for name in _names(result):
        value = getattr(result, name)
        members[name] = signature_of(value) if callable(value) else shape_of(value)
    return {"members": members, "json": shape_of(result.to_dict()) if "to_dict" in members else {}}


def shape_of(value):
    """Each kind of value that is there, with the keys or columns inside it. A list's items are merged."""
    if isinstance(value, pl.DataFrame):
        # A column that happens to be empty has no type to keep.
        return {"frame": {name: {} if kind == pl.Null else {str(kind): {}} for name, kind in value.schema.items()}}
    if isinstance(value, typing.Mapping):
        return {"object": {key: shape_of(item) for key, item in value.items()}}
    if isinstance(value, list | tuple):
        merged = {}
        for item in value:
            _merge(merged, shape_of(item))
        return {"list": merged}
    for kind, name in ((bool, "flag"), (int | float, "number"), (str, "text"), (PurePath, "path")):
        if isinstance(value, kind):
            return {name: {}}
    return {}


def _merge(shape, other):
    for key, inner in other.items():
        _merge(shape.setdefault(key, {}), inner)


def settings_of(game):
    """What a study or a flag can name, and what it gets when it names nothing."""
    listed = evenhand.rules(game).to_dict()
    return {
        "game_version": listed["game_version"],
        "parameters": {one["key"]: [one["chinese"], one["default"]] for one in listed["parameters"]},
        "presets": {one["name"]: one["rules"] for one in listed["presets"]},
        "knobs": {one["name"]: {knob["key"]: knob["default"] for knob in one["knobs"]} for one in listed["strategies"]},
        "metrics": {one["name"]: one["kind"] for one in listed["metrics"]},
    }


def flags_of(command):
    return sorted(set(re.findall(r"--[a-z][a-z-]*", output(f"{command} --help"))))


def play_of(arguments):
    played = evenhand.play(**arguments, workers=1).to_dict()
    match = {key: value for key, value in arguments.items() if key not in ("games", "minutes_each")}
    return {
        "games": played["games"],
        "metrics": {name: [one["value"], one["low"], one["high"]] for name, one in played["metrics"].items()},
        "lengths": [[one["length"], one["games"]] for one in played["lengths"]],
        "replay": course_of(evenhand.replay(**match, index=3).to_dict()),
        "replay_from_a_seat": course_of(evenhand.replay(**match, index=3, seat=1).to_dict()),
    }
