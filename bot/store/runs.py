"""What a run leaves in the store."""

import os
import socket
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

import sqlalchemy as sa
from tenacity import retry, retry_if_exception_type, stop_after_attempt, wait_random_exponential

from bot.domain.decisions import SENT, standing
from bot.domain.gate import Decision, Verdict, decide
from bot.domain.proposals import NEEDS_A_DIRECTION, Found, Proposal, State, TaskName
from bot.domain.tasks import COVERED_TASK
from bot.store import coverage
from bot.store.borders import (
    Ends,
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
)
from bot.store.database import writing
from bot.store.decisions import UNDECIDED, lapses
from bot.store.packing import as_json, unpack
from bot.store.policy import GAINSAID, Policy
from bot.store.readings import findings_of, read_again
from bot.store.schema import findings, history, insert_new, now, proposals, readings, runs, sightings
from bot.store.vetoes import Vetoes

IN_FORCE = (State.APPROVED, State.REJECTED, State.DISPUTED, *SENT)
"""The states of a veto in which it answers for its statement after a merge too."""

Results = list[tuple[Proposal, Verdict]]
Numbered = list[tuple[int, Proposal]]
"""The findings on one border, the one that counts first, each with its position among those of the place."""

_again_if_dropped = retry(  # a lost connection, a deadlock, or another job that stored the same subject first
    retry=retry_if_exception_type((sa.exc.OperationalError, sa.exc.IntegrityError)),
    stop=stop_after_attempt(4),
    wait=wait_random_exponential(0.5),
    reraise=True,
)


class Ending(StrEnum):
    FINISHED = "finished"
    STOPPED = "stopped"
    FAILED = "failed"
    DISCARDED = "discarded"
    """In place of any other, once the operator has discarded the run."""


