"""The optional rules on what is shown, how hands are ordered, and which cards change hands."""

from typing import Any

from evenhand.sim.core.parameters import Need, parameter, when
from evenhand.sim.core.text import Text

from .codes import MAX_CHIPS, MAX_HAND, Mode
from .needs import BLIND_TEN_NUMBER, ORDERED, OWN_DECKS, SHARED_DECK, TWO_PLAYERS, UNSEEN_CARDS, is_blind, on
from .rules_core import CoreRules

_SIGHTED = Need("a mode in which holders see their own cards", lambda rules: not is_blind(rules))
_CARDS_GO_UNSEEN = Need(
    "cards that leave your deck unseen: `blind_ten_number` with `hidden_surrender` or `self_destruct`",
    lambda rules: is_blind(rules) and bool(rules["hidden_surrender"] or rules["self_destruct"]),
)
_SOMETHING_KNOWN = Need(
    "something known of the cards being ordered: `opponents_gift`, `forced_light`, `free_trade` or a sighted mode",
    lambda rules: (
        not is_blind(rules)
        or any(rules[key] for key in ("opponents_gift", "forced_light", "free_trade", "imposed_order", "assistants"))
    ),
)


def how_many(rule: str, chinese: str, help: Text, default: int = 1) -> Any:
    """The count in an optional rule that the rulebook states as a fixed number of cards or times."""
    return parameter(default, chinese, help, low=1, high=MAX_HAND, matters=(on(rule),))


class CardRules(CoreRules):
    forced_light: bool = parameter(
        False,
        "强制点亮",
        Text("After looking, each lights one more card of their choice"),
        decisions=("light",),
    )
    forced_light_cards: int = how_many("forced_light", "强制点亮张数", Text("Cards that each must light"))
    one_blind_card: bool = parameter(
        False,
        "简易盲牌",
        Text("One random unlit card each is seen by the opponent, not its holder"),
        matters=(_SIGHTED,),
    )
    blind_cards: int = how_many("one_blind_card", "盲牌张数", Text("Blind cards in each hand"))
    rigged_deal: bool = parameter(
        False,
        "发牌者控牌",
        Text("The dealer evens out the hands' totals"),
        needs=(SHARED_DECK,),
        ruling=Text("The dealer redeals until the totals are within the gap, and then gives up and keeps the closest."),
    )
    rigged_gap: int = parameter(
        2, "牌力差", Text("How far the totals may differ"), high=250, matters=(on("rigged_deal"),)
    )
    rigged_redeals: int = parameter(
        50,
        "重发次数",
        Text("Redeals before the closest is kept"),
        high=1000,
        matters=(on("rigged_deal"),),
    )
    hidden_surrender: bool = parameter(False, "投降优势", Text("After a surrender neither card is shown"))
    fixed_order: bool = parameter(
        False,
        "固定顺序",
        Text("The order of play is set, sealed, each round"),
        matters=(when("mode", "basic", "blind", why="the other modes are ordered already"),),
        decisions=("place",),
    )
    opponents_gift: bool = parameter(
        False,
        "对手的恩赐",
        Text("Each shows the opponent one of the opponent's cards"),
        needs=(TWO_PLAYERS,),
        matters=(UNSEEN_CARDS,),
        decisions=("gift",),
    )
    gift_cards: int = how_many("opponents_gift", "恩赐张数", Text("Cards that each shows"))
    last_adjustment: bool = parameter(
        False,
        "最后的调整",
        Text("Each may swap two of their own slots, sealed"),
        needs=(ORDERED,),
        matters=(_SOMETHING_KNOWN,),
        decisions=("adjust",),
    )
    adjustments: int = how_many("last_adjustment", "调整次数", Text("Swaps that each may make"))
    bright_flip: bool = parameter(
        False,
        "光明的翻转",
        Text("The cards in one random, public slot change hands"),
        needs=(TWO_PLAYERS,),
    )
    flipped_slots: int = how_many("bright_flip", "翻转张数", Text("Slots that change hands"))
    late_mercy: bool = parameter(
        False,
        "迟来的仁慈",
        Text("Each shows the opponent one card or tells the hand's total"),
        needs=(TWO_PLAYERS,),
        matters=(UNSEEN_CARDS,),
        decisions=("show_mercy",),
    )
    alternate_placing: bool = parameter(
        False,
        "默契的公平",
        Text("Slots are filled in turn, the first placer alternating"),
        needs=(ORDERED,),
        matters=(_SOMETHING_KNOWN,),
        decisions=("place",),
    )
    free_trade: bool = parameter(
        False,
        "自由交易",
        Text("Each gives the other one card, whose slot is then fixed"),
        needs=(TWO_PLAYERS,),
        decisions=("give", "place_traded"),
        ruling=Text("The receiver picks the slot."),
    )
    traded_cards: int = how_many("free_trade", "交易张数", Text("Cards that each gives"))
    deck_peek: bool = parameter(
        False,
        "无能者的眼睛",
        Text("Before the pick, pay to see your remaining deck"),
        needs=(OWN_DECKS, TWO_PLAYERS),
        matters=(_CARDS_GO_UNSEEN,),
        decisions=("peek",),
        ruling=Text("The fee must leave the payer a chip."),
    )
    deck_peek_fee: int = parameter(
        3,
        "查看费用",
        Text("What a peek costs"),
        high=MAX_CHIPS,
        unit="chips",
        matters=(on("deck_peek"),),
    )
    imposed_order: bool = parameter(
        False,
        "命不由己",
        Text("The picker also sets the order; the holder may not look"),
        needs=(BLIND_TEN_NUMBER, when("holder_sees", False, why="the holder may not look")),
        matters=(when("assistants", False, why="an assistant sets the order already"),),
        decisions=("place",),
    )
    fate_swap: bool = parameter(
        False,
        "戏命互赌",
        Text("Each names one own slot, sealed; those two cards change hands"),
        needs=(TWO_PLAYERS,),
        decisions=("swap_fate",),
    )
    fate_swaps: int = how_many("fate_swap", "互赌次数", Text("How many times it is done"))
    fortune_swap: bool = parameter(
        False,
        "换钱换运",
        Text("The richer player may swap all chips, hands and orders"),
        needs=(TWO_PLAYERS,),
        decisions=("swap_fortune",),
    )

    @property
    def is_ordered(self) -> bool:
        """Whether slot n is played in trick n. Otherwise a card is chosen each trick."""
        return self.fixed_order or (self.mode != Mode.BASIC and self.mode != Mode.BLIND)
