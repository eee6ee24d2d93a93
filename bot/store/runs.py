"""What a run leaves in the store, and discarding or pruning it. Decisions and what `undo` needs always stay."""

import os
import socket
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any, NamedTuple

import sqlalchemy as sa
from msgspec.structs import replace
from tenacity import retry, retry_if_exception_type, stop_after_attempt, wait_random_exponential

from bot.domain.decisions import SENT, standing
from bot.domain.proposals import DISCARDED, NEEDS_A_DIRECTION, Found, Proposal, State, TaskName
from bot.domain.tasks import COVERED_TASK
from bot.domain.write_thresholds import Decision, Verdict, decide
from bot.settings.review import OPERATOR
from bot.store import coverage_counting
from bot.store.batches import has_died
from bot.store.borders import (
    FACTS,
    Change,
    Ends,
    Numbered,
    Record,
    among,
    columns_of,
    ends_of,
    finding_rows,
    lock,
    of_places,
    put_findings,
    rank,
    record_of,
    restate,
    restate_all,
)
from bot.store.database import count_rows, insert_rows, writing
from bot.store.decisions import UNDECIDED, lapses
from bot.store.findings import findings_of, read_again
from bot.store.merged_items import Vetoes
from bot.store.schema import findings, history, now, proposals, readings, runs, sightings
from bot.store.serialization import as_json, unpack
from bot.store.write_policy import GAINSAID, NOT_PROPOSALS, Policy
from bot.util.chunks import chunked
from bot.util.errors import UsageError

ROWS_AT_ONCE = 500
IN_FORCE = (State.APPROVED, State.REJECTED, State.DISPUTED, *SENT)
"""The states of a veto in which it answers for its statement after a merge too."""

Results = list[tuple[Proposal, Verdict]]

_again_if_dropped = retry(  # a lost connection, a deadlock, or another job that stored the same subject first
    retry=retry_if_exception_type((sa.exc.OperationalError, sa.exc.IntegrityError)),
    stop=stop_after_attempt(4),
    wait=wait_random_exponential(0.5),
    reraise=True,
)


SILENCE = timedelta(minutes=10)
"""A run that has stored nothing for this long may have died on another host."""


class Ending(StrEnum):
    FINISHED = "finished"
    STOPPED = "stopped"
    FAILED = "failed"
    DISCARDED = "discarded"
    """In place of any other, once the operator has discarded the run."""


class SubjectReading(NamedTuple):
    """All proposals for one subject, and a fingerprint of everything that they depend on."""

    fingerprint: str
    proposals: list[Proposal]

    @property
    def failed(self) -> bool:
        """The item could not be read, which says nothing about its borders."""
        return any(not each.target and each.skipped and each.skipped.is_failure for each in self.proposals)

    @property
    def is_gone(self) -> bool:
        """The item was merged or deleted."""
        return not (self.fingerprint or self.failed or any(each.target for each in self.proposals))


GONE = SubjectReading("", [])


