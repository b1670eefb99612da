"""What a replay says of the boards."""

from ..text import Text
from .codes import Change, Kind

SET_UP = Text("The board", "布阵")
OPENING = Text("The pieces are set up.", "棋子摆好。")
OPENING_AGAIN = Text("The board is set up again.", "棋盘重新布阵。")
SET_OUT = Text("{who} sets out {chips} in {stacks}.", "{who}布下{chips}，共{stacks}。")
CONVERTED = {
    Change.ACTIVATED: Text("{who} activates {chips}: {points}.", "{who}激活{chips}：{points}。"),
    Change.BUBBLED: Text("{who} turns {chips} into bubbles: {points}.", "{who}把{chips}变成泡沫子：{points}。"),
    Change.ENEMY_ACTIVE: Text("{who} gives up {chips} to {other}: {points}.", "{who}把{chips}交给{other}：{points}。"),
    Change.ENEMY_BUBBLE: Text(
        "{who} gives up {chips} to {other}, as bubbles: {points}.", "{who}把{chips}作为泡沫子交给{other}：{points}。"
    ),
    Change.REMOVED: Text("{who} takes {chips} off the board: {points}.", "{who}把{chips}移出棋盘：{points}。"),
}
SPLIT = Text("{target} (from {source})", "{target}（分自{source}）")
MORE = Text("{points} and {count} more", "{points}等，另有{count}处")
ARRIVED = Text("{who} gets {chips} from the house, on {point}.", "{who}从自定规则得到{chips}，放在{point}。")
ARRIVED_TOKENS = Text("{who} gets {chips} from the house, as tokens.", "{who}从自定规则得到{chips}，不对应棋子。")
MERGED = Text("The board is full, so the stack on {source} joins {target}.", "棋盘已满，{source}的棋子并入{target}。")
WOKE = Text("{who} wakes the {kind} on {point}.", "{who}激活{point}的{kind}。")
SLEPT = Text("{who} puts the {kind} on {point} to sleep.", "{who}让{point}的{kind}休眠。")
PAID = Text("{who} pays with {what}.", "{who}支付{what}。")
PAID_HOUSE = Text("{who} pays the house with {what}.", "{who}向自定规则支付{what}。")
ON_POINT = Text("the {kind} on {point}", "{point}的{kind}")
A_PRISONER = Text("a captured {kind}", "俘虏的{kind}")
A_WAITING = Text("a waiting {kind}", "待放置的{kind}")
A_TOKEN = Text("a token", "一个无子筹码")
DROPPED = Text("{who} drops the {kind} on {point}.", "{who}把{kind}放在{point}。")
PASSED = Text("{who} passes on the board.", "{who}不走棋。")
PIECE_MOVED = Text("{who} moves the {kind} {source}-{target}.", "{who}走{kind}：{source}-{target}。")
PIECE_TOOK = Text(
    "{who} moves the {kind} {source}-{target} and captures the {victim}.",
    "{who}走{kind}：{source}-{target}，吃{victim}。",
)
STACK_MOVED = Text("{who} moves {moving} {source}-{target}", "{who}移动{moving}：{source}-{target}")
STACK_FIRED = Text(
    "{who} fires {moving} of {whole} {source}-{target}", "{who}从{whole}中发射{moving}：{source}-{target}"
)
STOPS = Text(".", "。")
TAKES_ALL = Text(", takes {taken} and is {value}.", "，吃{taken}，总值为{value}。")
TAKES_PART = Text(
    ", takes {taken} and is {value} on {stop}, beside {left}.", "，吃{taken}，总值为{value}，停在{stop}，对方剩{left}。"
)

CHIPS = (Text("1 chip", "1个筹码"), Text("{count} chips", "{count}个筹码"))
STACKS = (Text("1 stack", "1叠"), Text("{count} stacks", "{count}叠"))

#: By seat. Red and black have different characters in Chinese.
NAMES = {
    Kind.CHIP: (Text("token", "筹码"),) * 2,
    Kind.GENERAL: (Text("general", "帅"), Text("general", "将")),
    Kind.ADVISOR: (Text("advisor", "仕"), Text("advisor", "士")),
    Kind.ELEPHANT: (Text("elephant", "相"), Text("elephant", "象")),
    Kind.HORSE: (Text("horse", "马"),) * 2,
    Kind.CHARIOT: (Text("chariot", "车"),) * 2,
    Kind.CANNON: (Text("cannon", "炮"),) * 2,
    Kind.SOLDIER: (Text("soldier", "兵"), Text("soldier", "卒")),
}
#: By `Kind`, for drawing in English.
LETTERS = "*GAEHRCS"
LETTERS_LEGEND = Text("G general, A advisor, E elephant, H horse, R chariot, C cannon, S soldier.", "")
TEXT_KEY = Text(
    "( ) is seat 0 and [ ] seat 1; a dot marks a dormant piece.", "( )为0号位，[ ]为1号位；带点的是休眠子。"
)
STACKS_LEGEND = Text("A number is a stack's chips; o marks a bubble.", "数字为该叠的筹码数；o为泡沫子。")
TALL_STACK = Text("{point} holds {count}.", "{point}为{count}。")
PRISONERS = Text("{who}'s prisoners: {pieces}.", "{who}的俘虏：{pieces}。")
WAITING = Text("{who} has yet to drop {pieces}.", "{who}待放置：{pieces}。")
