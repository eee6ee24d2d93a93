"""The error rate of unreviewed edits, from a random sample that people have judged."""

from collections.abc import Iterable
from enum import StrEnum

from msgspec import Struct

from bot.domain.statistics import wilson_interval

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
