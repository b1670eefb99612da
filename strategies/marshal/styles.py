"""The builder with other settings. They all share its compiled code."""

from ...sim.text import Text
from .builder import NEVER, MarshalBuilder


class Eager(MarshalBuilder):
    ABOUT = Text("A builder that claims whenever doing so does not set it back.", "只要不吃亏就吃碰杠的组阵者。")

    chow_gain = -50
    pung_gain = -50
    kong_gain = -100


class Concealed(MarshalBuilder):
    ABOUT = Text("A builder that lays nothing on the table, except to win.", "除非能获胜，否则从不亮牌的组阵者。")

    chow_gain = NEVER
    pung_gain = NEVER
    kong_gain = NEVER
    fire_gain = NEVER


class Hunter(MarshalBuilder):
    ABOUT = Text("Gathers enemy-colour cards of one rank for a wipe-out.", "收集敌方同点数的牌，专攻灭兵。")

    hunt = 1200


class Defender(MarshalBuilder):
    ABOUT = Text("Holds back the aces that the enemy needs, and feeds its partner.", "扣住敌方需要的 A，并给队友喂牌。")

    guard = 150
    feed = 50


class FireAttacker(MarshalBuilder):
    ABOUT = Text(
        "A builder that makes a fire attack whenever that costs less than two cards.",
        "只要代价不到两张牌就使用火计的组阵者。",
    )

    fire_gain = -200
