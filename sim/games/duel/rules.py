"""The parameters of the second battlefield, which complete the duel's rules."""

from typing import Any

from evenhand.sim.core.parameters import Need, parameter, when
from evenhand.sim.core.text import Text

from .boards.codes import MAX_SIZE
from .codes import MAX_CHIPS, MAX_HAND, BoardKind, Darkness
from .needs import ORDERED, SMUGGLING, TWO_PLAYERS, on
from .rules_cards import how_many
from .rules_stakes import StakeRules, fee

_BOARD = Need("a board, such as `board=recruit`", lambda rules: rules["board"] != "none")
_RECRUIT_XIANGQI = when("board", "recruit_xiangqi")
_NO_SIEGE = Need("single moves, and not `rapid_siege`", lambda rules: not rules["rapid_siege"])
_MOST_MOVES = 100
_COMEBACK = (_BOARD, on("comeback"))
_DARKNESS = when("endless_darkness", "alternate", "solo")
_ADDS_UP = Text("Handicaps go by the lead in board wins, add up, and start with the next round.")


def _lead(default: int, rule: Need, chinese: str) -> Any:
    help = Text("The lead in board wins from which it applies")
    return parameter(default, chinese, help, low=1, high=100, matters=(rule,))


class DuelRules(StakeRules):
    board: int = parameter(
        BoardKind.NONE,
        "双战场",
        Text("The board game that the chips are tied to"),
        needs=(TWO_PLAYERS,),
        terms=("无", "招兵买马", "简单象棋版招兵买马", "十六筹码-象棋"),
        ruling=Text(
            "Passing is always legal, and a trick's loser moves first. Xiangqi has no check: the general is captured. "
            "In `sixteen_xiangqi` the general is paid last, losing it loses, and it, the advisors and the elephants "
            "are dropped only on their usual points."
        ),
    )
    board_size: int = parameter(
        19,
        "棋盘路数",
        Text("Points along each side of the `recruit` grid"),
        low=3,
        high=MAX_SIZE,
        matters=(when("board", "recruit"),),
        ruling=Text("The rulebook names no board; each side sets out in its own half of a Go board."),
    )
    board_turns: int = parameter(
        3,
        "每回合步数",
        Text("Board moves for each side after a trick"),
        high=_MOST_MOVES,
        matters=(_BOARD, _NO_SIEGE),
        default_if=(when("board", "sixteen_xiangqi"), 1),
    )
    chips_per_piece: int = parameter(
        10,
        "每子筹码",
        Text("Chips in the safe that keep one xiangqi piece awake"),
        low=1,
        high=MAX_CHIPS,
        unit="chips",
        matters=(_RECRUIT_XIANGQI,),
    )
    general_always_awake: bool = parameter(
        False,
        "将帅常醒",
        Text("The general is awake without any chips"),
        needs=(_RECRUIT_XIANGQI,),
        ruling=Text("The rulebook has no such rule: its general sleeps too."),
    )
    rapid_siege: bool = parameter(
        False,
        "快速围杀",
        Text("One board turn a trick, in which each mobile piece may move once"),
        needs=(_BOARD,),
    )
    siege_moves: int = parameter(
        10,
        "围杀步数",
        Text("The most moves in a side's turn"),
        low=1,
        high=MAX_SIZE**2,
        matters=(on("rapid_siege"),),
        ruling=Text("A budget of moves stands for the rulebook's clock."),
    )
    siege_simultaneous: bool = parameter(
        False,
        "同时围杀",
        Text("Both sides take their siege turn at once"),
        needs=(on("rapid_siege"),),
        ruling=Text("A coin stands for the quicker hand, move by move."),
    )
    teams: bool = parameter(
        False,
        "两队对抗",
        Text("Each side has a card player and a board player"),
        needs=(_BOARD,),
        ruling=Text("A separate board player does not see its side's cards."),
    )
    comeback: bool = parameter(
        False,
        "卷土重来",
        Text("Chips change pieces, never the reverse; a board defeat is only scored"),
        needs=(_BOARD,),
        ruling=Text("After a defeat the board is set up again from the chips."),
    )
    front_setback: bool = parameter(
        False,
        "前场失利",
        Text("Each board defeat costs chips from the safe"),
        needs=(*_COMEBACK, SMUGGLING),
    )
    setback_payment: int = fee(5, "front_setback", "失利赔付", Text("Chips paid to the winner's safe"))
    setback_return: int = fee(10, "front_setback", "失利退回", Text("Chips then sent back to the vault"))
    lost_intelligence: bool = parameter(
        False,
        "情报丢失",
        Text("Each round the board's leader learns how many of one rank the other holds"),
        needs=_COMEBACK,
        decisions=("ask_rank",),
        ruling=_ADDS_UP,
    )
    intelligence_lead: int = _lead(1, on("lost_intelligence"), "情报丢失领先数")
    restricted_action: bool = parameter(
        False,
        "行动受限",
        Text("Each round the leader has a free surrender, and may ban one of the other's"),
        needs=_COMEBACK,
        decisions=("ban_surrender",),
        ruling=_ADDS_UP,
    )
    restriction_lead: int = _lead(2, on("restricted_action"), "行动受限领先数")
    free_surrenders: int = parameter(
        1,
        "免费投降次数",
        Text("Free surrenders a round"),
        high=MAX_HAND,
        matters=(on("restricted_action"),),
    )
    surrender_bans: int = parameter(
        1, "禁止投降次数", Text("Bans a round"), high=MAX_HAND, matters=(on("restricted_action"),)
    )
    enemy_sovereignty: bool = parameter(
        False,
        "主权在敌",
        Text("Each round the leader makes any two cards reversals, publicly"),
        needs=_COMEBACK,
        decisions=("make_reversal",),
        ruling=_ADDS_UP,
    )
    sovereignty_lead: int = _lead(3, on("enemy_sovereignty"), "主权在敌领先数")
    sovereign_cards: int = how_many("enemy_sovereignty", "逆转张数", Text("Cards made reversals"), 2)
    last_card_lost: bool = parameter(
        False,
        "底牌尽失",
        Text("The trailer's bet is capped, unless it all comes from the safe"),
        needs=(*_COMEBACK, SMUGGLING),
        ruling=_ADDS_UP,
    )
    last_card_lead: int = _lead(4, on("last_card_lost"), "底牌尽失领先数")
    last_card_cap: int = parameter(
        20, "受限赌注", Text("The cap"), high=MAX_CHIPS, unit="chips", matters=(on("last_card_lost"),)
    )
    endless_darkness: int = parameter(
        Darkness.NONE,
        "无边黑暗",
        Text("Board players set the trailer's order: both in turn, or its own alone"),
        on="alternate",
        needs=(*_COMEBACK, on("teams"), ORDERED),
        ruling=_ADDS_UP,
        terms=("无", "双方棋手交替", "败方棋手独定"),
    )
    darkness_lead: int = _lead(5, _DARKNESS, "无边黑暗领先数")

    @property
    def has_teammates(self) -> bool:
        """Whether each side has a second person who handles cards: an assistant, or the board player."""
        return self.assistants or self.endless_darkness != Darkness.NONE
