"""The rule audit: is each optional rule decisive, minor, unused or a trap?"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from evenhand.sim.core.game import Match, Player
from evenhand.sim.core.tally import BLOCKS, OUTCOME_TIERS, Tally
from evenhand.sim.core.values import format_value
from evenhand.sweeps.config.study import Lineup
from evenhand.sweeps.config.variants import Variant
from evenhand.sweeps.execution.plans import Plan, together
from evenhand.sweeps.execution.runner import Request
from evenhand.sweeps.exploit.best_response import BestResponseSearch, best_response
from evenhand.sweeps.exploit.knobs import extremes
from evenhand.sweeps.results.summary import AuditedRule, AuditVerdict
from evenhand.sweeps.stats.deals import FITTING_DEALS
from evenhand.sweeps.stats.intervals import UNMEASURED, Estimate, Measure
from evenhand.sweeps.stats.measures import Played, exactly, joint_confidence, label_of, playing
from evenhand.sweeps.stats.precision import Size, play_until

from .differences import PlannedDifference, differences
from .switches import PROBE_GAMES, Switch, bars_only_rules

#: A rule is decisive if it moves a share of games by this much, or the length by this part of itself.
DECISIVE_SHIFT, DECISIVE_LENGTH = 0.03, 0.10
#: A trap costs someone who uses it at least this much score, and earns nobody as much.
TRAP_COST = 0.01
#: A rule that changes nothing else is unused if it comes up less often than this, per game.
RARELY = 0.001
#: The audit looks after these parts of its games, and leaves a rule once its verdict is clear.
LOOKS = (1 / 16, 1 / 4, 1)
_LEAST_GAMES = 4 * BLOCKS
_FIT_TRIALS, _FIT_SHARE = 10, 1 / 40


@dataclass(frozen=True)
class _Effect:
    shift: PlannedDifference
    estimate: Estimate
    #: The size from which it is decisive.
    bar: float

    @property
    def least(self) -> float:
        return max(self.estimate.low, -self.estimate.high, 0) / self.bar

    @property
    def most(self) -> float:
        return max(-self.estimate.low, self.estimate.high) / self.bar


@dataclass(eq=False)
class RuleAudit:
    switch: Switch
    lineups: Sequence[Lineup]
    size: Size
    #: A player whose knobs for this rule have been fitted, once one is found.
    fitted: dict[str, Player] = field(default_factory=dict)
    #: False for a rule that comes up even between barred twins: its choice cannot be declined, so it is no trap.
    can_be_declined: bool = True

    @cached_property
    def _shifts(self) -> list[PlannedDifference]:
        """The figures that say how games come out, in each line-up with the rule off and on."""
        planned = differences([self.switch.off, self.switch.on], self.lineups)
        return [shift for shift in planned if shift.metric.tier in OUTCOME_TIERS]

    @cached_property
    def _users(self) -> dict[str, Player]:
        """Those who play their barred twins. Random play loses by most options, and says nothing about them."""
        on = self.switch.on
        thinking = {name: player for name, player in on.players.items() if player.name != "random"}
        return (thinking or dict(on.players)) if self.switch.alone else {}

    @property
    def has_users(self) -> bool:
        return bool(self._users)

    @property
    def first_user(self) -> Player:
        return next(iter(self._users.values()))

    @property
    def alone(self) -> Variant:
        """The rules under which its users meet their twins."""
        return self.switch.alone or self.switch.on

    def _barred(self, player: Player) -> Player:
        return player.barred_from(*self.switch.rule.decisions)

    def _twins(self) -> dict[str, Match]:
        return {name: self.alone.versus(p, self._barred(p)) for name, p in (self._users | self.fitted).items()}

    def matches(self) -> list[Match]:
        return list(dict.fromkeys([*(m for shift in self._shifts for m in shift.matches), *self._twins().values()]))

    @cached_property
    def confidence(self) -> float:
        """Allows for every interval that it may look at."""
        figures = len(self._shifts) + len(self._users) + bool(self._users)
        return joint_confidence(figures * (1 if self.size.precision else len(LOOKS)))

    def most_games(self) -> int:
        each = self.size.expected_games(self.confidence, is_difference=True)
        fitting = round(self.size.games * _FIT_SHARE * 3 * _FIT_TRIALS) if self._users else 0
        return each * (len(self.matches()) + bool(self._users)) + fitting

    def run(self, idle_knobs: Collection[str]) -> Plan[AuditedRule]:
        """`idle_knobs` are those of `first_user` that do nothing while the rule is off."""
        confidence = self.confidence
        if self._users and not (yield from bars_only_rules(self.alone, self.switch.rule, self._users.values())):
            self._users.clear()
        if self._users:
            barred = self.alone.versus(*[self._barred(self.first_user)] * 2)
            self.can_be_declined = not self.rate((yield from playing([barred], PROBE_GAMES, FITTING_DEALS))[barred])
        if self._users and idle_knobs:
            yield from self._fit(idle_knobs)
        if self.size.precision:
            return self._row((yield from self.size.play(self.matches(), self._shares, confidence)))
        return (yield from self._in_looks())

    def _in_looks(self) -> Plan[AuditedRule]:
        """Plays on from look to look, until the verdict is clear."""
        matches = self.matches()
        first, *later = (min(max(round(self.size.games * part), _LEAST_GAMES), self.size.games) for part in LOOKS)

        def row(tallies: Sequence[Tally]) -> AuditedRule:
            return self._row({match: Played(match, tally) for match, tally in zip(matches, tallies, strict=True)})

        def wanted(tallies: Sequence[Tally]) -> list[int]:
            # A rare use may be yet to come, so only the last look can call a rule unused.
            is_open = row(tallies).verdict in ("undecided", "unused")
            games = next((games for games in later if games > min(tally.games for tally in tallies)), 0)
            return [match.deals_for(games) if is_open else 0 for match in matches]

        tallies = yield [Request(match, match.deals_for(first)) for match in matches]
        return row((yield from play_until(matches, tallies, wanted)))

    def _fit(self, idle_knobs: Collection[str]) -> Plan[None]:
        """A rule is no trap just because a player uses it badly: fit the knobs that act only through the rule."""
        on, player = self.alone, self.first_user
        games, rivals = max(round(self.size.games * _FIT_SHARE), PROBE_GAMES), [(None, self._barred(player))]
        search = BestResponseSearch(
            on.game, on.two_sided, [player], rivals, on.seed, _FIT_TRIALS, games, knobs=idle_knobs
        )
        reply = yield from best_response(search)
        if reply.player not in map(on.in_full, self._users.values()):
            self.fitted[reply.player.spec] = reply.player

    def rate(self, played: Played) -> float | None:
        """How often the rule comes up in a game; None if nothing counts it."""
        counters = self.switch.on.game.counters_of(self.switch.rule.key)
        return played[f"per_game.{counters[0]}"].value if counters else None

    def _shares(self, played: Mapping[Match, Played]) -> Iterator[Measure]:
        yield from (shift.change(played) for shift in self._shifts if shift.metric.kind == "share")
        yield from (gain_of(played[match]) for match in self._twins().values())

    def _row(self, played: Mapping[Match, Played]) -> AuditedRule:
        rule, twins = self.switch.rule, {name: played[match] for name, match in self._twins().items()}
        effects = []
        for shift in self._shifts:
            before, after = shift.measures(played)
            bar = DECISIVE_SHIFT if shift.metric.kind == "share" else DECISIVE_LENGTH * max(before.value, 1)
            effects.append(_Effect(shift, (after - before).interval(self.confidence), bar))
        pairs = [[played[match] for match in shift.matches] for shift in self._shifts]
        used = {name: one for name, one in twins.items() if not _is_symmetric(one) and self.rate(one) != 0}
        gains = {name: gain_of(one).interval(self.confidence) for name, one in used.items()}
        with_rule = [on for _, on in pairs] + list(twins.values())
        rates = [rate for one in with_rule if (rate := self.rate(one)) is not None]
        is_same = all(off.fingerprint == on.fingerprint for off, on in pairs)
        is_idle = (is_same and not gains) or (bool(rates) and max(rates) < RARELY)
        verdict, user = _verdict(effects, gains, is_idle=is_idle, can_be_declined=self.can_be_declined)
        effect = max(effects, key=lambda one: (one.least, abs(one.estimate.value) / one.bar))
        return AuditedRule(
            rule=rule.key,
            chinese=rule.chinese,
            help=rule.help,
            verdict=verdict,
            is_in_force=self.switch.is_in_force,
            needs=", ".join(f"{key}={format_value(value)}" for key, value in self.switch.others.items()) or None,
            metric=effect.shift.metric.name,
            kind=effect.shift.metric.kind,
            label=label_of(effect.shift.metric, effect.shift.players),
            players=effect.shift.players,
            effect=effect.estimate,
            gain=UNMEASURED if user is None else gains[user],
            user=user,
            gain_without=tuple(other.key for other in self.switch.sharers) if twins else (),
            fired_per_game=(rates[0] or max(rates)) if rates else None,
            games=with_rule[0].tally.games,
        )


def _verdict(
    effects: Sequence[_Effect], gains: Mapping[str, Estimate], *, is_idle: bool, can_be_declined: bool
) -> tuple[AuditVerdict, str | None]:
    """The verdict, and the user whose gain it rests on."""
    best = max(gains, key=lambda name: gains[name].value, default=None)
    losers = [name for name, gain in gains.items() if gain.high < 0 and gain.value <= -TRAP_COST]
    is_suspect = can_be_declined and losers and all(gain.low <= 0 for gain in gains.values())
    if is_suspect and all(gain.value < TRAP_COST and gain.high < DECISIVE_SHIFT for gain in gains.values()):
        return "trap", losers[0]
    if any(gain.low >= DECISIVE_SHIFT for gain in gains.values()):
        return "decisive", best
    # While it may still prove a trap, a shift may be only the price of falling into it.
    if is_suspect:
        return "undecided", losers[0]
    if any(effect.least >= 1 for effect in effects):
        return "decisive", best
    if all(effect.most < 1 for effect in effects) and all(gain.high < DECISIVE_SHIFT for gain in gains.values()):
        return "unused" if is_idle else "minor", best
    return "undecided", best


def gain_of(twins: Played) -> Measure:
    """The first player's score above its fair share."""
    return twins["score.0"] - exactly(twins.match.game.fair_score(2), twins.tally.deals)


