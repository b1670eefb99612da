"""Games to step through. A story is packed for the page: most of the table is the same from step to step."""

import json
import re
from collections.abc import Sequence
from typing import Any

from evenhand.reports.document import ToldGame

#: Bytes of page for all the stories together. Plotly's script takes 4.7 MB of the 8 allowed.
ROOM = 1_600_000


def packed_games(games: Sequence[ToldGame], room: float = ROOM) -> list[dict[str, Any]]:
    """As many as there is room for."""
    kept = []
    for game in games:
        story = packed_story(json.loads(game.story), game.names)
        if game.opinions:
            story["opinions"] = {one.step: [one.remark, one.answers] for one in game.opinions}
        size = len(json.dumps(story, ensure_ascii=False, separators=(",", ":")).encode())
        if story["steps"] and size <= room:
            room -= size
            kept.append({"title": game.title, "command": game.command, "story": story})
    return kept


def _named(text: str, names: Sequence[tuple[str, str]]) -> str:
    """In one pass, since a name may hold another's spec. One spec may start another, so the longest goes first."""
    if not names:
        return text
    known = dict(reversed(names))
    specs = "|".join(map(re.escape, sorted(known, key=len, reverse=True)))
    return re.sub(f"(?<![A-Za-z0-9_])(?:{specs})(?![A-Za-z0-9_])", lambda found: known[found[0]], text)


def packed_story(story: dict[str, Any], names: Sequence[tuple[str, str]]) -> dict[str, Any]:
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
        # Only the first step says who sits where.
        lines = step["lines"] if steps else [_named(line, names) for line in step["lines"]]
        steps.append([step["heading"], lines, shown_zones, shown_board])
    most_chips = max([1, *(count or 0 for _, _, piles in zones for _, count in piles)])
    drawn = {"zones": [(_named(label, names), *rest) for label, *rest in zones], "boards": [*boards]}
    drawn["looks"] = sorted({look for zone in zones for look in _looks(zone)})
    words = {"title": _named(story["title"], names), "special": story.get("special", "")}
    return {**words, "steps": steps, "most_chips": most_chips, **drawn}


def _zone(zone: dict[str, Any]) -> tuple[Any, ...]:
    groups = tuple(
        (name, tuple((card["face"], card["colour"], *card["marks"]) for card in cards)) for name, cards in zone["cards"]
    )
    return zone["label"], groups, tuple(map(tuple, zone["chips"]))


def _looks(zone: tuple[Any, ...]) -> set[str]:
    """The ways in which its cards are drawn, which the page's key must explain."""
    cards = [card for _, group in zone[1] for card in group]
    return {look for face, colour, *marks in cards for look in (colour if face else "unseen", *marks)}


def _board(board: dict[str, Any]) -> tuple[Any, ...]:
    pieces = tuple((p["column"], p["row"], p["face"], p["seat"], int(p["is_asleep"])) for p in board["pieces"])
    return board["columns"], board["rows"], pieces, board.get("legend", "")
