"""The builder with other settings. They all share its compiled code."""

from evenhand.sim.core.text import Text

from .builder import NEVER, MarshalBuilder


class Eager(MarshalBuilder):
    ABOUT = Text("A builder that claims whenever doing so does not set it back.")

    chow_gain = -50
    pung_gain = -50
    kong_gain = -100


class Concealed(MarshalBuilder):
    ABOUT = Text("A builder that lays nothing on the table, except to win.")

    chow_gain = NEVER
    pung_gain = NEVER
    kong_gain = NEVER
    fire_gain = NEVER


class Hunter(MarshalBuilder):
    ABOUT = Text("Gathers enemy-colour cards of one rank for a wipe-out.")

    hunt = 1200


class Defender(MarshalBuilder):
    ABOUT = Text("Holds back the aces that the enemy needs, and feeds its partner.")

    guard = 150
    feed = 50


class FireAttacker(MarshalBuilder):
    ABOUT = Text("A builder that makes a fire attack whenever that costs less than two cards.")

    fire_gain = -200
