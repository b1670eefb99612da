"""The optional rules on special cards, and those of the smuggling economy."""

from typing import Any

from evenhand.sim.core.parameters import Need, parameter, when
from evenhand.sim.core.text import Text

from .codes import MAX_CHIPS, MAX_HAND, MAX_RANK, MAX_ROUNDS, EndRule
from .needs import MONSTERS, SMUGGLING, TWO_PLAYERS, is_ordered, on
from .rules_cards import CardRules

_CARD_IS_KNOWN_FIRST = Need(
    "an ordered mode or `fixed_order=true` under smuggling, where the flip comes before any card is chosen",
    lambda rules: rules["economy"] != "smuggling" or is_ordered(rules),
    (("fixed_order", True),),
)
_HAS_GOAL = when("end_rule", "sudden_death", "slow_death", "framing")


def fee(default: int, rule: str, chinese: str, help: Text) -> Any:
    return parameter(default, chinese, help, high=MAX_CHIPS, unit="chips", matters=(on(rule),))


class StakeRules(CardRules):
    monster_rank: int = parameter(
        0,
        "黑暗中的怪物",
        Text("The rank that is a monster; 0 for none (the rulebook uses 7)"),
        high=MAX_RANK,
        unit="rank",
        on=7,
        ruling=Text("A monster that ties, or whose opponent surrenders, settles as usual."),
    )
    monster_win_penalty: int = parameter(
        100,
        "怪物获胜罚金",
        Text("Percent of its stake that a winning monster pays"),
        high=1000,
        unit="percent",
        matters=(MONSTERS,),
    )
    monster_loss_penalty: int = parameter(
        50,
        "怪物失败罚金",
        Text("Percent of its stake that a lost or surrendered monster pays"),
        high=1000,
        unit="percent",
        matters=(MONSTERS,),
    )
    see_through: bool = parameter(
        False,
        "识破",
        Text("Flip your own card: a monster takes a fee, any other pays it"),
        needs=(MONSTERS, TWO_PLAYERS, _CARD_IS_KNOWN_FIRST),
        decisions=("flip",),
        ruling=Text("The opponent, even one who had passed, may then flip too, scored the same way."),
    )
    see_through_fee: int = fee(2, "see_through", "识破筹码", Text("What a flip takes or pays"))
    look_back: bool = parameter(
        False,
        "回头",
        Text("Pay to learn how many monsters you hold, then to clear them"),
        needs=(MONSTERS, TWO_PLAYERS),
        decisions=("look_back", "clear_monsters"),
        ruling=Text("Each fee must leave the payer a chip."),
    )
    look_back_fee: int = fee(1, "look_back", "回头费用", Text("What looking back costs"))
    clear_fee: int = fee(1, "look_back", "再回头费用", Text("The base cost of clearing"))
    clear_fee_each: int = fee(1, "look_back", "再回头每张费用", Text("The cost per monster cleared"))
    reversal_rank: int = parameter(
        0,
        "逆转的王牌",
        Text("When this rank is played the lower card wins; 0 for none (the rulebook uses 8)"),
        high=MAX_RANK,
        unit="rank",
        on=8,
    )
    one_beats_ten: bool = parameter(
        False,
        "以一敌十",
        Text("1 beats 10"),
        ruling=Text("Ranks are compared, then this rule applies, then a reversal (once), then a monster pays."),
    )
    beaten_by_one: int = parameter(
        10,
        "一所敌点数",
        Text("The rank that 1 beats"),
        low=2,
        high=MAX_RANK,
        unit="rank",
        matters=(on("one_beats_ten"),),
    )
    self_destruct: bool = parameter(
        False,
        "自爆",
        Text("Void a trick by sending your whole bet to your vault"),
        needs=(SMUGGLING,),
        decisions=("self_destruct",),
    )
    self_destruct_min: int = fee(5, "self_destruct", "自爆最低赌注", Text("The bet that it takes"))
    self_destruct_limit: int = parameter(
        0,
        "自爆次数上限",
        Text("Times a round for each player; 0 for no limit"),
        high=MAX_HAND,
        matters=(on("self_destruct"),),
        ruling=Text("The limit is ours; the rulebook has none."),
    )
    end_rule: int = parameter(
        EndRule.STANDARD,
        "终局规则",
        Text("How a smuggling game ends"),
        needs=(SMUGGLING,),
        ruling=Text(
            "The round limit stays under every ending, and equal piles draw. Framing tests the safes first, and at "
            "the round limit its larger safe wins."
        ),
        terms=("标准", "即死局", "缓死局", "诬陷局"),
    )
    safe_goal: int = parameter(
        200,
        "保险箱目标",
        Text("The safe that ends the game"),
        low=1,
        high=2 * MAX_CHIPS,
        unit="chips",
        needs=(SMUGGLING,),
        matters=(_HAS_GOAL,),
    )
    hurry: bool = parameter(
        False,
        "催促",
        Text("Move chips from safe to vault to cut the last round"),
        needs=(SMUGGLING,),
        decisions=("hurry",),
        ruling=Text("It never cuts the coming round."),
    )
    hurry_fee: int = fee(10, "hurry", "催促费用", Text("Chips moved for each hurry"))
    hurry_rounds: int = parameter(
        1,
        "催促轮数",
        Text("Rounds that a hurry cuts"),
        low=1,
        high=MAX_ROUNDS,
        matters=(on("hurry"),),
    )
    hurry_limit: int = parameter(
        0,
        "催促次数上限",
        Text("Times a round for each player; 0 for no limit"),
        high=MAX_ROUNDS,
        matters=(on("hurry"),),
        ruling=Text("The limit is ours; the rulebook has none."),
    )
    no_access: bool = parameter(
        False,
        "权限不足",
        Text("The opponent's vault and safe, and the settled pot, are hidden"),
        needs=(SMUGGLING,),
    )

    @property
    def is_framing(self) -> bool:
        return self.end_rule == EndRule.FRAMING

    def is_monster(self, rank: int) -> bool:
        return (self.monster_rank > 0) & (rank == self.monster_rank)

    def is_reversal(self, rank: int) -> bool:
        return (self.reversal_rank > 0) & (rank == self.reversal_rank)
