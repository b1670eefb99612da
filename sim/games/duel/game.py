"""The duel's registration: what the rest of Evenhand knows of it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from evenhand.sim.authoring.plugin import overridden
from evenhand.sim.backends.engine_game import Binding, EngineGame
from evenhand.sim.backends.house_sheet import house_sentences
from evenhand.sim.core.batch import MAX_SEATS, Referee
from evenhand.sim.core.card_groups import CardGroup
from evenhand.sim.core.chances import Declinable
from evenhand.sim.core.errors import InputError
from evenhand.sim.core.game import Match, Obstacle, Player
from evenhand.sim.core.parameters import Rules, Value
from evenhand.sim.core.sheet import Sentence
from evenhand.sim.core.story import Story
from evenhand.sim.core.tally import Curve, Metric, Tally
from evenhand.sim.core.text import Language, Text

from . import charts, engine, penalties, sheet
from .boards import registry
from .boards.interfaces import Board, BoardPlayer
from .codes import KING, MAX_RANK, SUITS
from .declinable import declinable
from .house import DuelRule
from .needs import OWN_DECK_MODES, mean_chips
from .obstacles import obstacles
from .presets import PRESETS
from .situation import SITUATION
from .strategy import DuelStrategy
from .table import Table
from .wording import DECISION_TERMS, ENDINGS


class Duel(EngineGame):
    name = "duel"
    title = Text("The hidden-card duel")
    version = 1
    length_unit = Text("trick")
    seat_range = range(2, MAX_SEATS + 1)
    presets = PRESETS
    interface = DuelStrategy
    house_interface = DuelRule
    table = Table
    situation = SITUATION
    entries = (engine.set_up, engine.play_deals)
    interfaces = (Referee, DuelStrategy, DuelRule, Board, BoardPlayer)
    endings = ENDINGS
    tells_tricks = True

    def check(self, rules: Rules) -> tuple[str, ...]:
        _check_table(rules)
        _check_cards(rules)
        if 0 < rules.number("max_bet") < rules.number("min_bet"):
            raise InputError(Text("`min_bet={min_bet}` is above `max_bet={max_bet}`. Lower it.", **rules))
        return (*_notes(rules), *registry.check(rules))

    def _is_in_force(self, rules: Rules, key: str) -> bool:
        return registry.has_board(rules) if key == "board" else super()._is_in_force(rules, key)

    def lay(self, table: Any, rules: Rules) -> None:
        table.mean_chips = mean_chips(rules)

    def bindings(self, table: Any, rules: Rules, players: Sequence[Player]) -> Iterator[Binding]:
        yield from super().bindings(table, rules, players)
        if table.rules.has_teammates:
            for seat, player in enumerate(players):
                yield Binding.player(table.players[table.teammate_of(seat)], player, seat)
        if registry.has_board(rules):
            for seat, player in enumerate(players):
                yield Binding.player(table.board_players[seat], dict(self.in_full(player, rules).parts)["board"], seat)
            # A board fails along with a player that it asked, and the first seated of those who failed is blamed.
            yield Binding(table.board, registry.BOARDS[str(rules["board"])], Text("The board"))
        hooks = {choice.name for rule in self.house.values() if _has_memory(rule) for choice in overridden(rule)}
        table.house_rules_drift = bool(hooks & {"compare", "settle"})

    def own_metrics(self, rules: Rules, players: int) -> Iterator[Metric]:
        yield Metric("margin", Text("the final margin in chips"), "margin", kind="mean")
        yield Metric("lead_changes", Text("lead changes per game"), "lead_changes", kind="mean")
        label = Text("how often the halfway trailer wins")
        yield Metric("comeback_rate", label, "comebacks", "had_halfway_leader", topic="comebacks")
        labels = {
            "alarm": Text("how often a player surrenders after an alarm"),
            "quiet": Text("how often a player surrenders when no alarm rings"),
        }
        for heard, label in labels.items():
            columns = f"surrendered_after.{heard}", f"asked_after.{heard}"
            yield Metric(f"surrender_after.{heard}", label, *columns, is_shown=rules["economy"] == "smuggling")
        yield from registry.metrics(rules, players)

    def own_declinable(self, seats: int) -> list[Declinable]:
        return declinable(seats)

    def obstacles(self, rules: Rules) -> Mapping[str, Obstacle]:
        hooks = {hook.name for rule in self.house.values() for hook in overridden(rule)}
        return obstacles(rules, has_house_winner="winner" in hooks)

    def round_length(self, rules: Rules) -> int:
        return rules.number("hand_size")

    def cards(self, rules: Rules) -> list[CardGroup]:
        ranks, highest = range(1, MAX_RANK + 1), _highest_rank(rules)
        return [CardGroup(str(rank), Text.verbatim(str(rank)), (rank,), is_in_deck=rank <= highest) for rank in ranks]

    def curves(self, match: Match, tally: Tally) -> list[Curve]:
        return charts.curves(match, tally)

    def simplest(self, rules: Rules, key: str) -> Value:
        return rules[key] if self.house else penalties.simplest(rules, self.parameters[key])

    def at_the_table(self, rules: Rules, key: str) -> Text | None:
        return penalties.in_chips(rules, key)

    @property
    def decision_terms(self) -> Mapping[str, str]:
        return {**DECISION_TERMS, **super().decision_terms}

    def rule_sentences(self, rules: Rules) -> list[Sentence]:
        return [*sheet.rule_sentences(rules, self.parameters), *house_sentences(self.house.values(), rules)]

    def tell(self, match: Match, index: int, *, seat: int | None = None, lang: Language = "en") -> Story:
        from .narrator import DuelNarrator

        return DuelNarrator.story_of(match, index, seat, lang)


def _has_memory(rule: type[Any]) -> bool:
    return any(not field.spec.kept for field in rule.FIELDS.values())


def _highest_rank(rules: Rules) -> int:
    return rules.number("top_rank") if rules["mode"] in OWN_DECK_MODES else KING


def _check_table(rules: Rules) -> None:
    if rules.seats > 2 and rules["economy"] != "sixteen":
        raise InputError(
            Text("`economy=smuggling` is for two players, not {seats}. Use `economy=sixteen`.", seats=rules.seats)
        )
    if rules.seats > 2 and rules["mode"] not in ("basic", "ten_number"):
        raise InputError(
            Text(
                "`mode={mode}` is for two players. For {seats}, use `basic` or `ten_number`.",
                mode=rules["mode"],
                seats=rules.seats,
            )
        )


def _check_cards(rules: Rules) -> None:
    hand, highest = rules.number("hand_size"), _highest_rank(rules)
    if rules["mode"] in OWN_DECK_MODES:
        if (cards := highest * rules.number("copies")) < hand:
            raise InputError(
                Text(
                    "`hand_size={hand}` is more than a deck of {cards}. Raise `copies` or `top_rank`.",
                    hand=hand,
                    cards=cards,
                )
            )
    elif (cards := KING * SUITS * rules.number("decks")) < hand * rules.seats:
        raise InputError(
            Text(
                "{seats} hands of `hand_size={hand}` need more than {cards} cards. Raise `decks`.",
                seats=rules.seats,
                hand=hand,
                cards=cards,
            )
        )
    for key in rules.keys_in_play("lit_cards"):
        if (lit := rules.number(key)) > hand:
            raise InputError(
                Text("`{key}={lit}` is more than `hand_size={hand}`. Lower it.", key=key, lit=lit, hand=hand)
            )
    for key in ("monster_rank", "reversal_rank"):
        if rules.number(key) > highest:
            raise InputError(
                Text(
                    "`{key}={rank}` is not in the deck. Use a rank from 1 to {highest}, or 0 for none.",
                    key=key,
                    rank=rules[key],
                    highest=highest,
                )
            )
    if rules["one_beats_ten"] and rules.number("beaten_by_one") > highest:
        raise InputError(
            Text(
                "`one_beats_ten=true` needs a {rank} in the deck, whose highest rank is {highest}. "
                "Set `beaten_by_one={highest}`.",
                rank=rules["beaten_by_one"],
                highest=highest,
            )
        )


def _notes(rules: Rules) -> Iterator[str]:
    if rules["one_blind_card"] and rules["mode"] == "ten_number":
        yield Text(
            "In `ten_number` a holder has picked the blind card and remembers it; only the opponent learns anything."
        )
    if rules["mode"] == "blind" and rules["fixed_order"]:
        yield Text("`blind` with `fixed_order=true` is `blind_ordered`: players order cards that they cannot see.")
    if 0 < rules.number("max_bet") <= rules.number("alarm_threshold"):
        yield Text("The alarm never rings: `max_bet={max_bet}` is not above `alarm_threshold`.", **rules)
