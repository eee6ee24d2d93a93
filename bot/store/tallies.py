"""Figures on runs, proposals and reviewers' decisions."""

import json
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

import sqlalchemy as sa

from bot.domain.gate import Decision, Thresholds
from bot.domain.proposals import State
from bot.store.queue import Status, column, having
from bot.store.tables import proposals, runs

BANDS = tuple(pairwise((0.0, 0.5, 0.8, 0.9, 0.95, 0.99, 1.0)))
"""Of confidence. Each holds its lower end; the last holds both."""

Condition = sa.ColumnElement[bool]


@dataclass(frozen=True)
class Agreement:
    approved: int
    """Approved just as proposed."""
    corrected: int
    rejected: int

    @property
    def total(self) -> int:
        return self.approved + self.corrected + self.rejected


@dataclass(frozen=True)
class RunSummary:
    id: int
    task: str
    wiki: str
    scope: str
    started: datetime
    seen: datetime
    ending: str | None
    counts: dict[str, dict[str, int]]
    """By the gate's decision at the time, then by reason."""

    def total(self, decision: Decision) -> int:
        return sum(self.counts.get(decision, {}).values())


def statuses(connection: sa.Connection, gate: Thresholds, *conditions: Condition) -> Counter[Status]:
    """How many proposals have each status."""
    decisions = [Status(decision) for decision in Decision]
    query = sa.select(column.state, sa.func.count(), *(_number(having(each, gate)) for each in decisions))
    found: Counter[Status] = Counter()
    for state, number, *decided in connection.execute(query.where(*conditions).group_by(column.state)):
        found.update(dict(zip(decisions, decided, strict=True)) if state == State.OPEN else {Status(state): number})
    return found


def agreement(connection: sa.Connection, *conditions: Condition) -> Agreement:
    """The decisions that stand, whatever became of the edits."""
    rejected, corrected = column.state == State.REJECTED, column.correction.is_not(None)
    query = sa.select(_number(~rejected & ~corrected), _number(~rejected & corrected), _number(rejected))
    return Agreement(*connection.execute(query.select_from(proposals).where(column.reviewer > "", *conditions)).one())


def agreement_by_band(connection: sa.Connection, *conditions: Condition) -> dict[tuple[float, float], Agreement]:
    return {
        (low, high): agreement(
            connection, column.confidence >= low, column.confidence < high if high < 1 else sa.true(), *conditions
        )
        for low, high in BANDS
    }


def recent_runs(connection: sa.Connection, up_to: int, size: int) -> list[RunSummary]:
    """The newest runs whose id is at most `up_to`."""
    rows = connection.execute(sa.select(runs).where(runs.c.id <= up_to).order_by(runs.c.id.desc()).limit(size))
    return [
        RunSummary(row.id, row.task, row.wiki, row.scope, row.started, row.seen, row.ending, json.loads(row.counts))
        for row in rows
    ]


def find_run(connection: sa.Connection, run_id: int) -> RunSummary | None:
    return next((run for run in recent_runs(connection, run_id, 1) if run.id == run_id), None)


def _number(condition: Condition) -> sa.ColumnElement[int]:
    return sa.func.count(sa.case((condition, 1)))
