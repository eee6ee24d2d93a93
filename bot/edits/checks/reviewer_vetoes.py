"""A person's "no" on another card, which whoever approved this one may not have seen."""

from bot.domain.edit_outcomes import Doubted
from bot.domain.write_thresholds import MIRROR_VETOED
from bot.store.borders import Record
from bot.store.write_policy import DENIED


def unseen_veto(record: Record) -> Doubted | None:
    """An approval by a sample never answers it. A denial is answered only by one that came after it."""
    if record.facts.mirror_vetoed and not record.is_reviewed:
        return Doubted(MIRROR_VETOED)
    approval = record.standing.approval if record.is_reviewed else None
    return Doubted(DENIED) if record.facts.denial > (approval.id if approval else 0) else None
