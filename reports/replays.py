"""Games to step through. A story is packed for the page: most of the table is the same from step to step."""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any

from .blocks import Replay, Replays, Section
from .saved import Saved

#: Bytes of page for all the stories together. Plotly's script takes 4.7 MB of the 8 allowed.
ROOM = 1_600_000


def replays_section(saved: Saved) -> Section:
    games, room, left_out = [], ROOM, 0
    is_varied = len({saved.variant_name(variant) for variant in saved.distinct("stories", "variant")}) > 1
    for row in saved.rows("stories"):
        story = packed(json.loads(saved.cell(row, "story")), _names(saved, row["players"]))
        size = len(json.dumps(story, ensure_ascii=False, separators=(",", ":")).encode())
        if story["steps"] and size <= room:
            room -= size
            why = " · ".join([saved.cell(row, "why"), *([saved.variant_name(row["variant"])] if is_varied else [])])
            games.append(Replay(why, saved.lineup(row["players"]), row["replay"] or "", story))
        elif story["steps"]:
            left_out += 1
    lead = saved.joined(
        saved.say(
            "Check that the players play like people, and that we read the rules as you do. Every card is shown."
        ),
        saved.say("Too long to include: {n}.", n=left_out) if left_out else "",
    )
    return Section("replays", saved.say("Watch a game"), [Replays(games)] if games else [], lead)


def _names(saved: Saved, players: Sequence[str]) -> Callable[[str], str]:
    """A story calls players by their long specs. The rest of the report uses the study's names for them."""
    names = {saved.spec(name): name for name in players if ":" in saved.spec(name)}
    if not names:
        return str
    specs = re.compile(
        "(" + "|".join(map(re.escape, sorted(names, key=len, reverse=True))) + r")(?![\w=]|[.,]\w)", re.ASCII
    )
    return lambda text: specs.sub(lambda found: names[found[1]], text)


def packed(story: dict[str, Any], named: Callable[[str], str] = str) -> dict[str, Any]:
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
    drawn = {"zones": [(named(label), *rest) for label, *rest in zones], "boards": [*boards], "most_chips": most_chips}
    return {"title": named(story["title"]), "steps": steps, **drawn}


def _zone(zone: dict[str, Any]) -> tuple[Any, ...]:
    groups = tuple(
        (name, tuple((card["face"], card["colour"], *card["marks"]) for card in cards)) for name, cards in zone["cards"]
    )
    return zone["label"], groups, tuple(map(tuple, zone["chips"]))


def _board(board: dict[str, Any]) -> tuple[Any, ...]:
    pieces = tuple((p["column"], p["row"], p["face"], p["seat"], int(p["is_asleep"])) for p in board["pieces"])
    return board["columns"], board["rows"], pieces, board.get("legend", "")
