"""The record of edits: the intent before each is sent, what became of it, and what of it stands on the wiki."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

import msgspec
import sqlalchemy as sa
from msgspec.structs import replace

from bot.domain.decisions import SENT
from bot.domain.edit_outcomes import Doubted, Outcome, ReasonGone, ReviewerBlocked, Saved, Undone
from bot.domain.edits import Edit, Purpose, Stage, Step
from bot.domain.proposals import NEEDS_A_DIRECTION, Proposal, State, TaskName
from bot.settings.editing import Editing
from bot.store.batches import Batch
from bot.store.borders import (
    ROWS,
    Change,
    Record,
    among,
    count_again,
    fetch,
    latest_findings,
    lock,
    put_findings,
    restate,
    restate_all,
)
from bot.store.database import insert_rows, writing
from bot.store.decisions import PASSED_OVER, approvals, lapses, withdraw
from bot.store.findings import read_again
from bot.store.schema import (
    additions,
    batches,
    clearances,
    edits,
    now,
    outcomes,
    proposals,
    reopenings,
    runs,
    sightings,
)
from bot.store.serialization import as_json

UNSETTLED = edits.c.stage.not_in([Stage.DONE, Stage.NOT_SAVED])
STANDING = additions.c.undone.is_(None) & additions.c.reverted.is_(None)
ONCE_WRITTEN = (State.WRITTEN, State.REVERTED, State.UNDONE)
REOPENABLE = (State.UNDONE, State.REFUSED, *PASSED_OVER)

ReportOutcome = Callable[[Record, Outcome], None]


class Addition(NamedTuple):
    record: Record
    edit: Edit
    step: Step

    @property
    def written(self) -> Proposal:
        """With the directions that were written, which may be a reviewer's."""
        return replace(self.record.proposal, directions=self.record.directions)


class WatchedEdit(NamedTuple):
    edit: int
    item: str
    revision: int
    """The item's revision when it was last checked for reverts."""

    def condition(self) -> sa.ColumnElement[bool]:
        return edits.c.id == self.edit


class UndoTarget(NamedTuple):
    """What one batch wrote, on all its items or on some; with `run`, only what that run proposed."""

    batch: str
    items: tuple[str, ...] | None = None
    run: int | None = None

    def condition(self) -> sa.ColumnElement[bool]:
        """On `edits` joined with `additions`."""
        return (edits.c.batch_id == self.batch) & _on(self.items) & _from_run(self.run)


class Attempt(NamedTuple):
    batch: str
    revision: int | None
    """Of the edit that wrote it, if one did."""
    outcome: str
    """Why it was not saved."""


class Clearance(NamedTuple):
    revision: int = 0
    """Up to this revision, no removal of what the proposal would add was found."""
    gap: str = ""
    """Why a removal may have been missed; empty if the whole history was checked."""


