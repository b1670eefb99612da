"""`compare`: variants against the designer's rules, and the rule audit, as one set of results."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from ...sim.game import Match
from ..results import Results
from ..running.runner import Runner
from ..stats import CONFIDENCE
from ..study import Study
from ..tables import frame
from .audit import DECISIVE_LENGTH, DECISIVE_SHIFT, RuleAudit, audit_confidence
from .differences import Difference, compared, comparison_rows, differences
from .evidence import evidence, games_needed
from .measures import joint_confidence
from .plans import carry_out, together
from .sizes import Size
from .summaries import records, summary_for
from .switches import Switch, switches
from .variants import Variant

USUAL_GAMES = 100_000
#: The round robin and the other background of a report need no more than this.
_MOST_BACKGROUND_GAMES = 20_000


@dataclass(frozen=True, eq=False)
class Comparison:
    kind: ClassVar[str] = "compare"
    study: Study
    #: The designer's rules come first.
    variants: Sequence[Variant]
    has_audit: bool

    @property
    def size(self) -> Size:
        return Size.of(self.study, USUAL_GAMES)

    @cached_property
    def _differences(self) -> list[Difference]:
        return differences(self.variants, self.study.matchups)

    @cached_property
    def _switches(self) -> tuple[list[Switch], list[str]]:
        return switches(self.variants[0]) if self.has_audit else ([], [])

    def _audits(self) -> list[RuleAudit]:
        first = self.study.matchups[0]
        lineups = list(dict.fromkeys([first[:1] * len(first), *self.study.matchups]))
        return [RuleAudit(switch, lineups, self.size) for switch in self._switches[0]]

    @property
    def _background_games(self) -> int:
        return min(self.size.games, _MOST_BACKGROUND_GAMES)

    def matches(self) -> list[Match]:
        """Matches like those that it will play, with every strategy and rule switch among them."""
        found = [match for one in self._differences for match in one.matches]
        found += [match for audit in self._audits() for match in audit.matches()]
        return list(dict.fromkeys(found + [match for v in self.variants for match in v.background()]))

    def most_games(self) -> int:
        matches = {match for one in self._differences for match in one.matches}
        each = self.size.expected_games(joint_confidence(len(self._differences)), is_difference=True)
        audits, study = self._audits(), self.study
        auditing = sum(audit.most_games(audit_confidence(audits)) for audit in audits)
        background = games_needed(study.players, study.matchups, self.variants, self._background_games)
        return len(matches) * each + auditing + background

    def run(self, runner: Runner) -> Results:
        summary, tables = summary_for(self.study, self.kind, self.variants), {}
        runner.expect(self.matches(), self.most_games())
        if wanted := self._differences:
            runner.stage("Comparing the variants")
            played = carry_out(runner, compared(wanted, self.size))
            tables["comparisons"] = frame("comparisons", comparison_rows(wanted, played))
            summary["comparisons"] = records(tables["comparisons"])
            summary["multiplicity"] = {"comparisons": len(wanted), "joint_confidence": CONFIDENCE}
        if self.has_audit:
            runner.stage("Auditing the optional rules")
            confidence = audit_confidence(audits := self._audits())
            tables["audit"] = frame("audit", carry_out(runner, together([one.run(confidence) for one in audits])))
            summary["audit"] = records(tables["audit"])
            summary["not_audited"] = self._switches[1]
            summary["decisive_from"] = {"share": DECISIVE_SHIFT, "length": DECISIVE_LENGTH}
        runner.stage("Gathering the evidence")
        tables |= carry_out(runner, evidence(self.variants, self.study.matchups, self._background_games))
        return Results(summary, tables)