def _is_symmetric(twins: Played) -> bool:
    """Twins who act alike play the same game from both seats, so all their figures are equal."""
    own = [metric.numerator for metric in twins.metrics.values() if metric.player == 0]
    return all((twins.tally[column] == twins.tally[f"{column.removesuffix('0')}1"]).all() for column in own)


def audited(audits: Sequence[RuleAudit]) -> Plan[list[AuditedRule]]:
    """Rules that are off in the same rule set share one look at the idle knobs."""
    mirrors = [one.switch.off.versus(one.first_user, one.first_user) if one.switch.alone else None for one in audits]
    distinct = list(dict.fromkeys(filter(None, mirrors)))
    idle = dict(zip(distinct, (yield from together([_idle_knobs(mirror) for mirror in distinct])), strict=True))
    plans = [one.run(idle[mirror] if mirror else ()) for one, mirror in zip(audits, mirrors, strict=True)]
    return (yield from together(plans))


def _idle_knobs(mirror: Match) -> Plan[set[str]]:
    """The knobs whose extremes change none of a few games."""
    player = mirror.players[0]
    probes = [(key, replace(mirror, players=(player.with_knobs({key: end}), player))) for key, end in extremes(player)]
    seen = yield from playing([mirror, *(match for _, match in probes)], PROBE_GAMES, FITTING_DEALS)
    return set(player.parameters) - {key for key, m in probes if seen[m].fingerprint != seen[mirror].fingerprint}
