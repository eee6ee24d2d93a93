"""What the bot has put on the wiki: to watch for reverts, and to take back."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from bot.domain.edits import Edit, Purpose, Step
from bot.domain.proposals import State
from bot.store.batches import Batch
from bot.store.edit_tables import additions, edits
from bot.store.ledger import UNSETTLED, edit_in
from bot.store.records import RECORDS, Record, fetch, move
from bot.store.tables import now, proposals

STANDING = additions.c.undone.is_(None) & additions.c.reverted.is_(None)


class Addition(NamedTuple):
    record: Record
    edit: Edit
    step: Step


class Watched(NamedTuple):
    edit: int
    item: str
    revision: int
    """The item's, when it was last checked."""


def not_undone(engine: sa.Engine, **edit_columns: object) -> list[Addition]:
    """What the edits with these columns added, newest first, unless it has been undone."""
    chosen = sa.select(edits, additions.c.proposal_id).filter_by(**edit_columns).join(additions)
    chosen = chosen.where(additions.c.undone.is_(None))
    with engine.connect() as connection:
        made = {row.proposal_id: edit_in(row) for row in connection.execute(chosen)}
        query = RECORDS.where(proposals.c.id.in_(chosen.with_only_columns(additions.c.proposal_id)))
        records = {record.id: record for record in fetch(connection, query)}
    found = [
        Addition(records[id_], edit, step)
        for id_, edit in made.items()
        for step in edit.steps
        if step.proposal == id_ and id_ in records
    ]
    return sorted(found, key=lambda addition: (-addition.edit.id, addition.record.id))


def watched(engine: sa.Engine, wiki: str, limit: int) -> list[Watched]:
    """The latest edits of which something still stands."""
    stands = sa.exists().where(additions.c.edit_id == edits.c.id, STANDING)
    query = sa.select(edits.c.id, edits.c.item, edits.c.watched).filter_by(wiki=wiki).where(stands)
    with engine.connect() as connection:
        return [Watched(*row) for row in connection.execute(query.order_by(edits.c.id.desc()).limit(limit))]


def record_check(batch: Batch, edit: Watched, revision: int, missing: Collection[Record]) -> list[Record]:
    """Note what is missing at this revision, and return what of it is news. An undo under way is no revert."""
    undoing = sa.select(edits.c.id).filter_by(wiki=batch.wiki, item=edit.item, purpose=Purpose.UNDO).where(UNSETTLED)
    with batch.locked() as connection:
        if connection.execute(undoing).first():
            return []
        connection.execute(edits.update().filter_by(id=edit.edit).values(watched=revision))
        news = []
        for record in missing:
            standing = additions.update().filter_by(proposal_id=record.id).where(STANDING)
            if connection.execute(standing.values(reverted=now())).rowcount:
                move(connection, record, State.REVERTED, f"batch {batch.id}", f"gone by revision {revision}")
                news.append(record)
        return news


def reverted_edits(engine: sa.Engine, wiki: str, since: datetime) -> int:
    query = sa.select(sa.func.count(additions.c.edit_id.distinct())).select_from(additions.join(edits))
    with engine.connect() as connection:
        return connection.scalar(query.where(edits.c.wiki == wiki, additions.c.reverted > since)) or 0
