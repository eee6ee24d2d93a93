"""Looking up what runs have found."""

from collections.abc import Collection, Iterator
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

import sqlalchemy as sa
from msgspec.structs import replace

from bot.domain.compass import Direction
from bot.domain.evidence import ApprovedBack
from bot.domain.proposals import Proposal, State, TaskName
from bot.domain.write_thresholds import Verdict
from bot.store.borders import RECORDS, Ends, Record, among, ends_of, fetch, from_rows, of_places
from bot.store.merged_items import Vetoes
from bot.store.schema import findings, proposals, readings, runs
from bot.store.serialization import unpack
from bot.store.write_policy import Policy, Status


class LastReading(NamedTuple):
    at: datetime
    from_snapshot: bool
    """If so, what was read may be of any age."""
    proposals: list[Proposal]
    """All that was found for the subject, skips included."""


class LastResults(NamedTuple):
    origin: str
    """The run, in words."""
    results: list[tuple[Proposal, Verdict]]
    live_wiki: str
    """The wiki that was read; empty for a snapshot."""


def findings_of(
    connection: sa.Connection, task: TaskName, wiki: str, subjects: Collection[str]
) -> dict[str, list[Proposal]]:
    """All that the task last found for each subject, skips included, in the order in which it found them."""
    columns = proposals.c.subject, proposals.c.target, findings.c.position, findings.c.body
    query = sa.select(*columns).join_from(proposals, findings)
    rows = connection.execute(query.where(of_places(task, subjects), proposals.c.wiki == wiki, findings.c.task == task))
    if task.about.is_paired:  # by the other end, and the place's own statement first
        owned = [each for one, other, _, body in rows for each in ((one, (other, 0), body), (other, (one, 1), body))]
    else:
        owned = [(subject, ("", position), body) for subject, _, position, body in rows]
    found: dict[str, list[Proposal]] = {subject: [] for subject in subjects}
    for subject, _, body in sorted(each for each in owned if each[0] in found):
        found[subject].append(unpack(body))
    return found


def stored_pairs(engine: sa.Engine, task: TaskName, wiki: str, places: Collection[str]) -> set[Ends]:
    """The ends of each statement to or from these places that the task has a finding on."""
    query = sa.select(proposals.c.subject, proposals.c.target).join_from(proposals, findings)
    query = query.where(of_places(task, places), proposals.c.wiki == wiki, findings.c.task == task)
    with engine.connect() as connection:
        return {(subject, target) for subject, target in connection.execute(query)}


def _readers(record: Record) -> tuple[str, ...]:
    """The places whose reading speaks of it."""
    return ends_of(record.proposal)[: 2 if record.proposal.task.about.is_paired else 1]


def read_again(connection: sa.Connection, *records: Record, but: TaskName | None = None) -> None:
    """Keep later runs from reusing the findings of their places, since those are no longer what a reading gave."""
    for (wiki, kind), alike in groupby(records, lambda record: (record.wiki, record.proposal.task.kind)):
        tasks = [task for task in TaskName if task.kind is kind and task is not but]
        places = among(readings.c.subject, {place for record in alike for place in _readers(record)})
        stale = readings.update().filter_by(wiki=wiki).where(places, readings.c.task.in_(tasks))
        connection.execute(stale.values(fingerprint=""))


def last_readings(connection: sa.Connection, records: Collection[Record]) -> dict[int, LastReading]:
    """The last reading of each record's subject, by the record's id: by its task, or else by that of its kind."""
    found: dict[int, LastReading] = {}
    wanted = {(each.wiki, task) for each in records for task in (each.proposal.task, each.proposal.task.kind)}
    for wiki, task in sorted(wanted, key=lambda each: each[1] is not each[1].kind):
        own = [r for r in records if r.wiki == wiki and task in (r.proposal.task, r.proposal.task.kind)]
        made = findings_of(connection, task, wiki, {id_ for record in own for id_ in _readers(record)})
        query = sa.select(readings.c.subject, runs.c.started, runs.c.snapshot)
        query = query.where(readings.c.task == task, readings.c.wiki == wiki)
        rows = connection.execute(query.join(runs, runs.c.id == readings.c.run_id).where(readings.c.subject.in_(made)))
        read = {subject: LastReading(at, snapshot, made[subject]) for subject, at, snapshot in rows}
        for record in own:
            if theirs := [read[id_] for id_ in _readers(record) if id_ in read]:
                found[record.id] = max(theirs, key=lambda reading: reading.at)
    return found


