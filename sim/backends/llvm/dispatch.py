"""The LLVM source that joins an engine to its plug-ins: one `ask` function for each decision."""

from collections.abc import Iterator
from dataclasses import dataclass

from evenhand.sim.authoring.layout import Observation, Struct, in_ascii
from evenhand.sim.authoring.plugin import Decision, Plugin, decisions_of

from .lines import UNPLACED
from .units import Unit

#: What a Python stand-in returns: it answered, it leaves the decision to the compiled class, or it raised.
ANSWERED, DECLINED, RAISED = 0, 1, 2
#: Switches that say whether any slot has a stand-in or a barred decision.
STAND_INS, BARS = "stand_ins", "bars"
#: The switch that says whether details are kept, beside the outcomes of games.
DETAILS = "details"


@dataclass(frozen=True)
class Signature:
    """A decision, as much of it as the linker needs."""

    name: str
    number: int
    words: tuple[str, ...]


def ask_symbol(interface: str, decision: str) -> str:
    return f"ask.{in_ascii(interface)}.{in_ascii(decision)}"


def words_of(choice: Decision) -> tuple[str, ...]:
    """The LLVM types that carry its arguments. An observation is an address and a seat."""
    words: list[str] = []
    for kind in choice.arguments:
        if issubclass(kind, Observation):
            words.append("ptr")
        words.append("ptr" if issubclass(kind, Struct) else "i64")
    return tuple(words)


@dataclass(frozen=True)
class Dispatch:
    """The classes that may sit in one interface's slots. A slot's `_kind` indexes `units`."""

    interface: str
    signatures: tuple[Signature, ...]
    #: The interface's own defaults come first.
    units: tuple[Unit, ...]
    #: The kinds that the run may seat. With only one, nothing is left to decide at run time.
    seated: tuple[int, ...]

    @staticmethod
    def of(interface: type[Plugin], units: tuple[Unit, ...], seated: tuple[int, ...]) -> "Dispatch":
        signatures = [Signature(one.name, one.number, words_of(one)) for one in decisions_of(interface).values()]
        return Dispatch(interface.__name__, tuple(signatures), units, seated)

    def symbols(self) -> set[str]:
        return {ask_symbol(self.interface, signature.name) for signature in self.signatures}


def source(dispatches: tuple[Dispatch, ...]) -> str:
    lines = [f'declare i64 @"switch.{name}"(i64)' for name in (STAND_INS, BARS)]
    for dispatch in dispatches:
        for signature in dispatch.signatures:
            lines += _ask(dispatch, signature)
    # The header's alias tag must be the one that compiled code gives the same field.
    lines.append('!0 = !{!"evenhand"}')
    for number, field in enumerate(Plugin.FIELDS.values()):
        lines.append(f'!{2 * number + 1} = !{{!"{field.tag}", !0, i64 0}}')
        lines.append(f"!{2 * number + 2} = !{{!{2 * number + 1}, !{2 * number + 1}, i64 0}}")
    return "\n".join(lines)


def _header(name: str) -> str:
    return f"ptr %{name}.at, !tbaa !{2 * list(Plugin.FIELDS).index(name) + 2}"


def _ask(dispatch: Dispatch, signature: Signature) -> Iterator[str]:
    words = [f"{word} %w{index}" for index, word in enumerate(signature.words)]
    arguments = ", ".join(["ptr %answer", "ptr %exception", "ptr %slot", *words])
    makers = {kind: unit for kind, unit in enumerate(dispatch.units) if signature.name in unit.exports}
    for unit in makers.values():
        yield f'declare i32 @"{unit.symbol(signature.name)}"({arguments})'
    yield f'define i32 @"{ask_symbol(dispatch.interface, signature.name)}"({arguments}) alwaysinline {{'
    yield f"  %words = alloca [{len(words) + 1} x i64]"
    for name, field in Plugin.FIELDS.items():
        yield f"  %{name}.at = getelementptr inbounds i8, ptr %slot, i64 {field.offset}"
    yield from _try_stand_in(signature, words)
    yield f"""compiled:
  %barred.held = load i64, {_header("_barred")}
  %barred = call i64 @"switch.{BARS}"(i64 %barred.held)
  %bar = and i64 %barred, {1 << signature.number}
  %is_barred = icmp ne i64 %bar, 0
  br i1 %is_barred, label %kind0, label %choose
choose:
  %kind = load i64, {_header("_kind")}"""
    labels = {kind: f"label %kind{kind if kind in makers else 0}" for kind in dispatch.seated or (0,)}
    *cases, last = labels
    yield f"  switch i64 %kind, {labels[last]} [{' '.join(f'i64 {kind}, {labels[kind]}' for kind in cases)}]"
    for kind, unit in makers.items():
        yield f"kind{kind}:"
        if unit.is_users:
            yield f"  store volatile i64 {signature.number}, {_header('_asked')}"
            yield from _heartbeat(f"in{kind}")
        yield f'  %status{kind} = call i32 @"{unit.symbol(signature.name)}"({arguments})'
        yield from _heartbeat(f"out{kind}") if unit.is_users else ()
        yield f"  br label %done{kind}\ndone{kind}:\n  %ok{kind} = icmp eq i32 %status{kind}, 0"
        yield f"  br i1 %ok{kind}, label %answered, label %failed"
    # A status may say which of a user's lines the fault came through.
    statuses = ", ".join([f"[{UNPLACED}, %python]", *(f"[%status{kind}, %done{kind}]" for kind in makers)])
    yield f"answered:\n  ret i32 0\nfailed:\n  %status = phi i32 {statuses}"
    yield f"  store i64 1, {_header('_failed')}\n  ret i32 %status\n}}"


def _try_stand_in(signature: Signature, words: list[str]) -> Iterator[str]:
    yield f"""  %stand_in.held = load i64, {_header("_stand_in")}
  %stand_in = call i64 @"switch.{STAND_INS}"(i64 %stand_in.held)
  %is_absent = icmp eq i64 %stand_in, 0
  br i1 %is_absent, label %compiled, label %python
python:"""
    for index, word in enumerate(words):
        yield f"  %word{index} = getelementptr i64, ptr %words, i64 {index}\n  store {word}, ptr %word{index}"
    yield f"""  %callback = inttoptr i64 %stand_in to ptr
  %said = call i32 %callback(i64 {signature.number}, ptr %words, ptr %answer)
  switch i32 %said, label %failed [i32 {ANSWERED}, label %answered i32 {DECLINED}, label %compiled]"""


def _heartbeat(name: str) -> Iterator[str]:
    yield f"  %beat.{name} = load volatile i64, {_header('_heartbeat')}"
    yield f"  %next.{name} = add i64 %beat.{name}, 1"
    yield f"  store volatile i64 %next.{name}, {_header('_heartbeat')}"