class Run:
    """One run's access to the store."""

    def __init__(
        self,
        engine: sa.Engine,
        task: TaskName,
        wiki: str,
        scope: str = "",
        recipe: str = "",
        log: str = "",
        *,
        snapshot: bool = False,
    ) -> None:
        self._engine, self._task, self._wiki, self._own = engine, task, wiki, {"task": task, "wiki": wiki}
        self._rows = (proposals.c.kind == task.kind) & (proposals.c.wiki == wiki)
        self.counts: Counter[tuple[Decision, str]] = Counter()
        with writing(engine) as connection:
            alike = sa.select(runs.c.ending).filter_by(recipe=recipe, **self._own).order_by(runs.c.id.desc())
            last = connection.execute(alike.limit(1)).first()
            self.resumes = last is not None and last.ending not in (Ending.FINISHED, Ending.DISCARDED)
            """Whether it goes on with the listing of a run that did not finish. Every place is checked afresh."""
            row = {"scope": scope, "recipe": recipe, "log": log, "started": now(), "seen": now(), "counts": "{}"}
            row |= {"host": socket.gethostname(), "pid": os.getpid(), "snapshot": snapshot}
            self.id: int = connection.execute(runs.insert().values(**self._own, **row)).lastrowid
        self._actor = f"run {self.id}"

    @_again_if_dropped
    def unchanged(self, fingerprints: Mapping[str, str]) -> dict[str, SubjectReading]:
        """What was last found for those of the subjects that had the same fingerprint then."""
        query = sa.select(readings.c.subject, readings.c.fingerprint).filter_by(**self._own)
        with self._engine.connect() as connection:
            stored = connection.execute(query.where(readings.c.subject.in_(fingerprints)))
            same = [subject for subject, fingerprint in stored if fingerprint == fingerprints[subject]]
            found = findings_of(connection, self._task, self._wiki, same)
        return {subject: SubjectReading(fingerprints[subject], found[subject]) for subject in same}

    @_again_if_dropped
    def maybe_merged(self, subjects: Collection[str], neighbours: Collection[str]) -> set[str]:
        """The stored items near these whose merge would matter: the ends of vetoes, and places in the coverage.

        A place that was merged into one of the subjects had no neighbour but theirs.
        """
        near = {*subjects, *neighbours}
        with self._engine.connect() as connection:
            found = {end for ends in Vetoes(connection, self._task, self._wiki, near).by_ends for end in ends}
            if self._task is COVERED_TASK:
                borders = sa.select(proposals.c.subject, proposals.c.target)
                borders = borders.where(self._rows, proposals.c.found != Found.NO_BORDER)
                adjoining = {row.subject for row in connection.execute(borders.where(among(proposals.c.target, near)))}
                theirs = connection.execute(borders.where(among(proposals.c.subject, adjoining.difference(subjects))))
                found |= adjoining - {
                    row.subject for row in theirs if row.target not in near and row.subject not in near
                }
        return found.difference(subjects)

    @_again_if_dropped
    def follow_merges(self, merged: Mapping[str, str], policy: Policy) -> None:
        """Let what people said no to hold for the items that these were merged into, and forget the old items."""
        with writing(self._engine) as connection:
            Vetoes(connection, self._task, self._wiki, merged).follow_merges(merged)
            self._store(connection, dict.fromkeys(merged, GONE), policy)

    def record(self, found: Mapping[str, SubjectReading], policy: Policy) -> Results:
        """Store the readings of some subjects, and give the write policy's verdict on each proposal."""
        results, self.counts = self._record(found, policy)
        return results

    def end(self, ending: Ending) -> None:
        with writing(self._engine) as connection:
            connection.execute(runs.update().filter_by(id=self.id).values(ending=ending, seen=now()))

    @_again_if_dropped
    def _record(
        self, found: Mapping[str, SubjectReading], policy: Policy
    ) -> tuple[Results, Counter[tuple[Decision, str]]]:
        with writing(self._engine) as connection:
            records = self._store(connection, {id_: each for id_, each in found.items() if not each.failed}, policy)
            made = [proposal for reading in found.values() for proposal in reading.proposals]
            results = [(each, policy.verdict(each, records.get(ends_of(each)))) for each in made]
            counts = self.counts + Counter((verdict.decision, verdict.reason.kind) for _, verdict in results)
            nested = {d: {kind: n for (decision, kind), n in counts.items() if decision is d} for d in Decision}
            connection.execute(runs.update().filter_by(id=self.id).values(counts=as_json(nested), seen=now()))
        return results, counts

    def _store(
        self, connection: sa.Connection, found: Mapping[str, SubjectReading], policy: Policy
    ) -> dict[Ends, Record]:
        """Returns the record that answers for each border: its own, or one that was vetoed before a merge."""
        read = {subject: reading for subject, reading in found.items() if not reading.is_gone}
        borders, gone = _by_border(read.values()), found.keys() - read.keys()
        records = {ends_of(it.proposal): it for it in lock(connection, self._rows, of_places(self._task, found))}
        if self._task.about.is_paired:  # the other end may have found what this reading does not speak of
            records = {ends: it for ends, it in records.items() if ends in borders or gone.intersection(ends)}
        before = self._findings(connection, records.values())
        vetoes = Vetoes(connection, self._task, self._wiki, {end for ends in borders for end in ends})
        vetoes.recognise([each for reading in read.values() for each in reading.proposals])
        self._keep_readings(connection, read, gone)

        new = {ends: numbered for ends, numbered in borders.items() if ends not in records}
        changes, replaced = {}, {}
        for ends, record in records.items():
            old, latest, veto = before[record.id], borders.get(ends, []), vetoes.by_ends.get(ends, record)
            if self._keeps_its_findings(connection, record, old, latest):
                continue
            reopens = (veto.id == record.id or veto.state not in IN_FORCE) and _reopens(record, old, latest)
            if latest != old:
                replaced[record.id] = latest
                self._outdate_other_tasks(connection, record, _first(latest))
            if latest != old or reopens:
                change = Change(record, _note_on(_first(latest), policy))
                changes[ends] = change._replace(said=lapses(record), sets={"outcome": None}) if reopens else change
        put_findings(connection, self._task, replaced)
        records |= zip(changes, restate_all(connection, self._actor, [*changes.values()]), strict=True)
        records |= self._insert(connection, new, policy)
        for ends in borders.keys() & vetoes.by_ends.keys():
            records[ends] = self._inherit(connection, records[ends], vetoes.by_ends[ends])
        seen = [
            {"run_id": self.id, "proposal_id": records[ends].id, "directions": ",".join(finding.directions)}
            for ends, [(_, finding), *_] in borders.items()
            if not finding.skipped
        ]
        insert_rows(connection, sightings, seen, only_new=True)
        return records

    def _findings(self, connection: sa.Connection, records: Collection[Record]) -> dict[int, Numbered]:
        query = sa.select(findings.c.proposal_id, findings.c.position, findings.c.body).filter_by(task=self._task)
        query = query.where(among(findings.c.proposal_id, [record.id for record in records]))
        found = defaultdict(list)
        for id_, position, body in connection.execute(query.order_by(findings.c.proposal_id, findings.c.nth)):
            found[id_].append((position, unpack(body)))
        return found

    def _keeps_its_findings(self, connection: sa.Connection, record: Record, old: Numbered, new: Numbered) -> bool:
        """A proposal outlasts a failed reading, and an audit leaves alone what `watch` has proposed."""
        was, finding = _first(old), _first(new)
        if not (was and finding and finding.skipped):
            return False
        if has_failed := finding.skipped.is_failure and was.found is Found.PROPOSAL:
            read_again(connection, record)
        return has_failed or bool(was.retracts)

    def _inherit(self, connection: sa.Connection, record: Record, veto: Record) -> Record:
        """Apply what was said of the same statement before a merge. Returns the record that answers for it."""
        if veto.id == record.id or record.reviewer:
            return record
        is_undecided, note = record.state in UNDECIDED, f"it was proposal {veto.id} before a merge"
        if veto.state not in IN_FORCE:  # a correction that can no longer be written
            is_news = is_undecided and not record.facts.hold
            return restate(connection, record, self._actor, note, hold=GAINSAID) if is_news else record
        if is_undecided:
            restate(connection, record, self._actor, note, outcome=State.WITHDRAWN)
        return veto

    def _outdate_other_tasks(self, connection: sa.Connection, record: Record, finding: Proposal | None) -> None:
        """Drop what they found, if the statement has a direction by now or the border is gone."""
        found = finding.found if finding else Found.NO_BORDER
        if found is Found.DIRECTION or (found is Found.NO_BORDER and self._task is self._task.kind):
            others = findings.delete().filter_by(proposal_id=record.id).where(findings.c.task != self._task)
            if connection.execute(others).rowcount:
                read_again(connection, record, but=self._task)

    def _insert(self, connection: sa.Connection, new: Mapping[Ends, Numbered], policy: Policy) -> dict[Ends, Record]:
        if not new:
            return {}
        at, kind = now(), self._task.kind
        in_order = sorted(new.items(), key=lambda border: rank(border[1][0][1]))  # so that proposals are numbered first
        fresh = {ends: standing(finding, finding) for ends, [(_, finding), *_] in in_order}
        rows = {
            ends: {"subject": ends[0], "target": ends[1], "kind": kind, "wiki": self._wiki, "hold": ""}
            | {"version": 1, "updated": at, **columns_of(each, each.proposal)}
            for ends, each in fresh.items()
        }
        insert_rows(connection, proposals, [*rows.values()])
        query = sa.select(*proposals.c["id", "subject", "target"], *FACTS.of_other_cards).where(self._rows)
        stored = connection.execute(query.where(proposals.c.subject.in_({subject for subject, _ in new}))).all()
        ids = {(subject, target): id_ for id_, subject, target, *_ in stored}
        facts = {(subject, target): rest for _, subject, target, *rest in stored}
        insert_rows(connection, findings, [row for ends in rows for row in finding_rows(ids[ends], new[ends])])
        events = [
            {"proposal_id": ids[ends], "at": at, "actor": self._actor, "state": state, "note": _note_on(each, policy)}
            for ends, (each, state, *_) in fresh.items()
            if state is State.OPEN
        ]
        insert_rows(connection, history, events)
        return {ends: record_of(row | {"id": ids[ends]}, fresh[ends], facts[ends]) for ends, row in rows.items()}

    def _keep_readings(
        self, connection: sa.Connection, read: Mapping[str, SubjectReading], gone: Collection[str]
    ) -> None:
        connection.execute(readings.delete().filter_by(**self._own).where(readings.c.subject.in_([*read, *gone])))
        rows = [
            {"subject": subject, "label": _label(subject, made).casefold()[:255], **self._own}
            | {"run_id": self.id, "fingerprint": fingerprint}
            for subject, (fingerprint, made) in read.items()
        ]
        insert_rows(connection, readings, rows)
        if self._task.kind is COVERED_TASK:
            coverage_counting.forget(connection, gone, self._wiki)
            made = {subject: reading.proposals for subject, reading in read.items()}
            coverage_counting.note_places(connection, self._wiki, made, replace=self._task is COVERED_TASK)
            coverage_counting.note_outlines(connection, made)


