"""The gate, which decides whether a proposal is written, waits for a person, or is skipped."""

from enum import StrEnum
from typing import NamedTuple, Protocol

from bot.domain.proposals import Proposal, Reason

LOW_CONFIDENCE = "confidence below the write threshold"
MIRROR_VETOED = "a person rejected, corrected or reverted the same border on the neighbour's item"


class Decision(StrEnum):
    WRITE = "write"
    REVIEW = "review"
    SKIP = "skip"

    @property
    def word(self) -> str:
        """What a person reads. Files hold the value."""
        return {"write": "ready", "review": "waiting", "skip": "skipped"}[self]


class Verdict(NamedTuple):
    decision: Decision
    reason: Reason


class Thresholds(Protocol):
    @property
    def write(self) -> float: ...
    @property
    def review(self) -> float: ...


def decide(proposal: Proposal, thresholds: Thresholds) -> Verdict:
    """A proposal with a doubt is never written, whatever the thresholds."""
    if proposal.skipped:
        return Verdict(Decision.SKIP, proposal.skipped)
    confidence = f"{proposal.confidence:.3f}"
    if proposal.confidence < thresholds.review:
        return Verdict(Decision.SKIP, Reason("confidence below the review threshold", confidence))
    if proposal.doubts:
        return Verdict(Decision.REVIEW, proposal.doubts[0])
    if proposal.confidence < thresholds.write:
        return Verdict(Decision.REVIEW, Reason(LOW_CONFIDENCE, f"it is {confidence}"))
    return Verdict(Decision.WRITE, Reason("stated in the article and confirmed"))
