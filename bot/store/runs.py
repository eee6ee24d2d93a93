"""What a run leaves in the store."""

import os
import re
import socket
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from datetime import timedelta
from enum import StrEnum
from typing import Any, NamedTuple

import msgspec
import sqlalchemy as sa
from tenacity import retry, retry_if_exception_type, stop_after_attempt, wait_random_exponential

from bot.domain.gate import Decision, Thresholds, Verdict, decide
from bot.domain.proposals import Proposal, Reason, State, TaskName
from bot.store.database import writing
from bot.store.records import RECORDS, Record, fetch, move
from bot.store.tables import bodies, history, now, proposals, readings, runs, sightings

RESUMABLE_FOR = timedelta(hours=36)
"""Long enough for the next nightly job. What is resumed is checked against the wiki again before it is written."""

_decode = msgspec.json.Decoder(list[Proposal]).decode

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


class Reading(NamedTuple):
    """All proposals for one subject, and a digest of everything that they depend on."""

    fingerprint: str
    proposals: list[Proposal]


class Run:
    """One run's access to the store."""

    def __init__(
        self, engine: sa.Engine, task: TaskName, wiki: str, scope: str = "", recipe: str = "", log: str = ""
    ) -> None:
        self._engine, self._own = engine, {"task": task, "wiki": wiki}
        self.counts: Counter[tuple[Decision, str]] = Counter()
        with writing(engine) as connection:
            alike = sa.select(runs).filter_by(recipe=recipe, **self._own).order_by(runs.c.id.desc())
            self._interrupted = []
            for earlier in connection.execute(alike.where(runs.c.started > now() - RESUMABLE_FOR)).all():
                if earlier.ending == Ending.FINISHED:
                    break
                self._interrupted.append(earlier.id)
            row = {"scope": scope, "recipe": recipe, "log": log, "started": now(), "seen": now(), "counts": "{}"}
            row |= {"host": socket.gethostname(), "pid": os.getpid()}
            self.id: int = connection.execute(runs.insert().values(**self._own, **row)).lastrowid

    @_again_if_dropped
    def readings(self, subjects: Collection[str], *, interrupted: bool = False) -> dict[str, Reading]:
        """What was last found for these subjects; if `interrupted`, only by the unfinished runs that this resumes."""
        query = sa.select(readings).filter_by(**self._own).where(readings.c.subject.in_(subjects))
        if interrupted:
            if not self._interrupted:
                return {}
            query = query.where(readings.c.run_id.in_(self._interrupted))
        with self._engine.connect() as connection:
            return {row.subject: Reading(row.fingerprint, _decode(row.body)) for row in connection.execute(query)}

    def record(self, found: Mapping[str, Reading], thresholds: Thresholds) -> list[tuple[Proposal, Verdict]]:
        """Store the readings of some subjects. A verdict gives way to what people and earlier edits have settled."""
        results, self.counts = self._record(found, thresholds)
        return results

    def end(self, ending: Ending) -> None:
        with writing(self._engine) as connection:
            connection.execute(runs.update().filter_by(id=self.id).values(ending=ending, seen=now()))

    @_again_if_dropped
    def _record(
        self, found: Mapping[str, Reading], thresholds: Thresholds
    ) -> tuple[list[tuple[Proposal, Verdict]], Counter[tuple[Decision, str]]]:
        with writing(self._engine) as connection:
            query = RECORDS.where(proposals.c.subject.in_(found), *(proposals.c[k] == v for k, v in self._own.items()))
            stored = {_key(record.proposal): record for record in fetch(connection, query)}
            results, new, seen = [], [], []
            for proposal in (proposal for reading in found.values() for proposal in reading.proposals):
                verdict = decide(proposal, thresholds)
                if not proposal.skipped and (record := stored.pop(_key(proposal), None)):
                    verdict = self._refresh(connection, record, proposal, verdict)
                    seen.append(record.id)
                elif not proposal.skipped:
                    new.append((proposal, verdict))
                results.append((proposal, verdict))
            for record in stored.values():
                if record.state is State.OPEN:
                    move(connection, record, State.WITHDRAWN, f"run {self.id}", "no longer proposed")
            seen += self._insert(connection, new)
            _insert_all(connection, sightings, [{"run_id": self.id, "proposal_id": id_} for id_ in seen])
            self._keep(connection, found)

            counts = self.counts + Counter((verdict.decision, verdict.reason.kind) for _, verdict in results)
            nested = {d: {kind: n for (decision, kind), n in counts.items() if decision is d} for d in Decision}
            connection.execute(runs.update().filter_by(id=self.id).values(counts=_json(nested), seen=now()))
        return results, counts

    def _refresh(self, connection: sa.Connection, record: Record, proposal: Proposal, verdict: Verdict) -> Verdict:
        changed = record.proposal != proposal
        reopens = record.state in (State.WITHDRAWN, State.DONE) or (record.state is State.STALE and changed)
        if record.reviewer or not (record.state is State.OPEN or reopens):
            return _settled(record)
        if reopens or changed or (record.decision, record.reason) != (verdict.decision, verdict.reason.kind):
            note = f"{proposal.claim()}; {verdict.decision}: {verdict.reason}"
            if move(connection, record, State.OPEN, f"run {self.id}", note, **_columns(proposal, verdict)):
                connection.execute(bodies.update().filter_by(proposal_id=record.id).values(body=_json(proposal)))
        return verdict

    def _insert(self, connection: sa.Connection, new: Sequence[tuple[Proposal, Verdict]]) -> list[int]:
        if not new:
            return []
        at = now()
        shared = {**self._own, "state": State.OPEN, "version": 1, "updated": at}
        _insert_all(connection, proposals, [shared | _columns(proposal, verdict) for proposal, verdict in new])
        subjects = {proposal.subject.id for proposal, _ in new}
        rows = connection.execute(sa.select(proposals).filter_by(**self._own).where(proposals.c.subject.in_(subjects)))
        ids = {(row.subject, row.target): row.id for row in rows}
        made = [(ids[_key(proposal)], proposal, verdict) for proposal, verdict in new]
        _insert_all(connection, bodies, [{"proposal_id": id_, "body": _json(proposal)} for id_, proposal, _ in made])
        event = {"at": at, "actor": f"run {self.id}", "state": State.OPEN}
        notes = [event | {"proposal_id": id_, "note": f"{p.claim()}; {v.decision}: {v.reason}"} for id_, p, v in made]
        _insert_all(connection, history, notes)
        return [id_ for id_, _, _ in made]

    def _keep(self, connection: sa.Connection, found: Mapping[str, Reading]) -> None:
        connection.execute(readings.delete().filter_by(**self._own).where(readings.c.subject.in_(found)))
        shared = {**self._own, "run_id": self.id}
        rows = [
            shared
            | {
                "subject": subject,
                "label": reading.proposals[0].subject.label.casefold()[:255] if reading.proposals else "",
            }
            | {"fingerprint": reading.fingerprint, "body": _json(reading.proposals)}
            for subject, reading in found.items()
            if reading.fingerprint
        ]
        _insert_all(connection, readings, rows)


