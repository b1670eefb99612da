"""The rule parameters of `marshal`, and its presets."""

from ..game import Preset
from ..native.layout import Codes, Struct
from ..parameters import Need, parameter, when
from ..text import Text
from .cards import MAX_DECKS, MAX_JOKERS_PER_DECK

MOST_SEATS = 4
SMALLEST_MELD = 3


class Jokers(Codes):
    WILD = 0
    DEAD = 1
    NONE = 2


_HAS_JOKERS = Need("jokers in the deck (`jokers=wild` or `jokers=dead`)", lambda rules: rules["jokers"] != "none")


class MarshalRules(Struct):
    seats: int = parameter(
        0,
        "座位数",
        Text(
            "seats at the table; 0 is one for each player named, and two players named are the two factions",
            "座位数；0 表示每位玩家一个座位，只指定两位玩家时他们各执一个阵营",
        ),
        high=MOST_SEATS,
    )
    decks: int = parameter(
        2,
        "牌副数",
        Text("decks shuffled together", "混在一起的扑克牌副数"),
        low=1,
        high=MAX_DECKS,
        ruling=Text(
            "The text says one deck, which leaves four players a wall of one card and makes a wipe-out impossible; "
            "its own examples need two.",
            "原文只用一副牌，但那样四人局的牌山只剩一张，灭兵也无法达成；原文的例子本身就需要两副。",
        ),
    )
    hand_size: int = parameter(13, "手牌数", Text("cards dealt to each seat", "每人起手的张数"), low=1, high=20)
    jokers: int = parameter(
        Jokers.WILD,
        "大小王",
        Text(
            "wild: any card in a concealed meld that has a natural card; dead: in no meld; none: left out",
            "wild：在含有普通牌的暗牌军阵中代替任意牌；dead：不能组阵；none：不使用",
        ),
        ruling=Text(
            "The text gives jokers no rule. A joker is never claimed, exposed, or the ace that wins.",
            "原文没有规定大小王的用法。王不能被吃碰杠，不能亮出，也不能充当擒帅的 A。",
        ),
        terms=("百搭", "不能组阵", "不使用"),
    )
    jokers_per_deck: int = parameter(
        2, "每副王数", Text("jokers in each deck", "每副牌中王的张数"), high=MAX_JOKERS_PER_DECK, matters=(_HAS_JOKERS,)
    )
    legion_size: int = parameter(
        3,
        "军团张数",
        Text("the fewest consecutive cards of a suit that make a legion", "组成军团至少需要的同花连续张数"),
        low=SMALLEST_MELD,
        high=5,
    )
    corps_size: int = parameter(
        3,
        "兵团张数",
        Text(
            "the fewest cards of a rank that make a corps; a kong is one more", "组成兵团至少需要的同点张数；杠再多一张"
        ),
        low=SMALLEST_MELD,
        high=5,
    )
    ace_low: bool = parameter(
        False, "A可作小", Text("A-2-3 is a legion too, but never K-A-2", "A-2-3 也算军团，K-A-2 不算")
    )
    chow: bool = parameter(
        True,
        "吃",
        Text("the previous seat's discard may be claimed for a legion", "可以吃上家打出的牌组成军团"),
        decisions=("claim",),
    )
    pung: bool = parameter(
        True,
        "碰",
        Text("anyone's discard may be claimed for a corps", "可以碰任何一家打出的牌组成兵团"),
        decisions=("claim",),
    )
    kong: bool = parameter(
        True,
        "杠",
        Text(
            "added, direct and concealed kongs, each with a card from the wall's tail",
            "补杠、直杠和暗杠，杠后从牌尾补一张",
        ),
        ruling=Text(
            "A concealed kong may be declared on any own turn, not only with the cards dealt.",
            "暗杠可以在自己的任何回合宣告，不限于起手。",
        ),
        decisions=("claim", "declare"),
    )
    linked_camps: bool = parameter(
        True,
        "连营",
        Text("a kong's replacement card may join one of your exposed melds", "杠后补到的牌可以接到自己已亮出的军阵上"),
        matters=(when("kong", True),),
        decisions=("link",),
    )
    fire_attack: bool = parameter(
        True,
        "火计",
        Text(
            "after drawing, expose a concealed legion; an enemy you name takes a random card of yours",
            "摸牌后亮出一个暗军团，指定一名对手随机抽走你的手牌",
        ),
        decisions=("declare", "target"),
    )
    fire_cards: int = parameter(
        1,
        "火计抽牌数",
        Text("cards that the enemy takes in a fire attack", "火计时对手抽走的张数"),
        high=5,
        matters=(when("fire_attack", True),),
    )
    fire_limit: int = parameter(
        1,
        "火计次数",
        Text("fire attacks allowed in one turn", "每回合最多使用火计的次数"),
        low=1,
        high=5,
        matters=(when("fire_attack", True),),
    )
    capture: bool = parameter(
        True,
        "擒帅",
        Text(
            "win by drawing an enemy-colour ace while your other cards are melded",
            "其余手牌全部成阵时摸到敌方的 A 即获胜",
        ),
        ruling=Text(
            "Drawing, punging or konging an enemy ace also wins if the hand is formed with it.",
            "摸到、碰到或杠到敌方的 A 后连同它一起定阵，同样获胜。",
        ),
    )
    wipe_out: bool = parameter(
        True, "灭兵", Text("win with enough enemy-colour cards of one rank", "集齐足够的敌方同点数牌即获胜")
    )
    wipe_out_size: int = parameter(
        4,
        "灭兵张数",
        Text(
            "natural enemy cards of a rank that win, concealed or in one meld", "灭兵所需的张数，须全在手中或同一军阵中"
        ),
        low=2,
        high=2 * MAX_DECKS,
        matters=(when("wipe_out", True),),
    )
    heavenly: bool = parameter(
        True,
        "天和",
        Text("win when the cards dealt are already formed", "起手即定阵则获胜"),
        ruling=Text("The dealer's extra card does not count.", "庄家多摸的一张不计在内。"),
    )
    reshuffles: int = parameter(
        0,
        "重洗次数",
        Text(
            "times the discards become a new wall before an empty wall is a draw",
            "牌山摸完后把弃牌洗回的次数，用完则流局",
        ),
        high=20,
        ruling=Text("The text does not say what an empty wall means.", "原文没有规定牌山摸完之后怎么办。"),
    )

    @property
    def has_wild_jokers(self) -> bool:
        return self.jokers == Jokers.WILD


PRESETS = {
    "standard": Preset(Text("Four seats and two decks", "四人，两副牌"), {"seats": 4}),
    "as_written": Preset(
        Text("Four seats and one deck, as the text has it", "按原文：四人，一副牌"), {"seats": 4, "decks": 1}
    ),
    "three_seats": Preset(
        Text("Two red seats against one black, with two decks", "三人：两红对一黑，两副牌"), {"seats": 3}
    ),
    "two_seats": Preset(Text("One against one, with two decks", "二人对局，两副牌"), {"seats": 2}),
}
