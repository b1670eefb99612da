"""Evenhand: is this card game balanced, and which numbers would fix it?

Only the names exported here are public. Each is imported when first used, so that small commands start quickly.
"""

import importlib
from typing import Any

_HOMES = {
    "EvenhandError": "sim.core.errors",
    "InputError": "sim.core.errors",
    # Writing strategies and house rules
    "Row": "sim.authoring.layout",
    "counter": "sim.core.batch",
    "knob": "sim.core.parameters",
    "parameter": "sim.core.parameters",
    "row": "sim.authoring.layout",
    "strategy": "sweeps.config.games",
    # The duel
    "ANY": "sim.core.batch",
    "DuelRule": "sim.games.duel.house",
    "DuelStrategy": "sim.games.duel.strategy",
    **dict.fromkeys(
        ("DRAW", "HIDDEN", "NOBODY", "PASS", "TOTAL", "UNDECIDED", "UNSEEN", "Result"), "sim.games.duel.codes"
    ),
    # The duel's boards
    "BoardPlayer": "sim.games.duel.boards.interfaces",
    **dict.fromkeys(("Change", "EMPTY", "Kind", "PRISONER", "Status", "WAITING"), "sim.games.duel.boards.codes"),
    **dict.fromkeys(
        ("column_of", "make_move", "point_at", "row_of", "source_of", "target_of"), "sim.games.duel.boards.codes"
    ),
    **dict.fromkeys(("kind_of", "seat_of", "status_of", "value_of"), "sim.games.duel.boards.codes"),
    # Marshal
    "MarshalBuilder": "strategies.marshal.builder",
    "MarshalRule": "sim.games.marshal.interfaces",
    "MarshalStrategy": "sim.games.marshal.interfaces",
    **dict.fromkeys(("NO_WIN", "MarshalEnding", "MeldKind"), "sim.games.marshal.events"),
    **dict.fromkeys(
        ("ACE", "JOKER", "NO_CARD", "Suit", "card_of", "colour_of", "rank_of", "suit_of"), "sim.games.marshal.cards"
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