class Discarded(NamedTuple):
    withdrawn: int
    shared: int
    """Undecided, but kept because another run proposed the same."""
    decided: int


def discard(engine: sa.Engine, run_id: int) -> Discarded:
    """Withdraw the undecided proposals that rest on this run alone, and forget what it read where none is left."""
    seen = sa.select(proposals.c.id).join(sightings).where(sightings.c.run_id == run_id)
    undecided = seen.where(proposals.c.state == State.OPEN)
    with writing(engine) as connection:
        run = connection.execute(sa.select(runs).filter_by(id=run_id)).first()
        if not run:
            raise UsageError(f"there is no run {run_id}; `borderbot status` lists the runs")
        if run_state(run) == "running":
            raise UsageError(f"run {run_id} is still running; stop it first")
        connection.execute(runs.update().filter_by(id=run_id).values(ending=Ending.DISCARDED))
        own = undecided.where(proposals.c.task == run.task, ~_confirmed_by_another(run_id))
        withdrawn = _drop_findings(connection, run, connection.scalars(own).all())

        place = [proposals.c[name] == readings.c[name] for name in ("subject", "task", "wiki")]
        needed = sa.exists().where(*place, proposals.c.state.not_in([State.WITHDRAWN, *NOT_PROPOSALS]))
        unneeded = (readings.c.run_id == run_id) & ~needed.correlate(readings)
        subjects = connection.scalars(sa.select(readings.c.subject).where(unneeded)).all()
        for some in chunked(subjects, ROWS_AT_ONCE):
            silent = sa.select(proposals.c.id).filter_by(task=run.task, wiki=run.wiki, state=State.SILENT)
            _drop_findings(connection, run, connection.scalars(silent.where(proposals.c.subject.in_(some))).all())
            connection.execute(readings.delete().filter_by(run_id=run_id).where(readings.c.subject.in_(some)))
        if run.task == COVERED_TASK:
            coverage_counting.forget(connection, subjects, run.wiki)
        decided = seen.where(proposals.c.state.not_in([State.OPEN, State.WITHDRAWN, *NOT_PROPOSALS]))
        return Discarded(withdrawn, count_rows(connection, undecided), count_rows(connection, decided))


