"""The edits that were made, for the approval report."""

from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from bot.store.edit_tables import additions, edits
from bot.store.tables import proposals


class TrialEdit(NamedTuple):
    """One proposal that reached the wiki. Those of one item share a revision."""

    proposal: int
    revision: int
    batch: str
    sent: datetime
    reverted: bool
    undone: bool


def trial_edits(connection: sa.Connection, condition: sa.ColumnElement[bool]) -> list[TrialEdit]:
    """Oldest first."""
    query = sa.select(additions, edits.c.revision, edits.c.batch_id, edits.c.sent).join(edits)
    query = query.join(proposals, proposals.c.id == additions.c.proposal_id).where(condition, edits.c.revision > 0)
    return [
        TrialEdit(row.proposal_id, row.revision, row.batch_id, row.sent, bool(row.reverted), bool(row.undone))
        for row in connection.execute(query.order_by(edits.c.id, additions.c.proposal_id))
    ]
