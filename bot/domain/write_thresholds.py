"""Whether a proposal is ready, waits for a person, or is skipped: by its doubts and the settings under `gate`.

The write policy (`bot.store.write_policy`) adds what people have decided.
"""

import math
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple, Protocol

from bot.domain.evidence import Bearing, Stance
from bot.domain.proposals import Proposal, Reason

LOW_CONFIDENCE = "confidence below the write threshold"
MIRROR_VETOED = "a person rejected, corrected or reverted the same border on the neighbour's item"
TOO_NEW = "the passage is too new, and waits for a later run"
TOO_MANY_DIRECTIONS = "it has more directions than gate.max_directions allows"
NOT_OPPOSITE = "the two sides differ by more than gate.max_off_opposite allows"
OFF_THE_MAP = "it is further from the map than gate.max_off_map allows"

PLAIN_WORDS = {"write": "ready", "review": "waiting", "skip": "skipped", "silent": "unstated"}
"""What a person reads in place of these decisions and statuses."""

SAME_POINT_WITHIN = 22.5
"""A bearing that is no further from a direction has it as the nearest of the eight points."""


class Decision(StrEnum):
    WRITE = "write"
    REVIEW = "review"
    SKIP = "skip"

    @property
    def word(self) -> str:
        return PLAIN_WORDS[self]


class Verdict(NamedTuple):
    decision: Decision
    reason: Reason


class Thresholds(Protocol):
    """The settings under `gate`."""

    @property
    def write(self) -> float: ...
    @property
    def review(self) -> float: ...
    @property
    def min_age_days(self) -> float: ...
    @property
    def max_directions(self) -> int: ...
    @property
    def max_off_opposite(self) -> float: ...
    @property
    def max_off_map(self) -> float: ...


def broken_conditions(proposal: Proposal, limits: Thresholds) -> list[Reason]:
    """The limits on what is written unreviewed that the proposal passes."""
    measures = (
        (TOO_MANY_DIRECTIONS, len(proposal.directions), limits.max_directions, ""),
        (NOT_OPPOSITE, proposal.off_opposite, limits.max_off_opposite, "°"),
        (OFF_THE_MAP, proposal.off_map, limits.max_off_map, "°"),
    )
    return [Reason(kind, f"{it:g}{unit}, over {most:g}{unit}") for kind, it, most, unit in measures if it > most]


def too_new(proposal: Proposal, limits: Thresholds) -> Reason | None:
    if proposal.stood_days >= limits.min_age_days:
        return None
    return Reason(TOO_NEW, f"it is not known to have stood for {limits.min_age_days:g} days")


def decide(proposal: Proposal, thresholds: Thresholds) -> Verdict:
    """A proposal with a doubt is never written, whatever the thresholds."""
    if proposal.skipped:
        return Verdict(Decision.SKIP, proposal.skipped)
    if proposal.confidence < thresholds.review:
        return Verdict(Decision.SKIP, _below("confidence below the review threshold", proposal, thresholds.review))
    if proposal.doubts:
        return Verdict(Decision.REVIEW, proposal.doubts[0])
    if proposal.confidence < thresholds.write:
        return Verdict(Decision.REVIEW, _below(LOW_CONFIDENCE, proposal, thresholds.write))
    if broken := broken_conditions(proposal, thresholds):
        return Verdict(Decision.REVIEW, broken[0])
    if reason := too_new(proposal, thresholds):
        return Verdict(Decision.SKIP, reason)
    return Verdict(Decision.WRITE, Reason(proposal.task.about.grounds))


def _below(kind: str, proposal: Proposal, threshold: float) -> Reason:
    """Rounded down, so that the two numbers never look the same."""
    share, causes = math.floor(proposal.confidence * 10_000 + 1e-9) / 100, " and ".join(_weaknesses(proposal))
    return Reason(kind, f"it is {share:g}%, and must be {threshold * 100:g}%{causes and f', since {causes}'}")


def _weaknesses(proposal: Proposal) -> Iterator[str]:
    """What lowers the confidence of a proposal that has no doubt."""
    for bearing in (piece for piece in proposal.evidence if isinstance(piece, Bearing) and piece.direction):
        if bearing.off > SAME_POINT_WITHIN:
            yield f"the bearing on the map is {bearing.off:.0f}° from “{bearing.direction}”"
        elif bearing.towards == "stretch":
            yield f"only the bearing to one stretch of the border fits “{bearing.direction}”"
        elif bearing.stance is not Stance.AGREES:
            yield f"the bearing on the map does not tell whether “{bearing.direction}” is right"
    if (score := min((quote.entailment for quote in proposal.quotes), default=1.0)) < 0.9:
        yield f"the model is only {score:.0%} sure"
