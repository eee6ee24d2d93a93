"""The state of things, derived from the rows themselves so that it is true after a crash too."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import msgspec
import sqlalchemy as sa

from bot.domain.edits import Edit
from bot.domain.gate import Thresholds
from bot.store import queue
from bot.store.batches import has_died, is_alive
from bot.store.edit_tables import additions, batches, edits, outcomes
from bot.store.ledger import UNSETTLED, edit_in
from bot.store.records import RECORDS, Record, fetch
from bot.store.tables import now, proposals, runs
from bot.store.tallies import statuses

SILENCE = timedelta(minutes=10)
"""A run that has stored nothing for this long may have died on another host."""


@dataclass(frozen=True)
class RunStatus:
    id: int
    task: str
    scope: str
    started: datetime
    state: str
    decisions: dict[str, int]


@dataclass(frozen=True)
class BatchStatus:
    id: str
    wiki: str
    undoes: str | None
    started: datetime
    state: str
    edits: int
    outcomes: dict[str, int]


@dataclass(frozen=True)
class Status:
    runs: list[RunStatus]
    batches: list[BatchStatus]
    proposals: dict[str, int]
    """By state; the open ones by the gate's decision under the current thresholds."""
    reverts: list[Record]
    unsettled: list[Edit]


def read_status(engine: sa.Engine, gate: Thresholds, latest: int) -> Status:
    """Runs, batches and reverts are the `latest` of each, newest first."""
    reverted = RECORDS.join(additions, additions.c.proposal_id == proposals.c.id)
    reverted = reverted.where(additions.c.reverted.is_not(None)).order_by(additions.c.reverted.desc())
    with engine.connect() as connection:
        sizes = statuses(connection, gate)
        last_batches = connection.execute(sa.select(batches).order_by(batches.c.started.desc()).limit(latest)).all()
        return Status(
            runs=[_run(row) for row in connection.execute(sa.select(runs).order_by(runs.c.id.desc()).limit(latest))],
            batches=[_batch(connection, row) for row in last_batches],
            proposals={str(name): sizes[name] for name in queue.Status if sizes[name]},
            reverts=fetch(connection, reverted.limit(latest)),
            unsettled=[edit_in(row) for row in connection.execute(sa.select(edits).where(UNSETTLED))],
        )


def _run(row: sa.Row[Any]) -> RunStatus:
    silent = f"no sign of life since {row.seen:%Y-%m-%d %H:%M}"
    unended = "crashed" if has_died(row) else silent if now() - row.seen > SILENCE else "running"
    counts = msgspec.json.decode(row.counts, type=dict[str, dict[str, int]])
    decisions = {decision: sum(reasons.values()) for decision, reasons in counts.items()}
    return RunStatus(row.id, row.task, row.scope, row.started, row.ending or unended, decisions)


def _batch(connection: sa.Connection, row: sa.Row[Any]) -> BatchStatus:
    saved = connection.scalar(sa.select(sa.func.count(edits.c.revision)).filter_by(batch_id=row.id)) or 0
    number = sa.func.count().label("number")
    by_name = sa.select(outcomes.c.name, number).filter_by(batch_id=row.id).group_by(outcomes.c.name)
    counts = {each.name: each.number for each in connection.execute(by_name)}
    state = row.ending or ("running" if is_alive(row) else "crashed")
    return BatchStatus(row.id, row.wiki, row.undoes, row.started, state, saved, counts)
