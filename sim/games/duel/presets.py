"""Ready rule sets: each mode under each economy, and the rulebook's own combinations."""

from evenhand.sim.core.game import Preset
from evenhand.sim.core.parameters import Value
from evenhand.sim.core.text import Text

_MODES = {
    "basic": Text("The simple duel: a shared deck and one lit card"),
    "ten_number": Text("Own decks of 1 to 10, picked and ordered each round"),
    "blind": Text("You see the opponent's cards, never your own"),
    "blind_ordered": Text("Blind, with the order set before the round"),
    "blind_ten_number": Text("Each picks the other's hand"),
}
_SMUGGLING: dict[str, Value] = {"mode": "ten_number", "economy": "smuggling"}
_HANDICAPS = (
    *("teams", "comeback", "front_setback"),
    *("lost_intelligence", "restricted_action", "enemy_sovereignty", "last_card_lost"),
)

PRESETS = {
    **{mode: Preset(about, {"mode": mode}) for mode, about in _MODES.items()},
    **{
        f"{mode}_smuggling": Preset(Text("{mode}; with smuggling", mode=about), {"mode": mode, "economy": "smuggling"})
        for mode, about in _MODES.items()
    },
    "monsters": Preset(
        Text("Blind ten-number with monsters, see-through and look-back"),
        {"mode": "blind_ten_number", "monster_rank": 7, "see_through": True, "look_back": True},
    ),
    "assistants": Preset(
        Text("Two against two: a teammate picks your hand"), {"mode": "blind_ten_number", "assistants": True}
    ),
    "four_players": Preset(Text("The simple duel with four seats"), {"mode": "basic", "seats": 4}),
    "sudden_death": Preset(
        Text("Smuggling that ends when either vault is empty"), _SMUGGLING | {"end_rule": "sudden_death"}
    ),
    "slow_death": Preset(
        Text("Smuggling that ends when both vaults are empty"), _SMUGGLING | {"end_rule": "slow_death"}
    ),
    "framing": Preset(Text("Smuggling in which each sets the other's bet"), _SMUGGLING | {"end_rule": "framing"}),
    "recruit": Preset(Text("Smuggling in which every chip is a piece on a grid"), _SMUGGLING | {"board": "recruit"}),
    "recruit_xiangqi": Preset(
        Text("Smuggling in which the safe wakes xiangqi pieces"), _SMUGGLING | {"board": "recruit_xiangqi"}
    ),
    "sixteen_xiangqi": Preset(
        Text("The sixteen chips are a xiangqi set"), {"mode": "ten_number", "board": "sixteen_xiangqi"}
    ),
    "comeback": Preset(
        Text("Xiangqi defeats bring every handicap, and the cards go on"),
        _SMUGGLING | {"board": "recruit_xiangqi", "endless_darkness": "alternate"} | dict.fromkeys(_HANDICAPS, True),
    ),
}