class Ledger:
    """One batch's access to the record. Each method is one transaction, so that the record is true after a crash."""

    def __init__(self, batch: Batch, report: ReportOutcome) -> None:
        self.batch, self._report = batch, report
        self.outcomes: dict[int, Outcome] = {}
        """The last outcome of each proposal that this batch has dealt with."""
        self.passed_over: set[int] = set()
        """The proposals that it has concluded without an edit."""
        self.saved = 0
        """How many edits this batch has saved, repairs aside."""

    def unsettled(self, item: str | None = None) -> list[Edit]:
        return unsettled(self.batch.engine, self.batch.wiki, item)

    def records(self, edit: Edit) -> dict[int, Record]:
        with self.batch.engine.connect() as connection:
            return {record.id: record for record in fetch(connection, ROWS.where(_of(edit)))}

    def known_revisions(self, item: str) -> set[int]:
        with self.batch.engine.connect() as connection:
            return set(connection.scalars(sa.select(edits.c.revision).filter_by(wiki=self.batch.wiki, item=item)))

    def met_before(self, records: Collection[Record], outcome: Outcome) -> bool:
        """Whether an earlier batch had this outcome for one of the proposals."""
        same = sa.select(outcomes).filter_by(name=outcome.name).where(outcomes.c.batch_id != self.batch.id)
        with self.batch.engine.connect() as connection:
            return bool(connection.execute(same.where(outcomes.c.proposal_id.in_(r.id for r in records))).first())

    def intend(self, edit: Edit, records: Collection[Record] = ()) -> Edit | None:
        """Record that an edit is about to be sent.

        None if the lease or the turn is lost, a record has changed, or another job has made the last trial edit.
        """
        unreviewed = edit.purpose is Purpose.ADD and not all(record.is_reviewed for record in records)
        with self.batch.locked() as connection:
            tasks = {record.proposal.task for record in records if unreviewed}
            if any(trial_edits_left(connection, self.batch.wiki, self.batch.editing, task) <= 0 for task in tasks):
                return None
            urgent = edit.purpose is Purpose.REPAIR
            if not self.batch.holds(connection, edit.item) or not self.batch.take_turn(connection, urgent=urgent):
                return None
            checked = {(record.id, record.version, record.facts.of_other_cards) for record in records}
            ids = [record.id for record in records if edit.purpose is Purpose.ADD]
            for record in lock(connection, proposals.c.id.in_(ids)):
                if (record.id, record.version, record.facts.of_other_cards) not in checked:
                    connection.rollback()
                    return None
                followed = approval.id if (approval := record.standing.approval) else 0
                restate(connection, record, _actor(edit.batch), outcome=State.WRITING, followed=followed)
            edit = replace(edit, sent=now())
            row = {"batch_id": edit.batch, "wiki": self.batch.wiki, "item": edit.item, "purpose": edit.purpose}
            trial = unreviewed and not self.batch.editing.bot_flag
            insert = edits.insert().values(**row, trial=trial, stage=Stage.SENT, sent=edit.sent, body=as_json(edit))
            return replace(edit, id=connection.execute(insert).lastrowid)

    def not_saved(self, edit: Edit, *, for_sure: bool) -> None:
        """Its proposals are pending again."""
        with self.batch.locked() as connection:
            moved = _advance(connection, edit, Stage.NOT_SAVED if for_sure else Stage.NOT_FOUND)
            for record in lock(connection, _of(edit)) if moved and edit.stage is Stage.SENT else ():
                if record.state is State.WRITING:
                    restate(connection, record, _actor(edit.batch), "the edit was not saved", outcome=None)

    def changed_nothing(self, edit: Edit) -> None:
        """The wiki saw no change in the edit. If it was a repair, there was nothing to mend."""
        self.not_saved(edit, for_sure=True)
        with self.batch.locked() as connection:
            _close_repaired(connection, edit)

    def saved_as(self, edit: Edit, revision: int) -> Edit:
        with self.batch.locked() as connection:
            # The wiki's word holds even if another applier has meanwhile looked for the edit in vain.
            unplaced = edits.update().filter_by(id=edit.id, revision=None)
            connection.execute(unplaced.values(stage=Stage.SAVED, revision=revision, watched=revision))
            _close_repaired(connection, edit)
            self.batch.end_turn(connection)
        self.saved += edit.batch == self.batch.id and edit.purpose is not Purpose.REPAIR
        return replace(edit, stage=Stage.SAVED, revision=revision)

    def checked(self, edit: Edit, results: Mapping[int, Outcome], damage: Sequence[Step] = ()) -> None:
        """Close a saved edit with the outcomes of its proposals, or leave it open for the repair of its damage."""
        with self.batch.locked() as connection:
            body = as_json(replace(edit, damage=tuple(damage)))
            if not _advance(connection, edit, Stage.OVERWROTE if damage else Stage.DONE, body=body):
                return
            records = {record.id: record for record in lock(connection, _of(edit))}
            concluded = [
                (records[id_], outcome)
                for id_, outcome in results.items()
                if edit.purpose is Purpose.UNDO or records[id_].state not in ONCE_WRITTEN  # else a late duplicate
            ]
            for record, outcome in concluded:
                if isinstance(outcome, Saved):
                    connection.execute(additions.delete().filter_by(proposal_id=record.id))  # undone, then reopened
                    connection.execute(additions.insert().values(proposal_id=record.id, edit_id=edit.id))
                    if (own := record.proposal.retracts) and own.adds_a_claim:
                        note = f"taken back by proposal {record.id}"
                        _end_addition(connection, own.proposal, State.UNDONE, _actor(edit.batch), note)
                _conclude(connection, edit.batch, record, outcome)
        for record, outcome in concluded:
            self._tell(record, outcome)

    def conclude(self, record: Record, outcome: Outcome) -> None:
        """Record an outcome that took no edit."""
        with self.batch.locked() as connection:
            _conclude(connection, self.batch.id, record, outcome)
        self.passed_over.add(record.id)
        self._tell(record, outcome)

    def _tell(self, record: Record, outcome: Outcome) -> None:
        self.outcomes[record.id] = outcome
        self._report(record, outcome)


