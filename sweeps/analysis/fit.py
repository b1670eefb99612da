"""Searching strategies and their knobs for the best reply to given opponents.

Rules break at the extremes, which a sampler reaches late. So a search first pushes each knob to its ends and
combines what helps, and Optuna then refines the knobs that changed any game. The leaders meet again on new deals,
and the winner gives up every change that it does not need. Batches are fixed, so a seed always gives one answer.
"""

import random
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from ...sim.game import Game, Match, Player
from ...sim.parameters import Rules, Value
from ...sim.tally import Metric
from ...strategies.players import read_player
from ..running.runner import Request, Runner
from ..stats import Measure, measure
from .knobs import KnobSampler, Move, changes, extremes, ladders
from .measures import mean_of
from .plans import Plan, carry_out, together

#: Searches play deals from here on, far from any that a result is measured on.
SEARCH_DEALS = 1 << 40
_BATCH = 8
_FINALISTS = 5
#: The final plays this many times a trial's games.
_FINAL_GAMES = 3
#: How many strategies with different knobs have their extremes tried.
_FAMILIES = 3
#: The share of the trials that may go to extremes, and the most passes over them.
_EXTREMES_SHARE, _PASSES = 0.7, 3
#: A look at whether a move changes any game costs this much less than a trial.
_PROBES_PER_TRIAL, _LEAST_PROBE = 8, 32
#: The most extremes to combine at once, and the most knobs for Optuna to refine.
_MOST_COMBINED, _MOST_REFINED = 5, 8
#: A change is given up if that costs less score than this, or than the noise.
_NEGLIGIBLE = 0.003


@dataclass(frozen=True, eq=False)
class Search:
    game: Game
    rules: Mapping[str, Value]
    #: The players to start from. Their knobs are searched; their strategies, teammates and bars stay.
    starts: Sequence[Player]
    #: None marks the searched player's place. Its mean score over the line-ups is maximised.
    lineups: Sequence[Sequence[Player | None]]
    seed: int = 1
    #: How many players to try besides the starts.
    trials: int = 60
    #: Games per trial, over all the line-ups.
    games: int = 2000
    first_deal: int = SEARCH_DEALS
    #: The knobs that may move; all of them when empty.
    knobs: Collection[str] = ()

    def __post_init__(self) -> None:
        # A teammate that the rules need has knobs too, whether or not a start names one.
        if self.game.roles:
            rules = self.game.rules(self.rules, len(self.lineups[0]))
            starts = tuple(dict.fromkeys(self.game.in_full(start, rules) for start in self.starts))
            object.__setattr__(self, "starts", starts)

    def may_move(self, key: str) -> bool:
        return not self.knobs or key in self.knobs

    @property
    def most_games(self) -> int:
        """About the most that it will play."""
        knobs = min(max(len(start.parameters) for start in self.starts), _BATCH)
        probes = _PASSES * 2 * max(len(start.parameters) for start in self.starts) // _PROBES_PER_TRIAL
        return self.games * (len(self.starts) + self.trials + probes + _FINAL_GAMES * (_FINALISTS + 2 + knobs))

    @cached_property
    def _checked(self) -> list[Match]:
        """Checking rules costs more than a small trial's games, so it is done once."""
        return [self.game.match(self.rules, [p or self.starts[0] for p in row], self.seed) for row in self.lineups]

    @cached_property
    def scores(self) -> list[Metric]:
        """The searched player's score in each line-up."""
        pairs = zip(self._checked, self.lineups, strict=True)
        return [match.metrics[f"score.{list(row).index(None)}"] for match, row in pairs]

    def matches(self, player: Player) -> list[Match]:
        pairs = zip(self._checked, self.lineups, strict=True)
        return [replace(match, players=tuple(other or player for other in row)) for match, row in pairs]


@dataclass(frozen=True, eq=False)
class Reply:
    player: Player
    #: On the deals that chose it, so a little lucky. Measure it again before reporting it.
    score: Measure


