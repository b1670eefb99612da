"""The parameters of the duel's modes and of its two economies."""

from evenhand.sim.authoring.layout import Struct
from evenhand.sim.core.batch import MAX_SEATS
from evenhand.sim.core.parameters import Need, parameter, when
from evenhand.sim.core.text import Text

from .codes import KING, MAX_CHIPS, MAX_HAND, MAX_RANK, MAX_ROUNDS, SUITS, Economy, Mode
from .needs import BASIC, BLIND_TEN_NUMBER, OWN_DECKS, SHARED_DECK, SIXTEEN, SMUGGLING

_NOT_BASIC = Need("a mode other than `basic`", lambda rules: rules["mode"] != "basic")
_LIT = Need("`lit_cards` above 0", lambda rules: bool(rules["lit_cards"]))
_DOUBLING = Need("`max_doubles` above 0", lambda rules: bool(rules["max_doubles"]))


class CoreRules(Struct):
    mode: int = parameter(
        Mode.BASIC,
        "玩法",
        Text("How cards are dealt, seen and played"),
        ruling=Text("Initiative starts with seat 0 and passes on with every trick."),
        terms=("简易二人局", "简单十数顺序局", "简单盲牌局", "盲牌顺序局", "盲牌十数顺序局"),
    )
    economy: int = parameter(
        Economy.SIXTEEN,
        "筹码机制",
        Text("Sixteen chips with doubling, or smuggling with sealed bets"),
        terms=("十六筹码", "走私"),
    )
    seats: int = parameter(
        0,
        "座位数",
        Text("Seats for two named sides to fill in turn; 0 is one per player"),
        high=MAX_SEATS,
        ruling=Text(
            "With three to six players doubling is unanimous, a surrender leaves its loss in the pot, tied winners "
            "split the pot, and the bankrupt drop out."
        ),
    )
    hand_size: int = parameter(5, "手牌数", Text("Cards in a hand, and so tricks in a round"), low=1, high=MAX_HAND)
    decks: int = parameter(
        2,
        "副数",
        Text("Shared 52-card decks"),
        low=1,
        high=8,
        needs=(SHARED_DECK,),
        ruling=Text("The ace is 1 and the king 13; there are no jokers."),
    )
    lit_cards: int = parameter(
        1,
        "点亮张数",
        Text("Random cards of each hand that are public"),
        high=MAX_HAND,
        needs=(BASIC,),
        default_if=(_NOT_BASIC, 0),
    )
    pin_lit: bool = parameter(
        False,
        "固定点亮位置",
        Text("A randomly lit card must be played in the trick of its slot"),
        needs=(BASIC,),
        matters=(_LIT,),
    )
    copies: int = parameter(
        4,
        "每数张数",
        Text("Copies of each rank in a player's own deck"),
        low=1,
        high=20,
        needs=(OWN_DECKS,),
        ruling=Text("A deck too short for a hand is renewed whole."),
    )
    top_rank: int = parameter(
        10,
        "最大点数",
        Text("The highest rank in a player's own deck"),
        low=2,
        high=MAX_RANK,
        unit="rank",
        needs=(OWN_DECKS,),
    )
    holder_sees: bool = parameter(
        False,
        "持牌者可见",
        Text("The holder sees the hand picked for them, and orders it in secret"),
        needs=(BLIND_TEN_NUMBER,),
    )
    assistants: bool = parameter(
        False,
        "简易四人玩法",
        Text("A teammate picks and orders your hand, and shows it only to the enemy"),
        needs=(BLIND_TEN_NUMBER, when("holder_sees", False, why="the hand is shown only to the enemy")),
    )
    chips: int = parameter(
        16,
        "筹码",
        Text("Each player's chips at the start; in smuggling, the vault"),
        low=1,
        high=MAX_CHIPS,
        unit="chips",
        default_if=(SMUGGLING, 150),
    )
    rounds: int = parameter(
        8,
        "轮数",
        Text("Rounds in a game"),
        low=1,
        high=MAX_ROUNDS,
        default_if=(SMUGGLING, 15),
        ruling=Text("Every mode has a round limit, and a game that is level after it is a draw."),
    )
    surrender_loss: int = parameter(
        50,
        "投降损失",
        Text("Percent of the stake that a surrender costs"),
        high=100,
        unit="percent",
    )
    ante: int = parameter(
        2,
        "基础筹码",
        Text("What each player stakes on a trick"),
        low=1,
        high=MAX_CHIPS,
        unit="chips",
        needs=(SIXTEEN,),
        ruling=Text("The stake is the shortest stack, if that is less."),
    )
    max_doubles: int = parameter(
        1,
        "加倍次数",
        Text("How often one trick's stake may be doubled"),
        high=16,
        needs=(SIXTEEN,),
        decisions=("offer_double", "accept_double"),
    )
    refusal_surrenders: bool = parameter(
        False,
        "拒绝即投降",
        Text("Refusing a double is a surrender"),
        needs=(SIXTEEN,),
        matters=(_DOUBLING,),
        ruling=Text("This option is ours; in the rulebook refusing is free."),
    )
    min_bet: int = parameter(
        0,
        "最低赌注",
        Text("The smallest bet, or all one has"),
        high=MAX_CHIPS,
        unit="chips",
        needs=(SMUGGLING,),
        ruling=Text("A bet may be nothing, and bets return on a tie."),
    )
    max_bet: int = parameter(
        0,
        "最高赌注",
        Text("The largest bet; 0 for no limit"),
        high=MAX_CHIPS,
        unit="chips",
        needs=(SMUGGLING,),
        ruling=Text("The limit is ours; the rulebook has none."),
    )
    alarm_threshold: int = parameter(
        20,
        "警报阈值",
        Text("A bet above this alerts the opponent"),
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