def prune_runs(engine: sa.Engine, before: datetime) -> int:
    """Delete the runs that were last active before this time, except those that were the last to read some place."""
    newest = sa.select(sa.func.max(runs.c.id)).scalar_subquery()  # it stays, so that no number is used twice
    old = sa.select(runs.c.id).where(runs.c.seen < before, runs.c.id < newest)
    with engine.connect() as connection:
        ids = set(connection.scalars(old))
        ids -= set(connection.scalars(sa.select(readings.c.run_id).distinct()) if ids else ())
    for run_id in ids:  # one at a time, so that other jobs get their turn
        with writing(engine) as connection:
            connection.execute(sightings.delete().filter_by(run_id=run_id))
            connection.execute(runs.delete().filter_by(id=run_id))
    return len(ids)


def run_state(row: sa.Row[Any]) -> str:
    silent = f"no sign of life since {row.seen:%Y-%m-%d %H:%M}"
    return str(row.ending or ("crashed" if has_died(row) else silent if now() - row.seen > SILENCE else "running"))


def _label(subject: str, made: Sequence[Proposal]) -> str:
    return next((it.label for each in made for it in (each.subject, each.target) if it and it.id == subject), "")


def _by_border(found: Collection[SubjectReading]) -> dict[Ends, Numbered]:
    borders = defaultdict(list)
    for reading in found:
        for position, proposal in enumerate(reading.proposals):
            borders[ends_of(proposal)].append((position, proposal))
    return {ends: sorted(numbered, key=lambda each: rank(each[1])) for ends, numbered in borders.items()}