def contenders(game: Game, players: Iterable[Player] = (), rules: Rules | None = None) -> tuple[Player, ...]:
    """`players`, every strategy of the game and every teammate that `rules` need, as the starts of an open search."""
    named, built_in = list(players), [read_player(game, name) for name in game.strategies]
    teamed = [
        replace(player, parts=tuple((dict(player.parts) | {key: Player(name, strategy)}).items()))
        for key, role in game.roles.items()
        if rules and role.is_needed(rules)
        for name, strategy in role.strategies.items()
        for player in named or built_in[:1]
    ]
    return tuple(dict.fromkeys([*named, *built_in, *teamed]))


def best_replies(runner: Runner, searches: Sequence[Search]) -> list[Reply]:
    """The searches advance together, and each finds what it would find alone."""
    if searches:
        matches = [match for search in searches for start in search.starts for match in search.matches(start)]
        runner.expect(matches, sum(search.most_games for search in searches))
    return carry_out(runner, together([best_reply(search) for search in searches]))


@dataclass(eq=False)
class _Trials:
    """Players scored on one set of deals, each once."""

    search: Search
    games: int
    first_deal: int
    scores: dict[Player, Measure] = field(default_factory=dict)
    #: Equal for two players who played exactly the same games.
    fingerprints: dict[Player, tuple[int, ...]] = field(default_factory=dict)

    def score(self, players: Iterable[Player]) -> Plan[None]:
        new = {player: self.search.matches(player) for player in players if player not in self.scores}
        games = -(-self.games // len(self.search.lineups))
        tallies = iter((yield [Request(m, m.deals_for(games), self.first_deal) for ms in new.values() for m in ms]))
        for player, matches in new.items():
            own = [next(tallies) for _ in matches]
            self.scores[player] = mean_of([measure(*pair) for pair in zip(self.search.scores, own, strict=True)])
            self.fingerprints[player] = tuple(tally.total("fingerprint") for tally in own)

    def ranked(self, players: Iterable[Player]) -> list[Player]:
        """The best first, and of those who played the same games only the earliest."""
        distinct: dict[tuple[int, ...], Player] = {}
        for player in players:
            distinct.setdefault(self.fingerprints[player], player)
        return sorted(distinct.values(), key=lambda player: -self.scores[player].value)


@dataclass(eq=False)
class _Climb:
    """The search from one start."""

    trials: _Trials
    start: Player
    tried: list[Player]
    #: The knobs that have changed a game, and the most that one of their extremes moved the score.
    sway: dict[str, float] = field(default_factory=dict)
    pushed: set[Player] = field(default_factory=set)

    @cached_property
    def usual(self) -> dict[str, Value]:
        return self.start.settings

    @property
    def best(self) -> Player:
        return max(self.tried, key=lambda player: self.trials.scores[player].value)

    def moved(self, player: Player, knobs: Mapping[str, Value]) -> Player:
        """Written as changes from the start, so that equal settings make equal players."""
        settings = player.settings | dict(knobs)
        return self.start.with_knobs({key: value for key, value in settings.items() if value != self.usual[key]})

    def attempt(self, players: Sequence[Player]) -> Plan[None]:
        yield from self.trials.score(players)
        self.tried += [player for player in dict.fromkeys(players) if player not in self.tried]

    def push_to_extremes(self, allowance: int) -> Plan[None]:
        base, search, scores = self.best, self.trials.search, self.trials.scores
        if allowance <= 0 or base in self.pushed:
            return
        self.pushed.add(base)
        moves = {move: self.moved(base, dict([move])) for move in extremes(base) if search.may_move(move[0])}
        order = yield from self._telling(base, {move: one for move, one in moves.items() if one not in scores})
        random.Random(search.seed + len(self.tried)).shuffle(order)
        yield from self.attempt([moves[move] for move in order[:allowance]])
        gains = {move: scores[moves[move]].value - scores[base].value for move in order[:allowance]}
        for move in order:
            self.sway[move[0]] = max(self.sway.get(move[0], 0.0), abs(gains.get(move, 0.0)))
        helpful = sorted((move for move in gains if gains[move] > 0), key=lambda move: -gains[move])
        counts = range(2, min(len(helpful), _MOST_COMBINED) + 1)
        yield from self.attempt([self.moved(base, dict(reversed(helpful[:count]))) for count in counts])

    def _telling(self, base: Player, moves: Mapping[Move, Player]) -> Plan[list[Move]]:
        """The moves that change any of a few games. Most knobs belong to rules that are off, and deserve no trial."""
        search = self.trials.search
        games = max(search.games // _PROBES_PER_TRIAL, min(search.games, _LEAST_PROBE))
        # The first line-up and the last are enough to tell, and each request has its overhead.
        ends = [search.lineups[0], search.lineups[-1]][: len(search.lineups)]
        probes = _Trials(replace(search, lineups=ends), games, search.first_deal)
        yield from probes.score([base, *moves.values()])
        return [move for move, player in moves.items() if probes.fingerprints[player] != probes.fingerprints[base]]

    def refine(self, allowance: int) -> Plan[None]:
        base, every = self.best, ladders(self.start)
        changed = changes(base, self.start)
        keys = sorted(self.sway, key=lambda key: (key not in changed, -self.sway[key]))[:_MOST_REFINED]
        if not keys or allowance <= 0:
            return
        tuner = KnobSampler({key: every[key] for key in keys}, self.trials.search.seed)
        for player in self.trials.ranked(self.tried):
            tuner.recall(player.settings, self.trials.scores[player].value)
        for done in range(0, allowance, _BATCH):
            players = [self.moved(base, knobs) for knobs in tuner.ask(min(_BATCH, allowance - done))]
            yield from self.attempt(players)
            tuner.tell([self.trials.scores[player].value for player in players])


def best_reply(search: Search) -> Plan[Reply]:
    trials = _Trials(search, search.games, search.first_deal)
    yield from trials.score(search.starts)
    families: dict[tuple[str, ...], _Climb] = {}
    for start in sorted(search.starts, key=lambda start: -trials.scores[start].value):
        families.setdefault(tuple(start.parameters), _Climb(trials, start, [start]))
    climbs = [climb for knobs, climb in families.items() if knobs][:_FAMILIES] or [*families.values()][:1]

    def left(share: float) -> int:
        return round(search.trials * share) + len(search.starts) - len(trials.scores)

    for climb in climbs:
        yield from climb.push_to_extremes(left(_EXTREMES_SHARE))
    leader = max(climbs, key=lambda climb: trials.scores[climb.best].value)
    for _ in range(_PASSES - 1):
        yield from leader.push_to_extremes(left(_EXTREMES_SHARE))
    yield from leader.refine(left(1))

    final = _Trials(search, search.games * _FINAL_GAMES, search.first_deal + search.games)
    finalists = [trials.ranked(search.starts)[0], *trials.ranked(trials.scores)[:_FINALISTS]]
    yield from final.score(finalists)
    winner = final.ranked(dict.fromkeys(finalists))[0]
    if owner := next((climb for climb in climbs if winner in climb.tried), None):
        winner = yield from _plainest(winner, owner, final)
    return Reply(winner, final.scores[winner])


def _plainest(winner: Player, climb: _Climb, final: _Trials) -> Plan[Player]:
    """The winner without the changes that earn it nothing, so that those left explain it."""

    def without(keys: Iterable[str]) -> Player:
        return climb.moved(winner, {key: climb.usual[key] for key in keys})

    def is_as_good(player: Player) -> bool:
        loss = final.scores[winner] - final.scores[player]
        return loss.value <= max(_NEGLIGIBLE, loss.standard_error)

    singles = {key: without([key]) for key in changes(winner, climb.start)}
    yield from final.score(singles.values())
    spare = [key for key, player in singles.items() if is_as_good(player)]
    spare.sort(key=lambda key: -final.scores[singles[key]].value)
    # Two changes may each be spare only while the other stays.
    for count in range(len(spare), 0, -1):
        yield from final.score([plain := without(spare[:count])])
        if is_as_good(plain):
            return plain
    return winner
