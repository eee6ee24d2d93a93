"""Asking the inference model whether a passage says what a reader found in it.

The model sees the passage and a hypothesis, and nothing of how the passage was read.
"""

from collections.abc import Mapping, Sequence
from functools import cache

from msgspec import Struct

from bot.borders import doubts
from bot.borders.premises import SUBJECT, Disguised, disguised
from bot.borders.readers import Claim, Excerpt, Wording
from bot.borders.readers.patterns import Point
from bot.domain.compass import Direction
from bot.domain.evidence import Check
from bot.domain.proposals import Reason
from bot.domain.stopping import Stop
from bot.settings import Model
from bot.text.nli import Entailments, Question

CONFIRMED_FROM = 0.5
READ_ALONE_FROM = 0.9
"""The entailment from which the model's own reading of a passage is worth a reviewer's time."""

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
    directions: tuple[Direction, ...]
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
            # Alone, a model that was not trained for borders misreads more often than not.
            _questions(claim, disguise(_as_shown(claim, claim.excerpt, is_own=entailment.is_own)))
            if claim.excerpt and (claim.is_read or entailment.is_own)
            else {}
            for claim in claims
        ]
        scores = entailment(question for questions in asked for question in questions.values())
        return [
            _checked(claim, {side: (each, scores[each]) for side, each in questions.items()}, entailment.name)
            for claim, questions in zip(claims, asked, strict=True)
        ]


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
    )


def _questions(claim: Claim, passage: Disguised) -> dict[Direction, Question]:
    """One for each of the claim's directions or, if it has none, for each compass word and its opposite."""
    premise, neighbour = passage.premise, passage.stand_ins.get(claim.neighbour, "The neighbour")
    subject = SUBJECT if any(mark.is_subject for mark in premise.marks) else "It"
    said = [mark.direction for mark in premise.marks if mark.direction]
    pattern = HYPOTHESES.get(claim.wording, HYPOTHESIS)
    return {
        side: Question(
            premise,
            pattern.format(subject=subject, neighbour=neighbour, side=side, opposite=side.opposite),
            neighbour,
            side,
        )
        for side in claim.directions or ([LENT_SIDE] if claim.is_read else [*said, *(each.opposite for each in said)])
    }


def _checked(claim: Claim, answers: Mapping[Direction, tuple[Question, float]], model: str) -> Checked:
    least = CONFIRMED_FROM if claim.is_read else READ_ALONE_FROM
    kept = {side: answer for side, answer in answers.items() if claim.is_read or answer[1] >= least}
    checks = tuple(
        Check(question.premise.text, question.hypothesis, round(score, 3), (least, 1.0), score >= least)
        for question, score in kept.values()
    )
    return Checked(
        claim.directions if claim.is_read else tuple(kept),
        checks,
        () if all(check.is_met for check in checks) else (doubts.NOT_ENTAILED,),
        min((check.entailment for check in checks), default=1.0),
        model if answers else "",
    )
