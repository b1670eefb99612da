"""`marshal` as the rest of Evenhand knows it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import ClassVar

from evenhand.sim.authoring.plugin import overridden
from evenhand.sim.backends.engine_game import EngineGame
from evenhand.sim.backends.house_sheet import house_sentences
from evenhand.sim.core.batch import Referee
from evenhand.sim.core.card_groups import CardGroup, card_groups
from evenhand.sim.core.chances import Declinable
from evenhand.sim.core.errors import InputError
from evenhand.sim.core.game import Match, Obstacle
from evenhand.sim.core.kinds import PlayingCard
from evenhand.sim.core.parameters import Rules, Value, split_seat
from evenhand.sim.core.sheet import Sentence
from evenhand.sim.core.story import Story
from evenhand.sim.core.tally import POINTS, Curve, Metric, Tally
from evenhand.sim.core.text import Language, Text

from . import sheet
from .cards import JOKER, RANKS, SUITS
from .engine import play_deals, set_up
from .house_rule import MarshalRule
from .interfaces import MarshalStrategy
from .narrator import MarshalNarrator
from .obstacles import obstacles, too_few_decks
from .rules import MOST_SEATS, PRESETS
from .situation import SITUATION
from .table import Table
from .wording import DECISION_TERMS


def deck_size(rules: Rules) -> int:
    return rules.number("decks") * (SUITS * RANKS + (rules["jokers"] != "none") * rules.number("jokers_per_deck"))


def wall_size(rules: Rules) -> int:
    """Before the dealer's first draw."""
    return deck_size(rules) - sum(rules.by_seat("hand_size"))


def _has_claims(rules: Rules) -> bool:
    return bool(rules["chow"] or rules["pung"] or rules["kong"])


def _has_declarations(rules: Rules) -> bool:
    return bool(rules["kong"] or rules["fire_attack"])


def _has_links(rules: Rules) -> bool:
    return bool(rules["kong"] and rules["linked_camps"])