class SubjectReading(NamedTuple):
    """All proposals for one subject, and a digest of everything that they depend on."""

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
        for ends, record in records.items():
            veto = vetoes.by_ends.get(ends, record)
            may_reopen = veto.id == record.id or veto.state not in IN_FORCE
            records[ends] = self._update(
                connection, record, before[record.id], borders.get(ends, []), policy, may_reopen
            )
        records |= self._insert(connection, new, vetoes, policy)
        for ends in borders.keys() & vetoes.by_ends.keys():
            records[ends] = self._inherit(connection, records[ends], vetoes.by_ends[ends])
        seen = [
            {"run_id": self.id, "proposal_id": records[ends].id, "directions": ",".join(finding.directions)}
            for ends, [(_, finding), *_] in borders.items()
            if not finding.skipped
        ]
        _insert_all(connection, insert_new(sightings), seen)
        return records

    def _findings(self, connection: sa.Connection, records: Collection[Record]) -> dict[int, Numbered]:
        query = sa.select(findings.c.proposal_id, findings.c.position, findings.c.body).filter_by(task=self._task)
        query = query.where(among(findings.c.proposal_id, [record.id for record in records]))
        found = defaultdict(list)
        for id_, position, body in connection.execute(query.order_by(findings.c.proposal_id, findings.c.nth)):
            found[id_].append((position, unpack(body)))
        return found

    def _update(
        self, connection: sa.Connection, record: Record, old: Numbered, new: Numbered, policy: Policy, may_reopen: bool
    ) -> Record:
        was, finding = (each[0][1] if each else None for each in (old, new))
        if finding and finding.skipped and finding.skipped.is_failure and was and was.found is Found.PROPOSAL:
            read_again(connection, record)  # what was read before stays
            return record
        if was and was.retracts and finding and finding.skipped:  # an audit leaves alone what `watch` has proposed
            return record
        reopens = bool(may_reopen and finding and _reopens(record, was, finding))
        if new != old:
            put_findings(connection, record.id, self._task, new)
            self._outdate_other_tasks(connection, record, finding)
        elif not reopens:
            return record
        note = _note_on(finding, policy) if finding and not finding.skipped else "no longer proposed"
        if reopens:
            return restate(connection, record, self._actor, note, lapses(record), outcome=None)
        return restate(connection, record, self._actor, note)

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

    def _insert(
        self, connection: sa.Connection, new: Mapping[Ends, Numbered], vetoes: Vetoes, policy: Policy
    ) -> dict[Ends, Record]:
        at, kind = now(), self._task.kind
        in_order = sorted(new.items(), key=lambda border: rank(border[1][0][1]))  # so that proposals are numbered first
        fresh = {ends: standing(finding, finding) for ends, [(_, finding), *_] in in_order}
        rows = {
            ends: {"subject": ends[0], "target": ends[1], "kind": kind, "wiki": self._wiki, "hold": ""}
            | {"version": 1, "updated": at, **columns_of(each, each.proposal)}
            for ends, each in fresh.items()
        }
        _insert_all(connection, proposals.insert(), [*rows.values()])
        stored = sa.select(*proposals.c["id", "subject", "target"]).where(self._rows)
        stored = stored.where(proposals.c.subject.in_({subject for subject, _ in new}))
        ids = {(row.subject, row.target): row.id for row in connection.execute(stored)}
        _insert_all(connection, findings.insert(), [row for ends in rows for row in finding_rows(ids[ends], new[ends])])
        events = [
            {"proposal_id": ids[ends], "at": at, "actor": self._actor, "state": state, "note": _note_on(each, policy)}
            for ends, (each, state, *_) in fresh.items()
            if state is State.OPEN
        ]
        _insert_all(connection, history.insert(), events)
        return {
            ends: record_of(row | {"id": ids[ends]}, fresh[ends], ends[::-1] in vetoes.by_ends)
            for ends, row in rows.items()
        }

    def _keep_readings(
        self, connection: sa.Connection, read: Mapping[str, SubjectReading], gone: Collection[str]
    ) -> None:
        connection.execute(readings.delete().filter_by(**self._own).where(readings.c.subject.in_([*read, *gone])))
        rows = [
            {"subject": subject, "label": _label(subject, made).casefold()[:255], **self._own}
            | {"run_id": self.id, "fingerprint": fingerprint}
            for subject, (fingerprint, made) in read.items()
        ]
        _insert_all(connection, readings.insert(), rows)
        if self._task.kind is COVERED_TASK:
            coverage.forget(connection, gone, self._wiki)
            made = {subject: reading.proposals for subject, reading in read.items()}
            coverage.note_places(connection, self._wiki, made, replace=self._task is COVERED_TASK)
            coverage.note_outlines(connection, made)


def _label(subject: str, made: Sequence[Proposal]) -> str:
    return next((it.label for each in made for it in (each.subject, each.target) if it and it.id == subject), "")


def _by_border(found: Collection[SubjectReading]) -> dict[Ends, Numbered]:
    borders = defaultdict(list)
    for reading in found:
        for position, proposal in enumerate(reading.proposals):
            borders[ends_of(proposal)].append((position, proposal))
    return {ends: sorted(numbered, key=lambda each: rank(each[1])) for ends, numbered in borders.items()}


def _reopens(record: Record, was: Proposal | None, finding: Proposal) -> bool:
    """Whether the finding gives reason to try again what `apply` passed over, or a merge withdrew."""
    if record.outcome in (None, State.REFUSED, *SENT) or finding.found not in NEEDS_A_DIRECTION:
        return False
    is_news = finding != was or (finding.task is record.proposal.task and finding != record.proposal)
    return record.outcome is not State.STALE or is_news


def _note_on(proposal: Proposal, policy: Policy) -> str:
    decision, reason = decide(proposal, policy)
    return f"{proposal.claim()}; {decision.word}: {reason}"


def _insert_all(connection: sa.Connection, insert: sa.Insert, rows: Sequence[Mapping[str, Any]]) -> None:
    if rows:
        connection.execute(insert, rows)
