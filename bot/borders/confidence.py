"""How likely a proposal is to be right: a logistic model over its evidence, fitted by benchmarks/accuracy.py."""

import math
from collections.abc import Sequence

from bot.borders import doubts
from bot.domain.evidence import Bearing, Evidence, Quote, Stance
from bot.domain.proposals import Reason

WEIGHTS = {
    "base": 2.94,
    "map agrees": 2.74,
    "map contradicts": -3.4,
    "neighbour agrees": 0.49,
    "neighbour contradicts": -0.83,
    "unsure wording": -1.18,
}

FULLY_ENTAILED = 0.9
"""Nearly all labelled pairs score above this, so no weight can be fitted. A lower score scales the confidence down."""

_UNSURE = (
    doubts.ABOUT_A_PART,
    doubts.LINKS_ELSEWHERE,
    doubts.LOOSE_WORDING,
    doubts.NAMESAKES,
    doubts.SELF_CONTRADICTORY,
    doubts.SENTENCE_SUSPECT,
    doubts.UNCLEAR_LIST,
)


def features(evidence: Sequence[Evidence], reasons: Sequence[Reason]) -> dict[str, float]:
    kinds = {reason.kind for reason in reasons}
    on_the_map = {piece.stance for piece in evidence if isinstance(piece, Bearing)}
    from_the_neighbour = {piece.stance for piece in evidence if not isinstance(piece, Bearing)}
    return {
        "base": 1.0,
        "map agrees": Stance.AGREES in on_the_map,
        "map contradicts": Stance.CONTRADICTS in on_the_map,
        "neighbour agrees": Stance.AGREES in from_the_neighbour,
        "neighbour contradicts": Stance.CONTRADICTS in from_the_neighbour,
        "unsure wording": any(doubt.kind in kinds for doubt in _UNSURE),
    }


def confidence(evidence: Sequence[Evidence], reasons: Sequence[Reason]) -> float:
    odds = sum(WEIGHTS[name] * value for name, value in features(evidence, reasons).items())
    checks = [check.entailment for piece in evidence if isinstance(piece, Quote) for check in piece.checks]
    return round(min(1, min(checks, default=1) / FULLY_ENTAILED) / (1 + math.exp(-odds)), 3)
