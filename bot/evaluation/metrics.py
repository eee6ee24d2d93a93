"""The figures, from labels and a method's answers."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from bot.domain.compass import Direction
from bot.domain.error_rates import wilson_interval
from bot.evaluation.gold_file import Label

BANDS = (0.0, 0.5, 0.8, 0.95, 0.99, 1.01)


class Answer(NamedTuple):
    label: Label
    names: tuple[str, str]
    ranked: tuple[Direction | None, ...] = ()
    """Best first. None stands for a guess that is no direction."""
    chosen: tuple[Direction, ...] = ()
    """What the method would write."""
    confidence: float = 0.0
    written: bool = False
    sentence: str = ""

    @property
    def right(self) -> bool:
        return bool(self.chosen) and set(self.chosen) <= set(self.label.supported)

    @property
    def exact(self) -> bool:
        return set(self.chosen) == set(self.label.directions)

    @property
    def checkable(self) -> bool:
        """Whether it proposes something that the labels can judge."""
        return bool(self.chosen) and (bool(self.label.supported) or self.written)


class Figures(NamedTuple):
    stated: int
    p_at_1: float
    p_at_3: float
    exact: float
    writes: int
    wrong_writes: int
    write_precision: float
    interval: tuple[float, float]
    write_coverage: float


def figures(answers: Sequence[Answer]) -> Figures:
    stated = [answer for answer in answers if answer.label.stated]
    writes = [answer.right for answer in answers if answer.written]

    def precision_at(k: int) -> float:
        return _share([any(guess in answer.label.directions for guess in answer.ranked[:k]) for answer in stated])

    return Figures(
        len(stated),
        precision_at(1),
        precision_at(3),
        _share([answer.exact for answer in stated]),
        len(writes),
        writes.count(False),
        _share(writes),
        wilson_interval(sum(writes), len(writes)),
        _share([answer.written and answer.right for answer in stated]),
    )


def errors(answers: Sequence[Answer]) -> list[Answer]:
    """Wrong writes first, then the stated pairs that were not read exactly."""
    wrong = [a for a in answers if (a.written and not a.right) or (a.label.stated and not a.exact)]
    return sorted(wrong, key=lambda answer: not answer.written or answer.right)


def precision_and_coverage(answers: Sequence[Answer]) -> list[tuple[float, float]]:
    """Coverage and precision if everything down to each level of confidence were written."""
    stated = sum(answer.label.stated for answer in answers) or 1
    points, right, covered = {}, 0, 0
    for count, answer in enumerate(sorted((a for a in answers if a.checkable), key=lambda a: -a.confidence), 1):
        right += answer.right
        covered += answer.right and answer.label.stated
        points[answer.confidence] = covered / stated, right / count
    return list(points.values())


def calibration(answers: Sequence[Answer]) -> list[tuple[float, int, int]]:
    """For each band of confidence that has answers: their mean confidence, how many are right, and their number."""
    bands = ([a for a in answers if a.checkable and low <= a.confidence < high] for low, high in pairwise(BANDS))
    return [
        (sum(a.confidence for a in band) / len(band), sum(a.right for a in band), len(band)) for band in bands if band
    ]


def _share(values: Sequence[bool]) -> float:
    return sum(values) / len(values) if values else 0.0
