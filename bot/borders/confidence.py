"""How likely a proposal is to be right: a logistic model over its evidence, fitted by benchmarks/accuracy.py."""

import math
from collections.abc import Sequence

from bot.domain.bearings import AGREES_WITHIN, STRETCH_HANDICAP
from bot.domain.evidence import Bearing, Evidence, Quote, Stance

WEIGHTS = {
    "base": 4.13,
    "map agrees": 3.11,
    "but only so loosely": -2.69,
    "map contradicts": -2.22,
    "another source agrees": 0.17,
    "another source contradicts": -2.35,
    "unsure reading": -1.83,
    "suspect passage": -3.43,
}
""""Another source" is another article or the neighbour's statement.

Wikipedias translate each other, so several that agree count no more than one.
"""


def features(evidence: Sequence[Evidence]) -> dict[str, float]:
    on_the_map = {piece.stance for piece in evidence if isinstance(piece, Bearing)}
    in_others = {piece.stance for piece in evidence if not isinstance(piece, Bearing)}
    return {
        "base": 1.0,
        "map agrees": Stance.AGREES in on_the_map,
        "but only so loosely": sum(_looseness(piece) for piece in evidence if isinstance(piece, Bearing)),
        "map contradicts": Stance.CONTRADICTS in on_the_map,
        "another source agrees": Stance.AGREES in in_others,
        "another source contradicts": Stance.CONTRADICTS in in_others,
        "unsure reading": any(quote.doubts for quote in _sources(evidence)),
        "suspect passage": any(quote.suspicion for quote in _sources(evidence)),
    }


def confidence(evidence: Sequence[Evidence]) -> float:
    """The probability that the directions are right, rounded down. The model's score multiplies its odds."""
    odds = math.exp(sum(WEIGHTS[name] * value for name, value in features(evidence).items()))
    odds *= min((quote.entailment for quote in _sources(evidence)), default=1.0)
    return math.floor(10_000 * odds / (1 + odds)) / 10_000


def _looseness(bearing: Bearing) -> float:
    """From 0 for a direction that lies on the bearing, to 1 for one that only just agrees with it."""
    misfit = bearing.off + STRETCH_HANDICAP * (bearing.towards == "stretch")
    return misfit / AGREES_WITHIN if bearing.stance is Stance.AGREES else 0


def _sources(evidence: Sequence[Evidence]) -> list[Quote]:
    return [piece for piece in evidence if isinstance(piece, Quote) and piece.stance is Stance.SOURCE]