def edit_from_row(row: sa.Row[Any]) -> Edit:
    edit = msgspec.json.decode(row.body, type=Edit)
    return replace(edit, id=row.id, stage=Stage(row.stage), revision=row.revision or 0, sent=row.sent)


def unsettled(engine: sa.Engine, wiki: str, item: str | None = None) -> list[Edit]:
    """The edits that still need a look at the wiki, newest first."""
    query = sa.select(edits).filter_by(wiki=wiki).where(UNSETTLED).order_by(edits.c.id.desc())
    with engine.connect() as connection:
        return [edit_from_row(row) for row in connection.execute(query.filter_by(item=item) if item else query)]


def trial_edits_left(connection: sa.Connection, wiki: str, editing: Editing, task: TaskName) -> float:
    """How many more edits the task may make without a review. Undoing one does not give it back.

    An edit that has no outcome yet counts for every task.
    """
    if editing.bot_flag:
        return math.inf
    made = sa.select(sa.func.count()).select_from(edits).filter_by(wiki=wiki, trial=True)
    its_own = (outcomes.c.batch_id == edits.c.batch_id) & (proposals.c.subject == edits.c.item)
    made = made.where(~sa.exists().where(outcomes.c.proposal_id == proposals.c.id, its_own, proposals.c.task != task))
    return editing.trial_edits - (connection.scalar(made.where(edits.c.stage != Stage.NOT_SAVED)) or 0)


def has_edits_to_check(engine: sa.Engine, wiki: str) -> bool:
    """Whether there are earlier edits to settle, or to watch for reverts."""
    return bool(unsettled(engine, wiki) or watched(engine, wiki, 1))


def refusals_in_a_row(engine: sa.Engine, wiki: str) -> int:
    """On how many items a filter has refused an edit since the last one was saved. Reopened ones do not count."""
    last_saved = sa.select(edits.c.sent).filter_by(wiki=wiki, stage=Stage.DONE).order_by(edits.c.id.desc()).limit(1)
    query = sa.select(sa.func.count(proposals.c.subject.distinct())).filter_by(state=State.REFUSED, wiki=wiki)
    query = query.where(proposals.c.id.not_in(sa.select(reopenings.c.proposal_id)))
    with engine.connect() as connection:
        since = connection.scalar(last_saved)
        return connection.execute(query.where(proposals.c.updated > since) if since else query).scalar_one()


def last_attempt(connection: sa.Connection, proposal_id: int) -> Attempt | None:
    written = sa.select(edits).join(additions).where(additions.c.proposal_id == proposal_id)
    if edit := connection.execute(written).first():
        return Attempt(edit.batch_id, edit.revision, "")
    tried = sa.select(outcomes).filter_by(proposal_id=proposal_id).join(batches).order_by(batches.c.started.desc())
    row = connection.execute(tried.limit(1)).first()
    return Attempt(row.batch_id, None, f"{row.name}: {row.detail}" if row.detail else row.name) if row else None


def _from_run(run: int | None) -> sa.ColumnElement[bool]:
    if run is None:
        return sa.true()
    proposed = additions.c.proposal_id.in_(sa.select(sightings.c.proposal_id).filter_by(run_id=run))
    return proposed & (edits.c.sent >= sa.select(runs.c.started).filter_by(id=run).scalar_subquery())


def to_undo(
    engine: sa.Engine, wiki: str, batch: str | None, items: tuple[str, ...] | None, run: int | None = None
) -> list[UndoTarget]:
    """The batches that have left something on these items, or whose edits or undo are not settled; newest first."""
    left = sa.exists().where(additions.c.edit_id == edits.c.id, additions.c.undone.is_(None), _from_run(run))
    original = sa.func.coalesce(batches.c.undoes, batches.c.id)
    query = sa.select(original).join_from(edits, batches).where(edits.c.wiki == wiki, _on(items), left | UNSETTLED)
    query = query.where(original == batch) if batch else query
    with engine.connect() as connection:
        found = connection.scalars(query.group_by(original).order_by(sa.func.max(edits.c.id).desc()))
        return [UndoTarget(each, items, run) for each in found]


def not_undone(engine: sa.Engine, which: UndoTarget | WatchedEdit) -> list[Addition]:
    """What these edits added, newest first, unless it has been undone."""
    with engine.connect() as connection:
        found = additions_where(connection, which.condition(), outlines=False).values()
    return sorted(found, key=lambda addition: (-addition.edit.id, addition.record.id))


