"""Ready rule sets: each mode under each economy, and the rulebook's own combinations."""

from ..game import Preset
from ..parameters import Value
from ..text import Text

_MODES = {
    "basic": Text("The simple duel: a shared deck and one lit card", "简易二人局"),
    "ten_number": Text("Own decks of 1 to 10, picked and ordered each round", "简单十数顺序局"),
    "blind": Text("You see the opponent's cards, never your own", "简单盲牌局"),
    "blind_ordered": Text("Blind, with the order set before the round", "盲牌顺序局"),
    "blind_ten_number": Text("Each picks the other's hand", "盲牌十数顺序局"),
}
_SMUGGLING: dict[str, Value] = {"mode": "ten_number", "economy": "smuggling"}

PRESETS = {
    **{mode: Preset(about, {"mode": mode}) for mode, about in _MODES.items()},
    **{
        f"{mode}_smuggling": Preset(
            Text(f"{about.en}; with smuggling", f"{about.zh}，走私筹码机制"), {"mode": mode, "economy": "smuggling"}
        )
        for mode, about in _MODES.items()
    },
    "monsters": Preset(
        Text("Blind ten-number with monsters, see-through and look-back", "盲牌十数顺序局，加怪物、识破与回头"),
        {"mode": "blind_ten_number", "monster_rank": 7, "see_through": True, "look_back": True},
    ),
    "assistants": Preset(
        Text("Two against two: a teammate picks your hand", "简易四人玩法"),
        {"mode": "blind_ten_number", "assistants": True},
    ),
    "four_players": Preset(Text("The simple duel with four seats", "四人简易局"), {"mode": "basic", "seats": 4}),
    "sudden_death": Preset(
        Text("Smuggling that ends when either vault is empty", "即死局"), _SMUGGLING | {"end_rule": "sudden_death"}
    ),
    "slow_death": Preset(
        Text("Smuggling that ends when both vaults are empty", "缓死局"), _SMUGGLING | {"end_rule": "slow_death"}
    ),
    "framing": Preset(
        Text("Smuggling in which each sets the other's bet", "诬陷局"), _SMUGGLING | {"end_rule": "framing"}
    ),
}
