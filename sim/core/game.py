"""What a game is to the rest of Evenhand. `sweeps` and `reports` know games only through this."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self

from evenhand.sim.authoring.plugin import SPARE_DECISIONS, Plugin, decisions_of, interface_of, is_ours
from evenhand.sim.authoring.strategy import Strategy

from . import shell
from .card_groups import CardGroup
from .errors import InputError
from .memo import memoized
from .parameters import Parameter, Rules, Value, parameters_of, read_all, resolve
from .story import Story
from .tally import BLOCKS, Curve, Metric, Tally
from .text import Language, Text
from .tree import Tree, unsolvable
from .values import format_value

if TYPE_CHECKING:
    from .choices import Choice

MAX_SEED = 2**63 - 1
#: The values of `seating`.
ROTATE, FIXED = SEATINGS = ("rotate", "fixed")


@memoized
def _named_decisions(interface: type[Plugin]) -> tuple[str, ...]:
    return tuple(name for name in decisions_of(interface) if name not in SPARE_DECISIONS)


class Mind(Protocol):
    """What a learned player plays by, where another has only knobs."""

    @property
    def identity(self) -> object:
        """Equal, as JSON, for two minds that play alike."""

    @property
    def words(self) -> tuple[str, ...]:
        """Its part of a player's spec, as `key=value`."""

    def check(self, game: "Game", rules: Rules) -> tuple[str, ...]:
        """Refuses rules that it cannot play; returns any notes."""

    def policy_for(self, game: "Game", rules: Rules) -> Any:
        """The policy that it plays these rules by."""

    def equip(self, seated: Any, annex: Any, match: "Match") -> Sequence[Any]:
        """Fills in the slot of the `Binding` that it is `seated` in, and returns any further bindings."""


class Probe(Protocol):
    """A closer look at a match's games, which plays each of them again in other ways, and adds metrics."""

    @property
    def topics(self) -> tuple[str, ...]:
        """What it looks into. Two probes with the same topics find the same."""

    def replays(self, match: "Match") -> int:
        """About how many further games it plays for each deal."""

    def metrics(self, match: "Match") -> Mapping[str, Metric]:
        """Those that it adds to the game's own."""

    def equip(self, annex: Any, bindings: Sequence[Any]) -> Any:
        """The `Binding` of the referee that it needs at a table where these others sit."""

    def playable(self, match: "Match", packed: Any) -> "Playable":
        """The packed match, with tallies that have the probe's columns too."""


@dataclass(frozen=True)
class Player:
    """A strategy with its knobs set."""

    #: The strategy's name, or `path/to/file.py:name`.
    name: str
    strategy: type[Strategy]
    #: The knobs that were set; the others keep their defaults.
    knobs: tuple[tuple[str, Value], ...] = ()
    #: Decisions left to the game's passive default, whatever the strategy would say.
    without: tuple[str, ...] = ()
    #: Teammates with another job, such as the duel's `board` player.
    parts: tuple[tuple[str, "Player"], ...] = ()
    #: Set for a learned player.
    mind: Mind | None = None

    @property
    def parameters(self) -> dict[str, Parameter]:
        """Every knob, with those of a part as `part.knob`."""
        of_parts = {f"{role}.{key}": knob for role, part in self.parts for key, knob in part.parameters.items()}
        return parameters_of(self.strategy) | {key: replace(knob, key=key) for key, knob in of_parts.items()}

    @property
    def settings(self) -> dict[str, Value]:
        """The value of every knob in `parameters`."""
        return {key: knob.default for key, knob in self.parameters.items()} | self._given()

    @property
    def decisions(self) -> tuple[str, ...]:
        """Those of its game, without any that house rules add."""
        return _named_decisions(interface_of(self.strategy))

    @property
    def spec(self) -> str:
        """The text that names this player on the command line."""
        settings = [*(self.mind.words if self.mind else ()), *(f"{role}={part.name}" for role, part in self.parts)]
        settings += [f"{key}={format_value(value)}" for key, value in self._given().items()]
        settings += [f"without={'+'.join(self.without)}"] if self.without else []
        return ":".join([self.name, ",".join(settings)]) if settings else self.name

    def with_knobs(self, knobs: Mapping[str, object]) -> "Player":
        values = self._given() | read_all(self.parameters, knobs, Text("a knob of `{name}`", name=self.name))
        parts = tuple(
            (role, part.with_knobs({k.removeprefix(f"{role}."): v for k, v in values.items() if f"{role}." in k}))
            for role, part in self.parts
        )
        return replace(self, knobs=tuple(sorted(item for item in values.items() if "." not in item[0])), parts=parts)

    def barred_from(self, *decisions: str) -> "Player":
        return replace(self, without=tuple(sorted({*self.without, *decisions})))

    def _given(self) -> dict[str, Value]:
        return dict(self.knobs) | {f"{role}.{key}": value for role, part in self.parts for key, value in part.knobs}


