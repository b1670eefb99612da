"""How often each action and rule fires. Those indexed by seat are also reported by player."""

from ..batch import counter, spread, total
from ..native.layout import Row, Struct
from ..text import Text
from .codes import MAX_ROUNDS, Ending

#: Leads at halfway are sorted into this many equal bins.
LEAD_BINS = 16


def lead_bin_width(chips: int) -> int:
    """The bins span the chips of two players."""
    return -(-2 * chips // LEAD_BINS)


class Counts(Struct):
    ending: Row[int] = total(by=Ending)
    margin: int = total()
    lead_changes: int = total()
    had_halfway_leader: int = total()
    comebacks: int = total()
    halfway_leads: Row[int] = spread(LEAD_BINS)
    halfway_leads_held: Row[int] = spread(LEAD_BINS)
    rounds_begun: Row[int] = spread(MAX_ROUNDS)
    safes: Row[Row[int]] = spread(MAX_ROUNDS, by_seat=True)
    vaults: Row[Row[int]] = spread(MAX_ROUNDS, by_seat=True)

    tie: int = counter(Text("tied tricks", "平局回合"), by_seat=False)
    surrender: Row[int] = counter(Text("surrenders", "投降"))
    offer: Row[int] = counter(Text("offers to double", "提议加倍"), "max_doubles")
    double: Row[int] = counter(Text("offers that doubled the stake", "加倍成功"), "max_doubles")
    refusal_surrender: Row[int] = counter(Text("refusals that were surrenders", "拒绝加倍而投降"), "refusal_surrenders")
    chips_bet: Row[int] = counter(Text("chips bet", "下注筹码"), "min_bet")
    alarm: Row[int] = counter(Text("alarms set off", "触发警报"), "alarm_threshold")
    lit: Row[int] = counter(Text("cards lit at random", "随机点亮"), "lit_cards")
    pinned: Row[int] = counter(Text("cards pinned", "固定点亮牌"), "pin_lit")
    hand_seen: Row[int] = counter(Text("picked hands seen by their holder", "查看被挑的手牌"), "holder_sees")
    assisted: Row[int] = counter(Text("hands picked by an assistant", "辅助选牌"), "assistants")
    forced_light: Row[int] = counter(Text("forced lightings", "强制点亮"), "forced_light")
    blind_card: Row[int] = counter(Text("blind cards", "盲牌"), "one_blind_card")
    redeal: int = counter(Text("redeals", "重新发牌"), "rigged_deal", by_seat=False)
    hidden_surrender: int = counter(
        Text("tricks hidden by a surrender", "投降后不亮牌"), "hidden_surrender", by_seat=False
    )
    fixed_order: Row[int] = counter(Text("orders set", "设定顺序"), "fixed_order")
    gift: Row[int] = counter(Text("gifts that showed a new card", "恩赐亮出新牌"), "opponents_gift")
    adjustment: Row[int] = counter(Text("last adjustments", "最后的调整"), "last_adjustment")
    bright_flip: int = counter(Text("bright flips", "光明的翻转"), "bright_flip", by_seat=False)
    mercy: Row[int] = counter(Text("mercies that told something new", "仁慈透露新信息"), "late_mercy")
    placed_in_turn: Row[int] = counter(Text("cards placed in turn", "轮流放牌"), "alternate_placing")
    trade: Row[int] = counter(Text("cards traded", "交易"), "free_trade")
    deck_peek: Row[int] = counter(Text("peeks at the deck", "查看牌组"), "deck_peek")
    imposed_order: Row[int] = counter(Text("orders imposed", "为对手定序"), "imposed_order")
    fate_swap: int = counter(Text("fate swaps", "戏命互赌"), "fate_swap", by_seat=False)
    fortune_swap: Row[int] = counter(Text("fortune swaps", "换钱换运"), "fortune_swap")
    monster: Row[int] = counter(Text("monster penalties", "怪物牌受罚"), "monster_rank")
    monster_win: Row[int] = counter(Text("penalties for a winning monster", "怪物牌获胜受罚"), "monster_rank")
    flip: Row[int] = counter(Text("see-through flips", "识破"), "see_through")
    flip_hit: Row[int] = counter(Text("flips that found a monster", "识破成功"), "see_through")
    look_back: Row[int] = counter(Text("looks back", "回头"), "look_back")
    clear: Row[int] = counter(Text("clearings of monsters", "再回头"), "look_back")
    reversal: int = counter(Text("tricks reversed", "逆转"), "reversal_rank", by_seat=False)
    one_beats_ten: int = counter(Text("meetings of 1 and 10", "以一敌十"), "one_beats_ten", by_seat=False)
    self_destruct: Row[int] = counter(Text("self-destructs", "自爆"), "self_destruct")
    hurry: Row[int] = counter(Text("hurries", "催促"), "hurry")
    hidden_pot: int = counter(Text("pots settled in secret", "暗中结算"), "no_access", by_seat=False)
    board_win: Row[int] = counter(Text("board wins", "棋局获胜"), "comeback")
    setback: Row[int] = counter(Text("setbacks", "前场失利"), "front_setback")
    intelligence: Row[int] = counter(Text("questions about the other's hand", "询问情报"), "lost_intelligence")
    free_surrender: Row[int] = counter(Text("free surrenders", "无代价投降"), "restricted_action")
    surrender_ban: Row[int] = counter(Text("bans on surrender", "禁止投降"), "restricted_action")
    made_reversal: Row[int] = counter(Text("cards made reversals", "指定逆转牌"), "enemy_sovereignty")
    capped_bet: Row[int] = counter(Text("bets made under the cap", "受限下注"), "last_card_lost")
    darkness: Row[int] = counter(Text("rounds in darkness", "陷入黑暗"), "endless_darkness")
