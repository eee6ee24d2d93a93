"""The error rate in a random sample that people have judged, as in a spot check, and how sure it is."""

import math
from collections.abc import Iterable
from enum import StrEnum

from msgspec import Struct

RECENT = 200
"""The error rate that can stop the bot is that of this many of the latest verdicts."""


class Judgement(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"


class ErrorRate(Struct, frozen=True):
    judged: int = 0
    wrong: int = 0

    @classmethod
    def of(cls, verdicts: Iterable[Judgement]) -> "ErrorRate":
        given = [*verdicts]
        return cls(len(given), given.count(Judgement.WRONG))

    @property
    def rate(self) -> float:
        return self.wrong / self.judged if self.judged else 0.0

    @property
    def interval(self) -> str:
        """Wilson's, at 95%."""
        return "{:.1%} to {:.1%}".format(*wilson_interval(self.wrong, self.judged))

    def __str__(self) -> str:
        return f"{self.wrong:,} of {self.judged:,} wrong: {self.rate:.1%} (95% interval {self.interval})"


def wilson_interval(successes: int, trials: int, z: float = 1.96) -> tuple[float, float]:
    """The 95% interval of a share. Unlike the usual one, it stays honest when nearly all trials succeed."""
    if not trials:
        return 0.0, 1.0
    middle = (successes + z**2 / 2) / (trials + z**2)
    half = z * math.sqrt(successes * (trials - successes) / trials + z**2 / 4) / (trials + z**2)
    return max(0.0, middle - half), min(1.0, middle + half)
