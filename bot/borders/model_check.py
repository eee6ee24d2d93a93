"""Asking the inference model whether a passage says what a reader found in it.

The model sees the passage and a hypothesis, and nothing of how the passage was read.
"""

from collections.abc import Mapping, Sequence
from functools import cache

from msgspec import Struct

from bot.borders import doubts
from bot.borders.model_premises import SUBJECT, Disguised, disguised
from bot.borders.readers import Claim, Excerpt, Wording
from bot.borders.readers.patterns import Point
from bot.domain.compass import Direction
from bot.domain.evidence import Check
from bot.domain.proposals import Reason
from bot.settings import Model
from bot.text.nli import Entailments, Question
from bot.util.stopping import Stop

CONFIRMED_FROM, BY_ANOTHER_FROM = 0.2, 0.5
"""The entailment from which our own model, or another, confirms a reading. A low one also lowers the confidence."""
LENT_SIDE = Direction.N

HYPOTHESIS = "{neighbour} is to the {side}."
HYPOTHESES = {
    Wording.BORDERS: "{subject} borders {neighbour} to the {side}.",
    Wording.SEEN_FROM: "{subject} lies {opposite} of {neighbour}.",
    Wording.SIDELESS: "{subject} borders {neighbour}.",
    Wording.CLOCKWISE: "The list starts in the {side} with {neighbour}.",
}
"""The wordings that have a pattern of their own. All are in English, whatever the language of the passage."""


class Checked(Struct, frozen=True):
    checks: tuple[Check, ...] = ()
    doubts: tuple[Reason, ...] = ()
    entailment: float = 1.0
    """The model's score for the least sure of the directions; 1 where there is nothing for it to read."""
    model: str = ""


class Checker:
    """Checks claims. Each model is loaded when the first passage in one of its languages turns up."""

    def __init__(self, model: Model, stop: Stop | None = None) -> None:
        self._entailments = Entailments(model, stop)

    def check(self, claims: Mapping[str, Sequence[Claim]]) -> dict[str, list[Checked]]:
        """`claims` and the answers are by language."""
        return {language: self._check(language, some) for language, some in claims.items()}

    def _check(self, language: str, claims: Sequence[Claim]) -> list[Checked]:
        entailment, disguise = self._entailments[language], cache(disguised)
        asked = [
            _questions(claim, disguise(_as_shown(claim, claim.excerpt, is_own=entailment.is_own)))
            if claim.excerpt
            else []
            for claim in claims
        ]
        scores = entailment(question for questions in asked for question in questions)
        least = CONFIRMED_FROM if entailment.is_own else BY_ANOTHER_FROM
        return [_checked({each: scores[each] for each in questions}, least, entailment.name) for questions in asked]


def _as_shown(claim: Claim, excerpt: Excerpt, *, is_own: bool) -> Excerpt:
    """Our own model answers only about sides. So a name without one is lent a side, which leaves the rest to judge."""
    if not (is_own and claim.wording is Wording.SIDELESS):
        return excerpt
    at = len(excerpt.text) - len(claim.sentence) + claim.spans[0].end
    added = f" ({LENT_SIDE})"

    def moved(position: int) -> int:
        return position + len(added) * (position > at)

    lent = Point(at + 2, at + len(added) - 1, LENT_SIDE)
    return Excerpt(
        excerpt.text[:at] + added + excerpt.text[at:],
        tuple((moved(start), moved(end)) for start, end in excerpt.subject),
        tuple(name._replace(start=moved(name.start), end=moved(name.end)) for name in excerpt.names),
        (lent,),
        excerpt.kind,
    )


def _questions(claim: Claim, passage: Disguised) -> list[Question]:
    """One for each of the claim's directions."""
    premise, neighbour = passage.premise, passage.stand_ins.get(claim.neighbour, "The neighbour")
    subject = SUBJECT if any(mark.is_subject for mark in premise.marks) else "It"
    pattern = HYPOTHESES.get(claim.wording, HYPOTHESIS)
    return [
        Question(
            premise,
            pattern.format(subject=subject, neighbour=neighbour, side=side, opposite=side.opposite),
            neighbour,
            side,
        )
        for side in claim.directions or [LENT_SIDE]
    ]


def _checked(scores: Mapping[Question, float], least: float, model: str) -> Checked:
    checks = tuple(
        Check(each.premise.text, each.hypothesis, round(score, 3), (least, 1.0), score >= least)
        for each, score in scores.items()
    )
    return Checked(
        checks,
        () if all(check.is_met for check in checks) else (doubts.NOT_ENTAILED,),
        min((check.entailment for check in checks), default=1.0),
        model if checks else "",
    )