def additions_where(
    connection: sa.Connection, condition: sa.ColumnElement[bool], *, outlines: bool = True
) -> dict[int, Addition]:
    """What was written and is not undone, by the proposal's id. The condition is on `edits` and `additions`."""
    query = sa.select(edits, additions.c.proposal_id).join(additions).where(additions.c.undone.is_(None), condition)
    decoded: dict[int, Edit] = {}
    made = {
        row.proposal_id: decoded.get(row.id) or decoded.setdefault(row.id, edit_from_row(row))
        for row in connection.execute(query)
    }
    return {
        record.id: Addition(record, made[record.id], step)
        for record in fetch(connection, ROWS.where(among(proposals.c.id, made)), outlines=outlines)
        for step in made[record.id].steps
        if step.proposal == record.id
    }


def watched(
    engine: sa.Engine, wiki: str, limit: int | None = None, written: UndoTarget | None = None
) -> list[WatchedEdit]:
    """The latest edits of which something still stands."""
    stands = sa.exists().where(additions.c.edit_id == edits.c.id, STANDING)
    query = sa.select(edits.c.id, edits.c.item, edits.c.watched).filter_by(wiki=wiki).where(stands)
    query = query.where(written._replace(run=None).condition()) if written else query
    with engine.connect() as connection:
        return [WatchedEdit(*row) for row in connection.execute(query.order_by(edits.c.id.desc()).limit(limit))]


def record_check(batch: Batch, edit: WatchedEdit, revision: int, missing: Collection[Record]) -> list[Record]:
    """Record the missing additions as reverted, and return those not known before.

    An undo under way is not a revert.
    """
    undoing = sa.select(edits.c.id).filter_by(wiki=batch.wiki, item=edit.item, purpose=Purpose.UNDO).where(UNSETTLED)
    with batch.locked() as connection:
        if connection.execute(undoing).first():
            return []
        connection.execute(edits.update().filter_by(id=edit.edit).values(watched=revision))
        return [record for record in missing if mark_reverted(connection, record.id, _actor(batch.id), revision)]


def mark_reverted(connection: sa.Connection, proposal_id: int, actor: str, revision: int) -> bool:
    """False if that was known, or the addition has been undone."""
    return _end_addition(connection, proposal_id, State.REVERTED, actor, f"gone by revision {revision}")


def _end_addition(connection: sa.Connection, proposal_id: int, state: State, actor: str, note: str) -> bool:
    standing = additions.update().filter_by(proposal_id=proposal_id).where(STANDING)
    if not connection.execute(standing, {"reverted" if state is State.REVERTED else "undone": now()}).rowcount:
        return False
    [current] = lock(connection, proposals.c.id == proposal_id)
    set_outcome(connection, current, state, actor, note)
    return True


def reverted_edits(engine: sa.Engine, wiki: str, since: datetime) -> int:
    query = sa.select(sa.func.count(additions.c.edit_id.distinct())).select_from(additions.join(edits))
    with engine.connect() as connection:
        return connection.scalar(query.where(edits.c.wiki == wiki, additions.c.reverted > since)) or 0


def reopen(engine: sa.Engine, wiki: str, batch: str | None, items: tuple[str, ...] | None, actor: str) -> list[Record]:
    """Let `apply` try again what was undone, refused or passed over. Returns the records as they were.

    Unwritten proposals are marked too: they may have been undone from another database, which only the wiki's history
    shows.
    """
    chosen = [proposals.c.wiki == wiki, proposals.c.state.in_([*REOPENABLE, State.APPROVED, State.OPEN])]
    if batch:
        chosen.append(proposals.c.id.in_(sa.select(outcomes.c.proposal_id).filter_by(batch_id=batch)))
    if items is not None:
        chosen.append(proposals.c.subject.in_(items))
    with writing(engine) as connection:
        records = lock(connection, *chosen)
        connection.execute(reopenings.delete().where(among(reopenings.c.proposal_id, [each.id for each in records])))
        insert_rows(connection, reopenings, [{"proposal_id": each.id, "at": now()} for each in records])
        again = [Change(each, "reopened", sets={"outcome": None}) for each in records if each.outcome]
        restate_all(connection, actor, again)
    return records


def reopened(engine: sa.Engine, records: Collection[Record]) -> set[int]:
    """The ids of those that the operator has reopened."""
    query = sa.select(reopenings.c.proposal_id).where(reopenings.c.proposal_id.in_(each.id for each in records))
    with engine.connect() as connection:
        return set(connection.scalars(query))


