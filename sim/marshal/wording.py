"""What the narrator says, in both languages."""

from ..text import Text
from .events import Ending, Kind

COLOURS = (Text("red", "红"), Text("black", "黑"))
FACTIONS = (Text("Red", "红方"), Text("Black", "黑方"))
SEAT = Text("Seat {seat} ({colour})", "{seat}号位（{colour}）")
JOKER = Text("Joker", "王")
A_CARD = Text("a card", "一张牌")
NO_CARDS = Text("nothing", "无")
STOP = Text(".", "。")

HAND = Text("hand", "手牌")
MIDDLE = Text("Table", "牌桌")
DISCARDS = Text("discards", "牌池")
WALL = Text("wall", "牌山")

THE_DEAL = Text("The deal", "配牌")
TURN = Text("Turn {number}: {who}", "第{number}回合：{who}")
THE_END = Text("The end", "终局")

DEALT = Text("{who} is dealt {cards}.", "{who} 起手：{cards}。")
DEALT_UNSEEN = Text("{who} is dealt a hand of {count}.", "{who} 起手{count}张牌。")
WALL_HOLDS = Text("Cards in the wall: {count}.", "牌山有{count}张牌。")
DRAWS = Text("{who} draws {card}.", "{who}摸到{card}。")
REPLACES = Text("{who} draws {card} from the wall's tail.", "{who}从兵备库补到{card}。")
DISCARDS_CARD = Text("{who} discards {card}", "{who}打出{card}")
KEEPING = Text("{line}, keeping {cards}.", "{line}，手牌：{cards}。")
PASSES = Text("{who} could claim {card}, and passes.", "{who}可以要{card}，但放弃了。")
CALLS = Text("{who} calls: {offer}.", "{who}叫牌：{offer}。")
TAKES = Text("{who} takes {card} from the hand of {other}.", "{who}从{other}手中抽走{card}。")
FORMED = Text("{who} is formed.", "{who}定阵。")
BROKEN = Text("{who} is no longer formed.", "{who}不再定阵。")
RESHUFFLED = Text("The discards are shuffled into a new wall of {count}.", "牌池的{count}张牌洗成新的牌山。")
WINNING_HAND = Text("The winning hand: {cards}.", "获胜的手牌：{cards}。")
HOUSE_RULE = Text("House rule: {label} {more:+}.", "自定规则：{label} {more:+}。")
HOUSE_RULE_FOR = Text("House rule, for {who}: {label} {more:+}.", "自定规则，{who}：{label} {more:+}。")

KINDS = {
    Kind.CHOW: Text("chow", "吃"),
    Kind.PUNG: Text("pung", "碰"),
    Kind.DIRECT_KONG: Text("direct kong", "直杠"),
    Kind.ADDED_KONG: Text("added kong", "补杠"),
    Kind.CONCEALED_KONG: Text("concealed kong", "暗杠"),
    Kind.FIRE_ATTACK: Text("fire attack", "火计"),
    Kind.LINK: Text("linked camps", "连营"),
}
MELDS = {
    Kind.CHOW: Text("{who} chows {card} from {other}: {cards}.", "{who}吃{other}的{card}：{cards}。"),
    Kind.PUNG: Text("{who} pungs {card} from {other}: {cards}.", "{who}碰{other}的{card}：{cards}。"),
    Kind.DIRECT_KONG: Text("{who} kongs {card} from {other}: {cards}.", "{who}直杠{other}的{card}：{cards}。"),
    Kind.ADDED_KONG: Text("{who} makes an added kong: {cards}.", "{who}补杠：{cards}。"),
    Kind.CONCEALED_KONG: Text("{who} declares a concealed kong: {cards}.", "{who}暗杠：{cards}。"),
    Kind.FIRE_ATTACK: Text("{who} makes a fire attack, exposing {cards}.", "{who}使用火计，亮出{cards}。"),
    Kind.LINK: Text("{who} links camps with {card}: {cards}.", "{who}用{card}连营：{cards}。"),
}
ENDINGS = {
    Ending.CAPTURE: Text("{who} captures the marshal. {colour} wins.", "{who}擒帅！{colour}获胜。"),
    Ending.WIPE_OUT: Text("{who} wipes out a rank. {colour} wins.", "{who}灭兵！{colour}获胜。"),
    Ending.HEAVENLY: Text("{who} has a heavenly hand. {colour} wins.", "{who}天和！{colour}获胜。"),
    Ending.WALL: Text("The wall is empty. The game is drawn.", "牌山摸尽，流局。"),
    Ending.HOUSE_RULE: Text("{who} wins by a house rule. {colour} wins.", "{who}依自定规则和牌，{colour}获胜。"),
}