class Marshal(EngineGame):
    name = "marshal"
    title = Text("Battle of the marshals")
    version = 1
    length_unit = Text("turn")
    seat_range = range(2, MOST_SEATS + 1)
    presets = PRESETS
    interface = MarshalStrategy
    house_interface = MarshalRule
    table = Table
    situation = SITUATION
    entries = (set_up, play_deals)
    interfaces = (Referee, MarshalStrategy, MarshalRule)
    endings: ClassVar[Mapping[str, Text]] = {
        "capture": Text("capturing the marshal"),
        "wipe_out": Text("a wipe-out"),
        "heavenly": Text("a heavenly hand"),
        "wall": Text("an empty wall"),
        "house_rule": Text("a house rule's win"),
    }

    def credit(self, own: int, seats: int, is_draw: bool) -> int:
        return POINTS // 2 if is_draw else POINTS * bool(own & seats)

    def round_length(self, rules: Rules) -> int:
        return rules.seats

    def fair_score(self, players: int) -> float:
        return 0.5

    def check(self, rules: Rules) -> tuple[str, ...]:
        if wall_size(rules) < 1 and rules.seat_keys:
            problem = Text(
                "{cards} cards cannot give hands of {hands} and the dealer a first draw. Deal fewer, or use more "
                "`decks`.",
                cards=deck_size(rules),
                hands=" + ".join(map(str, rules.by_seat("hand_size"))),
            )
            raise InputError(problem)
        if wall_size(rules) < 1:
            raise InputError(
                Text(
                    "{cards} cards cannot give {seats} seats `hand_size={hand}` and the dealer a first draw. "
                    "Use a `hand_size` of at most {most}, or more `decks`.",
                    cards=deck_size(rules),
                    seats=rules.seats,
                    hand=rules["hand_size"],
                    most=(deck_size(rules) - 1) // rules.seats,
                )
            )
        notes = [why] if (why := too_few_decks(rules)) else []
        if not (self.house or rules["capture"] or rules["wipe_out"] or rules["heavenly"]):
            notes.append(Text("Every way to win is switched off, so every game is drawn."))
        return tuple(notes)

    def obstacles(self, rules: Rules) -> Mapping[str, Obstacle]:
        # A house rule that judges wins may declare any.
        hooks = {hook.name for rule in self.house.values() for hook in overridden(rule)}
        return {} if "wins" in hooks else obstacles(rules)

    def simplest(self, rules: Rules, key: str) -> Value:
        return rules[key] if self.parameters[key].applies(rules) else self.parameters[key].default

    def at_the_table(self, rules: Rules, key: str) -> Text | None:
        if split_seat(key)[0] not in ("decks", "hand_size"):
            return None
        seats, left = rules.seats, wall_size(rules) - 1
        return Text("{seats} players leave {left} in the wall after the dealer's first draw", seats=seats, left=left)

    def metrics(self, rules: Rules, players: int) -> Mapping[str, Metric]:
        found = dict(super().metrics(rules, players))
        if not self.house:
            del found["ending.house_rule"]
        for name in ("per_game.reshuffle", "per_turn.reshuffle"):
            found[name] = replace(found[name], is_shown=rules.number("reshuffles") > 0)
        return found

    def own_metrics(self, rules: Rules, players: int) -> Iterable[Metric]:
        yield Metric("faction_win_rate.red", Text("red's win rate"), "seat_wins.0")
        yield Metric("faction_win_rate.black", Text("black's win rate"), "seat_wins.1")
        label = Text("the share of games won by the dealer's own hand")
        yield Metric("dealer_win_rate", label, "winning_hands.seat_0")
        for seat in range(rules.seats):
            label = Text("the share of games won by seat {seat}'s own hand", seat=seat)
            yield Metric(f"seat_hand_rate.{seat}", label, f"winning_hands.seat_{seat}")
        label = Text("wipe-outs as a share of wins")
        yield Metric("wipe_out_share", label, "ending.wipe_out", "decided")
        label = Text("the turns that a formed hand waits")
        yield Metric("formed_wait", label, "formed_turns", "formed", kind="mean")

    def own_declinable(self, seats: int) -> list[Declinable]:
        return [
            Declinable("claim", Text("calls for a discard"), _has_claims, "could_claim", "called"),
            Declinable("declare", Text("own kongs and fire attacks"), _has_declarations, "could_declare", "declared"),
            Declinable("link", Text("linked camps"), _has_links, "could_link", "link"),
        ]

    def cards(self, rules: Rules) -> list[CardGroup]:
        has_jokers = deck_size(rules) > rules.number("decks") * SUITS * RANKS
        return [one._replace(is_in_deck=has_jokers or one.members != (JOKER,)) for one in card_groups(PlayingCard)]

    def curves(self, match: Match, tally: Tally) -> list[Curve]:
        waits = [int(count) for count in tally.histograms["waits"]]
        if not waits:
            return []
        curve = Curve(
            "formed_wait",
            Text("How long formed hands wait"),
            Text("own turns after forming"),
            Text("share of formed hands"),
            Text("A wait ends when anyone wins, the wall runs out or the hand is broken. A long tail is dead time."),
            tuple(range(len(waits))),
            tuple(waits),
            (sum(waits),) * len(waits),
            kind="share",
        )
        return [curve]

    @property
    def decision_terms(self) -> Mapping[str, str]:
        return {**DECISION_TERMS, **super().decision_terms}

    def rule_sentences(self, rules: Rules) -> list[Sentence]:
        return [
            *sheet.rule_sentences(rules, self.parameters, wall_size(rules)),
            *house_sentences(self.house.values(), rules),
        ]

    def tell(self, match: Match, index: int, *, seat: int | None = None, lang: Language = "en") -> Story:
        return MarshalNarrator.story_of(match, index, seat, lang)
