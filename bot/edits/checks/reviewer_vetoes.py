"""A person's "no" on another card, which whoever approved this one may not have seen."""

from bot.domain.edit_outcomes import Doubted
from bot.domain.write_thresholds import MIRROR_VETOED
from bot.store.borders import Record, is_pair_denied
from bot.store.database import Connection

DENIED = "a reviewer has said, in another task, that the two are no neighbours today"


def unseen_veto(connection: Connection, record: Record) -> Doubted | None:
    """An approval answers it only if the card gave it as a reason. One by a sample never does."""
    if record.facts.mirror_vetoed and not record.is_reviewed:
        return Doubted(MIRROR_VETOED)
    is_answered = record.is_reviewed and record.facts.hold == DENIED
    if record.proposal.task.about.is_paired and not is_answered and is_pair_denied(connection, record):
        return Doubted(DENIED)
    return None