@dataclass(frozen=True)
class Match:
    """Rules, a line-up and a seed: together they fix every game. Make one with `Game.match`."""

    game: "Game"
    rules: Rules
    players: tuple[Player, ...]
    seed: int
    #: Whether player i keeps seat i. Otherwise each deal is played once from every seat.
    is_fixed: bool = False
    probe: Probe | None = None
    #: Without them, its tallies have only the games' outcomes, which is quicker.
    has_details: bool = True

    @property
    def seatings(self) -> tuple[tuple[int, ...], ...]:
        """Who sits in each seat, for each game of a deal. Game i is deal i // n under seating i % n."""
        count, seats = len(self.players), self.rules.seats
        first = range(seats) if count == seats else self.game.sides(seats)
        return tuple(tuple((player + shift) % count for player in first) for shift in range(self.games_per_deal))

    @property
    def games_per_deal(self) -> int:
        return 1 if self.is_fixed else len(self.players)

    @property
    def work_per_deal(self) -> int:
        """The games of a deal, with a probe's replays."""
        return self.games_per_deal + (self.probe.replays(self) if self.probe else 0)

    @property
    def metrics(self) -> Mapping[str, Metric]:
        metrics = self.game.marked_metrics(self.rules, len(self.players))
        return {**metrics, **self.probe.metrics(self)} if self.probe else metrics

    def deals_for(self, games: int) -> int:
        return -(-games // self.games_per_deal)

    def command(self, verb: str) -> str:
        """The shell command that does `verb` to this match."""
        words = ["evenhand", verb, self.game.spec]
        flags = [("--house-rule", path) for path in self.game.house_files]
        flags += [("--set", f"{key}={format_value(value)}") for key, value in self.game.changed(self.rules).items()]
        flags += [("--player", player.spec) for player in self.players]
        flags += [("--seating", FIXED)] if self.is_fixed else []
        return shell.join([*words, *(word for flag in flags for word in flag), "--seed", str(self.seed)])


class Playable(Protocol):
    """A match ready to play. Unless it is interpreted, it pickles and needs no file of the user's."""

    @property
    def is_interpreted(self) -> bool:
        """Whether it runs as plain Python, which only the calling thread may do."""

    @property
    def program(self) -> Any:
        """The bulky part, shared by the matches prepared together and equal where it is the same."""

    def play(self, first_deal: int, deals: int, *, blocks: int = BLOCKS) -> Tally:
        """The tally of these deals. With fewer `blocks`, only the blocks of the first so many deals are filled."""


@dataclass(frozen=True)
class Obstacle:
    """Why something cannot happen under a set of rules."""

    why: Text
    #: The rules that stand in its way.
    keys: tuple[str, ...] = ()


@dataclass(frozen=True)
class Preset:
    about: Text
    rules: Mapping[str, Value]


@dataclass(frozen=True)
class Role:
    """A teammate that a player may bring, named by a knob: `counter:board=greedy`."""

    interface: type[Strategy]
    strategies: Mapping[str, type[Strategy]]
    default: str
    #: Whether the teammate has anything to do under these rules.
    is_needed: Callable[[Rules], bool]

    def default_for(self, player: Player) -> str:
        """A namesake if there is one, so that `random` is random throughout."""
        return player.name if player.name in self.strategies else self.default


@dataclass(frozen=True, eq=False)
class Game(ABC):
    name: ClassVar[str]
    title: ClassVar[Text]
    #: Goes up whenever game i of seed s stops being the same game, through the engine or a built-in strategy.
    version: ClassVar[int]
    #: What `length` counts, singular, in lower case.
    length_unit: ClassVar[Text]
    seat_range: ClassVar[range]
    presets: ClassVar[Mapping[str, Preset]]
    #: Whether a recorder hears which card wins each trick.
    tells_tricks: ClassVar[bool] = False
    #: The class that strategies extend.
    interface: ClassVar[type[Strategy]]

    strategies: Mapping[str, type[Strategy]]
    #: A varied handful of player specs, for questions that name no players. The best all-rounder of them is first.
    usual_players: tuple[str, ...]
    roles: Mapping[str, Role] = field(default_factory=dict)
    #: The strategy that plays by a learned policy, if the game has one.
    learner: type[Strategy] | None = field(default=None, kw_only=True)
    #: The name of its strongest strategy, if that is not the first of the usual players.
    strongest: str | None = field(default=None, kw_only=True)
    #: What a Chinese report calls its built-in strategies.
    chinese_names: Mapping[str, str] = field(default_factory=dict, kw_only=True)
    #: Whether it was asked to run as plain Python.
    is_interpreted: bool = field(default=False, kw_only=True)

    @property
    def skilled_player(self) -> Player:
        """Its strongest strategy, with the usual knobs."""
        name = self.strongest or self.usual_players[0]
        return Player(name, self.strategies[name])

    def interpreted(self) -> Self:
        """The same game in plain Python: far slower, but `print`, `breakpoint()` and tracebacks work in it."""
        return self if self.is_interpreted else self._interpreted

    def compiled(self) -> Self:
        """The game that an interpreted one was made from."""
        return vars(self).get("_compiled", self)  # type: ignore[no-any-return]

    @cached_property
    def _interpreted(self) -> Self:
        twin = replace(self, is_interpreted=True)
        vars(twin)["_compiled"] = self
        return twin

    @property
    @abstractmethod
    def parameters(self) -> Mapping[str, Parameter]:
        """Every rule parameter. Each game has `seats`, which lets two sides fill a larger table."""

    @abstractmethod
    def metrics(self, rules: Rules, players: int) -> Mapping[str, Metric]:
        """The names depend on the numbers of players and seats, and on no other rule."""

    @abstractmethod
    def prepare(self, matches: Sequence[Match], games: int) -> list[Playable]:
        """Compiles what the matches need, given about how many `games` will be played in all.

        Games that would take long enough buy a specialised build, in a few seconds. Later calls reuse it for any match
        whose strategies and switches it covers, so prepare a study's extremes together first.
        """

    @abstractmethod
    def tell(self, match: Match, index: int, *, seat: int | None = None, lang: Language = "en") -> Story:
        """Game `index` as seen from `seat`, or by a spectator who sees every card."""

    @property
    def spec(self) -> str:
        """What names it on the command line."""
        return self.name

    @property
    def is_users(self) -> bool:
        """Whether it is a user's own, written in one file."""
        return False

    @property
    def is_paid(self) -> bool:
        """Whether its seats play for payoffs of any size, and not only to win."""
        return False

    @property
    def seat_roles(self) -> tuple[Text, ...]:
        """A name for each seat, where the seats have unequal roles."""
        return ()

    @property
    def users_code(self) -> tuple[Any, ...]:
        """As much of its engine as a user wrote."""
        return () if is_ours(type(self)) else self.engine_code

    def sides(self, seats: int) -> tuple[int, ...]:
        """Which of two players, 0 or 1, fills each seat of a larger table."""
        return tuple(seat % 2 for seat in range(seats))

    @property
    def house_files(self) -> tuple[str, ...]:
        """The user's house rules in force, as `path/to/file.py:name`."""
        return ()

    @property
    def house_choices(self) -> Mapping[str, "Choice"]:
        """The decisions that those house rules declare, in their order."""
        return {}

    @property
    def decision_names(self) -> tuple[str, ...]:
        """Every decision that a strategy may be asked, by its number: the game's own, and then the house rules'."""
        return (*_named_decisions(self.interface), *self.house_choices)

    @property
    def decision_terms(self) -> Mapping[str, str]:
        """The Chinese name of each decision that has one."""
        return {name: choice.chinese for name, choice in self.house_choices.items() if choice.chinese}

    @property
    def choice_labels(self) -> Mapping[str, Text]:
        """What reports call each decision that has an answer, in the order of `decision_names`."""
        declared, terms = decisions_of(self.interface), self.decision_terms
        names = [name for name in self.decision_names if name in self.house_choices or declared[name].answer]
        return {name: Text.verbatim(name.replace("_", " "), terms.get(name)) for name in names}

    def is_yes_or_no(self, decision: str) -> bool:
        if decision in self.house_choices:
            return self.house_choices[decision].kind is bool
        return decisions_of(self.interface)[decision].answer is bool

    @property
    def engine_code(self) -> tuple[Any, ...]:
        """The classes and functions that decide how its games go, apart from players and house rules."""
        return (type(self),)

    def check(self, rules: Rules) -> tuple[str, ...]:
        """Refuses rules whose numbers contradict each other; returns any further notes."""
        return ()

    def obstacles(self, rules: Rules) -> Mapping[str, Obstacle]:
        """The metrics that are zero under these rules whoever plays, by name."""
        return {}

    def marked_metrics(self, rules: Rules, players: int) -> Mapping[str, Metric]:
        """`metrics`, with those that have an obstacle marked as impossible."""
        metrics = dict(self.metrics(rules, players))
        for name in metrics.keys() & self.obstacles(rules).keys():
            metrics[name] = replace(metrics[name], is_impossible=True)
        return metrics

    def counters_of(self, key: str) -> tuple[str, ...]:
        """The counters that say how often a rule fired: each is a `per_game.` metric."""
        return ()

    def tree(self, rules: Rules) -> Tree:
        """Every position of the game, if it is a small one for two. Any other is refused."""
        problem = Text("`{game}` is too large to solve. Only a small game of your own can be.", game=self.name)
        raise unsolvable(problem, self.spec)

    def cards(self, rules: Rules) -> Sequence[CardGroup]:
        """Those that its seats may hold, if it has any. Their keys are the same under all rules."""
        return ()

    def curves(self, match: Match, tally: Tally) -> list[Curve]:
        return []

    def simplest(self, rules: Rules, key: str) -> Value:
        """The simplest value of `key` that makes exactly the same games."""
        return rules[key]

    def at_the_table(self, rules: Rules, key: str) -> Text | None:
        """What a value comes to in play, where that is not obvious: "2 chips of a 2-chip stake"."""
        return None

    def rule_sentences(self, rules: Rules) -> Sequence[tuple[Text, tuple[str, ...], Text]]:
        """The rules as a playtester reads them, in the order of play: a heading, the keys stated, and a sentence."""
        return ()

    def round_length(self, rules: Rules) -> int:
        """How many units of `length` make a round. Where that is 1, reports speak of those units instead."""
        return 1

    def fair_score(self, players: int) -> float:
        """The `score` of each of so many equal players."""
        return 1 / players

    def in_full(self, player: Player, rules: Rules) -> Player:
        """`player`, with the default teammate for each role that the rules need and that it has not filled."""
        parts = dict(player.parts)
        for key, role in self.roles.items():
            if key not in parts and role.is_needed(rules):
                parts[key] = Player(name := role.default_for(player), role.strategies[name])
        return replace(player, parts=tuple(parts.items()))

    def read_rules(self, given: Mapping[str, object]) -> dict[str, Value]:
        """Checks keys and values one by one, so that layers of rules can be merged before `rules` checks the whole."""
        return read_all(self.parameters, given, Text("a rule of `{game}`", game=self.name))

    def rules(self, given: Mapping[str, object], players: int = 2) -> Rules:
        values = self.read_rules(given)
        seats = int(values.get("seats") or players)
        first, last = self.seat_range[0], self.seat_range[-1]
        if players not in self.seat_range or seats not in self.seat_range:
            count = seats if players in self.seat_range else players
            raise InputError(
                Text(
                    "`{game}` takes {first} to {last} players, not {count}. Name one for each seat.",
                    game=self.name,
                    first=first,
                    last=last,
                    count=count,
                )
            )
        return self.rules_at(values, seats, players)

    def rules_at(self, values: Mapping[str, Value], seats: int, players: int) -> Rules:
        """The whole rules for a table of so many seats, from values that have each been checked."""
        if players not in (2, seats):
            raise InputError(
                Text(
                    "`seats={seats}` cannot hold {players} players. Name {seats}, or two sides.",
                    seats=seats,
                    players=players,
                )
            )
        rules = resolve(self.parameters, values, seats)
        return replace(rules, notes=rules.notes + self.check(rules))

    def changed(self, rules: Rules) -> dict[str, Value]:
        """The rules that differ from their defaults: all that is needed to write them down."""
        return {key: value for key, value in rules.items() if value != self.parameters[key].default_under(rules)}

    def match(
        self, rules: Mapping[str, object], players: Sequence[Player], seed: int = 1, *, is_fixed: bool = False
    ) -> Match:
        if not 0 <= seed <= MAX_SEED:
            raise InputError(
                Text("`seed`: {seed} is out of range. Use a whole number from 0 to {most:,}.", seed=seed, most=MAX_SEED)
            )
        checked = self.rules(rules, len(players))
        notes = [note for player in players if player.mind for note in player.mind.check(self, checked)]
        checked = replace(checked, notes=(*checked.notes, *dict.fromkeys(notes)))
        return Match(self, checked, tuple(players), seed, is_fixed)
