"""The verdict on a proposal at the edges of the thresholds."""

import pytest

from bot.domain.proposals import NOT_STATED
from bot.domain.write_thresholds import decide
from bot.settings import Gate
from tests.factories import DOUBT, proposal


@pytest.mark.parametrize(
    ("confidence", "decision"), [(0.499, "skip"), (0.5, "review"), (0.989, "review"), (0.99, "write")]
)
def test_each_threshold_belongs_to_the_band_above_it(confidence, decision):
    assert decide(proposal(confidence=confidence), Gate(review=0.5)).decision == decision


def test_no_threshold_lets_a_doubt_or_a_skip_through():
    assert decide(proposal(confidence=1, doubts=(DOUBT,)), Gate(write=0)) == ("review", DOUBT)
    assert decide(proposal(confidence=1, skipped=NOT_STATED), Gate(write=0)) == ("skip", NOT_STATED)


def test_the_reason_gives_the_confidence_and_the_threshold_and_they_differ():
    reason = decide(proposal(confidence=0.99899), Gate(write=0.999)).reason
    assert reason.detail == "it is 99.89%, and must be 99.9%"
