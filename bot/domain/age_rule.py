"""The age rule: only what has stood on a wiki for some days is written unreviewed, since vandalism seldom lasts."""

from datetime import datetime, timedelta
from typing import NamedTuple

LONGEST = 3650
"""Days. No setting asks for more, so this is also the age of what has no timestamp."""


def is_too_new(stood_days: float | None, min_age_days: float) -> bool:
    """For a passage that has stood for so long. One of unknown age counts as old."""
    return stood_days is not None and stood_days < min_age_days


class AgeRule(NamedTuple):
    days: float
    at: datetime
    """When the wiki was read."""

    @property
    def cutoff(self) -> datetime:
        return self.at - timedelta(days=self.days)

    def is_young(self, saved: datetime | None) -> bool:
        """A revision whose time is not known counts as old."""
        return bool(self.days and saved and saved > self.cutoff)

    def stood(self, saved: datetime | None) -> float | None:
        """For how many days a revision has stood. The count ends at `days`, so that it stops changing."""
        if saved is None:
            return None
        return max(0, (self.at - saved).days) if self.is_young(saved) else self.days