def cleared(engine: sa.Engine, records: Collection[Record]) -> dict[int, Clearance]:
    """The clearance of each proposal, by its id. One that was made for another statement does not count."""
    statements = {record.id: record.proposal.statement for record in records}
    with engine.connect() as connection:
        rows = connection.execute(sa.select(clearances).where(clearances.c.proposal_id.in_(statements))).all()
    found = {
        row.proposal_id: Clearance(row.revision, row.gap)
        for row in rows
        if row.statement == statements[row.proposal_id]
    }
    return dict.fromkeys(statements, Clearance()) | found


def remember(engine: sa.Engine, record: Record, clearance: Clearance) -> None:
    row = {"proposal_id": record.id, "statement": record.proposal.statement, **clearance._asdict()}
    with writing(engine) as connection:
        connection.execute(clearances.delete().filter_by(proposal_id=record.id))
        connection.execute(clearances.insert().values(row))


def _conclude(connection: sa.Connection, batch: str, record: Record, outcome: Outcome) -> None:
    key = {"batch_id": batch, "proposal_id": record.id}
    connection.execute(outcomes.delete().filter_by(**key))
    connection.execute(outcomes.insert().values(**key, name=outcome.name, detail=outcome.detail))
    if isinstance(outcome, Undone):
        connection.execute(additions.update().filter_by(proposal_id=record.id, undone=None).values(undone=now()))
    if outcome.state is None:
        count_again(connection, record.proposal.subject.id)  # it may no longer count as writable
        return
    [current] = lock(connection, proposals.c.id == record.id)
    actor, note = _actor(batch), str(outcome)
    if outcome.state in SENT:
        set_outcome(connection, current, outcome.state, actor, note)
    elif current.version != record.version or current.state in ONCE_WRITTEN:
        return  # the outcome is about a claim that no longer stands
    elif isinstance(outcome, ReviewerBlocked):
        withdraw(connection, current, approvals(current, current.reviewer), actor, note)
    elif isinstance(outcome, Doubted):
        restate(connection, current, actor, note, lapses(current), hold=outcome.detail)
    elif isinstance(outcome, ReasonGone):
        _end_removal(connection, current, actor, note)
    else:  # if the evidence is stale a person is asked again, unless they gave the direction themselves
        is_moot = outcome.state is State.STALE and not current.correction
        restate(connection, current, actor, note, lapses(current) if is_moot else (), outcome=outcome.state)


def _end_removal(connection: sa.Connection, record: Record, actor: str, note: str) -> None:
    """It waits again if another reason was found since. Else its finding goes, so that the same reason is news."""
    latest = latest_findings(connection, [record]).get(record.id, record.proposal)
    has_another_reason = latest.doubts[0].kind != record.proposal.doubts[0].kind if latest.retracts else False
    if not has_another_reason:
        put_findings(connection, record.proposal.task, {record.id: []})
    restate(connection, record, actor, note, lapses(record), outcome=None if has_another_reason else State.STALE)


def set_outcome(connection: sa.Connection, record: Record, state: State, actor: str, note: str) -> None:
    """Mark a locked record as written, reverted or undone. Reverted is for good, and undone waits for `reopen`."""
    if record.state in (State.REVERTED, State.UNDONE):
        return
    latest = latest_findings(connection, [record]).get(record.id)
    if state is not State.WRITTEN and not (latest and latest.found in NEEDS_A_DIRECTION):
        # A run has seen the edit on the wiki, where it no longer is.
        put_findings(connection, record.proposal.task, {record.id: [(0, record.proposal)]})
        read_again(connection, record)
    restate(connection, record, actor, note, outcome=state)


def _close_repaired(connection: sa.Connection, edit: Edit) -> None:
    if edit.repairs:
        connection.execute(edits.update().filter_by(id=edit.repairs).values(stage=Stage.DONE))


def _advance(connection: sa.Connection, edit: Edit, stage: Stage, **columns: Any) -> bool:
    """Move the edit to another stage. False if another job has moved it first."""
    unchanged = edits.update().filter_by(id=edit.id, stage=edit.stage)
    return bool(connection.execute(unchanged.values(stage=stage, **columns)).rowcount)


def _of(edit: Edit) -> sa.ColumnElement[bool]:
    return proposals.c.id.in_([step.proposal for step in edit.steps])


def _on(items: tuple[str, ...] | None) -> sa.ColumnElement[bool]:
    return sa.true() if items is None else edits.c.item.in_(items)


def _actor(batch: str) -> str:
    return f"batch {batch}"
