"""How likely a proposal is to be right: a logistic model over its evidence, fitted by benchmarks/calibrate.py."""

import math
from collections.abc import Sequence

from bot.borders import doubts
from bot.domain.evidence import Bearing, Evidence, Quote, Stance
from bot.domain.proposals import Reason

WEIGHTS = {
    "base": 0.0,
    "entailment": 3.0,
    "map agrees": 2.0,
    "map contradicts": -4.0,
    "neighbour agrees": 1.0,
    "neighbour contradicts": -2.0,
    "unsure wording": -2.5,
    "neighbour only": -2.0,
}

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
    checks = [check.entailment for piece in evidence if isinstance(piece, Quote) for check in piece.checks]
    return {
        "base": 1.0,
        "entailment": min(checks, default=1.0),
        "map agrees": Stance.AGREES in on_the_map,
        "map contradicts": Stance.CONTRADICTS in on_the_map,
        "neighbour agrees": Stance.AGREES in from_the_neighbour,
        "neighbour contradicts": Stance.CONTRADICTS in from_the_neighbour,
        "unsure wording": any(doubt.kind in kinds for doubt in _UNSURE),
        "neighbour only": doubts.NEIGHBOUR_ONLY.kind in kinds,
    }


def confidence(evidence: Sequence[Evidence], reasons: Sequence[Reason]) -> float:
    odds = sum(WEIGHTS[name] * value for name, value in features(evidence, reasons).items())
    return round(1 / (1 + math.exp(-odds)), 3)