def written_statements(engine: sa.Engine, wiki: str, subjects: Collection[str]) -> set[tuple[str, str]]:
    """The subjects and neighbours, among those of these subjects, whose direction this bot wrote."""
    query = sa.select(proposals.c.subject, proposals.c.target).filter_by(wiki=wiki, task=TaskName.BORDERS)
    ours = proposals.c.state.in_([State.WRITING, State.WRITTEN])
    with engine.connect() as connection:
        return {
            (row.subject, row.target)
            for row in connection.execute(query.where(proposals.c.subject.in_(subjects), ours))
        }


def last_reading(engine: sa.Engine, name: str, thresholds: Thresholds) -> tuple[str, list[tuple[Proposal, Verdict]]]:
    """Which run last read the subject with this id or label, and all that it found."""
    named = (
        readings.c.subject == name.upper() if re.fullmatch(r"[Qq]\d+", name) else readings.c.label == name.casefold()
    )
    with engine.connect() as connection:
        row = connection.execute(sa.select(readings).where(named).order_by(readings.c.run_id.desc()).limit(1)).first()
        if not row:
            return "", []
        run = connection.execute(sa.select(runs).filter_by(id=row.run_id)).one()
        own = (proposals.c[key] == getattr(row, key) for key in ("subject", "task", "wiki"))
        closed = fetch(connection, RECORDS.where(*own, proposals.c.state.not_in([State.OPEN, State.WITHDRAWN])))
    settled = {(record.proposal.statement, _key(record.proposal)): _settled(record) for record in closed}
    found = [(p, settled.get((p.statement, _key(p))) or decide(p, thresholds)) for p in _decode(row.body)]
    return f"run {run.id} ({run.scope}, {run.started:%Y-%m-%d %H:%M} UTC)", found


def _settled(record: Record) -> Verdict:
    return Verdict(
        Decision.SKIP,
        Reason(f"settled earlier ({record.state})", f"decided by {record.reviewer}" if record.reviewer else ""),
    )


def _key(proposal: Proposal) -> tuple[str, str]:
    return proposal.subject.id, proposal.target.id if proposal.target else ""


def _columns(proposal: Proposal, verdict: Verdict) -> dict[str, Any]:
    subject, target = _key(proposal)
    names = " ".join(f"{place.id} {place.label}" for place in (proposal.subject, proposal.target) if place)
    regions = "".join(f"|{place.id}|{place.label}" for place in (*proposal.regions, proposal.subject))
    return {
        "subject": subject,
        "target": target,
        "decision": verdict.decision,
        "reason": verdict.reason.kind,
        "doubt": proposal.doubts[0].kind if proposal.doubts else "",
        "confidence": proposal.confidence,
        "names": names.casefold()[:255],
        "regions": f"{regions}|".casefold()[:255],
    }


def _insert_all(connection: sa.Connection, table: sa.Table, rows: Sequence[Mapping[str, Any]]) -> None:
    if rows:
        connection.execute(table.insert(), rows)


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
