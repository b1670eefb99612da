"""Games to step through. A story is packed for the page: most of the table is the same from step to step."""

import json
from collections.abc import Sequence
from typing import Any

from evenhand.reports.document import ToldGame

#: Bytes of page for all the stories together. Plotly's script takes 4.7 MB of the 8 allowed.
ROOM = 1_600_000


def packed_games(games: Sequence[ToldGame]) -> list[dict[str, Any]]:
    """As many as there is room for."""
    kept, room = [], ROOM
    for game in games:
        story = _packed(json.loads(game.story), game.names)
        size = len(json.dumps(story, ensure_ascii=False, separators=(",", ":")).encode())
        if story["steps"] and size <= room:
            room -= size
            kept.append({"title": game.title, "command": game.command, "story": story})
    return kept


def _named(text: str, names: Sequence[tuple[str, str]]) -> str:
    # One spec may be the start of another, so the longest goes first.
    for spec, name in sorted(names, key=lambda pair: -len(pair[0])):
        text = text.replace(spec, name)
    return text


def _packed(story: dict[str, Any], names: Sequence[tuple[str, str]]) -> dict[str, Any]:
    """Steps point into lists of distinct zones and boards. A step that shows no table keeps the last one shown."""
    zones: dict[Any, int] = {}
    boards: dict[Any, int] = {}
    steps: list[Any] = []
    shown_zones: list[int] = []
    shown_board = None
    for step in story["steps"]:
        shown_zones = [zones.setdefault(_zone(zone), len(zones)) for zone in step.get("zones") or ()] or shown_zones
        if step.get("board"):
            shown_board = boards.setdefault(_board(step["board"]), len(boards))
        steps.append([step["heading"], step["lines"], shown_zones, shown_board])
    most_chips = max([1, *(count or 0 for _, _, piles in zones for _, count in piles)])
    drawn = {"zones": [(_named(label, names), *rest) for label, *rest in zones], "boards": [*boards]}
    return {"title": _named(story["title"], names), "steps": steps, "most_chips": most_chips, **drawn}


def _zone(zone: dict[str, Any]) -> tuple[Any, ...]:
    groups = tuple(
        (name, tuple((card["face"], card["colour"], *card["marks"]) for card in cards)) for name, cards in zone["cards"]
    )
    return zone["label"], groups, tuple(map(tuple, zone["chips"]))


def _board(board: dict[str, Any]) -> tuple[Any, ...]:
    pieces = tuple((p["column"], p["row"], p["face"], p["seat"], int(p["is_asleep"])) for p in board["pieces"])
    return board["columns"], board["rows"], pieces, board.get("legend", "")