def _first(found: Numbered) -> Proposal | None:
    return found[0][1] if found else None


def _reopens(record: Record, old: Numbered, new: Numbered) -> bool:
    """Whether the new finding gives reason to try again what `apply` passed over, or a merge withdrew."""
    was, finding = _first(old), _first(new)
    if record.outcome in (None, State.REFUSED, *SENT) or not finding or finding.found not in NEEDS_A_DIRECTION:
        return False
    is_news = finding != was or (finding.task is record.proposal.task and finding != record.proposal)
    return record.outcome is not State.STALE or is_news


def _note_on(proposal: Proposal | None, policy: Policy) -> str:
    if not proposal or proposal.skipped:
        return "no longer proposed"
    decision, reason = decide(proposal, policy)
    return f"{proposal.claim()}; {decision.word}: {reason}"


def _drop_findings(connection: sa.Connection, run: sa.Row[Any], ids: Sequence[int]) -> int:
    """Returns how many of these were still undecided. Their borders count as set aside until they are read again."""
    dropped = 0
    for some in chunked(ids, ROWS_AT_ONCE):
        records = lock(connection, among(proposals.c.id, some), proposals.c.state.in_(UNDECIDED))
        put_findings(connection, TaskName(run.task), {each.id: [(0, _unread(each.proposal))] for each in records})
        read_again(connection, *records)
        restate_all(connection, OPERATOR, [Change(each, f"run {run.id} was discarded") for each in records])
        dropped += len(records)
    return dropped


def _unread(proposal: Proposal) -> Proposal:
    """It has no card, and so needs no outlines."""
    subject, target = replace(proposal.subject, outline=()), proposal.target and replace(proposal.target, outline=())
    return replace(proposal, subject=subject, target=target, skipped=DISCARDED, directions=(), evidence=(), doubts=())


def _confirmed_by_another(run_id: int) -> sa.ColumnElement[bool]:
    """Whether another run stands behind the proposal: a later one, or an earlier one if this run did not change it."""
    other = sightings.alias()
    changed = sa.exists().where(history.c.proposal_id == proposals.c.id, history.c.actor == f"run {run_id}")
    standing = sa.select(runs.c.id).where(runs.c.ending.is_distinct_from(Ending.DISCARDED))
    seen = sa.exists().where(other.c.proposal_id == proposals.c.id, other.c.run_id.in_(standing))
    return seen.where(other.c.run_id > run_id) | (seen & ~changed)
