"""The parameters of the duel's modes and of its two economies."""

from ..batch import MAX_SEATS
from ..native.layout import Struct
from ..parameters import Need, parameter, when
from ..text import Text
from .codes import KING, MAX_CHIPS, MAX_HAND, MAX_RANK, MAX_ROUNDS, SUITS, Economy, Mode
from .needs import BASIC, BLIND_TEN_NUMBER, OWN_DECKS, SHARED_DECK, SIXTEEN, SMUGGLING

_NOT_BASIC = Need("a mode other than `basic`", lambda rules: rules["mode"] != "basic")
_LIT = Need("`lit_cards` above 0", lambda rules: bool(rules["lit_cards"]))
_DOUBLING = Need("`max_doubles` above 0", lambda rules: bool(rules["max_doubles"]))


class CoreRules(Struct):
    mode: int = parameter(
        Mode.BASIC,
        "玩法",
        Text("How cards are dealt, seen and played", "如何发牌、看牌与出牌"),
        ruling=Text(
            "Initiative starts with seat 0 and passes on with every trick.", "先手从0号位开始，每回合轮换一次。"
        ),
        terms=("简易二人局", "简单十数顺序局", "简单盲牌局", "盲牌顺序局", "盲牌十数顺序局"),
    )
    economy: int = parameter(
        Economy.SIXTEEN,
        "筹码机制",
        Text("Sixteen chips with doubling, or smuggling with sealed bets", "十六筹码（可加倍）或走私（暗注）"),
        terms=("十六筹码", "走私"),
    )
    seats: int = parameter(
        0,
        "座位数",
        Text("Seats for two named sides to fill in turn; 0 is one per player", "由两方交替坐满的座位数；0为每人一座"),
        high=MAX_SEATS,
        ruling=Text(
            "With three to six players doubling is unanimous, a surrender leaves its loss in the pot, tied winners "
            "split the pot, and the bankrupt drop out.",
            "三至六人时：加倍须全员同意，投降者的损失留在赌池，并列胜者平分赌池，输光者出局。",
        ),
    )
    hand_size: int = parameter(
        5, "手牌数", Text("Cards in a hand, and so tricks in a round", "每轮手牌数，即每轮回合数"), low=1, high=MAX_HAND
    )
    decks: int = parameter(
        2,
        "副数",
        Text("Shared 52-card decks", "共用的扑克副数（每副52张）"),
        low=1,
        high=8,
        needs=(SHARED_DECK,),
        ruling=Text("The ace is 1 and the king 13; there are no jokers.", "A为1，K为13，不用大小王。"),
    )
    lit_cards: int = parameter(
        1,
        "点亮张数",
        Text("Random cards of each hand that are public", "每手随机点亮的张数"),
        high=MAX_HAND,
        needs=(BASIC,),
        default_if=(_NOT_BASIC, 0),
    )
    pin_lit: bool = parameter(
        False,
        "固定点亮位置",
        Text("A randomly lit card must be played in the trick of its slot", "随机点亮的牌须在其位置对应的回合打出"),
        needs=(BASIC,),
        matters=(_LIT,),
    )
    copies: int = parameter(
        4,
        "每数张数",
        Text("Copies of each rank in a player's own deck", "各自牌组中每个点数的张数"),
        low=1,
        high=20,
        needs=(OWN_DECKS,),
        ruling=Text("A deck too short for a hand is renewed whole.", "牌组不够一手时整组重置。"),
    )
    top_rank: int = parameter(
        10,
        "最大点数",
        Text("The highest rank in a player's own deck", "各自牌组中的最大点数"),
        low=2,
        high=MAX_RANK,
        unit="rank",
        needs=(OWN_DECKS,),
    )
    holder_sees: bool = parameter(
        False,
        "持牌者可见",
        Text("The holder sees the hand picked for them, and orders it in secret", "持牌者可看对手挑的牌，并暗中排序"),
        needs=(BLIND_TEN_NUMBER,),
    )
    assistants: bool = parameter(
        False,
        "简易四人玩法",
        Text(
            "A teammate picks and orders your hand, and shows it only to the enemy",
            "由己方辅助选牌排序，只向敌方出牌手展示",
        ),
        needs=(BLIND_TEN_NUMBER, when("holder_sees", False, why="the hand is shown only to the enemy")),
    )
    chips: int = parameter(
        16,
        "筹码",
        Text("Each player's chips at the start; in smuggling, the vault", "每人的初始筹码；走私机制下即筹码库"),
        low=1,
        high=MAX_CHIPS,
        unit="chips",
        default_if=(SMUGGLING, 150),
    )
    rounds: int = parameter(
        8,
        "轮数",
        Text("Rounds in a game", "每局轮数"),
        low=1,
        high=MAX_ROUNDS,
        default_if=(SMUGGLING, 15),
        ruling=Text(
            "Every mode has a round limit, and a game that is level after it is a draw.",
            "所有玩法都有轮数上限，届时持平即为平局。",
        ),
    )
    surrender_loss: int = parameter(
        50,
        "投降损失",
        Text("Percent of the stake that a surrender costs", "投降损失赌注的百分比"),
        high=100,
        unit="percent",
    )
    ante: int = parameter(
        2,
        "基础筹码",
        Text("What each player stakes on a trick", "每回合每人的基础赌注"),
        low=1,
        high=MAX_CHIPS,
        unit="chips",
        needs=(SIXTEEN,),
        ruling=Text("The stake is the shortest stack, if that is less.", "若有人筹码不足，以最少者的筹码为注。"),
    )
    max_doubles: int = parameter(
        1,
        "加倍次数",
        Text("How often one trick's stake may be doubled", "每回合最多加倍次数"),
        high=16,
        needs=(SIXTEEN,),
        decisions=("offer_double", "accept_double"),
    )
    refusal_surrenders: bool = parameter(
        False,
        "拒绝即投降",
        Text("Refusing a double is a surrender", "拒绝加倍视为投降"),
        needs=(SIXTEEN,),
        matters=(_DOUBLING,),
        ruling=Text(
            "This option is ours; in the rulebook refusing is free.", "此选项为我们所加；原规则中拒绝加倍没有代价。"
        ),
    )
    min_bet: int = parameter(
        0,
        "最低赌注",
        Text("The smallest bet, or all one has", "最低赌注，不足则全下"),
        high=MAX_CHIPS,
        unit="chips",
        needs=(SMUGGLING,),
        ruling=Text("A bet may be nothing, and bets return on a tie.", "可以不下注；平局时赌注退回原处。"),
    )
    max_bet: int = parameter(
        0,
        "最高赌注",
        Text("The largest bet; 0 for no limit", "最高赌注；0为不限"),
        high=MAX_CHIPS,
        unit="chips",
        needs=(SMUGGLING,),
        ruling=Text("The limit is ours; the rulebook has none.", "上限为我们所加；原规则不设上限。"),
    )
    alarm_threshold: int = parameter(
        20,
        "警报阈值",
        Text("A bet above this alerts the opponent", "赌注超过此数即通知对手"),
        high=MAX_CHIPS,
        unit="chips",
        needs=(SMUGGLING,),
    )

    @property
    def has_own_decks(self) -> bool:
        return self.mode == Mode.TEN_NUMBER or self.mode == Mode.BLIND_TEN_NUMBER

    @property
    def is_blind(self) -> bool:
        """Whether hands face away from their holders."""
        return self.mode != Mode.BASIC and self.mode != Mode.TEN_NUMBER and not self.holder_sees

    @property
    def is_smuggling(self) -> bool:
        return self.economy == Economy.SMUGGLING

    @property
    def highest_rank(self) -> int:
        return self.top_rank if self.has_own_decks else KING

    @property
    def cards_per_rank(self) -> int:
        """In one player's deck, or in the shared one."""
        return self.copies if self.has_own_decks else SUITS * self.decks
