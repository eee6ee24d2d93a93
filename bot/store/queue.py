"""Finding proposals. Whether one waits is for the write policy to say."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from bot.domain.proposals import State, TaskName
from bot.store import statistics
from bot.store.borders import RECORDS, Record, among, with_ids
from bot.store.schema import handouts, history, now, outcomes, proposals, readings, sightings
from bot.store.search import entries, fold, has_entry, matching_names
from bot.store.serialization import directions_in
from bot.store.write_policy import NOT_PROPOSALS, Policy, Status
from bot.util.chunks import chunked

PAGE = 50
AT_ONCE = 500
COUNTED = 1000
SUGGESTED = 8

column = proposals.c

_SECOND_TASKS = [task for task in TaskName if task.kind is not task]
"""Those that propose for the rows of another, as `map` does where `borders` found no article."""
_NEXT_DOUBTS = sa.select(sa.func.min(column.doubts)).where(
    column.state == State.OPEN, column.doubts > sa.bindparam("after")
)
"""Leaps through the index, where DISTINCT would read all of it."""


@dataclass(frozen=True)
class Filter:
    statuses: tuple[Status, ...] = (Status.REVIEW,)
    """Empty for every proposal."""
    search: str = ""
    task: TaskName | None = None
    regions: tuple[str, ...] = ()
    """Ids or labels; any of them will do."""
    reason: str = ""
    least: float | None = None
    most: float | None = None
    run: int | None = None
    items: tuple[str, ...] | None = None
    """The ids of the subjects."""
    languages: tuple[str, ...] = ()
    """The languages that the source article may be in. A proposal that quotes none fits any."""
    batch: str = ""
    free_for: str = ""
    """Leaves out the cards that are handed to others than this holder."""

    def conditions(self, policy: Policy) -> Iterator[sa.ColumnElement[bool]]:
        if Status.SILENT in self.statuses:  # no article speaks of these either, and they have a suggestion
            yield policy.having(*self.statuses) | (policy.having(Status.REVIEW) & column.task.in_(_SECOND_TASKS))
        else:
            yield policy.having(*self.statuses) if self.statuses else column.state.not_in(NOT_PROPOSALS)
        if self.search:
            yield matching_names(self.search)
        if self.items is not None:
            yield among(column.subject, self.items)
        if self.task:
            yield column.task == self.task
        if self.regions:
            yield sa.or_(*(has_entry(column.regions, fold(region)) for region in self.regions))
        if self.reason:
            yield policy.held_for(self.reason)
        if self.languages:
            yield column.language.in_([*self.languages, ""])
        if self.batch:
            yield column.id.in_(sa.select(outcomes.c.proposal_id).filter_by(batch_id=self.batch))
        if self.free_for:
            held = (handouts.c.holder != self.free_for) & (handouts.c.until > now())
            yield ~sa.exists().where(handouts.c.proposal_id == column.id, held)
        if self.least is not None:
            yield column.confidence >= self.least
        if self.most is not None:
            yield column.confidence <= self.most
        if self.joins_sightings:
            yield (sightings.c.run_id == self.run) & (sightings.c.proposal_id == column.id)
        elif self.run is not None:  # a silent border belongs to the run that last read its place
            read = sa.exists().where(*(readings.c[name] == column[name] for name in ("subject", "task", "wiki")))
            seen = column.id.in_(sa.select(sightings.c.proposal_id).filter_by(run_id=self.run))
            yield seen | ((column.state == State.SILENT) & read.where(readings.c.run_id == self.run))

    @property
    def joins_sightings(self) -> bool:
        return self.run is not None and Status.SILENT not in self.statuses


class Queue:
    """Reads through one connection, under one policy."""

    def __init__(self, connection: sa.Connection, policy: Policy) -> None:
        self.connection, self.policy = connection, policy

    def page(self, wanted: Filter, after: int = 0, size: int = PAGE) -> list[Record]:
        """The next records in the order in which they were proposed."""
        return self._records(self._ids(wanted, after, size))

    def listing(self, wanted: Filter, after: int, size: int) -> tuple[list[Record], int | None]:
        """A page, and how many fit in all. A filter that reads every row stops counting at `COUNTED`, giving None."""
        if not (wanted.search or wanted.task or wanted.regions or wanted.run or wanted.reason or wanted.languages):
            return self.page(wanted, after, size), self.count(wanted)
        ids = self._ids(wanted, 0, COUNTED + 1)
        if len(ids) > COUNTED:
            return self.page(wanted, after, size), None
        return self._records([each for each in ids if each > after][:size]), len(ids)

    def ids(self, wanted: Filter) -> list[int]:
        """The ids of all proposals that fit, in order."""
        return sorted(self.connection.scalars(sa.select(column.id).where(*wanted.conditions(self.policy))).all())

    def rows(self, ids: Sequence[int]) -> Iterator[list[tuple[Any, ...]]]:
        """The rows for `borders.from_rows`, some hundred at a time."""
        query = RECORDS.where(column.id.in_(sa.bindparam("ids", expanding=True))).order_by(column.id)
        for some in chunked(ids, AT_ONCE):
            yield [*map(tuple, self.connection.execute(query, {"ids": some}).all())]

    def pages(self, wanted: Filter) -> Iterator[list[Record]]:
        return (with_ids(self.connection, some) for some in chunked(self.ids(wanted), AT_ONCE))

    def count(self, wanted: Filter) -> int:
        query = sa.select(sa.func.count()).select_from(proposals).where(*wanted.conditions(self.policy))
        return self.connection.scalar(query) or 0

    def statuses(self, wanted: Filter) -> Counter[Status]:
        """How many of the proposals that fit have each status."""
        return statistics.statuses(self.connection, self.policy, *wanted.conditions(self.policy))

    def reasons(self) -> Counter[str]:
        """Why the waiting proposals were held back, and how many for each reason."""
        return statistics.waiting_reasons(self.connection, self.policy)

    def reason_kinds(self) -> list[str]:
        """The reasons that open proposals may have, without counting."""
        doubts = [""]
        while following := self.connection.scalar(_NEXT_DOUBTS, {"after": doubts[-1]}):
            doubts.append(following)
        undoubted = sa.select(column.hold).distinct().where(column.state == State.OPEN, column.doubts == "")
        kinds = {kind for each in doubts for kind in entries(each)} | set(self.connection.scalars(undoubted))
        return [*sorted(kinds - {""}), *(kind for _, kind in self.policy.further_reasons() if isinstance(kind, str))]

    def region_names(self, typed: str) -> list[str]:
        """Regions that have proposals and whose name holds this text, as suggestions."""
        if not (part := fold(typed)):
            return []
        query = sa.select(column.id, column.regions).where(sa.func.instr(column.regions, part) > 0).limit(COUNTED)
        examples = {name: id_ for id_, row in self.connection.execute(query) for name in entries(row) if part in name}
        best = sorted(examples, key=lambda name: (not name.startswith(part), len(name), name))[:SUGGESTED]
        found = (record.proposal for record in self._records([examples[name] for name in best]))
        labels = {fold(place.label): place.label for each in found for place in (*each.regions, each.subject)}
        return [labels[name] for name in best if name in labels]

    def claims_outdated(self, run_id: int, records: Collection[Record]) -> dict[int, str]:
        """What a run read, by the record's id, where the proposal now holds what another run read."""
        query = sa.select(sightings).filter_by(run_id=run_id).where(sightings.c.proposal_id.in_(r.id for r in records))
        read = {row.proposal_id: directions_in(row.directions) for row in self.connection.execute(query)}
        differ = (r for r in records if read.get(r.id) and set(read[r.id]) != set(r.proposal.directions))
        return {record.id: record.proposal.claim(read[record.id]) for record in differ}

    def history(self, record: Record) -> list[dict[str, Any]]:
        events = sa.select(history.c.at, history.c.actor, history.c.state, history.c.note)
        rows = self.connection.execute(events.filter_by(proposal_id=record.id).order_by(history.c.id))
        return [{str(name): value for name, value in row.items()} for row in rows.mappings()]

    def _ids(self, wanted: Filter, after: int, size: int) -> Sequence[int]:
        position = (
            sightings.c.proposal_id if wanted.joins_sightings else column.id
        )  # the same; this one needs no sorting
        query = sa.select(column.id).where(*wanted.conditions(self.policy), position > after)
        return self.connection.scalars(query.order_by(position).limit(size)).all()

    def _records(self, ids: Sequence[int]) -> list[Record]:
        return with_ids(self.connection, ids)
