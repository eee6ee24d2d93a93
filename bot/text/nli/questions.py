"""What a model is asked, and what is asked of a model."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from bot.domain.compass import Direction

MAX_TOKENS = 512
"""A longer input entails nothing, since cutting it short could cut off its "not"."""


class Mark(NamedTuple):
    """Characters of a premise that name a place, or that are a compass word."""

    start: int
    end: int
    direction: Direction | None = None
    is_subject: bool = False


class Premise(NamedTuple):
    text: str
    marks: tuple[Mark, ...] = ()
    """In order, and without overlap."""


class Question(NamedTuple):
    """Does the premise entail the hypothesis?"""

    premise: Premise
    hypothesis: str
    place: str = ""
    direction: Direction | None = None
    """With `place`, the hypothesis without its wording: that place lies in this direction from the subject."""


class Network(Protocol):
    def entailments(self, questions: Sequence[Question]) -> Iterator[tuple[Question, float]]:
        """Each question with its probability, in any order."""