def last_results(engine: sa.Engine, subject: str, policy: Policy, task: str | None = None) -> LastResults | None:
    """Which run last read the subject, and all that it found. Without `task`, an audit comes last."""
    named = sa.and_(readings.c.subject == subject, readings.c.task == task if task else sa.true())
    is_audit = readings.c.task.in_([each for each in TaskName if each.about.replaces])
    with engine.connect() as connection:
        latest = sa.select(readings).where(named).order_by(is_audit, readings.c.run_id.desc())
        row = connection.execute(latest.limit(1)).first()
        if not row:
            return None
        run, task = connection.execute(sa.select(runs).filter_by(id=row.run_id)).one(), TaskName(row.task)
        own = RECORDS.where(of_places(task, [subject]), proposals.c.kind == task.kind, proposals.c.wiki == row.wiki)
        stored = {ends_of(record.proposal): record for record in fetch(connection, own)}
        stored |= Vetoes(connection, task, row.wiki, [subject]).by_ends
        made = findings_of(connection, task, row.wiki, [subject])[subject]

    def verdict(finding: Proposal) -> Verdict:
        """A skip gives way to what a person or an edit has settled for the same statement."""
        record = stored.get(ends_of(finding))
        is_settled = record and (record.reviewer or record.outcome) and record.proposal.statement == finding.statement
        return policy.verdict(replace(finding, skipped=None) if is_settled else finding, record)

    origin = f"run {run.id} ({run.scope}, {run.started:%Y-%m-%d %H:%M} UTC)"
    return LastResults(origin, [(each, verdict(each)) for each in made], "" if run.snapshot else row.wiki)


def last_findings(connection: sa.Connection) -> Iterator[tuple[Proposal, State]]:
    """For the gazetteer: what part-of last found for each place on the wiki of its latest run, with its state."""
    task = TaskName.PART_OF
    wiki = connection.scalar(sa.select(runs.c.wiki).filter_by(task=task).order_by(runs.c.id.desc()).limit(1))
    query = sa.select(findings.c.body, proposals.c.state).join_from(proposals, findings)
    query = query.where(proposals.c.wiki == wiki, findings.c.task == task)
    for body, state in connection.execute(query.order_by(proposals.c.subject, findings.c.position)):
        yield unpack(body), State(state)


def subjects_labelled(engine: sa.Engine, label: str) -> list[str]:
    """The ids of the places with this label that runs have read."""
    query = sa.select(readings.c.subject).filter_by(label=label.casefold()).distinct().order_by(readings.c.subject)
    with engine.connect() as connection:
        return list(connection.scalars(query))


def coming_directions(
    engine: sa.Engine, wiki: str, policy: Policy, subjects: Collection[str]
) -> dict[Ends, tuple[Direction, ...]]:
    """The directions of these subjects that a person has approved, or that an article makes ready.

    One that itself follows the other side is left out, or each would wait for the other.
    """
    by_article = policy.having(Status.WRITE) & (proposals.c.task == proposals.c.kind)
    query = RECORDS.where(among(proposals.c.subject, subjects), policy.having(Status.APPROVED) | by_article)
    with engine.connect() as connection:
        rows = connection.execute(query.where(proposals.c.wiki == wiki, proposals.c.kind == TaskName.BORDERS))
        records = from_rows(rows, outlines=False)
    follows = {
        r.id for r in records if not r.correction and any(isinstance(p, ApprovedBack) for p in r.proposal.evidence)
    }
    return {ends_of(record.proposal): record.directions for record in records if record.id not in follows}


def written_statements(engine: sa.Engine, wiki: str, subjects: Collection[str]) -> set[tuple[str, str]]:
    """The subjects and neighbours, among those of these subjects, whose direction this bot wrote."""
    query = sa.select(proposals.c.subject, proposals.c.target).filter_by(wiki=wiki)
    kinds = {task.kind for task in TaskName if task.about.has_directions and not task.about.replaces}
    ours = proposals.c.kind.in_(kinds) & proposals.c.state.in_([State.WRITING, State.WRITTEN])
    with engine.connect() as connection:
        return {
            (row.subject, row.target)
            for row in connection.execute(query.where(proposals.c.subject.in_(subjects), ours))
        }
