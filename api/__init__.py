"""Evenhand: is this card game balanced, and which numbers would fix it?

Only the names exported here are public. Each is imported when first used, so that small commands start quickly.
"""

import importlib
from typing import Any

_HOMES = {
    "EvenhandError": "sim.errors",
    "InputError": "sim.errors",
    # Writing strategies and house rules
    "Row": "sim.native.layout",
    "counter": "sim.batch",
    "knob": "sim.parameters",
    "parameter": "sim.parameters",
    "row": "sim.native.layout",
    "strategy": "strategies.games",
    # The duel
    "ANY": "sim.batch",
    "DuelRule": "sim.duel.house",
    "DuelStrategy": "sim.duel.strategy",
    **dict.fromkeys(("DRAW", "HIDDEN", "NOBODY", "PASS", "TOTAL", "UNDECIDED", "UNSEEN", "Result"), "sim.duel.codes"),
    # The duel's boards
    "BoardPlayer": "sim.boards.interfaces",
    **dict.fromkeys(("Change", "EMPTY", "Kind", "PRISONER", "Status", "WAITING"), "sim.boards.codes"),
    **dict.fromkeys(("column_of", "make_move", "point_at", "row_of", "source_of", "target_of"), "sim.boards.codes"),
    **dict.fromkeys(("kind_of", "seat_of", "status_of", "value_of"), "sim.boards.codes"),
    # Marshal
    "MarshalBuilder": "strategies.marshal.builder",
    "MarshalRule": "sim.marshal.interfaces",
    "MarshalStrategy": "sim.marshal.interfaces",
    **dict.fromkeys(("NO_WIN", "MarshalEnding", "MeldKind"), "sim.marshal.events"),
    **dict.fromkeys(
        ("ACE", "JOKER", "NO_CARD", "Suit", "card_of", "colour_of", "rank_of", "suit_of"), "sim.marshal.cards"
    ),
    # Playing
    "play": "commands.play",
    "replay": "commands.replay",
    "rules": "commands.rules",
    # Tuning
    "sweep": "commands.sweep",
    # Analysing
    "atlas": "commands.atlas",
    "compare": "commands.compare",
    "exploit": "commands.exploit",
    # Reporting
    "report": "commands.report",
    # Gating
    "check": "commands.check",
    "init": "commands.init",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'evenhand' has no attribute '{name}'")
    value = globals()[name] = getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
