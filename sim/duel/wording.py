"""The sentences of a duel's replay. Slots and tricks are counted from 1, as at the table."""

from ..text import Text

SEAT = Text("Seat {seat}", "{seat}号位")
TEAMMATE = Text("Seat {seat}'s teammate", "{seat}号位的队友")
TITLE = Text("Game {index} of seed {seed}, {watcher}. {line_up}.", "种子{seed}的第{index}局，{watcher}。{line_up}。")
SPECTATOR = Text("as a spectator sees it", "旁观者视角")
FROM_SEAT = Text("as seat {seat} sees it", "{seat}号位视角")
SITS = Text("{who}: {name}", "{who}：{name}")
AND = Text("; ", "；")
ROUND = Text("Round {round}", "第{round}轮")
TRICK = Text("Round {round}, trick {trick}", "第{round}轮第{trick}回合")
END = Text("End", "终局")
HAND, CHIPS = Text("hand", "手牌"), Text("chips", "筹码")
VAULT, SAFE, POT = Text("vault", "筹码库"), Text("safe", "保险箱"), Text("pot", "赌池")

RENEWED = Text("{who}'s deck is renewed.", "{who}的牌组重置。")
RESHUFFLED = Text("The deck is reshuffled.", "重新洗牌。")
HURRIED = Text(
    "{who} hurries: {fee} go from safe to vault, and the game now ends after round {rounds}.",
    "{who}催促：{fee}个筹码从保险箱放回筹码库，游戏改为第{rounds}轮后结束。",
)
PEEKED = Text("{who} pays {fee} to see their remaining deck.", "{who}支付{fee}个筹码查看自己的牌组。")
PICKED = Text("Each picks a hand from their own deck.", "各自从自己的牌组选牌。")
PICKED_FOR = Text("Each picks the other's hand.", "各自为对手选牌。")
ASSISTED = Text("Assistants pick the hands.", "由辅助选牌。")
DEALT = Text("The hands are dealt.", "发牌。")
REDEALT = Text("The hands are dealt, after {count} redeal(s) to even them out.", "为使牌力相当，重发{count}次后发牌。")
LIT = Text("{who}'s card {slot} is lit: {rank}.", "{who}的第{slot}张牌被点亮：{rank}。")
PINNED = Text(
    "{who}'s card {slot} is lit and pinned to its trick: {rank}.", "{who}的第{slot}张牌被点亮并固定位置：{rank}。"
)
BLINDED = Text("{who}'s card {slot} is a blind card.", "{who}的第{slot}张牌是盲牌。")
HOLDS = Text("{who} holds {cards}.", "{who}的手牌：{cards}。")
HOLDS_AMONG = Text(
    "{who} holds {cards} (the hidden ones include {among}).", "{who}的手牌：{cards}（未见的牌中有{among}）。"
)
FORCED_LIT = Text("{who} lights card {slot}: {rank}.", "{who}点亮第{slot}张牌：{rank}。")
GIFT = Text("{who} shows {other} their card {slot}: {rank}.", "{who}让{other}看到自己的第{slot}张牌：{rank}。")
TRADED = Text("{who} receives {rank} in trade, and fixes it as card {slot}.", "{who}换得{rank}，固定为第{slot}张。")
ORDERED = Text("{who} sets the order: {cards}.", "{who}设定顺序：{cards}。")
ORDERED_FOR = Text("{other} sets {who}'s order: {cards}.", "{other}为{who}设定顺序：{cards}。")
ORDERED_IN_TURN = Text(
    "The board players set {who}'s order in turn: {cards}.", "双方棋手交替为{who}设定顺序：{cards}。"
)
ADJUSTED = Text("{who} swaps cards {slot} and {second}.", "{who}互换第{slot}张与第{second}张牌。")
BRIGHT_FLIP = Text("Bright flip: the cards in slot {slot} change hands.", "光明的翻转：双方互换第{slot}张牌。")
FATE_SWAP = Text(
    "Fate swap: seat 0's card {slot} and seat 1's card {second} change hands.",
    "戏命互赌：0号位的第{slot}张牌与1号位的第{second}张牌互换。",
)
FORTUNE_SWAP = Text(
    "{who} swaps fortunes: all chips and both hands change sides.", "{who}换钱换运：双方互换全部筹码与手牌。"
)
MERCY_CARD = Text(
    "In mercy, {who} shows {other} their card {slot}: {rank}.",
    "迟来的仁慈：{who}让{other}看到自己的第{slot}张牌：{rank}。",
)
MERCY_TOTAL = Text(
    "In mercy, {who} tells {other} their total: {total}.", "迟来的仁慈：{who}告知{other}其牌力为{total}。"
)
LOOKED_BACK = Text(
    "{who} pays {fee} to look back: {count} monster(s).", "{who}支付{fee}个筹码回头：有{count}张怪物牌。"
)
CLEARED = Text("{who} pays {fee} to clear their monsters.", "{who}支付{fee}个筹码再回头，清空怪物牌。")
INTELLIGENCE = Text("{who} asks how many {rank}s {other} holds: {count}.", "{who}询问{other}有几张{rank}：{count}张。")
MADE_REVERSAL = Text("{who} makes {other}'s card {slot} a reversal.", "{who}使{other}的第{slot}张牌带上逆转属性。")

