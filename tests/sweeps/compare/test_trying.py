"""What the audit concludes from a learner's gain."""

import pytest

from evenhand.sweeps.compare.trying import learner_verdict
from evenhand.sweeps.stats.intervals import UNMEASURED, Estimate


def points(gain, margin=1.3):
    return Estimate(gain / 100, (gain - margin) / 100, (gain + margin) / 100)


@pytest.mark.parametrize(
    ("others", "learned", "always", "verdict"),
    [
        (points(0), points(0), points(-40), "worthless"),
        (points(0), points(0), UNMEASURED, "worthless"),
        (points(0), points(0), points(2.1), "undecided"),
        (points(0), points(-5), points(-40), "undecided"),
        (points(0), points(0, margin=4), points(-40), "undecided"),
        (points(0), points(5), points(-40), "missed"),
        (points(5), points(6), UNMEASURED, "used"),
        (points(5), points(12), UNMEASURED, "missed"),
    ],
)
def test_a_rule_is_worthless_only_if_nobody_gains_by_it(others, learned, always, verdict):
    assert learner_verdict(others, learned, always) == verdict
