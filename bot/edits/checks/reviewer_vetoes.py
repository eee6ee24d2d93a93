"""A person's "no" on another card, which whoever approved this one may not have seen."""

from bot.domain.edit_outcomes import Doubted
from bot.domain.write_thresholds import MIRROR_VETOED
from bot.store.borders import Record, ends_of
from bot.store.database import Connection
from bot.store.denied_pairs import DENIED, denied_among


def unseen_veto(connection: Connection, record: Record) -> Doubted | None:
    """An approval answers it only if the card gave it as a reason. One by a sample never does."""
    if record.facts.mirror_vetoed and not record.is_reviewed:
        return Doubted(MIRROR_VETOED)
    is_answered = record.is_reviewed and record.facts.hold == DENIED
    may_be_denied = record.proposal.task.about.is_paired and not is_answered
    if may_be_denied and denied_among(connection, record.wiki, [ends_of(record.proposal)]):
        return Doubted(DENIED)
    return None