PLAYS = Text("{who} plays {rank}", "{who}出{rank}")
COMMITTED = Text("{plays}.", "{plays}。")
STAKED = Text("{plays}. The stake is {stake}.", "{plays}。赌注为{stake}。")
BET = Text("{who} bets {vault} from the vault.", "{who}从筹码库下注{vault}。")
BET_BOTH = Text(
    "{who} bets {vault} from the vault and {safe} from the safe.", "{who}从筹码库下注{vault}，从保险箱下注{safe}。"
)
FRAMED = Text("{other} sets {who}'s bet to {vault}.", "{other}把{who}的赌注设为{vault}。")
BET_SHOWN = Text("{who}'s bet was {bet}.", "{who}的赌注是{bet}。")
ALARM = Text("The alarm rings for {who}: a bet is above {limit}.", "警报通知{who}：有赌注超过{limit}。")
FLIP_HIT = Text(
    "{who} sees through: {rank} is a monster, and takes {paid}.", "{who}识破：{rank}是怪物牌，获得{paid}个筹码。"
)
FLIP_MISSED = Text(
    "{who} sees through: {rank} is no monster, and pays {paid}.", "{who}识破：{rank}不是怪物牌，支付{paid}个筹码。"
)
OFFERED = Text("{who} offers to double.", "{who}提议加倍。")
ACCEPTED = Text("{who} accepts.", "{who}同意。")
REFUSED = Text("{who} refuses.", "{who}拒绝。")
DOUBLED = Text("The stake is now {stake}.", "赌注变为{stake}。")
SELF_DESTRUCTED = Text(
    "{who} self-destructs: the trick is void, and its cards go unseen.", "{who}自爆：本回合作废，双方的牌不展示。"
)
BANNED = Text("{who} bans {other} from surrendering.", "{who}禁止{other}投降。")
SURRENDERED = Text("{who} surrenders.", "{who}投降。")
SURRENDERED_FREE = Text("{who} surrenders, at no cost.", "{who}无代价投降。")
STAY_HIDDEN = Text("The surrender keeps the cards hidden.", "因投降而不亮牌。")
SHOWN = Text("Shown: {plays}.", "开牌：{plays}。")
VOID = Text("A cleared monster: there is no stake and no comparison.", "怪物牌已被清空：本回合不下注、不比拼。")
REVERSED = Text("A reversal: the lower card wins.", "逆转：点数小者获胜。")
ONE_BEAT_TEN = Text("1 beats {rank}.", "1战胜{rank}。")
MONSTER_WON = Text("{who}'s card is a monster: it collects nothing, and pays.", "{who}的牌是怪物牌：获胜却要赔付。")
MONSTER_LOST = Text("{who}'s card is a monster, and pays its own penalty.", "{who}的牌是怪物牌，按怪物牌的罚金赔付。")
WINS_TRICK = Text("{who} wins the comparison.", "{who}赢得比拼。")
TIE = Text("A tie.", "平局。")
TIE_AMONG = Text("A tie for the best card: {who}.", "并列获胜：{who}。")
HOUSE_RULE = Text("The house rule {name} acts.", "自定规则{name}生效。")
HOUSE_COUNTED = Text("The house rule {name}: {label} +{count}.", "自定规则{name}：{label} +{count}。")
STACK = Text("{who} {chips}", "{who} {chips}")
PURSE = Text("{who} vault {vault}, safe {safe}", "{who} 筹码库{vault}、保险箱{safe}")
STANDING = Text("Chips: {stacks}.", "筹码：{stacks}。")
DROPPED_OUT = Text("{who} is bankrupt, and drops out.", "{who}筹码耗尽，出局。")
SETBACK = Text(
    "{who} pays {paid} for the setback, and sends {sent} back to the vault.",
    "前场失利：{who}支付{paid}个筹码，并把{sent}个放回筹码库。",
)
BOARD_LOST = Text("{who} is defeated on the board.", "{who}在棋局上失败。")
WINS_GAME = Text(
    "{who} wins after {tricks} tricks; the game ended by {how}.", "{who}在{tricks}回合后获胜；终局原因：{how}。"
)
DRAWN_GAME = Text("A draw after {tricks} tricks; the game ended by {how}.", "{tricks}回合后平局；终局原因：{how}。")

#: Each completes "ended by ...".
ENDINGS = {
    "round_limit": Text("the round limit", "轮数用尽"),
    "bankrupt": Text("bankruptcy", "筹码耗尽"),
    "vault_empty": Text("an empty vault", "筹码库清空"),
    "safe_goal": Text("a full safe", "保险箱达标"),
    "board": Text("defeat on the board", "棋局失败"),
    "house_rule": Text("a house rule", "自定规则"),
}
