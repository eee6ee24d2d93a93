"""A veto stays with its statement when the item at either end is merged into another."""

from collections.abc import Collection, Iterable, Mapping, Sequence

import sqlalchemy as sa

from bot.domain.proposals import Proposal, TaskName
from bot.store.borders import Ends, Record, count_again, ends_of, with_ids
from bot.store.database import insert_rows
from bot.store.schema import vetoes


class Vetoes:
    """The vetoes of one task on one wiki whose subject or target is among some items."""

    def __init__(self, connection: sa.Connection, task: TaskName, wiki: str, items: Collection[str]) -> None:
        self._connection, self._own = connection, {"kind": task.kind, "wiki": wiki}
        near = vetoes.c.subject.in_(items) | vetoes.c.target.in_(items)
        rows = connection.execute(sa.select(vetoes).filter_by(**self._own).where(near)).all()
        records = {record.id: record for record in with_ids(connection, (row.proposal_id for row in rows))}
        self.by_ends: dict[Ends, Record] = {
            (row.subject, row.target): records[row.proposal_id] for row in rows if row.proposal_id in records
        }

    def follow_merges(self, merged: Mapping[str, str]) -> None:
        """`merged` gives the items that are now redirects, and where they lead."""
        for (subject, target), record in list(self.by_ends.items()):
            self._extend(record, (merged.get(subject, subject), merged.get(target, target)))

    def recognise(self, proposals: Sequence[Proposal]) -> None:
        """Find vetoed statements under new ids, also where no redirect is known."""
        known = {mark: record for record in self.by_ends.values() for mark in _marks(record.proposal)}
        unmerged = {proposal.subject.id for proposal in proposals if proposal.target}
        for proposal in proposals if known else ():
            for record in filter(None, map(known.get, _marks(proposal))):
                if record.proposal.subject.id == proposal.subject.id or record.proposal.subject.id not in unmerged:
                    self._extend(record, ends_of(proposal))

    def _extend(self, record: Record, ends: Ends) -> None:
        if all(ends) and ends not in self.by_ends:
            self.by_ends[ends] = record
            row = {"subject": ends[0], "target": ends[1], "proposal_id": record.id}
            insert_rows(self._connection, vetoes, [row | self._own], only_new=True)
            count_again(self._connection, *ends)


def _marks(proposal: Proposal) -> Iterable[tuple[str, ...]]:
    """The keys by which a statement can be recognised after a merge.

    If the target is merged, the statement keeps its id. If the subject is, the statement gets a new id, but the
    subject's article moves along and still names the same target.
    """
    if proposal.statement:
        yield (proposal.statement,)
    for quote in proposal.quotes:
        if quote.side == "subject":
            yield quote.site, quote.title, ends_of(proposal)[1]
